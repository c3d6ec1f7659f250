"""Rational functions in lowest terms, and the one term that stands for each."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache, reduce
from math import gcd, lcm
from operator import add, mul
from typing import Any

from flint import fmpq, fmpq_mpoly_ctx

from ...kernel.terms import Num, Term
from ...runtime.budget import Exhausted

Polynomial = Any  # flint's fmpq_mpoly
Powers = tuple[tuple[Term, int], ...]
Monomials = list[tuple[Fraction, Powers]]
_MAX_ATOMS, _MAX_MONOMIALS, _MAX_DEGREE, _MAX_BITS = 48, 400, 100, 20_000
_POLYNOMIALS = fmpq_mpoly_ctx.get(("x", _MAX_ATOMS), "deglex")
_ONE = _POLYNOMIALS.constant(1)


def fraction(number: fmpq) -> Fraction:
    return Fraction(int(number.p), int(number.q))


def product(powers: Powers) -> Term:
    """The product, dividing by one factor at a time so that the only divisors are the factors."""
    above = [base if k == 1 else base**k for base, k in powers if k > 0]
    result: Term = reduce(mul, above) if above else Num(1)
    for base, k in powers:
        for _ in range(-k):
            result = result / base
    return result


@dataclass(frozen=True)
class Quotient:
    top: Polynomial
    bottom: Polynomial

    @staticmethod
    def of(top: Polynomial, bottom: Polynomial = _ONE) -> Quotient:
        if (
            len(top) + len(bottom) > _MAX_MONOMIALS
            or top.total_degree() + bottom.total_degree() > _MAX_DEGREE
        ):
            raise Exhausted
        if any(p and p.leading_coefficient().height_bits() > _MAX_BITS for p in (top, bottom)):
            raise Exhausted
        if bottom.is_one():
            return Quotient(top, bottom)
        common = top.gcd(bottom)
        common *= (bottom / common).leading_coefficient()
        return Quotient(top / common, bottom / common)

    @staticmethod
    def constant(value: Fraction) -> Quotient:
        return Quotient(_POLYNOMIALS.constant(fmpq(value.numerator, value.denominator)), _ONE)

    def __neg__(self) -> Quotient:
        return Quotient(-self.top, self.bottom)

    def __add__(self, other: Quotient) -> Quotient:
        return Quotient.of(self.top * other.bottom + other.top * self.bottom, self.bottom * other.bottom)

    def __sub__(self, other: Quotient) -> Quotient:
        return self + -other

    def __mul__(self, other: Quotient) -> Quotient:
        return Quotient.of(self.top * other.top, self.bottom * other.bottom)

    def __truediv__(self, other: Quotient) -> Quotient:
        return Quotient.of(self.top * other.bottom, self.bottom * other.top)

    def __pow__(self, n: int) -> Quotient:
        if n < 0:
            return Quotient.of(self.bottom, self.top) ** -n
        return reduce(mul, [self] * n, Quotient(_ONE, _ONE))


class Ring:
    """The rational functions of the atoms that one problem has met."""

    def __init__(self) -> None:
        self.atoms: list[Term] = []
        # Polynomials have no hash, so they are looked up by their text.
        self._monomials: dict[str, Monomials] = {}
        self._totals: dict[str, Term] = {}

    def atom(self, term: Term) -> Quotient:
        if term not in self.atoms:
            if len(self.atoms) == _MAX_ATOMS:
                raise Exhausted
            self.atoms.append(term)
        return Quotient(_POLYNOMIALS.gen(self.atoms.index(term)), _ONE)

    def monomials(self, polynomial: Polynomial) -> Monomials:
        key = str(polynomial)
        if key not in self._monomials:
            self._monomials[key] = _monomials(polynomial, self.atoms)
        return self._monomials[key]

    def term(self, value: Quotient) -> Term:
        top = self._total(value.top)
        return top if value.bottom.is_one() else top / self._total(value.bottom)

    def _total(self, polynomial: Polynomial) -> Term:
        key = str(polynomial)
        if key not in self._totals:
            self._totals[key] = total(self.monomials(polynomial))
        return self._totals[key]

    def factors(self, value: Quotient) -> tuple[Fraction, list[tuple[Quotient, int]]]:
        """A constant and irreducible polynomials with their exponents, negative below the line."""
        c, above = _factored(value.top)
        d, below = _factored(value.bottom)
        found = [(f, int(k)) for f, k in above] + [(f, -int(k)) for f, k in below]
        return fraction(c / d), [(Quotient.of(f), k) for f, k in found]


def _monomials(polynomial: Polynomial, atoms: Sequence[Term]) -> Monomials:
    return [
        (fraction(c), tuple([(x, int(k)) for x, k in zip(atoms, degrees, strict=False) if k]))
        for degrees, c in polynomial.terms()
    ]


def irreducible_factors(monomials: Monomials) -> tuple[Fraction, list[tuple[Monomials, int]]]:
    """A constant, and factors with their exponents. Unlike a `Ring`, this has no limit on size."""
    atoms = sorted({x for _, powers in monomials for x, _ in powers}, key=repr)
    rows = {tuple(dict(p).get(x, 0) for x in atoms): fmpq(c.numerator, c.denominator) for c, p in monomials}
    constant, factors = _factored(fmpq_mpoly_ctx.get(("x", len(atoms)), "lex").from_dict(rows))
    return fraction(constant), [(_monomials(factor, atoms), int(k)) for factor, k in factors]


def _factored(polynomial: Polynomial) -> tuple[fmpq, list[tuple[Polynomial, int]]]:
    """As flint's `factor`, which with so many indeterminates is slow even where the degree is 1."""
    if polynomial.total_degree() != 1:
        return _by_flint(_Keyed((id(polynomial.context()), str(polynomial)), polynomial))
    numbers = polynomial.coeffs()
    content = fmpq(gcd(*(int(c.p) for c in numbers)), lcm(*(int(c.q) for c in numbers)))
    content = content if numbers[0] > 0 else -content
    return content, [(polynomial / content, 1)]


@dataclass(frozen=True)
class _Keyed:
    key: Hashable
    polynomial: Polynomial = field(compare=False)


@lru_cache(maxsize=4096)
def _by_flint(keyed: _Keyed) -> tuple[fmpq, list[tuple[Polynomial, int]]]:
    constant, factors = keyed.polynomial.factor()
    return constant, factors


def total(monomials: Monomials) -> Term:
    summands = [
        Num(c) if not powers else product(powers) if c == 1 else c * product(powers)
        for c, powers in monomials
    ]
    return reduce(add, summands) if summands else Num(0)
