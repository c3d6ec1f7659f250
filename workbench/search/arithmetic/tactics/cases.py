"""Splitting into cases: on a sign or branch that was in doubt, or on a fact that offers alternatives."""

from __future__ import annotations

from collections.abc import Iterator

from ....kernel.build import eq, lt, negate
from ....kernel.terms import Op, Term
from ....kernel.theorem import Theorem
from ..problem import Problem
from ..relevance import literals


def by_cases(problem: Problem) -> Theorem | None:
    for cases in _splits(problem):
        if not any(set(literals(case)) <= set(problem.facts) for case in cases):
            return problem.in_cases(cases, share=0.8)
    return None


def _splits(problem: Problem) -> Iterator[tuple[Term, ...]]:
    for fact in problem.facts:
        match fact:
            case Op("or", options):
                yield options
    for doubt in problem.doubts:
        match doubt:
            case Op("gt", (left, right)):
                # The endpoint stands alone, as an equation that can be substituted.
                yield doubt, eq(left, right), lt(left, right)
            case _:
                yield doubt, negate(doubt)
    for fact in problem.facts:
        match fact:
            case Op("implies", (condition, _)):
                yield condition, negate(condition)
