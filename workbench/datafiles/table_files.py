"""Finite classes from files: a row for each hypothesis, and a column for each point."""

from __future__ import annotations

import re
from fractions import Fraction
from pathlib import Path

from ..kernel.oracles.classes import Family, TableClass
from .cells import SIGNS, is_label_or_number, label, number, word
from .columns import SKIP_ADVICE, Column, Sheet, read_sheet
from .file_read import FileRead, count_text
from .headings import TOTALS, Layout
from .npy_files import read_array

_TABLE = Layout("hypothesis", is_label_or_number, True, "a,b")
_UNREAD_LABEL = re.compile(r"|[tfynxo✓✔✗✘]|pos(itive)?|neg(ative)?|wahr|falsch|ja|nein|#.*[!?]", re.I)
# How each table was read. The kernel's tables, and so the certificates, hold nothing about files.
_sources: dict[tuple[str, int], FileRead] = {}


def source_of(data: Family | None) -> tuple[FileRead, ...]:
    """What was read for the class: nothing, unless it is a table from a file."""
    found = _sources.get((data.label, hash(data))) if isinstance(data, TableClass) else None
    return (found,) if found else ()


def read_table(path: Path, name: str) -> TableClass:
    """A hypothesis for each row. The points are the numbers that head the columns, or else 1, 2, …."""
    if path.suffix.lower() == ".npy":
        table = read_array(path, name)
        source = FileRead(path.name, table.size, len(table.points))
    else:
        table, source = _from_sheet(read_sheet(path, _TABLE), name)
    _sources[name, hash(table)] = source
    return table


def _holds_labels(column: Column) -> bool:
    """Labels must not pass for a remark because they are misspelled, nor for names because of a heading."""
    distinct = set(column.cells)
    repeats = len(distinct) < len(column.cells)
    if column.kind == "names":
        return column.position > 0 and repeats and all(label(cell) is not None for cell in distinct)
    if column.kind != "text" or (column.position == 0 and not repeats):
        return column.kind == "values"
    return number(column.heading) is not None or all(map(_UNREAD_LABEL.fullmatch, distinct))


def _bits(sheet: Sheet, columns: list[Column]) -> list[str]:
    """Each row as a string of 0 and 1."""
    labels = {cell: label(cell) for cell in set[str]().union(*(column.cells for column in columns))}
    rows = list(zip(*(column.cells for column in columns), strict=True))

    def first(cells: set[str]) -> tuple[int, str]:
        return next((index, cell) for index, row in enumerate(rows) for cell in row if cell in cells)

    if bad := {cell for cell, value in labels.items() if value is None}:
        index, cell = first(bad)
        cause = f"{cell!r} is not a label" if cell else "a label is missing"
        sheet.refuse(index, f"{cause}: use 0 and 1, -1 and 1, + and -, or TRUE and FALSE. {SKIP_ADVICE}")
    if (dashes := {cell for cell in labels if SIGNS.get(cell) == -1}) and labels.keys() - SIGNS.keys():
        index, cell = first(dashes)
        cause = f"is {cell!r} a label or a missing value?"
        sheet.refuse(index, f"{cause} Use + and - for all labels, or for none")
    if {-1, 0} <= set(labels.values()):
        cause = "both 0 and -1 occur, so it is not clear which of them is the negative label"
        sheet.refuse(None, f"{cause}; use one, and start a heading of numbers with an empty cell")
    bits = {cell: "1" if value == 1 else "0" for cell, value in labels.items()}
    return ["".join(map(bits.__getitem__, row)) for row in rows]


def _from_sheet(sheet: Sheet, name: str) -> tuple[TableClass, FileRead]:
    used = list(filter(_holds_labels, sheet.columns))
    if not used:
        sheet.refuse(None, "no column holds labels")
    for column in (column for column in used if TOTALS.fullmatch(word(column.heading))):
        cause = f"is the {column.name} a point or a total?"
        sheet.refuse(None, f"{cause} Rename it if it is a point. {SKIP_ADVICE}")
    numbers = {c.heading: value for c in used if (value := number(c.heading)) is not None}
    sheet.check_marks((None, heading) for heading in numbers)
    # Where pandas' index stands beside names, the names are meant.
    unused = [c for c in sheet.of_kind("names", "text") if c not in used]
    naming = [c for c in unused if c.kind == "names" or not (c.position and c.heading)]
    names = max(naming, key=lambda column: _TABLE.is_text(column.cells)).cells if naming else ()
    members: dict[str, str] = {}
    for index, row in enumerate(_bits(sheet, used)):
        members.setdefault(row, names[index] if names and names[index] else f"row {index + 1}")
    columns = tuple(int("".join(column)[::-1], 2) for column in zip(*members, strict=True))
    repeats = len(sheet.rows) - len(members)
    source = sheet.summary(used, *([count_text(repeats, "repeated row")] if repeats else []))
    if len(set(numbers.values())) == len(columns):
        points, point_names = tuple((x,) for x in numbers.values()), tuple[str, ...]()
    else:
        points, point_names = tuple((Fraction(i + 1),) for i in range(len(columns))), source.headings
    return TableClass(name, points, columns, len(members), point_names, tuple(members.values())), source
