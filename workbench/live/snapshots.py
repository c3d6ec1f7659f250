"""What is known of one version of a text: its claims, their results so far, and a mark for each step."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby, takewhile
from operator import itemgetter
from typing import Literal, NamedTuple

from ..auditing.findings import Finding
from ..checking.library import Entry, Source
from ..checking.outline import stated
from ..language.documents.drafts import STRAY
from ..language.model.claims import Cases, Chain, Cite, Claim, Have, Step
from ..language.syntax.lines import SourceLine
from ..language.syntax.names import FILE_WORDS
from ..results import ClaimResult, StepState

# `unread` is a line that cannot be read or is undefined, and `unfinished` a proof that stops short.
Kind = Literal[
    "holds", "false", "not established", "waiting", "cited", "unread", "unfinished", "unknown",
    "suspect", "open", "definition",  # only of an audit
]  # fmt: skip
_OF_STEPS: dict[str, Kind] = {
    "holds": "holds",
    "opens": "holds",
    "cited": "cited",
    "false": "false",
    "not established": "not established",
    "undecided": "waiting",
    "error": "unread",
}
_OF_VERDICTS: dict[str, Kind] = {
    "proved": "holds",
    "conditional": "cited",
    "refuted": "false",
    "rejected": "not established",
    "unknown": "unknown",
    "error": "unread",
}
_OF_STATUSES: dict[str, Kind] = {
    "missing": "unfinished",
    "large": "not established",
    "changed": "not established",
}
_UNPROVED = re.compile(r"^(\S+) is not established: its verdict is")
_NO_STEPS = re.compile(r"this \S+ has no steps;")
_WORST_FIRST: tuple[Kind, ...] = ("unread", "false", "not established", "waiting", "cited", "holds")
_WORST_STATUS_FIRST = ("suspect", "unread", "open", "holds", "definition")


class LineMark(NamedTuple):
    line: int
    kind: Kind
    words: str  # the kind or the verdict, as a user is told it
    message: str = ""
    state: StepState | None = None

    @property
    def may_be_half_typed(self) -> bool:
        """It cannot be read, or has a name after `by` that stands for nothing."""
        return self.kind == "unread" or self.message.startswith("nothing called ")


@dataclass(frozen=True)
class ClaimView:
    """A claim, or a fault outside any. Until it `is_final`, only the states of its result count."""

    entry: Entry
    lines: tuple[SourceLine, ...]  # as far as they are not blank
    result: ClaimResult | None = None
    is_final: bool = False

    @property
    def first(self) -> int:
        return self.lines[0].number

    @property
    def last(self) -> int:
        return self.lines[-1].number

    @property
    def claim(self) -> Claim | None:
        """As far as it can be read."""
        claim = self.entry.claim
        return claim if isinstance(claim, Claim) else claim.readable_part

    @property
    def states(self) -> tuple[StepState, ...]:
        return self.result.states if self.result else ()


@dataclass(frozen=True)
class Snapshot:
    text: str
    source: Source
    claims: tuple[ClaimView, ...]
    unplaced: tuple[ClaimResult, ...] = ()  # on a sheet: exercises that the text lacks, and its own faults
    links: tuple[
        tuple[int, Finding | None], ...
    ] = ()  # of the audit, each after its line; None while it waits
    is_done: bool = False

    def findings_at(self, line: int) -> list[Finding]:
        return [finding for own, finding in self.links if own == line and finding]

    def claim_at(self, line: int) -> ClaimView | None:
        """The line below a claim belongs to it, since that is where its next step is typed."""
        return next((view for view in reversed(self.claims) if view.first <= line <= view.last + 1), None)

    def with_marked(self, result: ClaimResult) -> Snapshot:
        if result.file != str(self.source.path) or all(view.first != result.line for view in self.claims):
            return replace(self, unplaced=(*self.unplaced, result))
        views = (
            replace(v, result=result, is_final=True) if v.first == result.line else v for v in self.claims
        )
        return replace(self, claims=tuple(views))

    def finished(self) -> Snapshot:
        """On a sheet, prose and the claims that a later one replaces get no result."""
        return replace(self, claims=tuple(view for view in self.claims if view.is_final), is_done=True)

    @cached_property
    def marks(self) -> dict[int, LineMark]:
        """By line: for each claim on its first line, for each step, and for the audited formulas."""
        failed = {
            view.entry.claim.name
            for view in self.claims
            if view.result and view.is_final and view.result.verdict not in ("proved", "conditional")
        }
        audited = (
            _of_links(line, [one for _, one in own]) for line, own in groupby(self.links, itemgetter(0))
        )
        stepped = (mark for view in self.claims for mark in _marks(view, failed))
        return {mark.line: mark for mark in (*audited, *stepped)}

    @property
    def points(self) -> tuple[float, float] | None:
        """On a sheet, those earned so far and those to be had."""
        results = [*self.unplaced, *(view.result for view in self.claims)]
        marks = [result.mark for result in results if result and result.mark]
        return (sum(mark.points or 0 for mark in marks), sum(mark.worth for mark in marks)) if marks else None


def claim_views(source: Source, entries: Sequence[Entry]) -> tuple[ClaimView, ...]:
    """Those in the file itself, and not in one that it includes. A text with no claim yet has no fault."""
    file, rows = str(source.path), dict[int, tuple[SourceLine, ...]]()
    for block in source.extract.blocks:
        own = [line for line in block if line.file == file and line.code.partition("#")[0].strip()]
        starts = [n for n, line in enumerate(own) if re.split(r"\W", line.code.strip())[0] in FILE_WORDS]
        for start, end in zip(starts, [*starts[1:], len(own)], strict=False):
            rows[own[start].number] = tuple(own[start:end])
    views = []
    for entry in dict.fromkeys((*source.faults, *entries)):
        place = entry.claim.place
        if place.file == file and (entry.source is source):
            alone = (SourceLine(file, place.line, place.text),)
            views.append(
                ClaimView(entry, alone if entry.claim.name == STRAY else rows.get(place.line, alone))
            )
    return tuple(sorted(views, key=lambda view: view.first))


def _of_links(line: int, findings: Sequence[Finding | None]) -> LineMark:
    if not all(findings):
        return LineMark(line, "waiting", "waiting")
    worst = min(filter(None, findings), key=lambda one: _WORST_STATUS_FIRST.index(one.status))
    if worst.status == "holds":
        return LineMark(line, "holds", "holds as it is read", worst.reading or "")
    # What the audit cannot read is no fault of the author's.
    return LineMark(line, "open" if worst.status == "unread" else worst.status, worst.status, worst.reason)


def _marks(view: ClaimView, failed: set[str]) -> Iterator[LineMark]:
    result = view.result if view.is_final else None
    steps: dict[int, LineMark] = {}
    for state in view.states:
        if not state.ends_early:
            mark = _of_step(state, failed)
            steps[state.line] = min(
                steps.get(state.line, mark), mark, key=lambda m: _WORST_FIRST.index(m.kind)
            )
    if result is None and (claim := view.claim) is not None:
        for formula, _ in stated(claim.proof or (), claim.show.term, ()):
            steps.setdefault(formula.place.line, LineMark(formula.place.line, "waiting", "waiting"))
    if (claim := view.claim) is not None:
        steps |= _not_yet_earned(view, claim.proof or (), steps)
    if result is not None and result.place and view.first < result.place.line <= view.last:
        steps |= _at_the_fault(result, steps)
    if result is not None and result.mark is not None:
        for bad in result.mark.bad_lines:
            if view.first < bad.line <= view.last and "???" in bad.step:
                steps[bad.line] = LineMark(bad.line, "unfinished", "a gap", "This gap is not filled in yet.")
    if result is not None and result.place and _NO_STEPS.match(result.message) and result.place.line in steps:
        steps[result.place.line] = steps[result.place.line]._replace(kind="unfinished", words="unfinished")
    yield from steps.values()
    yield LineMark(view.first, "waiting", "waiting") if result is None else _of_claim(view, result, steps)


def _not_yet_earned(
    view: ClaimView, proof: Sequence[Step], steps: dict[int, LineMark]
) -> dict[int, LineMark]:
    """A line does not hold while a link on it is unchecked, or its proof or a step that it names fails."""
    marks, told = dict(steps), Counter(state.line for state in view.states if not state.ends_early)
    verdict = view.result.verdict if view.result and view.is_final else None
    short = {state.line for state in view.states if state.ends_early}

    def stands(line: int) -> bool:
        return line in marks and marks[line].kind in ("holds", "cited")

    def hold_back(line: int, message: str) -> None:
        if line in marks and marks[line].kind == "holds":
            marks[line] = marks[line]._replace(kind="waiting", words="waiting", message=message)

    def is_through(line: int) -> bool:
        """Whether the steps under this line stand, and the check has got past their end."""
        head, *rest = (row for row in view.lines if row.number >= line)
        own = [row.number for row in takewhile(lambda row: _depth(row) > _depth(head), rest)]
        if not own or short.intersection(own) or not all(stands(n) for n in own if n in marks):
            return False
        return verdict in ("rejected", "refuted") or any(state.line > own[-1] for state in view.states)

    def walk(block: Sequence[Step], failed: set[str]) -> Iterator[int]:
        """The lines of its statements."""
        for step in block:
            for case in step.cases if isinstance(step, Cases) else ():
                yield from (case.condition.place.line, *walk(case.proof, set(failed)))
            if not isinstance(step, Chain | Have | Cite):
                continue
            parts = step.links if isinstance(step, Chain) else (step,)
            lines = [part.formula.place.line for part in parts]
            for part, line in zip(parts, lines, strict=True):
                if told[line] < lines.count(line):
                    hold_back(line, "")
                if not isinstance(part, Cite) and (names := failed.intersection(r.name for r in part.by)):
                    hold_back(line, f"It waits for a proof of {', '.join(sorted(names))}.")
            if isinstance(step, Have) and step.proof is not None:
                yield from walk(step.proof, set(failed))
                if not is_through(lines[0]):
                    hold_back(lines[0], "It waits for its own proof.")
            if step.name is not None:
                (failed.discard if all(map(stands, lines)) else failed.add)(step.name)
            yield from lines

    if verdict in ("proved", "conditional"):
        return steps
    return {line: marks[line] for line in list(walk(proof, set())) if line in marks}


def _depth(row: SourceLine) -> int:
    code = row.code.expandtabs()
    return len(code) - len(code.lstrip())


def _of_step(state: StepState, failed: set[str]) -> LineMark:
    kind = _OF_STEPS[state.outcome]
    unproved = failed.union(_UNPROVED.findall(state.reason))  # the reason also tells of another file's
    if kind == "not established" and (names := sorted(unproved.intersection(state.by))):
        return LineMark(
            state.line, "waiting", "waiting", f"It waits for a proof of {', '.join(names)}.", state
        )
    words = "cannot be checked" if kind == "unread" else kind
    return LineMark(state.line, kind, words, state.reason, state)


def _at_the_fault(result: ClaimResult, steps: dict[int, LineMark]) -> dict[int, LineMark]:
    """For a fault that no step's state tells: in the statement, or against the rules of a sheet."""
    line = result.place.line if result.place else result.line
    own, status = steps.get(line), result.mark.status if result.mark else None
    if status == "large":
        return {line: LineMark(line, "not established", "too large", result.message, own and own.state)}
    if own is not None or result.as_expected():
        return {}
    kind = "not established" if status == "changed" else _OF_VERDICTS[result.verdict]
    return {
        line: LineMark(
            line, kind, status or ("cannot be checked" if kind == "unread" else kind), result.message
        )
    }


def _of_claim(view: ClaimView, result: ClaimResult, steps: dict[int, LineMark]) -> LineMark:
    kind, words, kinds = _OF_VERDICTS[result.verdict], result.verdict, {mark.kind for mark in steps.values()}
    if (mark := result.mark) is not None and mark.worth:
        points = "undecided" if mark.points is None else f"{mark.points:g} of {mark.worth:g}"
        if result.as_expected():
            return LineMark(view.first, "holds", f"{mark.status}, {points}")
        kind = _OF_STATUSES.get(mark.status, kind)
        words = f"{mark.status}, {points}"
    elif result.expect is not None and result.as_expected():
        return LineMark(view.first, "holds", f"{words}, as expected", result.message)
    elif result.expect is not None:
        return LineMark(view.first, "not established", f"{words}, not {result.expect}", result.message)
    if _NO_STEPS.match(result.message) and kinds <= {"holds", "cited", "unfinished"}:
        kind, words = "unfinished", words if result.mark else "unfinished"
    if result.verdict == "rejected" and kinds <= {"holds", "cited", "waiting"} and view.states:
        is_short = any(state.ends_early for state in view.states)
        if is_short or "waiting" in kinds:
            kind = "unfinished" if is_short else "waiting"
            words = words if result.mark else kind
    return LineMark(view.first, kind, words, "" if kind == "holds" else result.message)
