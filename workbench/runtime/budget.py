"""What a search may use: units of work, and CPU time. Other programs on the machine use up neither.

A search gives up when its `Budget` is spent, at the same place on every run. The time limit is the user's.
"""

from __future__ import annotations

import signal
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from math import inf
from sys import maxsize
from threading import local
from time import monotonic, thread_time
from typing import Any, TypeVar, cast

_T = TypeVar("_T")
Memory = dict[Hashable, Any]
_GLANCE_SECONDS = 0.02  # how soon a search sees that its limit was ended from outside


class OutOfTime(Exception):
    """The time limit has passed."""


@dataclass
class TimeLimit:
    deadline: float
    outermost: TimeLimit | None = None
    was_met: bool = False  # whether it, or a limit inside it, has ended some work
    not_before: float = -inf  # by the wall clock, which is never the slower and is far cheaper to read

    def end_now(self) -> None:
        """Another thread may call this, on a limit that is inside no other."""
        self.deadline = -inf


_limit: ContextVar[TimeLimit | None] = ContextVar("limit", default=None)


class _Clock(local):
    stopped = 0.0  # seconds


_clock = _Clock()


def _now() -> float:
    return thread_time() - _clock.stopped


@contextmanager
def off_the_clock() -> Iterator[None]:
    """For work that a worker does once, which would else count against whichever claim came first."""
    start = _now()
    alarm = signal.setitimer(signal.ITIMER_PROF, 0)[0] if hasattr(signal, "setitimer") else 0  # a worker's
    try:
        yield
    finally:
        if alarm:
            signal.setitimer(signal.ITIMER_PROF, alarm)
        _clock.stopped += _now() - start


@contextmanager
def time_limit(seconds: float) -> Iterator[TimeLimit]:
    """Limit the work inside the block. An outer limit still applies."""
    outer = _limit.get()
    limit = TimeLimit(_now() + min(seconds, seconds_left()), outer and (outer.outermost or outer))
    token = _limit.set(limit)
    try:
        yield limit
    finally:
        _limit.reset(token)
        limit.was_met |= _now() >= limit.deadline
        if outer is not None:
            outer.was_met |= limit.was_met


def seconds_left() -> float:
    limit = _limit.get()
    return inf if limit is None else min(limit.deadline, (limit.outermost or limit).deadline) - _now()


def check_time() -> None:
    if (limit := _limit.get()) is not None and (now := monotonic()) >= limit.not_before:
        if (left := seconds_left()) <= 0:
            raise OutOfTime
        limit.not_before = now + min(left, _GLANCE_SECONDS)


class Exhausted(Exception):
    """A budget is spent."""


class Budget:
    """A count of work, and its limit. Each search has its own unit; those of proofs are about 1 ms."""

    def __init__(self, units: int = maxsize, parent: Budget | None = None) -> None:
        self.used, self._limit, self._parent = 0, units, parent

    @property
    def left(self) -> int:
        return self._limit - self.used

    def allow(self, units: int) -> None:
        """Begin a stage that may do this much more."""
        self._limit = self.used + units

    def share(self, fraction: float) -> Budget:
        """A budget for one attempt, whose work is charged to this one too."""
        return Budget(int(self.left * fraction), self)

    def charge(self, units: int) -> None:
        """Count work, for a search that looks at `left` where it can stop."""
        self.used += units
        if self._parent is not None:
            self._parent.charge(units)

    def spend(self, units: int) -> None:
        """Count work. Raises `Exhausted` if nothing was left."""
        check_time()
        if self.left <= 0:
            raise Exhausted
        self.charge(units)


_step = ContextVar[tuple[Budget, Memory] | None]("step", default=None)


def within(units: int, search: Callable[[], _T | None], memory: Memory | None = None) -> _T | None:
    """None if the search would `spend` more units. An outer budget prevails.

    Searches share only the `memory` that they are given, or the count would depend on unrelated work.
    """
    if _step.get() is not None:
        return search()
    token = _step.set((Budget(units), {} if memory is None else memory))
    try:
        return search()
    except Exhausted:
        return None
    finally:
        _step.reset(token)


def spend(units: int) -> None:
    """Spend from the budget of `within`, if there is one."""
    budget = Budget() if (step := _step.get()) is None else step[0]
    budget.spend(units)


def remembered(key: Hashable, make: Callable[[], _T]) -> _T:
    """What `make` gave for this key in the memory of `within`."""
    memory = {} if (step := _step.get()) is None else step[1]
    if (found := memory.get(key, memory)) is memory:  # keys are slow to hash, so only once
        found = memory[key] = make()
    return cast(_T, found)
