"""Which rows of a data file are its titles and its heading, and which are totals."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from .cells import is_missing, label, number, word
from .rows import Row, refuse

NOTES = re.compile(r"(note|comment|remark|description)s?")
WEIGHTS = re.compile(r"(weight|count|prob)s?|mass(es)?|(probabilit|frequenc)(y|ies)|freq|proportion")
TOTALS = re.compile(r"(grand |sub)?totals?|summe|gesamt")
_SUMS = re.compile(rf"{TOTALS.pattern}|sum|all|σ|∑")
_SUMMARIES = re.compile(rf"{_SUMS.pattern}|mean|average|avg|median|std|count")
_NAMES = re.compile(r"id|idx|index|name|nr|row|hypothesis|level_0|unnamed: 0(\.\d+)?")
_NOT_TYPED = re.compile(r"-?\d+\.(0|\d{12,})|True|False|[+-]")
_CORNERS = ("x", "points", "hypotheses", "function", "classifier", "concept", "model", "rule")


class Layout(NamedTuple):
    """What sets one kind of data file apart."""

    item: str  # what a row is
    is_data: Callable[[str], bool]
    numbers_head: bool  # whether any distinct numbers may head the columns
    example: str  # of a heading
    most_rows: int | None = None

    def holds_data(self, cells: Iterable[str]) -> bool:
        return any(self.is_data(cell) or is_missing(cell) for cell in cells)

    def is_text(self, cells: Sequence[str]) -> bool:
        distinct = set(cells)
        return not any(map(self.is_data, distinct)) and any(c and not is_missing(c) for c in distinct)


def heads_names(heading: str, index: int) -> bool:
    name = heading.lower().strip("#. ")
    return bool(_NAMES.fullmatch(name)) or (index == 0 and name in ("", "no", "point"))


def is_known(cell: str) -> bool:
    name = word(cell)
    return bool(WEIGHTS.fullmatch(name) or _NAMES.fullmatch(name) or re.fullmatch(r"[xyz]\d*|label", name))


def _filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def count_above(path: Path, rows: Sequence[Row], layout: Layout) -> int:
    """How many rows stand above the data. The last of them may be the heading."""
    count = next((index for index, row in enumerate(rows) if layout.holds_data(row.cells)), None)
    if count is None:
        refuse(path, None, "the file holds no rows of data, such as 0,1,1")
    for upper, lower in pairwise(rows[:count]):
        is_heading = any(map(is_known, upper.cells)) and _filled(upper) >= _filled(lower)
        if is_heading and not any(map(is_known, lower.cells)):
            cause = f"{lower.text!r} stands under the heading but holds no number"
            refuse(path, lower.line, f"{cause}; correct or delete it")
    # Under a heading that names each column of data stands data. An empty cell heads the rows' names.
    cells = rows[count].cells[bool(count) and not rows[count - 1].cells[0] :]
    named = count and _filled(rows[count - 1]) >= sum(layout.holds_data([cell]) for cell in cells)
    return count + (not named and len(rows) > count + 1 and _numbers_columns(path, rows[count:], layout))


def _numbers_columns(path: Path, rows: Sequence[Row], layout: Layout) -> bool:
    """Whether the first row is a heading, although it holds numbers: the points of a table, or 0, 1, …."""
    cells, below = rows[0].cells, rows[1:]
    data = [cell for cell in cells if layout.holds_data([cell])]
    values = {number(cell) for cell in data}
    counts = data == [str(index) for index in range(len(data))]
    if not counts and not layout.numbers_head:
        return False
    corner = "" if cells[0] in data else cells[0]
    if corner and heads_names(corner, 0) and corner != below[0].cells[0]:
        return True
    if None in values or len(values) < len(data):
        return False
    if not cells[0] and any(row.cells[0] for row in below):
        return True
    if counts and any(is_known(cell) and cell not in below[0].cells for cell in cells[1:]):
        return True
    # Among `h1`, `h2`, … the name `h` stands out, and `h0` does not.
    numbered = [any(map(str.isdigit, row.cells[0])) for row in rows]
    if layout.numbers_head and (len(values) > 2 or not values <= {-1, 0, 1}):
        return not (corner and all(numbered))
    is_corner = word(corner) in _CORNERS and corner != below[0].cells[0]
    if is_corner or (corner and not numbered[0] and all(numbered[1:])):
        cause = f"is {corner!r} a {layout.item} or a heading? Start a heading with an empty cell"
        refuse(path, rows[0].line, f"{cause}, or put a heading that names every column above the line")
    return counts and len(data) == _filled(rows[0]) and _written_by_pandas(path, rows, layout)


def _written_by_pandas(path: Path, rows: Sequence[Row], layout: Layout) -> bool:
    """A first row 0,1 is a heading if no one would type it so above those rows. Else it may be either."""
    others, width = {cell for row in rows[1:] for cell in row.cells}, _filled(rows[0])
    has_plain = any(re.fullmatch(r"[+-]?\d+", cell) for cell in others)
    if width == 1 or has_plain or not any(map(_NOT_TYPED.fullmatch, others)):
        cause = f"is {rows[0].text!r} a {layout.item}, or the column numbers that pandas writes as a heading?"
        advice = f"Put a heading such as {layout.example if width > 1 else 'x'} above it"
        refuse(path, rows[0].line, f"{cause} {advice} if it is a {layout.item}, or else in its place")
    return True


def _adds_up(total: Row, rows: Sequence[Row]) -> bool:
    sums = [
        (value, sum(number(row.cells[index]) or label(row.cells[index]) or 0 for row in rows))
        for index, cell in enumerate(total.cells)
        if (value := number(cell)) is not None
    ]
    # The cells may be rounded for display.
    return bool(rows and sums) and all(abs(a - b) <= abs(a) * Fraction(1, 100) for a, b in sums)


def ends_in_total(path: Path, rows: Sequence[Row], layout: Layout) -> bool:
    """Whether the last row is the sum of the others. Any other row that may be a summary is refused."""
    last = rows[-1]
    for row in rows:
        texts = (cell for cell in (row.cells if row is last else row.cells[:1]) if not cell[:1].isdigit())
        for name in filter(_SUMMARIES.fullmatch, map(word, texts)):
            # `all` and `sum` are natural names for a hypothesis.
            are_labels = all(label(cell) is not None for cell in row.cells if number(cell) is not None)
            if layout.numbers_head and are_labels and not TOTALS.fullmatch(name):
                continue
            if row is last and _SUMS.fullmatch(name) and _adds_up(last, rows[:-1]):
                return True
            cause = f"is {row.text!r} a {layout.item} or a summary of the others?"
            refuse(path, row.line, f"{cause} Delete the row, or give it another name")
    unnamed = len(rows) > 2 and not last.cells[0] and all(row.cells[0] for row in rows[:-1])
    if unnamed and _adds_up(last, rows[:-1]):
        cause = f"is the row without a name a {layout.item} or the sum of the others?"
        refuse(path, last.line, f"{cause} Delete the row, or fill its first cell")
    return False
