"""What an induction step needs of sums and binomial coefficients: each in terms of those before it."""

from __future__ import annotations

from collections.abc import Iterator

from ...kernel.axioms.binomials import binomial_range, pascal
from ...kernel.axioms.sums import last_term
from ...kernel.build import as_range, rational
from ...kernel.terms import Op, Term, subterms
from ...kernel.theorem import Theorem
from ..shapes import is_op

_ROUNDS = 3


def recurrences(goal: Term) -> list[Theorem]:
    found: dict[Term, list[Theorem]] = {}
    formulas = [goal]
    parts = list(subterms(goal, under_binders=False))
    # Where one sum of the goal loses its last term, the others may have to as well.
    is_step = any(any(True for _ in _recurrences(part, False)) for part in parts if is_op(part, "sum"))
    for _ in range(_ROUNDS):
        new = {
            term: list(_recurrences(term, is_step and term in parts))
            for term in subterms(*formulas, under_binders=False)
            if term not in found
        }
        found.update(new)
        formulas = [law.formula for laws in new.values() for law in laws]
    return [law for laws in found.values() for law in laws]


def _recurrences(term: Term, anyway: bool) -> Iterator[Theorem]:
    match term:
        case Op("sum", (members, summand)) if (ends := as_range(members)) and (anyway or _steps(ends[1]) > 0):
            yield last_term(*ends, summand)
        case Op("binom", (top, bottom)):
            yield binomial_range(top, bottom)
            if _steps(top) > 0 and rational(top) != 0:
                yield pascal(top, bottom)


def _steps(end: Term) -> int:
    """How often one may step down from `n + 1`, or from a small number, before nothing is gained."""
    if (value := rational(end)) is not None:
        return int(value) + 2 if value <= 1 else 0
    if is_op(end, "add", "sub") and (shift := rational(end.args[1])) is not None:
        return _steps(end.args[0]) + int(shift if end.name == "add" else -shift)
    return 0
