"""The CPU time that a piece of work may take. Other programs on the machine do not use it up."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from math import inf
from time import thread_time


class OutOfTime(Exception):
    """The time limit has passed."""


@dataclass
class TimeLimit:
    deadline: float
    was_met: bool = False  # whether it, or a limit inside it, has ended some work


_limit: ContextVar[TimeLimit | None] = ContextVar("limit", default=None)


@contextmanager
def time_limit(seconds: float) -> Iterator[TimeLimit]:
    """Limit the work inside the block. An outer limit still applies."""
    outer, limit = _limit.get(), TimeLimit(thread_time() + min(seconds, seconds_left()))
    token = _limit.set(limit)
    try:
        yield limit
    finally:
        _limit.reset(token)
        limit.was_met |= thread_time() >= limit.deadline
        if outer is not None:
            outer.was_met |= limit.was_met


def seconds_left() -> float:
    limit = _limit.get()
    return inf if limit is None else limit.deadline - thread_time()


def check_time() -> None:
    if seconds_left() <= 0:
        raise OutOfTime
