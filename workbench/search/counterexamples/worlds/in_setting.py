"""Counterexamples to statements in the learning setting."""

from __future__ import annotations

from collections.abc import Callable

from ....kernel.build import conj, negate
from ....kernel.sorts import REAL
from ....kernel.statement import Statement
from ....kernel.terms import Term, subterms
from ....kernel.theorem import assume
from ....kernel.verdict import Refuted, failure_at, refute_by
from ....language.model.setting import HYPOTHESIS, RISK, SAMPLE, SETTING_VARIABLES, TRAINING_ERROR, D
from ....results import Counterexample
from ..confirming import from_parts
from ..opening import open_failure
from ..proposals import Effort
from .one_example import refute_without_errors
from .scenes import BUILT_IN
from .world_tables import describe_error_free_world, describe_world

Found = tuple[Refuted, Counterexample] | None
Search = Callable[[Statement, Effort], Found]
_OTHER_TYPES = (REAL, HYPOTHESIS, SAMPLE)


def refute_in_a_world(statement: Statement, effort: Effort) -> Found:
    """Not None only if the kernel has refuted the statement."""
    failure = open_failure(Statement((), statement.conclusion), _OTHER_TYPES, statement.parts)
    conclusion = negate(conj(*failure.parts)) if failure.witnesses else statement.conclusion
    opened = Statement(statement.assumptions, conclusion)
    if not all(v in SETTING_VARIABLES or v.type in _OTHER_TYPES for v in opened.failure.free):
        return None
    searches: tuple[Search, ...] = (_in_error_free_world,)
    if _is_random(conclusion):
        searches = (_in_small_worlds, _in_error_free_world)
    elif any(_is_random(part) for part in statement.assumptions if part not in BUILT_IN):
        searches = (_in_error_free_world, _in_small_worlds)
    for search in searches:
        if (found := search(opened, effort)) is not None:
            if not failure.witnesses:
                return found
            terms, world = found[0].terms, found[0].world
            theorem = from_parts(statement.failure, failure, terms, [assume(failure_at(opened, terms))])
            if theorem is not None:
                return refute_by(statement, terms, theorem, world), found[1]
    return None


def _is_random(formula: Term) -> bool:
    return D in formula.free or any(part in (RISK, TRAINING_ERROR) for part in subterms(formula))


def _in_error_free_world(statement: Statement, effort: Effort) -> Found:
    refuted = refute_without_errors(statement, effort)
    return None if refuted is None else (refuted, describe_error_free_world(refuted))


def _in_small_worlds(statement: Statement, effort: Effort) -> Found:
    from .sweep import search

    staged = search(statement, effort)
    return None if staged is None else (staged.refuted, describe_world(staged))
