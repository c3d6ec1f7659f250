"""From what a class handed in to its grades."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from ..results import Mark
from .exports.collecting import Submission
from .marks import Graded
from .sheets import Sheet
from .workers import mark_works


def grade_each(
    sheet: Sheet,
    submissions: Sequence[Submission],
    timeout: float,
    jobs: int,
    advance: Callable[[], None] = lambda: None,
) -> tuple[Graded, ...]:
    marks = mark_works(sheet, [submission.work for submission in submissions], timeout, jobs, advance)
    return tuple(map(_graded, submissions, marks))


def _graded(submission: Submission, marks: tuple[Mark, ...]) -> Graded:
    student, work, faults = submission.student, submission.work, submission.faults
    if not work:  # the marker was given nothing, and cannot know why
        cause = "; ".join(faults) or "no file was handed in"
        marks, faults = tuple(replace(mark, status="unreadable", message=cause) for mark in marks), ()
    names = [file.name for file in work if file.data] or [file.name for file in work] or [submission.entry]
    return Graded(
        student.name,
        names[-1],
        marks,
        student.identifier,
        student.email,
        submission.late,
        tuple(file.name for file in work),
        (*submission.notes, *faults),
    )
