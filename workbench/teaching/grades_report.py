"""The grades of a run, for a person at a terminal and as JSON."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from rich.console import Console

from ..report.claims_json import counterexample_json
from ..report.text import write
from ..results import Mark
from .marks import Graded, Grades, plain_number
from .rosters.filling import Filling
from .written_files import Written


def write_grades(console: Console, grades: Grades, written: Written, book: Path, feedback: Path) -> None:
    """What needs the teacher's eye comes last."""
    for one in grades.submissions:
        score = f"{one.score if one.is_decided else '?'}/{one.out_of}  "
        write(console, one.label + (", late" if one.late else ""), score, label_style="bold")
        for line in _details(one):
            write(console, line, indent=5)
    for warning in grades.warnings:
        write(console, warning, "warning: ")
    if grades.platform:
        count = len(grades.submissions)
        write(console, f"Read {count} submission{'s' * (count != 1)} in {grades.platform}'s layout.")
    write(console, f"Wrote {book}, and feedback for each student in {feedback}.")
    if written.other_rows:
        write(
            console,
            f"The gradebook keeps its {written.other_rows} other row{'s' * (written.other_rows != 1)}.",
        )
    if written.summary:
        write(console, f"The summary is in {written.summary}.")
    for line in _about_roster(written.roster, written.filling) if written.filling else ():
        write(console, line)
    if unread := [one.label for one in grades.submissions if not one.is_readable]:
        write(console, f"Nothing could be read from: {'; '.join(unread)}.")
    if undecided := [one.label for one in grades.submissions if not one.is_decided]:
        write(
            console, f"Undecided, so the score is left empty. Look at: {'; '.join(undecided)}.", style="bold"
        )


def _details(one: Graded) -> Iterator[str]:
    yield from one.notes
    if not one.is_readable:
        yield f"unreadable: {one.marks[0].message}"
        return
    for mark in one.marks:
        if mark.status != "correct":
            where = "" if mark.line is None else f" on line {mark.line}"
            yield f"{mark.claim}: {mark.status}{where}: {mark.message}"


def _about_roster(path: Path | None, filling: Filling) -> Iterator[str]:
    scale = (
        "not scaled, as it states no maximum" if filling.maximum is None else f"scaled to {filling.maximum}"
    )
    marks = f"{filling.filled} mark{'s' * (filling.filled != 1)}"
    yield f'Import {path}. It has {marks} in "{filling.column}", {scale}.'
    lists = {
        "Handed in nothing": filling.absent,
        "Matched nobody in the roster": filling.unmatched,
        "Matched by name alone": filling.by_name,
        "Grades that changed": filling.changed,
        "Grades left as they were": filling.kept,
    }
    yield from (f"{title}: {'; '.join(names)}." for title, names in lists.items() if names)


def grades_json(grades: Grades, written: Written) -> dict[str, object]:
    return {
        "claims": grades.claims,
        "submissions": list(map(_submission, grades.submissions)),
        "platform": grades.platform,
        "undecided": [one.label for one in grades.submissions if not one.is_decided],
        "warnings": grades.warnings,
        "summary": written.summary and str(written.summary),
        "roster": written.filling and {"file": str(written.roster), **asdict(written.filling)},
    }


def _submission(one: Graded) -> dict[str, object]:
    score = one.score if one.is_decided else None
    return {**vars(one), "marks": list(map(_mark, one.marks)), "score": score, "out_of": one.out_of}


def _mark(mark: Mark) -> dict[str, object]:
    return {
        **vars(mark),
        "points": None if mark.points is None else plain_number(mark.points),
        "worth": plain_number(mark.worth),
        "bad_lines": [
            {**vars(bad), "counterexample": counterexample_json(bad.counterexample)} for bad in mark.bad_lines
        ],
    }
