"""Counterexamples to statements over real variables. The search proposes points; the kernel judges them."""

from __future__ import annotations

from ...kernel.statement import Statement
from ...kernel.terms import Num, Term, Var
from ...kernel.verdict import Refuted
from ..shapes import is_numeric
from .confirming import Confirmer
from .estimates import TIE, Unsupported
from .opening import open_failure
from .proposals import Effort, trials
from .round_numbers import awkwardness
from .shrinking import shrink
from .space import Space

_SUBMISSIONS = {"quick": 3, "medium": 6, "full": 30}
_PROOFS = {"quick": 0, "medium": 1, "full": 8}
# Sides that seem equal at a more awkward point than this are far likelier to be merely close.
_AWKWARDNESS_OF_A_TIE = 8


def refute(statement: Statement, effort: Effort = "full", to_show: bool = True) -> Refuted | None:
    """A counterexample that the kernel has confirmed, or None. One `to_show` is made small and round."""
    if not is_numeric(statement.failure):
        return None
    opened = open_failure(statement)
    try:
        space = Space(opened.parts)
    except Unsupported:
        return None
    confirm = Confirmer(statement, opened, _PROOFS[effort])
    submitted: list[dict[Var, Term]] = []
    for trial in trials(space, effort):
        if not trial.succeeds:
            continue
        offsets = (Num(choice.offset) for choice in trial.recipe)
        if trial.margin <= TIE and any(awkwardness(offset) > _AWKWARDNESS_OF_A_TIE for offset in offsets):
            continue
        terms = space.terms(trial.recipe)
        space.budget.charge(300)
        if terms in submitted:
            continue
        if (refuted := confirm(terms)) is not None:
            return shrink(space, trial, refuted, confirm) if to_show else refuted
        submitted.append(terms)
        if len(submitted) == _SUBMISSIONS[effort]:
            break
    return None
