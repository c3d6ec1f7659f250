"""Functions of one unknown whose sign settles an inequality, the easiest to differentiate first."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from ...kernel.axioms.calculus import differentiate
from ...kernel.build import fresh, ge, gt, implies
from ...kernel.sorts import REAL, KernelError
from ...kernel.terms import Lam, Num, Term, lam, op, replace
from ...kernel.theorem import Theorem
from ...runtime.budget import Exhausted
from .log_sides import atoms_of, is_exp, take_logs
from .problem import Problem
from .quotients import total
from .ranges import curved_parts, solved_for
from .relevance import comparison, leaves
from .signs import NEGATIVE, POSITIVE


def excess(goal: Term) -> tuple[Term, bool] | None:
    """The larger side less the smaller, and whether the inequality is strict."""
    match comparison(goal):
        case ("ge" | "gt" as name, large, small) | ("le" | "lt" as name, small, large):
            return large if small == Num(0) else large - small, name in ("gt", "lt")
    return None


def function_of(term: Term, x: Term) -> Lam:
    """The term as a function of the unknown `x`. Other leaves stay as they are, whatever is inside them."""
    t = fresh("t", REAL, term)
    return lam(t, replace(term, {**{leaf: leaf for leaf in leaves(term)}, x: t}))


def derivative_of(function: Term) -> Lam:
    t = fresh("t", REAL, function)
    return lam(t, differentiate(function(t), t).slope)


@dataclass(frozen=True)
class Form:
    function: Term
    slope: Term  # at the unknown
    stationary: tuple[Term, ...]  # guesses at where the slope vanishes
    difficulty: tuple[int, int]


class Forms:
    def __init__(self, problem: Problem, x: Term, difference: Term, strict: bool) -> None:
        self.problem, self.x, self.strict = problem, x, strict
        self._context = problem.context(0.3)
        terms: list[Term] = []
        with suppress(Exhausted):
            for term in self._variants(difference):
                terms.append(term)
        found = []
        for term in dict.fromkeys([*terms, difference]):
            with suppress(KernelError):
                found.append(self._form(function_of(term, x)))
        problem.budget.spend(3 * len(found))
        self.all = sorted(found, key=lambda form: form.difficulty)

    def sign(self, term: Term) -> Term:
        return gt(term, 0) if self.strict else ge(term, 0)

    def link(self, form: Form) -> Theorem | None:
        """That the goal follows from the sign of the form."""
        problem, sign = self.problem, self.sign(form.function(self.x))
        with suppress(Exhausted):
            self._context.formula(sign)
        theorem = self._context.ledger.conclude(implies(sign, problem.goal), problem.facts)
        return problem.aside().prove(problem.goal, sign, share=0.3) if theorem is None else theorem

    def _variants(self, difference: Term) -> Iterator[Term]:
        context = self._context
        yield context.normal(difference)
        if (polynomial := self._cleared(self.problem.goal)) is None:
            return
        yield from self._scaled(polynomial)
        has_exp = any(is_exp(atom) and self.x in leaves(atom) for atom in atoms_of(context, polynomial))
        if has_exp and (sides := take_logs(context, polynomial)):
            left, right = sides
            sign = min(context.signs(left))
            logarithms = context.normal(sign * (op("log", sign * left) - op("log", sign * right)))
            yield logarithms
            if (cleared := self._cleared(self.sign(logarithms))) is not None:
                yield from self._scaled(cleared)

    def _cleared(self, inequality: Term) -> Term | None:
        sides = excess(self._context.formula(inequality))
        return None if sides is None else self._context.normal(sides[0])

    def _scaled(self, polynomial: Term) -> Iterator[Term]:
        context = self._context
        yield polynomial
        monomials = context.monomials(polynomial)
        for atom in [atom for atom in atoms_of(context, polynomial) if curved_parts(atom, self.x)][:3]:
            if is_exp(atom):
                yield polynomial / atom
                continue
            # A logarithm that stands alone is gone from the derivative.
            beside = context.normal(total([(c, p) for c, p in monomials if (atom, 1) in p]) / atom)
            if self.x in leaves(beside) and (signs := context.signs(beside)) in (POSITIVE, NEGATIVE):
                yield context.normal(polynomial / (min(signs) * beside))

    def _form(self, function: Term) -> Form:
        context, x = self._context, self.x
        slope = derivative_of(function)(x)
        try:
            plain = context.formula(ge(slope, 0))
            factors = [factor for factor, k in context.factors(context.normal(slope))[1] if k > 0]
        except Exhausted:
            plain, factors = slope, []
        roots = (solved_for(x, factor, Num(0)) for factor in factors if not is_exp(factor))
        difficulty = len(curved_parts(plain, x)), plain.size
        return Form(function, slope, tuple(root for root in roots if root is not None), difficulty)
