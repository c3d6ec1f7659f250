"""Telling at a glance which classes could have an infinite VC dimension."""

from __future__ import annotations

from ...kernel.oracles.classes import FormulaClass
from ...kernel.terms import Lit, Op, Term, subterms

_OSCILLATING = ("sin", "floor", "ceil")


def may_oscillate(family: Term) -> bool:
    """A formula of arithmetic, `exp` and `log` alone gives a finite dimension. This only steers searches."""
    match family:
        case Lit(FormulaClass() as data):
            return any(isinstance(part, Op) and part.name in _OSCILLATING for part in subterms(data.body))
    return False
