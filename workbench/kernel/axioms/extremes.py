"""Infima and minima of a function on a set."""

from __future__ import annotations

from ..build import (
    conj,
    disj,
    eq,
    exists,
    for_all_in,
    forall,
    fresh,
    implies,
    inhabited,
    is_natural,
    le,
    some_in,
)
from ..sorts import REAL
from ..terms import Term, op
from ..theorem import rule


def is_lower_bound(bound: Term, members: Term, function: Term) -> Term:
    return for_all_in(members, lambda x: le(bound, function(x)), bound, function)


def has_lower_bound(members: Term, function: Term) -> Term:
    bound = fresh("c", REAL, members, function)
    return exists(bound, is_lower_bound(bound, members, function))


def is_attained(members: Term, function: Term) -> Term:
    return some_in(members, lambda x: is_lower_bound(function(x), members, function), function)


@rule
def infimum(members: Term, function: Term) -> Term:
    """A function that is bounded below on a set with a member has a greatest lower bound there."""
    value, bound = op("inf", members, function), fresh("c", REAL, members, function)
    greatest = forall(bound, implies(is_lower_bound(bound, members, function), le(bound, value)))
    conditions = conj(inhabited(members), has_lower_bound(members, function))
    return implies(conditions, conj(is_lower_bound(value, members, function), greatest))


@rule
def minimum(members: Term, function: Term) -> Term:
    """The least value, where there is one, is a value and a lower bound."""
    value = op("least", members, function)
    taken = some_in(members, lambda x: eq(value, function(x)), value)
    return implies(is_attained(members, function), conj(taken, is_lower_bound(value, members, function)))


@rule
def attained(members: Term, function: Term) -> Term:
    """Among finitely many numbers, and among natural numbers, there is a least, if there are any."""
    naturals = for_all_in(members, lambda x: is_natural(function(x)), function)
    return implies(
        conj(inhabited(members), disj(op("finite", members), naturals)), is_attained(members, function)
    )
