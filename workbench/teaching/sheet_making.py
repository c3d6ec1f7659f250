"""From an instructor's proved claims to a sheet, a solution and hints."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from ..checking.library import Source, bundled_folder
from ..faults import InputError
from ..language.syntax.names import canonical
from .gaps import leave_out
from .marks import Attachment, Exercise
from .passages import GAP, Passage, joined, passages
from .rules import Rules
from .sheets import Sheet, find_entry, needs, open_source, proved_outcomes, read_sheet, readable
from .workers import mark_works

_ADVICE = f"# Replace each {GAP}, and try your work with `workbench check`. Leave the statements as they are."


def make_exercise(
    path: Path, wanted: Sequence[str], reasons: bool, allow: Sequence[str], large_steps: bool, timeout: float
) -> Exercise:
    text, source = open_source(path)
    chosen = _chosen(source, wanted)
    proved_outcomes([source.named[name] for name in chosen], timeout)
    named = [name for exercise in chosen for name in needs(source.named[exercise]) if name not in chosen]
    rules = Rules(tuple(chosen), tuple(dict.fromkeys((*named, *allow))), large_steps)
    printed = _printed(source, rules)
    parts = passages(text, str(path))
    claims = {part.name: part for part in reversed(parts) if part.kind == "claim"}
    whole = {name: joined(claims[name].rows) for name in (*printed, *chosen)}
    gapped = {
        name: leave_out(claims[name], readable(source.named[name].claim), steps, reasons)
        for name, steps in chosen.items()
    }
    solution = _assembled(rules.header, parts, whole)
    sheet_text = _assembled(
        f"{rules.header}\n{_ADVICE}", parts, whole | {name: gaps.text for name, gaps in gapped.items()}
    )
    skipped = _assembled(rules.header, parts, whole | {name: gaps.skipped for name, gaps in gapped.items()})
    sheet = read_sheet(sheet_text, source, timeout)
    for name, claim in sheet.claims.items():
        if claim.statement != readable(source.named[name].claim).statement:
            raise InputError(f"{name} reads differently outside {path}; write it without the file's macros")
    warnings = (*_about_grading(sheet, solution, skipped, timeout), *_about_files(sheet, source, printed))
    hints = tuple((name, gaps.hints) for name, gaps in gapped.items())
    return Exercise(sheet_text, solution, hints, warnings)


def _chosen(source: Source, wanted: Sequence[str]) -> dict[str, set[int]]:
    """The exercises in the file's order, each with the numbers of the steps to leave out."""
    chosen: dict[str, set[int]] = {}
    for word in wanted:
        if (match := re.fullmatch(r"([^:]+)(?::([0-9]{1,4}(?:,[0-9]{1,4})*))?", word)) is None:
            raise InputError(f"{word} is neither a claim's name nor a name with steps, such as tail:2,3")
        entry = find_entry(source, match[1])
        if entry.source is not source or readable(entry.claim).proof is None:
            raise InputError(f"{match[1]} has no written proof in {source.path}, so it cannot be an exercise")
        chosen.setdefault(match[1], set()).update(map(int, match[2].split(",") if match[2] else ()))
    for entry in () if wanted else source.entries:
        if entry.claim.expect in (None, "proved") and readable(entry.claim).proof is not None:
            chosen[entry.claim.name] = set()
    if not chosen:
        raise InputError(f"no claim in {source.path} has a written proof")
    return dict(sorted(chosen.items(), key=lambda item: source.named[item[0]].position))


def _printed(source: Source, rules: Rules) -> list[str]:
    """The file's own claims that stand on the sheet with their proofs, for the exercises to name."""
    names = [name for name in rules.allowed if name in source.named and name not in rules.exercises]
    for name in names:
        for other in needs(source.named[name]):
            if other in rules.exercises:
                raise InputError(f"{name} rests on the exercise {other}; make {name} an exercise too")
            if other in source.named and other not in names:
                names.append(other)
    return names


def _assembled(header: str, parts: Sequence[Passage], claims: Mapping[str, str]) -> str:
    """A class or definition is kept only if the text mentions it: one that only a proof uses is a secret."""
    texts = {
        index: claims[part.name] if part.kind == "claim" else joined(part.rows)
        for index, part in enumerate(parts)
        if part.kind == "use" or (part.kind == "claim" and part.name in claims)
    }
    for _ in parts:
        words = {canonical(word) for word in re.findall(r"[^\W\d][\w']*", "\n".join(texts.values()))}
        texts |= {
            index: joined(part.rows)
            for index, part in enumerate(parts)
            if part.kind in ("class", "define") and canonical(part.name) in words
        }
    return "\n\n".join([header, *(texts[index] for index in sorted(texts))]) + "\n"


def _about_grading(sheet: Sheet, solution: str, skipped: str, timeout: float) -> Iterator[str]:
    marks = mark_works(sheet, [(Attachment("", text.encode()),) for text in (solution, skipped)], timeout, 1)
    for full, lazy in zip(*marks, strict=True):
        if full.status != "correct":
            advice = " Split that step, or pass --large-steps." if full.status == "large" else ""
            yield f"The solution of {full.claim} fails at `{full.step}`: {full.message}.{advice}"
        if lazy.status == "correct":
            yield f"{lazy.claim} earns credit with its gaps left empty. Leave out more."


def _about_files(sheet: Sheet, source: Source, printed: Sequence[str]) -> Iterator[str]:
    if printed:
        yield f"The sheet shows the proof of {', '.join(printed)}. Name a claim to make it an exercise."
    bundled = bundled_folder().resolve()
    beside = [used.path.name for used in source.used.values() if used.path.resolve().parent != bundled]
    if files := sorted({*beside, *sheet.tables}):
        yield f"Keep {', '.join(files)} beside the sheet, and hand out a copy with it."
