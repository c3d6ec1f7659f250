"""Goals that evaluation or linear arithmetic settles."""

from __future__ import annotations

from ....kernel.axioms.logic import calculation
from ....kernel.build import spine
from ....kernel.evaluate import decide
from ....kernel.terms import Op, Term
from ....kernel.theorem import Theorem, assume
from ....kernel.worlds import World
from ...shapes import is_op
from ...solver import conclude_after_precheck
from ..problem import Problem
from ..refinement import Hopeless
from ..relevance import comparison, leaves_of, linear_parts, parts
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
    if _is_beyond_linear(problem.goal, problem.facts):
        return None
    return conclude_after_precheck(problem.goal, [assume(fact) for fact in problem.facts], _LINEAR_LIMIT)


def _is_beyond_linear(goal: Term, facts: tuple[Term, ...]) -> bool:
    """Whether the solver can choose a part of the goal as it likes, since it is told nothing of that."""
    if (sides := comparison(goal)) is None:
        return False
    unknowns = leaves_of((goal, *facts))
    heads = [_head(x) for x in unknowns]
    if len(set(heads)) < len(heads):  # it may find two of them equal
        return False
    stated = {part for fact in facts for part in parts(fact)}
    return any(
        part.free and part not in stated and not is_op(part, "abs", "min", "max", "ite")
        for part in linear_parts(sides[1] - sides[2])
    )


def _head(leaf: Term) -> object:
    return leaf.name if isinstance(leaf, Op) else spine(leaf)[0]


def stop_if_false(problem: Problem) -> None:
    problem.budget.spend(2)
    if is_falsified(problem.goal, problem.facts):
        raise Hopeless
