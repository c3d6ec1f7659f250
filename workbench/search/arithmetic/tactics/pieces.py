"""Cutting the range of an unknown: into integers, at turning points or tight spots, or finely for Arb."""

from __future__ import annotations

from fractions import Fraction
from itertools import pairwise
from math import ceil, floor

from ....kernel.axioms.calculus import holds_between, subdivision
from ....kernel.axioms.real import integer_gap
from ....kernel.build import eq, ge, is_integer, le
from ....kernel.sorts import KernelError
from ....kernel.terms import Num, Term, Var
from ....kernel.theorem import Theorem
from ...facts import all_proved
from ..forms import derivative_of, excess, function_of
from ..problem import Problem
from ..ranges import NOISE, curved_parts, numeric_range, unknowns_of
from ..relevance import leaves
from ..sample_points import estimate

_MAX_PIECES, _FINEST, _MAX_INTEGERS, _STEPS = 1500, 2**-16, 40, 64
_SMALL_INTEGERS = 2
_TIGHT = 1e-5  # the margin, a hair away from an end at which it tends to 0


def by_subdivision(problem: Problem) -> Theorem | None:
    """For a goal in one variable with room to spare on a bounded range."""
    x, goal = next(iter(problem.goal.free), None), problem.goal
    if not isinstance(x, Var) or len(goal.free) > 1 or not curved_parts(goal, x):
        return None
    low, high = numeric_range(problem, x)
    if low is None or high is None or not all(holds_between(goal, x, end, end) for end in (low, high)):
        return None
    cuts, waiting = [low], [high]
    for step in range(2 * _MAX_PIECES):
        problem.budget.spend(int(step % 10 == 0) * (1 + goal.size // 40))
        if holds_between(goal, x, cuts[-1], waiting[-1]):
            cuts.append(waiting.pop())
        elif waiting[-1] - cuts[-1] <= (high - low) * Fraction(_FINEST):
            return None
        else:
            waiting.append((cuts[-1] + waiting[-1]) / 2)
        if not waiting:
            ends = (problem.aside().prove(end, share=0.3) for end in (le(low, x), le(x, high)))
            return problem.combine(subdivision(goal, x, tuple(cuts)), *ends)
    return None


def by_tight_spots(problem: Problem) -> Theorem | None:
    """A goal that is tight inside its range and at an end needs an argument for each place."""
    sides, x = excess(problem.goal), next(iter(problem.goal.free), None)
    if sides is None or x is None or leaves(problem.goal) != (x,) or problem.variable is not None:
        return None
    low, high = numeric_range(problem, x)
    if low is None or high is None or not curved_parts(problem.goal, x):
        return None
    width, hair = high - low, (high - low) / 10**14
    inside = [at for at in _grid(low, high) if not _has_room(sides[0], x, at)]
    near = {low + hair: low + width / 64, high - hair: high - width / 64}
    cuts = [cut for end, cut in near.items() if abs(estimate(sides[0], {x: float(end)}) or 0) < _TIGHT]
    if len(inside) != 1 or not cuts:
        return None
    cuts = sorted([*cuts, inside[0] - width / 8, inside[0] + width / 8])
    problem = problem.about(x)
    between = all_proved(
        problem.prove(problem.goal, ge(x, a), le(x, b), share=0.8) for a, b in pairwise(cuts)
    )
    return None if between is None else problem.in_cases([le(x, cuts[0]), ge(x, cuts[-1])], *between)


def by_each_integer(problem: Problem) -> Theorem | None:
    for x in _integers(problem):
        low, high = numeric_range(problem, x)
        if low is not None and high is not None and high - low <= _MAX_INTEGERS:
            return _one_by_one(problem, x, floor(low), floor(high))
    return None


def by_small_integers(problem: Problem) -> Theorem | None:
    """The first values alone, for a goal that fails between them or has another reason there."""
    for x in _integers(problem) if not problem.derivatives and problem.variable is None else ():
        low, _ = numeric_range(problem, x)
        if low is not None and 0 <= low <= _SMALL_INTEGERS and curved_parts(problem.goal, x):
            return _one_by_one(problem, x, floor(low), floor(low))
    return None


def _integers(problem: Problem) -> list[Term]:
    return [x for x in unknowns_of(problem.goal) if is_integer(x) in problem.facts]


def _one_by_one(problem: Problem, x: Term, first: int, last: int) -> Theorem | None:
    cases = [le(x, first - 1), *(eq(x, k) for k in range(first, last + 1)), ge(x, last + 1)]
    return problem.in_cases(cases, *(integer_gap(x, Num(k)) for k in range(first - 1, last + 1)))


def by_turning_points(problem: Problem) -> Theorem | None:
    """Outside the turning points the goal is monotone, and between them the range is bounded."""
    sides = excess(problem.goal)
    if sides is None or len(leaves(problem.goal)) != 1 or problem.derivatives > 1:
        return None
    (x,) = leaves(problem.goal)
    try:
        slope = derivative_of(function_of(sides[0], x))(x)
    except KernelError:
        return None
    low, high = numeric_range(problem, x)
    grid = _grid(low, high)
    signs = [(at, value > 0) for at in grid if abs(value := estimate(slope, {x: float(at)}) or 0) > NOISE]
    turns = [
        (a, b) for (a, up), (b, still) in pairwise(signs) if up != still and _has_room(sides[0], x, a, b)
    ]
    if not turns or not curved_parts(problem.goal, x):
        return None
    # Halfway to an end, since a derivative too is easier to bound with room to spare.
    first, last = turns[0][0], turns[-1][1]
    first = first - 1 if low is None else (low + first) / 2
    last = last + 1 if high is None else (last + high) / 2
    if is_integer(x) in problem.facts:
        first, last = Fraction(floor(first)), Fraction(ceil(last))
    if (first, last) == (low, high) or (problem.variable == x and not problem.derivatives):
        return None
    problem = problem.about(x)
    between = problem.prove(problem.goal, ge(x, first), le(x, last), share=0.5)
    return None if between is None else problem.in_cases([le(x, first), ge(x, last)], between)


def _has_room(difference: Term, x: Term, *points: Fraction) -> bool:
    return all((estimate(difference, {x: float(at)}) or 0) > NOISE for at in points)


def _grid(low: Fraction | None, high: Fraction | None) -> list[Fraction]:
    if any(end is not None and abs(end) > 2**64 for end in (low, high)):
        return []
    if low is not None and high is not None:
        return [low + (high - low) * Fraction(i, _STEPS) for i in range(1, _STEPS)]
    steps = [Fraction(2) ** k * Fraction(j, 4) for k in range(-5, 24) for j in range(4, 8)]
    above = [(low or 0) + step for step in steps] if high is None else []
    below = [(high or 0) - step for step in reversed(steps)] if low is None else []
    return below + above
