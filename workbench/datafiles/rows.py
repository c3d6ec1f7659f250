"""A CSV file cut into rows of cells, as programs save it and people type it."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple, NoReturn

from ..faults import InputError
from ..runtime.files import decode, read_limited
from .cells import is_value

_COMMENT = re.compile(r'\s*(#+ +[^\s,;]|#+\s*$|"?sep=|```|\|[-:| ]*--[-:| ]*$)')
_MARKS = "\t;|,"
_LINES_SAMPLED = 200


class Row(NamedTuple):
    line: int
    cells: list[str]
    text: str  # as it stands in the file


def refuse(path: Path, line: int | None, cause: str) -> NoReturn:
    raise InputError(f"{path.name}{f', line {line}' if line else ''}: {cause}")


def read_bytes(path: Path, megabytes: int, advice: str) -> bytes:
    try:
        return read_limited(path, megabytes, advice)
    except InputError:
        raise
    except (OSError, ValueError) as fault:
        refuse(path, None, f"the file cannot be opened ({getattr(fault, 'strerror', fault)})")


def text_of(path: Path, content: bytes) -> str:
    if content.startswith((b"\x93NUMPY", b"\xd0\xcf\x11\xe0", b"PK\x03\x04")):
        refuse(path, None, "this is not a text file; save the sheet or the array as CSV")
    return decode(content, path.name)


def delimiter_of(text: str) -> str:
    """The mark that cuts the most numbers out of the lines. A title may hold any punctuation."""
    if stated := re.match(r'"?sep=([^\r\n])', text):
        return stated[1]
    found = dict.fromkeys(_MARKS + " ", 0)
    lines = (line for line in io.StringIO(text, newline=None) if line.strip() and not _COMMENT.match(line))
    for line in islice(lines, _LINES_SAMPLED):
        bare = re.sub(r'"[^"]*"', "0", line[:2000])
        for mark in [mark for mark in _MARKS if mark in bare] or " " * (" " in bare.strip()):
            cells = (cell.strip() for cell in bare.split(mark))
            found[mark] += sum(is_value(cell) and not re.search("[\t;|]", cell) for cell in cells)
    return max(found, key=found.__getitem__) if any(found.values()) else ","


def rows_of(path: Path, text: str, delimiter: str, comments: dict[int, str]) -> Iterator[Row]:
    """Every row, even an empty one. The comments are put into `comments`, by their lines."""
    last = ""

    def lines() -> Iterator[str]:
        nonlocal last
        for index, last in enumerate(io.StringIO(text, newline=None), 1):
            if _COMMENT.match(last):
                comments[index] = last.strip()
            yield "\n" if index in comments else last.rstrip(" \n") + "\n"

    reader = csv.reader(lines(), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            if reader.line_num not in comments:
                yield Row(reader.line_num, [cell.strip() for cell in cells], last.strip())
    except csv.Error as fault:
        refuse(path, reader.line_num, f"the file cannot be read as CSV ({fault})")
