"""A text cut into its claims, definitions and `use` lines by their first words, which needs no reading."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import takewhile
from textwrap import dedent
from typing import NamedTuple

from ..faults import Place
from ..language.syntax.lines import SourceLine
from ..language.syntax.names import FILE_WORDS

_OPENING = re.compile(r"\s*([\w']*)\s*([^\W\d][\w']*)?")
_BEFORE_COMMENT = re.compile(r'(?:"[^"]*"|\$[^$]*\$|[^#])*')


class Section(NamedTuple):
    word: str
    name: str
    lines: list[SourceLine]  # as far as they are not blank

    @property
    def place(self) -> Place:
        """Of its name."""
        row = self.lines[0]
        start = row.text.find(self.name, code_span(row)[0] + len(self.word))
        return row.place(start, start + len(self.name))

    @property
    def statement(self) -> str:
        """As it is written. Of a claim, without its name and its proof."""
        rows = takewhile(lambda row: opening(row)[0] != "proof", self.lines[self.word == "claim" :])
        stated = (row for row in rows if opening(row)[0] != "expect")
        return dedent("\n".join(row.text[row.start : code_span(row)[1]] for row in stated))


def code_span(row: SourceLine) -> tuple[int, int]:
    """The columns of what the line says, without its margin and its comment."""
    code = row.code
    if "#" in code and (match := _BEFORE_COMMENT.match(code)):
        code = match[0]
    end = row.start + len(code.rstrip())
    return end - len(code.strip()), end


def code_of(row: SourceLine) -> str:
    return row.text[slice(*code_span(row))]


def opening(row: SourceLine) -> tuple[str, str]:
    """The first word of the line, and the name after it."""
    match = _OPENING.match(row.code)
    return (match[1], match[2] or "") if match else ("", "")


def sections(lines: Iterable[SourceLine]) -> list[Section]:
    found: list[Section] = []
    for row in lines:
        word, name = opening(row)
        if word in FILE_WORDS and (name or word != "define"):  # else it is a number of that name
            found.append(Section(word, name, [row]))
        elif found and (word or code_of(row)):
            found[-1].lines.append(row)
    return found
