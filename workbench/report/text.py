"""Text for a terminal. What the user wrote stays text: it is never markup, and controls nothing."""

from __future__ import annotations

import textwrap
import unicodedata
from collections.abc import Sequence
from itertools import zip_longest

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from ..faults import Place

# Controls, invisible formatting (which can reorder a line), lone surrogates and line separators.
_UNSAFE = frozenset(("Cc", "Cf", "Cs", "Zl", "Zp"))
_MIN_WIDTH = 20


def harmless(text: str) -> str:
    """The text on one line, with each control character spelled out."""
    if text.isprintable():
        return text
    text = text.replace("\t", " ").replace("\n", " ")
    return "".join(ascii(char)[1:-1] if unicodedata.category(char) in _UNSAFE else char for char in text)


def write(
    console: Console, text: str, label: str = "", indent: int = 0, style: str = "", label_style: str = "dim"
) -> None:
    """Print a paragraph after a label. Further lines hang under the first."""
    lead = Text(" " * indent).append(harmless(label), label_style)
    width = max(console.width - lead.cell_len, _MIN_WIDTH)
    for line in textwrap.wrap(harmless(text), width, break_on_hyphens=False) or [""]:
        console.print(Text.assemble(lead, (line, style)), soft_wrap=True)
        lead = Text(" " * lead.cell_len)


def write_line(console: Console, text: str, style: str = "") -> None:
    """Print a line that is never broken."""
    console.print(Text(harmless(text), style), soft_wrap=True)


def write_place(console: Console, place: Place, indent: int = 0) -> None:
    """Print the source line, or the part of it that fits, with the place marked under it."""
    start = max(place.column - 1, 0)
    end = start + place.width
    before, marked = harmless(place.text[:start]).lstrip(), harmless(place.text[start:end])
    after = harmless(place.text[end:]).rstrip()
    gutter = f"{' ' * indent}{place.line} | "
    room = max(console.width - len(gutter), _MIN_WIDTH)
    keep = max(room - len(marked) - min(len(after), room // 4), room // 4)
    if len(before) > keep:
        before = "..." + before[3 - keep :]
    line = before + marked + after
    if len(line) > room:
        line = line[: room - 3] + "..."
    marks = "^" * max(cell_len(marked[: room - len(before)]), 1)
    console.print(Text.assemble((gutter, "dim"), line), soft_wrap=True)
    under = ("| ".rjust(len(gutter)), "dim"), " " * cell_len(before), (marks, "bold red")
    console.print(Text.assemble(*under), soft_wrap=True)


def write_table(console: Console, rows: Sequence[Sequence[str]], indent: int = 0) -> None:
    """Print rows under a heading row. Columns that do not fit go on below, beside the first again."""
    columns = []
    for cells in zip_longest(*rows, fillvalue=""):
        texts = [harmless(cell) for cell in cells]
        width = max(map(cell_len, texts)) + 2
        columns.append([text + " " * (width - cell_len(text)) for text in texts])
    first, *rest = columns
    blocks = [first]
    for column in rest:
        if blocks[-1] is not first and indent + cell_len(blocks[-1][0] + column[0]) > console.width:
            blocks.append(first)
        blocks[-1] = [line + cell for line, cell in zip(blocks[-1], column, strict=True)]
    for block in blocks:
        for index, line in enumerate(block):
            write_line(console, " " * indent + line.rstrip(), "" if index else "bold")
