"""The solution of a bound against one of its parameters, in floats. This only illustrates."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from ...derivation.question import Question
from ...kernel import build
from ...kernel.terms import Term, Var, replace
from ...search.approximation import float_value, has_float_value

WIDTH, HEIGHT = 320, 130
_PLACES = 80
_SIZES = np.logspace(-12, 24, 289)
_HALVINGS = 24


class Curve(NamedTuple):
    """In the coordinates of the picture. Both axes are logarithmic."""

    points: str
    dot: tuple[float, float]
    across: tuple[str, str]
    up: tuple[str, str]


def size_curve(
    question: Question, along: Var, ends: tuple[float, float], size: float, lower: bool, place: Term | None
) -> Curve | None:
    """`size` is the solution at the question's own values. `place` is its formula, for a minimum."""
    others = {name: value for name, value in question.values.items() if name != along}
    x, here = question.unknown, question.values.get(along)
    allowed = [
        part
        for part in build.conjuncts(build.conj(*question.assumptions))
        if part not in (build.is_integer(x), build.is_integer(along))
        and (place is None or x not in part.free)
    ]
    drawn = question.inequality if place is None else place
    parts = [replace(part, others) for part in (drawn, build.conj(*allowed))]
    if here is None or not all(map(has_float_value, (here, *parts))) or (question.minimise and place is None):
        return None
    now = float(float_value(here, {}))
    if not all(0 < number < np.inf for number in (now, size, *ends)):
        return None
    places = np.geomspace(min(now, ends[0]), max(now, ends[1]), _PLACES)
    if place is None:
        sizes = _thresholds(build.conj(*parts), x, along, places, lower)
        if question.whole:
            sizes = np.ceil(sizes) if lower else np.floor(sizes)
    else:
        sizes, holds = (float_value(part, {along: places}) for part in parts)
        sizes = np.broadcast_to(np.where(holds, sizes, np.nan), places.shape)
    known = np.isfinite(sizes) & (sizes > 0)
    if known.sum() < 2 or places[0] == places[-1]:
        return None
    xs, across = _scaled(np.r_[places[known], now], WIDTH)
    ys, up = _scaled(np.r_[sizes[known], size], HEIGHT)
    *points, dot = zip(xs.round(1).tolist(), (HEIGHT - ys).round(1).tolist(), strict=True)
    return Curve(" ".join(f"{a},{b}" for a, b in points), dot, across, up)


def _thresholds(formula: Term, x: Var, along: Var, places: Any, lower: bool) -> Any:
    """For each place, the size from which on the formula holds, or else up to which it does."""
    sizes = _SIZES if lower else _SIZES[::-1]
    holds = np.broadcast_to(
        float_value(formula, {along: places[:, None], x: sizes}), (len(places), len(sizes))
    )
    # The last change is the one that counts, and far out the floats may overflow.
    starts = ~holds[:, :-1] & holds[:, 1:]
    last = starts.shape[1] - 1 - starts[:, ::-1].argmax(axis=1)
    bad, good = sizes[last], sizes[last + 1]
    for _ in range(_HALVINGS):
        middle = (bad + good) / 2
        there = float_value(formula, {along: places, x: middle})
        bad, good = np.where(there, bad, middle), np.where(there, middle, good)
    return np.where(starts.any(axis=1), bad, np.nan)


def _scaled(values: Any, length: int) -> tuple[Any, tuple[str, str]]:
    low, high = values.min(), values.max()
    shares = np.log(values / low) / np.log(high / low) if high > 1.0001 * low else np.full(len(values), 0.5)
    return length * shares, (_label(low), _label(high))


def _label(value: float) -> str:
    return f"{value:.0f}" if 1000 <= value < 1e7 else f"{value:.3g}".replace("e+0", "e").replace("e+", "e")
