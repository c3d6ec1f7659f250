"""Infima and minima of a function on a set."""

from __future__ import annotations

from ..axiom import Axiom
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
from ..terms import Term
from .notation import A, c, f, finite, symbols


def is_lower_bound(bound: Term, members: Term, function: Term) -> Term:
    return for_all_in(members, lambda x: le(bound, function(x)), bound, function)


def has_lower_bound(members: Term, function: Term) -> Term:
    bound = fresh("c", REAL, members, function)
    return exists(bound, is_lower_bound(bound, members, function))


def is_attained(members: Term, function: Term) -> Term:
    return some_in(members, lambda x: is_lower_bound(function(x), members, function), function)


inf, least = symbols("inf", "least")

_greatest = conj(
    is_lower_bound(inf(A, f), A, f), forall(c, implies(is_lower_bound(c, A, f), le(c, inf(A, f))))
)
infimum = Axiom("infimum", [A, f], implies(conj(inhabited(A), has_lower_bound(A, f)), _greatest))

_lowest = conj(some_in(A, lambda x: eq(least(A, f), f(x))), is_lower_bound(least(A, f), A, f))
minimum = Axiom("minimum", [A, f], implies(is_attained(A, f), _lowest))

_well_ordered = disj(finite(A), for_all_in(A, lambda x: is_natural(f(x))))
attained = Axiom("attained", [A, f], implies(conj(inhabited(A), _well_ordered), is_attained(A, f)))
