"""What `derive` gives: plain text and numbers, all of which the kernel has checked."""

from __future__ import annotations

from dataclasses import dataclass, field

from ..results import Displayed


@dataclass(frozen=True)
class DerivationStep:
    reason: str
    latex_reason: str  # for text mode
    text: tuple[str, str, str]  # the left side, the relation and the right side, in the claim language
    latex: tuple[str, str, str]
    continues: bool = False  # the left side is the right side of the step before

    @property
    def formula(self) -> str:
        return " ".join(self.text)


@dataclass(frozen=True)
class Derivation(Displayed):
    unknown: str
    message: str
    # "lower" or "upper" for a bound on the unknown, "always" or "never" where it plays no part,
    # "interval", "union" for several intervals, or "minimum".
    kind: str | None = None
    formula: str | None = None
    steps: tuple[DerivationStep, ...] = ()
    setting: tuple[str, ...] = ()  # the lines `given`, `random` and `draw` of the theorem
    assumptions: tuple[str, ...] = ()
    conditions: tuple[str, ...] = ()  # what the steps need beyond the assumptions
    latex_premises: tuple[str, ...] = ()  # the assumptions and the conditions
    value: int | str | None = None  # the least value from which on the inequality holds
    greatest: int | str | None = None  # for an upper bound, the greatest value up to which it holds
    # All the solutions, by their ends. None stands for an end that only the assumptions set.
    intervals: tuple[tuple[int | str | None, int | str | None], ...] | None = None
    minimum: str | None = None  # the least value of a term
    source: str | None = None  # for a cited bound
    theorem: str | None = None  # the library's claim that assumes the inequality
    guarantee: str | None = None  # what that claim shows
    at_values: str | None = None  # a sentence on what holds at the given numbers
    notes: tuple[str, ...] = ()
    latex_remarks: tuple[str, ...] = ()  # `at_values` and the notes
    claims: str | None = None  # the claim file that was checked
    settled: bool = False
    symbols: tuple[object, ...] = field(default=(), compare=False, repr=False)  # the caller's, from SymPy
