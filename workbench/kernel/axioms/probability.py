"""Events and their probabilities, under any distribution.

No rule takes a countable union or swaps two integrals. So all of them also hold for a finitely additive
extension to every set, and no event has to be shown measurable.
"""

from __future__ import annotations

from collections.abc import Callable

from ..build import conj, disj, eq, exists, for_all_in, fresh, function, implies, le, negate
from ..terms import Lam, Num, Term, Var, lam, op
from ..theorem import rule


def on_outcomes(distribution: Term, body: Callable[[Var], Term], *avoid: Term) -> Lam:
    """An event or a random quantity. `avoid` must list the terms that `body` builds from."""
    return function("z", distribution.type.args[0], body, distribution, *avoid)


def surely(distribution: Term, holds: Callable[[Var], Term], *avoid: Term) -> Term:
    """`holds` at every outcome of the distribution's carrier."""
    return for_all_in(on_outcomes(distribution, lambda z: op("carrier", distribution, z)), holds, *avoid)


@rule
def probability_range(distribution: Term, event: Term) -> Term:
    """A probability lies between 0 and 1."""
    chance = op("prob", distribution, event)
    return conj(le(0, chance), le(chance, 1))


@rule
def certainty(distribution: Term, event: Term, happens: bool) -> Term:
    """An event that always happens has probability 1, and one that never does has probability 0."""
    settled = surely(distribution, lambda z: event(z) if happens else negate(event(z)), event)
    return implies(settled, eq(op("prob", distribution, event), 1 if happens else 0))


@rule
def inclusion(distribution: Term, event: Term, wider: Term) -> Term:
    """An event that implies another is at most as likely."""
    included = surely(distribution, lambda z: implies(event(z), wider(z)), event, wider)
    return implies(included, le(op("prob", distribution, event), op("prob", distribution, wider)))


@rule
def complement(distribution: Term, event: Term) -> Term:
    """The probabilities of an event and of its negation add up to 1."""
    opposite = on_outcomes(distribution, lambda z: negate(event(z)), event)
    return eq(op("prob", distribution, event) + op("prob", distribution, opposite), 1)


@rule
def union_bound(distribution: Term, events: tuple[Term, ...]) -> Term:
    """That one of several events happens is at most as likely as their probabilities add up to."""
    some = on_outcomes(distribution, lambda z: disj(*(event(z) for event in events)), *events)
    total: Term = Num(0)
    for event in events:
        total = total + op("prob", distribution, event)
    return le(op("prob", distribution, some), total)


@rule
def union_bound_over_set(distribution: Term, members: Term, events: Term) -> Term:
    """The union bound with one event, `events(x)`, for each member x of a finite set."""
    x = fresh("h", members.type.args[0], distribution, members, events)
    some = on_outcomes(distribution, lambda z: exists(x, conj(members(x), events(x, z))), members, events, x)
    total = op("sum", members, lam(x, op("prob", distribution, events(x))))
    return implies(op("finite", members), le(op("prob", distribution, some), total))
