"""From an instructor's proved claims to a sheet, a solution and hints."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from textwrap import indent

from ..checking.library import Entry, Source, bundled_folder
from ..checking.runner import Run
from ..faults import InputError
from ..kernel.statement import Statement
from ..language.model.setting import has_probability
from ..language.syntax.names import canonical
from ..results import Mark
from ..runtime.pool import default_jobs, run_limited
from .gaps import leave_out
from .marks import Attachment, Exercise, Scheme
from .passages import GAP, Passage, joined, passages
from .rules import Rules, copy_of
from .sheets import Sheet, find_entry, needs, open_source, proved_outcomes, read_sheet, readable
from .workers import mark_works

_ADVICE = f"# Replace each {GAP}, and try your work with `workbench check`. Leave the statements as they are."


def make_exercise(
    path: Path,
    wanted: Sequence[str],
    reasons: bool,
    allow: Sequence[str],
    large_steps: bool,
    scheme: Scheme,
    timeout: float,
) -> Exercise:
    text, source = open_source(path)
    chosen = _chosen(source, wanted)
    proved_outcomes([source.named[name] for name in chosen], timeout)
    named = [name for exercise in chosen for name in needs(source.named[exercise]) if name not in chosen]
    rules = Rules(tuple(chosen), tuple(dict.fromkeys((*named, *allow))), large_steps).under(scheme)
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
    found = _found_proofs([source.named[name] for name in chosen], timeout)
    searched = [
        _assembled(rules.header, parts, whole | {name: f"{joined(claims[name].head)}\n{proof}"})
        for name, proof in found.items()
    ]
    works = [(Attachment("", text.encode()),) for text in (solution, skipped, *searched)]
    full, lazy, *copied = mark_works(sheet, works, timeout, default_jobs())
    warnings = [*_about_grading(sheet, full, lazy, timeout)]
    warnings += (
        f"The search prints a proof of {name} that earns credit. Students can copy it from another file."
        for name, marks in zip(found, copied, strict=True)
        if any(mark.claim == name and mark.status == "correct" for mark in marks)
    )
    warnings += _about_files(sheet, source, printed)
    hints = tuple((name, gaps.hints) for name, gaps in gapped.items())
    return Exercise(sheet_text + copy_of(sheet_text), solution + copy_of(sheet_text), hints, tuple(warnings))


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


def _found_proofs(entries: Sequence[Entry], timeout: float) -> dict[str, str]:
    """What `check` prints for these claims if their proofs are deleted. Only probabilities get a proof."""
    bare = []
    for entry in entries:
        if has_probability((claim := readable(entry.claim)).show.term):
            marked = claim.marked and replace(claim.marked, proof=None)
            bare.append(replace(entry, claim=replace(claim, proof=None, draws=(), marked=marked)))
    results = Run(bare, timeout, default_jobs()).results()
    return {result.name: indent(result.found_proof, "  ") for result in results if result.found_proof}


def _about_grading(
    sheet: Sheet, solution: Sequence[Mark], skipped: Sequence[Mark], timeout: float
) -> Iterator[str]:
    for claim, full, lazy in zip(sheet.claims.values(), solution, skipped, strict=True):
        if full.status != "correct":
            advice = " Split that step, or pass --large-steps." if full.status == "large" else ""
            yield f"The solution of {full.claim} fails at `{full.step}`: {full.message}.{advice}"
        if lazy.status == "correct":
            yield f"{lazy.claim} earns credit with its gaps left empty. Leave out more."
        if not sheet.large_steps and run_limited(_is_plain, (claim.statement,), timeout):
            yield f"{full.claim} is plain algebra, so the grader cannot always tell a proof from padding."


def _is_plain(statement: Statement) -> bool:
    from ..search.facts import assuming
    from ..search.methods.plain import plainly

    return (
        plainly(statement.conclusion, assuming((), *statement.assumptions), with_identities=False) is not None
    )


def _about_files(sheet: Sheet, source: Source, printed: Sequence[str]) -> Iterator[str]:
    if printed:
        yield f"The sheet shows the proof of {', '.join(printed)}. Name a claim to make it an exercise."
    bundled = bundled_folder().resolve()
    beside = [used.path.name for used in source.used.values() if used.path.resolve().parent != bundled]
    if files := sorted({*beside, *sheet.tables}):
        yield f"Keep {', '.join(files)} beside the sheet, and hand out a copy with it."
