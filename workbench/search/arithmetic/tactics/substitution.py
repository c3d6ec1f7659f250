"""Putting for an unknown what an equation among the facts says it is."""

from __future__ import annotations

from collections.abc import Iterator

from ....kernel.axioms.logic import rewrite
from ....kernel.build import rational
from ....kernel.terms import Op, Term, replace, subterms
from ....kernel.theorem import Theorem
from ..problem import Problem
from ..refinement import Hopeless
from ..relevance import comparison, is_leaf, literals, relevant
from ..sample_points import is_falsified


def by_substitution(problem: Problem) -> Theorem | None:
    for fact in problem.facts:
        sides = comparison(fact)
        if sides is None or sides[0] != "eq":
            continue
        for unknown, value in (*_solutions(sides[1], sides[2]), *_solutions(sides[2], sides[1])):
            if unknown not in subterms(value):
                return _substitute(problem, fact, unknown, value)
    return None


def _solutions(side: Term, value: Term) -> Iterator[tuple[Term, Term]]:
    """The unknowns that linear arithmetic can isolate in `side = value`, each with what it equals."""
    match side:
        case _ if is_leaf(side):
            yield side, value
        case Op("add" | "sub" as name, (a, b)):
            yield from _solutions(a, value - b if name == "add" else value + b)
            yield from _solutions(b, value - a if name == "add" else a - value)
        case Op("mul", (a, b)) if rational(a):
            yield from _solutions(b, value / a)
        case Op("div", (a, b)) if rational(b):
            yield from _solutions(a, value * b)


def _substitute(problem: Problem, equation: Term, unknown: Term, value: Term) -> Theorem | None:
    formulas = [problem.goal, *(fact for fact in problem.facts if fact != equation)]
    rewritten = [replace(formula, {unknown: value}) for formula in formulas]
    goal, facts = rewritten[0], [literal for fact in rewritten[1:] for literal in literals(fact)]
    if (lemma := problem.prove_from(goal, facts, share=0.7)) is None:
        if is_falsified(goal, relevant(goal, facts)):
            raise Hopeless
        return None
    changed = (old for old, new in zip(formulas, rewritten, strict=True) if old != new)
    return problem.combine(lemma, *(rewrite(formula, (unknown,), (value,)) for formula in changed))
