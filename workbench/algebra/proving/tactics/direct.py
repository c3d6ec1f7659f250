"""Goals that one look settles."""

from __future__ import annotations

from ....kernel.evaluate import decide
from ....kernel.rules.logic import calculation
from ....kernel.theorem import Theorem, assume
from ....kernel.worlds import World
from ...scout import likely_in_vain
from ..refinement import Hopeless
from ..samples import is_falsified
from ..search import Problem

_LINEAR_LIMIT = 20_000


def by_calculation(problem: Problem) -> Theorem | None:
    if problem.goal in problem.facts:
        return assume(problem.goal)
    if not problem.goal.free and decide(problem.goal, World()):
        return calculation(problem.goal)
    return None


def by_linear_arithmetic(problem: Problem) -> Theorem | None:
    problem.effort.spend(2)
    return likely_in_vain(problem.goal, [assume(fact) for fact in problem.facts], _LINEAR_LIMIT)


def stop_if_false(problem: Problem) -> None:
    problem.effort.spend(2)
    if is_falsified(problem.goal, problem.facts):
        raise Hopeless
