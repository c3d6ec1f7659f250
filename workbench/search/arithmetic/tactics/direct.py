"""Goals that evaluation or linear arithmetic settles."""

from __future__ import annotations

from ....kernel.axioms.logic import calculation
from ....kernel.evaluate import decide
from ....kernel.theorem import Theorem, assume
from ....kernel.worlds import World
from ...solver import conclude_after_precheck
from ..problem import Problem
from ..refinement import Hopeless
from ..sample_points import is_falsified

_LINEAR_LIMIT = 20_000


def by_calculation(problem: Problem) -> Theorem | None:
    if problem.goal in problem.facts:
        return assume(problem.goal)
    if not problem.goal.free and decide(problem.goal, World()):
        return calculation(problem.goal)
    return None


def by_linear_arithmetic(problem: Problem) -> Theorem | None:
    problem.budget.spend(2)
    return conclude_after_precheck(problem.goal, [assume(fact) for fact in problem.facts], _LINEAR_LIMIT)


def stop_if_false(problem: Problem) -> None:
    problem.budget.spend(2)
    if is_falsified(problem.goal, problem.facts):
        raise Hopeless
