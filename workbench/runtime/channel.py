"""The messages between a worker and its parent: a kind, and pickled data that is opened only if needed."""

from __future__ import annotations

import pickle
from enum import IntEnum
from typing import IO

# Whatever Python prints as it starts up stands before this line, and is skipped.
GREETING = b"workbench worker ready\n"


class Kind(IntEnum):
    JOB = 0
    STARTED = 1
    PROGRESS = 2
    RETURNED = 3
    RAISED = 4
    CLOSED = 5
    READ = 6  # the path of a file that the job reads
    STOP = 7  # the job is no longer wanted


class WorkerFailed(RuntimeError):
    """A job ended in a way that is no fault of its input. The message says how, in plain words."""


class WorkerLost(WorkerFailed):
    """The job's process ran out of memory or crashed."""


def send(pipe: IO[bytes], kind: Kind, data: bytes = b"") -> None:
    pipe.write(pickle.dumps((int(kind), data)))
    pipe.flush()


def receive(pipe: IO[bytes]) -> tuple[Kind, bytes]:
    try:
        kind, data = pickle.load(pipe)
    except (EOFError, pickle.UnpicklingError):
        return Kind.CLOSED, b""
    return Kind(kind), data
