"""One version of a text that is open in the editor, and places in it as the editor counts them."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from lsprotocol import types
from pygls.uris import to_fs_path
from pygls.workspace import PositionCodec

from ...checking.library import SUFFIXES
from ...faults import Place
from ...language.syntax.lines import source_lines
from ..fixes import Edit
from ..snapshots import Snapshot

_SUFFIX_OF = {
    **dict.fromkeys(("markdown", "quarto", "rmd", "rmarkdown", "pandoc"), ".md"),
    **dict.fromkeys(("latex", "tex", "plaintex"), ".tex"),
}


def path_of(uri: str, language: str) -> Path:
    """Its suffix tells the reader the kind of document. A text with no file lies in the working folder."""
    file = to_fs_path(uri) if uri.startswith("file:") else None
    path = Path(file) if file else Path.cwd() / re.sub(r"[^\w.]", "-", uri)[-100:]
    return path if path.suffix.lower() in SUFFIXES else Path(f"{path}{_SUFFIX_OF.get(language, '.wb')}")


@dataclass(eq=False)
class Buffer:
    """Its lines count from 1, and its columns are code points from 0, after any byte order mark."""

    uri: str
    path: Path
    version: int
    text: str
    codec: PositionCodec
    edited_line: int | None = None
    snapshot: Snapshot | None = None  # the latest of its check
    published: list[types.Diagnostic] | None = None

    @cached_property
    def rows(self) -> list[str]:
        return [row.text for row in source_lines(self.text, "")]

    def changed(self, version: int, text: str) -> Buffer:
        new = Buffer(self.uri, self.path, version, text, self.codec)
        pairs = enumerate(zip(self.rows, new.rows, strict=False), 1)
        new.edited_line = next((line for line, (old, row) in pairs if old != row), len(new.rows))
        return new

    def at(self, position: types.Position) -> tuple[int, int]:
        line = min(position.line + 1, len(self.rows))
        units = self._lead(line)
        for column, char in enumerate(self.rows[line - 1]):
            if units >= position.character:
                return line, column
            units += self.codec.client_num_units(char)
        return line, len(self.rows[line - 1])

    def range(self, line: int, start: int, end: int) -> types.Range:
        line = min(line, len(self.rows))
        units = (
            self._lead(line) + self.codec.client_num_units(self.rows[line - 1][:n]) for n in (start, end)
        )
        return types.Range(*(types.Position(line - 1, count) for count in units))

    def edits(self, edits: Iterable[Edit]) -> list[types.TextEdit]:
        newline = "\r\n" if "\r\n" in self.text else "\n"
        return [types.TextEdit(self.range(*edit[:3]), edit.text.replace("\n", newline)) for edit in edits]

    def location(self, place: Place) -> types.Location | None:
        """The cell of a notebook has none."""
        start = place.column - 1
        if place.file == str(self.path):
            return types.Location(self.uri, self.range(place.line, start, start + place.width))
        if not os.path.isfile(place.file):
            return None
        units = (self.codec.client_num_units(place.text[:n]) for n in (start, start + place.width))
        span = types.Range(*(types.Position(place.line - 1, count) for count in units))
        return types.Location(Path(os.path.abspath(place.file)).as_uri(), span)

    def depends_on(self, path: Path) -> bool:
        """By name, since a new file may settle a `use`. LaTeX also takes macros from the files around."""
        if self.snapshot is None:
            return False
        sources = [self.snapshot.source]
        for source in sources:
            sources += [used for used in source.used.values() if used not in sources]
        return any(
            any(use.name == path.stem for use in source.document.uses)
            or os.path.realpath(path) in source.extract.included
            or (source.path.suffix == path.suffix == ".tex" and bool(source.entries))
            for source in sources
        )

    def _lead(self, line: int) -> int:
        return self.codec.client_num_units("\ufeff") if line == 1 and self.text.startswith("\ufeff") else 0
