"""Classes given as tables: labelings by reading them off, VC dimension by exhaustive search."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from operator import xor

from ..build import conj, eq, implies
from ..sorts import BOOL, KernelError
from ..terms import Lit, Term, op
from ..theorem import rule
from .classes import Point, TableClass, data_of, points_of
from .witnesses import at_most

Columns = tuple[int, ...]


def rows_by_labeling(table: TableClass, points: Sequence[Point]) -> dict[int, int]:
    """Each labeling that occurs, with the set of the rows that give it."""
    cells = {0: (1 << table.size) - 1}
    for place, point in enumerate(points):
        column = table.column_at[point]
        zeros = {labeling: rows & ~column for labeling, rows in cells.items()}
        ones = {labeling | 1 << place: rows & column for labeling, rows in cells.items()}
        cells = {labeling: rows for labeling, rows in (zeros | ones).items() if rows}
    return cells


@rule
def table_labelings(family: Term, members: Term) -> Term:
    """The labelings are the distinct rows that are left when the other columns are struck out."""
    cells = rows_by_labeling(data_of(family, TableClass), points_of(family, members))
    return eq(op("labelings", family, members), len(cells))


def _splitting(cells: list[int], columns: list[int], wanted: int) -> list[int]:
    """The columns that leave, in each half of each cell, a row for each labeling of `wanted` - 1 points."""
    least = 1 << wanted - 1
    for cell in cells:
        most = cell.bit_count() - least
        columns = [column for column in columns if least <= (cell & column).bit_count() <= most]
        if len(columns) < wanted:
            return []
    return columns


def _extend(cells: list[int], columns: list[int], index: int, wanted: int) -> Columns | None:
    """The column at `index` and `wanted` later ones that split each cell, a set of rows, in every way."""
    column = columns[index]
    if wanted == 0:
        return (column,)
    ones = [cell & column for cell in cells]
    halves = sorted([*ones, *map(xor, cells, ones)], key=int.bit_count)
    later = _splitting(halves, columns[index + 1 :], wanted)
    for following in range(len(later) - wanted + 1):
        if rest := _extend(halves, later, following, wanted - 1):
            return (column, *rest)
    return None


@lru_cache(maxsize=1)
def branches(table: TableClass, size: int) -> tuple[Callable[[], Columns | None], ...]:
    """The search for `size` shattered columns, split by the first of them. Each branch runs only once."""
    cells = [(1 << table.size) - 1]
    columns = sorted(_splitting(cells, list(dict.fromkeys(table.columns)), size), key=int.bit_count)
    firsts = range(len(columns) - size + 1)
    return tuple(cache(partial(_extend, cells, columns, index, size - 1)) for index in firsts)


@dataclass(frozen=True)
class _Fruitless:
    """That every other branch of the search for `size` columns, from `first` on, finds nothing."""

    family: Term
    size: int
    first: int


@rule
def table_search(family: Term, size: int, first: int) -> Term:
    """One half of the exhaustive search of a table finds no `size` shattered columns."""
    if size < 1 or any(branch() for branch in branches(data_of(family, TableClass), size)[first::2]):
        raise KernelError("the table shatters that many points")
    return Lit(_Fruitless(family, size, first), BOOL)


@rule
def table_dimension(family: Term, size: int) -> Term:
    """If neither half of the search finds `size` shattered columns, no set that large is shattered."""
    halves = (Lit(_Fruitless(family, size, first), BOOL) for first in (0, 1))
    return implies(conj(*halves), at_most(family, size - 1))
