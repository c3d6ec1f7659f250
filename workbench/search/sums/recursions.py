"""What `iterate` says, in the user's own names; and induction from any integer."""

from __future__ import annotations

from functools import lru_cache

from ...kernel.axioms.logic import induction, instance, pairing, rewrite
from ...kernel.axioms.notation import a, n, t
from ...kernel.axioms.real import integer_closure
from ...kernel.axioms.recursion import recursion
from ...kernel.build import conj, eq, forall, ge, implies, is_integer, is_natural
from ...kernel.smt import conclude
from ...kernel.sorts import REAL, set_type
from ...kernel.terms import Term, Var, lam, subterms
from ...kernel.theorem import Theorem, assume, cut, detach, discharge, generalize
from ...language.model.sequences import Recursion, as_recursion, components, integers_from, shifted
from ..caching import apart, lemma
from ..facts import Facts, at_terms, integer_facts, successes, sure
from ..shapes import is_op

_P = Var("P", set_type(REAL))


def recursions(facts: Facts) -> list[tuple[Theorem, Recursion]]:
    found = ((fact, _as_recursion(fact.formula)) for fact in facts if is_op(fact.formula, "forall"))
    return [(fact, one) for fact, one in found if one is not None]


_as_recursion = lru_cache(maxsize=4096)(as_recursion)


def equations(facts: Facts) -> list[Theorem]:
    """The first members and the steps of each recursion among the facts."""
    return [cut(law, fact, *facts) for fact, one in recursions(facts) for law in _equations(one)]


@apart
def _equations(one: Recursion) -> tuple[Theorem, ...]:
    stated, time, count = assume(one.formula), one.time, len(one.places)
    whole = [] if not one.first.free else [assume(is_integer(one.first))]
    guard = integers_from(one.first)(time)

    def at(start: Term, known: list[Theorem]) -> list[Theorem]:
        """What ties the names to the states from this time on."""
        laws = list(known)
        for delay in range(2 + max(delay for _, delay in one.places)):
            now = shifted(start, delay)
            step = recursion(one.first, one.start, one.step, now)
            laws += [step, detach(instance(stated.formula, now), stated), *integer_facts(is_integer(now))]
            laws += (
                pairing(*p.args) for p in subterms(step.formula, under_binders=False) if is_op(p, "pair")
            )
        return laws

    found = list(successes(conclude(start, at(one.first, whole)) for start in one.starts()))
    known = at(time, [*whole, assume(guard)])
    parts, names = components(one.state(time), count), one.named_state(time)
    same = [sure(conclude(eq(part, name), known)) for part, name in zip(parts, names, strict=True)]
    for value in components(one.step(time, one.state(time)), count):
        known.append(detach(rewrite(value, tuple(parts), tuple(names)), *same))
    steps = successes(conclude(step, known) for step in one.steps(time))
    return (*found, *(generalize(discharge(step, guard), time) for step in steps))


def induction_from(predicate: Term, first: Term) -> Theorem:
    """If it holds at an integer and passes from each one on to the next, it holds from there on."""
    return at_terms(_induction_from(), {_P: predicate, a: first})


@lemma
def _induction_from() -> Theorem:
    later = conj(is_integer(t), ge(t, a))
    conditions = is_integer(a), _P(a), forall(t, implies(conj(later, _P(t)), _P(t + 1)))
    facts, counted = [*map(assume, conditions)], lam(n, _P(a + n))
    laws = [*facts, instance(conditions[2], a + n), integer_closure(a + n)]
    passes = sure(conclude(implies(conj(is_natural(n), counted(n)), counted(n + 1)), laws))
    always = detach(induction(counted), sure(conclude(counted(0), facts)), generalize(passes, n))
    laws = [*facts, always, instance(always.formula, t - a), integer_closure(t - a)]
    return discharge(generalize(sure(conclude(implies(later, _P(t)), laws)), t), *conditions)
