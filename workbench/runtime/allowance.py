"""The work that the search for one step may do, counted so that it gives up alike on every run."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

from ..kernel.smt import Workspace
from .budget import check_time

_T = TypeVar("_T")
Memory = dict[Hashable, Any]


class _Spent(Exception):
    """The allowance is used up."""


@dataclass
class _Allowance:
    units: int
    memory: Memory
    workspace: Workspace = field(default_factory=Workspace)


_current = ContextVar[_Allowance | None]("allowance", default=None)


def within(units: int, search: Callable[[], _T | None], memory: Memory | None = None) -> _T | None:
    """None if the search needs more units, which are roughly milliseconds. An outer allowance prevails.

    Searches share only the `memory` that they are given, or the count would depend on unrelated work.
    """
    if _current.get() is not None:
        return search()
    allowance = _Allowance(units, {} if memory is None else memory)
    token = _current.set(allowance)
    try:
        return search()
    except _Spent:
        return None
    finally:
        _current.reset(token)
        allowance.workspace.clear()


@contextmanager
def unmetered() -> Iterator[None]:
    """For work that is done once and kept, which must not be charged to whoever happens to ask first."""
    token = _current.set(None)
    try:
        yield
    finally:
        _current.reset(token)


def spend(units: int) -> None:
    check_time()
    if (allowance := _current.get()) is not None:
        if allowance.units <= 0:
            raise _Spent
        allowance.units -= units


def workspace() -> Workspace:
    """Where the present search asks for models, which then depend on no other search."""
    allowance = _current.get()
    return Workspace() if allowance is None else allowance.workspace


def remembered(key: Hashable, make: Callable[[], _T]) -> _T:
    """What `make` gave for this key under the present allowance."""
    if (allowance := _current.get()) is None:
        return make()
    if key not in allowance.memory:
        allowance.memory[key] = make()
    return cast(_T, allowance.memory[key])
