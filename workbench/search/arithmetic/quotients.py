"""Rational functions in lowest terms, and the one term that stands for each."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache, reduce
from math import gcd, lcm
from operator import add, mul
from typing import Any
from weakref import WeakValueDictionary

from flint import fmpq, fmpq_mpoly_ctx

from ...kernel.terms import Num, Term
from ...runtime.budget import Exhausted

Polynomial = Any  # flint's fmpq_mpoly
Powers = tuple[tuple[Term, int], ...]
Monomials = list[tuple[Fraction, Powers]]
_Rows = list[tuple[Fraction, list[tuple[int, int]]]]  # monomials, with each atom given by its place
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


@dataclass(frozen=True, eq=False)
class Quotient:
    """Most problems do the same calculations, with other atoms. So each is done once, on shared objects."""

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
            return _shared(top, bottom)
        common = top.gcd(bottom)
        common *= (bottom / common).leading_coefficient()
        return _shared(top / common, bottom / common)

    @staticmethod
    def constant(value: Fraction) -> Quotient:
        return _constant(value.numerator, value.denominator)

    def __neg__(self) -> Quotient:
        return self._negative

    def __add__(self, other: Quotient) -> Quotient:
        return _sum(self, other)

    def __sub__(self, other: Quotient) -> Quotient:
        return _sum(self, other._negative)

    def __mul__(self, other: Quotient) -> Quotient:
        return _product(self, other)

    def __truediv__(self, other: Quotient) -> Quotient:
        return _ratio(self, other)

    def __pow__(self, n: int) -> Quotient:
        return (_constant(1) / self) ** -n if n < 0 else reduce(mul, [self] * n, _constant(1))

    @cached_property
    def _negative(self) -> Quotient:
        return _shared(-self.top, self.bottom)

    @cached_property
    def numerator(self) -> Quotient:
        return _shared(self.top, _ONE)

    @cached_property
    def denominator(self) -> Quotient:
        return _shared(self.bottom, _ONE)

    @cached_property
    def rows(self) -> _Rows:
        """The monomials of the numerator."""
        return _rows(self.top)

    @cached_property
    def factors(self) -> tuple[Fraction, list[tuple[Quotient, int]]]:
        """A constant and irreducible polynomials with their exponents, negative below the line."""
        c, above = _factored(self.top)
        d, below = _factored(self.bottom)
        found = [(f, int(k)) for f, k in above] + [(f, -int(k)) for f, k in below]
        return fraction(c / d), [(Quotient.of(f), k) for f, k in found]


_SHARED = WeakValueDictionary[str, Quotient]()


def _shared(top: Polynomial, bottom: Polynomial) -> Quotient:
    """Polynomials have no hash, so they are looked up by their text."""
    return _SHARED.setdefault(f"{top}, {bottom}", Quotient(top, bottom))


@lru_cache(maxsize=1024)
def _constant(top: int, bottom: int = 1) -> Quotient:
    return _shared(_POLYNOMIALS.constant(fmpq(top, bottom)), _ONE)


@lru_cache(maxsize=4096)
def _sum(a: Quotient, b: Quotient) -> Quotient:
    return Quotient.of(a.top * b.bottom + b.top * a.bottom, a.bottom * b.bottom)


@lru_cache(maxsize=4096)
def _product(a: Quotient, b: Quotient) -> Quotient:
    return Quotient.of(a.top * b.top, a.bottom * b.bottom)


@lru_cache(maxsize=4096)
def _ratio(a: Quotient, b: Quotient) -> Quotient:
    return Quotient.of(a.top * b.bottom, a.bottom * b.top)


_INDETERMINATES = [_shared(x, _ONE) for x in _POLYNOMIALS.gens()]


class Ring:
    """The rational functions of the atoms that one problem has met."""

    def __init__(self) -> None:
        self.atoms: dict[Term, Quotient] = {}
        self._monomials: dict[Quotient, Monomials] = {}
        self._terms: dict[Quotient, Term] = {}

    def atom(self, term: Term) -> Quotient:
        if term not in self.atoms:
            if len(self.atoms) == _MAX_ATOMS:
                raise Exhausted
            self.atoms[term] = _INDETERMINATES[len(self.atoms)]
        return self.atoms[term]

    def monomials(self, value: Quotient) -> Monomials:
        """Those of the numerator."""
        if value not in self._monomials:
            self._monomials[value] = _monomials(value.rows, list(self.atoms))
        return self._monomials[value]

    def term(self, value: Quotient) -> Term:
        if value not in self._terms:
            is_whole = value.bottom.is_one()
            self._terms[value] = (
                total(self.monomials(value))
                if is_whole
                else self.term(value.numerator) / self.term(value.denominator)
            )
        return self._terms[value]


def _rows(polynomial: Polynomial) -> _Rows:
    return [
        (fraction(c), [(place, int(k)) for place, k in enumerate(degrees) if k])
        for degrees, c in polynomial.terms()
    ]


def _monomials(rows: _Rows, atoms: Sequence[Term]) -> Monomials:
    return [(c, tuple([(atoms[place], k) for place, k in powers])) for c, powers in rows]


def irreducible_factors(monomials: Monomials) -> tuple[Fraction, list[tuple[Monomials, int]]]:
    """A constant, and factors with their exponents. Unlike a `Ring`, this has no limit on size."""
    atoms = sorted({x for _, powers in monomials for x, _ in powers}, key=repr)
    rows = {tuple(dict(p).get(x, 0) for x in atoms): fmpq(c.numerator, c.denominator) for c, p in monomials}
    constant, factors = _factored(fmpq_mpoly_ctx.get(("x", len(atoms)), "lex").from_dict(rows))
    return fraction(constant), [(_monomials(_rows(factor), atoms), int(k)) for factor, k in factors]


def _factored(polynomial: Polynomial) -> tuple[fmpq, list[tuple[Polynomial, int]]]:
    """As flint's `factor`, which with so many indeterminates is slow even where the degree is 1."""
    if polynomial.total_degree() != 1:
        constant, factors = polynomial.factor()
        return constant, factors
    numbers = polynomial.coeffs()
    content = fmpq(gcd(*(int(c.p) for c in numbers)), lcm(*(int(c.q) for c in numbers)))
    content = content if numbers[0] > 0 else -content
    return content, [(polynomial / content, 1)]


def total(monomials: Monomials) -> Term:
    summands = [
        Num(c) if not powers else product(powers) if c == 1 else c * product(powers)
        for c, powers in monomials
    ]
    return reduce(add, summands) if summands else Num(0)
