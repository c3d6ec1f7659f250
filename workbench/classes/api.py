"""`shatter`, `vcdim` and `growth`, for Python and for the commands of those names."""

from __future__ import annotations

import os
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, cast

from ..faults import InputError
from ..runtime.pool import valid_limit
from ..runtime.processes import warm_up
from ..runtime.progress import run_with_progress
from .arrays import Array, array_points, is_array, numbers_in
from .class_results import DimensionResult, GrowthResult, ShatterResult

_MAX_ROWS = 200


def _answer(question: str, *arguments: object) -> Any:
    from . import answers

    return getattr(answers, question)(*arguments)


def _ask(question: str, family: object, arguments: tuple[object, ...], timeout: float) -> Any:
    """Put the question to a worker. An array reaches it as a file, which it reads in blocks."""
    valid_limit(timeout)
    warm_up(1, f"{__package__}.answers")
    if isinstance(family, str):
        return run_with_progress(_answer, (question, family, *arguments), timeout)
    if not is_array(family) or question == "growth":
        raise InputError(f'a class is a string such as "halfspaces(2)", not a {type(family).__name__}')
    import numpy as np

    name = f"the {' × '.join(map(str, family.shape))} array"
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        np.save(path := Path(folder, "array.npy"), numbers_in(family))
        text = f'table("{path.as_posix()}")'
        try:
            result = run_with_progress(_answer, (question, text, *arguments), timeout)
            return replace(result, family=name, read=result.read[1:])  # the first file is not the caller's
        except InputError as fault:
            raise InputError(fault.message.replace(text, name).replace(path.name, name)) from None


def shatter(
    family: str | Array, points: str | os.PathLike[str] | Array, *, timeout: float = 10
) -> ShatterResult:
    """The labelings that a class gives to points: "1, 2, 3", "(0,0), (1,0)", a CSV file or an array."""
    if is_array(points):
        source: object = array_points(points)
    elif isinstance(points, str | os.PathLike):
        source = points if isinstance(points, str) else Path(points)
    else:
        raise InputError(f'the points are a string such as "1, 2" or a path, not a {type(points).__name__}')
    return cast(ShatterResult, _ask("shatter", family, (source,), timeout))


def vcdim(family: str | Array, *, timeout: float = 10) -> DimensionResult:
    """Proved bounds on the VC dimension of a class, over its whole domain. The class may be an array."""
    return cast(DimensionResult, _ask("vcdim", family, (), timeout))


def growth(family: str, n: int, *, timeout: float = 10) -> GrowthResult:
    """Proved bounds on the most labelings that a class gives to 1, 2, …, n points."""
    if isinstance(n, bool) or not isinstance(n, Integral) or not 1 <= int(n) <= _MAX_ROWS:
        raise InputError(f"the number of points is a whole number from 1 to {_MAX_ROWS}")
    return cast(GrowthResult, _ask("growth", family, (int(n),), timeout))
