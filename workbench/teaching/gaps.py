"""Leaving out a proof, some of its steps or its reasons, and the hints that give them back."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from ..checking.outline import references
from ..faults import InputError
from ..language.model.claims import Claim
from ..language.syntax.tokens import RELATIONS
from .passages import GAP, Passage, Row, joined

_REASON = re.compile(r"\s*(?<![\w'])by(?![\w']).*", re.DOTALL)


@dataclass(frozen=True)
class Gapped:
    text: str
    skipped: str  # what is left if the gaps are deleted, not filled
    hints: tuple[str, ...]


def leave_out(passage: Passage, claim: Claim, steps: Collection[int], reasons: bool) -> Gapped:
    """With no `steps` and no `reasons`, the whole proof goes."""
    rows, head = steps_of(passage), joined((*passage.head, passage.proof[0]))
    numbered = [index for index in range(len(rows)) if _is_step(rows, index)]
    if wrong := [number for number in steps if not 1 <= number <= len(numbered)]:
        raise InputError(f"the proof of {claim.name} has steps 1 to {len(numbered)}, and no step {wrong[0]}")
    if not steps and not reasons:
        names = ", ".join(dict.fromkeys(reference.name for reference in references(claim.proof or ())))
        plan = f"One proof has {len(numbered)} step(s) and names {names or 'no rule or theorem'}."
        starts = (f"It begins:\n{joined(rows[: index + 1])}" for index in numbered[:-1])
        return Gapped(f"{head}\n{_margin(rows[0])}{GAP}", head, (plan, *starts))
    shown, skipped, hints = [head], [head], []
    for index, row in enumerate(rows):
        number = numbered.index(index) + 1 if index in numbered else 0
        bare = without_reason(row.text)
        reason = " ".join(row.text[len(bare) :].split())
        if number in steps:
            shown.append(_blank(row))
            hints += [f"Step {number} goes {reason}."] if reason else []
            hints.append(f"Step {number} is:\n{row.text}")
        elif reasons and reason:
            shown.append(f"{bare}  by {GAP}")
            skipped.append(bare)
            hints.append(f"Step {number} goes {reason}.")
        else:
            shown.append(row.text)
            skipped.append(row.text)
    return Gapped("\n".join(shown), "\n".join(skipped), tuple(hints))


def without_reason(text: str) -> str:
    return _REASON.sub("", text)


def steps_of(passage: Passage) -> list[Row]:
    """The rows below `proof`, each with its reason."""
    whole: list[Row] = []
    for row in passage.proof[1:]:
        if row.line.word == "by" and whole:
            whole[-1] = Row(whole[-1].line, f"{whole[-1].text}\n{row.text}")
        else:
            whole.append(row)
    return whole


def is_link(row: Row) -> bool:
    """A row with a gap has no tokens, and so is told by its text."""
    tokens = row.line.scanned
    return tokens[0].means(*RELATIONS) if tokens else row.text.lstrip()[0] in "<>=≤≥"


def _is_step(rows: Sequence[Row], index: int) -> bool:
    """A `let` or a `draw` is none, and nor is the line that only starts a chain."""
    row = rows[index]
    starts_chain = not is_link(row) and any(map(is_link, rows[index + 1 : index + 2]))
    return not row.line.only_names and not (starts_chain and not _REASON.search(row.text))


def _margin(row: Row) -> str:
    return row.text[: len(row.text) - len(row.text.lstrip())]


def _blank(row: Row) -> str:
    """A step's name stays, since later steps use it."""
    if is_link(row):
        return f"{_margin(row)}{row.line.scanned[0].text} {GAP}"
    label = re.match(r"\s*have\s+[\w']+\s*:", row.text)
    return f"{label.group()} {GAP}" if label else _margin(row) + GAP
