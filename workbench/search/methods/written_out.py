"""Writing out the definitions that an author has made. R and Rhat stay: the searches know them."""

from __future__ import annotations

from functools import lru_cache

from ...kernel.axioms.logic import definition, rewrite
from ...kernel.build import conj, eq, implies
from ...kernel.smt import conclude
from ...kernel.sorts import BOOL
from ...kernel.terms import Def, Term, Var, subterms
from ...kernel.theorem import Theorem, detach, instantiate
from ...language.model.setting import RISK, TRAINING_ERROR, on, point_of
from ..caching import lemma
from ..facts import Facts, Prove, sure, with_facts

_P, _Q = Var("p", BOOL), Var("q", BOOL)


def is_own(name: Def) -> bool:
    parameters = name.type.args[:1] + name.type.args[-1].args[:1] if name.type.name == "Fun" else ()
    points = filter(None, map(point_of, parameters))
    return not any(name == on(point, known) for point in points for known in (RISK, TRAINING_ERROR))


@lru_cache(maxsize=4096)
def written_out(formula: Term) -> tuple[Term, Facts]:
    """The formula without defined names, and equations that lead to it."""
    names = tuple(part for part in subterms(formula) if isinstance(part, Def) and is_own(part))
    if not names:
        return formula, ()
    step = detach(rewrite(formula, names, tuple(name.body for name in names)), *map(definition, names))
    plain, later = written_out(step.formula.children[1])
    return plain, (step, *later)


def has_definitions(goal: Term, facts: Facts) -> bool:
    return any(written_out(formula)[1] for formula in (goal, *(fact.formula for fact in facts)))


@lemma
def _carrying(forwards: bool) -> Theorem:
    return sure(conclude(implies(conj(eq(_P, _Q), _P if forwards else _Q), _Q if forwards else _P), ()))


def _across(equation: Theorem, theorem: Theorem, forwards: bool) -> Theorem:
    """From one side of an equivalence to the other. This is too common to ask the solver each time."""
    left, right = equation.formula.children
    return detach(instantiate(_carrying(forwards), {_P: left, _Q: right}), equation, theorem)


def spelled_out(fact: Theorem) -> Theorem:
    for equation in written_out(fact.formula)[1]:
        fact = _across(equation, fact, forwards=True)
    return fact


def through_definitions(goal: Term, facts: Facts, prove: Prove) -> Theorem | None:
    if not has_definitions(goal, facts):
        return prove(goal, facts)
    plain, equations = written_out(goal)
    if (theorem := prove(plain, with_facts((), map(spelled_out, facts)))) is not None:
        for equation in reversed(equations):
            theorem = _across(equation, theorem, forwards=False)
    return theorem
