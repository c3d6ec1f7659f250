"""Checking the steps of a student's proof as `check` does, and holding each to the sheet's rules."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from ..checking.outcome import Outcome
from ..checking.step_checker import BadStep, StepChecker, as_given
from ..kernel.build import TRUE
from ..kernel.statement import Statement
from ..kernel.terms import Term, op
from ..kernel.theorem import Theorem, conjoin
from ..language.model.claims import RULES, Chain, Cite, Formula, Reference
from ..language.operators import ORDERS
from ..results import Status
from ..search.arithmetic.relevance import comparison
from ..search.facts import Facts
from ..search.frames import Frame, Premises
from ..search.refuting import find_refutation
from ..search.shapes import is_op
from .spelling import is_idle, tidied
from .step_size import Taken


@dataclass
class Refused(BadStep):
    """A step that may hold, but earns nothing on this sheet."""

    status: Status = field(kw_only=True)


@dataclass
class Examiner(StepChecker):
    # What a name stands for: a claim, or None for a rule. It raises `Refused` for a name that is not allowed.
    admit: Callable[[Formula, Reference], Outcome | None] = field(kw_only=True)
    taken: list[Taken] = field(default_factory=list)
    _ends: dict[Formula, Term] = field(default_factory=dict)  # the last link of each link's chain

    def cite(self, step: Cite, frame: Frame) -> Theorem:
        self.reach(step.formula.place)
        self.fail(Refused(step.formula, "`cite` earns no credit; prove this step", status="forbidden"), frame)
        return as_given(step.formula.term, frame)

    def establish(self, formula: Formula, by: Sequence[Reference], frame: Frame) -> Theorem:
        for reference in by:
            if reference.name not in (*RULES, *frame.haves) and (found := self.admit(formula, reference)):
                self.earlier = {**self.earlier, reference.name: found}
        theorem = super().establish(formula, by, frame)
        if is_op(formula.term, "and") and tidied(formula.term) != tidied(self.claim.show.term):
            # A chain on one line has as many steps as on several.
            with suppress(BadStep):
                parts = [self.establish(replace(formula, term=part), by, frame) for part in formula.term.args]
                return conjoin(*parts) if len(parts) > 1 else theorem
        premises, moves = self.premises(formula, by, frame)
        self.taken.append(Taken(formula, premises, theorem, self._in_force(frame), bool(moves)))
        return theorem

    def chain(self, chain: Chain, frame: Frame) -> Theorem:
        self._ends |= {link.formula: chain.links[-1].formula.term for link in chain.links[:-1]}
        return super().chain(chain, frame)

    def idle_lines(self) -> Iterator[int]:
        """Of the steps that say nothing, and of links that overshoot the end of their chain."""
        for step in self.taken:
            own, last = comparison(step.formula.term), comparison(self._ends.get(step.formula, TRUE))
            is_too_far = False
            if own and last and own[0] in ORDERS:
                rest = op("le" if own[0] in ("le", "lt") else "ge", own[2], last[2])
                is_too_far = (
                    find_refutation(Statement(step.context, rest), "quick", to_show=False) is not None
                )
            if is_too_far or is_idle(step.formula.term):
                yield step.formula.place.line

    def gives(self, formula: Formula, frame: Frame, last: Facts, theorem: Theorem) -> None:
        if theorem not in last:
            is_written = all(state.line != formula.place.line for state in self.states)
            step = Taken(
                formula, Premises(frame, facts=last), theorem, self._in_force(frame), False, is_written
            )
            self.taken.append(step)

    def _in_force(self, frame: Frame) -> Facts:
        return tuple(theorem for theorem in self.derived if theorem.hypotheses <= _assumed(frame))


def _assumed(frame: Frame) -> set[object]:
    return {*frame.context, *(fact.formula for fact in frame.facts)}
