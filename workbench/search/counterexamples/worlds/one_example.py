"""Counterexamples under `given` without randomness: one example has all the mass, and nothing errs on it."""

from __future__ import annotations

from typing import Any

from flint import fmpq

from ....kernel.build import conj, is_natural, le, rational, spine, variables
from ....kernel.sorts import REAL
from ....kernel.statement import Statement
from ....kernel.terms import Num, Var, lam, op, replace, subterms
from ....kernel.verdict import Refuted, refute_at
from ....kernel.worlds import Distribution, World
from ....language.model.setting import (
    BEST,
    EXAMPLE,
    HYPOTHESIS,
    LEARNER,
    RISK,
    SAMPLE,
    TRAINING_ERROR,
    D,
    H,
    M,
    S,
)
from ...shapes import is_numeric
from ..numbers import refute
from ..proposals import Effort
from .scenes import MOST_LISTED
from .staging import as_class

_SIZE, _EXAMPLE = Var("|H|"), Var("z", EXAMPLE)
_LIMITS = conj(is_natural(_SIZE), le(1, _SIZE), le(M, 100_000))


def refute_without_errors(statement: Statement, effort: Effort) -> Refuted | None:
    errors = [
        part
        for part in subterms(*statement.parts, under_binders=False)
        if part.type == REAL and spine(part)[0] in (RISK, TRAINING_ERROR)
    ]
    numbers = {op("card", H): _SIZE, **dict.fromkeys(errors, Num(0))}
    *assumptions, conclusion = (replace(part, numbers) for part in statement.parts)
    found = refute(Statement((_LIMITS, *filter(is_numeric, assumptions)), conclusion), effort)
    if found is None or (size := rational(found.terms[_SIZE])) is None:
        return None
    listed = int(size) if size <= MOST_LISTED else 1
    points = 1 + (listed - 1).bit_length()
    outputs = [(False, *(bool(row >> bit & 1) for bit in range(points - 1))) for row in range(listed)]
    family, rows = as_class(outputs, int(size) - listed)
    values: dict[Var, Any] = {
        D: Distribution((((0, False), fmpq(1)),)),
        H: family,
        BEST: rows[0],
        _EXAMPLE: (0, False),
    }
    terms = {**found.terms, LEARNER: lam(M, lam(S, BEST))}
    for variable in variables(statement.parts):
        if variable.type == HYPOTHESIS:
            values[variable] = rows[0]
        elif variable.type == SAMPLE:
            terms[variable] = lam(Var("i"), _EXAMPLE)
    return refute_at(statement, terms, World(values, points))
