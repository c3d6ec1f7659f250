"""Telling at a glance which classes could have an infinite VC dimension."""

from __future__ import annotations

from ...kernel.oracles.classes import FormulaClass
from ...kernel.terms import Lit, Op, Term, subterms
from ...language.operators import OPERATORS


def may_oscillate(family: Term) -> bool:
    """A formula of arithmetic, `exp` and `log` alone gives a finite dimension. This only steers searches."""
    match family:
        case Lit(FormulaClass() as data):
            used = {part.name for part in subterms(data.body) if isinstance(part, Op)}
            return any(row.oscillates and name in used for name, row in OPERATORS.items())
    return False
