"""`check` on a student's own copy of a sheet: each claim with the mark that grading will give it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from threading import Event

from ..checking.library import SHEET_MARK, Library, Source
from ..faults import InputError
from ..results import ClaimResult
from ..runtime.budget import off_the_clock
from ..runtime.pool import Pool
from .reading import Block, blocks_of, chosen
from .rules import copy_in, read_rules
from .sheets import Sheet, read_sheet, readable
from .workers import undecided

# A student may have put other lines between these.
_RULE = re.compile(
    rf"{SHEET_MARK}|# (?:exercises|allowed theorems|large steps|points|gap credit|follow-through):"
)
_NO_COPY = (
    "This file has no copy of the exercises as they were set. So the mark takes your statements to be the "
    "sheet's, and no step to be supplied by it."
)


def marked_results(
    source: Source, timeout: float, cancel: Event | None = None, first: str = ""
) -> Iterator[ClaimResult]:
    """In the order of the text, but that the claim called `first` goes ahead."""
    blocks, file = blocks_of(source.extract.lines), str(source.path)
    try:
        sheet, notes = _as_it_was_set(source, blocks, timeout)
    except InputError as fault:
        place = fault.place
        yield ClaimResult(
            source.path.name, file, place.line if place else 1, None, "error", fault.message, place=place
        )
        return
    written = [block.name for block in chosen(blocks, sheet.claims) if block.kind == "claim"]
    with Pool[None](cancel) as pool:
        for name in sorted(dict.fromkeys((*written, *sheet.claims)), key=lambda name: name != first):
            pool.submit(None, _check, (sheet, blocks, name), timeout)
            ending = pool.wait()[1]
            unmarked = undecided(sheet, name, ending.fault)
            result = ending.value or ClaimResult(
                name, file, 1, None, "unknown", unmarked.message, mark=unmarked
            )
            yield replace(result, notes=(*result.notes, *notes), seconds=ending.seconds)
            notes = ()


def _as_it_was_set(source: Source, blocks: Sequence[Block], timeout: float) -> tuple[Sheet, tuple[str, ...]]:
    lines = [line.code.strip() for line in source.extract.lines]
    rules = "\n".join(dict.fromkeys(line for line in lines if _RULE.match(line)))
    header, copy = read_rules(rules, str(source.path)).header, copy_in("\n".join(lines))
    own = [*(f"use {use.name}" for use in source.document.uses)]
    own += (line.text for block in chosen(blocks) for line in block.lines)
    text, path = "\n".join([header, "", *([copy] if copy else own)]), source.path.with_suffix(".wb")
    original = Library([path], {str(path): text}).entries()[0].source
    for entry in original.faults:
        readable(entry.claim)
    sheet = read_sheet(text, original, timeout)
    return (sheet, ()) if copy else (replace(sheet, steps={}), (_NO_COPY,))


def _check(sheet: Sheet, blocks: Sequence[Block], name: str) -> ClaimResult:
    with off_the_clock():
        from .marking import check_blocks

    return check_blocks(sheet, blocks, name)
