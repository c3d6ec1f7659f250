"""A quick look at whether a goal follows by linear arithmetic, before the kernel is asked.

The kernel starts a new solver for each question, which costs more than most questions do. A search asks
many in vain, so it puts them first to one solver that stays running. Its answers prove nothing.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import z3

from ..kernel.build import negate
from ..kernel.smt import DEFAULT_EFFORT, Translation, conclude
from ..kernel.terms import Term
from ..kernel.theorem import Theorem


def likely_in_vain(goal: Term, premises: Sequence[Theorem], effort: int = DEFAULT_EFFORT) -> Theorem | None:
    """As `conclude`, and faster if the goal does not follow."""
    translation = Translation("linear")
    for formula in (*(premise.formula for premise in premises), negate(goal)):
        translation.require(formula)
    if truths(translation, (), z3.main_ctx(), effort) is not None:
        return None
    return conclude(goal, premises, "linear", effort)


def truths(
    translation: Translation, flags: Sequence[Term], context: Any, effort: int = DEFAULT_EFFORT
) -> list[bool] | None:
    """The values of these Boolean variables in a model of what is required. None if no model is found."""
    limit = f"(set-option :reproducible-resource-limit {effort})"
    try:
        answer = _run(context, limit, "(push)", *translation.lines, "(check-sat)")
        names = " ".join(translation.unknowns[flag] for flag in flags)
        values = _run(context, f"(get-value ({names}))" if flags and answer == ["sat"] else "", "(pop)")
    except z3.Z3Exception:
        _run(context, "(reset)")
        return None
    return [value.startswith("true") for value in values[1::2]] if answer == ["sat"] else None


def _run(context: Any, *commands: str) -> list[str]:
    return str(z3.Z3_eval_smtlib2_string(context.ref(), "\n".join(commands))).split()
