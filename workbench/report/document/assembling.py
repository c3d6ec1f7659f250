"""From files to a report: each claim at its place in the prose."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count, pairwise
from textwrap import dedent

from ...checking.library import Entry, Source
from ...language.model.claims import Claim, Definition
from ...language.syntax.lines import SourceLine, logical_lines, row_of
from ...language.syntax.names import FILE_WORDS, canonical
from ...results import ClaimResult
from ..claims_text import summary
from ..pictures import pictures_for
from . import notation
from .claim_blocks import ClaimLayout
from .model import Block, Chapter, DefinitionBlock, Node, Report, words
from .prose import Part, parts_of


def assemble(
    sources: Sequence[Source],
    results: Mapping[Entry, ClaimResult],
    timeout: float,
    title: str | None,
    strict: bool,
) -> Report:
    chapters = tuple(map(_Assembler(sources, results, timeout).chapter, sources))
    heading = chapters[0].title if len(chapters) == 1 and not title else (words(title or "Checked claims"),)
    return Report(heading, summary(results.values(), strict), chapters)


class _Assembler:
    def __init__(
        self, sources: Sequence[Source], results: Mapping[Entry, ClaimResult], timeout: float
    ) -> None:
        self.results, self.timeout = results, timeout
        self.taken: set[str] = set()
        self.chapters = {source: self._anchor(f"file-{source.path.stem}") for source in sources}
        self.anchors = {entry: self._anchor(f"claim-{entry.claim.name}") for entry in results}

    def _anchor(self, name: str) -> str:
        stem = re.sub(r"[^A-Za-z0-9_]+", "-", name)[:60]
        anchor = next(new for k in count(1) if (new := stem if k == 1 else f"{stem}-{k}") not in self.taken)
        self.taken.add(anchor)
        return anchor

    def chapter(self, source: Source) -> Chapter:
        blocks = list(self._blocks(source))
        title: tuple[Node, ...] = (words(source.path.name or str(source.path)),)
        if blocks and isinstance(first := blocks[0], Node) and (first.kind, first.number) == ("heading", 1):
            title, blocks = first.children or title, blocks[1:]
        return Chapter(title, self.chapters[source], tuple(blocks))

    def _parts(self, source: Source) -> list[Part]:
        links = {other.path.name: f"#{anchor}" for other, anchor in self.chapters.items()}
        try:
            return list(parts_of(source.extract, links))
        except RecursionError:
            return [source.extract.lines]  # the prose nests too deeply to be shown

    def _blocks(self, source: Source) -> Iterator[Block]:
        waiting: dict[tuple[str, int], list[Entry]] = {}
        for entry in self.results:
            if entry.source is source:
                waiting.setdefault(row_of(entry.claim.place), []).append(entry)
        for part in self._parts(source):
            if isinstance(part, Node) and part.kind == "heading":
                yield replace(part, target=self._anchor(f"section-{len(self.taken)}"))
            elif not isinstance(part, list):
                yield part
            for lines in _statements(part) if isinstance(part, list) else ():
                written = dedent("\n".join(line.code for line in lines)).strip()
                if row_of(lines[0]) not in waiting:
                    yield from _defined(written, source)
                for line in lines:
                    yield from (self._claim(entry, written) for entry in waiting.pop(row_of(line), ()))
        yield from (self._claim(entry, "") for entries in waiting.values() for entry in entries)

    def _claim(self, entry: Entry, written: str) -> Block:
        result, pictures = self.results[entry], []
        if isinstance(entry.claim, Claim) and result.verdict != "error":
            pictures = pictures_for(entry.claim, self.timeout)
        return ClaimLayout(entry, result, written, self.anchors).block(tuple(pictures))


def _statements(lines: list[SourceLine]) -> Iterator[list[SourceLine]]:
    """The lines of each claim, class, definition and `use`."""
    heads = {row_of(line.place) for line in logical_lines(lines) if line.word in FILE_WORDS}
    starts = [index for index, line in enumerate(lines) if index == 0 or row_of(line) in heads]
    return (lines[start:end] for start, end in pairwise([*starts, len(lines)]))


def _defined(written: str, source: Source) -> Iterator[DefinitionBlock]:
    if match := re.match(r"class\s+(\S+?)\s*=(.*)", written, re.DOTALL):
        text = " ".join(line.partition("#")[0].strip() for line in match[2].splitlines()).strip()
        yield DefinitionBlock("Class", notation.class_definition(match[1], text))
    elif match := re.match(r"define\s+([\w']+)", written):
        found = source.document.definitions.get(canonical(match[1]))
        body = notation.definition(found) if isinstance(found, Definition) else (Node("code", written),)
        yield DefinitionBlock("Definition", body)
