"""Telling whoever listens which of the user's files a run reads."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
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
