"""`vcdim`, for Python and for the command. It stands here because its answer may rest on a checked claim."""

from __future__ import annotations

from dataclasses import replace
from math import inf
from typing import TYPE_CHECKING

from .api import prepare
from .arrays import Array, ask
from .class_results import DimensionResult

if TYPE_CHECKING:
    from ..kernel.terms import Term


def vcdim(family: str | Array, *, timeout: float = 10) -> DimensionResult:
    """Proved bounds on the VC dimension of a class, over its whole domain. The class may be an array."""
    prepare(family, timeout, arrays=True)
    return ask(_answer, family, (), timeout)


def _answer(class_text: str) -> DimensionResult:
    from . import answers

    return answers.vcdim(class_text, _infinite)


def _infinite(family: Term, result: DimensionResult) -> DimensionResult | None:
    from ..checking.claim import check_alone
    from ..checking.infinite import infinite_dimension

    theorem = infinite_dimension(family, check_alone)
    if theorem is None:
        return None
    return replace(
        result,
        lower=inf,
        upper=inf,
        lower_reason="It shatters sets of every size, by a bundled theorem that was checked in this run.",
        upper_reason="There is no finite one.",
        rests_on=tuple(sorted(theorem.rests_on)),
    )
