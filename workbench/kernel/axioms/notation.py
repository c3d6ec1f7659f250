"""The letters and symbols in which the axioms are written."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from ..terms import Term, Var, op


def symbols(*names: str) -> list[Callable[..., Term]]:
    return [partial(op, name) for name in names]


a, b, c, k, m, n, t = map(Var, "abckmnt")
