"""Writing out sums and binomial coefficients, and the plain facts about those that stay."""

from __future__ import annotations

from contextlib import suppress

from ....kernel import smt
from ....kernel.axioms import binomials
from ....kernel.axioms.logic import rewrite
from ....kernel.build import conj, conjuncts, is_integer
from ....kernel.sorts import KernelError
from ....kernel.terms import Op, Term, replace
from ....kernel.theorem import Theorem
from ...facts import integer_facts, successes
from ...shapes import is_op
from ..problem import Problem
from ..relevance import leaves, leaves_of, literals


def by_expansion(problem: Problem) -> Theorem | None:
    found = [x for x in leaves_of((problem.goal, *problem.facts)) if is_op(x, "sum", "binom")]
    if equations := list(successes(_written_out(problem, leaf) for leaf in found)):
        olds, news = zip(*(law.formula.children for law in equations), strict=True)
        formulas = (problem.goal, *problem.facts)
        goal, *facts = (replace(formula, dict(zip(olds, news, strict=True))) for formula in formulas)
        lemma = _from(problem, goal, facts)
        return problem.combine(lemma, *equations, *(rewrite(formula, olds, news) for formula in formulas))
    staying = [x for x in found if x.name == "binom" and x in leaves(problem.goal)]
    if all(is_integer(x) in problem.facts for x in staying):
        return None
    ranges = list(successes(_applied(problem, binomials.binomial_range(*x.args)) for x in staying))
    laws = [law(*x.args) for x in staying for law in (binomials.pascal, binomials.binomial_symmetry)]
    laws += [binomials.binomial_range(x.args[0], x.args[0] - x.args[1]) for x in staying]
    conditions = (part for law in laws for part in conjuncts(law.formula.children[0]))
    wholes = [law for condition in conditions for law in integer_facts(condition)]
    theorem = problem.combine(*ranges, *laws, *wholes)
    if theorem is not None or len(ranges) < len(staying):
        return theorem
    known = [*problem.facts, *(law.formula for law in ranges)]
    return problem.combine(_from(problem, problem.goal, known), *ranges)


def _from(problem: Problem, goal: Term, formulas: list[Term]) -> Theorem | None:
    return problem.prove_from(goal, list(literals(conj(*formulas))))


def _written_out(problem: Problem, leaf: Op) -> Theorem | None:
    with suppress(KernelError):
        if leaf.name == "sum":
            return binomials.written_sum(leaf)
        return _applied(problem, binomials.binomial_product(*leaf.args))
    return None


def _applied(problem: Problem, law: Theorem) -> Theorem | None:
    condition, consequence = law.formula.children
    facts = [fact for fact in problem.facts if not any(is_op(x, "binom") for x in leaves(fact))]
    proof = problem.aside().prove(condition, facts=facts, share=0.4)
    return None if proof is None else smt.conclude(consequence, [law, proof])
