"""What a document holds of the claim language, whatever its format."""

from __future__ import annotations

from dataclasses import dataclass, field

from ...faults import InputError, Place
from ..model.claims import Unreadable
from ..syntax.lines import SourceLine

UNCHECKED = "(unchecked block)"


@dataclass
class Extract:
    blocks: list[list[SourceLine]] = field(default_factory=list)
    faults: list[Unreadable] = field(default_factory=list)  # where claims may stand that were not read
    prose: list[list[SourceLine]] = field(default_factory=list)  # each Markdown text, its blocks left blank
    included: set[str] = field(default_factory=set)  # the real paths of the other files that it is made of

    @property
    def lines(self) -> list[SourceLine]:
        return [line for block in self.blocks for line in block]

    def refuse(self, name: str, message: str, place: Place) -> None:
        self.faults.append(Unreadable(name, place, InputError(message, place)))

    def pass_over(self, line: SourceLine, why: str) -> None:
        place = line.place(len(line.text) - len(line.text.lstrip()), len(line.text.rstrip()))
        self.refuse(UNCHECKED, f"this block was not checked: {why}", place)
