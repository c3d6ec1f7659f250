"""The main tactic: normal forms, logarithms of both sides, and rule instances picked by solver models."""

from __future__ import annotations

from collections.abc import Sequence

from ....kernel.axioms import real
from ....kernel.build import TRUE
from ....kernel.terms import Num, Term, op
from ....kernel.theorem import Theorem
from ..context import Context
from ..functions import simplify
from ..log_sides import (
    atoms_of,
    compared_polynomials,
    inner_differences,
    is_exp,
    relate_exponentials,
    take_logs,
    undo_logs,
)
from ..problem import Problem
from ..ranges import is_curved
from ..refinement import Refiner
from ..relevance import comparison, is_polynomial, is_rational, leaves, parts, within_leaves
from ..signs import NONNEGATIVE

_ROUNDS_BEFORE_CASES, _BRIEF_UNITS = 4, 50


def by_signs(problem: Problem) -> Theorem | None:
    """The usual side condition: a sign that follows from the signs of factors and from plain bounds."""
    sides = comparison(problem.goal)
    return None if sides is None or sides[2] != Num(0) else _without_solver(problem, problem.facts)


def by_identity(problem: Problem) -> Theorem | None:
    """An equation of rational functions is mostly a rewriting, for which few of the facts need be read."""
    sides = comparison(problem.goal)
    if sides is None or sides[0] != "eq" or not is_rational(problem.goal):
        return None
    return _without_solver(problem, within_leaves(leaves(problem.goal), problem.facts))


def _without_solver(problem: Problem, given: Sequence[Term]) -> Theorem | None:
    facts = tuple(filter(is_polynomial, given))
    context = Context(problem.goal, facts, problem.budget, simplify)
    return context.ledger.conclude(problem.goal, facts) if context.formula(problem.goal) == TRUE else None


def by_brief_refinement(problem: Problem) -> Theorem | None:
    """Leaves most of the budget to calculus, where calculus has something to work on."""
    if any(is_curved(part) and part.free for part in parts(problem.goal)):
        problem = problem.with_share(min(1, _BRIEF_UNITS / 0.6 / max(problem.budget.left, 1)))
    return by_normal_forms(problem)


def by_longer_refinement(problem: Problem) -> Theorem | None:
    """Goes on where `by_normal_forms` gave way."""
    return by_normal_forms(problem, patient=True) if problem.doubts and not problem.depth else None


def by_normal_forms(problem: Problem, patient: bool = False) -> Theorem | None:
    """Unless `patient`, it gives way early when a case split suggests itself."""
    context = problem.context(0.6)
    doubts_in_facts = list(context.doubts)
    try:
        if _shows(problem.refiner, context, context.formula(problem.goal), patient):
            return context.ledger.conclude(problem.goal, problem.facts)
    finally:
        problem.doubts[:] = sorted(context.doubts, key=lambda doubt: doubt in doubts_in_facts)
    return None


def _shows(refiner: Refiner, context: Context, goal: Term, patient: bool) -> bool:
    if goal == TRUE:
        return True
    polynomials = [p for formula in (goal, *context.given) for p in compared_polynomials(formula)]
    for polynomial in polynomials:
        if any(map(is_exp, atoms_of(context, polynomial))):
            take_logs(context, polynomial)
    _bound_powers(context)
    if refiner.entails(context, goal, 1):
        return True
    if context.logarithms:
        polynomials += [inner for p in polynomials for inner in inner_differences(context, p)]
        for polynomial in polynomials:
            undo_logs(context, polynomial)
            is_binomial = len(context.value(polynomial).top) == 2
            if is_binomial and all(atom in context.logarithms for atom in atoms_of(context, polynomial)):
                take_logs(context, polynomial)
        relate_exponentials(context)
    hurried = context.doubts and not patient
    return refiner.entails(context, goal, _ROUNDS_BEFORE_CASES if hurried else refiner.rounds)


def _bound_powers(context: Context) -> None:
    """Compare each power whose base may be 0 with 1, other powers and an exponential. This spares cases."""
    powers = list(context.powers)
    among_exponentials = any(map(is_exp, context.ring.atoms))
    for base, exponent in powers:
        if base**exponent not in context.ring.atoms:
            continue
        if not context.signs(base, deep=False) | context.signs(exponent, deep=False) <= NONNEGATIVE:
            continue
        others = [other for other, same in powers if same == exponent and other != base]
        for other in (Num(1), *others):
            context.learn(real.power_increasing(base, other, exponent))
            context.learn(real.power_increasing(other, base, exponent))
        if among_exponentials:
            above = op("exp", base - 1)
            context.learn(real.log_tangent(above, Num(1)))
            context.learn(real.power_increasing(base, above, exponent))
