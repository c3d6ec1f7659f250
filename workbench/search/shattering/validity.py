"""Whether a formula defines a class: it has a member, a domain, and a value everywhere on it."""

from __future__ import annotations

from ...faults import InputError
from ...kernel.build import FALSE, conj, variables
from ...kernel.evaluate import decide
from ...kernel.oracles.classes import FormulaClass, world_of
from ...kernel.oracles.expansion import as_inequality
from ...kernel.smt import Translation
from ...kernel.statement import Statement, obligations_of
from ...kernel.terms import Term, Var
from ...kernel.theorem import assume
from ...language.model.class_terms import number_text
from ...language.printing.plain_text import to_text
from ..caching import per_job
from .findings import family_of
from .models import rational_member, solve, theory_for


def _counterexample(statement: Statement) -> dict[Var, str] | bool:
    """Values at which the statement fails; or True if it is proved, and False if it stays open."""
    names = variables(statement.parts)
    answer = solve(statement.failure, names)
    if answer == "impossible":
        return True
    if (values := rational_member(answer)) is not None:
        point = dict(zip(names, values, strict=True))
        if decide(statement.failure, world_of(point)):
            return {name: number_text(value) for name, value in point.items()}
    # Only a class that Z3 does not understand pays for loading these.
    from ..arithmetic.prover import prove
    from ..counterexamples.numbers import refute

    if (refuted := refute(statement, "quick")) is not None:
        return {name: to_text(value) for name, value in refuted.terms.items()}
    return prove(statement.conclusion, [assume(part) for part in statement.assumptions]) is not None


def _has_algebraic_solution(formula: Term) -> bool:
    """Whether Z3 finds values, perhaps irrational, and knows the meaning of everything in the formula."""
    translation = Translation(theory_for(formula))
    translation.require(formula)
    understood = all(isinstance(term, Var) for term in translation.unknowns)
    return understood and not isinstance(solve(formula, ()), str)


@per_job
def is_defined(family: Term) -> bool:
    """False if that cannot be decided. An empty or undefined class raises InputError."""
    data, defined = family_of(family), True
    if not isinstance(data, FormulaClass):
        return True
    for duty in obligations_of(family, ()):
        outcome = _counterexample(duty.statement)
        if isinstance(outcome, dict):
            where = ", ".join(f"{name.name} = {value}" for name, value in outcome.items())
            raise InputError(
                f"in the class {data.label}, {to_text(duty.term)} is undefined{where and ' at '}{where}; "
                f"it needs {to_text(duty.statement.conclusion)}, which a `where` can ask for"
            )
        defined &= outcome
    for parts, fault in (
        (data.conditions, f"the class {data.label} is empty: no parameters meet its conditions"),
        (data.domain, f"the domain of the class {data.label} is empty: no point meets its conditions"),
    ):
        if parts and not _has_algebraic_solution(conj(*parts)):
            if (outcome := _counterexample(Statement(parts, FALSE))) is True:
                raise InputError(fault)
            defined &= outcome is not False
    return defined


def notes_on(family: Term) -> tuple[str, ...]:
    """What a reader must know of the class: that it may be undefined, or how it labels its boundary."""
    if not is_defined(family):
        note = "It could not be decided whether the class has a member and is defined on all of its domain."
    elif not isinstance(data := family_of(family), FormulaClass):
        return ()
    elif (inequality := as_inequality(data.body)) is None:
        note = "A point on a boundary satisfies >= and <= (so sign(0) = +1), but not > or <."
    elif inequality.flipped:
        note = "The inequality is strict, so sign(0) = -1: a point at which its sides are equal gets label 0."
    else:
        note = "sign(0) = +1: a point at which the sides of the inequality are equal gets label 1."
    return (note,)
