"""A problem, and the order in which tactics are tried on it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from ...kernel import smt
from ...kernel.build import FALSE, conj
from ...kernel.terms import Term
from ...kernel.theorem import Theorem, assume, cut, discharge
from ...runtime.budget import Budget, Exhausted
from ..facts import all_proved, successes, with_facts
from .context import Context
from .functions import simplify
from .refinement import Hopeless, Refiner
from .relevance import literals, relevant

Tactic = Callable[["Problem"], Theorem | None]
_MAX_DEPTH = 12


@dataclass(frozen=True)
class Problem:
    """To show `goal` from `facts`. A tactic answers with a theorem whose hypotheses are among the facts."""

    goal: Term
    facts: tuple[Term, ...]
    budget: Budget
    refiner: Refiner
    tactics: Sequence[Tactic]
    depth: int = 0
    # Formulas on which a case split may help. Tactics add to them.
    doubts: list[Term] = field(default_factory=list)
    side_tactics: Sequence[Tactic] = ()  # for side conditions, where they differ
    derivatives: int = 0  # how many were taken on the way here
    variable: Term | None = None  # the unknown that calculus has last worked on

    def aside(self) -> Problem:
        """The problem from which to prove a side condition."""
        return replace(self, tactics=self.side_tactics or self.tactics)

    def with_share(self, share: float) -> Problem:
        return replace(self, budget=self.budget.share(share))

    def about(self, variable: Term) -> Problem:
        return replace(self, variable=variable)

    def context(self, share: float) -> Context:
        """Normal forms under the facts, with the solver's help on signs."""
        return Context(self.goal, self.facts, self.budget.share(share), simplify, self.refiner.entails)

    def solve(self) -> Theorem | None:
        """Try each tactic in turn. One that raises `Hopeless` ends the search."""
        for tactic in self.tactics:
            try:
                if (theorem := tactic(self)) is not None:
                    return theorem
            except Exhausted:
                if self.budget.left <= 0:
                    break
            except Hopeless:
                break
        return None

    def prove(
        self, goal: Term, *assuming: Term, facts: Sequence[Term] | None = None, share: float = 1
    ) -> Theorem | None:
        """Prove another goal, from these or other facts, with a share of the budget that is left.

        With assumptions, the theorem says that they imply the goal.
        """
        if self.depth >= _MAX_DEPTH:
            return None
        added = [literal for formula in assuming for literal in literals(formula)]
        given = tuple(dict.fromkeys([*(self.facts if facts is None else facts), *added]))
        focus = goal if goal == FALSE else conj(goal, *added)
        budget = self.budget.share(share)
        inner = replace(self, goal=goal, facts=relevant(focus, given), budget=budget, doubts=[])
        theorem = replace(inner, depth=self.depth + 1).solve()
        if theorem is None or not assuming:
            return theorem
        return discharge(settle(theorem, [assume(formula) for formula in assuming]), *assuming)

    def in_cases(self, cases: Sequence[Term], *reasons: Theorem, share: float = 0.9) -> Theorem | None:
        """The goal, if it holds in each case and the reasons show that there is no other."""
        proofs = all_proved(self.prove(self.goal, case, share=share) for case in cases)
        return None if proofs is None else self.combine(*proofs, *reasons)

    def prove_from(self, goal: Term, facts: Sequence[Term], share: float = 1) -> Theorem | None:
        """That the goal follows from those of these facts that it needs. The problem's own are left out."""
        theorem = self.prove(goal, facts=facts, share=share)
        return None if theorem is None else discharge(theorem, *(x for x in facts if x in theorem.hypotheses))

    def combine(self, *lemmas: Theorem | None) -> Theorem | None:
        """The goal, if there are all the lemmas and it follows from them by linear arithmetic."""
        premises = [*map(assume, self.facts), *successes(lemmas)]
        return None if None in lemmas else smt.conclude(self.goal, premises)


def settle(theorem: Theorem, facts: Sequence[Theorem]) -> Theorem:
    """Put the facts in the place of those hypotheses that are their literals."""
    lemmas: dict[Term, Theorem] = {}
    for fact in with_facts((), facts):
        for literal in literals(fact.formula):
            if literal in theorem.hypotheses and literal not in lemmas:
                lemma = fact if fact.formula == literal else smt.conclude(literal, [fact])
                if lemma is not None:
                    lemmas[literal] = lemma
    return cut(theorem, *lemmas.values())
