"""The hints that can be applied at a stroke, as edits of the text.

A message that quotes a whole line of a claim means that line, so one rule serves all such messages.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from textwrap import indent
from typing import NamedTuple

from ..language.syntax.lines import SourceLine, logical_lines
from ..results import ClaimResult
from .snapshots import ClaimView, Snapshot

_NAMES = re.compile(r"also name (.*) after `by`")
_BUNDLED = re.compile(r"`by (\w+)`, a bundled theorem, after `use (\w+)`")
_QUOTED = re.compile(r"`((?:assume|given) [^`…]+)`")
_ASSUMED = re.compile(r"\bAssume `([^`]+)`")
_NEEDED = re.compile(r"\bneeds (.*?)(?:, which is not known here)?$")
_INVITATIONS = ("Assume that", "Add an assumption", "rule that out after `assume`")
_MEANT = re.compile(r"There is no rule or claim (\w+)\. Did you mean (\w+)\?")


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
    if result is None or not view.is_final or result.mark is not None:
        return []
    line = result.place.line if result.place and view.first <= result.place.line <= view.last else view.first
    found = [*_of_reasons(snapshot, view, result, line)]
    if view.lines[0].code.split()[:1] == ["claim"] and not result.as_expected():
        found += (Fix(f"Write `{text}`", (_head_line(view, text),), line) for text in _head_lines(result))
    if result.found_proof:
        last = view.lines[-1]
        proof = indent(result.found_proof, _margin(view))
        found.append(Fix("Insert the proof that was found", (_append(last, f"\n{proof}", True),), view.first))
    return list(dict.fromkeys(found))


def use_line(snapshot: Snapshot, view: ClaimView, chapter: str) -> tuple[Edit, ...]:
    """What makes a chapter's theorems known to this claim."""
    if any(use.name == chapter for use in snapshot.source.document.uses):
        return ()
    first = view.lines[0]
    margin = first.text[: len(first.text) - len(first.text[first.start :].lstrip())]
    return (Edit(first.number, 0, 0, f"{margin}use {chapter}\n{margin.rstrip()}\n"),)


def _of_reasons(snapshot: Snapshot, view: ClaimView, result: ClaimResult, line: int) -> Iterator[Fix]:
    hint = result.hint or ""
    if match := _NAMES.search(hint):
        names = match[1].replace(" and ", ", ")
        yield from (Fix(f"Add `by {names}`", (edit,), line) for edit in _reason(view, line, names))
    if match := _BUNDLED.search(hint):
        for edit in _reason(view, line, match[1]):
            yield Fix(
                f"Add `by {match[1]}`, from {match[2]}", (*use_line(snapshot, view, match[2]), edit), line
            )
    for wrong, meant in _MEANT.findall(" ".join(result.notes)):
        for row in view.lines:
            if match := re.search(rf"\bby\b.*?\b({wrong})\b", row.text):
                yield Fix(
                    f"Write `{meant}` for `{wrong}`", (Edit(row.number, *match.span(1), meant),), row.number
                )


def _reason(view: ClaimView, line: int, names: str) -> Iterator[Edit]:
    """At the end of the step, which may go on over further lines."""
    rows = list(logical_lines(view.lines))
    index = max((n for n, row in enumerate(rows) if row.place.line <= line), default=0)
    step = [rows[index], *(row for row in rows[index + 1 : index + 2] if row.word == "by")]
    if step[-1].scanned and step[0].word not in ("case", "suppose"):
        has_reason = any(token.means("by") for row in step for token in row.scanned)
        last = next(row for row in view.lines if row.number == step[-1].scanned[-1].place.line)
        yield _append(last, f", {names}" if has_reason else f"  by {names}")


def _append(row: SourceLine, text: str, after_comment: bool = False) -> Edit:
    code = row.text[: row.end]
    end = len((code if after_comment else re.sub(r"\s#.*", "", code)).rstrip())
    return Edit(row.number, end, end, text)


def _head_lines(result: ClaimResult) -> Iterator[str]:
    step = result.failed_step
    message, hint = step.reason if step else result.message, result.hint or ""
    yield from _QUOTED.findall(f"{message} {hint}")
    yield from (f"assume {formula}" for formula in _ASSUMED.findall(hint))
    if any(words in hint for words in _INVITATIONS) and (match := _NEEDED.search(message)):
        yield f"assume {match[1]}"


def _margin(view: ClaimView) -> str:
    """Of the lines of the claim's head, with that of the document around it."""
    row = view.lines[min(1, len(view.lines) - 1)]
    margin = row.text[: len(row.text) - len(row.text[row.start :].lstrip())]
    return margin + "  " * (len(view.lines) == 1)


def _head_line(view: ClaimView, text: str) -> Edit:
    """A `given` takes the place of one that says less. A declaration must come before its first use."""
    words = [row.code.split()[0] for row in view.lines]
    margin = _margin(view)
    if text.startswith("given") and "given" in words:
        row = view.lines[words.index("given")]
        own = row.code.partition("#")[0].strip()
        merged = _merged(own, text)
        return Edit(row.number, row.text.index(own), row.text.index(own) + len(own), merged)
    is_early = text.startswith("given") or " in " in text
    later = (
        n for n, word in enumerate(words) if n and word != "given" and (is_early or word in ("show", "proof"))
    )
    if (index := next(later, None)) is None:
        return _append(view.lines[-1], f"\n{margin}{text}", True)
    return Edit(view.lines[index].number, 0, 0, f"{margin}{text}\n")


def _merged(own: str, wanted: str) -> str:
    """`given H, realizable` and `given finite H` make `given finite H, realizable`."""
    *qualities, last = wanted.split()[1:]
    if last not in ("H", "X"):
        return f"{own}, {wanted.removeprefix('given ')}"
    added = "".join(f"{word} " for word in qualities if word not in own.split())
    return re.sub(r"\b[HX]\b", added + last, own, count=1)
