"""Counterexamples to statements in the learning setting."""

from __future__ import annotations

from collections.abc import Callable

from ....kernel.axioms.logic import instance
from ....kernel.build import conj, implies, negate
from ....kernel.smt import conclude
from ....kernel.sorts import REAL, KernelError
from ....kernel.statement import Statement
from ....kernel.terms import Term, subterms
from ....kernel.verdict import Refuted, refute_via
from ....language.model.setting import HYPOTHESIS, RISK, SAMPLE, TRAINING_ERROR, D
from ....results import Counterexample
from ..numbers import Effort
from ..opening import open_failure
from .one_example import refute_without_errors
from .scenes import BUILT_IN
from .world_tables import describe_error_free_world, describe_world

Found = tuple[Refuted, Counterexample] | None
Search = Callable[[Statement, Effort], Found]


def refute_in_a_world(statement: Statement, effort: Effort) -> Found:
    """Not None only if the kernel has refuted the statement."""
    failure = open_failure(Statement((), statement.conclusion), (REAL, HYPOTHESIS, SAMPLE), statement.parts)
    witnesses = failure.witnesses
    conclusion = negate(conj(*failure.parts)) if witnesses else statement.conclusion
    opened = Statement(statement.assumptions, conclusion)
    searches: tuple[Search, ...] = (_in_error_free_world,)
    if _is_random(conclusion):
        searches = (_in_small_worlds, _in_error_free_world)
    elif any(_is_random(part) for part in statement.assumptions if part not in BUILT_IN):
        searches = (_in_error_free_world, _in_small_worlds)
    for search in searches:
        try:
            found = search(opened, effort)
        except KernelError:  # the statement has a variable to which these worlds give no value of its type
            continue
        if found is not None:
            instances = [instance(quantified, witness) for quantified, witness in witnesses]
            follows = conclude(implies(statement.conclusion, conclusion), instances)
            if follows is not None:
                return refute_via(statement, found[0], follows), found[1]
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
