"""The mark of one proof. This runs in a worker process, since a student's files may hold anything."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

from ..faults import InputError, Place
from ..language.model.claims import Claim
from ..language.printing.plain_text import statement_text
from ..results import BadLine, ClaimResult, Mark, Status
from .judging import Judge, Judgement
from .marks import Work
from .reading import Block, blocks_in
from .sheets import Sheet
from .submission import Excerpt, Submission

_VERDICTS: dict[Status, str] = {"wrong": "rejected", "forbidden": "rejected", "unreadable": "error"}


def mark_work(sheet: Sheet, work: Work, name: str) -> Mark:
    try:
        blocks = blocks_in(work)
    except InputError as fault:
        return Mark(name, "unreadable", fault.message, worth=sheet.worth(name))
    return _mark(_best_attempt(sheet, blocks, name), name)


def check_blocks(sheet: Sheet, blocks: Sequence[Block], name: str) -> ClaimResult:
    """One claim of a student's own copy of the sheet, with its mark."""
    excerpt = _best_attempt(sheet, blocks, name)
    judge = _judge(excerpt)
    judgement, claim = judge.judgement(name), judge.submission.claims.get(name)
    mark, fault, proved = (
        _mark_of(judgement, judge.submission, excerpt, name),
        judgement.fault,
        judgement.proved,
    )
    failure = "error" if judge.submission.gaps.get(name) else _VERDICTS.get(mark.status, "unknown")
    stated = sheet.claims.get(name, claim)
    place = (
        excerpt.located(claim.place)
        if claim
        else Place(blocks[0].lines[0].file if blocks else sheet.file, 1, 1, 0, "")
    )
    states = ((state, excerpt.origin(state.line)) for state in judgement.states)
    return ClaimResult(
        name,
        place.file,
        place.line,
        statement_text(stated) if isinstance(stated, Claim) else None,
        proved.verdict if proved else failure,
        mark.message,
        rests_on=tuple(sorted(proved.theorem.rests_on)) if proved else (),
        place=excerpt.located(fault.place) if fault and fault.place else None,
        notes=claim.warnings if isinstance(claim, Claim) else (),
        states=tuple(replace(state, line=origin.number) for state, origin in states if origin),
        mark=mark,
    )


def _best_attempt(sheet: Sheet, blocks: Sequence[Block], name: str) -> Excerpt:
    """Of two answers to one exercise, neither order nor the files' names tell which is the draft."""
    last, first = (Excerpt.of(sheet, blocks, name, is_earliest) for is_earliest in (False, True))
    is_better = (
        first != last and _judge(last).judgement(name).fault and not _judge(first).judgement(name).fault
    )
    return first if is_better else last


# In a large class many write the same proof.
@lru_cache(maxsize=500)
def _judge(excerpt: Excerpt) -> Judge:
    return Judge(Submission(excerpt))


def _mark(excerpt: Excerpt, name: str) -> Mark:
    judge = _judge(excerpt)
    return _mark_of(judge.judgement(name), judge.submission, excerpt, name)


def _mark_of(judgement: Judgement, submission: Submission, excerpt: Excerpt, name: str) -> Mark:
    worth = submission.sheet.worth(name)
    if (fault := judgement.fault) is None:
        if failed := sorted(
            {cited for cited, _ in judgement.proved.theorem.cites} if judgement.proved else ()
        ):
            message = f"it follows from {', '.join(failed)}, for which there is no credit"
            return Mark(name, "follows", message, points=worth, worth=worth)
        return Mark(name, "correct", "proved", points=worth, worth=worth)
    lines = []
    for other in sorted(judgement.faults, key=lambda other: other is not fault):
        if other.place is not None:
            place = excerpt.located(other.place)
            lines.append(
                BadLine(place.file, place.line, place.text.strip(), other.message, other.counterexample)
            )
    share = _share(judgement, submission, name)
    points = None if share is None else _plain_number(share * Fraction(worth))
    line, step = (lines[0].line, lines[0].step) if fault.place else (None, None)
    return Mark(name, fault.status, fault.message, line, step, points, worth, tuple(lines))


def _share(judgement: Judgement, submission: Submission, name: str) -> Fraction | None:
    """Of the points, for a proof that has a fault. None if that is not decided."""
    statuses = {fault.status for fault in judgement.faults}
    has_gaps = submission.sheet.gap_credit and name in submission.sheet.steps
    if "undecided" in statuses and (has_gaps or statuses == {"undecided"}):
        return None
    if not (has_gaps and judgement.is_complete):
        return Fraction(0)
    return submission.beside_the_sheet(name).share(
        bad=[fault.place.line for fault in judgement.faults if fault.place],
        false=[fault.place.line for fault in judgement.faults if fault.place and fault.counterexample],
        idle=judgement.idle_lines,
    )


def _plain_number(points: Fraction) -> float:
    return int(points) if points.denominator == 1 else round(float(points), 2)
