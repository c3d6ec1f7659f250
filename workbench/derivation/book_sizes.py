"""The sample sizes that the named bounds ask for, at the same numbers."""

from __future__ import annotations

from dataclasses import dataclass

from ..faults import InputError
from ..language.elaboration.standalone import read_values
from ..language.printing.plain_text import to_text
from ..runtime.budget import OutOfTime
from ..runtime.pool import run_limited
from .result import Derivation
from .targets import TARGETS

_SHARED = ("eps", "delta")


@dataclass(frozen=True)
class SampleSize:
    name: str
    value: int | str | None
    guarantee: str
    status: str | None  # "proved" or "cited"; None without a value
    source: str
    inequality: str
    assumptions: str
    message: str


def compare(at: str, timeout: float) -> tuple[SampleSize, ...]:
    """The bounds for finite classes if `at` gives K, and those for a VC dimension if it gives d."""
    values = read_values(at) if at.strip() else {}
    if extra := [name for name in values if name not in (*_SHARED, "d", "K")]:
        raise InputError(f"--at names {', '.join(extra)}; compare takes eps, delta, and d or K")
    if any(name not in values for name in _SHARED) or len(values) == len(_SHARED):
        raise InputError("--at needs eps, delta, and the VC dimension d or the size K of a finite class")
    rows = []
    for name, target in TARGETS.items():
        if target.size in values:
            own = ", ".join(f"{key} = {to_text(values[key])}" for key in (*_SHARED, target.size))
            try:
                result = run_limited(_sample_size, (name, own), timeout)
                value, message = result.value, " ".join((result.at_values or result.message, *result.notes))
            except OutOfTime as fault:
                value, message = None, f"No value: {fault}."
            status = None if value is None else "proved" if target.links else "cited"
            assumed = "; ".join(filter(None, (target.assume, target.probability_assume)))
            about = target.guarantee, status, target.source, target.text
            rows.append(SampleSize(name, value, *about, assumed, message))
    return tuple(rows)


def _sample_size(name: str, at: str) -> Derivation:
    from .deriving import sample_size

    return sample_size(name, at)
