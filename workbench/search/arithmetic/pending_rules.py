"""The rule instances that a search has relied on. They are built and checked only if it succeeds."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from ...kernel import smt
from ...kernel.terms import Term
from ...kernel.theorem import Theorem, assume

_GLUE_LIMIT = 3_000_000


class Ledger:
    """All that the search takes as known follows from the facts and these, by linear arithmetic."""

    def __init__(self) -> None:
        self._entries: dict[tuple[Callable[..., Theorem], tuple[Any, ...]], None] = {}
        self._theorems: list[Theorem] = []

    def note(self, rule: Callable[..., Theorem], *arguments: Any) -> None:
        self._entries[rule, arguments] = None

    def add(self, theorem: Theorem) -> None:
        self._theorems.append(theorem)

    def conclude(self, goal: Term, facts: Sequence[Term]) -> Theorem | None:
        instances = [rule(*arguments) for rule, arguments in self._entries]
        return smt.conclude(goal, [*map(assume, facts), *instances, *self._theorems], "linear", _GLUE_LIMIT)
