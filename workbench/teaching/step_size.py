"""Which steps are too large for a sheet that wants small ones."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache

from ..checking.outline import Context, descend
from ..kernel.sorts import KernelError
from ..kernel.terms import Term
from ..kernel.theorem import Theorem
from ..language.model.claims import Cases, Fix, Have, Step
from ..search.facts import Facts, assuming, with_facts
from ..search.frames import Premises
from ..search.methods.lemmas import Lemma
from ..search.methods.plain import plainly
from ..search.probability.events import probabilities
from ..search.probability.setting_lemmas import size_facts
from ..search.quantifiers.closing import close
from ..search.quantifiers.matching import closed_terms
from ..search.steps import solve

# These only bring an event into the form that another rule wants.
_BOOKKEEPING = ("inclusion", "complement")
_CALCULUS = frozenset(("derivative_sign", "subdivision"))
# The calculus behind these rules is no part of a step that uses them.
_DERIVED_BY_CALCULUS = ("hoeffding", "hoeffding_lemma")


def many_rules(premises: Premises) -> list[str]:
    rules = [rule for rule in dict.fromkeys(premises.rules) if rule not in _BOOKKEEPING]
    return rules if len(rules) > 1 else []


def uses_calculus(theorem: Theorem, premises: Premises) -> bool:
    named = [*premises.facts, *(lemma.proved.theorem for lemma in premises.lemmas)]
    wanted = _CALCULUS.difference(*(fact.rests_on for fact in named))
    pending: list[object] = [theorem]
    seen: set[Theorem] = set()
    while pending:
        match pending.pop():
            case Theorem(origin=("named", (_, name))) if name in _DERIVED_BY_CALCULUS:
                pass
            case Theorem(origin=(inference, arguments)) as part if (
                part.rests_on & wanted and part not in seen
            ):
                if inference in wanted:
                    return True
                seen.add(part)
                pending += arguments
            case tuple(parts) | list(parts):
                pending += parts
    return False


def goals(goal: Term, steps: Sequence[Step]) -> Iterator[Term]:
    """The claim's conclusion, and what each `fix` leaves of it."""
    yield goal
    for step in steps:
        if isinstance(step, Fix) and (descent := descend(goal, step)) is not None:
            yield (goal := descent.goal)
        elif isinstance(step, Have) and step.proof is not None and step.formula.term == goal:
            yield from goals(goal, step.proof)
        elif isinstance(step, Cases):
            for case in step.cases:
                yield from goals(goal, case.proof)


@lru_cache(maxsize=4096)
def restates(step: Term, goal: Term, context: Context) -> bool:
    """Whether the step gives the goal by linear arithmetic, or equals it up to plain algebra."""
    if step == goal:
        return True
    if _at_a_glance(goal, assuming((), *context, step)):
        return not _at_a_glance(goal, assuming((), *context))
    return (
        is_plain(goal, (*context, step)) and is_plain(step, (*context, goal)) and not is_plain(goal, context)
    )


@lru_cache(maxsize=4096)
def is_plain(goal: Term, context: Context) -> bool:
    return plainly(goal, assuming((), *context), with_identities=False) is not None


def respells(step: Term, goal: Term, context: Context) -> bool:
    """Whether it takes an identity of exp, log, powers or roots to get from the step to the goal."""
    return not is_plain(goal, (*context, step)) and plainly(goal, assuming((), *context, step)) is not None


def is_left_to_search(step: Term, premises: Premises, searched: Sequence[Lemma]) -> bool:
    """Whether what the step names does no work. `searched` are its lemmas that were left to the search."""
    facts = premises.frame.facts
    if searched and _at_a_glance(step, with_facts(facts, _instances(step, facts, searched))):
        return True
    named = with_facts(premises.facts, _instances(step, with_facts(facts, premises.facts), premises.lemmas))
    if named and plainly(step, with_facts(facts, named), with_identities=False) is not None:
        return False
    return _is_found_unaided(step, premises.frame.context)


@lru_cache(maxsize=1024)
def _is_found_unaided(step: Term, context: Context) -> bool:
    try:
        return solve(step, assuming((), *context), quick=bool(probabilities(step))) is not None
    except KernelError:  # a search that the kernel refuses has found nothing, and must not cost a point
        return False


def _instances(step: Term, facts: Facts, lemmas: Sequence[Lemma]) -> list[Theorem]:
    terms = closed_terms(step, *(fact.formula for fact in reversed(facts)))
    return [instance for lemma in lemmas for instance in lemma.instances(terms, facts, solve)]


def _at_a_glance(goal: Term, facts: Facts) -> bool:
    return close(goal, facts, size_facts, "linear") is not None
