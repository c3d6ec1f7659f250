"""Sets of possible signs, intervals, and the sign of a product as a theorem."""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from ...kernel import smt
from ...kernel.build import FALSE, TRUE, conj, eq, ge, gt, implies, lt
from ...kernel.sorts import KernelError
from ...kernel.terms import Term, Var, op
from ...kernel.theorem import Theorem, instantiate
from ...language.operators import RELATION_WITH
from ..caching import lemma
from .quotients import Powers, product

Signs = frozenset[int]
ANY, ZERO, NONZERO = Signs({-1, 0, 1}), Signs({0}), Signs({-1, 1})
POSITIVE, NEGATIVE, NONNEGATIVE, NONPOSITIVE = Signs({1}), Signs({-1}), Signs({0, 1}), Signs({-1, 0})


def sign_of(number: Fraction | float) -> int:
    return (number > 0) - (number < 0)


def scaled(signs: Signs, factor: Fraction | int) -> Signs:
    side = sign_of(factor.numerator)
    return signs if side > 0 else Signs([sign * side for sign in signs])


def has_sign(term: Term, signs: Signs) -> Term:
    return op(RELATION_WITH[signs], term, 0) if signs in RELATION_WITH else TRUE if signs else FALSE


@lru_cache(maxsize=1024)
def product_signs(factors: tuple[tuple[Signs, int], ...]) -> Signs:
    result = POSITIVE
    for signs, k in factors:
        result = Signs(a * b ** abs(k) for a in result for b in signs)
    return result


def product_law(powers: Powers, signs: tuple[Signs, ...]) -> Theorem:
    """If the factors have these signs, the product has the sign that follows from them."""
    general = tuple((Var(f"x{i}"), k) for i, (_, k) in enumerate(powers))
    given = conj(*(has_sign(x, own) for (x, _), own in zip(general, signs, strict=True)))
    result = product_signs(tuple(zip(signs, (k for _, k in powers), strict=True)))
    law = _polynomial_law(implies(given, has_sign(product(general), result)))
    return instantiate(law, {x: base for (x, _), (base, _) in zip(general, powers, strict=True)})


def scaling_law(factor: Term, term: Term) -> Theorem:
    """Multiplying by a positive number keeps the sign."""
    k, x = Var("k"), Var("x")
    law = _polynomial_law(implies(gt(k, 0), conj(eq(gt(k * x, 0), gt(x, 0)), eq(lt(k * x, 0), lt(x, 0)))))
    return instantiate(law, {k: factor, x: term})


def root_law(a: Term, b: Term) -> Theorem:
    """Numbers that are not negative are equal if their squares are."""
    x, y = Var("x"), Var("y")
    law = _polynomial_law(implies(conj(ge(x, 0), ge(y, 0), eq(x**2, y**2)), eq(x, y)))
    return instantiate(law, {x: a, y: b})


@lemma
def _polynomial_law(formula: Term) -> Theorem:
    law = smt.conclude(formula, (), "real")
    if law is None:
        raise KernelError("the solver does not confirm a law of signs")
    return law


class Bound(NamedTuple):
    """A lower bound. Of two bounds the greater says more."""

    value: Fraction
    strict: bool

    def signs(self) -> Signs:
        side = sign_of(self.value.numerator)
        return ANY if side < 0 else POSITIVE if side or self.strict else NONNEGATIVE
