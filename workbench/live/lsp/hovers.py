"""What is shown under the cursor. It is laid out as in the terminal, and is never markup."""

from __future__ import annotations

import re
from collections.abc import Sequence
from io import StringIO

from lsprotocol import types
from rich.console import Console

from ...auditing.showing import write_finding
from ...report.claims_text import write_claim, write_counterexample
from ...report.text import harmless, write
from ..names import Name
from ..snapshots import Snapshot

_WIDTH = 88
_INDENT, _LABEL_WIDTH = 4, len("counterexample: ")


def verbatim(text: str, formats: Sequence[types.MarkupKind] | None) -> types.MarkupContent:
    """In Markdown, within a fence that nothing in the text can close."""
    text = "\n".join(map(harmless, text.split("\n")))
    if types.MarkupKind.Markdown not in (formats or ()):
        return types.MarkupContent(types.MarkupKind.PlainText, text)
    fence = "`" * max([2, *map(len, re.findall("`+", text))]) + "`"
    return types.MarkupContent(types.MarkupKind.Markdown, f"{fence}text\n{text}\n{fence}")


def name_text(name: Name) -> str:
    return f"{name.kind} {name.text}\n{name.detail}"


def state_text(snapshot: Snapshot, line: int) -> str | None:
    """Of the step that holds this line or ends above it; in a claim's head, of the claim; or of an audit."""
    view, page = snapshot.claim_at(line), StringIO()
    console = Console(file=page, width=_WIDTH, color_system=None, markup=False, emoji=False, highlight=False)
    for link in snapshot.findings_at(line):
        write_finding(console, link, f"line {line}")
    if view is None or page.getvalue():
        return page.getvalue().rstrip() or None
    result = view.result if view.is_final else None

    def detail(label: str, text: str) -> None:
        write(console, text, (label and f"{label}:").ljust(_LABEL_WIDTH), _INDENT)

    marks = (snapshot.marks.get(number) for number in range(min(line, view.last), view.first, -1))
    mark = next(filter(None, marks), None)
    if mark is None or mark.state is None or (mark.line != line and mark.kind == "unread"):
        if result is None:
            return "waiting"
        write_claim(console, result, strict=False, verbose=False, in_file=False)
        return page.getvalue().rstrip()
    state = mark.state
    write(console, state.formula, f"line {mark.line}, {mark.words}: ")
    if mark.message:
        detail("why", mark.message)
    write_counterexample(console, "counterexample", state.counterexample)
    if result and result.hint and result.place and result.place.line == mark.line:
        detail("try", result.hint)
    if state.goal:
        detail("goal", state.goal)
    for index, fact in enumerate(state.facts):
        detail("" if index else "facts", fact)
    return page.getvalue().rstrip()
