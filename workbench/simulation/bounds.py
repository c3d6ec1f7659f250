"""The lecture's bounds on the failure probability, and the sample sizes m0 that they give."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from math import ceil, exp

from flint import ctx

from .curves import ball


@dataclass(frozen=True)
class Bound:
    text: str
    at: Callable[[int], float]
    m0: int


def _exponential(text: str, factor: int, rate: Fraction, delta: Fraction) -> Bound:
    # The logarithm of a rational number is irrational, so enough precision settles the ceiling.
    precision, m0 = 64, None
    while m0 is None:
        with ctx.workprec(precision := 2 * precision):
            m0 = (ball(factor / delta).log() / ball(rate)).ceil().unique_fmpz()
    return Bound(text, lambda m: min(1.0, factor * exp(-rate * m)), int(m0))


def for_tightest_fit(is_threshold: bool, eps: Fraction, delta: Fraction) -> Bound:
    if is_threshold:
        return _exponential("exp(-eps*m)", 1, eps, delta)
    return _exponential("2*exp(-eps*m/2)", 2, eps / 2, delta)


def for_finite_class(size: int, realizable: bool, eps: Fraction, delta: Fraction) -> Bound:
    if realizable:
        return _exponential(f"{size}*exp(-eps*m)", size, eps, delta)
    return _exponential(f"2*{size}*exp(-m*eps^2/2)", 2 * size, eps**2 / 2, delta)


def for_coordinates(dimension: int, eps: Fraction, delta: Fraction) -> Bound:
    if not (rivals := dimension - 1):
        return for_finite_class(1, True, eps, delta)
    m0 = (ceil(rivals / delta) - 1).bit_length()
    return Bound(f"{rivals}*2^(-m)", lambda m: min(1.0, rivals * 0.5**m), m0)
