"""The rule `induction`."""

from __future__ import annotations

from functools import partial

from ...kernel.axioms.logic import induction, instance
from ...kernel.build import conj, implies, is_integer, variables
from ...kernel.sorts import REAL
from ...kernel.terms import Op, Term, lam
from ...kernel.theorem import Theorem
from ..arithmetic.prover import prove_by_induction
from ..facts import Facts, Prove, apply, first, introduce, with_facts
from ..probability.background import background
from ..quantifiers.closing import close
from .method import Search


def by_telescoping(goal: Term, facts: Facts, search: Search) -> Theorem | None:
    return introduce(goal, facts, prove_by_induction) if search.quick else None


def by_induction(goal: Term, facts: Facts, search: Search) -> Theorem | None:
    passes = search.without("induction").passes()
    return first(_by_induction(goal, facts, partial(_prove, attempt)) for attempt in passes)


def _prove(search: Search, goal: Term, facts: Facts) -> Theorem | None:
    """A quantified goal is often an instance of a fact as it stands."""
    theorem = close(goal, facts, background, "linear")
    return search.prove(goal, facts) if theorem is None else theorem


def _by_induction(goal: Term, facts: Facts, prove: Prove) -> Theorem | None:
    """On the goal's first quantifier, or else on a variable that is assumed to be an integer."""
    if isinstance(goal, Op) and goal.name == "forall" and goal.args[0].type.args[0] == REAL:
        general = apply(induction(goal.args[0]), facts, prove)
        return None if general is None else prove(goal, with_facts(facts, [general]))
    known = [fact.formula for fact in facts]
    for n in variables([goal]):
        if n.type == REAL and is_integer(n) in known:
            claim = implies(conj(*(formula for formula in known if n in formula.free)), goal)
            others = tuple(fact for fact in facts if n not in fact.formula.free)
            if (general := apply(induction(lam(n, claim)), others, prove)) is not None:
                return prove(goal, with_facts(facts, [general, instance(general.formula, n)]))
    return None
