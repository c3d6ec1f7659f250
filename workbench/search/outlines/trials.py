"""Checking the steps of candidate proofs, where a failure needs no explanation."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ...kernel.build import conjuncts, ge, is_natural, le
from ...kernel.sorts import Type
from ...kernel.statement import Statement
from ...kernel.terms import Term, Var, replace, subterms
from ...kernel.theorem import Theorem
from ...kernel.verdict import Proved
from ...language.model.setting import POINT, RISK, is_use_of
from ..counterexamples.numbers import refute
from ..facts import with_facts
from ..frames import Frame
from ..methods.lemmas import Lemma
from ..methods.method import uses_rule
from ..shapes import is_numeric, is_op
from ..steps import solve


@dataclass
class Trials:
    """Candidates share many steps, so each answer is kept."""

    earlier: Mapping[str, Proved] = field(default_factory=dict)
    point: Type = POINT
    _answers: dict[tuple[object, ...], Theorem | None] = field(default_factory=dict)

    def attempt(self, goal: Term, names: Sequence[str], frame: Frame, quick: bool = False) -> Theorem | None:
        rules = [name for name in names if name not in frame.haves and name not in self.earlier]
        haves = [frame.haves[name] for name in names if name in frame.haves]
        lemmas = [Lemma(name, self.earlier[name], point=self.point) for name in names if name in self.earlier]
        question = (goal, tuple(names), frame.context, tuple(have.formula for have in haves))
        for is_quick in (True,) if quick else (True, False):
            if (question, is_quick) not in self._answers:
                facts = with_facts(frame.facts, haves)
                self._answers[question, is_quick] = solve(goal, facts, rules, lemmas, is_quick)
            if (theorem := self._answers[question, is_quick]) is not None:
                return theorem
        return None

    def needed(self, goal: Term, names: Sequence[str], frame: Frame, quick: bool) -> tuple[str, ...] | None:
        """Those of the names with which the goal still follows, or None if all of them do not give it."""
        if (theorem := self.attempt(goal, names, frame, quick)) is None:
            return None
        used = [name for name in names if name in self.earlier or uses_rule(theorem, name)]
        names = used if self.attempt(goal, used, frame, quick=True) is not None else names
        for name in reversed(names):
            fewer = [other for other in names if other != name]
            if self.attempt(goal, fewer, frame, quick=True) is not None:
                names = fewer
        return tuple(names)


def fails_in_numbers(goal: Term, context: Sequence[Term]) -> bool:
    """Whether it fails with sizes and risks as mere numbers. That rules out a candidate, never a claim."""
    numbers: dict[Term, Term] = {}
    ranges: list[Term] = []
    for part in subterms(goal, *context, under_binders=False):
        number = Var(f"#{len(numbers)}")
        if is_use_of(RISK, part):
            numbers[part] = number
            ranges += [ge(number, 0), le(number, 1)]
        elif is_op(part, "card"):
            numbers[part] = number
            ranges += [is_natural(number), ge(number, 1)]
    goal = replace(goal, numbers)
    parts = (replace(part, numbers) for formula in context for part in conjuncts(formula))
    known = (*ranges, *filter(is_numeric, parts))
    return is_numeric(goal) and refute(Statement(known, goal), "quick") is not None
