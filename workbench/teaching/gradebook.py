"""The gradebook: a heading, and a row for each student."""

from __future__ import annotations

import csv
import io
import re
from dataclasses import replace
from pathlib import Path

from ..faults import InputError
from ..report.text import harmless
from ..runtime.files import decode
from .marks import Graded, Grades, Platform, plain_number

Rows = list[list[str]]

_EXTRAS = {
    None: [],
    Platform.MOODLE: ["id"],
    Platform.CANVAS: ["id", "late"],
    Platform.GRADESCOPE: ["id", "email"],
}
# Where a cell starts like a formula, whether a spreadsheet splits the row at commas or at semicolons.
_FORMULA = re.compile(r'(^|[,;])(?=[\s"]*[=+\-@＝＋－＠])')


def rows(grades: Grades) -> Rows:
    extras = _EXTRAS[grades.platform]
    return [[*_heading(grades), *extras], *(_row(one, extras) for one in grades.submissions)]


def _heading(grades: Grades) -> list[str]:
    return ["student", "score", "out of", *map(_cell, grades.claims), "remarks"]


def _row(one: Graded, extras: list[str]) -> list[str]:
    numbers = (one.score if one.is_decided else None, one.out_of, *(mark.points for mark in one.marks))
    remarks = [f"{mark.claim}: {mark.status}" for mark in one.marks if mark.status != "correct"]
    known = {"id": one.identifier, "email": one.email, "late": "yes" if one.late else ""}
    return [
        _cell(one.student),
        *("" if number is None else str(plain_number(number)) for number in numbers),
        _cell("; ".join([*remarks, *one.notes])),
        *(_cell(known.get(name, "")) for name in extras),
    ]


def _cell(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return _FORMULA.sub(r"\1'", harmless(text))


def joined(earlier: Rows, late: Grades) -> tuple[Rows, Grades]:
    """The class with a late student's row in the place of their old one, and the student as known there."""
    heading, (one,) = _heading(late), late.submissions
    if not earlier or earlier[0][: len(heading)] != heading:  # other exercises do not mix
        return rows(late), late
    extras = list(dict.fromkeys([*earlier[0][len(heading) :], *_EXTRAS[late.platform]]))
    table = [[*heading, *extras], *earlier[1:]]
    if extras != earlier[0][len(heading) :]:
        table = [row + [""] * (len(table[0]) - len(row)) for row in table]
    known = [dict(zip(extras, row[len(heading) :], strict=False)) for row in table]
    places = [n for n in range(1, len(table)) if _is_same(one, table[n][0], known[n].get("id", ""))]
    if len(places) > 1:
        raise InputError(f"the gradebook has several rows for {one.label}; grade the whole class again")
    if not places:
        return [*table, _row(one, extras)], late
    old = known[places[0]]
    one = replace(
        one, identifier=one.identifier or old.get("id", ""), email=one.email or old.get("email", "")
    )
    table[places[0]] = _row(one, extras)
    return table, replace(late, submissions=(one,))


def _is_same(one: Graded, name: str, identifier: str) -> bool:
    return (
        _cell(one.identifier) == identifier if one.identifier and identifier else _cell(one.student) == name
    )


def content(table: Rows) -> bytes:
    """Without the byte order mark, Excel takes UTF-8 for its own code page."""
    out = io.StringIO()
    csv.writer(out).writerows(table)
    return out.getvalue().encode("utf-8-sig")


def read(path: Path) -> Rows:
    """An earlier gradebook, also after a spreadsheet has saved it."""
    if not path.is_file():
        return []
    try:
        text = decode(path.read_bytes(), path.name)
        separator = re.match(r'"?student"?([,;\t])', text)
        table = csv.reader(io.StringIO(text, newline=""), delimiter=separator[1] if separator else ",")
        return [row for row in table if any(row)]
    except (InputError, csv.Error):
        return [[path.name]]  # no gradebook, but not to be lost either


def is_one(content: str) -> bool:
    """Also after a spreadsheet has saved it with other separators."""
    return re.match(r"\W*student\W+score\W+out of\W", content) is not None
