"""The columns of data in a CSV file. Points, tables and distributions are all read from these."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple, NoReturn

from ..runtime.files import MAX_CSV_MB
from .cells import number, word
from .file_read import FileRead, count_text
from .headings import NOTES, Layout, count_above, ends_in_total, heads_names, is_known
from .rows import Row, delimiter_of, read_bytes, refuse, rows_of, text_of

_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_R_ROW = re.compile(r'"\d+".[^"]')
_MOST_OTHER_ROWS = 100  # titles, headings and totals
SKIP_ADVICE = "To skip a column, head it `note`"


class Column(NamedTuple):
    position: int  # from 0
    heading: str
    cells: tuple[str, ...]
    kind: str  # values, names, text or notes

    @property
    def name(self) -> str:
        return f"column {self.heading!r}" if self.heading else f"column {self.position + 1}"


@dataclass
class Sheet:
    path: Path
    delimiter: str
    rows: list[Row] = field(default_factory=list)
    columns: list[Column] = field(default_factory=list)
    title: str = ""  # the text just above the data, where that is no heading
    skipped: list[tuple[int, str]] = field(default_factory=list)  # a line, and what it holds

    def refuse(self, index: int | None, cause: str) -> NoReturn:
        refuse(self.path, None if index is None else self.rows[index].line, cause)

    def of_kind(self, *kinds: str) -> list[Column]:
        return [column for column in self.columns if column.kind in kinds]

    def check_marks(self, cells: Iterable[tuple[int | None, str]]) -> None:
        """Refuse numbers whose point or comma may group thousands. Each comes with the index of its row."""
        usual, other = ",." if self.delimiter == ";" else ".,"
        marked = [(index, cell) for index, cell in cells if "." in cell or "," in cell]
        unusual = [(index, cell) for index, cell in marked if other in cell]
        if unusual and (all(_GROUPED.fullmatch(c) for _, c in unusual) or any(usual in c for _, c in marked)):
            index, cell = unusual[0]
            cause = f"{other!r} in {cell!r} may mark decimals or thousands"
            self.refuse(index, f"{cause}; use {usual!r} for decimals, and no mark for thousands")

    def summary(self, used: Sequence[Column], *also_skipped: str) -> FileRead:
        lines: dict[str, list[int]] = {}
        for line, what in sorted(self.skipped):
            lines.setdefault(what, []).append(line)
        skipped = [
            f"line {first} ({what})" if not rest else f"{len(rest) + 1:,} lines from line {first} ({what})"
            for what, (first, *rest) in lines.items()
        ]
        positions = {column.position for column in used}
        for column in (column for column in self.columns if column.position not in positions):
            skipped.append(f"{column.name} ({'labels' if column.kind == 'values' else column.kind})")
        headings = tuple(column.heading for column in used) if any(column.heading for column in used) else ()
        return FileRead(self.path.name, len(self.rows), len(used), headings, (*skipped, *also_skipped))


def read_sheet(path: Path, layout: Layout) -> Sheet:
    limit = f"a file has at most {layout.most_rows:,} {layout.item}s" if layout.most_rows else ""
    text = text_of(path, read_bytes(path, MAX_CSV_MB, limit or "a larger table can be saved as a .npy file"))
    sheet, comments = Sheet(path, delimiter_of(text)), dict[int, str]()
    rows: list[Row] = []
    empty: list[int] = []
    for row in rows_of(path, text, sheet.delimiter, comments):
        if row.text == '""' and rows:  # as pandas writes NaN in a single column
            refuse(path, row.line, "a value is missing; fill it in, or delete the row")
        if not any(row.cells):
            empty.append(row.line)
            continue
        rows.append(row)
        if layout.most_rows and len(rows) > layout.most_rows + _MOST_OTHER_ROWS:
            refuse(path, None, f"there are too many rows: the limit is {layout.most_rows:,}")
    used = sorted({index for row in rows for index, cell in enumerate(row.cells) if cell})
    rows = [row if len(row.cells) == len(used) == used[-1] + 1 else _with_cells(row, used) for row in rows]
    heading = _set_rows(sheet, rows, layout)
    if layout.most_rows and len(sheet.rows) > layout.most_rows:
        rows_text = count_text(len(sheet.rows), "row")
        refuse(path, None, f"there are {rows_text}, but the limit is {layout.most_rows:,}")
    # NumPy's savetxt writes its heading as a comment.
    if not heading and (comment := comments.get(line := sheet.rows[0].line - 1, "")).startswith("#"):
        cells = [cell.strip() for cell in comment.lstrip("# ").split(sheet.delimiter.strip() or None)]
        is_prose = sheet.delimiter not in comment.replace(" ", "") and any(
            len(cell) > 2 and not is_known(cell) and number(cell) is None for cell in cells
        )
        if len(cells) == len(used) and len({number(cell) is None for cell in cells}) == 1 and not is_prose:
            heading = cells
            del comments[line]
    sheet.skipped += [(line, "comment") for line in comments]
    sheet.skipped += [(line, "empty") for line in empty if sheet.rows[0].line < line < sheet.rows[-1].line]
    _set_columns(sheet, heading, layout)
    return sheet


def _with_cells(row: Row, used: Sequence[int]) -> Row:
    return row._replace(cells=[row.cells[index] if index < len(row.cells) else "" for index in used])


def _set_rows(sheet: Sheet, rows: list[Row], layout: Layout) -> list[str]:
    """Keep the rows of data, and give the heading."""
    count = count_above(sheet.path, rows, layout)
    above, rows = rows[:count], rows[count:]
    heading = above[-1].cells if above else []
    is_alone = heading and not any(heading[1:]) and any(any(row.cells[1:]) for row in rows)
    if is_alone and not (len(heading) == 2 and _R_ROW.match(rows[0].text)):
        sheet.title, heading = heading[0], []
    sheet.skipped += [(row.line, "title") for row in above[: count - bool(heading)]]
    # A sentence, set apart below the data.
    end = next((end for end in range(len(rows), 1, -1) if layout.holds_data(rows[end - 1].cells)), 1)
    if end < len(rows) and rows[end].line > rows[end - 1].line + 1 and " " in rows[end].cells[0]:
        sheet.skipped += [(row.line, "text below the data") for row in rows[end:]]
        rows = rows[:end]
    sheet.skipped += [(row.line, "the heading again") for row in rows[1:] if row.cells == heading]
    sheet.rows = rows[:1] + [row for row in rows[1:] if row.cells != heading]
    if ends_in_total(sheet.path, sheet.rows, layout):
        sheet.skipped.append((sheet.rows.pop().line, "total"))
    return heading


def _set_columns(sheet: Sheet, heading: list[str], layout: Layout) -> None:
    columns = list(zip(*(row.cells for row in sheet.rows), strict=True))
    width = max(index for index, cells in enumerate(columns, 1) if any(cells))
    # R writes no cell above the rows' names, and quotes them when they are numbers.
    is_short = (
        heading and not heading[width - 1] and not heads_names(heading[0], 0) and all(columns[width - 1])
    )
    if is_short and (layout.is_text(columns[0]) or all(_R_ROW.match(row.text) for row in sheet.rows)):
        heading = ["", *heading[:-1]]
    for index, (name, cells) in enumerate(zip_longest(heading, columns, fillvalue="")):
        if NOTES.fullmatch(word(name)):
            kind = "notes"
        elif heading and width > 1 and heads_names(name, index):
            kind = "names"
        elif layout.is_text(cells):
            kind = "text"
        elif not any(cells):
            if not name:
                continue  # only a title reaches this far
            sheet.refuse(0, f"the rows have fewer cells than the heading: nothing stands under {name!r}")
        elif heading and not any(heading[index:]):
            index = next(index for index, cell in enumerate(cells) if cell)
            cause = "the rows have more cells than the heading; are there decimal commas?"
            sheet.refuse(index, f"{cause} Write decimal points, or give each column a heading")
        else:
            kind = "values"
        sheet.columns.append(Column(index, name, tuple(cells), kind))
