"""What checking a claim gives: plain text and numbers, the same for the API, the terminal and JSON."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from .faults import Place

Rows = tuple[tuple[str, ...], ...]  # cells, under a heading row
_as_html: Callable[[Displayed], str | None] | None = None


def display_with(as_html: Callable[[Displayed], str | None]) -> None:
    """The package calls this, because the code that typesets and draws is of a later layer."""
    global _as_html
    _as_html = as_html


class Displayed:
    """A result that Jupyter can show."""

    def _repr_html_(self) -> str | None:
        return _as_html(self) if _as_html else None


@dataclass(frozen=True)
class Counterexample(Displayed):
    """`values` and `sides` pair a name or a formula, in the claim language, with its value there."""

    values: tuple[tuple[str, str], ...]
    sides: tuple[tuple[str, str], ...] = ()
    table: Rows = ()  # the points of a finite world
    explanation: str = ""
    symbols: tuple[object, ...] = field(default=(), compare=False, repr=False)  # the caller's, from SymPy
    learners: tuple[Rows, ...] = ()  # for each, what it returns on each sample
    steps: Rows = ()  # the members of what `iterate` defines

    @property
    def tables(self) -> tuple[Rows, ...]:
        return tuple(filter(None, (self.table, *self.learners, self.steps)))


@dataclass(frozen=True)
class StepState:
    """A step of a proof, with the goal and the facts in force there. docs/proofs.md lists the outcomes."""

    line: int
    formula: str
    by: tuple[str, ...] = ()
    outcome: str = "holds"
    goal: str = ""
    facts: tuple[str, ...] = ()
    reason: str = ""  # why it failed
    counterexample: Counterexample | None = None
    ends_early: bool = False  # the step may hold, but its block ends there without its goal


Status = Literal[
    "correct", "follows", "wrong", "missing", "changed", "forbidden", "large", "unreadable", "undecided"
]


@dataclass(frozen=True)
class BadLine:
    """A line of a submission that costs credit. `file` is the attachment, or its cell, that holds it."""

    file: str
    line: int
    step: str
    message: str
    counterexample: Counterexample | None = None


@dataclass(frozen=True)
class Mark:
    """The grade of one proof. `line` and `step` are those of the first of the `bad_lines`."""

    claim: str
    status: Status
    message: str
    line: int | None = None
    step: str | None = None
    points: float | None = 0  # None if it is undecided
    worth: float = 1
    bad_lines: tuple[BadLine, ...] = ()


@dataclass(frozen=True)
class ClaimResult(Displayed):
    name: str
    file: str
    line: int
    statement: str | None  # as it was read; None if it could not be
    verdict: str
    message: str
    rests_on: tuple[str, ...] = ()
    cites: tuple[str, ...] = ()
    counterexample: Counterexample | None = None
    seconds: float = 0.0
    expect: str | None = None
    place: Place | None = None  # what to mark in the source, for a failure
    hint: str | None = None  # what to try
    notes: tuple[str, ...] = ()
    states: tuple[StepState, ...] = ()
    argument: tuple[str, ...] = ()  # in words, for a claim about a class
    found_proof: str | None = None  # in the claim language, where the workbench found one
    mark: Mark | None = None  # on a sheet

    @property
    def steps(self) -> tuple[StepState, ...]:
        """Those that state something, and were accepted."""
        return tuple(state for state in self.states if state.outcome in ("holds", "cited"))

    @property
    def failed_steps(self) -> tuple[StepState, ...]:
        return tuple(state for state in self.states if state.outcome in ("false", "not established", "error"))

    @property
    def failed_step(self) -> StepState | None:
        return next(iter(self.failed_steps), None)

    def as_expected(self, strict: bool = False) -> bool:
        if self.mark is not None:
            return self.mark.status in ("correct", "follows")
        if self.expect is not None:
            return self.verdict == self.expect
        return self.verdict == "proved" or (self.verdict == "conditional" and not strict)
