"""Source lines, their tokens, and the joining of lines that go on."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from ...faults import InputError, Place
from .braces import drop_braces
from .latex_math import read_math
from .macros import Macros
from .names import CLAIM_WORDS, FILE_WORDS, RESERVED
from .risks import with_standard_names
from .tokens import RELATIONS, Token, nesting, scan, stretch

_TRAILING = (*RELATIONS, *"+-*/^,;:~", "..", "->", "and", "or", "not", "implies", "iff", "in", "by", "where")
_OPENING = re.compile(r"([\s\ufeff]*)([\w']*)")
_STATEMENT_WORDS = FILE_WORDS | CLAIM_WORDS
_SYMBOL = re.compile(r"\\?[\w.]+|\S")
MAX_SYMBOLS = 200_000
_TOO_LONG = (
    f"this is longer than the limit of {MAX_SYMBOLS:,} symbols for one statement or proof; "
    "write a long sum with `sum`, and put many points in a file"
)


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
        if _is_too_long([self]):
            raise InputError(_TOO_LONG, self.place(self.start, len(self.text)))
        text = self.text[: self.end]
        found, at = scan(text, self.start, self.place, True)
        if not text.startswith("$", at):
            return with_standard_names(found)
        while text.startswith("$", at):
            math, at = read_math(text, at, self.place, self.macros)
            plain, at = scan(text, at, self.place, False)
            found += math + plain
        return drop_braces(with_standard_names(found))


def _is_too_long(sources: Sequence[SourceLine]) -> bool:
    """Symbols are about as many as tokens, and counting them is far quicker than scanning."""
    if sum(len(source.text) for source in sources) <= MAX_SYMBOLS:
        return False
    code = "\n".join(source.code.partition("#")[0] for source in sources)
    return any(islice(_SYMBOL.finditer(code), MAX_SYMBOLS, None))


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
    def only_names(self) -> bool:
        """Whether it is a `let` or a `draw`, which asserts nothing."""
        return self.word == "let" or (self.word == "draw" and any(token.means("~") for token in self.scanned))

    @property
    def rest(self) -> str:
        """What is written after the first word on the first source line, without a comment."""
        written = self.place.text[self.place.column - 1 :][len(self.word) : self.place.width]
        return written.partition("#")[0].strip()


def logical_lines(sources: Iterable[SourceLine]) -> Iterator[Line]:
    """A line goes on after an open bracket or a trailing operator, but never into the next statement."""
    passages: list[list[SourceLine]] = []
    for source in sources:
        if not passages or _opening(source)[1] in _STATEMENT_WORDS:
            passages.append([])
        passages[-1].append(source)
    for passage in passages:
        if _is_too_long(passage):
            line = _unscanned(passage[0])
            line.fault = InputError(_TOO_LONG, line.place)
            yield line
        else:
            yield from _joined(passage)


def _joined(sources: Iterable[SourceLine]) -> Iterator[Line]:
    current: Line | None = None
    depth = 0
    for line in filter(None, map(_scanned, sources)):
        if current and not current.fault and (depth > 0 or current.scanned[-1].means(*_TRAILING)):
            current.scanned += line.scanned
            current.fault = line.fault
        else:
            if current:
                yield current
            current, depth = line, 0
        depth += sum(map(nesting, line.scanned))
    if current:
        yield current


def _opening(source: SourceLine) -> tuple[str, str]:
    """The margin and the first word."""
    opening = _OPENING.match(source.text, source.start)
    margin, word = opening.groups() if opening else ("", "")
    if word == "define":
        following = _OPENING.match(source.text, source.start + len(margin + word))
        if not (following and following[2][:1].isalpha() and following[2] not in RESERVED):
            word = ""  # a number of that name
    return margin, word


def _unscanned(source: SourceLine) -> Line:
    margin, word = _opening(source)
    place = source.place(source.start + len(margin), len(source.text[: source.end].rstrip()))
    return Line(word, len(margin.expandtabs()), place)


def _scanned(source: SourceLine) -> Line | None:
    line = _unscanned(source)
    try:
        line.scanned = source.tokens()
    except InputError as fault:
        line.fault = fault
        return line
    if not line.scanned:
        return None
    line.place = stretch(source.place(line.place.column - 1, line.place.column), line.scanned[-1].place)
    return line
