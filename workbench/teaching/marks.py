"""What setting and grading an exercise give."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from ..results import Mark


class Attachment(NamedTuple):
    """One file that a student handed in. Its name is only a label, and is never opened."""

    name: str
    data: bytes


Work = tuple[Attachment, ...]  # all that counts of one student, the oldest file first


@dataclass(frozen=True)
class Scheme:
    """How marks become points. An exercise that `points` does not list is worth 1."""

    points: Mapping[str, float] = field(default_factory=dict)
    gap_credit: bool | None = None  # None leaves it as the sheet has it
    follow_through: bool | None = None


@dataclass(frozen=True)
class Graded:
    student: str
    file: str
    marks: tuple[Mark, ...]

    @property
    def score(self) -> float:
        """The points so far. An undecided mark may add to them."""
        return round(sum(mark.points or 0 for mark in self.marks), 2)

    @property
    def out_of(self) -> float:
        return round(sum(mark.worth for mark in self.marks), 2)

    @property
    def is_decided(self) -> bool:
        return all(mark.points is not None for mark in self.marks)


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
