"""A document as text, cut into its claims, classes and definitions, without prose or comments."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ..language.documents.drafts import extract, top_level_blocks
from ..language.syntax.lines import Line, SourceLine, logical_lines, row_of, source_lines
from ..language.syntax.tokens import Token

GAP = "???"
_BEFORE_COMMENT = re.compile(r'(?:"[^"]*"|\$[^$]*\$|[^#])*')


@dataclass(frozen=True)
class Row:
    """One statement, which may take several lines."""

    line: Line
    text: str


@dataclass(frozen=True)
class Passage:
    kind: str
    name: str
    head: tuple[Row, ...]
    proof: tuple[Row, ...]  # from the word `proof` on

    @property
    def rows(self) -> tuple[Row, ...]:
        return (*self.head, *self.proof)


def passages(text: str, file: str) -> list[Passage]:
    """Of a `.wb` file this opens no other, whatever the text names."""
    return passages_in(extract(text, file).lines)


def passages_in(sources: Sequence[SourceLine]) -> list[Passage]:
    lines = list(logical_lines(sources))
    written: dict[tuple[str, int], list[str]] = {row_of(line.place): [] for line in lines}
    current: list[str] = []
    for source in sources:
        current = written.get(row_of(source), current)
        if code := _code(source):
            current.append(code)
    found = []
    for block in top_level_blocks(lines):
        rows = [
            Row(line, "\n".join(_dedented(part, block.header.indent) for part in written[row_of(line.place)]))
            for line in (block.header, *block.body)
            if (block.header.word, line.word) != ("claim", "expect")
        ]
        cut = next((index for index, row in enumerate(rows) if row.line.word == "proof"), len(rows))
        found.append(Passage(block.header.word, block.name, tuple(rows[:cut]), tuple(rows[cut:])))
    return found


def file_names(text: str, file: str) -> list[Token]:
    """The quoted text of a `.wb` file, which is the only way for a formula to name another file."""
    blocks = top_level_blocks(logical_lines(source_lines(text, file)))
    lines = [line for block in blocks if block.header.word != "use" for line in (block.header, *block.body)]
    return [token for line in lines for token in line.scanned if token.kind == "string"]


def joined(rows: Iterable[Row]) -> str:
    return "\n".join(row.text for row in rows)


def _code(source: SourceLine) -> str:
    code = _BEFORE_COMMENT.match(source.code)
    return code.group().rstrip().expandtabs() if code else ""


def _dedented(text: str, margin: int) -> str:
    return text[min(margin, len(text) - len(text.lstrip())) :]
