"""What setting and grading an exercise give."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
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


class Platform(StrEnum):
    MOODLE = "Moodle"
    CANVAS = "Canvas"
    GRADESCOPE = "Gradescope"


class Student(NamedTuple):
    """As far as an export tells. Moodle and Canvas give their own number, and Gradescope the student ID."""

    name: str
    identifier: str = ""
    email: str = ""

    @property
    def label(self) -> str:
        """Tells two students of the same name apart."""
        key = self.identifier or self.email
        return f"{self.name} ({key})" if key and key != self.name else self.name


def plain_number(points: float) -> float:
    """Whole points print without decimals."""
    points = round(points, 2)
    return int(points) if points == int(points) else points


@dataclass(frozen=True)
class Graded:
    student: str
    file: str  # the newest of `files` that may hold text
    marks: tuple[Mark, ...]
    identifier: str = ""
    email: str = ""
    late: bool = False
    files: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()  # about the files: which were replaced, or could not be taken

    @property
    def label(self) -> str:
        return Student(self.student, self.identifier, self.email).label

    @property
    def score(self) -> float:
        """The points so far. An undecided mark may add to them."""
        return plain_number(sum(mark.points or 0 for mark in self.marks))

    @property
    def out_of(self) -> float:
        return plain_number(sum(mark.worth for mark in self.marks))

    @property
    def is_decided(self) -> bool:
        return all(mark.points is not None for mark in self.marks)

    @property
    def is_readable(self) -> bool:
        """A fault on a line of a claim still leaves the submission readable."""
        return any(mark.status != "unreadable" or mark.line is not None for mark in self.marks)


@dataclass(frozen=True)
class Grades:
    claims: tuple[str, ...]
    submissions: tuple[Graded, ...]
    platform: Platform | None = None  # whose export it was
    warnings: tuple[str, ...] = ()  # about the sheet


@dataclass(frozen=True)
class Exercise:
    """The texts of the two files, and for each claim its hints, the gentlest first."""

    sheet: str
    solution: str
    hints: tuple[tuple[str, tuple[str, ...]], ...]
    warnings: tuple[str, ...]
