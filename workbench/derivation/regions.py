"""The values that solve an inequality at given numbers, where no formula gives them."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

from ..kernel import build
from ..kernel.terms import Term
from .claim_text import Unchecked, check_outright
from .envelopes import steps_from
from .question import Question, domain, limits_on, require_defined
from .scanning import SMALLEST, Run, Scanner
from .side_conditions import opposite, seems_to_follow
from .threshold import fails_at, meets, numeral

_MOST_RUNS = 7


@dataclass(frozen=True)
class Stretch:
    """Checked: the inequality holds, or fails, at each allowed value from `low` to `high`."""

    holds: bool
    low: Fraction | None  # None where only the assumptions set an end
    high: Fraction | None
    limits: tuple[Term, ...]  # what else it takes for the inequality to be defined there
    claims: str


class Regions:
    def __init__(self, question: Question) -> None:
        question = question.at_values()
        self._name, self._x, self._inequality = question.name, question.unknown, question.inequality
        require_defined(self._inequality)
        self._assumptions = limits_on(self._x, question.assumptions)
        self._domain = list(dict.fromkeys(domain(self._inequality)))
        allowed = [*self._assumptions, *self._domain]
        self.runs: list[Run] = Scanner(self._inequality, allowed, self._x, question.whole).runs()
        if not self.runs:
            raise Unchecked(f"no allowed value of {self._x.name} was found at which it can be worked out")
        if len(self.runs) > _MOST_RUNS:
            raise Unchecked("it changes between true and false too often")
        ends = [end for run in self.runs for end in (run.first, run.last)][1:-1]
        if any(abs(end) == SMALLEST for end in ends):
            raise Unchecked("it changes between true and false too close to 0")

    def confirm(self, value: Fraction, holds: bool) -> None:
        """Check that the value is allowed, and that the inequality is true, or false, there."""
        x, inequality = self._x, self._inequality
        shown = meets([inequality], x, value) if holds else fails_at(inequality, x, value)
        if not (shown and meets([*self._assumptions, *self._domain], x, value)):
            raise Unchecked("it could not be evaluated closely enough at the threshold")

    def stretch(self, index: int) -> Stretch:
        """Prove what the scan says of one run."""
        run, x = self.runs[index], self._x
        low = run.first if index > 0 else None
        high = run.last if index < len(self.runs) - 1 else None
        premises = [*self._assumptions]
        premises += [] if low is None else [build.ge(x, numeral(low))]
        premises += [] if high is None else [build.le(x, numeral(high))]
        limits: list[Term] = []
        for needed in self._domain:
            if not seems_to_follow(needed, [*premises, *limits]):
                limits.append(needed)
        goal = self._inequality if run.holds else opposite(self._inequality)
        name = f"{self._name}_{'holds' if run.holds else 'fails'}_{index + 1}"
        steps = steps_from(goal, x, low) if low is not None and high is None else []
        try:
            checked = check_outright(name, [*premises, *limits], goal, steps)
        except Unchecked:
            if not steps:
                raise
            checked = check_outright(name, [*premises, *limits], goal)
        return Stretch(run.holds, low, high, tuple(limits), checked.text)

    def least(self) -> Fraction:
        """The first allowed value, with a proof that there is none before it."""
        first = self.runs[0].first
        self.confirm(first, self.runs[0].holds)
        check_outright("least", [*self._assumptions, *self._domain], build.ge(self._x, numeral(first)))
        return first
