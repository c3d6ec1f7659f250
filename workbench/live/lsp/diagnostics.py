"""The marks of a snapshot as diagnostics: one for each fault, where it is."""

from __future__ import annotations

from collections.abc import Iterator

from lsprotocol import types
from lsprotocol.types import DiagnosticSeverity as Severity

from ...auditing.showing import details
from ...checking.library import SHEET_MARK
from ...language.documents.extracts import UNCHECKED
from ...report.text import harmless
from ...results import ClaimResult
from ..sections import code_span
from ..snapshots import ClaimView, Kind, LineMark, Snapshot
from .buffers import Buffer

_SEVERITIES: dict[Kind, Severity] = {
    "false": Severity.Error,
    "not established": Severity.Error,
    "unread": Severity.Error,
    "unknown": Severity.Warning,
    "suspect": Severity.Warning,
}


def diagnostics(buffer: Buffer, snapshot: Snapshot) -> list[types.Diagnostic]:
    found = [item for view in _views(snapshot) for item in _of_claim(buffer, snapshot, view)]
    found += (*_of_sheet(buffer, snapshot), *_of_audit(buffer, snapshot))
    # A faulty definition is the fault of each claim that uses it.
    unique: dict[tuple[int, str | int | None], types.Diagnostic] = {}
    for item in found:
        unique.setdefault((item.range.start.line, item.code), item)
    return sorted(unique.values(), key=lambda item: item.range.start.line)


def _views(snapshot: Snapshot) -> list[ClaimView]:
    """What the reader cannot follow in a document without claims is none of our business."""
    if snapshot.source.extract.blocks or snapshot.source.path.suffix.lower() == ".wb":
        return list(snapshot.claims)
    return [v for v in snapshot.claims if v.entry.claim.name == UNCHECKED or "{workbench}" in snapshot.text]


def _of_claim(buffer: Buffer, snapshot: Snapshot, view: ClaimView) -> Iterator[types.Diagnostic]:
    result, marks = view.result if view.is_final else None, snapshot.marks
    is_meant = view.entry.claim.expect not in (None, "proved", "conditional")
    if is_meant and (result is None or result.as_expected()):
        return
    steps = [marks[row.number] for row in view.lines[1:] if row.number in marks]
    bad = [mark for mark in steps if mark.kind in _SEVERITIES or mark.kind == "unfinished"]
    for mark in bad:
        yield _diagnostic(_range(buffer, view, mark.line), mark, _advice(result, mark.line))
    if result is None:
        return
    own, place = marks[view.first], result.place
    head = buffer.range(view.first, *code_span(view.lines[0]))
    if result.mark is not None and result.mark.worth:
        message = own.words + f": {own.message}" * bool(own.message and not bad)
        yield _diagnostic(
            head, own._replace(kind="holds" if bad else own.kind, message=message, words="mark")
        )
    elif own.kind == "holds":
        return
    elif result.expect is not None:
        yield _diagnostic(
            head, own._replace(message=f"{result.expect} was expected, but the verdict is {result.verdict}")
        )
    elif result.verdict == "refuted" and all(mark.state for mark in bad):
        yield _diagnostic(head, own._replace(message=f"this claim is {own.message}"))
    elif not bad:
        line = place.line if place and place.file == str(buffer.path) else view.first
        if line != view.first and line in marks and marks[line].kind == "waiting":
            own = own._replace(kind="waiting", words="waiting", message=marks[line].message or own.message)
        elif place and place.file != str(buffer.path):
            own = own._replace(message=f"{place.file}:{place.line}: {own.message}")
        own = own._replace(message=own.message.removeprefix(f"line {line}: "))
        yield _diagnostic(_range(buffer, view, line), own, _advice(result, line))


def _of_sheet(buffer: Buffer, snapshot: Snapshot) -> Iterator[types.Diagnostic]:
    """On its first line: the total, and what concerns no claim of the text."""
    if snapshot.points is None and not snapshot.unplaced:
        return
    line = next((n for n, row in enumerate(buffer.rows, 1) if SHEET_MARK in row), 1)
    row = buffer.rows[line - 1]
    span = buffer.range(line, max(row.find(SHEET_MARK), 0), len(row))
    if snapshot.is_done and (points := snapshot.points):
        results = (*snapshot.unplaced, *(view.result for view in snapshot.claims))
        is_open = any(result and result.mark and result.mark.points is None for result in results)
        total = f"The mark is {'at least ' * is_open}{points[0]:g} of {points[1]:g}."
        yield _diagnostic(span, LineMark(line, "holds", "total", total))
    for result in snapshot.unplaced:
        if not result.as_expected():
            kind: Kind = "unfinished" if result.mark and result.mark.status == "missing" else "unread"
            yield _diagnostic(span, LineMark(line, kind, result.name, result.message))


def _of_audit(buffer: Buffer, snapshot: Snapshot) -> Iterator[types.Diagnostic]:
    for line, link in snapshot.links:
        if link is not None and link.status == "suspect":
            row, mark = buffer.rows[line - 1], LineMark(line, "suspect", "suspect", link.reason)
            span = buffer.range(line, len(row) - len(row.lstrip()), len(row))
            said = (
                f"{label}: {text}" for label, text in details(link) if label in ("counterexample", "repair")
            )
            yield _diagnostic(span, mark, tuple(said))


def _advice(result: ClaimResult | None, line: int) -> tuple[str, ...]:
    """It is about the first fault."""
    if result is None or result.place is None or result.place.line != line:
        return ()
    meant = tuple(note for note in result.notes if "Did you mean" in note)
    return (*meant, result.hint) if result.hint else meant


def _range(buffer: Buffer, view: ClaimView, line: int) -> types.Range:
    place = view.result.place if view.result else None
    if place is not None and place.width and (place.file, place.line) == (str(buffer.path), line):
        return buffer.range(line, place.column - 1, place.column - 1 + place.width)
    row = next((row for row in view.lines if row.number == line), view.lines[0])
    return buffer.range(row.number, *code_span(row))


def _diagnostic(span: types.Range, mark: LineMark, advice: tuple[str, ...] = ()) -> types.Diagnostic:
    message = "\n".join(map(harmless, (mark.message or mark.words, *advice)))
    severity = _SEVERITIES.get(mark.kind, Severity.Information)
    return types.Diagnostic(span, message, severity, code=mark.words, source="workbench")
