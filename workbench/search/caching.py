"""Caches for work that asks Z3, whose later answers depend on all that it has been asked.

A plain cache would let one claim spare another some questions, and so change that claim's search.
"""

from __future__ import annotations

from collections.abc import Callable
from contextvars import Context, ContextVar
from functools import lru_cache, wraps
from typing import ParamSpec, TypeVar, cast

from ..kernel.smt import WORKSPACE, Workspace
from ..kernel.theorem import Theorem
from ..runtime.budget import Memory

_P = ParamSpec("_P")
_T = TypeVar("_T")
_job = ContextVar[Memory]("job")
_FOR_LEMMAS = Workspace()


def per_job(function: Callable[_P, _T]) -> Callable[_P, _T]:
    """Keep the results for as long as the caller's `contextvars.Context`. A worker has one for each job."""

    @wraps(function)
    def kept(*arguments: _P.args, **options: _P.kwargs) -> _T:
        if (memory := _job.get(None)) is None:
            _job.set(memory := {})
        key = (function, *arguments, *options.items())
        if (found := memory.get(key, memory)) is memory:
            found = memory[key] = function(*arguments, **options)
        return cast(_T, found)

    return kept


def apart(work: Callable[_P, _T]) -> Callable[_P, _T]:
    """Keep the results of work that is done apart from the budget and the solver of whoever asks first."""

    @wraps(work)
    def isolated(*arguments: _P.args, **options: _P.kwargs) -> _T:
        return Context().run(work, *arguments, **options)

    return cast(Callable[_P, _T], lru_cache(maxsize=1024)(isolated))


def lemma(derive: Callable[_P, Theorem]) -> Callable[_P, Theorem]:
    """Keep a theorem whose derivation cannot fail. All of these share one workspace."""

    @wraps(derive)
    def shared(*arguments: _P.args, **options: _P.kwargs) -> Theorem:
        WORKSPACE.set(_FOR_LEMMAS)
        return derive(*arguments, **options)

    return apart(shared)
