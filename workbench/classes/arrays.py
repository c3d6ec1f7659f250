"""NumPy arrays as the arguments of the Python API."""

from __future__ import annotations

import sys
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, TypeAlias, TypeGuard, TypeVar

from ..faults import InputError
from ..runtime.progress import run_with_progress
from .class_results import DimensionResult, ShatterResult

if TYPE_CHECKING:
    from numpy.typing import NDArray

Array: TypeAlias = "NDArray[Any]"
_Result = TypeVar("_Result", ShatterResult, DimensionResult)


def is_array(value: object) -> TypeGuard[Array]:
    numpy = sys.modules.get("numpy")
    return numpy is not None and isinstance(value, numpy.ndarray)


def _numbers(array: Array) -> Array:
    import numpy as np

    if array.dtype.kind not in "biuf":
        raise InputError(f"an array holds numbers or truth values, not values of type {array.dtype.name}")
    if np.ma.is_masked(array):
        raise InputError("some cells of the array are masked")
    return np.asarray(array)


def ask(
    question: Callable[..., _Result], family: str | Array, arguments: tuple[Any, ...], seconds: float
) -> _Result:
    """Put a question about a class to a worker. An array reaches it as a file, which it reads in blocks."""
    if isinstance(family, str):
        return run_with_progress(question, (family, *arguments), seconds)
    import numpy as np

    name = f"the {' × '.join(map(str, family.shape))} array"
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = Path(folder, "array.npy")
        np.save(path, _numbers(family))
        text = f'table("{path.as_posix()}")'
        try:
            result = run_with_progress(question, (text, *arguments), seconds)
            return replace(result, family=name, read=result.read[1:])  # the first file is not the caller's
        except InputError as fault:
            raise InputError(fault.message.replace(text, name).replace(path.name, name)) from None


def array_points(array: Array) -> tuple[tuple[Fraction, ...], ...]:
    """A point for each row. A float is the decimal that it prints as, so 0.1 is 1/10."""
    import numpy as np

    from ..datafiles.point_files import check_point_count

    array = _numbers(array)
    if array.ndim not in (1, 2) or not array.size or not np.isfinite(array).all():
        raise InputError("an array of points has a row of finite numbers for each point, and is not empty")
    check_point_count(len(array))
    rows = (array + 0 if array.dtype.kind == "b" else array).reshape(len(array), -1)
    return tuple(tuple(Fraction(str(x)) for x in row) for row in rows)
