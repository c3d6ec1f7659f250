"""One web page about a class: the marks for each exercise, and the commonest bad steps."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from statistics import fmean, median
from typing import NamedTuple, get_args

from ..results import BadLine, Mark, Status
from .feedback import bad_lines
from .marks import Grades, plain_number

_SIGN = '<meta name="generator" content="workbench grade">'
_STEPS_SHOWN = 10


class _Step(NamedTuple):
    example: BadLine
    students: list[str]


class _Exercise(NamedTuple):
    name: str
    worth: float
    mean: float | None  # of the decided marks
    statuses: Counter[str]
    steps: list[_Step]
    rarer: int  # bad steps that are not shown


def page(grades: Grades) -> str:
    from ..report.templates import templates_of

    environment = templates_of(__package__)
    environment.filters["number"] = plain_number
    students = grades.submissions
    exercises = [
        _exercise([(one.label, one.marks[n]) for one in students]) for n in range(len(grades.claims))
    ]
    scores = [one.score for one in students if one.is_decided]
    return environment.get_template("summary.html").render(
        students=students,
        exercises=exercises,
        statuses=[status for status in get_args(Status) if any(one.statuses[status] for one in exercises)],
        centre=(fmean(scores), median(scores)) if scores else None,
    )


def is_one(content: str) -> bool:
    return _SIGN in content


def _exercise(marks: Sequence[tuple[str, Mark]]) -> _Exercise:
    steps: dict[str, _Step] = {}
    for student, mark in marks:
        # Spacing and comments make no other step, and a student counts once for each.
        own = {"".join(bad.step.partition("#")[0].split()): bad for bad in reversed(bad_lines(mark))}
        for key, bad in own.items() if mark.points is not None else ():
            steps.setdefault(key, _Step(bad, [])).students.append(student)
    common = sorted(steps.values(), key=lambda step: (-len(step.students), step.example.line))
    points = [mark.points for _, mark in marks if mark.points is not None]
    first, statuses = marks[0][1], Counter[str](mark.status for _, mark in marks)
    mean = fmean(points) if points else None
    return _Exercise(
        first.claim, first.worth, mean, statuses, common[:_STEPS_SHOWN], len(common[_STEPS_SHOWN:])
    )
