"""What algebra is told about a step: its simplest form, instances of the facts, and the signs of sums."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace as changed
from itertools import combinations, product

from ...kernel.build import as_range, eq, ge, gt, le
from ...kernel.smt import conclude
from ...kernel.sorts import REAL
from ...kernel.terms import App, Lam, Term, subterms
from ...kernel.theorem import Theorem
from ...runtime.budget import spend
from ..arithmetic.prover import fails_somewhere, prove_counting
from ..facts import (
    Facts,
    apply,
    first,
    split,
    successes,
    with_facts,
)
from ..probability.background import background
from ..series.factorials import factorial_facts
from ..shapes import is_comparison, is_op, uses
from ..sums.recursions import equations
from ..sums.simplifying import Simplifier, squares
from ..sums.single_terms import about_one_term, general_facts, ground, instances, particular_facts
from ..sums.sum_facts import as_single_term
from ..sums.termwise import compared
from .convexity import convex_instances, same_arguments
from .method import Search

_MOST_SUMS = 12


def is_at_a_vector(term: Term) -> bool:
    return isinstance(term, App) and term.type == REAL and isinstance(term.argument, Lam)


def prepared(goal: Term, facts: Facts, search: Search) -> tuple[Term, list[Theorem], Facts]:
    """The goal in its simplest form, the equations that lead there, and plain facts in theirs."""
    aside = changed(search.aside.deeper, effort="quick")
    general, known = general_facts(facts), particular_facts(facts)
    simplifier, chain, seen = Simplifier(facts, equations(facts)), list[Theorem](), set[Term]()
    for round_ in range(3):
        stated = [goal, *(fact.formula for fact in known)]
        new = [*instances(general, stated, seen, facts), *_evident(stated, seen, facts)]
        if not round_ and not any(isinstance(part, App) for part in subterms(goal, under_binders=False)):
            # The general facts may speak of each other's terms, as two subgradients do.
            new += instances(
                general,
                [fact.formula for fact in general if any(map(is_at_a_vector, subterms(fact.formula)))],
                seen,
                facts,
            )
        if round_ < 2:
            new += (
                *convex_instances(goal, known, general, aside),
                *search.with_lemmas(goal, facts, families=True)[len(facts) :],
            )
        known = ground(with_facts(known, new), with_facts(facts, known))
        goal, further, known = simplifier.simplified(goal, known)
        chain += further
        if not further and not new and round_:
            break
    stated = [goal, *(fact.formula for fact in known)]
    return (
        goal,
        chain,
        with_facts(known, (*_evident(stated, seen, facts), *same_arguments(stated, facts, aside))),
    )


def _evident(stated: list[Term], seen: set[Term], facts: Facts) -> Iterator[Theorem]:
    """What is known of a term without being asked."""
    for term in subterms(*stated, under_binders=False):
        if term not in seen:
            seen.add(term)
            if is_op(term, "sum"):  # where it telescopes, its first and last terms are left
                at_ends = uses(["sum"], term, *map(term.args[1], as_range(term.args[0]) or ()))
                yield from (next(split(law)) for total in at_ends for law in squares(total, facts))
            elif is_op(term, "prod"):
                yield from (*background(term), *factorial_facts(term, facts))
            elif not is_op(term, "card"):
                yield from background(term)


def with_sum_facts(written: Term, goal: Term, known: Facts, facts: Facts, search: Search) -> Facts:
    """With what only a look at their terms tells of the sums: signs, single terms, which are the same."""
    aside, found = changed(search.aside.deeper, effort="quick"), list[Theorem]()
    for total in uses(["sum"], written, goal, *(fact.formula for fact in known))[:_MOST_SUMS]:
        if not list(squares(total, facts)):
            signs = (_termwise(sign(total, 0), facts, aside) for sign in (gt, ge, le))
            found += successes([first(signs)])
    for term, total in product(subterms(goal, under_binders=False), uses(["sum"], goal)):
        laws = as_single_term(term, total) if isinstance(term, App) else ()
        found += successes(apply(law, facts, aside.prove) for law in laws)
    *_, found_simpler = Simplifier(facts, equations(facts)).simplified(goal, tuple(found))
    return with_facts(known, (*found_simpler, *_same_sums(goal, known, facts, aside)))


def _termwise(goal: Term, facts: Facts, search: Search) -> Theorem | None:
    def pointwise(part: Term, known: Facts) -> Theorem | None:
        if not is_comparison(part):
            return search.prove(part, known)
        known = about_one_term(part, known)
        spend(3)
        if fails_somewhere(part, known):
            return None
        return prove_counting(part, known, "quick")[0]

    return first(conclude(goal, summed) for summed in compared(goal, facts, pointwise))


def _same_sums(goal: Term, known: Facts, facts: Facts, search: Search) -> Iterator[Theorem]:
    """Sums whose summands are spelled differently; and in a ratio, which sum is the larger."""
    sums = uses(["sum"], goal, *(fact.formula for fact in known))[:_MOST_SUMS]
    for one, other in combinations(sums, 2):
        if one.args[0] == other.args[0] and one.free == other.free:
            yield from successes([_termwise(eq(one, other), facts, search)])
    for ratio in uses(["div"], goal):
        for one, other in product(*(uses(["sum"], side) for side in ratio.args)):
            if one.args[0] == other.args[0]:
                yield from successes(_termwise(way(one, other), facts, search) for way in (le, ge))
