"""Comparisons in which a VC dimension, which may be infinite, stands alone on one side."""

from __future__ import annotations

from collections.abc import Callable

from ...kernel.build import COMPARISONS, FALSE, TRUE, eq, ne, negate, rational
from ...kernel.terms import Op, Term, Var, op
from ..operators import SIGNS_OF


def finiteness(side: Term | None) -> Term | None:
    """If the side is a bare VC dimension, the formula that says that it is finite."""
    return op("vc_finite", *side.args) if isinstance(side, Op) and side.name == "vc" else None


def compare(relation: str, left: Term | None, right: Term | None) -> Term:
    """The comparison of two sides, where None stands for infinity."""
    return _by_cases(left, lambda a: _by_cases(right, lambda b: _compared(relation, a, b)))


def _compared(relation: str, left: Term | None, right: Term | None) -> Term:
    """Here each side that is not None is finite."""
    if left is not None and right is not None:
        return op(relation, left, right)
    holds = (left is None) - (right is None) in SIGNS_OF[relation]
    number = right if left is None else left
    if number is None or finiteness(number) is not None or rational(number) is not None:
        return TRUE if holds else FALSE
    # Infinity exceeds every number, but the number must still be defined: it stays in the formula.
    return eq(number, number) if holds else ne(number, number)


def _by_cases(side: Term | None, formula: Callable[[Term | None], Term]) -> Term:
    """The formula of the side where that is finite, and of infinity elsewhere."""
    if (finite := finiteness(side)) is None:
        return formula(side)
    then, otherwise = formula(side), formula(None)
    # A class that is written out stays in the formula even if it makes no difference: it may be faulty.
    if then == otherwise and isinstance(finite.children[0], Var):
        return then
    if (then, otherwise) == (TRUE, FALSE):
        return finite
    return negate(finite) if (then, otherwise) == (FALSE, TRUE) else op("ite", finite, then, otherwise)


def as_comparison(formula: Term) -> tuple[str, Term, Term] | None:
    """The relation and the two sides from which `compare` builds this formula, or of a plain comparison."""
    core = formula
    while isinstance(core, Op) and core.name == "ite":
        core = core.args[1]
    if not isinstance(core, Op) or core.name not in COMPARISONS:
        return None
    left, right = core.args
    return (core.name, left, right) if core is formula or compare(core.name, left, right) == formula else None
