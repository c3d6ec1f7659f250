"""Refuting a statement about series, by a proof that it fails at given values."""

from __future__ import annotations

from itertools import islice
from math import isfinite

from ..kernel.build import conjuncts, open_function, rational
from ..kernel.smt import conclude
from ..kernel.sorts import REAL
from ..kernel.statement import Statement
from ..kernel.terms import Term, Var, replace
from ..kernel.verdict import failure_at, refute_by
from ..language.printing.plain_text import to_text
from ..results import Counterexample
from .counterexamples.proposals import Effort
from .counterexamples.worlds.in_setting import Found
from .facts import all_proved
from .methods.written_out import written_out
from .series.points import approximately, suspects
from .shapes import is_comparison
from .steps import solve

_PROOFS = {"quick": 2, "medium": 0, "full": 5}
_POINTS = {"quick": 150, "medium": 0, "full": 1500}


def refute_series(statement: Statement, original: Statement, effort: Effort) -> Found:
    """The `original` has the defined names that the statement has written out."""
    for values in islice(suspects(statement, _POINTS[effort]), _PROOFS[effort]):
        failure = failure_at(statement, values)
        parts = all_proved(solve(part, (), quick=True) for part in reversed(conjuncts(failure)))
        if parts is not None and (theorem := conclude(failure, parts)) is not None:
            shown = tuple(_value_text(*pair) for pair in values.items())
            return refute_by(statement, values, theorem), Counterexample(
                shown, _sides(original.conclusion, values)
            )
    return None


def _value_text(variable: Var, value: Term) -> tuple[str, str]:
    if variable.type == REAL:
        return variable.name, to_text(value)
    k, member = open_function(value)
    return f"{variable.name}[{k.name}]", to_text(member)


def _sides(conclusion: Term, values: dict[Var, Term]) -> tuple[tuple[str, str], ...]:
    sides = (
        [side for side in conclusion.args if side.children and rational(side) is None]
        if is_comparison(conclusion)
        else []
    )
    found = ((side, approximately(replace(written_out(side)[0], values))) for side in sides)
    return tuple((to_text(side), f"about {value:.5g}") for side, value in found if isfinite(value))
