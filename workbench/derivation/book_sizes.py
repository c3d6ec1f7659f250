"""The sample sizes, or the radii, that the named bounds give at the same numbers."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from dataclasses import replace as amended
from functools import cache

from ..faults import InputError
from ..kernel.terms import Term, Var
from ..language.elaboration.standalone import read_values
from ..language.printing.plain_text import statement_lines, to_text
from ..runtime.budget import OutOfTime
from ..runtime.pool import run_limited
from .basis import Basis, Chapter, NoBasis
from .result import Derivation
from .targets import TARGETS

_MEASURES = tuple(dict.fromkeys(name for target in TARGETS.values() for name in target.measures))
_TAKES = f"delta, either eps or m, and one or more of {', '.join(_MEASURES)}"


@dataclass(frozen=True)
class SampleSize:
    name: str
    unknown: str  # "m" or "eps"
    value: int | str | None
    guarantee: str
    status: str | None  # "proved" or "cited"; None without a value
    source: str
    theorem: str | None  # the library's claim, for a bound that starts from one
    inequality: str
    assumptions: str
    message: str


def compare(at: str, timeout: float) -> tuple[SampleSize, ...]:
    """The bounds whose measures, such as the VC dimension d, all have a value."""
    values = read_values(at) if at.strip() else {}
    if extra := [name for name in values if name not in ("eps", "m", "delta", *_MEASURES)]:
        raise InputError(f"--at names {', '.join(extra)}; compare takes {_TAKES}")
    names = [name for name, t in TARGETS.items() if t.measures and values.keys() >= set(t.measures)]
    if "delta" not in values or ("eps" in values) == ("m" in values) or not names:
        raise InputError(f"--at needs {_TAKES}; d is a VC dimension, and K the size of a finite class")
    chapter = cache(Chapter)
    # Bad input is told at once, and not after the theorems have been checked.
    for name in names:
        with suppress(OutOfTime, NoBasis):
            basis = chapter().stated(name) if TARGETS[name].theorem else None
            run_limited(_read, (name, basis, *_question(name, basis, values)), timeout)
    return tuple(_row(name, values, chapter, timeout) for name in names)


def _row(name: str, values: dict[str, Term], chapter: Callable[[], Chapter], timeout: float) -> SampleSize:
    target, unknown = TARGETS[name], "m" if "eps" in values else "eps"
    about = target.guarantee, None, target.source, target.theorem or None, target.text
    assumed = "; ".join(filter(None, (target.assume, target.probability_assume)))
    row, basis = SampleSize(name, unknown, None, *about, assumed, ""), None
    try:
        if target.theorem:
            row = _as_stated(row, chapter().stated(name))
            basis = chapter().proved(name, timeout)
        result = run_limited(_solve, (name, basis, *_question(name, basis, values)), timeout)
    except (OutOfTime, NoBasis) as fault:
        return amended(row, message=f"No value: {fault}.")
    status = None if result.value is None else "proved" if basis or target.links else "cited"
    message = " ".join((result.at_values or result.message, *result.notes))
    return amended(row, value=result.value, status=status, message=message)


def _as_stated(row: SampleSize, basis: Basis) -> SampleSize:
    head = statement_lines(amended(basis.claim, assumptions=basis.claim.assumptions[:-1]))[:-1]
    assumed = "; ".join(line.removeprefix("assume ") for line in head)
    return amended(row, guarantee=basis.guarantee, inequality=basis.target.text, assumptions=assumed)


def _question(name: str, basis: Basis | None, values: dict[str, Term]) -> tuple[str, str]:
    """The unknown and the values. A hold-out set's size is called n."""
    size = "m" if basis is None or Var("m") in basis.inequality.free else "n"
    keys = ("eps" if "eps" in values else "m", "delta", *TARGETS[name].measures)
    at = ", ".join(f"{size if key == 'm' else key} = {to_text(values[key])}" for key in keys)
    return size if "eps" in values else "eps", at


def _read(name: str, basis: Basis | None, unknown: str, at: str) -> None:
    from .question import read_question

    read_question(name, unknown, "", at, basis.target if basis else None)


def _solve(name: str, basis: Basis | None, unknown: str, at: str) -> Derivation:
    from .deriving import sample_size
    from .from_theorems import value_from

    return sample_size(name, unknown, at) if basis is None else value_from(name, basis, unknown, at)
