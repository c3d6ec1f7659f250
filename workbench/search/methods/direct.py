"""The methods that need no named rule and no special subject."""

from __future__ import annotations

from contextlib import suppress

from ...kernel.axioms.logic import calculation, instance
from ...kernel.build import TRUE, anything
from ...kernel.sorts import REAL, KernelError
from ...kernel.terms import Op, Term
from ...kernel.theorem import Theorem, detach
from ...language.model.setting import has_probability
from ..facts import Facts, first
from ..probability.events import probabilities
from ..sums.termwise import aggregates
from .method import Search
from .written_out import written_out


def by_own_facts(goal: Term, facts: Facts, search: Search) -> Theorem | None:
    """The goal's shape tells which few facts matter, so that a long context costs nothing."""
    match goal:
        case Op("exists", (predicate,)) if predicate.children == (TRUE,):
            return detach(instance(goal, anything(predicate.type.args[0])))
        case Op("finite", _) | Op("and", (Op("finite" | "exists", _), Op("exists", _))):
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
        return search.close(goal, search.with_lemmas(goal, facts))
    return None
