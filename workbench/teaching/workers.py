"""Marking many submissions, each in a process that can be killed."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..results import Mark
from ..runtime.pool import Pool
from .marks import Work
from .sheets import Sheet

MARKER = "workbench.teaching.marking"
MORE_TIME = 6  # times the limit, for a second try


class _Job(NamedTuple):
    student: int
    names: tuple[str, ...]
    is_second_try: bool = False


def mark_works(
    sheet: Sheet, works: Sequence[Work], timeout: float, jobs: int, advance: Callable[[], None] = lambda: None
) -> list[tuple[Mark, ...]]:
    """The marks of each, in order. `advance` is called once for each that is done."""
    waiting = deque(_Job(student, tuple(sheet.claims)) for student in range(len(works)))
    marks: list[dict[str, Mark]] = [{} for _ in works]
    open_jobs = Counter(range(len(works)))
    with Pool[_Job]() as pool:
        while waiting or len(pool):
            if waiting and len(pool) < jobs:
                job = waiting.popleft()
                seconds = timeout * (MORE_TIME if job.is_second_try else 1)
                arguments = sheet, works[job.student], job.names, seconds
                pool.submit(job, _mark, arguments, seconds * (len(job.names) + 1))
                continue
            job, ending = pool.wait()
            found = {mark.claim: mark for mark in ending.value or ()}
            for name in job.names:
                unmarked = Mark(name, "undecided", str(ending.fault), points=None, worth=sheet.worth(name))
                mark = marks[job.student][name] = found.get(name, unmarked)
                if mark.points is None and not job.is_second_try:
                    waiting.append(_Job(job.student, (name,), True))
                    open_jobs[job.student] += 1
            open_jobs[job.student] -= 1
            if not open_jobs[job.student]:
                advance()
    return [tuple(own.values()) for own in marks]


def _mark(sheet: Sheet, work: Work, names: Sequence[str], timeout: float) -> tuple[Mark, ...]:
    """The searches are loaded by the worker, and not by the process that asks."""
    from .marking import mark_work

    return mark_work(sheet, work, names, timeout)
