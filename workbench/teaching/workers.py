"""Marking many submissions, each in a process that can be killed."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Sequence

from ..faults import InputError
from ..results import Mark, Status
from ..runtime.files import decode
from ..runtime.pool import Pool
from .marking import mark_text
from .marks import Work
from .sheets import Sheet


def mark_works(
    sheet: Sheet, works: Sequence[Work], timeout: float, jobs: int, advance: Callable[[], None] = lambda: None
) -> list[tuple[Mark, ...]]:
    """The marks of each, in order. `advance` is called once for each that is done."""
    found = []
    for work in works:
        try:
            text = "\n".join(decode(data, name) for name, data in work if name.endswith((".wb", ".txt")))
            found.append(mark_all(sheet, [text], timeout, jobs)[text])
        except InputError as fault:
            found.append(tuple(Mark(name, "unreadable", fault.message) for name in sheet.claims))
        advance()
    return found


def mark_all(sheet: Sheet, texts: Iterable[str], timeout: float, jobs: int) -> dict[str, tuple[Mark, ...]]:
    waiting = deque(dict.fromkeys(texts))
    marks: dict[str, tuple[Mark, ...]] = {}
    with Pool[str]() as pool:
        while waiting or len(pool):
            if waiting and len(pool) < jobs:
                text = waiting.popleft()
                pool.submit(text, mark_text, (sheet, text, timeout), timeout * (len(sheet.claims) + 1))
            else:
                text, ending = pool.wait()
                marks[text] = completed(sheet, ending.value or (), "undecided", str(ending.fault))
    return marks


def completed(sheet: Sheet, marks: tuple[Mark, ...], status: Status, message: str) -> tuple[Mark, ...]:
    return (*marks, *(Mark(name, status, message) for name in list(sheet.claims)[len(marks) :]))
