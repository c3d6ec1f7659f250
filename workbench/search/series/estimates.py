"""Series without variables, in floats. They steer the search and prove nothing."""

from __future__ import annotations

from collections.abc import Iterable
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from fractions import Fraction
from functools import lru_cache
from math import gamma, inf, isfinite, isnan, log, nan
from typing import Any

from ...kernel.build import open_function, rational
from ...kernel.terms import Num, Term, Var, lam, op, replace
from ..approximation import float_value, has_float_value
from ..shapes import uses
from .factorials import argument_of
from .forms import Series

_TERMS, _HUGE = 2000, 1e27
_PLACES = ((1e15, 1e30), (1e4, 1e7))
_LARGEST_FACTORIAL = 170


def terms_at(summand: Term, indices: Iterable[float]) -> list[float]:
    """Not a number where the summand has no value that floats can tell."""
    import numpy as np  # slow to load

    k, body = open_function(summand)
    points = np.array(list(indices), dtype=float)
    values: dict[Term, Any] = {k: points}
    for product in uses(["prod"], body):
        if (size := argument_of(product)) is not None and _is_plain(size, [k]):
            sizes = float_value(size, values) + 0 * points
            name = Var(f"factorial {len(values)}")
            values[name] = np.array([gamma(n + 1) if 0 <= n <= _LARGEST_FACTORIAL else inf for n in sizes])
            body = replace(body, {product: name})
    if not _is_plain(body, values):
        return [nan] * len(points)
    return [float(value) for value in float_value(body, values) + 0 * points]


def _is_plain(term: Term, known: Iterable[Term]) -> bool:
    return term.free <= set(known) and has_float_value(term)


def number(term: Term) -> float:
    return float(float_value(term, {})) if _is_plain(term, ()) else nan


def decay(summand: Term) -> float:
    """The p for which the terms fall like 1/k^p. Where floats lose them far out, nearer ones serve."""
    for near, far in _PLACES:
        here, later = (max(terms_at(summand, (k * (1 + j / 97) for j in range(20)))) for k in (near, far))
        if inf in (here, later):
            return -inf
        if here > 0 and later > 0:
            return (log(here) - log(later)) / log(far / near)
    return inf


def first_index(series: Series) -> int | None:
    """None unless the series is without variables."""
    first = rational(series.first)
    return None if first is None or first.denominator != 1 or series.summand.free else int(first)


def head(series: Series, count: int) -> float:
    """The sum of the first terms. A quotient of two overflows counts as 0."""
    first = first_index(series) or 0
    terms = terms_at(series.summand, range(first, first + count))
    return terms[0] + sum(term for term in terms[1:] if not isnan(term))


@lru_cache(maxsize=1024)
def estimate(series: Series) -> float:
    """Infinite if it seems to diverge, and not a number if floats cannot tell."""
    if (first := first_index(series)) is None:
        return nan
    total, middle = head(series, _TERMS), first + _TERMS - 0.5
    if not isfinite(total) or total > _HUGE:
        return total * inf
    k, body = open_function(series.summand)
    if decay(lam(k, body * op("log", k))) < 1.001:
        return inf
    power = decay(series.summand)
    rest = terms_at(series.summand, [middle])[0] * middle / (power - 1) if power > 1 else nan
    return total + rest if isfinite(rest) else total


def rounded(value: float, digits: int, direction: int) -> Num:
    """A short decimal near a finite value, on the side that the direction gives."""
    context = Context(digits, ROUND_CEILING if direction > 0 else ROUND_FLOOR)
    return Num(Fraction(context.create_decimal(f"{value:.{digits + 3}g}")))
