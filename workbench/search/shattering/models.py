"""Asking Z3 for values. They are proposals, which the kernel checks."""

from __future__ import annotations

import re
from collections.abc import Sequence
from fractions import Fraction

from flint import arb, fmpq_poly

from ...kernel.build import rational
from ...kernel.oracles.classes import exact
from ...kernel.oracles.witnesses import EFFORT, Member, Root, with_square_roots
from ...kernel.smt import Theory
from ...kernel.terms import Op, Term, Var, subterms
from ...language.model.class_terms import number_text
from ...runtime.budget import check_time
from ..solver import Answer, Constraint


def _is_nonlinear(term: Op) -> bool:
    unknown = [rational(arg) is None for arg in term.args]
    match term.name:
        case "mul":
            return all(unknown)
        case "div":
            return unknown[1]
        case "pow":
            return rational(term) is None
    return term.name == "sqrt"


def theory_for(formula: Term) -> Theory:
    operations = [term for term in subterms(formula) if isinstance(term, Op)]
    if not any(map(_is_nonlinear, operations)):
        return "linear"
    return "mixed" if any(term.name == "int" for term in operations) else "real"


def solve(formula: Term, unknowns: Sequence[Var], theory: Theory | None = None) -> Answer:
    """Values of the unknowns at which the formula holds, as far as Z3 understands it."""
    check_time()
    return Constraint(with_square_roots(formula), theory or theory_for(formula), EFFORT).solution(unknowns)


def is_impossible(formula: Term) -> bool:
    return solve(formula, ()) == "impossible"


def rational_member(member: Answer) -> tuple[Fraction, ...] | None:
    """The answer of `solve`, if it is a list of rational values."""
    values = tuple(value for value in member if isinstance(value, Fraction))
    return values if len(values) == len(member) else None


def member_text(parameters: Sequence[Var], member: Member) -> dict[str, str]:
    return {name.name: _value_text(value) for name, value in zip(parameters, member, strict=True)}


def _value_text(value: Fraction | Root) -> str:
    if isinstance(value, Fraction):
        return number_text(value)
    match value.coefficients:
        case (constant, 0, leading):
            return f"{'-' if value.high < 0 else ''}sqrt({number_text(-constant / leading)})"
    terms = fmpq_poly([exact(c) for c in value.coefficients]).str(var="t")
    polynomial = re.sub(r"\b1\*", "", re.sub(r"\+ \(-(\d+)\)", r"- \1", terms))
    near = arb(exact(value.low)).str(8, radius=False)
    return f"the root of {polynomial} near {near}"
