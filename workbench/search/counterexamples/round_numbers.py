"""Round numbers: which are the simplest, and which lie near a given one."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from math import log10

from flint import arb, fmpq

from ...kernel.build import rational
from ...kernel.terms import Num, Op, Term, op, rebuild
from ..arithmetic.sample_points import constant_value
from .estimates import ball

LARGEST_BITS = 16_000
_ROUND = "1 2 0 1/2 3 -1 1/10 4 10 5 1/4 3/4 1/3 -2 3/2 -1/2 9/10 1/100 100 6 8 20"
ROUND = tuple(map(Fraction, _ROUND.split()))


def fraction(value: arb) -> Fraction | None:
    """The centre of a ball, unless it is too long to write down."""
    if not value.is_finite():
        return None
    mantissa, exponent = map(int, value.mid().man_exp())
    return mantissa * Fraction(2) ** exponent if abs(exponent) < LARGEST_BITS else None


def magnitude(value: Fraction) -> int:
    """The power of ten of the leading digit."""
    power = int((log10(abs(value.numerator)) - log10(value.denominator)) // 1)
    power += abs(value) >= Fraction(10) ** (power + 1)
    return power - (abs(value) < Fraction(10) ** power)


def without_zeros(whole: int) -> tuple[int, int]:
    """A positive integer as digits and a power of ten."""
    zeros = 0
    for step in (256, 16, 1):
        while whole % 10**step == 0:
            whole, zeros = whole // 10**step, zeros + step
    return whole, zeros


def awkwardness(term: Term) -> float:
    """How much of a nuisance a value is to compute with by hand."""
    if not isinstance(term, Num):
        return 4 + sum(map(awkwardness, term.children))
    if not term.value:
        return 0.2
    parts = without_zeros(abs(term.value.numerator)), without_zeros(term.value.denominator)
    length = sum(log10(digits) + 2 * log10(1 + zeros) for digits, zeros in parts)
    divisor = parts[1][0]
    recurring = divisor > 10 and 10**24 % divisor != 0
    return length + 0.3 * (term.value < 0) + 2 * recurring


def rounder(value: Fraction) -> list[Fraction]:
    """Simpler numbers to try in the place of `value`, the simplest first."""
    found = set(ROUND)
    if value:
        power, sign = magnitude(value), 1 if value > 0 else -1
        powers = {power // 8, power // 2, power * 3 // 4, power * 9 // 10, power - 1, power + 1, power + 2}
        found |= {sign * Fraction(10) ** exponent for exponent in powers | {-3, 3}}
        found |= {value.limit_denominator(limit) for limit in (3, 10, 100, 10_000)} | {abs(value)}
        for digits in (*range(12), 16, 24):
            unit = Fraction(10) ** (power - digits)
            found |= {(value // unit + step) * unit for step in (-1, 0, 1)}
        found |= {(value // Fraction(10) ** power // 2) * Fraction(10) ** power}
        if abs(power) < 12:
            found |= {Fraction(value // 1 + step) for step in (-1, 0, 1)}
    return sorted(found, key=lambda number: (awkwardness(Num(number)), number))


def recognised(value: Fraction) -> Iterator[Term]:
    """Short exact expressions, such as 7/3, sqrt(2) or exp(-1), that agree with `value` to a few digits."""
    if not Fraction(1, 10**5) < abs(value) < 10**6:
        yield Num(0)
        return
    x, e = ball(value), op("e")
    forms: tuple[tuple[arb, Callable[[Term], Term]], ...] = (
        (x, lambda q: q),
        (x.log(), lambda q: op("exp", q)),
        (x.exp(), lambda q: op("log", q)),
        (x * x, lambda q: op("sqrt", q) if value > 0 else -op("sqrt", q)),
        (x / arb.const_e(), lambda q: q * e),
        (x * arb.const_e(), lambda q: q / e),
        (x - arb.const_e(), lambda q: e + q),
        (x / arb.pi(), lambda q: q * op("pi")),
        (x * arb.const_log2(), lambda q: q / op("log", 2)),
    )
    for image, form in forms:
        if (near := fraction(image)) and abs(near) < 10**6:
            short = near.limit_denominator(100)
            if abs(short - near) < min(abs(near), Fraction(1)) / 10**5:
                yield tidied(form(Num(short)))


def exact_value(term: Term) -> Fraction | None:
    """The value of a closed term, if evaluation finds it rational."""
    value = constant_value(term)
    return Fraction(int(value.p), int(value.q)) if isinstance(value, fmpq) else None


def tidied(term: Term) -> Term:
    """A closed term with its rational parts worked out."""
    if not isinstance(term, Op):
        return term
    if (value := exact_value(term)) is not None:
        return Num(value)
    term = rebuild(term, tuple(map(tidied, term.args)))
    match term:
        case Op("mul", (unit, rest)) if rational(unit) == 1:
            return rest
        case Op("add", (zero, rest)) if rational(zero) == 0:
            return rest
        case Op("exp", (unit,)) if rational(unit) == 1:
            return op("e")
        case Op("mul" | "div" | "pow", (rest, unit)) if rational(unit) == 1:
            return rest
        case Op("add" | "sub", (rest, zero)) if rational(zero) == 0:
            return rest
    return term
