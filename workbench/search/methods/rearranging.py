"""The short ways, tried before any search: sums rearranged or compared term by term, names left closed."""

from __future__ import annotations

from collections.abc import Iterator

from ...kernel.build import COMPARISONS, le
from ...kernel.smt import conclude
from ...kernel.terms import Def, Op, Term, subterms
from ...kernel.theorem import Theorem, assume, cut
from ..arithmetic import prover
from ..facts import Facts, Prove, apply, assuming, first, with_facts, without_idle
from ..means.normal_forms import is_random
from ..probability.background import background
from ..probability.events import probabilities
from ..probability.generality import is_general
from ..quantifiers.closing import close, from_stated_numbers
from ..quantifiers.instances import after_one_round
from ..shapes import is_comparison, is_op, uses
from ..solver import conclude_after_precheck
from ..sums.single_terms import seems_false_here
from ..sums.sum_facts import rearrangements, sum_facts
from ..sums.termwise import aggregates, compared, expanded, without_aggregates
from ..sums.widening import at_most, widenings, with_its_factor
from .means import is_beyond_the_sample
from .method import Search
from .written_out import has_definitions, through_definitions, written_out


def _is_about_sums(goal: Term) -> bool:
    """Whether the goal compares sums, and has nothing beside them that would first have to be opened."""
    if not isinstance(goal, Op) or goal.name not in COMPARISONS or probabilities(goal):
        return False
    has_names = any(isinstance(p, Def) or is_op(p, "inf") for p in subterms(goal, under_binders=False))
    return not has_names and any(total.name == "sum" for total in aggregates(goal))


def as_written(goal: Term, facts: Facts, search: Search) -> Theorem | None:
    """Many steps need only the defined names, and the written-out formulas are far larger."""
    has_names = has_definitions(goal, facts)
    with_sums = (
        search.quick
        and not search.on_vectors
        and not search.rules
        and _is_about_sums(goal)
        and (all(map(aggregates, goal.children)) or not is_random(goal) or not is_beyond_the_sample(goal))
        and (has_names or is_general(goal, facts))
    )
    if (
        not (has_names or with_sums)
        or (search.on_vectors and is_comparison(goal) and not search.lemmas)
        or (search.quick and "induction" in search.rules)
    ):
        return None
    plain = Search(search.methods, lemmas=search.lemmas, quick=True)
    known = plain.with_lemmas(goal, facts, spell=False)
    is_for_later = with_sums or (search.rules and is_random(goal) and not search.lemmas)
    theorem = close(goal, without_idle(goal, known), background, "glance" if is_for_later else "linear")
    if theorem is None:
        theorem = from_stated_numbers(goal, known, background)
    if theorem is not None or not with_sums:
        return theorem
    # The earlier claims are matched anew to each term.
    inner = without_aggregates(facts)
    for summed in compared(goal, inner, plain.solve):
        if (theorem := _by_arithmetic(goal, with_facts(known, summed))) is not None:
            return theorem
    return _by_arithmetic(goal, with_facts(known, sum_facts(aggregates(goal), goal, inner, plain.solve)))


def _by_arithmetic(goal: Term, facts: Facts) -> Theorem | None:
    theorem = conclude(goal, after_one_round(goal, without_idle(goal, facts), background))
    return from_stated_numbers(goal, facts, background) if theorem is None else theorem


def by_expanding(goal: Term, facts: Facts, search: Search) -> Facts:
    return tuple(expanded(aggregates(goal)[0], facts, search.aside.deeper.prove))


def by_rearranging(goal: Term, facts: Facts, search: Search) -> Theorem | None:
    for form, equations in dict.fromkeys(((goal, ()), written_out(goal))):
        if (theorem := rearranged(form, facts, Search(search.methods).solve)) is not None:
            return conclude(goal, [theorem, *equations]) if equations else theorem
    return None


def by_wider_ranges(goal: Term, facts: Facts, search: Search) -> Theorem | None:
    """The terms are compared only once the comparison of the sums is known to give the goal."""

    def on_terms(part: Term, known: Facts) -> Theorem | None:
        is_hopeless = not is_random(part) and seems_false_here(part, known)
        return None if is_hopeless else Search(search.methods, quick=True).prove(part, known)

    def by_pair(small: Op, large: Op, plain: Term, known: Facts) -> Iterator[Theorem | None]:
        for bound, same in with_its_factor(small, large, plain, known):
            if (
                rest := prover.prove(plain, assuming((*known, *same), le(small, bound)), "quick")
            ) is not None:
                found = at_most(small, bound, without_aggregates(known), on_terms)
                yield None if found is None else cut(rest, found)

    def settle(plain: Term, known: Facts) -> Theorem | None:
        return first(one for pair in widenings(plain, known) for one in by_pair(*pair, plain, known))

    is_fit = is_op(goal, "le", "lt", "ge", "gt") and len(uses(["sum"], goal)) > 1
    return through_definitions(goal, facts, settle) if is_fit else None


def rearranged(goal: Term, facts: Facts, prove: Prove) -> Theorem | None:
    """The conditions of a rule are proved only once it is known to give the goal."""
    for instance in rearrangements(goal):
        if conclude_after_precheck(goal, [assume(instance.formula.children[1])]) is not None:
            theorem = apply(instance, facts, prove)
            return None if theorem is None else conclude(goal, [theorem])
    return None
