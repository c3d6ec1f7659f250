"""Looking for a counterexample with the search that suits the statement."""

from __future__ import annotations

from dataclasses import replace as changed

from ..kernel.build import variables
from ..kernel.sorts import REAL
from ..kernel.statement import Statement
from ..kernel.terms import Lam, Term, Var, replace
from ..kernel.verdict import refute_at, refute_by
from ..results import Counterexample
from .counterexamples.describing import describe
from .counterexamples.numbers import Effort, refute
from .counterexamples.worlds.in_setting import Found, refute_in_a_world
from .methods.class_bridge import class_sentences, mentions_class
from .methods.written_out import written_out
from .shapes import is_numeric
from .steps import solve


def find_counterexample(statement: Statement, effort: Effort) -> Counterexample | None:
    """Not None only if the kernel has refuted the statement."""
    found = find_refutation(statement, effort)
    return None if found is None else found[1]


def find_refutation(statement: Statement, effort: Effort, to_show: bool = True) -> Found:
    """Numbers that are not `to_show` are left as they are found."""
    simpler, constants = _simplified(statement)
    if simpler == statement:
        return _search(statement, effort, to_show)
    if (found := _search(simpler, effort, to_show)) is None:
        return None
    refuted, shown = found
    terms = {g: replace(value, refuted.terms) for g, value in constants.items()} | dict(refuted.terms)
    if (confirmed := refute_at(statement, terms, refuted.world)) is None:
        return None if constants else _search(statement, effort, to_show)
    constant = "".join(f"{g.name} has this one value everywhere. " for g in constants)
    return confirmed, changed(shown, explanation=f"{constant}{shown.explanation}".strip())


def _simplified(statement: Statement) -> tuple[Statement, dict[Var, Term]]:
    """With definitions written out, and a constant for each unknown function into the numbers."""
    names = {variable.name for variable in statement.failure.free if variable.type == REAL}
    constants: dict[Var, Term] = {
        g: Lam(g.type.args[0], Var(g.name), "u")
        for g in variables(statement.parts)
        if g.type.name == "Fun" and g.type.args[1] == REAL and g.name not in names
    }
    *assumptions, conclusion = (replace(written_out(part)[0], constants) for part in statement.parts)
    return Statement(tuple(assumptions), conclusion), constants


def _search(statement: Statement, effort: Effort, to_show: bool) -> Found:
    if not is_numeric(statement.failure):
        return refute_in_a_world(statement, effort)
    if mentions_class(*statement.parts):
        return _about_classes(statement, effort)
    refuted = refute(statement, effort, to_show)
    if refuted is None and not statement.failure.free:
        refuted = refute_at(statement, {})
    return None if refuted is None else (refuted, describe(refuted))


def _about_classes(statement: Statement, effort: Effort) -> Found:
    if statement.failure.free:
        return None
    theorem = solve(statement.failure, (), quick=effort == "quick")
    if theorem is None:
        return None
    refuted = refute_by(statement, {}, theorem)
    return refuted, Counterexample((), explanation=" ".join(class_sentences(statement.conclusion)))


def point_text(counterexample: Counterexample) -> str:
    """Such as " at x = 0, m = 1"; empty if the statement has no variables."""
    values = ", ".join(f"{name} = {value}" for name, value in counterexample.values)
    return f" at {values}" if values else ""
