"""That a function rises between two points, by the sign of its derivative."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace as changed

from ...kernel import smt
from ...kernel.axioms.calculus import derivative_sign
from ...kernel.build import conj, conjuncts, fresh
from ...kernel.sorts import REAL
from ...kernel.terms import Term, Var, op
from ...kernel.theorem import Theorem, assume, cut, discharge, generalize
from ..solver import conclude_after_precheck
from .forms import function_of
from .problem import Problem, settle
from .relevance import comparison, is_polynomial, leaves, literals

# From the problem at a point `t` of the interval, whose goal is the sign of the derivative, to its proof.
SlopeProver = Callable[[Problem, Var], Theorem | None]
_STRICTER = {"le": "lt", "ge": "gt"}


def rises(
    problem: Problem,
    x: Term,
    function: Term,
    ends: tuple[Term, Term],
    strict: bool = False,
    slope: SlopeProver | None = None,
) -> Theorem | None:
    """`a < b` implies `function(a) <= function(b)`. One of the ends is the unknown `x`."""
    law = derivative_sign(function, *ends, strict)
    order, closed, inside = law.formula.children[0].children
    t = fresh("t", REAL, law.formula, problem.goal, *problem.facts)
    problem.budget.spend(6 + len(problem.facts))
    lemmas = []
    on_closed: dict[Term, Theorem] = {}
    for guard in (closed, inside):
        within, wanted = guard.children[0](t).children
        known = (*problem.facts, order, *within.children)
        carried = _carried(known, x, t)
        facts = (*known, *carried)
        if slope is None:
            # Below the first derivative, the conditions that made it exist are no longer needed.
            if problem.derivatives:
                facts = tuple(fact for fact in facts if x not in leaves(fact) or is_polynomial(fact))
            facts = _without(x, facts, carried, t)
        inner = changed(problem, facts=facts, derivatives=problem.derivatives + 1, variable=t)
        goals = conjuncts(wanted)
        proofs: list[Theorem] = []
        for goal in goals:
            if guard is inside and goal is goals[-1]:
                at_t = changed(inner, goal=goal, facts=(*facts, *literals(conj(*goals[:-1]))))
                proof = at_t.prove(goal) if slope is None else slope(at_t, t)
            elif goal in on_closed and (again := _again(on_closed[goal], within)) is not None:
                proof = again
            else:
                proof = inner.aside().prove(goal, share=0.4)
            if proof is None:
                return None
            proofs.append(cut(settle(proof, proofs), *carried.values()))
        if (whole := smt.conclude(wanted, proofs)) is None:
            return None
        on_closed = {proof.formula: discharge(proof, *within.children) for proof in proofs}
        lemmas.append(generalize(discharge(whole, *within.children), t))
    theorem = smt.conclude(law.formula.children[1], [law, assume(order), *lemmas])
    return None if theorem is None else discharge(theorem, order)


def _again(on_closed: Theorem, inside: Term) -> Theorem | None:
    """A condition that holds on the closed interval holds inside it."""
    return smt.conclude(on_closed.formula.children[1], [on_closed, *map(assume, inside.children)])


def _carried(known: tuple[Term, ...], x: Term, t: Var) -> dict[Term, Theorem]:
    """The facts about `x` that hold of `t` too, strict where they can be."""
    premises = [assume(fact) for fact in known]
    found = {}
    for fact in known:
        if x in leaves(fact) and t not in fact.free and comparison(fact):
            name, *sides = comparison(function_of(fact, x)(t)) or ("",)
            for relation in dict.fromkeys((_STRICTER.get(name, name), name)):
                if (theorem := conclude_after_precheck(op(relation, *sides), premises)) is not None:
                    found[theorem.formula] = theorem
                    break
    return found


def _without(x: Term, facts: tuple[Term, ...], carried: dict[Term, Theorem], t: Var) -> tuple[Term, ...]:
    """The facts that do not speak of `x`, unless one that does would be missed."""
    for fact in facts:
        if x in leaves(fact) and t not in fact.free and (sides := comparison(fact)):
            moved = function_of(fact, x)(t).children
            is_carried = any(other.children == moved for other in carried)
            if not is_carried and not (leaves(fact) == (x,) and x in sides[1:]):
                return facts
    return tuple(fact for fact in facts if x not in leaves(fact))
