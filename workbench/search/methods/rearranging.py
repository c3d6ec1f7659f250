"""The short ways with sums, which are tried before any search: rearranging them, and going term by term."""

from __future__ import annotations

from ...kernel.build import COMPARISONS
from ...kernel.smt import conclude
from ...kernel.terms import Def, Op, Term, subterms
from ...kernel.theorem import Theorem, assume
from ..facts import Facts, Prove, apply, with_facts, without_idle
from ..probability.background import background
from ..probability.events import probabilities
from ..quantifiers.closing import from_stated_numbers
from ..quantifiers.instances import Instances
from ..sums.sum_facts import rearrangements, sum_facts
from ..sums.termwise import aggregates, compared


def is_about_sums(goal: Term) -> bool:
    """Whether the goal compares sums, and has nothing beside them that would first have to be opened."""
    if not isinstance(goal, Op) or goal.name not in COMPARISONS or probabilities(goal):
        return False
    has_names = any(isinstance(part, Def) for part in subterms(goal, under_binders=False))
    return not has_names and any(total.name == "sum" for total in aggregates(goal))


def by_terms(goal: Term, facts: Facts, known: Facts, prove: Prove) -> Theorem | None:
    """`known` has the facts and instances of earlier claims; these are matched anew to each term."""
    inner = tuple(fact for fact in facts if not aggregates(fact.formula))
    for summed in compared(goal, inner, prove):
        if (theorem := _by_arithmetic(goal, with_facts(known, summed))) is not None:
            return theorem
    return _by_arithmetic(goal, with_facts(known, sum_facts(aggregates(goal), goal, inner, prove)))


def _by_arithmetic(goal: Term, facts: Facts) -> Theorem | None:
    instances = Instances(goal, without_idle(goal, facts), background)
    instances.grow()
    theorem = conclude(goal, instances.facts)
    return from_stated_numbers(goal, facts, background) if theorem is None else theorem


def by_rearranging(goal: Term, facts: Facts, prove: Prove) -> Theorem | None:
    """The conditions of a rule are proved only once it is known to give the goal."""
    for instance in rearrangements(goal):
        if conclude(goal, [assume(instance.formula.children[1])]) is not None:
            theorem = apply(instance, facts, prove)
            return None if theorem is None else conclude(goal, [theorem])
    return None
