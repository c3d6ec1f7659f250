"""The part of a student's work that one claim rests on, apart from where it stands in the student's files."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ..faults import Place
from ..language.documents.drafts import read_lines
from ..language.syntax.lines import SourceLine, logical_lines
from .gap_credit import Comparison
from .gaps import steps_of
from .passages import GAP, passages_in
from .reading import Block, chosen
from .sheets import Sheet


@dataclass(frozen=True)
class Excerpt:
    """A claim, the claims that it mentions, and the definitions. Equal for students who wrote the same."""

    sheet: Sheet
    blocks: Sequence[Block] = field(compare=False)
    _text: tuple[object, ...]

    @classmethod
    def of(cls, sheet: Sheet, written: Sequence[Block], name: str, is_earliest: bool = False) -> Excerpt:
        blocks = chosen(written, sheet.claims, is_earliest)
        wanted = {name}
        for block in [*reversed(blocks)] * 2:  # an exercise may name one that was pasted below it
            if block.name in wanted:
                wanted.update(re.findall(r"[\w']+", "\n".join(line.text for line in block.lines)))
        own = {block.name for block in blocks if block.kind != "claim"}
        kept = [block for block in sheet.definitions if block.name not in own]
        kept += (block for block in blocks if block.kind != "claim" or block.name in wanted)
        lines = (line for block in kept for line in block.lines)
        return cls(sheet, kept, tuple((line.text, *line.macros.items()) for line in lines))

    def located(self, place: Place) -> Place:
        """Where a place of the `Submission` stands in the student's own files."""
        if place.file != self.sheet.file or (origin := self.origin(place.line)) is None:
            return place
        return replace(place, file=origin.file, line=origin.number, text=origin.text)

    def origin(self, number: int) -> SourceLine | None:
        return dict(enumerate((line for block in self.blocks for line in block.lines), 1)).get(number)


class Submission:
    """An excerpt, read as if it stood in the sheet's place, so that a table is the instructor's.

    Its lines are numbered anew. No `use` is followed.
    """

    def __init__(self, excerpt: Excerpt) -> None:
        self.sheet = sheet = excerpt.sheet
        self.gaps: dict[str, list[Place]] = {}
        self.foreign: dict[str, Place] = {}  # where a claim names a file that is not the sheet's
        self._lines: dict[str, list[SourceLine]] = {}
        self._comparisons: dict[str, Comparison] = {}
        code: list[SourceLine] = []
        start = 1
        for block in excerpt.blocks:
            lines = [replace(line, file=sheet.file, number=n) for n, line in enumerate(block.lines, start)]
            start += len(lines)
            foreign = _foreign_file(lines, sheet)
            if block.kind == "claim":
                self._lines[block.name] = lines
                self.gaps[block.name] = [_place(line) for line in lines if GAP in line.text.partition("#")[0]]
                self.foreign |= {block.name: foreign} if foreign else {}
            if foreign is None:
                code += map(_without_gap, lines)
        claims = read_lines(code, sheet.file, sheet.used).claims
        self.claims = {claim.name: claim for claim in claims if claim.name in self._lines}

    def beside_the_sheet(self, name: str) -> Comparison:
        if name not in self._comparisons:
            own = steps_of(passages_in(self._lines[name])[0])
            self._comparisons[name] = Comparison(self.sheet.steps.get(name, ()), own)
        return self._comparisons[name]


def _foreign_file(lines: Sequence[SourceLine], sheet: Sheet) -> Place | None:
    """Quoted text is the only way for a formula to name a file."""
    if all(line.text.isascii() and '"' not in line.text and not line.macros for line in lines):
        return None
    tokens = (token for line in logical_lines(lines) for token in line.scanned)
    return next((t.place for t in tokens if t.kind == "string" and t.text not in sheet.tables), None)


def _place(line: SourceLine) -> Place:
    return line.place(len(line.text) - len(line.text.lstrip()), len(line.text))


def _without_gap(line: SourceLine) -> SourceLine:
    """So that the other steps can be checked. A step's name stays, for those that name it."""
    code = line.text.partition("#")[0]
    if GAP not in code:
        return line
    code = re.sub(rf"\bby\b[^?]*{re.escape(GAP)}.*", "", code)
    if GAP in code:
        label = re.match(r"\s*have\s+[\w']+\s*:", code)
        code = f"{label[0]} 0 = 0" if label else ""
    return replace(line, text=code)
