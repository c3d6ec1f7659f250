"""The logarithm is concave, so a weighted mean of two terms is at least their geometric mean."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product
from math import isclose

from ....kernel.axioms import real
from ....kernel.build import conj, eq, ge, gt, implies, le, rational
from ....kernel.smt import conclude
from ....kernel.terms import Op, Term, Var, op, replace
from ....kernel.theorem import Theorem, assume
from ...caching import lemma
from ...facts import at_terms, sure
from ...shapes import is_comparison, is_op
from ..problem import Problem
from ..ranges import is_curved, points_of
from ..relevance import parts
from ..sample_points import estimate, is_falsified

_S, _T, _U, _V, _MEAN = map(Var, "stuvm")


def by_weighted_mean(problem: Problem) -> Theorem | None:
    """The mean, or its logarithm, gives way to the lower bound. Young's inequality is then an identity."""
    goal = problem.goal
    if not is_comparison(goal) or goal.name in ("eq", "ne") or not any(map(is_curved, parts(goal))):
        return None
    for values in _means(problem):
        law = at_terms(_concavity(), values)
        conditions, bounds = law.formula.children
        low, high = next(bound.children for bound in bounds.children if bound.children[1] in parts(goal))
        variant = replace(goal, {high: low})
        if is_falsified(variant, problem.facts):
            continue
        shown = problem.aside().prove(conditions, share=0.3)
        found = None if shown is None else problem.aside().prove(variant, share=0.5)
        if shown is not None and found is not None:
            return conclude(goal, [*map(assume, problem.facts), law, shown, found], "real")
    return None


def _means(problem: Problem) -> Iterator[dict[Var, Term]]:
    """The sums of two terms whose weights seem to add up to 1. Weights in figures need no help."""
    for mean in (part for part in parts(problem.goal) if is_op(part, "add")):
        for (s, u), (t, v) in product(*map(_weighted, mean.args)):
            if rational(s) is None and _seems_one(s + t, problem):
                yield {_S: s, _T: t, _U: u, _V: v, _MEAN: mean}


def _weighted(term: Term) -> Iterator[tuple[Term, Term]]:
    """Each way to read the term as a weight times a value."""
    match term:
        case Op("mul", (a, b)):
            yield from ((a, b), (b, a))
            yield from ((weight, value * b) for weight, value in _weighted(a))
        case Op("div", (a, b)):
            yield 1 / b, a
            yield from ((weight, value / b) for weight, value in _weighted(a))
            yield from ((weight / b, value) for weight, value in _weighted(a))


def _seems_one(total: Term, problem: Problem) -> bool:
    if eq(total, 1) in problem.facts:  # hardly any sample point meets such an equation
        return True
    points = points_of(problem)
    return bool(points) and all(isclose(estimate(total, point) or 0, 1) for point in points)


@lemma
def _concavity() -> Theorem:
    """Both logarithms lie below the tangent at the mean."""
    weights = ge(_S, 0), ge(_T, 0), eq(_S + _T, 1)
    conditions = conj(*weights, gt(_U, 0), gt(_V, 0), eq(_MEAN, _S * _U + _T * _V))
    logs = _S * op("log", _U) + _T * op("log", _V)
    below, geometric = le(logs, op("log", _MEAN)), op("exp", logs)
    tangents = [real.log_tangent(value, _MEAN) for value in (_U, _V)]
    concave = sure(conclude(implies(conditions, conj(gt(_MEAN, 0), below)), tangents, "real"))
    laws = [concave, real.exp_positive(logs), real.log_of_exp(logs), real.log_increasing(_MEAN, geometric)]
    return sure(conclude(implies(conditions, conj(below, le(geometric, _MEAN))), laws))
