"""Vectors and matrices of floats, for trials. A vector is a matrix with one column."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import reduce
from random import Random
from typing import Any

import numpy as np

_WORST_CONDITION = 1e4


def drawn(sizes: Sequence[int], structures: Collection[str], random: Random) -> Any:
    rows, columns = (*sizes, 1)[:2]
    array = np.array([[random.gauss(0, 1) for _ in range(columns)] for _ in range(rows)])
    if "symmetric" in structures:
        array = array + array.T
    if "idempotent" in structures:
        column, other = array[:, :1], array[:, :1] + 0.3 * array[:, -1:] * ("symmetric" not in structures)
        return column @ other.T / (column * other).sum()
    if {"rows", "columns"}.isdisjoint(structures):
        return array
    if "symmetric" in structures:  # a reflection
        return np.eye(rows) - 2 * drawn(sizes, ["idempotent", "symmetric"], random)
    left, _, right = np.linalg.svd(array, full_matrices=False)
    return left @ right


def calculated(operation: str, operands: Sequence[Any]) -> Any:
    first = operands[0]
    match operation:
        case "identity":
            return np.eye(first)
        case "transposed":
            return first.T
        case "product":
            product = reduce(np.matmul, operands)
            return product.item() if product.size == 1 else product
        case "invertible":
            return bool(np.linalg.cond(first) < _WORST_CONDITION and abs(first).max() > 1 / _WORST_CONDITION)
        case "inverse":
            return np.linalg.inv(first)
    return float(np.trace(first) if operation == "trace" else np.linalg.norm(first))


def are_close(left: Any, right: Any) -> bool:
    return bool(np.allclose(left, right, rtol=1e-7, atol=1e-7))
