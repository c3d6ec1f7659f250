"""A comparison of rational functions, put to Z3 as it was written."""

from __future__ import annotations

from ....kernel.build import conj, implies
from ....kernel.theorem import Theorem
from ...solver import attempt
from ..problem import Problem
from ..relevance import is_rational

_LEAST_BUDGET, _EFFORT = 1000, 2_500_000


def by_solver(problem: Problem) -> Theorem | None:
    """Multiplied out, some of these are far harder for it."""
    if problem.depth > 1 or problem.budget.left < _LEAST_BUDGET or not is_rational(problem.goal):
        return None
    question = implies(conj(*filter(is_rational, problem.facts)), problem.goal)
    outcome = attempt(question, "real", _EFFORT, problem.refiner.workspace)
    problem.budget.spend(200 if outcome is None else 10)
    return problem.combine(outcome) if isinstance(outcome, Theorem) else None
