"""Replacing the probabilities of a goal by what is known to bound them."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations_with_replacement

from ...kernel.build import COMPARISONS, ge, le, rational
from ...kernel.sorts import REAL
from ...kernel.terms import Op, Term, replace, subterms
from ..facts import Facts
from ..solver import conclude_after_precheck
from ..sums.linear_forms import polarities
from .events import probabilities
from .probability_pool import UPPER

_MAX_BOUNDS = 3


def closed_bounds(facts: Facts) -> list[Term]:
    """Formulas without Pr that the facts compare with a probability, and their sums and complements."""
    sides = [
        side
        for part in subterms(*(fact.formula for fact in reversed(facts)), under_binders=False)
        if isinstance(part, Op) and part.name in COMPARISONS and probabilities(part)
        for side in part.args
        if side.type == REAL and not probabilities(side) and rational(side) is None
    ]
    found = list(dict.fromkeys(sides))[:_MAX_BOUNDS]
    found += [a + b for a, b in combinations_with_replacement(found, 2)]
    return found + [1 - bound for bound in found]


def with_bounds(goal: Term, facts: Facts, bounds: Sequence[Term]) -> Term:
    """A goal that is at least as hard, with the first bound that fits in the place of each probability."""
    chosen: dict[Term, Term] = {}
    own = probabilities(goal)
    for chance, side in dict.fromkeys(polarities(goal)):
        for bound in bounds if chance in own and chance not in chosen else ():
            if conclude_after_precheck((le if side == UPPER else ge)(chance, bound), facts) is not None:
                chosen[chance] = bound
                break
    return replace(goal, chosen)
