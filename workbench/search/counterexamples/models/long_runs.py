"""Running a recursion on numbers for many steps, with rounding, to see where a statement first fails."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise

from ....kernel.build import TRUE, conj, eq, is_integer, variables
from ....kernel.sorts import REAL
from ....kernel.terms import Num, Op, Term, Var, replace, subterms
from ....runtime.budget import Budget, Exhausted
from ...shapes import is_op, uses
from ..estimates import Unsupported
from .grounding import Grounder, Stack, Unbounded
from .solving import Solution, approximation, drawn
from .values import Value

_LONGEST = 2000
_LENGTHS = sorted({int(1.3**n) for n in range(29)} | {*range(20), _LONGEST})
_LONGEST_EXACT = 80  # bits
_DRAWS = 6


class _Rounding(Grounder):
    longest_run = _LONGEST + 2

    def _compute(self, term: Term, stack: Stack) -> Value:
        value = super()._compute(term, stack)
        if isinstance(value, Num) and isinstance(term, Op):
            size = max(part.bit_length() for part in value.value.as_integer_ratio())
            return value if size <= _LONGEST_EXACT else Num(Fraction(float(value.value)))
        if isinstance(value, Op) and value.type == REAL:
            if (near := approximation(value)) is None:
                raise Unsupported
            return near
        return value


def long_runs(parts: Sequence[Term], budget: Budget) -> Iterator[tuple[Solution, dict[Term, int]]]:
    """Values at which all parts seem to hold, and how far each recursion is then run."""
    free = variables(parts)
    indices = (term.args[3] for term in subterms(*parts) if is_op(term, "rec"))
    times = {v for index in indices for v in index.free} | {v for v in free if is_integer(v) in parts}
    if any(variable.type != REAL for variable in free):
        return
    others = set(free) - times
    plain = [part for part in parts if part.free <= others and not uses(["rec"], part, under_binders=True)]
    for fixed in drawn(others, [*plain, *(eq(v, v) for v in free)], _DRAWS) if others else [{}]:
        with suppress(Unsupported, Unbounded, Exhausted, OverflowError):
            share = budget.share(0.4 if others else 1)
            if (found := _first_failure(conj(*parts), fixed, times, share)) is not None:
                yield found


def _first_failure(
    formula: Term, fixed: Solution, times: set[Var], budget: Budget
) -> tuple[Solution, dict[Term, int]] | None:
    grounder = _Rounding((), budget, fixed)

    def at(length: int) -> Solution:
        return dict.fromkeys(times, Num(length))

    def fails(length: int) -> bool:
        return bool(grounder.value(replace(formula, at(length))) == TRUE)

    for low, high in pairwise([-1, *_LENGTHS]):
        if fails(high):
            first = bisect_left(range(high), True, low + 1, key=fails)
            # The grounder's memory would hide the indices that are read.
            again = _Rounding((), Budget(), fixed | at(first))
            again.value(formula)
            return fixed | at(first), again.reached
    return None
