"""The two sides of a false step as curves, around its counterexample. This only illustrates."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from math import isfinite
from typing import NamedTuple

from ...kernel.build import is_integer
from ...kernel.sorts import REAL
from ...kernel.terms import Term, Var
from ...results import Counterexample
from ...search.arithmetic.relevance import comparison, leaves, literals
from ...search.arithmetic.sample_points import estimate

WIDTH, HEIGHT = 400, 170
_SAMPLES = 160
_WHOLE_REACH = 8


class Curves(NamedTuple):
    """In the coordinates of the picture."""

    variable: str
    ends: tuple[str, str]  # of the horizontal axis
    value: str
    at: float
    paths: tuple[str, str]
    dots: tuple[float, float]


def curves(step: Term, context: Sequence[Term], example: Counterexample) -> Curves | None:
    """Along one variable, as far as the assumptions hold. None unless the step compares plain numbers."""
    sides = comparison(step)
    try:
        point: dict[Term, float] = {Var(name, REAL): float(Fraction(value)) for name, value in example.values}
    except (ValueError, OverflowError, ZeroDivisionError):
        return None
    if sides is None or not all(leaf in point for leaf in leaves(step)):
        return None
    given = [
        part for fact in context for part in literals(fact) if all(leaf in point for leaf in leaves(part))
    ]
    for variable in sorted(leaves(step), key=lambda leaf: is_integer(leaf) in given):
        centre = point[variable]
        if is_integer(variable) in given:
            places = [centre + n for n in range(-_WHOLE_REACH, _WHOLE_REACH + 1)]
        else:
            reach = 2 * abs(centre) or 1
            places = [centre + reach * n / _SAMPLES for n in range(-_SAMPLES, _SAMPLES + 1)]
        rows = []
        for place in places:
            there = point | {variable: place}
            values = [estimate(side, there) for side in sides[1:]]
            if all(estimate(fact, there) for fact in given) and all(
                v is not None and isfinite(v) for v in values
            ):
                rows.append((place, *values))
        here = [row for row in rows if row[0] == centre]
        if len(rows) > 2 and here and isinstance(variable, Var):
            return _drawn(variable.name, dict(example.values)[variable.name], rows, here[0])
    return None


def _drawn(name: str, value: str, rows: Sequence[Sequence[float]], here: Sequence[float]) -> Curves:
    # The extremes are left out of the scale, or a pole would flatten the place that matters.
    heights = sorted(height for row in rows for height in row[1:])
    cut = len(heights) // 10
    low, high = min(heights[cut], *here[1:]), max(heights[-1 - cut], *here[1:])
    first, last = rows[0][0], rows[-1][0]

    def x(place: float) -> float:
        return round(WIDTH * (place - first) / (last - first), 1)

    def y(height: float) -> float:
        share = (height - low) / (high - low) if high > low else 0.5
        return round(HEIGHT * (0.88 - 0.76 * min(max(share, -2), 3)), 1)

    left, right = (" ".join(f"{x(row[0])},{y(row[side])}" for row in rows) for side in (1, 2))
    return Curves(
        name, (f"{first:.3g}", f"{last:.3g}"), value, x(here[0]), (left, right), (y(here[1]), y(here[2]))
    )
