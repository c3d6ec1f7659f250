"""One line on a terminal that says how far a long search has come."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from time import monotonic
from typing import Any, Self, TypeVar, cast

from .pool import run_limited

_Result = TypeVar("_Result")
_QUIET_SECONDS = 1.0
_SECONDS_BETWEEN = 0.2
_terminal: ContextVar[str | None] = ContextVar("terminal", default=None)


def run_with_progress(
    function: Callable[..., _Result], arguments: tuple[Any, ...], seconds: float
) -> _Result:
    """As `run_limited`. A worker has no standard error, so it is told the name of this process's terminal."""
    try:
        terminal = os.ttyname(2)
    except (AttributeError, OSError):
        terminal = None
    return cast(_Result, run_limited(_run_showing, (terminal, function, arguments), seconds))


def _run_showing(
    terminal: str | None, function: Callable[..., _Result], arguments: tuple[Any, ...]
) -> _Result:
    _terminal.set(terminal)  # each job has a context of its own
    return function(*arguments)


class Progress:
    """A short search writes nothing. Leaving the `with` block wipes the line."""

    def __init__(self, task: str, total: int) -> None:
        self._task, self._total, self._done, self._width = task, total, 0, 0
        self._due = monotonic() + _QUIET_SECONDS

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._width:
            self._write("")

    def advance(self, steps: int) -> None:
        self._done = min(self._done + steps, self._total)
        if monotonic() >= self._due:
            self._due = monotonic() + _SECONDS_BETWEEN
            self._write(f"{self._task}: {self._done} of {self._total} branches")

    def _write(self, line: str) -> None:
        self._width = max(self._width, len(line))
        if (name := _terminal.get()) is not None:
            with suppress(OSError), open(os.open(name, os.O_WRONLY | os.O_NOCTTY), "w") as terminal:
                terminal.write(f"{line.ljust(self._width)}\r")
