"""The growth function on a finite domain, by trying its subsets."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations
from math import comb

from ...kernel.oracles.classes import FormulaClass, Point, TableClass, set_term
from ...kernel.oracles.growth import growth_of_table, growth_on_finite_domain, outside, richer_columns
from ...kernel.sorts import KernelError
from ...runtime.budget import check_time
from .findings import Finding, Sample
from .growth_rows import Rows
from .labeling_methods import find_labelings
from .models import rational_member, solve, theory_for

_MAX_SEARCH_STEPS = 10_000_000
_MAX_DEPTH = 200
_MAX_DOMAIN = 32
_MAX_SUBSETS = 300
_EXHAUSTIVE = "Every set of that many points of the domain was tried."


def _count(rows: Rows, points: Sequence[Point]) -> Finding | None:
    findings = list(find_labelings(Sample.of(rows.family, points)))
    if findings:
        rows.enter(findings[-1], "chosen points of the domain")
    return findings[-1] if findings else None


def _greedy_columns(table: TableClass) -> Iterator[list[int]]:
    """Ever more columns, each of which splits the most cells."""
    cells, chosen = [(1 << table.size) - 1], list[int]()

    def splits(column: int) -> tuple[int, int]:
        check_time()
        pairs = [(cell & column).bit_count() * (cell & ~column).bit_count() for cell in cells]
        return len(pairs) - pairs.count(0), sum(pairs)

    yield chosen
    while splits(column := max(dict.fromkeys(table.columns), key=splits))[0]:
        halves = (half for cell in cells for half in (cell & column, cell & ~column))
        cells, chosen = [half for half in halves if half.bit_count() > 1], [*chosen, column]
        yield chosen


def of_table(rows: Rows, table: TableClass) -> Iterator[None]:
    point_at = dict(zip(table.columns, table.points, strict=True))
    for size in rows.sizes:
        if table.size < rows.upper[size].value:
            reason = f"The number of members is at most {table.size}."
            rows.bound_above(size, table.size, reason, growth_of_table(rows.family, size, table.size))
    yield
    for columns in _greedy_columns(table):
        _count(rows, [point_at[column] for column in columns])
        yield
        if len(columns) >= max(rows.open_sizes, default=0):
            break
    subsets = {size: comb(len(point_at), min(size, len(point_at))) for size in rows.open_sizes}
    for size in sorted(subsets, key=subsets.__getitem__):
        steps = subsets[size] * min(table.size, 2**size)
        if steps > _MAX_SEARCH_STEPS or min(size, len(point_at)) > _MAX_DEPTH:
            continue
        while not rows.is_exact(size):
            check_time()
            most = rows.at_least(size)
            if (richer := richer_columns(table, size, most)) is None:
                rows.bound_above(size, most, _EXHAUSTIVE, growth_of_table(rows.family, size, most))
            else:
                _count(rows, [point_at[column] for column in richer])
            yield


def _whole_domain(data: FormulaClass) -> list[Point] | None:
    points: list[Point] = []
    while data.domain and len(points) <= _MAX_DOMAIN:
        answer = solve(outside(data, points), data.coordinates)
        if answer == "impossible":
            return sorted(points)
        if (point := rational_member(answer)) is None or not data.contains(point):
            break
        points.append(point)
    return None


def of_finite_domain(rows: Rows, data: FormulaClass) -> Iterator[None]:
    if (points := _whole_domain(data)) is None:
        return
    members, theory = set_term(rows.family, points), theory_for(outside(data, points))
    counted: dict[int, list[Finding | None]] = {}
    for size in rows.open_sizes:
        chosen = min(size, len(points))
        if comb(len(points), chosen) > _MAX_SUBSETS:
            continue
        if chosen not in counted:
            counted[chosen] = [_count(rows, subset) for subset in combinations(points, chosen)]
        if not rows.is_exact(size) and all(counted[chosen]):
            findings = list(filter(None, counted[chosen]))
            most = max(finding.at_most for finding in findings)
            with suppress(KernelError):
                theorem = growth_on_finite_domain(rows.family, size, members, most, theory)
                rows.bound_above(size, most, _EXHAUSTIVE, theorem, *(found.confirm() for found in findings))
        yield
