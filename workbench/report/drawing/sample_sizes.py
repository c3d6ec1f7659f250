"""The sample size that a claim about a probability assumes, as a function of its margin and confidence."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...kernel.build import COMPARISONS, conj, conjuncts, is_integer, rational, variables
from ...kernel.sorts import REAL
from ...kernel.statement import Statement
from ...kernel.terms import Num, Op, Term, Var, replace, subterms
from ...language.model.setting import M
from ...language.printing.plain_text import to_text
from ...search.approximation import float_value, has_float_value

_USUAL = {"card": 1000, "vc": 10, "count": 10}


@dataclass(frozen=True)
class Requirement:
    margin: Var
    confidence: Var
    conditions: Term
    bounds: tuple[tuple[Term, bool], ...]  # each with whether m must exceed it
    chosen: str  # the values given to everything else

    def __call__(self, margin: Any, confidence: Any) -> Any:
        values = {self.margin: margin, self.confidence: confidence}
        least = np.ones(np.broadcast(margin, confidence).shape)
        for bound, strict in self.bounds:
            value = float_value(bound, values)
            least = np.maximum(least, np.floor(value) + 1 if strict else np.ceil(value))
        return np.where(float_value(self.conditions, values) & (least < 1e100), least, np.nan)


def stated_value(quantity: Term, statement: Statement) -> Term | None:
    """The number that an assumption sets the quantity to, or bounds it by from above."""
    for part in subterms(*statement.assumptions, under_binders=False):
        match part:
            case Op("eq" | "le", (left, value)) if left == quantity and rational(value) is not None:
                return value
    return None


def _bounds_on_m(parts: list[Term]) -> list[tuple[Term, bool]]:
    found = []
    for part in parts:
        match part:
            case Op("ge" | "gt", (size, bound)) | Op("le" | "lt", (bound, size)) if size == M:
                found.append((bound, part.name in ("gt", "lt")))
    return [(bound, strict) for bound, strict in found if M not in bound.free]


def requirement_of(statement: Statement) -> Requirement | None:
    """The margin is the number in the event, and the confidence the one on the other side."""
    goal, parts = statement.conclusion, conjuncts(conj(*statement.assumptions))
    if not isinstance(goal, Op) or goal.name not in COMPARISONS:
        return None
    probabilities = [side for side in goal.args if isinstance(side, Op) and side.name == "prob"]
    bounds = _bounds_on_m(parts)
    terms = [bound for bound, _ in bounds]
    numbers = [name for name in variables(terms) if name.type == REAL]
    counts = [name for name in numbers if is_integer(name) in parts]
    reals = [name for name in numbers if name not in counts and name in goal.free]
    margins = [name for name in reals if any(name in probability.free for probability in probabilities)]
    if len(probabilities) != 1 or len(margins) != 1 or len(reals) != 2:
        return None
    sizes = [part for part in subterms(*terms) if isinstance(part, Op) and part.name in ("card", "vc")]
    chosen: dict[Term, Term] = {}
    for quantity in (*sizes, *(name for name in numbers if name not in reals)):
        stated = stated_value(quantity, statement)
        usual = _USUAL[quantity.name if isinstance(quantity, Op) else "count"]
        chosen[quantity] = Num(usual) if stated is None else stated

    def is_numeric(term: Term) -> bool:
        return term.free <= set(reals) and has_float_value(term)

    bounds = [(replace(bound, chosen), strict) for bound, strict in bounds]
    if not all(is_numeric(bound) for bound, _ in bounds):
        return None
    conditions = conj(*filter(is_numeric, (replace(part, chosen) for part in parts)))
    (confidence,) = (name for name in reals if name not in margins)
    text = ", ".join(f"{to_text(quantity)} = {to_text(value)}" for quantity, value in chosen.items())
    return Requirement(margins[0], confidence, conditions, tuple(bounds), text)
