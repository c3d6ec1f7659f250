"""LaTeX source, taken token by token."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Sequence
from contextlib import suppress
from itertools import accumulate

from ...faults import InputError, Place
from ..syntax.lines import SourceLine, source_lines

UNKNOWN = "#0"  # an argument that cannot be told
CONTROL = re.compile(r"\\[A-Za-z@]+|\\.", re.DOTALL)

LINK = re.compile(r"\\(?:url|href|nolinkurl|path)(?![A-Za-z@])")
ADDRESS = re.compile(r" *(?:\{[^{}\n%]*%[^{}\n]*\}|\|[^|\n]*\|)")  # in which `%` starts no comment

_BRACED = r"\{(?:[^{}\n]|\{[^{}\n]*\})*+\}"
_INLINE = r"\\(?:lstinline|mintinline)(?:\[[^\]\n]*\])?"
# A comment, a piece of verbatim text and a name that is put together are one token each.
TOKEN = re.compile(
    r"%[^\n]*"
    rf"|(?:\\[Vv]erb\*?|{_INLINE}(?:\{{\w+\}})?)([^A-Za-z@\s*\\{{}}\[])[^\n]*?\1"
    rf"|{_INLINE}(?:\{{\w+\}})?{_BRACED}"
    rf"|{LINK.pattern}{ADDRESS.pattern}"
    rf"|\\csname(?![A-Za-z@])(?:[^{{}}]|{_BRACED}){{0,200}}?\\endcsname"
    r"|\\(?:cs|tl)_g?(?:set|new|put)\w*:[A-Za-z]+"
    rf"|{CONTROL.pattern}|##?[0-9]|\$\$|.",
    re.DOTALL,
)
_BLANK = re.compile(r"(?:\s|%[^\n]*)*+")
_PROSE = re.compile(r"[^\\{}$%]*+")
_LOOKAHEAD = 500


class Text:
    """A file, or the body of a macro with the arguments of one call."""

    def __init__(self, text: str, file: str = "", given: Sequence[str] = ()) -> None:
        self.lines = source_lines(text, file)
        self.text = "\n".join(line.text for line in self.lines)
        self.starts = [0, *accumulate(len(line.text) + 1 for line in self.lines)]
        self.file, self.given = file, given
        self.at = 0

    def row(self, at: int) -> int:
        return bisect_right(self.starts, at) - 1

    @property
    def line(self) -> SourceLine:
        return self.lines[self.row(self.at)]

    def place(self, token: str) -> Place:
        """From the last `token` on this line up to here."""
        column = self.at - self.starts[self.row(self.at)]
        return self.line.place(max(self.line.text.rfind(token, 0, column), 0), column)

    def peek(self) -> str:
        blank = _BLANK.match(self.text, self.at)
        match = TOKEN.match(self.text, blank.end() if blank else self.at)
        return match.group() if match else ""

    def take(self) -> str:
        self.match(_BLANK)
        return self.match(TOKEN)

    def accept(self, token: str) -> bool:
        return self.peek() == token and bool(self.take())

    def match(self, pattern: re.Pattern[str]) -> str:
        found = pattern.match(self.text, self.at)
        self.at = found.end() if found else self.at
        return found.group() if found else ""

    def prose(self) -> str:
        return self.match(_PROSE).strip()

    def argument(self) -> str:
        return self._until("}") if self.accept("{") else self.take()

    def optional(self) -> str | None:
        return self._until("]") if self.accept("[") else None

    def name(self) -> str:
        """An argument that names something, perhaps by a parameter."""
        return self.filled(self.argument()).strip()

    def filled(self, text: str) -> str:
        given = dict(enumerate(self.given, 1))
        return re.sub(r"(?<!#)#([1-9])", lambda mark: given.get(int(mark[1]), UNKNOWN), text)

    def ahead(self, count: int, default: str | None = None) -> tuple[str, ...]:
        """The next arguments, which stay to be read. The first is optional if it has a default."""
        rest = Text(self.text[self.at : self.at + _LOOKAHEAD], given=self.given)
        found: list[str] = []
        with suppress(InputError):
            if default is not None:
                found.append(rest.filled(rest.optional() or default))
            while len(found) < count and rest.peek() not in ("", "}"):
                found.append(rest.name())
        found += [UNKNOWN] * (count - len(found))
        return tuple(text if len(text) < _LOOKAHEAD else UNKNOWN for text in found)

    def paragraph(self) -> str:
        """Up to the end of this line, without comments."""
        start, end = self.text.rfind("\n\n", 0, self.at), self.starts[self.row(self.at) + 1]
        return re.sub(r"(?<!\\)%.*", "", self.text[max(start, 0) : end])

    def _until(self, closer: str) -> str:
        parts: list[str] = []
        depth = 0
        for match in TOKEN.finditer(self.text, self.at):
            token = match.group()
            if depth == 0 and token == closer:
                self.at = match.end()
                return "".join(parts)
            depth += (token == "{") - (token == "}")
            parts.append(" " if token[0] in "%\n" else token)
        opening = self.place(self.text[self.at - 1])
        raise InputError(f"this bracket is never closed: a `{closer}` is missing", opening)
