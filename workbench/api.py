"""The public functions that join several layers. Most take SymPy and NumPy values as well as text."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from .exchange.arguments import Arguments
from .results import ClaimResult

if TYPE_CHECKING:
    from threading import Event

    from sympy import Basic, Lambda

    from .checking.api import CheckResult
    from .checking.library import Source
    from .classes.arrays import Array
    from .classes.class_results import DimensionResult, GrowthResult, ShatterResult
    from .derivation.result import Derivation

Formula: TypeAlias = "str | Basic"
_Result = TypeVar("_Result", ClaimResult, "Derivation", "ShatterResult", "DimensionResult", "GrowthResult")


def _noted(result: _Result, read: Arguments) -> _Result:
    return replace(result, notes=(*read.notes, *result.notes))


def check(
    *paths: str | os.PathLike[str],
    timeout: float = 10,
    jobs: int | None = None,
    fresh: bool = False,
    texts: Mapping[str, str] | None = None,
    cancel: Event | None = None,
) -> CheckResult:
    """Check files and folders; with none, the bundled theorems. `timeout` is CPU seconds for each claim.

    `texts` gives the content of some paths from memory. With `fresh`, no stored result is used. Once `cancel`
    is set, the call raises `concurrent.futures.CancelledError`.
    A fault in a claim is that claim's verdict. A path that cannot be opened raises InputError.
    """
    from .checking.api import CheckResult, start_check

    return CheckResult(
        tuple(start_check(paths, timeout, jobs, fresh, texts, cancel, on_sheet=check_sheet)[1])
    )


def check_sheet(source: Source, timeout: float, cancel: Event | None) -> Iterator[ClaimResult]:
    """Grading is loaded only where there is a sheet."""
    from .teaching.own_sheet import marked_results

    return marked_results(source, timeout, cancel)


def prove(
    formula: Formula, assume: Formula | Sequence[Formula] = "", given: str = "", *, timeout: float = 10
) -> ClaimResult:
    """Prove or refute one formula, under assumptions ("A; B") and in a setting ("finite H, realizable")."""
    from .checking import api

    read = Arguments()
    result = api.prove(read.formula(formula), read.assumptions(assume), given, timeout=timeout)
    example = result.counterexample
    return replace(_noted(result, read), counterexample=example and replace(example, symbols=read.symbols))


def derive(
    target: Formula,
    unknown: Formula | None = None,
    assume: Formula | Sequence[Formula] = "",
    at: str | Mapping[Any, Any] = "",
    *,
    given: str = "",
    timeout: float = 10,
) -> Derivation:
    """Solve an inequality, or a bound known by name, for `unknown`. `at` is like "eps=0.05, delta=0.01".

    With `given`, such as "finite H", the inequality bounds a probability.
    Bad input raises InputError. Where nothing could be derived and checked, `settled` is False.
    """
    from .derivation import api

    read = Arguments()
    target, unknown, values = read.formula(target), read.formula(unknown), read.values(at)
    result = api.derive(target, unknown, read.assumptions(assume), values, given=given, timeout=timeout)
    return replace(_noted(result, read), symbols=read.symbols)


def shatter(
    family: str | Lambda | Array,
    points: str | os.PathLike[str] | Sequence[Any] | Array,
    *,
    timeout: float = 10,
) -> ShatterResult:
    """The labelings that a class gives to points: "1, 2", "(0,0), (1,0)", a CSV file, a list or an array."""
    from .classes import api

    read = Arguments()
    return _noted(api.shatter(read.family(family), Arguments().points(points), timeout=timeout), read)


def vcdim(family: str | Lambda | Array, *, timeout: float = 10) -> DimensionResult:
    """Proved bounds on the VC dimension of a class, over its whole domain. The class may be an array."""
    from .classes import api

    read = Arguments()
    return _noted(api.vcdim(read.family(family), timeout=timeout), read)


def growth(family: str | Lambda, n: int, *, timeout: float = 10) -> GrowthResult:
    """Proved bounds on the most labelings that a class gives to 1, 2, …, n points."""
    from .classes import api

    read = Arguments()
    return _noted(api.growth(read.family(family), n, timeout=timeout), read)
