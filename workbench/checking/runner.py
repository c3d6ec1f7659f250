"""Checking many claims: each after those that it names, side by side, reported in order."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from graphlib import TopologicalSorter

from ..faults import InputError
from ..language.model.claims import Claim, Unreadable
from ..language.printing.plain_text import statement_text
from ..results import ClaimResult
from ..runtime.budget import OutOfTime
from ..runtime.pool import Ending, Pool, report_progress
from .claim import check_claim, named_in
from .library import Entry
from .offers import helpful_claims
from .outcome import Outcome


@dataclass(eq=False)
class _Task:
    claim: Claim | Unreadable
    needs: dict[str, _Task] = field(default_factory=dict)
    needed_by: list[_Task] = field(default_factory=list)
    waiting_for: int = 0
    chain: int = 0  # how many claims, one after another, wait for this one
    # Why a name in the proof stands for no claim, where the proof alone does not show it.
    notes: list[str] = field(default_factory=list)
    outcome: Outcome | None = None


class Run:
    """The work of checking some entries, and those claims of other files that they need."""

    def __init__(self, entries: Sequence[Entry], timeout: float, jobs: int) -> None:
        self.total = len(entries)
        self.check: Callable[..., Outcome] = check_claim  # what a worker does with each claim
        self._timeout, self._jobs = timeout, jobs
        tasks = _plan(entries)
        self._reported = [tasks[entry] for entry in entries]
        self._ready = deque(task for task in tasks.values() if not task.needs)
        self._in_order: _Task | None = None

    def results(self) -> Iterator[ClaimResult]:
        with Pool[_Task]() as pool:
            for task in self._reported:
                while task.outcome is None:
                    if self._ready and len(pool) < self._jobs:
                        self._start(self._next(), pool)
                    else:
                        self._finish(*pool.wait())
                yield task.outcome.result

    def _next(self) -> _Task:
        """One worker keeps to the order of the report. The others start the longest chains early."""
        if self._in_order is None or self._in_order.outcome is not None:
            task = self._in_order = self._ready[0]
        else:
            task = max(self._ready, key=lambda task: task.chain)
        self._ready.remove(task)
        return task

    def _start(self, task: _Task, pool: Pool[_Task]) -> None:
        if isinstance(task.claim, Unreadable):
            self._finish(task, Ending(None, task.claim.fault, 0.0))
            return
        earlier = {name: needed.outcome for name, needed in task.needs.items()}
        try:
            pool.submit(task, self.check, (task.claim, earlier, report_progress), self._timeout)
        except InputError as fault:
            self._finish(task, Ending(None, fault, 0.0))

    def _finish(self, task: _Task, ending: Ending) -> None:
        outcome: Outcome = ending.value or Outcome(_unsettled(task.claim, ending.fault))
        result, notes = outcome.result, task.notes
        if ending.fault and ending.value:
            if result.verdict != "unknown":
                notes = [*notes, str(ending.fault)]
            elif not isinstance(ending.fault, OutOfTime):
                # The outcome was worded for the time limit, which is not what ended it.
                result = replace(result, message=str(ending.fault), hint=None)
        result = replace(result, seconds=ending.seconds, notes=(*result.notes, *notes))
        task.outcome = replace(outcome, result=result)
        for user in reversed(task.needed_by):
            user.waiting_for -= 1
            if not user.waiting_for:
                self._ready.appendleft(user)


def _plan(entries: Sequence[Entry]) -> dict[Entry, _Task]:
    tasks = {entry: _Task(entry.claim) for entry in entries}
    unplanned = deque(entries)
    while unplanned:
        entry = unplanned.popleft()
        task = tasks[entry]
        named = sorted(named_in(entry.claim)) if isinstance(entry.claim, Claim) else []
        for name in (*named, *helpful_claims(entry)):
            found = entry.source.find(name, entry)
            if isinstance(found, str):
                task.notes.append(found)
            elif found is not None:
                if found not in tasks:
                    tasks[found] = _Task(found.claim)
                    unplanned.append(found)
                task.needs[name] = tasks[found]
                task.waiting_for += 1
                tasks[found].needed_by.append(task)
    for task in TopologicalSorter({task: task.needed_by for task in tasks.values()}).static_order():
        task.chain = max((user.chain + 1 for user in task.needed_by), default=0)
    return tasks


def _unsettled(claim: Claim | Unreadable, fault: Exception | None) -> ClaimResult:
    """The result of a claim that could not be read, or whose check did not come to an end."""
    statement = _as_read(claim) if isinstance(claim, Claim) else None
    place = claim.place
    result = ClaimResult(
        claim.name, place.file, place.line, statement, "unknown", str(fault), expect=claim.expect, place=place
    )
    if isinstance(fault, InputError):
        return replace(result, verdict="error", message=fault.message, place=fault.place or place)
    if isinstance(fault, OutOfTime):
        return replace(result, hint="Allow more time with --timeout, or give a proof in smaller steps.")
    return result


def _as_read(claim: Claim) -> str | None:
    try:
        return statement_text(claim)
    except RecursionError:
        return None
