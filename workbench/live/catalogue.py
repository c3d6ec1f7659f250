"""The bundled theorems, to be searched and offered by name. Their text is only scanned, which is quick."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ..language.documents.drafts import extract
from ..runtime.store import THEOREMS
from .sections import sections


@dataclass(frozen=True)
class Theorem:
    name: str
    chapter: str  # what follows `use`
    line: int
    statement: str  # as it is written
    prose: str  # the chapter's title, and the text that leads up to it

    @property
    def path(self) -> Path:
        return THEOREMS / f"{self.chapter}.md"


class Catalogue:
    @cached_property
    def chapters(self) -> dict[str, str]:
        """The title of each, in the order of the contents."""
        contents = (THEOREMS / "README.md").read_text(encoding="utf-8")
        return {
            name: title[0].upper() + title[1:]
            for title, name in re.findall(r"\[(.*?)\]\((\w+)\.md\)", contents)
        }

    @cached_property
    def theorems(self) -> list[Theorem]:
        """Without the claims that are there to be refuted."""
        return [theorem for name, title in self.chapters.items() for theorem in _theorems_of(name, title)]

    def search(self, query: str) -> list[Theorem]:
        """Those that have every word, the ones with it in their name first."""
        words = query.casefold().replace("_", " ").split()

        def score(theorem: Theorem) -> int:
            texts = [text.casefold() for text in (theorem.prose, theorem.statement, theorem.name)]
            found = [max((n for n, text in enumerate(texts, 1) if word in text), default=0) for word in words]
            return sum(found) + 1 if all(found) else 0

        return sorted(filter(score, self.theorems), key=score, reverse=True)


def _theorems_of(chapter: str, title: str) -> Iterator[Theorem]:
    path = THEOREMS / f"{chapter}.md"
    found = extract(path.read_text(encoding="utf-8"), str(path))
    start = 0
    for block in found.blocks:
        prose = " ".join(line.text for line in found.prose[0][start : block[0].number])
        start = block[-1].number
        for part in sections(block):
            if part.word == "claim" and not any(
                re.match(r"\s*expect (?!proved)", row.code) for row in part.lines
            ):
                yield Theorem(part.name, chapter, part.lines[0].number, part.statement, f"{title}. {prose}")
