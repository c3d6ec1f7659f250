"""The parts of the page that the server typesets. The templates escape all text."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import takewhile
from threading import Lock

from markupsafe import Markup

from ...auditing.showing import details_html, typeset
from ...checking.library import SHEET_MARK
from ...checking.outline import Context, stated
from ...faults import InputError
from ...language.documents.drafts import read_lines
from ...language.model.claims import Claim, Document, Formula
from ...language.printing.plain_text import to_text
from ...report.document import notation
from ...report.document.claim_blocks import example_of, sentence
from ...report.document.mathml import to_mathml
from ...report.document.model import Line, Row, words
from ...report.document.page import line_html
from ...report.document.rereading import Rereader
from ...report.pictures import pictures_for
from ...report.templates import templates_of
from ...results import StepState
from ..catalogue import Theorem
from ..service import Service
from ..snapshots import ClaimView, LineMark, Snapshot
from . import curves

TEMPLATES = templates_of(__package__)
TEMPLATES.filters |= {"line": lru_cache(maxsize=512)(line_html), "math": to_mathml, "sentence": sentence}
DRAWING = Lock()  # Matplotlib serves one thread at a time


def example_card(name: str, text: str) -> dict[str, str]:
    """An example starts with a comment that says what it shows; a sheet, with its rules."""
    stem = name.rpartition(".")[0].lstrip("0123456789_").replace("_", " ").capitalize()
    lines = [
        line.removeprefix("# ") for line in takewhile(lambda line: line.startswith("#"), text.split("\n"))
    ]
    if text.startswith(SHEET_MARK):
        return {
            "name": name,
            "title": stem,
            "about": f"A sheet of {lines[1].count(',') + 1} exercises.",
            "kind": "sheet",
        }
    return {"name": name, "title": stem, "about": lines[0], "kind": "example"}


def at_the_cursor(snapshot: Snapshot, line: int, is_typing: bool) -> Markup:
    view = snapshot.claim_at(line)
    if found := snapshot.findings_at(line):
        links = [(link, typeset(link.text, link.latex), details_html(link)) for link in found]
        return Markup(TEMPLATES.get_template("links.html").render(links=links))
    if view is None:
        claims = [(one.entry.claim.name, snapshot.marks[one.first]) for one in snapshot.claims]
        suspects = [mark for mark in snapshot.marks.values() if mark.kind == "suspect"]
        outline = TEMPLATES.get_template("outline.html")
        return Markup(outline.render(claims=claims, is_audited=bool(snapshot.links), suspects=suspects))
    claim, result = view.claim or _head_of(snapshot, view), view.result if view.is_final else None
    reread, whole = Rereader(claim, _documents(snapshot)), snapshot.marks[view.first]
    mark = _mark_at(snapshot, view, line)
    if is_typing and mark.may_be_half_typed:
        mark, whole = (one._replace(kind="unfinished", words="unfinished") for one in (mark, whole))
    marks = snapshot.marks | {mark.line: mark}
    example = mark.state.counterexample if mark.state else None
    own = result.counterexample if result else None
    goal, facts = _in_force(view, line)
    step = (
        _step_at(claim, mark.line)
        if example
        else (claim.show, claim.statement.assumptions)
        if claim
        else None
    )
    shown = example or own
    is_proof_read = claim is not None and (claim.unread is None or bool(view.states))
    return Markup(
        TEMPLATES.get_template("cursor.html").render(
            name=view.entry.claim.name,
            whole=whole,
            mark=mark,
            statement=list(notation.statement(claim)) if claim else [],
            rows=[(row, marks.get(row.line)) for row in _rows(claim)] if is_proof_read else [],
            goal=goal and (reread(goal),),
            facts=[_fact(fact, reread) for fact in facts],
            example=shown
            and example_of("Counterexample" if example else "Counterexample to the claim", shown, reread),
            curves=shown and step and curves.curves(step[0].term, step[1], shown),
            size=(curves.WIDTH, curves.HEIGHT),
            hint=result.hint if result and not result.as_expected() else None,
            found=result and result.found_proof,
            notes=(*result.argument, *result.notes) if result else (),
        )
    )


def pictures(snapshot: Snapshot, line: int, timeout: float) -> Markup:
    """Of the false step at the cursor, or else of the claim. These take a while to draw."""
    view = snapshot.claim_at(line)
    if view is None or (claim := view.claim) is None:
        return Markup()
    mark = _mark_at(snapshot, view, line)
    if mark.kind == "false" and (step := _step_at(claim, mark.line)):
        claim = replace(claim, show=step[0], proof=None)
    found = pictures_for(claim, timeout)
    with DRAWING:
        figure = Markup("<figure>{}<figcaption>{}</figcaption></figure>")
        return Markup().join(figure.format(Markup(picture.svg()), picture.caption) for picture in found)


def theorems(found: Sequence[Theorem], service: Service) -> Markup:
    cards, chapters = [], {path: service.bundled(path) for path in {theorem.path for theorem in found}}
    for theorem in found:
        claim = chapters[theorem.path].named[theorem.name].claim
        statement = list(notation.statement(claim)) if isinstance(claim, Claim) else []
        cards.append((theorem, service.catalogue.chapters[theorem.chapter], statement))
    return Markup(TEMPLATES.get_template("theorems.html").render(cards=cards))


def _documents(snapshot: Snapshot) -> list[Document]:
    source = snapshot.source
    return [source.document, *(used.document for used in dict.fromkeys(source.used.values()))]


def _head_of(snapshot: Snapshot, view: ClaimView) -> Claim | None:
    """The statement, where not even the first step can be read."""
    head = takewhile(lambda row: row.code.split()[:1] != ["proof"], view.lines)
    with suppress(InputError):
        claims = read_lines(head, str(snapshot.source.path), _documents(snapshot)).claims
        return next((claim for claim in claims if isinstance(claim, Claim)), None)
    return None


def _rows(claim: Claim | None) -> Iterator[Row]:
    if claim is not None:
        unread = claim.unread and claim.unread[1].line
        rows = notation.ProofSetter(claim, words, lambda _: False).rows(claim.proof or ())
        yield from (row for row in rows if row.line != unread)


def _mark_at(snapshot: Snapshot, view: ClaimView, line: int) -> LineMark:
    """On a line of the head, the claim's own; or that of the fault there."""
    return snapshot.marks.get(line) or snapshot.marks[view.first]


def _step_at(claim: Claim | None, line: int) -> tuple[Formula, Context] | None:
    steps = stated(claim.proof or (), claim.show.term, claim.statement.assumptions) if claim else ()
    return next((step for step in steps if step[0].place.line == line), None)


def _in_force(view: ClaimView, line: int) -> tuple[str, Sequence[str]]:
    """The goal and the facts for a step on this line. Nothing above the proof."""
    if not any(row.code.split()[:1] == ["proof"] for row in view.lines if row.number <= line):
        return "", ()
    known = [state for state in view.states if state.goal]
    state: StepState | None = next(
        (state for state in known if state.line >= line and state.outcome != "opens"), None
    )
    opened = next((state for state in reversed(known) if state.line <= line), None)
    if opened is not None and opened.outcome == "opens":
        state = opened
    if (state := state or (known[-1] if known else None)) is not None:
        return state.goal, state.facts
    if (claim := view.claim) is None:
        return "", ()
    return to_text(claim.show.term), ()


def _fact(text: str, reread: Rereader) -> tuple[str, Line]:
    named = re.fullmatch(r"([\w']+): (.*)", text)
    return (named[1], (reread(named[2]),)) if named else ("", (reread(text),))
