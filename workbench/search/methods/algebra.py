"""A step about vectors, sums, products or a recursion: instances, one form for each term, algebra."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace as changed
from functools import partial

from ...kernel.axioms.sums import range_size
from ...kernel.build import as_range
from ...kernel.smt import conclude
from ...kernel.sorts import BOOL
from ...kernel.terms import Op, Term, subterms
from ...kernel.theorem import Theorem, assume, discharge
from ...language.model.setting import has_probability
from ...language.model.vectors import OF_FUNCTIONS, use_of
from ...runtime.budget import remembered, spend
from ..arithmetic.prover import normal_form, prove_counting
from ..arithmetic.ranges import is_curved
from ..facts import (
    Facts,
    across,
    all_proved,
    assuming,
    by_cases,
    fingerprint,
    first,
    split,
    with_facts,
)
from ..shapes import is_comparison, is_numeric, is_op, uses
from ..solver import conclude_after_precheck
from ..sums.recursions import equations, recursions
from ..sums.simplifying import Simplifier, rewritten
from ..sums.single_terms import ground, particular_facts, seems_false_here
from ..sums.termwise import aggregates, compared, without_aggregates
from .algebra_facts import is_at_a_vector, prepared, with_sum_facts
from .method import Search


def is_algebraic(goal: Term, facts: Facts) -> bool:
    """Whether it compares numbers, among them sums, products, values at vectors or members of a recursion."""
    if not is_comparison(goal) and not is_op(goal, "and", "or", "not"):
        return False
    parts = list(subterms(goal, under_binders=False))
    if any(is_op(part, "prob", "mean", "forall", "exists") for part in parts):
        return False
    defined = {sequence for _, one in recursions(facts) for sequence in one.sequences}
    return any(is_op(part, "sum", "prod", "rec") or part in defined or is_at_a_vector(part) for part in parts)


def is_about_vectors(goal: Term, facts: Facts) -> bool:
    """Or about products or a recursion. The searches that are made for probabilities only get lost there."""
    is_named = any(name for name, _ in map(use_of, subterms(goal)))
    is_named |= any(use_of(fact.formula)[0] in OF_FUNCTIONS for fact in facts)
    return bool(is_named or recursions(facts) or uses(["prod"], goal)) and not has_probability(goal)


def by_algebra(goal: Term, facts: Facts, search: Search) -> Theorem | None:
    of_entries = search.on_vectors and not search.depth and is_comparison(goal) and not is_numeric(goal)
    if search.is_deepest or search.effort == "linear" or not (of_entries or is_algebraic(goal, facts)):
        return None
    is_of_two_sums = is_op(goal, "eq") and is_numeric(goal) and _invites_terms(goal)
    ways = [_as_a_whole, _term_by_term] if search.on_vectors or is_of_two_sums else [_as_a_whole]
    if (
        "telescoping" not in search.rules
        and _invites_terms(goal)
        and not any(one.family for one in search.lemmas)
    ):
        ways.reverse()
    return first(way(goal, facts, search) for way in ways)


def by_stated_sums(goal: Term, facts: Facts, search: Search) -> Theorem | None:
    """A goal about plain numbers, of which the facts speak together with sums."""
    if not search.on_vectors or search.depth or not is_comparison(goal) or not is_numeric(goal):
        return None
    known = particular_facts(facts)
    is_told = any(aggregates(fact.formula) and goal.free & fact.formula.free for fact in known)
    return _calculated(goal, known, search) if is_told else None


def by_unrolling(goal: Term, facts: Facts, search: Search) -> Theorem | Facts | None:
    """For members of a recursion that are sets or the like, which algebra leaves alone."""
    if search.is_deepest or not any(
        s.type.args[1].args[-1:] == (BOOL,) for _, one in recursions(facts) for s in one.sequences
    ):
        return None
    simplifier, known = Simplifier(facts, equations(facts)), list(facts)
    for fact in known:
        if not is_op(fact.formula, "forall") and (law := simplifier.unrolled(fact.formula)) is not None:
            known += split(across(law, fact, forwards=True))
    if (law := simplifier.unrolled(goal)) is None:
        return tuple(known)
    theorem = search.deeper.prove(law.formula.children[1], with_facts((), known))
    return None if theorem is None else across(law, theorem, forwards=False)


def _invites_terms(goal: Term) -> bool:
    """Whether it compares just two sums; or sums of sums over one set, which are costly to multiply out."""
    totals = aggregates(goal)
    if len(totals) < 2 or len({total.args[0] for total in totals}) > 1:
        return False
    is_nested = any(uses(["sum"], total.args[1], under_binders=True) for total in totals)
    return is_nested or set(goal.children) == set(totals)


def _term_by_term(goal: Term, facts: Facts, search: Search) -> Theorem | None:
    if search.depth > 1 or (len({total.args[0] for total in aggregates(goal)}) > 1 and search.is_first_pass):
        return None

    def prove(part: Term, known: Facts) -> Theorem | None:
        is_hopeless = not search.lemmas and not aggregates(part) and seems_false_here(part, known)
        return None if is_hopeless else search.deeper.prove(part, known)

    for sums in compared(goal, without_aggregates(facts, goal), prove):
        counts = uses(["card"], *(total.formula for total in sums))
        sizes = (range_size(*ends) for count in counts if (ends := as_range(count.args[0])))
        plain = ground(with_facts(facts, (*sums, *sizes)), facts)
        theorem = conclude(goal, plain)
        if (theorem := prove_counting(goal, plain, "quick")[0] if theorem is None else theorem) is not None:
            return theorem
    return None


def _after_cancelling(goal: Term, facts: Facts, search: Search) -> Theorem | None:
    """Term by term, where the products of sums cancel, as they do in the variance of a sum."""

    def multiplies_sums(formula: Term) -> bool:
        return any(all(map(aggregates, part.args)) for part in uses(["mul"], formula))

    if not (isinstance(goal, Op) and is_comparison(goal) and multiplies_sums(goal)):
        return None
    known = ground(facts, facts)
    plain = Op(goal.name, tuple(normal_form(side, known) for side in goal.args))
    found = None if multiplies_sums(plain) else _term_by_term(plain, facts, search)
    return None if found is None else prove_counting(goal, (*known, found), "quick")[0]


def _as_a_whole(goal: Term, facts: Facts, search: Search) -> Theorem | None:
    key = (by_algebra, goal, fingerprint(facts), tuple(lemma.name for lemma in search.lemmas))
    simpler, chain, known = remembered(key, lambda: prepared(goal, facts, search))
    theorem = conclude_after_precheck(simpler, known)
    if theorem is None:
        condition = _choice([goal, *(step.formula.children[1] for step in chain)], simpler)
        if condition is not None:
            return by_cases(goal, condition, facts, lambda _, case: by_algebra(goal, case, search.deeper))
        theorem = _calculated(simpler, known, changed(search, effort="quick"))
    if theorem is None:
        more = remembered((*key, with_sum_facts), lambda: with_sum_facts(goal, simpler, known, facts, search))
        if len(more) > len(known) or search.effort == "full":
            theorem = first(way(simpler, more) for way in (conclude, partial(_calculated, search=search)))
    if theorem is None and search.on_vectors and chain:
        theorem = first(way(simpler, facts, search) for way in (_term_by_term, _after_cancelling))
    for equation in reversed(chain):
        theorem = None if theorem is None else across(equation, theorem, forwards=False)
    return theorem


def _calculated(goal: Term, known: Facts, search: Search) -> Theorem | None:
    """By arithmetic; case by case where a label stands inside a function such as exp."""
    inside = dict.fromkeys(
        subterms(*filter(is_curved, subterms(goal, under_binders=False)), under_binders=False)
    )
    for fact in known:
        if is_op(cases := fact.formula, "or") and all(
            is_op(c, "eq") and c.args[0] in inside for c in cases.args
        ):
            others = tuple(other for other in known if other is not fact)
            proofs = all_proved(_where(case, goal, others, search) for case in cases.args)
            return None if proofs is None else conclude(goal, [fact, *proofs])
    theorem, units = prove_counting(goal, known, "full" if search.effort == "full" else "quick")
    spend(units // 4)
    return theorem


def _where(case: Term, goal: Term, known: Facts, search: Search) -> Theorem | None:
    """That the goal holds if this equation does."""
    law = rewritten(goal, [assume(case)])
    theorem = _calculated(law.formula.children[1], assuming(known, case), search)
    return None if theorem is None else discharge(across(law, theorem, forwards=False), case)


def _choice(forms: list[Term], simplest: Term) -> Term | None:
    """The condition of an `if` that is left inside a sum or a function such as exp, as it first was."""

    def hidden(formula: Term) -> Iterator[Term]:
        inside = subterms(
            *(total.args[1] for total in uses(("sum", "prod"), formula)),
            *filter(is_curved, subterms(formula, under_binders=False)),
        )
        return (part.args[0] for part in inside if is_op(part, "ite") and not part.args[0].loose)

    return next((one for form in forms for one in hidden(form)), None) if list(hidden(simplest)) else None
