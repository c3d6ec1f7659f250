"""Running functions under a time limit, in processes that can be killed."""

from __future__ import annotations

import os
import pickle
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from queue import Empty, SimpleQueue
from time import monotonic
from typing import Any, Generic, Self, TypeVar, cast

from ..faults import InputError
from . import processes
from .budget import OutOfTime
from .channel import Kind, WorkerFailed, WorkerLost
from .processes import Message, Worker
from .reads import note_read
from .serving import MEMORY_GB, report_progress

__all__ = ["Ending", "Pool", "WorkerFailed", "default_jobs", "report_progress", "run_limited", "valid_limit"]

_Key = TypeVar("_Key")
_Result = TypeVar("_Result")

_MAX_DEFAULT_JOBS = 4
_MAX_SECONDS = 1_000_000
# A job that watches the clock gets this long after its limit to hand in what it has.
_GRACE_SECONDS = 0.5
_START_SECONDS = 120
_POLL_SECONDS = 0.2  # a wait without end cannot be interrupted on Windows


def default_jobs() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MAX_DEFAULT_JOBS)


def valid_limit(seconds: float) -> float:
    if isinstance(seconds, bool) or not isinstance(seconds, int | float) or not seconds > 0:
        raise InputError(f"the timeout must be a positive number of seconds, not {seconds!r}")
    return min(seconds, _MAX_SECONDS)


@dataclass(frozen=True)
class Ending:
    """Without a `fault`, `value` is the job's result. With one, it is the last progress, or None."""

    value: Any
    fault: Exception | None
    seconds: float


@dataclass
class _Job(Generic[_Key]):
    key: _Key
    limit: float
    began: float
    deadline: float
    progress: bytes | None = None

    def cut_short(self, fault: Exception, now: float) -> Ending:
        if isinstance(fault, OutOfTime):
            fault = OutOfTime(f"the time limit of {self.limit:g} s ended the work")
        stands = self.progress if isinstance(fault, OutOfTime | WorkerLost) else None
        return Ending(pickle.loads(stands) if stands else None, fault, now - self.began)


class Pool(Generic[_Key]):
    """Jobs that run side by side, each known by a key. Leaving the `with` block kills what still runs."""

    def __init__(self) -> None:
        self._running: dict[Worker, _Job[_Key]] = {}
        self._inbox: SimpleQueue[Message] = SimpleQueue()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        while self._running:
            self._running.popitem()[0].kill()

    def __len__(self) -> int:
        return len(self._running)

    def submit(
        self, key: _Key, function: Callable[..., object], arguments: tuple[Any, ...], seconds: float
    ) -> None:
        seconds = valid_limit(seconds)
        try:
            job = pickle.dumps((function, arguments, seconds, os.getcwd()))
        except RecursionError:
            raise InputError("the formula is too long or nests too deeply") from None
        worker, now = processes.take(function.__module__), monotonic()
        self._running[worker] = _Job(key, seconds, now, now + _START_SECONDS)
        worker.start(job, self._inbox)

    def wait(self) -> tuple[_Key, Ending]:
        """The next job to end."""
        while True:
            first, job = min(self._running.items(), key=lambda item: item[1].deadline)
            try:
                message = self._inbox.get(timeout=max(0, min(job.deadline - monotonic(), _POLL_SECONDS)))
            except Empty:
                if monotonic() >= job.deadline:
                    first.kill()
                    return self._running.pop(first).key, job.cut_short(OutOfTime(), monotonic())
            else:
                if message.worker in self._running and (ending := self._read(message)):
                    key = self._running.pop(message.worker).key
                    if isinstance(ending.fault, WorkerLost):
                        message.worker.kill()
                    else:
                        processes.put_back(message.worker)
                    return key, ending

    def _read(self, message: Message) -> Ending | None:
        job, (worker, kind, data, now) = self._running[message.worker], message
        if kind is Kind.STARTED:
            job.began, job.deadline = now, now + job.limit + _GRACE_SECONDS
            return None
        if kind is Kind.PROGRESS:
            job.progress = data
            return None
        if kind is Kind.READ:
            note_read(Path(os.fsdecode(data)))
            return None
        if kind is Kind.RETURNED:
            return Ending(pickle.loads(data), None, now - job.began)
        if kind is Kind.RAISED:
            return job.cut_short(pickle.loads(data), now)
        worker.kill()
        crash = WorkerLost(f"the worker process crashed, perhaps at its memory limit of {MEMORY_GB} GB")
        return job.cut_short(OutOfTime() if now >= job.deadline else crash, now)


def run_limited(function: Callable[..., _Result], arguments: tuple[Any, ...], seconds: float) -> _Result:
    """Call a module-level function in a worker process.

    If time or memory runs out, the value last given to `report_progress` is returned. With none, this
    raises OutOfTime or WorkerFailed. InputError is passed on; any other exception becomes WorkerFailed.
    """
    with Pool[None]() as pool:
        pool.submit(None, function, arguments, seconds)
        _, ending = pool.wait()
    if ending.fault is not None and ending.value is None:
        raise ending.fault
    return cast(_Result, ending.value)
