"""Counting finite sets."""

from __future__ import annotations

from ..build import (
    conj,
    eq,
    for_all_in,
    function,
    image,
    implies,
    integer_range,
    intersection,
    is_natural,
    is_subset,
    le,
    listed_set,
    subsets,
    union,
)
from ..sorts import REAL, Type
from ..terms import Num, Term, op
from ..theorem import rule


def _no_larger(members: Term, size: Term) -> Term:
    return conj(op("finite", members), le(op("card", members), size))


@rule
def listed_size(kind: Type, members: tuple[Term, ...]) -> Term:
    """A list of n things has at most n different ones."""
    return _no_larger(listed_set(kind, members), Num(len(members)))


@rule
def subset_size(part: Term, whole: Term) -> Term:
    """A part of a finite set is finite and no larger."""
    return implies(conj(op("finite", whole), is_subset(part, whole)), _no_larger(part, op("card", whole)))


@rule
def union_size(left: Term, right: Term) -> Term:
    """Adding the sizes of two finite sets counts their common members twice."""
    either, both = union(left, right), intersection(left, right)
    count = eq(op("card", left) + op("card", right), op("card", either) + op("card", both))
    finite = conj(op("finite", left), op("finite", right))
    return implies(finite, conj(op("finite", either), op("finite", both), count))


@rule
def image_size(members: Term, mapping: Term) -> Term:
    """The image of a finite set is finite and no larger, and as large if no two members are merged."""
    values = image(members, mapping)

    def kept_apart(x: Term) -> Term:
        return for_all_in(members, lambda y: implies(eq(mapping(x), mapping(y)), eq(x, y)), mapping, x)

    as_large = implies(for_all_in(members, kept_apart, mapping), eq(op("card", values), op("card", members)))
    return implies(op("finite", members), conj(_no_larger(values, op("card", members)), as_large))


@rule
def number_of_subsets(whole: Term) -> Term:
    """A set of n members has 2^n subsets."""
    count = eq(op("card", subsets(whole)), Num(2) ** op("card", whole))
    return implies(op("finite", whole), conj(op("finite", subsets(whole)), count))


@rule
def small_subsets(whole: Term, size: Term, most: Term) -> Term:
    """Of at most n things, at most binom(n, i) sets of i can be chosen; this adds that up for i <= most."""
    small = function(
        "B", whole.type, lambda b: conj(is_subset(b, whole), le(op("card", b), most)), whole, most
    )
    ways = op("sum", integer_range(0, most), function("i", REAL, lambda i: op("binom", size, i), size))
    return implies(conj(_no_larger(whole, size), is_natural(size)), _no_larger(small, ways))
