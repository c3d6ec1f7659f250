"""`derive`, for Python and for the command of that name."""

from __future__ import annotations

from ..faults import InputError
from ..runtime.budget import OutOfTime
from ..runtime.pool import run_limited
from .result import Derivation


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
        return run_limited(_derive, (target, unknown, assume, at, given), timeout)
    except OutOfTime as fault:
        return Derivation(unknown or "", f"Nothing was derived: {fault}.")


def _derive(target: str, unknown: str | None, assume: str, at: str, given: str) -> Derivation:
    # Only the worker process pays for importing SymPy and Z3.
    from .deriving import derive_now
    from .guarantees import derive_guarantee

    if given.strip():
        return derive_guarantee(target, unknown, assume, at, given)
    return derive_now(target, unknown, assume, at)
