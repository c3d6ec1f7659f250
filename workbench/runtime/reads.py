"""Telling whoever listens which of the user's files a run reads."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from hashlib import file_digest
from pathlib import Path

_listener: ContextVar[Callable[[Path], None] | None] = ContextVar("listener", default=None)


def note_read(path: Path) -> None:
    """A folder stands for all that is in it."""
    if (listener := _listener.get()) is not None:
        listener(path.absolute())


@contextmanager
def watching_reads(listener: Callable[[Path], None]) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


@contextmanager
def recording_reads() -> Iterator[dict[Path, bytes | None]]:
    """Gives the `contents_of` the files that the block reads. An outer listener still hears of them."""
    outer = _listener.get()
    contents: dict[Path, bytes | None] = {}

    def record(path: Path) -> None:
        if outer is not None:
            outer(path)
        contents.update(contents_of({path} - contents.keys()))

    with watching_reads(record):
        yield contents


def contents_of(paths: Iterable[Path]) -> dict[Path, bytes | None]:
    return {path: _digest(path) for path in paths}


def _digest(path: Path) -> bytes | None:
    try:
        if path.exists() and not path.is_file():
            return os.urandom(16)  # a pipe never gives the same twice, and must not be drained here
        with path.open("rb") as file:
            return file_digest(file, "sha256").digest()
    except (OSError, ValueError):
        return None
