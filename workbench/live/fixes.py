"""The hints that can be applied at a stroke, as edits of the text.

A message that quotes a whole line of a claim means that line, so one rule serves all such messages.
Each fix is tried on a copy, and offered only if what it writes can be read.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..checking.library import Source
from ..faults import InputError, Place
from ..language.documents.drafts import extract, read_lines
from ..language.model.claims import Claim, Unreadable
from ..language.syntax.lines import SourceLine, logical_lines
from ..language.syntax.typos import nearest
from ..results import ClaimResult
from .sections import code_of, code_span, opening, sections
from .snapshots import ClaimView, Snapshot

_NAMES = re.compile(r"also name (.*) after `by`")
_BUNDLED = re.compile(r"`by (\w+)`, a bundled theorem, after `use (\w+)`")
_QUOTED = re.compile(r"`((?:assume|given) [^`…]+)`")
_ASSUMED = re.compile(r"\bAssume `([^`]+)`")
_NEEDED = re.compile(r"\bneeds (.*?)(?:, which is not known here)?$")
_INVITATIONS = ("Assume that", "Add an assumption", "rule that out after `assume`")
_REALIZABLE = "add `realizable` to `given H`"
_MEANT = re.compile(
    r"(?:There is no rule or claim |^)([\w']+)(?:\.| occurs once .*\.) Did you mean ([\w']+)\?"
)
_UNNAMED = re.compile(r"nothing called ([\w']+) stands")
_MEANT_HERE = re.compile(r"did you mean `([^`]+)`\?")


class Edit(NamedTuple):
    """Replaces a stretch of one line. Lines count from 1, and columns are code points from 0."""

    line: int
    start: int
    end: int
    text: str


class Fix(NamedTuple):
    title: str
    edits: tuple[Edit, ...]
    line: int  # the one that it mends


def fixes_for(snapshot: Snapshot, view: ClaimView) -> list[Fix]:
    """On a sheet the statements are given, and the proofs are the student's to find."""
    result = view.result
    if result is None or not view.is_final or result.mark is not None or opening(view.lines[0])[0] != "claim":
        return []
    place = result.place
    if place is not None and not (place.file == view.lines[0].file and view.first <= place.line <= view.last):
        return []  # the fault is in a definition
    line = place.line if place else view.first
    found = [*_of_spelling(view, result)]
    if not result.as_expected():
        found += _of_reasons(snapshot, view, result, line)
        for text in _head_lines(result):
            found += (Fix(f"Write `{text}`", (edit,), line) for edit in _head_edits(view, text))
    if result.found_proof:
        found.append(Fix("Insert the proof that was found", (_append(view, result.found_proof),), view.first))
    chosen: dict[tuple[str, int], Fix] = {}
    for fix in found:
        if (fix.title, fix.line) not in chosen and _helps(snapshot, view, fix):
            chosen[fix.title, fix.line] = fix
    return list(chosen.values())


def applied(text: str, edits: Iterable[Edit]) -> str:
    """The text keeps its kind of line break."""
    body = text.removeprefix("\ufeff")
    parts = re.split(r"(\r\n|\r|\n)", body)
    for edit in sorted(edits, reverse=True):
        row, written = parts[2 * edit.line - 2], edit.text.replace("\n", parts[1] if parts[1:] else "\n")
        parts[2 * edit.line - 2] = row[: edit.start] + written + row[edit.end :]
    return text.removesuffix(body) + "".join(parts)


def use_line(snapshot: Snapshot, view: ClaimView, chapter: str) -> tuple[Edit, ...]:
    """What makes a chapter's theorems known to this claim."""
    return use_above(snapshot.source, view.lines[0], chapter)


def use_above(source: Source, row: SourceLine, chapter: str) -> tuple[Edit, ...]:
    if any(use.name == chapter for use in source.used):
        return ()
    start, margin = code_span(row)[0], _margin(row)
    return (Edit(row.number, start, start, f"use {chapter}\n{margin.rstrip()}\n{margin}"),)


def _helps(snapshot: Snapshot, view: ClaimView, fix: Fix) -> bool:
    """Whether the claim is read further, or as far as before and about the same things."""
    source, before, text = snapshot.source, view.entry.claim, applied(snapshot.text, fix.edits)
    try:
        parts = sections(extract(text, str(source.path)).lines)
        lines = [
            row for part in parts if part.word != "claim" or part.name == before.name for row in part.lines
        ]
        used = [other.document for other in dict.fromkeys(source.used.values())]
        claims = read_lines(lines, str(source.path), used).claims
    except (InputError, RecursionError):
        return False
    after = next((claim for claim in claims if claim.name == before.name), None)
    if after is None or text == snapshot.text:
        return False
    old, new = _fault(before), _fault(after)
    if new is not None:
        is_in_old_line = new.place is not None and any(row.text == new.place.text for row in view.lines)
        return old is not None and old.message != new.message and is_in_old_line
    if isinstance(before, Claim) and isinstance(after, Claim) and fix.title.startswith("Write `assume"):
        # A condition on a bound variable, or on none, would say something else in the head of the claim.
        known = {variable.name for part in before.statement.parts for variable in part.free}
        added = set(after.statement.assumptions) - set(before.statement.assumptions)
        return old is not None or all(part.free and {v.name for v in part.free} <= known for part in added)
    return True


def _fault(claim: Claim | Unreadable) -> InputError | None:
    if isinstance(claim, Unreadable):
        return claim.fault
    return None if claim.unread is None else InputError(*claim.unread)


def _of_spelling(view: ClaimView, result: ClaimResult) -> Iterator[Fix]:
    if result.place and (match := _MEANT_HERE.search(result.message)):
        yield _respelt(result.place, match[1])
    meant = {match[1]: match[2] for note in result.notes if (match := _MEANT.match(note))}
    for state in result.failed_steps:
        openings = (opening(row) for row in view.lines if row.number < state.line)
        steps = [name for word, name in openings if word in ("have", "cite")]
        meant |= {wrong: near for wrong in _UNNAMED.findall(state.reason) if (near := nearest(wrong, steps))}
    for row in logical_lines(view.lines[1:] if meant else ()):
        yield from (_respelt(token.place, meant[token.text]) for token in row.scanned if token.text in meant)


def _respelt(place: Place, meant: str) -> Fix:
    start, end = place.column - 1, place.column - 1 + place.width
    return Fix(
        f"Write `{meant}` for `{place.text[start:end]}`", (Edit(place.line, start, end, meant),), place.line
    )


def _of_reasons(snapshot: Snapshot, view: ClaimView, result: ClaimResult, line: int) -> Iterator[Fix]:
    hint = result.hint or ""
    if match := _NAMES.search(hint):
        names = match[1].replace(" and ", ", ")
        yield from (Fix(f"Add `by {names}`", (edit,), line) for edit in _reason(view, line, names))
    # A claim of this file hides a bundled one of its name.
    if (match := _BUNDLED.search(hint)) and match[1] not in snapshot.source.named:
        for edit in _reason(view, line, match[1]):
            yield Fix(
                f"Add `by {match[1]}`, from {match[2]}", (*use_line(snapshot, view, match[2]), edit), line
            )


def _reason(view: ClaimView, line: int, names: str) -> Iterator[Edit]:
    """At the end of the step, which may go on over further lines."""
    rows = list(logical_lines(view.lines))
    index = max((n for n, row in enumerate(rows) if row.place.line <= line), default=0)
    step = [rows[index], *(row for row in rows[index + 1 : index + 2] if row.word == "by")]
    if step[-1].scanned and step[0].word not in ("case", "suppose"):
        has_reason = any(token.means("by") for row in step for token in row.scanned)
        last = next(row for row in view.lines if row.number == step[-1].scanned[-1].place.line)
        end = code_span(last)[1]
        yield Edit(last.number, end, end, f", {names}" if has_reason else f"  by {names}")


def _head_lines(result: ClaimResult) -> Iterator[str]:
    step = result.failed_step
    message, hint = step.reason if step else result.message, result.hint or ""
    yield from _QUOTED.findall(f"{message} {hint}".replace(_REALIZABLE, "`given realizable`"))
    yield from (f"assume {formula}" for formula in _ASSUMED.findall(hint))
    if any(words in hint for words in _INVITATIONS) and (match := _NEEDED.search(message)):
        yield f"assume {match[1]}"


def _margin(row: SourceLine) -> str:
    """Its indentation, with the marks of a quotation but without a `\\begin` before it."""
    before = row.text[: code_span(row)[0]]
    return before[row.start :] if before.strip().strip("> \t\xa0") else before


def _head_margin(view: ClaimView) -> str:
    return _margin(view.lines[1]) if view.lines[1:] else _margin(view.lines[0]) + "  "


def _append(view: ClaimView, text: str) -> Edit:
    """Below the claim. A comment stays on its line, and an `\\end` stays last."""
    row = view.lines[-1]
    end = len(
        row.text[: row.end if row.text.startswith("\\end", row.end or len(row.text)) else None].rstrip()
    )
    return Edit(row.number, end, end, "".join(f"\n{_head_margin(view)}{line}" for line in text.splitlines()))


def _head_edits(view: ClaimView, text: str) -> Iterator[Edit]:
    """The best place first. A `given` joins one that says less, and a declaration precedes its first use."""
    givens = [row for row in view.lines if opening(row)[0] == "given"]
    if text.startswith("given") and givens:
        row = next((row for row in givens if re.search(r"\b[HX]\b", code_of(row))), givens[0])
        yield Edit(row.number, *code_span(row), _merged(code_of(row), text))
        return
    first = [row for row in view.lines[1:] if opening(row)[0] != "given"][:1]
    last = [row for row in view.lines[1:] if opening(row)[0] in ("show", "proof")][:1]
    is_early = re.match(r"given|assume \S+ in ", text)
    for row in (*first, *last) if is_early else (*last, *first):
        start = code_span(row)[0]
        yield Edit(row.number, start, start, f"{text}\n{_margin(row)}")


def _merged(own: str, wanted: str) -> str:
    """`given H, realizable` and `given finite H` make `given finite H, realizable`."""
    *qualities, last = wanted.split()[1:]
    if last not in ("H", "X") or not re.search(r"\b[HX]\b", own):
        return own if last in re.findall(r"\w+", own) else f"{own}, {wanted.removeprefix('given ')}"
    added = "".join(f"{word} " for word in qualities if word not in own.split())
    return re.sub(r"\b[HX]\b", lambda match: added + ("H" if last == "H" else match[0]), own, count=1)
