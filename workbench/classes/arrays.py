"""NumPy arrays as the arguments of the Python API."""

from __future__ import annotations

import sys
from fractions import Fraction
from typing import TYPE_CHECKING, Any, TypeAlias, TypeGuard

from ..faults import InputError

if TYPE_CHECKING:
    from numpy.typing import NDArray

Array: TypeAlias = "NDArray[Any]"


def is_array(value: object) -> TypeGuard[Array]:
    numpy = sys.modules.get("numpy")
    return numpy is not None and isinstance(value, numpy.ndarray)


def numbers_in(array: Array) -> Array:
    import numpy as np

    if array.dtype.kind not in "biuf":
        raise InputError(f"an array holds numbers or truth values, not values of type {array.dtype.name}")
    if np.ma.is_masked(array):
        raise InputError("some cells of the array are masked")
    return np.asarray(array)


def array_points(array: Array) -> tuple[tuple[Fraction, ...], ...]:
    """A point for each row. A float is the decimal that it prints as, so 0.1 is 1/10."""
    import numpy as np

    from ..datafiles.point_files import check_point_count

    array = numbers_in(array)
    if array.ndim not in (1, 2) or not array.size or not np.isfinite(array).all():
        raise InputError("an array of points has a row of finite numbers for each point, and is not empty")
    check_point_count(len(array))
    rows = (array + 0 if array.dtype.kind == "b" else array).reshape(len(array), -1)
    return tuple(tuple(Fraction(str(x)) for x in row) for row in rows)
