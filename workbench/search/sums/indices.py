"""Indices and the ends of ranges, in one spelling: `t + 2`, not `(t + 1) + 1`."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from ...kernel.build import range_ends
from ...kernel.sorts import REAL
from ...kernel.terms import App, Bound, Lam, Num, Op, Term, subterms
from ..arithmetic.relevance import linear_parts
from .linear_forms import ONE, ZERO, simplified


def split_index(index: Term) -> tuple[Term, Fraction]:
    """Its part with variables, and the numeral that is added to that."""
    weights = dict(linear_parts(index))
    offset, base = weights.pop(ONE, Fraction(0)), ZERO
    total: Term = base
    for part, weight in sorted(weights.items(), key=lambda pair: (pair[1] < 0, repr(pair[0]))):
        total = simplified("add" if weight > 0 else "sub", total, simplified("mul", Num(abs(weight)), part))
    return total, offset


def tidy(index: Term) -> Term:
    base, offset = split_index(index)
    return simplified("add" if offset >= 0 else "sub", base, Num(abs(offset)))


def gap(high: Term, low: Term) -> Fraction | None:
    """The difference, if it is a numeral."""
    base, offset = split_index(high - low)
    return offset if base == ZERO else None


def indices_in(term: Term) -> Iterator[Term]:
    """Those that do not depend on a variable that the term binds."""
    for part in subterms(term):
        found: tuple[Term, ...] = ()
        if isinstance(part, App) and part.argument.type == REAL:
            found = (part.argument,)
        elif isinstance(part, Lam) and isinstance(part.body, Op):
            found = range_ends(Bound(0, REAL), part.body) or ()
        yield from (index for index in found if not index.loose)
