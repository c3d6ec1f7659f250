"""Writing out the definitions that an author has made. R and Rhat stay: the searches know them."""

from __future__ import annotations

from functools import lru_cache

from ...kernel.axioms.logic import definition, rewrite
from ...kernel.terms import Def, Term, subterms
from ...kernel.theorem import Theorem, detach
from ...language.model.setting import RISK, TRAINING_ERROR, on, point_of
from ..facts import Facts, Prove, across, with_facts
from ..shapes import says_nothing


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


@lru_cache(maxsize=512)  # the searches remember their work by the very theorems that it started from
def spelled_out(fact: Theorem) -> Theorem:
    for equation in written_out(fact.formula)[1]:
        fact = across(equation, fact, forwards=True)
    return fact


def _telling(facts: Facts) -> Facts:
    return tuple(fact for fact in facts if not says_nothing(fact.formula))


def through_definitions(goal: Term, facts: Facts, prove: Prove) -> Theorem | None:
    if not has_definitions(goal, facts):
        return prove(goal, facts)
    plain, equations = written_out(goal)
    if (theorem := prove(plain, _telling(with_facts((), map(spelled_out, facts))))) is not None:
        for equation in reversed(equations):
            theorem = across(equation, theorem, forwards=False)
    return theorem
