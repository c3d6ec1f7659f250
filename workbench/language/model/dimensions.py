"""Comparisons in which a VC dimension, which may be infinite, stands alone on one side."""

from __future__ import annotations

from ...kernel.build import COMPARISONS, FALSE, TRUE, eq, ne, negate, rational
from ...kernel.terms import Op, Term, Var, op
from ..operators import SIGNS_OF


def finiteness(side: Term | None) -> Term | None:
    """If the side is a bare VC dimension, the formula that says that it is finite."""
    return op("vc_finite", *side.args) if isinstance(side, Op) and side.name == "vc" else None


def compare(relation: str, left: Term | None, right: Term | None) -> Term:
    """The comparison of two sides, where None stands for infinity."""

    def with_right(finite_left: Term | None) -> Term:
        def value(finite_right: Term | None) -> Term:
            if finite_left is None or finite_right is None:
                truth = (
                    TRUE if (finite_left is None) - (finite_right is None) in SIGNS_OF[relation] else FALSE
                )
                return _mentioning(finite_right if finite_left is None else finite_left, truth)
            return op(relation, finite_left, finite_right)

        return _by_cases(finiteness(right), value(right), value(None))

    return _by_cases(finiteness(left), with_right(left), with_right(None))


def _mentioning(number: Term | None, truth: Term) -> Term:
    """Infinity exceeds every number, but the number must still be defined: it stays in the formula."""
    if number is None or finiteness(number) is not None or rational(number) is not None:
        return truth
    return eq(number, number) if truth == TRUE else ne(number, number)


def _by_cases(finite: Term | None, then: Term, otherwise: Term) -> Term:
    # A class that is written out stays in the formula even if it makes no difference: it may be faulty.
    if finite is None or (then == otherwise and isinstance(finite.children[0], Var)):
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
