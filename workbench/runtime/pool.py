"""Running functions under a time limit, in processes that can be killed."""

from __future__ import annotations

import os
import pickle
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Event
from time import monotonic
from typing import Any, Generic, Self, TypeVar, cast

from ..faults import InputError
from . import processes
from .budget import OutOfTime
from .channel import Kind, WorkerFailed, WorkerLost
from .processes import Message, Worker
from .reads import note_read
from .serving import CPU_SIGNAL, report_progress

__all__ = ["Ending", "Pool", "WorkerFailed", "default_jobs", "report_progress", "run_limited", "valid_limit"]

_Key = TypeVar("_Key")
_Result = TypeVar("_Result")

_MAX_DEFAULT_JOBS = 4
_MAX_SECONDS = 1_000_000
_ATTEMPTS = 2
_START_SECONDS = 120
_POLL_SECONDS = 0.02  # how soon a cancelled wait ends
_STOP_SECONDS = 2


def default_jobs() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MAX_DEFAULT_JOBS)


def valid_jobs(jobs: int | None) -> int:
    if jobs is not None and not (isinstance(jobs, int) and jobs >= 1):
        raise InputError(f"the number of jobs must be a whole number from 1 up, not {jobs!r}")
    return jobs or default_jobs()


def backstop(seconds: float) -> float:
    """How long a job with this much CPU time may take by the clock. Only one that hangs gets there."""
    return 60 + 30 * seconds


def valid_limit(seconds: float) -> float:
    if isinstance(seconds, bool) or not isinstance(seconds, int | float) or not seconds > 0:
        raise InputError(f"the timeout must be a positive number of seconds, not {seconds!r}")
    return min(seconds, _MAX_SECONDS)


def pickled(value: object) -> bytes:
    try:
        return pickle.dumps(value)
    except RecursionError:
        raise InputError("the formula is too long or nests too deeply") from None


@dataclass(frozen=True)
class Ending:
    """Without a `fault`, `value` is the job's result. With one, it is the last progress, or None."""

    value: Any
    fault: Exception | None
    seconds: float
    met_time_limit: bool = False  # whether a share of the time ran out, though the job went on


@dataclass
class _Job(Generic[_Key]):
    key: _Key
    limit: float
    data: bytes
    module: str
    began: float = 0.0
    deadline: float = 0.0  # by the clock
    attempts: int = 0
    has_started: bool = False
    progress: bytes | None = None

    def cut_short(self, fault: Exception, now: float) -> Ending:
        if isinstance(fault, OutOfTime) and not fault.args:
            fault = OutOfTime(f"the time limit of {self.limit:g} s ended the work")
        stands = self.progress if isinstance(fault, OutOfTime | WorkerLost) else None
        return Ending(pickle.loads(stands) if stands else None, fault, now - self.began)


class Pool(Generic[_Key]):
    """Jobs that run side by side, each known by a key. Leaving the `with` block kills what still runs."""

    def __init__(
        self, cancel: Event | None = None, on_progress: Callable[[_Key, Any], None] | None = None
    ) -> None:
        self._cancel, self._on_progress = cancel, on_progress
        self._running: dict[Worker, _Job[_Key]] = {}
        self._inbox: SimpleQueue[Message] = SimpleQueue()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        try:
            if self._cancel is not None and self._cancel.is_set():
                self._wind_down()
        finally:
            while self._running:
                self._running.popitem()[0].kill()

    def _wind_down(self) -> None:
        """A worker that stops when asked is kept, with all that it remembers.

        One that is still starting is waited for, or quick typing would kill each before it could serve.
        """
        for worker, job in self._running.items():
            worker.stop()
            job.deadline = monotonic() + _STOP_SECONDS if job.has_started else job.deadline
        with suppress(Empty):
            while self._running:
                deadline = max(job.deadline for job in self._running.values())
                worker, kind, *_ = self._inbox.get(timeout=max(0, deadline - monotonic()))
                if kind is Kind.STARTED and worker in self._running:
                    worker.stop()
                    self._running[worker].deadline = monotonic() + _STOP_SECONDS
                elif kind is Kind.CLOSED and self._running.pop(worker, None) is not None:
                    worker.kill()
                elif kind in (Kind.RETURNED, Kind.RAISED) and self._running.pop(worker, None) is not None:
                    processes.put_back(worker)

    def __len__(self) -> int:
        return len(self._running)

    def submit(
        self, key: _Key, function: Callable[..., object], arguments: tuple[Any, ...], seconds: float
    ) -> None:
        seconds = valid_limit(seconds)
        data = pickled((function, arguments, seconds, backstop(seconds), os.getcwd()))
        self._start(_Job(key, seconds, data, function.__module__))

    def _start(self, job: _Job[_Key]) -> None:
        worker, job.began = processes.take(job.module), monotonic()
        job.deadline, job.attempts = job.began + _START_SECONDS, job.attempts + 1
        self._running[worker], job.has_started = job, False
        worker.start(job.data, self._inbox)

    def raise_if_cancelled(self) -> None:
        if self._cancel is not None and self._cancel.is_set():
            raise CancelledError

    def wait(self) -> tuple[_Key, Ending]:
        """The next job to end."""
        while True:
            self.raise_if_cancelled()
            first, job = min(self._running.items(), key=lambda item: item[1].deadline)
            try:
                message = self._inbox.get(timeout=max(0, min(job.deadline - monotonic(), _POLL_SECONDS)))
            except Empty:
                if monotonic() >= job.deadline:
                    first.kill()
                    hang = OutOfTime(f"the work was ended after {monotonic() - job.began:.0f} s by the clock")
                    return self._running.pop(first).key, job.cut_short(hang, monotonic())
            else:
                if (ended := self._ended_by(message)) is not None:
                    return ended

    def ended(self) -> Iterator[tuple[_Key, Ending]]:
        """The jobs that have ended by now."""
        while not self._inbox.empty():
            if (ended := self._ended_by(self._inbox.get())) is not None:
                yield ended

    def _ended_by(self, message: Message) -> tuple[_Key, Ending] | None:
        if message.worker not in self._running or (ending := self._read(message)) is None:
            return None
        key = self._running.pop(message.worker).key
        if isinstance(ending.fault, WorkerLost) or not message.worker.alive:
            message.worker.kill()
        else:
            processes.put_back(message.worker)
        return key, ending

    def _read(self, message: Message) -> Ending | None:
        job, (worker, kind, data, now) = self._running[message.worker], message
        match kind:
            case Kind.STARTED:
                job.began, job.deadline, job.has_started = now, now + backstop(job.limit), True
            case Kind.PROGRESS:
                job.progress = data
                if self._on_progress is not None:
                    self._on_progress(job.key, pickle.loads(data))
            case Kind.READ:
                note_read(Path(os.fsdecode(data)))
            case Kind.RETURNED:
                value, met_time_limit = pickle.loads(data)
                return Ending(value, None, now - job.began, met_time_limit)
            case Kind.RAISED:
                return job.cut_short(pickle.loads(data), now)
            case _ if (cause := worker.kill()) == CPU_SIGNAL:
                return job.cut_short(OutOfTime(), now)
            case _ if job.attempts < _ATTEMPTS:
                self._start(self._running.pop(worker))
            case _:
                return job.cut_short(
                    WorkerLost(f"the worker died in each of {_ATTEMPTS} tries ({cause})"), now
                )
        return None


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
