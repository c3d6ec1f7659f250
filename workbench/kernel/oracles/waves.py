"""Classes that take the sign of a sine whose frequency is the one parameter."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from math import gcd, lcm
from types import MappingProxyType
from typing import NamedTuple

from ..build import eq, ge
from ..sorts import KernelError
from ..terms import Op, Term, op
from ..theorem import rule
from .classes import FormulaClass, Point, data_of, points_of, world_of
from .expansion import as_inequality, expand, separate, values_at


class Waves(NamedTuple):
    """At the parameter t·unit·π^(1 - pi_power), point i has a score with the sign of sin(π·t·rates[i]).

    The rates are integers, so t has period 2. The label is 1 when the score is >= 0; if `flipped`, < 0.
    """

    rates: tuple[int, ...]
    unit: Fraction
    pi_power: int
    flipped: bool

    def labeling(self, numerator: int, denominator: int) -> int:
        signs = (numerator * rate % (2 * denominator) <= denominator for rate in self.rates)
        return sum(1 << i for i, sign in enumerate(signs) if sign != self.flipped)


def _allows_positive(condition: Term, parameter: Term) -> bool:
    """Whether the condition says just that the parameter is > 0, or >= 0."""
    found = as_inequality(condition)
    return found is not None and expand(found.score) == expand(-parameter if found.flipped else parameter)


def waves_of(data: FormulaClass, points: tuple[Point, ...]) -> Waves | None:
    """The waves, if the class compares c·sin(π^k·w·g(x)) with 0, and g is rational at the points."""
    inequality = as_inequality(data.body)
    if inequality is None or len(data.parameters) != 1:
        return None
    match [(*monomial, scale) for monomial, scale in expand(inequality.score).items()]:
        case [((Op("sin", (angle,)), 1), Fraction() as scale)]:
            parts = separate(data, angle) or {}
        case _:
            return None
    (w,), pi = data.parameters, op("pi")
    rate = parts.pop(frozenset([(w, 1)]), {})
    powers = {dict(monomial).get(pi, 0) for monomial in rate}
    if parts or len(powers) != 1 or not all(_allows_positive(part, w) for part in data.conditions):
        return None
    power = powers.pop()
    rate = {monomial - {(pi, power)}: c if scale > 0 else -c for monomial, c in rate.items()}
    values = [found[0] for point in points if (found := values_at(world_of(data.place(point)), [rate]))]
    if len(values) != len(points):
        return None
    unit = Fraction(lcm(*(int(v.q) for v in values)), gcd(*(int(v.p) for v in values)) or 1)
    return Waves(
        tuple(int(Fraction(int(v.p), int(v.q)) * unit) for v in values), unit, power, inequality.flipped
    )


def _waves(family: Term, members: Term) -> Waves:
    waves = waves_of(data_of(family, FormulaClass), points_of(family, members))
    if waves is None:
        raise KernelError("the class is not the sign of a sine with a free frequency")
    return waves


def _stops(waves: Waves) -> Iterator[tuple[int, int]]:
    """Over one period, each t at which a sine is 0, and a t between each two of those."""
    scale = lcm(*(rate for rate in waves.rates if rate))
    zeros = {k * scale // abs(rate) for rate in waves.rates if rate for k in range(2 * abs(rate))}
    ends = sorted(zeros | {0, 2 * scale})
    yield from ((a + b, 2 * scale) for a, b in pairwise(ends))
    yield from ((end, scale) for end in ends[1:])


@lru_cache(maxsize=1)
def sweep(waves: Waves) -> Mapping[int, tuple[int, int]]:
    """Each labeling, with a positive t that gives it."""
    found: dict[int, tuple[int, int]] = {}
    for stop in _stops(waves):
        found.setdefault(waves.labeling(*stop), stop)
    return MappingProxyType(found)


@rule
def period_sweep(family: Term, members: Term) -> Term:
    """The labels repeat with the period, and change only where a sine is 0."""
    return eq(op("labelings", family, members), len(sweep(_waves(family, members))))


@rule
def witnessed_frequencies(family: Term, members: Term, stops: tuple[Fraction, ...]) -> Term:
    """There are at least as many labelings as these values of t give."""
    waves = _waves(family, members)
    found = {waves.labeling(t.numerator, t.denominator) for t in stops}
    return ge(op("labelings", family, members), len(found))
