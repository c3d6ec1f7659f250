"""What setting and grading an exercise give."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

Status = Literal["correct", "wrong", "missing", "changed", "forbidden", "large", "unreadable", "undecided"]


@dataclass(frozen=True)
class Mark:
    """The grade of one proof. `line` and `step` are the first bad line of the submission, if there is one."""

    claim: str
    status: Status
    message: str
    line: int | None = None
    step: str | None = None


@dataclass(frozen=True)
class Graded:
    student: str
    file: str
    marks: tuple[Mark, ...]

    @property
    def score(self) -> int:
        return sum(mark.status == "correct" for mark in self.marks)


@dataclass(frozen=True)
class Grades:
    claims: tuple[str, ...]
    submissions: tuple[Graded, ...]


@dataclass(frozen=True)
class Exercise:
    """The texts of the two files, and for each claim its hints, the gentlest first."""

    sheet: str
    solution: str
    hints: tuple[tuple[str, tuple[str, ...]], ...]
    warnings: tuple[str, ...]
