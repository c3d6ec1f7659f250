"""Binomial coefficients, and sums that can be written out."""

from __future__ import annotations

from ..build import as_range, conj, eq, ge, gt, implies, is_natural, le, rational
from ..sorts import KernelError
from ..terms import Num, Op, Term, op
from ..theorem import rule

MAX_TERMS = 64


def _count(term: Term) -> int:
    value = rational(term)
    if value is None or value.denominator != 1:
        raise KernelError("expected an integer in figures")
    return int(value)


@rule
def binomial_range(n: Term, k: Term) -> Term:
    value = op("binom", n, k)
    cases = implies(gt(k, n), eq(value, 0)), implies(le(k, n), ge(value, 1)), implies(eq(k, 0), eq(value, 1))
    return implies(conj(is_natural(n), is_natural(k)), conj(is_natural(value), *cases))


@rule
def binomial_symmetry(n: Term, k: Term) -> Term:
    return implies(conj(is_natural(n), is_natural(k), le(k, n)), eq(op("binom", n, k), op("binom", n, n - k)))


@rule
def pascal(n: Term, k: Term) -> Term:
    above = op("binom", n - 1, k - 1) + op("binom", n - 1, k)
    return implies(conj(is_natural(n - 1), is_natural(k - 1)), eq(op("binom", n, k), above))


@rule
def binomial_product(n: Term, k: Term) -> Term:
    """binom(n, k) = n/1 * (n - 1)/2 * … with k factors."""
    if not 0 <= _count(k) <= MAX_TERMS:
        raise KernelError("this binomial coefficient cannot be written out")
    product: Term = Num(1)
    for i in range(_count(k)):
        product = product * (n - i) / (i + 1)
    return implies(is_natural(n), eq(op("binom", n, k), product))


@rule
def written_sum(total: Term) -> Term:
    """A sum between two integers in figures is its terms, added up."""
    if not isinstance(total, Op) or total.name != "sum" or (ends := as_range(total.args[0])) is None:
        raise KernelError("expected a sum over a range")
    low, high = map(_count, ends)
    if high - low >= MAX_TERMS:
        raise KernelError("this sum is too long to be written out")
    return eq(total, sum((total.args[1](i) for i in range(low, high + 1)), Num(0)))
