"""The members of a class that is given by a formula."""

from __future__ import annotations

from ..build import (
    conj,
    eq,
    exists,
    fresh,
)
from ..sorts import REAL
from ..terms import Term, Var, lam, op, replace
from ..theorem import rule
from .classes import FormulaClass, data_of


@rule
def class_members(family: Term, hypothesis: Term) -> Term:
    """A class given by a formula holds just the functions that its allowed parameters give."""
    data = data_of(family, FormulaClass)
    names: dict[Var, Term] = {}
    for parameter in data.parameters:
        names[parameter] = fresh(parameter.name, REAL, hypothesis, *names.values())
    parameters = [name for name in names.values() if isinstance(name, Var)]
    x = fresh("x", hypothesis.type.args[0], *parameters)
    rest: Term = x
    for coordinate in data.coordinates[:-1]:
        names[coordinate], rest = op("fst", rest), op("snd", rest)
    names[data.coordinates[-1]] = rest
    member = lam(x, replace(conj(*data.domain, data.body), names))
    formula = conj(*(replace(condition, names) for condition in data.conditions), eq(hypothesis, member))
    for name in reversed(parameters):
        formula = exists(name, formula)
    return eq(family(hypothesis), formula)
