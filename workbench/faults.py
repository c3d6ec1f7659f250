"""Places in the user's text, and the error that names one."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass


@dataclass(frozen=True)
class Place:
    """A stretch of one source line. Lines and columns count from 1."""

    file: str
    line: int
    column: int
    width: int
    text: str  # the whole line


class InputError(ValueError):
    """Input that cannot be used. The message names the cause, and `place` says where, if it is in a text."""

    def __init__(self, message: str, place: Place | None = None) -> None:
        super().__init__(message, place)
        self.message = message
        self.place = place

    def __str__(self) -> str:
        if self.place is None:
            return self.message
        return f"{self.place.file}:{self.place.line}:{self.place.column}: {self.message}"


@contextmanager
def placed(place: Place) -> Iterator[None]:
    """Give this place to an error that has none."""
    try:
        yield
    except InputError as fault:
        raise InputError(fault.message, fault.place or place) from None
