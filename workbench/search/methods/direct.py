"""The methods that need no named rule and no special subject."""

from __future__ import annotations

from contextlib import suppress
from itertools import product

from ...kernel.axioms.logic import calculation, instance
from ...kernel.build import TRUE, anything
from ...kernel.sorts import REAL, KernelError
from ...kernel.terms import App, Op, Term, subterms
from ...kernel.theorem import Theorem, detach
from ...language.model.setting import has_probability
from ..facts import Facts, apply, first, successes, with_facts
from ..means.normal_forms import is_random
from ..probability.events import probabilities
from ..shapes import is_comparison
from ..sums.sum_facts import as_single_term
from ..sums.termwise import aggregates, without_aggregates
from .class_bridge import facts_on_classes
from .method import Search
from .written_out import written_out


def by_own_facts(goal: Term, facts: Facts, search: Search) -> Theorem | None:
    """The goal's shape tells which few facts matter, so that a long context costs nothing."""
    match goal:
        case Op("exists", (predicate,)) if predicate.children == (TRUE,):
            return detach(instance(goal, anything(predicate.type.args[0])))
        case Op("finite", _) | Op("and", (Op("finite" | "exists", _), Op("exists", _))) if not is_random(
            goal
        ):
            own = tuple(fact for fact in facts if _is_about(goal, fact.formula))
            return Search(search.methods, effort="linear").prove(goal, own)
    return None


def _is_about(goal: Term, formula: Term) -> bool:
    """Whether the formula speaks in plain words of the goal's sets, or of numbers."""
    is_plain = not written_out(formula)[1] and not has_probability(formula)
    return is_plain and all(variable.type == REAL for variable in formula.free - goal.free)


def by_parts(goal: Term, facts: Facts, search: Search) -> Theorem | None:
    if "induction" in search.rules:  # that method has made the passes
        return None
    return first(attempt.prove(goal, facts) for attempt in search.passes())


def by_calculation(goal: Term, _facts: Facts, _search: Search) -> Theorem | None:
    with suppress(KernelError):
        return None if goal.free else calculation(goal)
    return None


def by_instances(goal: Term, facts: Facts, search: Search) -> Theorem | None:
    if search.is_deepest or not (probabilities(goal) or aggregates(goal)):
        known = search.with_lemmas(goal, facts)
        return search.close(goal, with_facts(known, facts_on_classes(known[len(facts) :])))
    return None


def by_single_terms(goal: Term, facts: Facts, search: Search) -> Theorem | None:
    """A term of the goal is at most a sum of which the facts speak."""
    if search.is_deepest or not is_comparison(goal):
        return None
    sums = [total for total in aggregates(*(fact.formula for fact in facts)) if total.name == "sum"]
    terms = [
        term
        for term in subterms(goal, under_binders=False)
        if isinstance(term, App | Op) and term.type == REAL
    ]
    instances = (law for total, term in product(sums, terms) for law in as_single_term(term, total))
    found = list(
        successes(apply(law, without_aggregates(facts), search.aside.deeper.prove) for law in instances)
    )
    return search.close(goal, with_facts(facts, found)) if found else None
