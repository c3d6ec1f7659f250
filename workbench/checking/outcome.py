"""What a checked claim leaves for its reader and for the claims that name it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from ..kernel.verdict import Proved, Refuted
from ..results import ClaimResult


@dataclass(frozen=True)
class Outcome:
    result: ClaimResult
    proved: Proved | None = None
    refuted: Refuted | None = None


Progress = Callable[[Outcome], None]
