"""A roster with the marks in their column, and all else as it was."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from ...datafiles.cells import number
from ..marks import Graded, plain_number
from .matching import Match
from .reading import Person, Record, Roster

_BLANK = ("", "-")
_EXCUSED = ("ex", "n/a")  # in Canvas; the second if the assignment is not for this student


@dataclass
class Filling:
    """What became of the roster. The lists name students."""

    column: str
    maximum: float | None
    filled: int = 0
    absent: list[str] = field(default_factory=list)
    unmatched: list[str] = field(default_factory=list)
    by_name: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)


def fill(
    roster: Roster, graded: Sequence[Graded], matches: Sequence[Match], earlier: str | None = None
) -> tuple[bytes, Filling]:
    """`earlier` is given for a late student. It is the copy that has the marks of the class, if any."""
    filling = Filling(roster.heading, _maximum(roster.people[0]))
    old = {person: roster.records[person.record](roster.column) for person in roster.people}
    cells = dict(old)
    if earlier is None:
        seen = {person for match in matches for person in match.people}
        filling.absent = [person.label for person in roster.people if person not in seen]
    else:
        marks = roster.marks_in(earlier)
        cells |= {person: marks.get(person.label, cell) for person, cell in old.items() if cell in _BLANK}
    point = _decimal_mark([roster.people[0].maximum, *old.values()])
    for one, match in zip(graded, matches, strict=True):
        if match.doubt or not match.people:
            filling.unmatched.append(one.label + (f": {match.doubt}" if match.doubt else ""))
            continue
        filling.by_name += [one.label] * match.by_name
        for person in match.people:
            before, has_grade = cells[person], cells[person] not in _BLANK
            is_fixed = not person.is_open or before.casefold() in _EXCUSED
            # A grade for work that cannot be read here was given by hand.
            if is_fixed or (has_grade and not (one.is_decided and one.is_readable)):
                filling.kept.append(f"{person.label}: {before if has_grade else 'locked'}")
            elif one.is_decided:
                cells[person] = str(_scaled(one, person)).replace(".", point)
                filling.filled += 1
                if has_grade and number(before) != number(cells[person]):
                    filling.changed.append(f"{person.label}: {before} to {cells[person]}")
    texts = [record.text for record in roster.records]
    for person, cell in cells.items():
        if cell != old[person]:
            texts[person.record] = _with_cell(roster, roster.records[person.record], cell)
    return "".join(texts).encode(roster.encoding), filling


def _maximum(person: Person) -> float | None:
    """An assignment for extra credit has the maximum 0, which is none to scale to."""
    stated = number(person.maximum)
    return plain_number(float(stated)) if stated else None


def _scaled(one: Graded, person: Person) -> float:
    maximum = _maximum(person)
    return plain_number(one.score * maximum / one.out_of) if maximum and one.out_of else one.score


def _decimal_mark(cells: Sequence[str]) -> str:
    return next((found[1] for cell in cells if (found := re.fullmatch(r"[0-9]+([.,])[0-9]+", cell))), ".")


def _with_cell(roster: Roster, record: Record, cell: str) -> str:
    cells = record.cells + [""] * (roster.column + 1 - len(record.cells))
    cells[roster.column] = cell
    out = io.StringIO()
    csv.writer(out, delimiter=roster.separator).writerow(cells)
    return out.getvalue().removesuffix("\r\n") + record.text[len(record.text.rstrip("\r\n")) :]
