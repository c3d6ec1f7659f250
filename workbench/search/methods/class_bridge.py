"""The bridge to the facts about named classes. Their module is heavy, so it is loaded on first use."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import lru_cache

from ...kernel.build import conj, negate
from ...kernel.smt import conclude
from ...kernel.terms import Lit, Term, subterms
from ...kernel.theorem import Theorem
from ..facts import Facts


def mentions_class(*formulas: Term) -> bool:
    return any(isinstance(part, Lit) for part in subterms(*formulas))


@dataclass
class _Found:
    facts: list[Theorem] = field(default_factory=list)
    complete: bool = False


@lru_cache(maxsize=32)
def _found(_questions: frozenset[Term]) -> _Found:
    """A claim asks twice, for a counterexample and for a proof; the search need run only once."""
    return _Found()


def facts_about_classes(goal: Term, facts: Facts) -> list[Theorem]:
    """As many facts as it takes to settle the goal one way or the other."""
    from ..shattering.class_facts import class_facts

    topic = conj(goal, *(fact.formula for fact in facts if mentions_class(fact.formula)))
    questions = (part for part in subterms(topic) if any(isinstance(arg, Lit) for arg in part.children))
    found = _found(frozenset(questions))

    def settled() -> bool:
        return any(conclude(side, (*facts, *found.facts)) is not None for side in (goal, negate(goal)))

    if found.complete or (found.facts and settled()):
        return found.facts
    found.facts = []
    for fact in class_facts(topic):
        found.facts.append(fact)
        if settled():
            break
    else:
        found.complete = True
    return found.facts


def check_classes(formula: Term) -> None:
    if mentions_class(formula):
        from ..shattering.class_facts import validate_classes

        validate_classes(formula)


def class_sentences(formula: Term) -> tuple[str, ...]:
    if not mentions_class(formula):
        return ()
    from ..shattering.class_facts import explain

    return explain(formula)


def class_conventions(formula: Term) -> tuple[str, ...]:
    """How sign(0) was read, where a claim about given points turns on it."""
    return tuple(sentence for sentence in class_sentences(formula) if sentence.startswith("sign(0)"))
