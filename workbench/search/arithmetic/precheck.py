"""A quick look at whether a goal follows by linear arithmetic, before the kernel is asked.

The kernel starts a new solver for each question, which costs more than most questions do. A search asks
many in vain, so it puts them first to one solver that stays running. Its answers prove nothing.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import z3

from ...kernel.smt import DEFAULT_EFFORT, Translation, conclude, question
from ...kernel.terms import Term
from ...kernel.theorem import Theorem

_LIMIT = "(set-option :reproducible-resource-limit {})"


def conclude_after_precheck(
    goal: Term, premises: Sequence[Theorem], effort: int = DEFAULT_EFFORT
) -> Theorem | None:
    """As `conclude`, and faster if the goal does not follow."""
    if truths(question(goal, premises, "linear"), (), z3.main_ctx(), effort) is not None:
        return None
    return conclude(goal, premises, "linear", effort)


def truths(
    translation: Translation, flags: Sequence[Term], context: Any, effort: int = DEFAULT_EFFORT
) -> list[bool] | None:
    """The values of these Boolean variables in a model of what is required. None if no model is found."""
    names = " ".join(translation.unknowns[flag] for flag in flags)
    # A limit that is in force at a `push` stays on the whole context, which the kernel shares.
    opening = _LIMIT.format(0), "(push)", _LIMIT.format(effort)
    try:
        if _run(context, *opening, *translation.lines, "(check-sat)") != ["sat"]:
            return None
        values = _run(context, f"(get-value ({names}))") if flags else []
    except z3.Z3Exception:
        return None
    finally:
        _run(context, "(pop)")
    return [value.startswith("true") for value in values[1::2]]


def _run(context: Any, *commands: str) -> list[str]:
    return str(z3.Z3_eval_smtlib2_string(context.ref(), "\n".join(commands))).split()
