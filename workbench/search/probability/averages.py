"""Averages of a bounded quantity over the sample, and Hoeffding's inequality for them on any range."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ...kernel.axioms.expectation import linearity
from ...kernel.axioms.logic import rewrite
from ...kernel.axioms.notation import D, a, b, f, i, m, surely, t, z
from ...kernel.axioms.sums import range_size, termwise
from ...kernel.build import (
    conj,
    conjuncts,
    eq,
    fresh,
    ge,
    integer_range,
    is_natural,
    le,
    lt,
    open_function,
    unfolded,
)
from ...kernel.smt import conclude
from ...kernel.sorts import REAL
from ...kernel.terms import Num, Op, Term, Var, lam, op, replace, subterms
from ...kernel.theorem import Theorem, discharge, generalize
from ..caching import lemma
from ..facts import Facts, apply, assuming, at_terms, introduce, sure, with_facts
from ..foundation.events import inclusion
from ..foundation.means import bounded_between
from ..foundation.samples import S, hoeffding
from ..quantifiers.instances import after_one_round
from .background import fixed_hypothesis

MEAN = Var("mu")


class Average(NamedTuple):
    """`term` is `scale` times the average of `quantity` over the draws."""

    term: Term
    quantity: Term
    scale: Term


def of_one_draw(term: Term, sample: Var, place: Var) -> Term | None:
    """The term as a function of the draw at this place, if it sees nothing else of the sample."""
    if place.type != REAL:
        return None
    draw = fresh("z", sample(place).type, term)
    single = replace(term, {sample(place): draw})
    return None if single.free & {sample, place} else lam(draw, single)


def averages(term: Term, sample: Var, size: Term) -> Iterator[Average]:
    for part in subterms(term, under_binders=False):
        is_error = fixed_hypothesis(part, size, sample) is not None
        match (unfolded(part) if is_error else None), part:
            case (Op("div", (Op("sum", (over, summand)), _)), _) | (None, Op("sum", (over, summand))):
                place, body = open_function(summand, term)
                if (
                    over == integer_range(1, size)
                    and (single := of_one_draw(body, sample, place)) is not None
                ):
                    yield Average(part, single, Num(1) if is_error else size)


def total_of(quantity: Term, sample: Var, size: Term) -> Term:
    place = fresh("i", REAL, quantity, size)
    return op("sum", integer_range(1, size), lam(place, quantity(sample(place))))


def tail_on_a_range(
    source: Term,
    size: Term,
    quantity: Term,
    ends: tuple[Term, Term],
    mean: Term,
    deviation: Term,
    above: bool,
) -> Theorem:
    """An implication, which asks that the true mean is at most `mean` if `above`, and else at least."""
    values = {D: source, m: size, f: quantity, a: ends[0], b: ends[1], MEAN: mean, t: deviation}
    return at_terms(_scaled(above), values)


def _by_algebra(goal: Term, facts: Facts) -> Theorem | None:
    def settle(part: Term, known: Facts) -> Theorem | None:
        instances = after_one_round(part, known, lambda _: ())
        theorem = conclude(part, instances)
        return conclude(part, instances, "real") if theorem is None else theorem

    return introduce(goal, facts, settle)


def _given(instance: Theorem, facts: Facts) -> Theorem:
    return sure(apply(instance, facts, _by_algebra))


@lemma
def _scaled(above: bool) -> Theorem:
    """The axiom speaks of [0, 1], to which the quantity is shifted and scaled."""
    places, width, mean = integer_range(1, m), b - a, op("mean", D, lam(z, f(z)))
    unit, plain = lam(z, (f(z) - a) / width), lam(z, f(z))
    within = surely(D, lambda z: conj(le(a, f(z)), le(f(z), b)))
    conditions = (
        *conjuncts(is_natural(m)),
        ge(m, 1),
        ge(t, 0),
        lt(a, b),
        (le if above else ge)(mean, MEAN),
        within,
    )
    facts = assuming((), *conditions)
    tail = _given(hoeffding(D, m, unit, t / width, above), facts)
    facts = with_facts(facts, [range_size(Num(1), m)])
    bounded = [
        _given(bounded_between(D, *arguments), facts) for arguments in ((unit, Num(0), Num(1)), (plain, a, b))
    ]
    related = [sure(conclude(eq(op("card", places), m), facts))]
    for sign in (Num(1), Num(-1)):
        line = sign * a, (sign * width, -sign)
        related.append(_given(linearity(D, *line, (unit, plain)), (*facts, *bounded)))
        summed = _given(termwise(places, *line, (lam(i, unit(S(i))), lam(i, f(S(i)))), False), facts)
        related.append(generalize(summed, S))
    average = total_of(f, S, m) / m
    event = lam(S, ge(average - MEAN if above else MEAN - average, t))
    prob, bound = tail.formula.children
    usual = op("exp", -2 * m * t**2 / width**2)
    exponents = _given(rewrite(bound, bound.children, usual.children), facts)
    fits = _given(inclusion(prob.children[0], event, prob.children[1]), with_facts(facts, related))
    found = sure(conclude(le(op("prob", prob.children[0], event), usual), [tail, fits, exponents]))
    return discharge(found, *conditions)
