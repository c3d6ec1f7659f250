"""Exact failure probabilities, as functions of the sample size."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from flint import arb, ctx

from ..kernel.oracles.classes import exact
from ..runtime.budget import check_time

_LONGEST_FRACTION = 4000  # bits
_PRECISION = 4096  # room for the cancellation in an inclusion–exclusion sum
_MAX_TERMS = 5000

Convert = Callable[[Fraction], Any]


def ball(value: Fraction) -> arb:
    return arb(exact(value))


@dataclass(frozen=True)
class Curve:
    """`formula(m, convert)` computes with the numbers that `convert` makes: fractions, or Arb's balls."""

    formula: Callable[[int, Convert], Any]
    bits: int = 0  # by which each example lengthens the fraction
    falls_from: int | None = 1  # from here on, once at most delta it stays so; None if it never falls

    def at(self, m: int) -> tuple[float, Fraction | None]:
        check_time()
        if m * self.bits > _LONGEST_FRACTION:
            with ctx.workprec(_PRECISION):
                return abs(float(self.formula(m, ball))), None
        found = self.formula(m, exact)
        value = Fraction(int(found.p), int(found.q))
        return float(value), value if value.denominator.bit_length() <= _LONGEST_FRACTION else None

    def within(self, m: int, delta: Fraction) -> bool:
        check_time()
        with ctx.workprec(_PRECISION):
            excess = self.formula(m, ball) - ball(delta)
        return bool(self.formula(m, exact) <= exact(delta) if excess.contains(0) else excess < 0)

    def least_size(self, delta: Fraction) -> int | None:
        """The least m with a value of at most delta at m and at every larger size."""
        if (start := self.falls_from) is None:
            return None
        end = start
        while not self.within(end, delta):
            if (end := 2 * end) > 2**62:
                return None
        m = start + bisect_left(range(start, end), True, key=lambda m: self.within(m, delta))
        while m > 1 and self.within(m - 1, delta):
            m -= 1
        return m


def power_sum(coefficients: Mapping[int, int], total: int) -> Curve:
    """The sum of `coefficient * (weight/total)^m`."""
    terms = [(Fraction(weight, total), times) for weight, times in coefficients.items() if weight and times]
    return Curve(
        lambda m, convert: sum((times * convert(base) ** m for base, times in terms), convert(Fraction(0))),
        total.bit_length() if terms else 0,
    )


NEVER_FAILS = power_sum({}, 1)
ALWAYS_FAILS = Curve(lambda _, convert: convert(Fraction(1)), falls_from=None)


def some_unseen(weights: Iterable[int], allowed: int, total: int) -> Curve | None:
    """The sample stays in a set of weight `allowed`, and misses one of the listed atoms of that set."""
    all_seen = Counter({allowed: 1})
    for weight in weights:
        all_seen.subtract({rest - weight: times for rest, times in all_seen.items()})
        if len(all_seen) > _MAX_TERMS:
            return None
    return power_sum({rest: -times for rest, times in all_seen.items() if rest != allowed}, total)


def some_set_missed(sets: Iterable[int], weights: list[int]) -> Curve | None:
    """The sample misses one of the sets, which are bit masks of atoms."""
    all_met = Counter({0: 1})
    for members in sorted(set(sets), key=lambda members: (members.bit_count(), members)):
        check_time()
        for union, times in list(all_met.items()):
            all_met[union | members] -= times
        all_met = Counter({union: times for union, times in all_met.items() if times})
        if len(all_met) > _MAX_TERMS:
            return None
    coefficients: Counter[int] = Counter()
    for union, times in all_met.items():
        if union:
            coefficients[sum(w for i, w in enumerate(weights) if not union >> i & 1)] -= times
    return power_sum(coefficients, sum(weights))
