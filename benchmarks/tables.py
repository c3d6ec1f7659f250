"""The VC dimension of small tables."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from workbench.kernel.oracles.classes import TableClass, class_term, data_of
from workbench.language.elaboration.standalone import read_class
from workbench.search.shattering.dimension_methods import find_bounds
from workbench.search.shattering.findings import Bounds

from .measuring import compare

Table = NDArray[np.bool_]


def by_workbench(table: Table) -> int | None:
    packed = np.packbits(table.T, axis=1, bitorder="little")
    columns = tuple(int.from_bytes(column.tobytes(), "little") for column in packed)
    points = tuple((Fraction(index),) for index in range(len(columns)))
    known = Bounds()
    list(find_bounds(class_term(TableClass("table", points, columns, len(table))), known))
    return known.upper.value if known.upper and known.meet else None


def by_subsets(table: Table) -> int:
    """Sizes in rising order, each until one subset is shattered. A row's labels are counted as a number."""
    columns = np.ascontiguousarray(table.T, dtype=np.int64)
    for size in range(1, len(table).bit_length()):
        powers = 1 << np.arange(size)
        subsets = combinations(range(len(columns)), size)
        if not any(np.bincount(powers @ columns.take(s, axis=0), minlength=1 << size).all() for s in subsets):
            return size - 1
    return len(table).bit_length() - 1


def run() -> Iterator[str]:
    data = data_of(read_class("conjunctions(5)"), TableClass)
    rows = [[column >> row & 1 for column in data.columns] for row in range(data.size)]
    tables = {"conjunctions(5)": np.array(rows, dtype=bool)}
    for density in (0.1, 0.2):
        tables[f"256 × 40, {density:.0%} ones"] = np.random.default_rng(0).random((256, 40)) < density
    for title, table in tables.items():
        name = f"{title}, dimension {by_workbench(table)}"
        yield compare(name, partial(by_workbench, table), partial(by_subsets, table), 300)
