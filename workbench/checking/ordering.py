"""Assumptions may be written in any order. The kernel reads from left to right, so one is chosen here."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ..kernel.statement import obligations_of
from ..kernel.terms import Term
from ..language.model.claims import Claim
from ..language.model.strictness import as_written
from ..search.facts import assuming
from ..search.refuting import find_refutation
from ..search.steps import solve
from .definedness import evident


def in_defined_order(claim: Claim) -> Claim:
    """Each assumption after those that make it defined. Those that nothing does come last, as they were."""
    marked, given = claim.marked or claim, claim.setting.assumptions if claim.setting else ()
    terms = [formula.term for formula in marked.assumptions]
    order: list[int] = []
    waiting = list(range(len(terms)))
    while len(waiting) > 1:
        context = (*given, *(terms[index] for index in order))
        ready = (
            index for quick in (True, False) for index in waiting if _is_defined(terms[index], context, quick)
        )
        if (index := next(ready, None)) is None:
            break
        order.append(index)
        waiting.remove(index)
    order += waiting
    if order == sorted(order):
        return claim
    return replace(_permuted(claim, order), marked=claim.marked and _permuted(claim.marked, order))


def _is_defined(term: Term, context: tuple[Term, ...], quick: bool) -> bool:
    for duty in obligations_of(term, context):
        needed = as_written(duty).statement
        if evident(needed) is None:
            if not quick and find_refutation(needed, "quick", to_show=False):
                return False
            if solve(needed.conclusion, assuming((), *needed.assumptions), quick=quick) is None:
                return False
    return True


def _permuted(claim: Claim, order: Sequence[int]) -> Claim:
    return replace(claim, assumptions=tuple(claim.assumptions[index] for index in order), names_class=False)
