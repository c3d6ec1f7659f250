"""`derive`, for Python and for the command of that name."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..faults import InputError
from ..runtime.budget import OutOfTime
from ..runtime.pool import run_limited
from .result import Derivation
from .targets import TARGETS

if TYPE_CHECKING:
    from .basis import Basis


def derive(
    target: str,
    unknown: str | None = None,
    assume: str = "",
    at: str = "",
    *,
    given: str = "",
    timeout: float = 10,
) -> Derivation:
    """`workbench.derive`, once its arguments are text."""
    for text in (target, "" if unknown is None else unknown, assume, at, given):
        if not isinstance(text, str):
            raise InputError(f"a target, its unknown, assumptions and values are strings, not {text!r}")
    try:
        if not given.strip() and (name := target.strip()) in TARGETS and TARGETS[name].theorem:
            return _from_library(name, unknown, assume, at, timeout)
        return run_limited(_derive, (target, unknown, assume, at, given), timeout)
    except OutOfTime as fault:
        return Derivation(unknown or "", f"Nothing was derived: {fault}.")


def _from_library(name: str, unknown: str | None, assume: str, at: str, timeout: float) -> Derivation:
    from .basis import Chapter, NoBasis

    try:
        chapter = Chapter()
        # Bad input is told at once, and not after the theorem has been checked.
        run_limited(_read, (name, chapter.stated(name), unknown, assume, at), timeout)
        return run_limited(_derive_from, (name, chapter.proved(name, timeout), unknown, assume, at), timeout)
    except NoBasis as fault:
        return Derivation(unknown or "", f"Nothing was derived: {fault}.")


def _read(name: str, basis: Basis, unknown: str | None, assume: str, at: str) -> None:
    from .from_theorems import question_of

    question_of(name, basis, unknown, assume, at)


def _derive_from(name: str, basis: Basis, unknown: str | None, assume: str, at: str) -> Derivation:
    from .from_theorems import derive_from

    return derive_from(name, basis, unknown, assume, at)


def _derive(target: str, unknown: str | None, assume: str, at: str, given: str) -> Derivation:
    # Only the worker process pays for importing SymPy and Z3.
    from .deriving import derive_now
    from .guarantees import derive_guarantee

    if given.strip():
        return derive_guarantee(target, unknown, assume, at, given)
    return derive_now(target, unknown, assume, at)
