"""What was read from a data file, as the answers give it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

_MOST_LISTED = 8


def _listing(items: Sequence[str], joint: str) -> str:
    rest = len(items) - _MOST_LISTED
    return joint.join([*items[:_MOST_LISTED], *([f"and {rest:,} more"] if rest > 0 else [])])


def count_text(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


@dataclass(frozen=True)
class FileRead:
    file: str
    rows: int
    columns: int
    headings: tuple[str, ...] = ()  # of those columns, in the order in which they are used
    skipped: tuple[str, ...] = ()

    def __str__(self) -> str:
        size = f"{count_text(self.rows, 'row')} and {count_text(self.columns, 'column')}"
        headings = f" ({_listing(self.headings, ', ')})" if self.headings else ""
        skipped = f"; skipped {_listing(self.skipped, ', ')}" if self.skipped else ""
        return f"{size}{headings} of {self.file}{skipped}"
