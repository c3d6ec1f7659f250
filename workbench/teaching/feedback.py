"""What a student is told: each mark, and every bad step with its counterexample."""

from __future__ import annotations

import io
from functools import lru_cache

from rich.console import Console

from ..report.claims_text import write_counterexample
from ..report.text import harmless
from ..results import BadLine, Counterexample, Mark
from .marks import Graded, plain_number

_WIDTH = 100


def feedback_text(graded: Graded) -> str:
    so_far = "" if graded.is_decided else " so far; your teacher will mark what is undecided"
    lines = [f"{graded.label}: {graded.score} of {graded.out_of}{so_far}", *graded.notes]
    parts = ["".join(f"{harmless(line)}\n" for line in lines)]
    for mark in graded.marks:
        points = (
            "" if mark.points is None else f" ({plain_number(mark.points)} of {plain_number(mark.worth)})"
        )
        parts.append(f"{harmless(mark.claim)}: {mark.status}{points}\n{reasons(mark, graded)}")
    return "\n".join(parts)


def reasons(mark: Mark, graded: Graded) -> str:
    if mark.status == "correct":
        return ""
    lines = bad_lines(mark)
    parts = [] if any(bad.message in mark.message for bad in lines) else [_line(mark.message)]
    for bad in lines:
        is_plain = not bad.file or graded.files in ((), (bad.file,))
        parts += (
            _line(f"{'' if is_plain else f'{bad.file}, '}line {bad.line}: {bad.step}"),
            # The mark's own message may say more of its first bad line.
            _line(mark.message if bad is lines[0] and bad.message in mark.message else bad.message),
            _shown(bad.counterexample),
        )
    return "".join(parts)


def _line(text: str) -> str:
    return f"  {harmless(text)}\n"


@lru_cache(maxsize=500)  # many make the same mistake
def _shown(example: Counterexample | None) -> str:
    out = io.StringIO()
    console = Console(file=out, width=_WIDTH, color_system=None, force_terminal=False, force_jupyter=False)
    write_counterexample(console, "counterexample", example)
    return out.getvalue()


def bad_lines(mark: Mark) -> tuple[BadLine, ...]:
    if mark.bad_lines or mark.line is None:
        return mark.bad_lines
    return (BadLine("", mark.line, mark.step or "", mark.message),)
