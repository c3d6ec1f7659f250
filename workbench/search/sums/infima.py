"""On a finite set an infimum exists and is attained."""

from __future__ import annotations

from ...kernel.axioms.extremes import attained, has_lower_bound, infimum, is_attained
from ...kernel.axioms.logic import instance, witness, witness_of
from ...kernel.axioms.notation import A, f, x
from ...kernel.build import conj, eq, implies, inhabited, some_in
from ...kernel.smt import conclude
from ...kernel.terms import Op, Term, lam, op
from ...kernel.theorem import Theorem
from ..caching import lemma
from ..facts import at_terms, sure


def finite_infimum(members: Term, function: Term) -> Theorem:
    return at_terms(_attained(), {A: members, f: function})


def attaining(extreme: Op) -> Term:
    """The member at which an infimum or a minimum is attained, if it is."""
    members, function = extreme.args
    return witness_of(some_in(members, lambda member: eq(extreme, function(member)), extreme))


def below_infimum(members: Term, function: Term, bound: Term) -> Theorem:
    """What lies below every value lies below the infimum."""
    law = infimum(members, function)
    lowest = instance(law.formula.children[1].children[1], bound)
    is_lower, below = lowest.formula.children[1].children
    exists = instance(has_lower_bound(members, function), bound)
    return sure(conclude(implies(conj(inhabited(members), is_lower), below), [law, lowest, exists]))


@lemma
def _attained() -> Theorem:
    least, bounded, lowest = witness_of(is_attained(A, f)), has_lower_bound(A, f), op("inf", A, lam(x, f(x)))
    law, reached = infimum(A, lam(x, f(x))), some_in(A, lambda member: eq(lowest, f(member)))
    below, greatest = law.formula.children[1].children
    steps = [attained(A, f), witness(is_attained(A, f)), instance(bounded, f(least)), law]
    steps += [instance(below, least), instance(greatest, f(least)), instance(reached, least)]
    return sure(conclude(implies(conj(op("finite", A), inhabited(A)), conj(bounded, reached)), steps))
