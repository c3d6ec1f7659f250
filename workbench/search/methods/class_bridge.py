"""Goals about a given class. The search for its facts is heavy, so it is loaded on first use."""

from __future__ import annotations

from functools import lru_cache

from ...kernel.build import conj, ge, negate
from ...kernel.smt import conclude
from ...kernel.terms import Lit, Term, subterms
from ...kernel.theorem import Theorem
from ..facts import Facts
from ..probability.generality import is_general
from ..shapes import uses
from .method import Search


def mentions_class(*formulas: Term) -> bool:
    return any(map(_has_class, formulas))


@lru_cache(maxsize=4096)
def _has_class(formula: Term) -> bool:
    return any(isinstance(part, Lit) for part in subterms(formula))


def by_class_facts(goal: Term, facts: Facts, search: Search) -> Theorem | Facts | None:
    """As many facts as it takes to settle the goal one way or the other."""
    if not mentions_class(goal) or is_general(goal, facts):
        return None
    if (theorem := search.close(goal, facts, "linear")) is not None:
        return theorem
    from ..shattering.class_facts import class_facts

    found: Facts = ()
    for fact in class_facts(conj(goal, *(fact.formula for fact in facts if mentions_class(fact.formula)))):
        found += (fact,)
        if any(conclude(side, facts + found) is not None for side in (goal, negate(goal))):
            break
    return found


def facts_on_classes(facts: Facts) -> Facts:
    """The dimensions of the given classes that these facts bring up."""
    measures = uses(["vc"], *(fact.formula for fact in facts))
    if not (given := [ge(measure, 0) for measure in measures if isinstance(measure.args[0], Lit)]):
        return ()
    from ..shattering.class_facts import class_facts

    return tuple(class_facts(conj(*given)))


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
