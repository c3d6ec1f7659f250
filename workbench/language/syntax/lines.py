"""Source lines, their tokens, and the joining of lines that go on."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ...faults import InputError, Place
from .braces import drop_braces
from .latex_math import read_math
from .macros import Macros
from .names import CLAIM_WORDS, FILE_WORDS, RESERVED
from .risks import with_standard_names
from .tokens import RELATIONS, Token, nesting, scan, stretch

_TRAILING = (*RELATIONS, *"+-*/^,;:", "..", "->", "and", "or", "not", "implies", "iff", "in", "by", "where")
_OPENING = re.compile(r"([\s\ufeff]*)([\w']*)")


@dataclass(frozen=True)
class SourceLine:
    file: str
    number: int
    text: str
    start: int = 0  # where the claim language begins, after any margin of the document around it
    end: int | None = None  # where the document around it takes over
    macros: Macros = field(default_factory=dict)

    @property
    def code(self) -> str:
        return self.text[self.start : self.end]

    def place(self, start: int, end: int) -> Place:
        return Place(self.file, self.number, start + 1, max(end - start, 1), self.text)

    def tokens(self) -> list[Token]:
        text = self.text[: self.end]
        found, at = scan(text, self.start, self.place, True)
        if not text.startswith("$", at):
            return with_standard_names(found)
        while text.startswith("$", at):
            math, at = read_math(text, at, self.place, self.macros)
            plain, at = scan(text, at, self.place, False)
            found += math + plain
        return drop_braces(with_standard_names(found))


def row_of(where: SourceLine | Place) -> tuple[str, int]:
    """A line's number alone does not tell it from those of an included file or another cell."""
    return where.file, where.line if isinstance(where, Place) else where.number


def line_name(place: Place, seen_from: Place) -> str:
    return f"line {place.line}" + f" of {place.file}" * (place.file != seen_from.file)


def source_lines(text: str, file: str) -> list[SourceLine]:
    rows = re.split(r"\r\n|\r|\n", text.removeprefix("\ufeff"))
    return [SourceLine(file, number, row) for number, row in enumerate(rows, 1)]


@dataclass
class Line:
    """One statement's tokens, which may come from several source lines."""

    word: str  # its first word, known even if the rest cannot be scanned
    indent: int
    place: Place
    scanned: list[Token] = field(default_factory=list)
    fault: InputError | None = None

    @property
    def tokens(self) -> list[Token]:
        if self.fault:
            raise self.fault
        return self.scanned

    @property
    def rest(self) -> str:
        """What is written after the first word on the first source line, without a comment."""
        written = self.place.text[self.place.column - 1 :][len(self.word) : self.place.width]
        return written.partition("#")[0].strip()


def logical_lines(sources: Iterable[SourceLine]) -> Iterator[Line]:
    """A line goes on after an open bracket or a trailing operator, but never into the next statement."""
    current: Line | None = None
    depth = 0
    for source in sources:
        line = _scanned(source)
        if line is None:
            continue
        goes_on = current and not current.fault and (depth > 0 or current.scanned[-1].means(*_TRAILING))
        if current and goes_on and line.word not in FILE_WORDS | CLAIM_WORDS:
            current.scanned += line.scanned
            current.fault = line.fault
        else:
            if current:
                yield current
            current, depth = line, 0
        depth += sum(map(nesting, line.scanned))
    if current:
        yield current


def _scanned(source: SourceLine) -> Line | None:
    opening = _OPENING.match(source.text, source.start)
    margin, word = opening.groups() if opening else ("", "")
    start = source.start + len(margin)
    if word == "define":
        following = _OPENING.match(source.text, start + len(word))
        if not (following and following[2][:1].isalpha() and following[2] not in RESERVED):
            word = ""  # a number of that name
    line = Line(word, len(margin.expandtabs()), source.place(start, len(source.text[: source.end].rstrip())))
    try:
        line.scanned = source.tokens()
    except InputError as fault:
        line.fault = fault
        return line
    if not line.scanned:
        return None
    line.place = stretch(source.place(start, start + 1), line.scanned[-1].place)
    return line
