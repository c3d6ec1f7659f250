"""The rules for events. A probability is the mean of an indicator, so each is a case of linearity."""

from __future__ import annotations

from collections.abc import Sequence

from ...kernel.axioms.expectation import linearity, mean_of_indicator, mean_of_sum
from ...kernel.axioms.logic import witness, witness_of
from ...kernel.axioms.notation import (
    A,
    B,
    D,
    X,
    Y,
    carrier,
    f,
    finite,
    integrable,
    mean,
    prob,
    surely,
    t,
    total,
    z,
)
from ...kernel.axioms.sums import single_term, termwise
from ...kernel.build import conj, disj, eq, exists, ge, gt, implies, indicator, le, negate, open_function
from ...kernel.sorts import BOOL, function_type, set_type
from ...kernel.terms import Num, Term, Var, lam
from ...kernel.theorem import Theorem, named
from ..caching import lemma
from ..facts import at_terms
from .deriving import Proof, law
from .means import ONE, ZERO, larger_mean, mean_between, quantity
from .sequences import same_sum

h, J, F = Var("h", Y), Var("J", set_type(Y)), Var("F", function_type(Y, X, BOOL))


def indicator_of(event: Term) -> Term:
    outcome, holds = open_function(event)
    return lam(outcome, indicator(holds))


@law(D, A)
def as_mean() -> Theorem:
    p, counted = Proof(), indicator_of(A)
    p.use(mean_between(D, counted, 0, 1))
    facts = integrable(D, counted), eq(mean(D, counted), prob(D, A)), le(0, prob(D, A)), le(prob(D, A), 1)
    return p.result(conj(*facts), mean_of_indicator(D, A))


@law(D, A, name="probability_range")
def probability_range() -> Theorem:
    return Proof().result(conj(le(0, prob(D, A)), le(prob(D, A), 1)), as_mean(D, A))


def _at_least_zero(p: Proof, constant: int, weights: Sequence[int], events: Sequence[Term]) -> None:
    p.know(*(as_mean(D, event) for event in events))
    p.use(linearity(D, Num(constant), tuple(map(Num, weights)), tuple(map(indicator_of, events))))


@law(D, A, name="complement")
def complement() -> Theorem:
    p, opposite = Proof(), lam(z, negate(A(z)))
    for sign in (1, -1):
        _at_least_zero(p, -sign, (sign, sign), (A, opposite))
    return p.result(eq(prob(D, A) + prob(D, opposite), 1))


def certainty(distribution: Term, event: Term, happens: bool) -> Theorem:
    return at_terms(_certainty(happens), {D: distribution, A: event})


@lemma
def _certainty(happens: bool) -> Theorem:
    p = Proof(surely(D, lambda z: A(z) if happens else negate(A(z))))
    _at_least_zero(p, -happens, (1 if happens else -1,), (A,))
    return named(p.result(eq(prob(D, A), int(happens))), "certainty")


@law(D, A, B, name="inclusion")
def inclusion() -> Theorem:
    p = Proof(surely(D, lambda z: implies(A(z), B(z))))
    _at_least_zero(p, 0, (-1, 1), (A, B))
    return p.result(le(prob(D, A), prob(D, B)))


def union_bound(distribution: Term, events: tuple[Term, ...]) -> Theorem:
    """That one of several events happens is at most as likely as their probabilities add up to."""
    values = {Var(f"A{k}", A.type): event for k, event in enumerate(events)}
    return at_terms(_union_bound(len(events)), {D: distribution, **values})


@lemma
def _union_bound(count: int) -> Theorem:
    p, events = Proof(), [Var(f"A{k}", A.type) for k in range(count)]
    some = lam(z, disj(*(event(z) for event in events)))
    _at_least_zero(p, 0, (-1, *[1] * count), (some, *events))
    return named(
        p.result(le(prob(D, some), sum((prob(D, event) for event in events), Num(0)))), "union_bound"
    )


@law(D, J, F, name="union_bound_over_set")
def union_bound_over_set() -> Theorem:
    p, happens = Proof(finite(J)), exists(h, conj(J(h), F(h, z)))
    counted, some = lam(h, indicator(F(h, z))), lam(z, happens)
    with p.fixing(h, J(h)) as member:
        member.know(as_mean(D, F(h)))
    p.use(mean_of_sum(D, J, lam(h, indicator_of(F(h)))))
    p.use(same_sum(J, lam(h, mean(D, indicator_of(F(h)))), lam(h, prob(D, F(h)))))
    with p.fixing(z, carrier(D, z)) as outcome:
        outcome.use(termwise(J, ZERO, (ONE,), (counted,), False))
        with outcome.supposing(happens) as case:
            case.use(single_term(J, counted, witness_of(happens)), witness(happens))
        outcome.show(le(indicator(happens), total(J, counted)), witness(happens))
    p.know(as_mean(D, some))
    p.use(larger_mean(D, indicator_of(some), lam(z, total(J, counted))))
    return p.result(le(prob(D, some), total(J, lam(h, prob(D, F(h))))))


@law(D, f, t, name="markov")
def markov() -> Theorem:
    p, reaches = Proof(integrable(D, f), surely(D, lambda z: ge(f(z), 0)), gt(t, 0)), lam(z, ge(f(z), t))
    p.know(as_mean(D, reaches))
    p.use(linearity(D, ZERO, (ONE, -t), (quantity(f), indicator_of(reaches))))
    return p.result(le(prob(D, reaches), mean(D, f) / t))
