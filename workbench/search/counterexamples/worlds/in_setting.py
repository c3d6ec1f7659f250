"""Counterexamples to statements in the learning setting."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal

from ....kernel.axioms.logic import instance
from ....kernel.build import implies, negate, open_function
from ....kernel.smt import conclude
from ....kernel.sorts import REAL, KernelError
from ....kernel.statement import Statement
from ....kernel.terms import Op, Term, Var, op, subterms
from ....kernel.verdict import Refuted, refute_via
from ....language.model.setting import HYPOTHESIS, RISK, SAMPLE, TRAINING_ERROR, D
from ....results import Counterexample
from .one_example import refute_quietly
from .scenes import BUILT_IN
from .world_tables import describe_quiet_world, describe_world

Effort = Literal["quick", "full"]
Found = tuple[Refuted, Counterexample] | None
Search = Callable[[Statement, Effort], Found]


def refute_in_a_world(statement: Statement, effort: Effort) -> Found:
    """Not None only if the kernel has refuted the statement."""
    conclusion, witnesses = _opened(statement)
    opened = Statement(statement.assumptions, conclusion)
    searches: tuple[Search, ...] = (_in_quiet_world,)
    if _is_about_chance(conclusion):
        searches = (_in_small_worlds, _in_quiet_world)
    elif any(_is_about_chance(part) for part in statement.assumptions if part not in BUILT_IN):
        searches = (_in_quiet_world, _in_small_worlds)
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


def _is_about_chance(formula: Term) -> bool:
    return D in formula.free or any(part in (RISK, TRAINING_ERROR) for part in subterms(formula))


def _in_quiet_world(statement: Statement, effort: Effort) -> Found:
    refuted = refute_quietly(statement, effort)
    return None if refuted is None else (refuted, describe_quiet_world(refuted))


def _in_small_worlds(statement: Statement, effort: Effort) -> Found:
    from .sweep import search

    staged = search(statement, effort)
    return None if staged is None else (staged.refuted, describe_world(staged))


def _opened(statement: Statement) -> tuple[Term, list[tuple[Term, Var]]]:
    """The conclusion with a new variable for each thing of which it says "all", and where each came from."""
    witnesses: list[tuple[Term, Var]] = []

    def opened(formula: Term, asserted: bool) -> Term:
        match formula:
            case Op("not", (inner,)):
                return negate(opened(inner, not asserted))
            case Op("and" | "or" as name, args):
                return op(name, *(opened(arg, asserted) for arg in args))
            case Op("implies", (condition, consequence)):
                return implies(opened(condition, not asserted), opened(consequence, asserted))
            case Op(name, (predicate,)) if name == ("forall" if asserted else "exists"):
                if predicate.type.args[0] in (REAL, HYPOTHESIS, SAMPLE):
                    variable, body = open_function(predicate, *statement.parts, *(v for _, v in witnesses))
                    witnesses.append((formula, variable))
                    return opened(body, asserted)
        return formula

    return opened(statement.conclusion, True), witnesses
