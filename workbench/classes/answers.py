"""The work behind `shatter`, `vcdim` and `growth`. It runs in a worker, and reports each result so far."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import wraps
from itertools import accumulate, islice
from math import inf
from pathlib import Path
from typing import ParamSpec, TypeVar

from ..datafiles.file_read import FileRead
from ..datafiles.point_files import check_point_count, read_point_file
from ..datafiles.table_files import source_of
from ..faults import InputError
from ..kernel.oracles.classes import Family, FormulaClass, Point, TableClass
from ..kernel.oracles.growth import binomial_sum
from ..kernel.terms import Term
from ..language.elaboration.standalone import read_class, read_points
from ..language.model.class_terms import check_points, number_text
from ..runtime.budget import OutOfTime, check_time
from ..runtime.pool import report_progress
from ..search.shattering.dimension_methods import find_bounds
from ..search.shattering.findings import Bounds, Finding, Sample, family_of, point_name
from ..search.shattering.growth_bounds import improve
from ..search.shattering.growth_rows import Rows
from ..search.shattering.labeling_methods import find_labelings
from ..search.shattering.periodic import may_oscillate
from ..search.shattering.validity import is_defined, notes_on
from .class_results import DimensionResult, GrowthResult, GrowthRow, ShatterResult

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result", ShatterResult, DimensionResult, GrowthResult)
Points = str | Path | tuple[Point, ...]

_MAX_MISSING = 1024
_MAX_OBSTACLES = 8
_MAX_WITNESSES = 256
# Witnesses are shown until checking them has meant evaluating this many nodes of the formula.
_WITNESS_STEPS = 50_000
_OUT_OF_TIME = "The time limit ended the work; --timeout sets it."


def _last(search: Callable[_Arguments, Iterator[_Result]]) -> Callable[_Arguments, _Result]:
    """Give the search's last result; or, if time runs out, the last so far with a note that says so."""

    @wraps(search)
    def run(*arguments: _Arguments.args, **named: _Arguments.kwargs) -> _Result:
        results = search(*arguments, **named)
        latest: _Result = next(results)
        with suppress(OutOfTime):
            while True:
                report_progress(cut_short := replace(latest, notes=(*latest.notes, _OUT_OF_TIME)))
                if (later := next(results, None)) is None:
                    return latest
                latest = later
        return cut_short

    return run


def _count_listed(text: str) -> int:
    """How many points the text lists, by its commas outside brackets. Reading them would take far longer."""
    marks = re.findall(r"(?<!\\)[][(),;]", text)
    depths = accumulate((mark in "([") - (mark in ")]") for mark in marks)
    return 1 + sum(mark in ",;" and not depth for mark, depth in zip(marks, depths, strict=True))


def _read_points(data: Family, source: Points) -> tuple[tuple[Point, ...], tuple[FileRead, ...]]:
    if isinstance(source, tuple):
        return source, ()
    if isinstance(source, str) and not source.lower().endswith((".csv", ".tsv", ".txt")):
        if isinstance(data, TableClass) and data.point_names:
            names = [name.strip() for name in source.split(",")]
            if all(data.point_names.count(name) == 1 for name in names):
                return tuple(data.points[data.point_names.index(name)] for name in names), ()
        check_point_count(_count_listed(source))
        try:
            return read_points(source), ()
        except InputError:
            if not os.path.isfile(source):
                raise
    coordinates = [x.name for x in data.coordinates] if isinstance(data, FormulaClass) else []
    points, read = read_point_file(Path(source), data.dimension, coordinates)
    return points, (read,)


def _witness_limit(sample: Sample) -> int:
    steps = sample.size * sample.data.body.size if isinstance(sample.data, FormulaClass) else 0
    return min(_MAX_WITNESSES, _WITNESS_STEPS // (steps + 1) + 1)


def _with_finding(result: ShatterResult, finding: Finding) -> ShatterResult:
    missing = tuple(map(finding.sample.text, islice(finding.missing(), _MAX_MISSING)))
    return replace(
        result,
        shattered=finding.shattered,
        count=finding.at_least if finding.exact else None,
        missing=missing,
        obstacles={text: why for text, why in result.obstacles.items() if text in missing},
        reason=finding.reason,
        rests_on=tuple(sorted(finding.confirm().rests_on)),
    )


@_last
def shatter(class_text: str, source: Points) -> Iterator[ShatterResult]:
    family = read_class(class_text)
    data = family_of(family)
    points, read = _read_points(data, source)
    notes = notes_on(family)
    check_points(family, points)
    sample = Sample.of(family, points)
    names = tuple(point_name(data, point) for point in sample.points)
    repeated = (point_name(data, point) for point, times in Counter(points).items() if times > 1)
    warnings = tuple(f"The point {name} is repeated; it counts once." for name in repeated)
    result = ShatterResult(data.label, names, warnings=warnings, notes=notes, read=source_of(data) + read)
    yield result
    finding = None
    for finding in find_labelings(sample) if is_defined(family) else ():
        result = _with_finding(result, finding)
        yield result
        # Explain now: the count that comes next may use up the time.
        first = islice(finding.missing(), _MAX_OBSTACLES)
        yield (result := replace(result, obstacles={sample.text(k): finding.why_missing(k) for k in first}))
    if finding is None:
        return
    witnesses = {}
    for labeling in islice(finding.occurring(), _witness_limit(sample)):
        check_time()
        if finding.witness and (values := finding.witness(labeling)) is not None:
            witnesses[sample.text(labeling)] = dict(values)
    yield replace(result, witnesses=witnesses)


@_last
def vcdim(class_text: str) -> Iterator[DimensionResult]:
    family = read_class(class_text)
    data = family_of(family)
    result, known = DimensionResult(data.label, notes=notes_on(family), read=source_of(data)), Bounds()
    yield result
    if may_oscillate(family) and is_defined(family):
        from ..checking.claim import STANDARD
        from ..checking.infinite import infinite_dimension

        if (theorem := infinite_dimension(family, STANDARD)) is not None:
            reason = "It shatters sets of every size, by a bundled theorem that was checked in this run."
            result = replace(result, lower_reason=reason, upper_reason="There is no finite one.")
            yield replace(result, lower=inf, upper=inf, rests_on=tuple(sorted(theorem.rests_on)))
            return
    for bound in find_bounds(family, known) if is_defined(family) else ():
        if bound.points is None:
            result = replace(result, upper=bound.value, upper_reason=bound.reason)
        else:
            result = replace(
                result,
                lower=bound.value,
                lower_reason=bound.reason,
                shattered_set=tuple(tuple(map(number_text, point)) for point in bound.points),
                point_names=tuple(point_name(data, point) for point in bound.points),
            )
        rules = {name for best in (known.lower, known.upper) if best for name in best.theorem.rests_on}
        yield replace(result, rests_on=tuple(sorted(rules)))


def _growth_result(rows: Rows, notes: tuple[str, ...]) -> GrowthResult:
    dimension = rows.dimension.upper
    lines = tuple(
        GrowthRow(
            size,
            rows.at_least(size),
            upper.value,
            binomial_sum(size, dimension.value) if dimension else None,
            rows.lower[size].reason if size in rows.lower else None,
            upper.reason,
        )
        for size, upper in rows.upper.items()
    )
    bounds = filter(None, (*rows.lower.values(), *rows.upper.values(), dimension))
    rules = {name for bound in bounds for name in bound.theorem.rests_on}
    return GrowthResult(rows.data.label, lines, tuple(sorted(rules)), notes, source_of(rows.data))


@_last
def growth(given: str | Term, largest: int) -> Iterator[GrowthResult]:
    family = read_class(given) if isinstance(given, str) else given
    rows, notes = Rows(family, range(1, largest + 1)), notes_on(family)
    if not is_defined(family):
        yield GrowthResult(rows.data.label, notes=notes)
        return
    yield _growth_result(rows, notes)
    for _ in improve(rows):
        yield _growth_result(rows, notes)
