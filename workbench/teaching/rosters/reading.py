"""A platform's gradebook file: who is in it, and which column takes the marks."""

from __future__ import annotations

import codecs
import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ...datafiles.rows import read_bytes, refuse, text_of
from ...faults import InputError
from ...runtime.files import MAX_CSV_MB
from ..marks import Platform

_SEPARATORS = ",;\t:|"  # Moodle offers the first four
_TITLE_ROWS = 20
# What a column says of a student, by the letters of its heading.
_ROLES = {
    heading: role
    for role, headings in {
        "name": "student studentname name fullname",
        "first": "firstname givenname",
        "last": "lastname surname familyname",
        "number": "id identifier",
        "key": "sisuserid sisloginid integrationid idnumber sid studentid username login email emailaddress",
        "group": "group groups",
        "open": "gradecanbechanged",
        "maximum": "maximumgrade",
        "other": "section rootaccount institution department status lastdownloadedfromthiscourse",
    }.items()
    for heading in headings.split()
}
_GRADE = re.compile(r"(grade|score|points|marks?)|.+ \([0-9]+\)|(?!.*\btotal \().+ \(real\)", re.IGNORECASE)
_MAXIMA = {"pointspossible", "readonly"}
_POINTS = re.compile(r"[0-9]{1,9}([.,][0-9]{1,2}|\.[0-9]{4,9})?")  # 1,000 and 1.000 could be 1 or 1000
_PARTICIPANT = re.compile(r"([^\W\d]\D*)([0-9]+)")  # "Participant 12345", in the teacher's language


class Record(NamedTuple):
    line: int
    cells: list[str]
    text: str  # as it stands in the file

    def __call__(self, column: int) -> str:
        return self.cells[column].strip() if column < len(self.cells) else ""


class Person(NamedTuple):
    record: int
    name: str
    number: str  # the platform's own
    keys: tuple[str, ...]  # student IDs, logins and addresses
    groups: tuple[str, ...]
    maximum: str
    is_open: bool

    @property
    def label(self) -> str:
        key = self.number or next(iter(self.keys), "")
        return f"{self.name} ({key})" if self.name and key else self.name or key


@dataclass(frozen=True)
class Roster:
    path: Path
    platform: Platform | None  # whose numbers it has
    records: tuple[Record, ...]
    separator: str
    encoding: str
    heading: str  # of the column for the marks
    column: int
    people: tuple[Person, ...]

    def marks_in(self, copy: str) -> dict[str, str]:
        """The column's cell for each person's label, in a copy that was filled in earlier."""
        try:
            other = _parsed(self.path, copy, self.heading, self.encoding)
        except InputError:
            return {}
        return {person.label: other.records[person.record](other.column) for person in other.people}


def read_roster(path: Path, column: str | None) -> Roster:
    content = read_bytes(path, MAX_CSV_MB, "export only this assignment")
    text = text_of(path, content)
    # The platforms import UTF-8. Excel knows it only by its mark.
    is_bare = not content.startswith(codecs.BOM_UTF8) and content == text.encode(errors="replace")
    return _parsed(path, text, column, "utf-8" if is_bare else "utf-8-sig")


def _parsed(path: Path, text: str, wanted: str | None, encoding: str) -> Roster:
    separator, top = _find_heading(path, text)
    records = tuple(_records(path, text, separator))
    heading = [" ".join(cell.split()) for cell in records[top].cells]
    roles = [_role(cell) for cell in heading]
    body = {n: record for n, record in enumerate(records) if n > top and any(map(str.strip, record.cells))}
    # Canvas has rows for the maximum and for how grades are posted. Neither has a student's number.
    points = next((row for row in body.values() if _MAXIMA & set(map(_letters, row.cells))), None)
    is_worksheet = _is_worksheet(roles, list(body.values()))
    if is_worksheet and "open" not in roles:  # in another language, only their places tell the columns
        roles[0] = roles[0] if "number" in roles else "number"
        roles[1] = roles[1] if "name" in roles else roles[1] or "name"
    is_canvas = "number" in roles and (points is not None or "section" in map(_letters, heading))
    platform = Platform.MOODLE if is_worksheet else Platform.CANVAS if is_canvas else None
    column = _find_column(path, heading, roles, points, wanted)
    if is_worksheet and "maximum" not in roles and column + 1 < len(roles):
        roles[column + 1] = "maximum"
    # A separator too many would shift the mark into another column. One that ends every row shifts nothing.
    width = max(len(heading), min((len(record.cells) for record in body.values()), default=0))
    people = []
    for index, record in body.items():
        person = _person(index, record, roles, points(column) if points else "", is_worksheet)
        if record is not points and (
            person.number.isdecimal() or person.keys or (person.label and not platform)
        ):
            if len(record.cells) > width or any(map(str.strip, record.cells[len(heading) :])):
                refuse(path, record.line, "this row has more cells than the heading; export the file again")
            if person.maximum and not _POINTS.fullmatch(person.maximum):
                refuse(path, record.line, f"the maximum must be a number of points, not {person.maximum!r}")
            people.append(person)
    if not people:
        refuse(path, None, "the roster lists no students")
    stated = next(filter(None, (person.maximum for person in people)), "")
    people = [person._replace(maximum=person.maximum or stated) for person in people]
    return Roster(path, platform, records, separator, encoding, heading[column], column, tuple(people))


def _records(path: Path, text: str, separator: str) -> Iterator[Record]:
    lines = io.StringIO(text, newline="").readlines()
    # Moodle puts a student's whole online text into one cell.
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    reader = csv.reader(lines, delimiter=separator, strict=True)
    start = 0
    try:
        for cells in reader:
            yield Record(start + 1, cells, "".join(lines[start : reader.line_num]))
            start = reader.line_num
    except csv.Error as fault:
        refuse(path, start + 1, f"the file cannot be read as CSV ({fault})")


def _role(heading: str) -> str:
    return _ROLES.get(_letters(heading), "")


def _letters(cell: str) -> str:
    return re.sub(r"[\W_]", "", cell.casefold())


def _find_heading(path: Path, text: str) -> tuple[str, int]:
    """The separator and the row that give the most known headings."""
    found = []
    for separator in _SEPARATORS:
        first: list[Record] = []
        with suppress(InputError):  # the wrong separator trips over the quotes
            first.extend(islice(_records(path, text, separator), _TITLE_ROWS))
        for index, record in enumerate(first):
            roles = list(map(_role, record.cells))
            below = [row for row in first[index + 1 :] if any(row.cells)]
            is_top = not _PARTICIPANT.fullmatch(record(0)) and _is_worksheet(roles, below)
            if len(roles) > 1 and (is_top or {"name", "last", "number", "key"} & set(roles)):
                found.append((sum(map(bool, roles)), len(roles), -index, separator))
    if not found:
        advice = "export the gradebook as CSV, with headings in English"
        refuse(path, None, f"no column is headed as a name, an ID or an email address; {advice}")
    _, _, index, separator = max(found)
    return separator, -index


def _is_worksheet(roles: list[str], rows: list[Record]) -> bool:
    """Moodle's offline grading worksheet gives each row the same word and a number."""
    column = roles.index("number") if "number" in roles else 0
    matches = (_PARTICIPANT.fullmatch(row(column)) for row in rows)
    words = {match and _letters(match[1]) for match in matches}
    if "number" in roles and "participant" in words:
        return True
    return len(roles) > 5 and roles[column] in ("", "number") and len(words) == 1 and None not in words


def _find_column(
    path: Path, heading: list[str], roles: list[str], points: Record | None, wanted: str | None
) -> int:
    # Canvas writes "(read only)" under its totals.
    free = [
        n for n, name in enumerate(heading) if name and not roles[n] and not (points and "(" in points(n))
    ]
    likely = [n for n in free if _GRADE.fullmatch(heading[n])]
    found = likely
    if wanted is not None:
        wanted = " ".join(wanted.split())
        part = re.compile(rf"(?<!\w){re.escape(wanted)}(?![\w.])", re.IGNORECASE)
        title = re.compile(rf"([^:]+: )?{re.escape(wanted)} \([^()]*\)", re.IGNORECASE)
        choices = (
            [n for n in free if heading[n].casefold() == wanted.casefold()],
            [n for n in likely if title.fullmatch(heading[n])],
            [n for n in likely if part.search(heading[n])],
        )
        found = next(filter(None, choices), [])
    if len(found) != 1:
        names = ", ".join(f'"{heading[n]}"' for n in found or likely or free)
        cause = "several columns could take the marks" if found else "no column is plainly for the marks"
        if wanted is not None and not found:
            cause = f'there is no column "{wanted}" for marks'
        advice = f"choose with --column from {names}" if names else "export it with the assignment's column"
        refuse(path, None, f"{cause}; {advice}")
    return found[0]


def _person(index: int, record: Record, roles: list[str], maximum: str, is_worksheet: bool) -> Person:
    def cells(*wanted: str) -> tuple[str, ...]:
        return tuple(record(n) for role in wanted for n, own in enumerate(roles) if own == role and record(n))

    own_number = "".join(cells("number")[:1])
    name = " ".join(cells("first", "last") if "last" in roles else cells("first", "name"))
    if is_worksheet and (match := _PARTICIPANT.fullmatch(own_number)):
        name, own_number = name or match[1].strip(), match[2]  # anonymous marking shows no names
    # In another language, any cell may be the group's.
    groups = cells("group") or (cells("") if is_worksheet and "open" not in roles else ())
    is_open = "no" not in map(str.casefold, cells("open"))
    return Person(
        index, name, own_number, cells("key"), groups, "".join(cells("maximum")) or maximum, is_open
    )
