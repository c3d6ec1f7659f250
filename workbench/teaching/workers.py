"""Marking many submissions, each exercise in a process that can be killed."""

from __future__ import annotations

import pickle
from collections import deque
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from ..results import Mark
from ..runtime.budget import off_the_clock
from ..runtime.pool import Pool, default_jobs, pickled
from ..runtime.processes import warm_up

if TYPE_CHECKING:
    from .marks import Work
    from .sheets import Sheet

MORE_TIME = 6  # times the limit, for a second try


class _Job(NamedTuple):
    student: int
    name: str
    seconds: float


def start_workers(jobs: int | None) -> None:
    """They load the searches while the caller reads the sheet and the submissions."""
    warm_up(min(jobs or default_jobs(), default_jobs()), f"{__package__}.marking")


def mark_works(
    sheet: Sheet, works: Sequence[Work], timeout: float, jobs: int, advance: Callable[[], None] = lambda: None
) -> list[tuple[Mark, ...]]:
    """The marks of each, in order. `advance` is called as often as there are works."""
    waiting = {name: deque(_Job(n, name, timeout) for n in range(len(works))) for name in sheet.claims}
    marks: dict[tuple[int, str], Mark] = {}
    # A worker remembers the steps that it has checked, so each keeps to one exercise for as long as it can.
    idle = [""] * jobs
    running: list[str] = []
    packed = pickled(sheet)  # once, and a worker opens it once
    with Pool[_Job]() as pool:
        while running or any(waiting.values()):
            if idle and any(waiting.values()):
                if not waiting.get(name := idle.pop()):
                    name = max(
                        waiting, key=lambda other: len(waiting[other]) / (1 + 2 * running.count(other))
                    )
                job = waiting[name].popleft()
                pool.submit(job, _mark, (packed, works[job.student], name), job.seconds)
                running.append(name)
                continue
            job, ending = pool.wait()
            running.remove(job.name)
            idle.append(job.name)
            mark = ending.value or undecided(sheet, job.name, ending.fault)
            if mark.points is None and job.seconds == timeout:
                waiting[job.name].append(job._replace(seconds=timeout * MORE_TIME))
                continue
            marks[job.student, job.name] = mark
            if len(marks) % len(sheet.claims) == 0:
                advance()
    return [tuple(marks[student, name] for name in sheet.claims) for student in range(len(works))]


def undecided(sheet: Sheet, name: str, fault: Exception | None) -> Mark:
    return Mark(name, "undecided", str(fault), points=None, worth=sheet.worth(name))


_opened = lru_cache(maxsize=1)(pickle.loads)


def _mark(packed: bytes, work: Work, name: str) -> Mark:
    """The searches are loaded by the worker, and not by the process that asks."""
    with off_the_clock():
        from .marking import mark_work

        sheet = _opened(packed)
    return mark_work(sheet, work, name)
