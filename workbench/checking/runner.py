"""Checking many claims: each after those that it names, side by side, reported in order."""

from __future__ import annotations

import pickle
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from graphlib import TopologicalSorter
from threading import Event

from ..faults import InputError
from ..language.model.claims import Claim, Unreadable
from ..language.printing.plain_text import statement_text
from ..results import ClaimResult
from ..runtime.budget import OutOfTime
from ..runtime.pool import Ending, Pool, report_progress
from ..runtime.store import Store
from . import jobs
from .library import Entry
from .offers import helpful_claims
from .outcome import Outcome
from .outline import named_in
from .recalling import is_standard, recalling
from .stored import StoredOutcome


@dataclass(eq=False)
class _Task:
    entry: Entry
    needs: dict[str, _Task] = field(default_factory=dict)
    needed_by: list[_Task] = field(default_factory=list)
    waiting_for: int = 0
    chain: int = 0  # how many claims, one after another, wait for this one
    # Why a name in the proof stands for no claim, where the proof alone does not show it.
    notes: list[str] = field(default_factory=list)
    stored: StoredOutcome | None = None
    was_sought: bool = False  # in the store
    outcome: Outcome | None = None

    @property
    def earlier(self) -> dict[str, Outcome]:
        return {name: needed.outcome for name, needed in self.needs.items() if needed.outcome}

    @property
    def claim(self) -> Claim | Unreadable:
        return self.entry.claim

    @cached_property
    def is_standard(self) -> bool:
        return isinstance(self.claim, Claim) and is_standard(self.claim)

    @property
    def readable(self) -> Claim | None:
        return self.claim if isinstance(self.claim, Claim) else self.claim.readable_part


class Run:
    """The work of checking some entries, and those claims of other files that they need."""

    def __init__(
        self,
        entries: Sequence[Entry],
        timeout: float,
        workers: int,
        fresh: bool = False,
        cancel: Event | None = None,
    ) -> None:
        self.check: Callable[..., Outcome] = jobs.check_afresh if fresh else jobs.check
        # Hears of each result as it grows, in any order, and whether it is final.
        self.on_result: Callable[[Entry, ClaimResult, bool], None] | None = None
        self.is_repeatable = True  # whether no limit and no fault has shaped a result so far
        self._timeout, self._workers, self._cancel = timeout, workers, cancel
        self._store = None if fresh else Store()
        self._tasks: dict[Entry, _Task] = {}
        self._ready = deque[_Task]()
        self._in_order: _Task | None = None
        self._standard: dict[str, bytes] = {}
        self.report(entries)

    def report(self, entries: Sequence[Entry]) -> None:
        """These are the entries whose results are wanted, in this order."""
        ready = {*self._ready, *_plan(entries, self._tasks)}
        self._reported = [self._tasks[entry] for entry in entries]
        tasks = dict.fromkeys((*self._reported, *self._tasks.values()))
        self._ready = deque(task for task in tasks if task in ready)
        _rank(tasks)

    def begin(self, entries: Sequence[Entry]) -> None:
        """Keep the workers busy while further files are read. The caller must `close` the run."""
        self._ready += _plan(entries, self._tasks)
        _rank(self._tasks[entry] for entry in entries)
        for ended in self._pool.ended():
            self._ended(*ended)
        while self._ready and len(self._pool) < self._workers:
            self._start(self._next(), self._pool)

    def close(self) -> None:
        self._pool.close()

    @cached_property
    def _pool(self) -> Pool[_Task]:
        return Pool(self._cancel, self._tell if self.on_result else None)

    def results(self) -> Generator[ClaimResult]:
        return (outcome.result for outcome in self.outcomes())

    def outcomes(self) -> Iterator[Outcome]:
        with self._pool as pool:
            for task in self._reported:
                while task.outcome is None:
                    pool.raise_if_cancelled()
                    if self._ready and len(pool) < self._workers:
                        self._start(self._next(), pool)
                    elif not (self.on_result and self._recall_one()):
                        self._ended(*pool.wait())
                yield task.outcome

    def _tell(self, task: _Task, outcome: Outcome) -> None:
        if self.on_result is not None:
            self.on_result(task.entry, outcome.result, task.outcome is not None)

    def _next(self) -> _Task:
        """One worker keeps to the order of the report. The others start early on what many claims need."""
        if self._in_order is None or self._in_order.outcome is not None:
            task = self._in_order = self._ready[0]
        else:
            task = max(self._ready, key=lambda task: (task.is_standard, task.chain))
        self._ready.remove(task)
        return task

    def _recall_one(self) -> bool:
        """A listener need not wait for a free worker to hear of a stored result. Whether one was sought."""
        task = next((task for task in self._ready if not task.was_sought), None)
        if task is not None and (outcome := self._known(task)) is not None:
            self._ready.remove(task)
            self._finish(task, outcome)
        return task is not None

    def _known(self, task: _Task) -> Outcome | None:
        task.was_sought = True
        if (claim := task.readable) is None:
            return Outcome(_unsettled(task.claim, None))
        with suppress(RecursionError):
            if self._store is not None:
                task.stored = StoredOutcome(self._store, claim, task.earlier, self._timeout)
                return task.stored.get()
        return None

    def _start(self, task: _Task, pool: Pool[_Task]) -> None:
        if (outcome := self._known(task)) is not None:
            self._finish(task, outcome)
            return
        claim, earlier = task.readable, task.earlier
        try:
            if self._standard and self.check in (jobs.check, jobs.check_afresh):
                arguments = self._standard, self.check, claim, earlier, report_progress
                pool.submit(task, recalling, arguments, self._timeout)
            else:
                pool.submit(task, self.check, (claim, earlier, report_progress), self._timeout)
        except InputError as fault:
            self._ended(task, Ending(None, fault, 0.0))

    def _ended(self, task: _Task, ending: Ending) -> None:
        outcome: Outcome = ending.value or Outcome(_unsettled(task.claim, ending.fault))
        result = replace(outcome.result, seconds=ending.seconds)
        if ending.fault is not None or ending.met_time_limit:
            self.is_repeatable = False
        elif task.stored is not None:
            task.stored.put(outcome)
        if ending.fault and ending.value:
            if result.verdict != "unknown":
                result = replace(result, notes=(*result.notes, str(ending.fault)))
            elif not isinstance(ending.fault, OutOfTime):
                # The outcome was worded for the time limit, which is not what ended it.
                result = replace(result, message=str(ending.fault), hint=None)
        self._finish(task, replace(outcome, result=result))

    def _finish(self, task: _Task, outcome: Outcome) -> None:
        task.outcome = replace(
            outcome, result=replace(outcome.result, notes=(*outcome.result.notes, *task.notes))
        )
        self._tell(task, task.outcome)
        if task.is_standard and outcome.proved is not None:
            self._standard[task.claim.name] = pickle.dumps(outcome)
        for user in reversed(task.needed_by):
            user.waiting_for -= 1
            if not user.waiting_for:
                self._ready.appendleft(user)


def _plan(entries: Sequence[Entry], tasks: dict[Entry, _Task]) -> Iterator[_Task]:
    """Adds the tasks that are missing, and gives those of them that need not wait."""
    unplanned = deque(entry for entry in dict.fromkeys(entries) if entry not in tasks)
    tasks.update((entry, _Task(entry)) for entry in unplanned)
    while unplanned:
        entry = unplanned.popleft()
        task = tasks[entry]
        named = sorted(named_in(task.readable)) if task.readable else []
        for name in (*named, *helpful_claims(entry)):
            found = entry.source.find(name, entry)
            if isinstance(found, str):
                task.notes.append(found)
            elif found is not None:
                if found not in tasks:
                    tasks[found] = _Task(found)
                    unplanned.append(found)
                task.needs[name] = tasks[found]
                task.waiting_for += tasks[found].outcome is None
                tasks[found].needed_by.append(task)
        if not task.waiting_for:
            yield task


def _rank(tasks: Iterable[_Task]) -> None:
    for task in TopologicalSorter({task: task.needed_by for task in tasks}).static_order():
        task.chain = max((user.chain + 1 for user in task.needed_by), default=0)


def _unsettled(claim: Claim | Unreadable, fault: Exception | None) -> ClaimResult:
    """The result of a claim that could not be read, or whose check did not come to an end."""
    statement, place = None, claim.place
    if isinstance(claim, Unreadable):
        fault = claim.fault
    else:
        statement = statement_text(claim)
    result = ClaimResult(
        claim.name, place.file, place.line, statement, "unknown", str(fault), expect=claim.expect, place=place
    )
    if isinstance(fault, InputError):
        return replace(result, verdict="error", message=fault.message, place=fault.place or place)
    if isinstance(fault, OutOfTime):
        return replace(result, hint="Allow more time with --timeout, or give a proof in smaller steps.")
    return result
