"""Comparing two events, as far as the rules that a step names allow."""

from __future__ import annotations

from dataclasses import dataclass

from ...kernel.terms import Term, Var
from ...kernel.theorem import Theorem
from ...language.model.setting import HYPOTHESIS, LEARNER, SAMPLE
from ..facts import Facts, Prove, apply, with_facts
from ..foundation.events import certainty, inclusion
from .background import error_gaps
from .generality import is_general


@dataclass(frozen=True)
class Comparer:
    """Without `inclusion`, an event may only be exchanged for an equivalent one."""

    facts: Facts
    prove: Prove
    may_include: bool

    def included(self, distribution: Term, event: Term, wider: Term) -> Theorem | None:
        facts = with_facts(self.facts, error_gaps(distribution, event, wider))
        return apply(inclusion(distribution, event, wider), facts, self.prove)

    def at_most(self, distribution: Term, event: Term, wider: Term, *within: Term) -> Theorem | None:
        """Pr[event] <= Pr[wider]. Where only equivalence will do, `within` must be parts of `event`."""
        if not self.may_include and (own := _subjects(event)) and _subjects(wider) not in (own, set()):
            return None
        theorem = self.included(distribution, event, wider)
        if theorem is None or self.may_include:
            return theorem
        fits = all(self.included(distribution, part, event) is not None for part in within or (wider,))
        return theorem if fits else None

    def settled(self, distribution: Term, event: Term, happens: bool) -> Theorem | None:
        return apply(certainty(distribution, event, happens), self.facts, self.prove)


def _subjects(event: Term) -> set[Var]:
    """The hypotheses and learners that an event is about. Events that differ in these are not held alike."""
    if event.type.args[0] != SAMPLE or is_general(event, ()):
        return set()
    return {variable for variable in event.free if variable.type in (HYPOTHESIS, LEARNER.type)}
