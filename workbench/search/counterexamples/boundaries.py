"""The values of a variable at which a comparison may turn from true to false."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ...kernel.build import COMPARISONS, rational
from ...kernel.sorts import REAL
from ...kernel.terms import Num, Op, Term, Var, subterms
from ..arithmetic.ranges import preimages


def boundaries(variable: Var, formulas: Sequence[Term]) -> list[Term]:
    """Terms in the other variables, from the comparisons and the corners of `abs`, `min` and `max`."""
    found: dict[Term, None] = {}
    for part in subterms(*formulas, under_binders=False):
        match part:
            case Op(name, (left, right)) if name in (*COMPARISONS, "min", "max") and left.type == REAL:
                found.update(dict.fromkeys(_solutions(variable, left, right)))
            case Op("abs", (inner,)):
                found.update(dict.fromkeys(_solutions(variable, inner, Num(0))))
    return list(found)


def _solutions(x: Var, side: Term, value: Term) -> Iterator[Term]:
    if x not in side.free:
        side, value = value, side
    if x in value.free or x not in side.free:
        return
    if side == x:
        yield value
    elif isinstance(side, Op):
        for inner, wanted in _undo(x, side, value):
            yield from _solutions(x, inner, wanted)


def _undo(x: Var, term: Op, value: Term) -> list[tuple[Term, Term]]:
    """Equations on the arguments that make `term` equal `value`."""
    a, b = term.args[0], term.args[-1]
    if term.name in ("min", "max") or (term.name == "mul" and rational(value) == 0):
        return [(a, value), (b, value)]
    if term.name == "div" and rational(value) == 0:
        return [(a, value)]
    if len(term.args) == 2 and x in a.free and x in b.free:
        return []
    return [(a if x in a.free else b, solution) for solution in preimages(term, x in a.free, value)]
