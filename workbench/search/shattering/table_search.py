"""Classes given as tables."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from time import thread_time

from ...kernel.oracles.classes import TableClass, data_of
from ...kernel.oracles.tables import (
    Columns,
    branches,
    rows_by_labeling,
    table_dimension,
    table_labelings,
    table_search,
)
from ...kernel.terms import Term
from ...kernel.theorem import Theorem, detach
from ...runtime.budget import check_time, seconds_left
from ...runtime.pool import Pool, default_jobs
from ...runtime.progress import Progress
from .findings import Bound, Finding, Sample, counted, lower_bound, upper_bound

# Starting a second process takes about this long, so a shorter search is done alone.
_SECONDS_ALONE = 0.3


def labelings(sample: Sample, table: TableClass) -> Finding:
    cells = rows_by_labeling(table, sample.points)

    def witness(labeling: int) -> dict[str, str]:
        row = (cells[labeling] & -cells[labeling]).bit_length() - 1
        return {"hypothesis": table.member_names[row] if table.member_names else f"row {row + 1}"}

    theorem = table_labelings(sample.family, sample.members)
    reason = f"The labelings were read off the table of the class's {counted(table.size, 'member')}."
    return Finding(sample, (theorem,), len(cells), len(cells), reason, cells, witness=witness)


def _first_fit(table: TableClass, columns: Sequence[int], size: int) -> Columns | None:
    """Shattered columns, if taking the first that leaves enough rows in each cell never gets stuck."""
    cells, chosen = [(1 << table.size) - 1], []
    for least in (1 << rest for rest in reversed(range(size))):
        fitting = iter(columns)
        for cell in cells:
            fitting = filter(partial(_splits, cell, range(least, cell.bit_count() - least + 1)), fitting)
        if (column := next(fitting, None)) is None:
            return None
        chosen.append(column)
        halves = (half for cell in cells for half in (cell & column, cell & ~column))
        cells = sorted(halves, key=int.bit_count)
    return tuple(chosen)


def _splits(cell: int, sizes: range, column: int) -> bool:
    return (cell & column).bit_count() in sizes


def _search(family: Term, table: TableClass, size: int) -> Columns | Theorem:
    """Shattered columns, or the theorem that there are none. Which it gives does not depend on the clock."""
    every, began = branches(table, size), thread_time()
    with Pool[None]() as pool, Progress(f"Looking for {size} shattered points", len(every)) as progress:
        halves = []
        for first in (0, 1):
            if pool and isinstance(theorem := pool.wait()[1].value, Theorem):
                halves.append(theorem)
                break
            # The last branches are the smallest, and have the fullest columns.
            for branch in reversed(every[first::2]):
                check_time()
                if columns := branch():
                    return columns
                if not (first or pool) and thread_time() - began > _SECONDS_ALONE and default_jobs() > 1:
                    pool.submit(None, _second_half, (family, size), max(seconds_left(), 1))
                progress.advance(1 + len(pool))
            halves.append(table_search(family, size, first))
    return detach(table_dimension(family, size), *halves)


def _second_half(family: Term, size: int) -> Theorem | None:
    every = branches(data_of(family, TableClass), size)
    return None if any(branch() for branch in reversed(every[1::2])) else table_search(family, size, 1)


def dimension(family: Term, table: TableClass) -> Iterator[Bound]:
    most = table.size.bit_length() - 1
    if isinstance(found := _search(family, table, most + 1), Theorem):
        reason = f"The class has {counted(table.size, 'member')}, too few for 2^{most + 1} labelings."
        yield upper_bound(family, most, reason, found)
    even_first = sorted(table.columns, key=lambda column: abs(2 * column.bit_count() - table.size))
    fits = (_first_fit(table, even_first, size) for size in range(most, 0, -1))
    found = next(filter(None, fits), ())
    while not isinstance(found, Theorem):
        points = [table.points[index] for index in sorted(map(table.columns.index, found))]
        yield lower_bound(labelings(Sample.of(family, points), table))
        size = len(found) + 1
        found = _search(family, table, size)
    reason = f"An exhaustive search of the class's table finds no shattered set of {counted(size, 'point')}."
    yield upper_bound(family, size - 1, reason, found)
