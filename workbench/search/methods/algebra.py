"""A step about vectors, sums, products or a recursion: instances, one form for each term, algebra."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace as changed
from itertools import combinations

from ...kernel.build import TRUE, conj, eq, ge, gt, le
from ...kernel.smt import conclude
from ...kernel.sorts import REAL
from ...kernel.terms import App, Lam, Term, subterms
from ...kernel.theorem import Theorem, detach
from ...runtime.budget import remembered, spend
from ..arithmetic.prover import prove_counting
from ..facts import Facts, across, apply, fingerprint, first, successes, with_facts
from ..probability.background import background
from ..quantifiers.instances import instance_at
from ..quantifiers.matching import closed_terms, values_for
from ..shapes import is_comparison, is_op, uses
from ..sums.recursions import equations, recursions
from ..sums.simplifying import Simplifier, linearly
from ..sums.termwise import compared
from .convexity import convex_instances, same_arguments
from .method import Search

_MOST_INSTANCES, _MOST_SUMS = 40, 12


def is_algebraic(goal: Term, facts: Facts) -> bool:
    """Whether it compares numbers, among them sums, products, values at vectors or members of a recursion."""
    if not is_comparison(goal) and not is_op(goal, "and", "or", "not"):
        return False
    parts = list(subterms(goal, under_binders=False))
    if any(is_op(part, "prob", "mean", "forall", "exists") for part in parts):
        return False
    defined = {sequence for _, one in recursions(facts) for sequence in one.sequences}
    return any(
        is_op(part, "sum", "prod", "rec") or part in defined or _is_at_a_vector(part) for part in parts
    )


def _is_at_a_vector(term: Term) -> bool:
    return isinstance(term, App) and term.type == REAL and isinstance(term.argument, Lam)


def by_algebra(goal: Term, facts: Facts, search: Search) -> Theorem | None:
    if search.is_deepest or search.effort == "linear" or not is_algebraic(goal, facts):
        return None
    key = (by_algebra, goal, fingerprint(facts), tuple(lemma.name for lemma in search.lemmas))
    simpler, chain, known = remembered(key, lambda: _prepared(goal, facts, search))
    theorem = conclude(simpler, known)
    if theorem is None:
        theorem, units = prove_counting(simpler, known, "full" if search.effort == "full" else "quick")
        spend(units // 4)
    for equation in reversed(chain):
        theorem = None if theorem is None else across(equation, theorem, forwards=False)
    return theorem


def _prepared(goal: Term, facts: Facts, search: Search) -> tuple[Term, list[Theorem], Facts]:
    """The goal in its simplest form, the equations that lead there, and plain facts in theirs."""
    aside = changed(search.aside.deeper, effort="quick")
    own = {fact.formula for fact, _ in recursions(facts)}
    general = tuple(fact for fact in facts if is_op(fact.formula, "forall") and fact.formula not in own)
    known = _ground(tuple(fact for fact in facts if not is_op(fact.formula, "forall")), facts)
    simplifier, chain, seen = Simplifier(facts, equations(facts)), list[Theorem](), set[Term]()
    for round_ in range(3):
        stated = [goal, *(fact.formula for fact in known)]
        new = [*_instances(general, stated, seen), *_signs(stated, seen, facts, aside)]
        if round_ < 2:
            new += (
                *convex_instances(goal, known, general, aside),
                *search.with_lemmas(conj(*stated), facts)[len(facts) :],
            )
        known = _ground(with_facts(known, new), with_facts(facts, known))
        goal, further, known = simplifier.simplified(goal, known)
        chain += further
        if not further and not new and round_:
            break
    stated = [goal, *(fact.formula for fact in known)]
    known = with_facts(known, (*_signs(stated, seen, facts, aside), *same_arguments(stated, facts, aside)))
    return goal, chain, with_facts(known, _same_sums(goal, known, facts, aside))


def _ground(facts: Facts, context: Facts) -> Facts:
    """Each fact without those of its conditions that are plain; and without those that are still general."""
    found: list[Theorem] = []
    for fact in facts:
        if is_op(fact.formula, "implies") and (plain := apply(fact, context, linearly)) is not None:
            found += _ground(with_facts((), [plain]), context)
        elif not uses(("forall", "exists", "prob", "mean"), fact.formula) and not is_op(
            fact.formula, "implies"
        ):
            found.append(fact)
    return tuple(found)


def _instances(general: Facts, stated: list[Term], seen: set[Term]) -> Iterator[Theorem]:
    terms, pending, count = closed_terms(*stated), list(general), 0
    for fact in pending:
        formula = fact.formula
        if is_op(formula, "implies") and is_op(formula.args[1], "forall", "and"):
            pending += (
                with_facts((), successes([apply(fact, general, linearly)])) if formula.args[0] == TRUE else ()
            )
        if not is_op(formula, "forall"):
            yield fact
            continue
        for value in values_for(formula, terms, guessing=False):
            found = detach(instance_at(formula, value), fact)
            if found.formula not in seen and count < _MOST_INSTANCES:
                seen.add(found.formula)
                count += 1
                pending += with_facts((), [found])


def _signs(stated: list[Term], seen: set[Term], facts: Facts, search: Search) -> Iterator[Theorem]:
    """What is known of a term without being asked, and the sign of each sum whose terms have one."""
    for term in subterms(*stated, under_binders=False):
        if term not in seen:
            seen.add(term)
            yield from background(term) if not is_op(term, "sum", "card") else ()
            if is_op(term, "sum"):
                for sign in (gt(term, 0), ge(term, 0), le(term, 0)):
                    if (found := _termwise(sign, facts, search)) is not None:
                        yield found
                        break


def _termwise(goal: Term, facts: Facts, search: Search) -> Theorem | None:
    def pointwise(part: Term, known: Facts) -> Theorem | None:
        if not is_comparison(part):
            return search.prove(part, known)
        general = tuple(fact for fact in known if is_op(fact.formula, "forall"))
        instances = _ground(with_facts((), _instances(general, [part], set())), known)
        plain = _ground(tuple(fact for fact in known if not uses(("sum", "forall"), fact.formula)), known)
        spend(3)
        return prove_counting(part, (*plain, *instances), "quick")[0]

    return first(conclude(goal, summed) for summed in compared(goal, facts, pointwise))


def _same_sums(goal: Term, known: Facts, facts: Facts, search: Search) -> Iterator[Theorem]:
    """Sums whose summands are spelled differently."""
    sums = uses(["sum"], goal, *(fact.formula for fact in known))[:_MOST_SUMS]
    for one, other in combinations(sums, 2):
        if one.args[0] == other.args[0] and one.free == other.free:
            yield from successes([_termwise(eq(one, other), facts, search)])
