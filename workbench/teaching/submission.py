"""One student's claims, read as if they stood in the sheet's place, so that a table is the instructor's."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from ..faults import Place
from ..language.documents.drafts import read_lines
from ..language.syntax.lines import SourceLine, logical_lines
from ..results import BadLine, Counterexample
from .gap_credit import Comparison
from .gaps import steps_of
from .passages import GAP, passages_in
from .reading import Block, chosen
from .sheets import Sheet


class Submission:
    """Its lines are numbered anew, through all its files. No `use` is followed."""

    def __init__(self, sheet: Sheet, blocks: Sequence[Block]) -> None:
        self.sheet = sheet
        self._origins: list[SourceLine] = []
        self._lines: dict[str, list[SourceLine]] = {}
        self.gaps: dict[str, list[Place]] = {}
        self.foreign: dict[str, Place] = {}  # where a claim names a file that is not the sheet's
        exercises = {name.casefold(): name for name in sheet.claims}
        written = {block.name for block in blocks}
        code: list[SourceLine] = []
        for block in chosen([*(_renamed(block, exercises) for block in blocks)]):
            lines = [self._numbered(line) for line in block.lines]
            quoted = (
                t for line in logical_lines(_with_quotes(lines)) for t in line.scanned if t.kind == "string"
            )
            foreign = next((token.place for token in quoted if token.text not in sheet.tables), None)
            if block.kind == "claim":
                self._lines[block.name] = lines
                self.gaps[block.name] = [_place(line) for line in lines if GAP in line.text.partition("#")[0]]
                self.foreign |= {block.name: foreign} if foreign else {}
            if foreign is None:
                code += map(_without_gap, lines)
        own = [line for block in sheet.definitions if block.name not in written for line in block.lines]
        document = read_lines([*map(self._numbered, own), *code], sheet.file, sheet.used)
        self.claims = {claim.name: claim for claim in document.claims if claim.name in self._lines}

    def _numbered(self, line: SourceLine) -> SourceLine:
        self._origins.append(line)
        return replace(line, file=self.sheet.file, number=len(self._origins))

    def located(self, place: Place) -> Place:
        """Where it stands in the student's own files."""
        if place.file != self.sheet.file or not 0 < place.line <= len(self._origins):
            return place
        origin = self._origins[place.line - 1]
        return replace(place, file=origin.file, line=origin.number, text=origin.text)

    def line_of(self, number: int) -> int:
        return self._origins[number - 1].number

    def bad_line(self, place: Place, message: str, example: Counterexample | None = None) -> BadLine:
        place = self.located(place)
        return BadLine(place.file, place.line, place.text.strip(), message, example)

    def beside_the_sheet(self, name: str) -> Comparison:
        own = [part for part in passages_in(self._lines[name]) if part.kind == "claim"]
        return Comparison(self.sheet.steps.get(name, ()), steps_of(own[0]))


def _with_quotes(lines: Sequence[SourceLine]) -> Sequence[SourceLine]:
    """Scanning is slow, and few claims have a quotation mark."""
    return () if all(line.text.isascii() and '"' not in line.text for line in lines) else lines


def _renamed(block: Block, exercises: dict[str, str]) -> Block:
    """`Claim Decay` answers `decay`."""
    name = exercises.get(block.name.casefold(), block.name) if block.kind == "claim" else block.name
    if name == block.name or block.name in exercises.values():
        return block
    return Block("claim", name, [replace(block.lines[0], text=f"claim {name}"), *block.lines[1:]])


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
