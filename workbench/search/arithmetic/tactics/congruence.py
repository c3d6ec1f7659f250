"""Goals that come down to the parts of their terms: one function on both sides, or divisibility."""

from __future__ import annotations

from itertools import product
from math import lcm

from ....kernel import smt
from ....kernel.axioms import real
from ....kernel.axioms.logic import calculation, rewrite
from ....kernel.build import conj, disj, eq, implies, is_integer, rational
from ....kernel.terms import Num, Op, Term, op, replace
from ....kernel.theorem import Theorem, assume
from ...facts import successes
from ..problem import Problem
from ..ranges import is_curved
from ..relevance import leaves, parts

_MAX_RESIDUES = 36


def by_same_function(problem: Problem) -> Theorem | None:
    match problem.goal:
        case Op("eq", (Op(name, these) as left, Op(other, those))) if name == other and is_curved(left):
            equal = conj(*(eq(a, b) for a, b in zip(these, those, strict=True)))
            return problem.combine(problem.prove(equal, share=0.3))
        case Op("le" | "ge" as name, (Op("pow", (a, n)), Op("pow", (b, k)))) if n == k:
            return problem.combine(real.power_increasing(*((a, b) if name == "le" else (b, a)), n))
    return None


def by_residues(problem: Problem) -> Theorem | None:
    """That a polynomial with fractions in it is whole, by the remainders of its unknowns."""
    goal = problem.goal
    if not isinstance(goal, Op) or goal.name != "int":
        return None
    unknowns = leaves(goal)
    modulus = lcm(*map(_divisor, parts(goal)))
    are_whole = all(is_integer(x) in problem.facts for x in unknowns)
    if not are_whole or not 1 < modulus ** len(unknowns) <= _MAX_RESIDUES:
        return None
    lemmas: list[Theorem | None] = []
    options = []
    for x in unknowns:
        multiple = modulus * op("floor", x / modulus)
        options.append([multiple + r for r in range(modulus)])
        # By rules alone: the solver's own reasoning on integers strays on unbounded ones.
        cases = disj(*(eq(x, value) for value in options[-1]))
        quotient = multiple.children[1]
        whole = [real.integer_closure(term) for term in (multiple, x - multiple)]
        gaps = [real.integer_gap(x - multiple, Num(r)) for r in range(modulus)]
        figures = [calculation(is_integer(r)) for r in range(modulus + 1)]
        reasons = [assume(is_integer(x)), real.rounding(quotient), *whole, *gaps, *figures]
        lemmas.append(smt.conclude(cases, reasons, "real"))
    for values in product(*options):
        there = problem.prove(replace(goal, dict(zip(unknowns, values, strict=True))), facts=())
        if there is None:
            return None
        law = rewrite(goal, unknowns, values)
        lemmas.append(smt.conclude(implies(law.formula.children[0], goal), [law, there], "real"))
    return smt.conclude(goal, list(successes(lemmas)), "real")


def _divisor(part: Term) -> int:
    match part:
        case Op("div", (_, below)) if number := rational(below):
            return abs(number.numerator)
        case Num(value):
            return value.denominator
    return 1
