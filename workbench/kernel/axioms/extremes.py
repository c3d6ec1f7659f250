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
from ..sorts import REAL, function_type, set_type
from ..terms import Term, Var
from .notation import A, Y, c, f, finite, symbols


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

# This holds also where there is no greatest lower bound, and `inf` has its one unknown value.
B, g = Var("B", set_type(Y)), Var("g", function_type(Y, REAL))
_same_bounds = forall(c, eq(is_lower_bound(c, A, f), is_lower_bound(c, B, g)))
same_infimum = Axiom("same_infimum", [A, f, B, g], implies(_same_bounds, eq(inf(A, f), inf(B, g))))

_lowest = conj(some_in(A, lambda x: eq(least(A, f), f(x))), is_lower_bound(least(A, f), A, f))
minimum = Axiom("minimum", [A, f], implies(is_attained(A, f), _lowest))

_well_ordered = disj(finite(A), for_all_in(A, lambda x: is_natural(f(x))))
attained = Axiom("attained", [A, f], implies(conj(inhabited(A), _well_ordered), is_attained(A, f)))
