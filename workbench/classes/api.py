"""`shatter` and `growth`, for Python and for the commands of those names."""

from __future__ import annotations

import os
from numbers import Integral
from pathlib import Path

from ..faults import InputError
from ..runtime.pool import run_limited, valid_limit
from ..runtime.processes import warm_up
from .arrays import Array, array_points, ask, is_array
from .class_results import GrowthResult, ShatterResult

_MAX_ROWS = 200


def prepare(family: object, timeout: float, arrays: bool = False) -> None:
    valid_limit(timeout)
    if not isinstance(family, str) and not (arrays and is_array(family)):
        raise InputError(f'a class is a string such as "halfspaces(2)", not a {type(family).__name__}')
    # The worker loads its modules while this process loads its own.
    warm_up(1, f"{__package__}.answers")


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
    prepare(family, timeout, arrays=True)
    from . import answers

    return ask(answers.shatter, family, (source,), timeout)


def growth(family: str, n: int, *, timeout: float = 10) -> GrowthResult:
    """Proved bounds on the most labelings that a class gives to 1, 2, …, n points."""
    if isinstance(n, bool) or not isinstance(n, Integral) or not 1 <= int(n) <= _MAX_ROWS:
        raise InputError(f"the number of points is a whole number from 1 to {_MAX_ROWS}")
    prepare(family, timeout)
    from . import answers

    return run_limited(answers.growth, (family, int(n)), timeout)
