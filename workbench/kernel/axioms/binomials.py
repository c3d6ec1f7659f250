"""Binomial coefficients, and sums that can be written out."""

from __future__ import annotations

from ..axiom import Axiom
from ..build import as_range, conj, eq, ge, gt, implies, is_natural, le, rational
from ..sorts import KernelError
from ..terms import Num, Op, Term
from ..theorem import rule
from .notation import binom, k, n

MAX_TERMS = 64

_ways, _naturals = binom(n, k), (is_natural(n), is_natural(k))
_cases = implies(gt(k, n), eq(_ways, 0)), implies(le(k, n), ge(_ways, 1)), implies(eq(k, 0), eq(_ways, 1))
binomial_range = Axiom("binomial_range", [n, k], implies(conj(*_naturals), conj(is_natural(_ways), *_cases)))

_mirrored = eq(_ways, binom(n, n - k))
binomial_symmetry = Axiom("binomial_symmetry", [n, k], implies(conj(*_naturals, le(k, n)), _mirrored))

_row_above = eq(_ways, binom(n - 1, k - 1) + binom(n - 1, k))
pascal = Axiom("pascal", [n, k], implies(conj(is_natural(n - 1), is_natural(k - 1)), _row_above))


def _count(term: Term) -> int:
    value = rational(term)
    if value is None or value.denominator != 1:
        raise KernelError("expected an integer in figures")
    return int(value)


@rule
def binomial_product(n: Term, k: Term) -> Term:
    """For k in figures, binom(n, k) = n/1 * (n - 1)/2 * ... with k factors."""
    if not 0 <= _count(k) <= MAX_TERMS:
        raise KernelError("this binomial coefficient cannot be written out")
    product: Term = Num(1)
    for i in range(_count(k)):
        product = product * (n - i) / (i + 1)
    return implies(is_natural(n), eq(binom(n, k), product))


@rule
def written_sum(total: Term) -> Term:
    """A sum between two integers in figures is its terms, added up."""
    if not isinstance(total, Op) or total.name != "sum" or (ends := as_range(total.args[0])) is None:
        raise KernelError("expected a sum over a range")
    low, high = map(_count, ends)
    if high - low >= MAX_TERMS:
        raise KernelError("this sum is too long to be written out")
    return eq(total, sum((total.args[1](i) for i in range(low, high + 1)), Num(0)))
