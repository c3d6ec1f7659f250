"""Events and their probabilities, under any distribution.

Nothing here takes a countable union or swaps two integrals. So it all holds for a finitely additive
extension to every set, and no event has to be shown measurable.
"""

from __future__ import annotations

from collections.abc import Callable

from ..axiom import Axiom
from ..build import conj, disj, eq, exists, for_all_in, function, implies, le, negate
from ..sorts import BOOL, function_type, set_type
from ..terms import Num, Term, Var, lam, op
from ..theorem import rule
from .notation import A, B, D, X, Y, carrier, finite, prob, total, z


def surely(distribution: Term, holds: Callable[[Var], Term], *avoid: Term) -> Term:
    """`holds` at every outcome of the carrier. `avoid` must list the terms that it builds from."""
    outcomes = function("z", distribution.type.args[0], lambda z: carrier(distribution, z), distribution)
    return for_all_in(outcomes, holds, *avoid)


probability_range = Axiom("probability_range", [D, A], conj(le(0, prob(D, A)), le(prob(D, A), 1)))
complement = Axiom("complement", [D, A], eq(prob(D, A) + prob(D, lam(z, negate(A(z)))), 1))

_always = implies(surely(D, A), eq(prob(D, A), 1))
_never = implies(surely(D, lambda z: negate(A(z))), eq(prob(D, A), 0))
certainty = Axiom("certainty", [D, A, True], _always, otherwise=([D, A, False], _never))

_included = surely(D, lambda z: implies(A(z), B(z)))
inclusion = Axiom("inclusion", [D, A, B], implies(_included, le(prob(D, A), prob(D, B))))

# One event, F(h), for each member h of a finite set.
h, J, F = Var("h", Y), Var("J", set_type(Y)), Var("F", function_type(Y, X, BOOL))
_subadditive = le(prob(D, lam(z, exists(h, conj(J(h), F(h, z))))), total(J, lam(h, prob(D, F(h)))))
union_bound_over_set = Axiom("union_bound_over_set", [D, J, F], implies(finite(J), _subadditive))


@rule
def union_bound(distribution: Term, events: tuple[Term, ...]) -> Term:
    """That one of several events happens is at most as likely as their probabilities add up to."""
    some = function(
        "z", distribution.type.args[0], lambda z: disj(*(e(z) for e in events)), distribution, *events
    )
    return le(prob(distribution, some), sum((op("prob", distribution, event) for event in events), Num(0)))
