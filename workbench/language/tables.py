"""CSV files of points and of finite classes, as spreadsheets save them and people type them."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple, NoReturn

from ..faults import InputError
from ..kernel.shattering.classes import Point, TableClass
from .arrays import read_array
from .files import MAX_CSV_MB, decode, read_limited

_NUMBER = re.compile(r"[+-]?(\d{1,999}/\d{1,999}|(\d{1,999}\.?\d{0,999}|\.\d{1,999})(e[+-]?\d{1,3})?)", re.I)
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_REMARK = re.compile(r'\s*(# +[^\s,;]|"?sep=|```)')
_CONSTANT = re.compile(r"pi|π|inf(inity)?|∞|nan|#?n/a|#[a-z/0]+[!?]|[½⅓⅔¼¾]", re.I)
_FUNCTION = re.compile(r"(sqrt|exp|log|ln|abs|sin|cos|tan|frac)(?=\s*[({\d])", re.I)
_WORDS = {"true": 1, "false": 0, "yes": 1, "no": 0}
_INDEX_HEADINGS = ("", "#", "id", "index", "name", "no", "no.", "row", "point", "hypothesis", "unnamed: 0")
_CORNERS = ("x", "points", "hypotheses", "function", "classifier", "concept", "model", "rule")
_LABEL_HEADINGS = ("label", "labels", "class", "target")


class _Row(NamedTuple):
    line: int
    cells: list[str]


class _Sheet(NamedTuple):
    heading: list[str] | None
    row_names: list[str] | None
    rows: list[_Row]
    delimiter: str


def _refuse(path: Path, line: int | None, cause: str) -> NoReturn:
    raise InputError(f"{path.name}{f', line {line}' if line else ''}: {cause}")


def _number(cell: str) -> Fraction | None:
    text = cell.replace("−", "-").replace(",", ".")
    try:
        return Fraction(text) if _NUMBER.fullmatch(text) else None
    except ZeroDivisionError:
        return None


def _label(cell: str) -> int | None:
    value = _WORDS.get(cell.lower(), _number(cell))
    return int(value) if value is not None and value in (-1, 0, 1) else None


def _text(path: Path) -> str:
    try:
        content = read_limited(path, MAX_CSV_MB, "a larger table can be saved as a .npy file")
    except InputError:
        raise
    except (OSError, ValueError) as fault:
        _refuse(path, None, f"the file cannot be opened ({getattr(fault, 'strerror', fault)})")
    return decode(content, path.name)


def _delimiter(lines: list[str]) -> str:
    """Read from the last lines, which are data, whereas a title may hold any punctuation."""
    for line in reversed(lines):
        bare = re.sub(r'"[^"]*"', "x", line)
        if mark := next((mark for mark in "\t;," if mark in bare), None):
            return mark
        if len(words := bare.split()) > 1 and all(map(_label_or_number, words)):
            return " "
    return ","


def _rows(path: Path, lines: list[str], delimiter: str) -> list[_Row]:
    """The rows that hold something, without the columns that hold nothing."""
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        rows = [_Row(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except csv.Error as fault:
        _refuse(path, reader.line_num, f"the file cannot be read as CSV ({fault})")
    rows = [row for row in rows if any(row.cells)]
    used = sorted({index for row in rows for index, cell in enumerate(row.cells) if cell})
    return [_Row(line, [cells[i] if i < len(cells) else "" for i in used]) for line, cells in rows]


def _label_or_number(cell: str) -> bool:
    return cell.lower() in _WORDS or _number(cell) is not None


def _is_value(cell: str) -> bool:
    """Whether the cell is meant as a number, even one that is not read: `sqrt(2)`, `pi`, `5%`, `#DIV/0!`."""
    rest = _FUNCTION.sub("", _CONSTANT.sub("0", cell))
    is_numeric = any(map(str.isdigit, rest)) and not re.search(r"(?![eE])[^\W\d]|^[eE]_?\d+$|^#\d+$", rest)
    return is_numeric or _label_or_number(cell)


def _check_marks(path: Path, cells: Sequence[tuple[int, str]], delimiter: str) -> None:
    usual, other = ",." if delimiter == ";" else ".,"
    unusual = [(line, cell) for line, cell in cells if other in cell]
    if unusual and (all(_GROUPED.fullmatch(c) for _, c in unusual) or any(usual in c for _, c in cells)):
        line, cell = unusual[0]
        _refuse(
            path, line, f"{other!r} in {cell!r} may mark decimals or thousands; use {usual!r} for decimals"
        )


def _sheet(path: Path, is_heading: Callable[[list[str]], bool], is_data: Callable[[str], bool]) -> _Sheet:
    """The cells that hold data, apart from titles, the heading and the rows' names."""
    lines = ["\n" if _REMARK.match(line) else line for line in io.StringIO(_text(path), newline=None)]
    delimiter = _delimiter(lines)
    rows, heading = _rows(path, lines, delimiter), None
    while rows and not any(map(is_data, rows[0].cells)):
        heading = rows.pop(0).cells
    if rows and is_heading(rows[0].cells):
        heading = rows.pop(0).cells
    if not rows:
        _refuse(path, None, "the file holds no rows of data")
    width = max(index for row in rows for index, cell in enumerate(row.cells, 1) if cell)
    if heading and width > 1 and sum(map(bool, heading)) == 1 and heading[0]:
        heading = None  # a title
    if heading and any(heading[width:]):
        _refuse(path, rows[0].line, "the rows have fewer cells than the heading")
    firsts = [row.cells[0] for row in rows]
    named = width > 1 and not any(map(is_data, firsts))
    if heading and width > 1 and heading[0] and not heading[width - 1]:
        if not named:
            _refuse(
                path, rows[0].line, "the rows have more cells than the heading; are there decimal commas?"
            )
        heading = ["", *heading]  # a heading with no cell above the rows' names
    named |= bool(heading and width > 1 and heading[0].lower() in _INDEX_HEADINGS)
    data = [_Row(line, cells[named:width]) for line, cells in rows]
    return _Sheet(heading[named:width] if heading else None, firsts if named else None, data, delimiter)


def read_point_file(
    path: Path, coordinates: Sequence[str] = (), last: Sequence[str] = ()
) -> tuple[Point, ...]:
    """A point for each row, in order, repeats kept.

    Columns headed by the `coordinates` take their order, and one headed by a word of `last` goes last.
    """
    sheet = _sheet(path, lambda cells: not cells[0] and all(cells[1:]) and cells[1:2] == ["0"], _is_value)
    for name in sheet.heading or ():
        if name.lower() in _LABEL_HEADINGS:
            _refuse(path, None, f"is the column {name!r} a coordinate? Remove it, or rename it if it is one")
    cells = [(line, cell) for line, row in sheet.rows for cell in row]
    for line, cell in cells:
        if _number(cell) is None:
            _refuse(path, line, f"{cell!r} is not a number" if cell else "a coordinate is missing")
    _check_marks(path, cells, sheet.delimiter)
    order: Sequence[int] = range(len(sheet.rows[0].cells))
    if sheet.heading and sorted(sheet.heading) == sorted(coordinates):
        order = [sheet.heading.index(name) for name in coordinates]
    late = {index for index, name in enumerate(sheet.heading or ()) if name.lower() in last}
    order = sorted(order, key=late.__contains__)
    return tuple(tuple(_number(row.cells[i]) or Fraction(0) for i in order) for row in sheet.rows)


def _numbers_columns(cells: list[str]) -> bool:
    """Whether the row lists distinct numbers, too many or too large to be labels, or under a heading."""
    if cells[0] and cells[0].lower() in _INDEX_HEADINGS and not _label_or_number(cells[0]):
        return True
    values = [_number(cell) for cell in cells[not _label_or_number(cells[0]) :]]
    distinct = None not in values and len(set(values)) == len(values)
    return distinct and (not cells[0] or len(values) > 2 or any(v not in (-1, 0, 1) for v in values))


def _check_first_row(path: Path, sheet: _Sheet) -> None:
    """`x,0,1` above `h1,…` and `h2,…` may be a hypothesis, or the points 0 and 1."""
    if sheet.heading or not sheet.row_names or len(sheet.row_names) < 2:
        return
    (first, *others), (line, cells) = sheet.row_names, sheet.rows[0]
    numbered = [any(map(str.isdigit, name)) for name in sheet.row_names]
    stands_out = (all(numbered[1:]) and not numbered[0]) or (
        first.lower() in _CORNERS and first not in others
    )
    if stands_out and len({_number(cell) for cell in cells} - {None}) == len(cells):
        _refuse(path, line, f"is {first!r} a hypothesis or a heading? Start a heading with an empty cell")


def read_table(path: Path, label: str) -> TableClass:
    """A hypothesis for each row. The points are the numbers that head the columns, or else 1, 2, …."""
    if path.suffix.lower() == ".npy":
        return read_array(path, label)
    sheet = _sheet(path, _numbers_columns, _label_or_number)
    _check_first_row(path, sheet)
    _check_marks(path, [(0, c) for c in sheet.heading or () if _number(c) is not None], sheet.delimiter)
    labels = {cell: _label(cell) for row in sheet.rows for cell in set(row.cells)}
    bits = {cell: "1" if value == 1 else "0" for cell, value in labels.items() if value is not None}
    members: dict[str, str] = {}
    for index, (line, cells) in enumerate(sheet.rows):
        for cell in (cell for cell in cells if cell not in bits):
            cause = f"{cell!r} is not a label" if cell else "a label is missing"
            _refuse(path, line, f"{cause}: use 0 and 1, -1 and 1, or TRUE and FALSE")
        name = sheet.row_names[index] if sheet.row_names else f"row {index + 1}"
        members.setdefault("".join(map(bits.__getitem__, cells)), name)
    if {-1, 0} <= set(labels.values()):
        _refuse(path, None, "both 0 and -1 occur, so it is not clear which of them is the negative label")
    columns = tuple(int("".join(column)[::-1], 2) for column in zip(*members, strict=True))
    numbers = [value for cell in sheet.heading or () if (value := _number(cell)) is not None]
    if len(set(numbers)) == len(columns):
        points, names = numbers, []
    else:
        points, names = [Fraction(i + 1) for i in range(len(columns))], sheet.heading or []
    return TableClass(
        label, tuple((x,) for x in points), columns, len(members), tuple(names), tuple(members.values())
    )
