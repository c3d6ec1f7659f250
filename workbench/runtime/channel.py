"""The messages between a worker process and its parent: a kind, a length and pickled data."""

from __future__ import annotations

import struct
from enum import IntEnum
from typing import IO

# Whatever Python prints as it starts up stands before this line, and is skipped.
GREETING = b"workbench worker ready\n"
_HEAD = struct.Struct("!BQ")


class Kind(IntEnum):
    JOB = 0
    STARTED = 1
    PROGRESS = 2
    RETURNED = 3
    RAISED = 4
    CLOSED = 5
    READ = 6  # the path of a file that the job reads


class WorkerFailed(RuntimeError):
    """A job ended in a way that is no fault of its input. The message says how, in plain words."""


class WorkerLost(WorkerFailed):
    """The job's process ran out of memory or crashed."""


def send(pipe: IO[bytes], kind: Kind, data: bytes = b"") -> None:
    pipe.write(_HEAD.pack(kind, len(data)) + data)
    pipe.flush()


def receive(pipe: IO[bytes]) -> tuple[Kind, bytes]:
    head = pipe.read(_HEAD.size)
    if len(head) == _HEAD.size:
        kind, length = _HEAD.unpack(head)
        if len(data := pipe.read(length)) == length:
            return Kind(kind), data
    return Kind.CLOSED, b""
