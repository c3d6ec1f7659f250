"""What an audit says of a link."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from ..results import Counterexample

Status = Literal["holds", "suspect", "open", "definition", "unread"]
STATUSES: tuple[Status, ...] = ("holds", "suspect", "open", "definition", "unread")


@dataclass(frozen=True)
class Finding:
    status: Status
    reason: str = ""
    reading: str | None = None  # in the claim language
    conditions: tuple[str, ...] = ()
    legend: tuple[tuple[str, str], ...] = ()  # the names that are not the author's own, each with its LaTeX
    claim: tuple[str, ...] = ()  # the lines of the claim that the reading is
    is_inner: bool = False  # whether that is only what differs inside the two sides
    latex: str = ""  # the link in plain LaTeX, as it was parsed
    counterexample: Counterexample | None = None
    repair: str | None = None
    repaired: str | None = None  # the link after the repair, in LaTeX
    file: str = ""
    line: int = 0
    text: str = ""


@dataclass(frozen=True)
class Audit:
    links: tuple[Finding, ...]

    @property
    def suspects(self) -> tuple[Finding, ...]:
        return tuple(link for link in self.links if link.status == "suspect")
