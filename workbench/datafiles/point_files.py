"""CSV files of points, with or without weights."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from pathlib import Path

from ..faults import InputError
from ..kernel.oracles.classes import Point
from .cells import is_missing, is_value, label, number, word
from .columns import SKIP_ADVICE, Column, Sheet, read_sheet
from .file_read import FileRead, count_text
from .headings import WEIGHTS, Layout

MAX_POINTS = 10_000
_POINTS = Layout("point", is_value, False, "x,y", MAX_POINTS)
# A file may list a sample, whose repeated points add up to far fewer atoms.
_ATOMS = Layout("point", is_value, False, "x,weight", 100_000)
_LABELS = re.compile(r"labels?|class|target")
_ONE_DECIMAL = re.compile(r"[+−-]?\d+(,\d+([eE][+-]?\d+)?)?")


def check_point_count(count: int) -> None:
    if count > MAX_POINTS:
        raise InputError(f"there are {count:,} points, but the limit is {MAX_POINTS:,}")


def read_point_file(
    path: Path, dimension: int, coordinates: Sequence[str] = ()
) -> tuple[tuple[Point, ...], FileRead]:
    """A point for each row, in order, repeats kept. Columns headed by the `coordinates` take their order."""
    sheet = read_sheet(path, _POINTS)
    names = [word(name) for name in coordinates]
    _join_decimals(sheet, names, lambda _: dimension == 1, "")
    columns = _coordinates(sheet, dimension, names)
    _check_count(sheet, columns, dimension, "")
    for spell in (str, word):
        headings, wanted = [spell(column.heading) for column in columns], list(map(spell, coordinates))
        if sorted(headings) == sorted(set(wanted)):
            columns = [columns[headings.index(name)] for name in wanted]
            break
    return _numbers(sheet, columns), sheet.summary(columns)


def read_atom_file(
    path: Path, dimension: int, contains: Callable[[Point], bool]
) -> tuple[tuple[Point, ...], FileRead]:
    """For each row a point, and then its weight if there are weights. `contains` tells the domain."""
    sheet = read_sheet(path, _ATOMS)
    advice = ", or two columns `x,weight`"
    _join_decimals(sheet, (), lambda point: dimension == 1 and contains(point), advice)
    weights = [column for column in sheet.columns if WEIGHTS.fullmatch(word(column.heading))]
    if len(weights) > 1:
        sheet.refuse(None, f"{weights[0].name} and {weights[1].name} may each be the weights. {SKIP_ADVICE}")
    columns = [c for c in _coordinates(sheet, dimension + len(weights), ("x",)) if c not in weights]
    # Under `point` stand the points themselves, unless other columns give them.
    for column in sheet.of_kind("names"):
        is_whole = all(cell.isdigit() or number(cell) is None for cell in column.cells)
        if word(column.heading) == "point" and len(columns) <= dimension and not (columns and is_whole):
            columns.insert(0, column)
    if not weights and len(columns) == dimension + 1:
        weights = [_unnamed_weights(sheet, columns)]
        columns.remove(weights[0])
    _check_count(sheet, columns, dimension, " besides the weights")
    return _numbers(sheet, columns + weights), sheet.summary(columns + weights)


def _unnamed_weights(sheet: Sheet, columns: Sequence[Column]) -> Column:
    lettered = [column for column in columns if word(column.heading) in ("p", "w", "n", "pr", "p(x)", "d(x)")]
    if len(lettered) == 1:
        return lettered[0]
    last = columns[-1]
    values = {number(cell) for cell in set(last.cells)}
    are_whole = all(value is not None and value.denominator == 1 for value in values)
    are_classes = word(last.heading) == "y" and are_whole
    if values != {1} and (values <= {-1, 0, 1} or are_classes):
        cause = f"{last.name} may be labels, not weights. Head it `weight`, or `label` to skip it"
        sheet.refuse(None, f"{cause}: it is the target that labels the points")
    if re.fullmatch(r"x\d*", word(last.heading)):
        cause = f"is {last.name} a coordinate or the weights?"
        sheet.refuse(None, f"{cause} Head the weights `weight`. {SKIP_ADVICE}")
    return last


def _join_decimals(sheet: Sheet, names: Sequence[str], fits: Callable[[Point], bool], advice: str) -> None:
    """A spreadsheet saves a single column of decimal commas with no semicolon to show it."""
    texts = tuple(row.text for row in sheet.rows)
    if sheet.delimiter != "," or len(sheet.columns) != 2 or any(column.heading for column in sheet.columns):
        return
    if not all(map(_ONE_DECIMAL.fullmatch, texts)):
        return
    if word(sheet.title) in ("x", *names):
        sheet.columns = [Column(0, sheet.title, texts, "values")]
        sheet.skipped.remove(max(entry for entry in sheet.skipped if entry[1] == "title"))
    elif all(fits((number(text) or Fraction(0),)) for text in set(texts)):
        index = next(index for index, text in enumerate(texts) if "," in text)
        cause = f"is {texts[index]!r} one number with a decimal comma, or two numbers?"
        sheet.refuse(index, f"{cause} Head one column `x`{advice}")


def _coordinates(sheet: Sheet, needed: int, names: Sequence[str]) -> list[Column]:
    """The columns of numbers. Those of labels are left out, if enough others remain."""
    columns = [c for c in sheet.columns if c.kind == "values" or word(c.heading) in names]
    labels = [
        column
        for column in columns
        if _LABELS.fullmatch(word(column.heading))
        or all(label(cell) is not None and number(cell) is None for cell in column.cells)
    ]
    if len(columns) - len(labels) >= needed:
        return [column for column in columns if column not in labels]
    for column in (column for column in labels if _LABELS.fullmatch(word(column.heading))):
        cause = f"is the {column.name} a coordinate? Rename it if it is one: there are too few without it"
        sheet.refuse(None, cause)
    return columns


def _check_count(sheet: Sheet, columns: Sequence[Column], dimension: int, besides: str) -> None:
    if len(columns) != dimension:
        _numbers(sheet, columns)  # a bad cell is the likelier cause
        verb = "is" if len(columns) == 1 else "are"
        found = f"there {verb} {count_text(len(columns), 'column')} of numbers{besides}"
        left = ", ".join(f"{column.name} holds {column.kind}" for column in sheet.of_kind("text", "names"))
        advice = f". {SKIP_ADVICE}" if len(columns) > dimension else left and f"; {left}"
        sheet.refuse(None, f"{found}, but the points of the class have dimension {dimension}{advice}")


def _numbers(sheet: Sheet, columns: Sequence[Column]) -> tuple[Point, ...]:
    rows = list(zip(*(column.cells for column in columns), strict=True))
    cells = [(index, cell) for index, row in enumerate(rows) for cell in row]
    values = {cell: value for cell in {cell for _, cell in cells} if (value := number(cell)) is not None}
    for index, cell in ((index, cell) for index, cell in cells if cell not in values):
        if not cell or is_missing(cell):
            cause = f"{cell!r} is not a number but a missing value" if cell else "a coordinate is missing"
            sheet.refuse(index, f"{cause}; fill it in, or delete the row")
        if is_value(cell):
            advice = "such as -1500.5, 2e-3 or 1/3, with no mark for thousands"
            sheet.refuse(index, f"{cell!r} is not a number {advice}")
        sheet.refuse(index, f"{cell!r} is not a number. {SKIP_ADVICE}")
    sheet.check_marks(cells)
    return tuple(tuple(map(values.__getitem__, row)) for row in rows)
