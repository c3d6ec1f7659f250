"""The gradebook: a heading, and a row for each student."""

from __future__ import annotations

import csv
import io
import re

from ..report.text import harmless
from .marks import Grades

Rows = list[list[str]]


def rows(grades: Grades) -> Rows:
    table = [["student", "score", "out of", *map(_cell, grades.claims), "remarks"]]
    for one in grades.submissions:
        points = [int(mark.status == "correct") for mark in one.marks]
        remarks = "; ".join(f"{mark.claim}: {mark.status}" for mark in one.marks if mark.status != "correct")
        table.append([_cell(one.student), *map(str, (one.score, len(points), *points)), _cell(remarks)])
    return table


def _cell(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    text = harmless(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def joined(earlier: Rows, late: Rows) -> Rows:
    """The class with a late student's row, in the place of their old one. Other exercises do not mix."""
    heading, row = late
    if earlier[:1] != [heading]:
        return late
    place = next((n for n, old in enumerate(earlier) if n and old[0] == row[0]), len(earlier))
    return [*earlier[:place], row, *earlier[place + 1 :]]


def text(table: Rows) -> str:
    out = io.StringIO()
    csv.writer(out).writerows(table)
    return out.getvalue()


def read(content: str) -> Rows:
    try:
        return [row for row in csv.reader(io.StringIO(content, newline="")) if row]
    except csv.Error:
        return [[content]]


def is_one(content: str) -> bool:
    """Also after a spreadsheet has saved it with other separators."""
    return re.match(r"\W*student\W+score\W+out of\W", content) is not None
