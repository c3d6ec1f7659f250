"""Bounds on the growth function: general facts from above, well-chosen points from below."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from random import Random

from ...kernel.oracles.classes import FormulaClass, Point
from ...kernel.oracles.growth import binomial_sum, growth_below_dimension
from ...kernel.theorem import detach
from ...runtime.budget import OutOfTime, check_time, seconds_left, time_limit
from .candidates import simple_points
from .dimension_methods import find_bounds
from .findings import Sample
from .growth_above import COUNTING, SYMBOLIC
from .growth_finite import of_finite_domain, of_table
from .growth_rows import Rows
from .labeling_methods import find_labelings
from .sauer import sauer_lemma

_MAX_POINTS = 200
# The part of the time that the VC dimension may take, so that some is left for counting.
_DIMENSION_SHARE = 0.4
_Shape = Callable[[int, int, int], list[int | Fraction]]  # the i-th of n points in d dimensions


def _scattered(seed: int, scale: int) -> _Shape:
    def shape(i: int, _n: int, d: int) -> list[int | Fraction]:
        random = Random(1000 * seed + i)
        return [Fraction(random.randint(-999, 999), scale) for _ in range(d)]

    return shape


def _diamond(i: int, n: int, d: int) -> list[int | Fraction]:
    """Steps from an axis toward the next, round all the half-axes."""
    step, axis = divmod(i, 2 * d)
    point: list[int | Fraction] = [0] * d
    for place, length in ((axis, 2 * n * d - 2 * d * step + axis), (axis + 1, 2 * d * step + axis)):
        point[place % d] += length * (-1) ** (place // d)
    return point


_SHAPES: dict[str, _Shape] = {
    "points (t, t^2, ...) for t = 1..n": lambda i, _, d: [(i + 1) ** (j + 1) for j in range(d)],
    "points (t, t^2, ...) for t = 1..n, with alternating signs": lambda i, _, d: [
        (-1) ** i * (i + 1) ** (j + 1) for j in range(d)
    ],
    "points (t, t^2, ...) close to 0": lambda i, n, d: [Fraction(i + 1, 2 * n) ** (j + 1) for j in range(d)],
    "points round a diamond": _diamond,
    "a staircase of points": lambda i, n, d: [(2 * i + 1 - n) * (-1) ** j for j in range(d)],
    "scattered points": _scattered(1, 1),
    "scattered points near 0": _scattered(2, 500),
    "scattered points within 10 of 0": _scattered(3, 100),
}
_CURVE = "(t, t^2, ...)"
_SHORT_CURVES = {1: "t", 2: "(t, t^2)"}
_SIMPLEST = "the simplest points of the domain"


def _points(data: FormulaClass, shape: str, size: int) -> tuple[Point, ...]:
    if shape == _SIMPLEST:
        return tuple(sorted(simple_points(data, size)))
    points = {tuple(map(Fraction, _SHAPES[shape](i, size, data.dimension))) for i in range(size)}
    return tuple(sorted(filter(data.contains, points)))


def _by_points(rows: Rows, data: FormulaClass) -> Iterator[None]:
    shapes = [*_SHAPES, _SIMPLEST]
    tried: set[tuple[Point, ...]] = set()
    # Once no shape meets an upper bound, the first round goes on with the best shape alone.
    for thorough in (False, True):
        hopeful = True
        for size in rows.open_sizes:
            for shape in list(shapes) if hopeful or thorough else shapes[:1]:
                if rows.is_exact(size):
                    break
                points, before = _points(data, shape, min(size, _MAX_POINTS)), rows.at_least(size)
                if points in tried or 2 ** len(points) <= before:
                    continue
                tried.add(points)
                for finding in find_labelings(Sample.of(rows.family, points)):
                    rows.enter(finding, shape.replace(_CURVE, _SHORT_CURVES.get(data.dimension, _CURVE)))
                if rows.at_least(size) > before:
                    shapes.insert(0, shapes.pop(shapes.index(shape)))
                yield
            hopeful &= rows.is_exact(size)


def _by_dimension(rows: Rows) -> None:
    family, known = rows.family, rows.dimension
    with suppress(OutOfTime), time_limit(seconds_left() * _DIMENSION_SHARE):
        for _ in find_bounds(family, known):
            if known.next_size > max(rows.sizes[-1], 1):
                break
    if lower := known.lower:
        reason = "A set of that many points is shattered."
        for size in sorted({lower.value, *rows.sizes}) if lower.value else ():
            if size <= lower.value:
                rows.bound_below(size, 2**size, reason, growth_below_dimension(family, size), lower.theorem)
    if upper := known.upper:
        reason = f"Sauer's lemma, as the VC dimension is at most {upper.value}."
        for size in rows.sizes:
            if (value := binomial_sum(size, upper.value)) < rows.upper[size].value:
                theorem = detach(sauer_lemma(family, size, upper.value), upper.theorem)
                rows.bound_above(size, value, reason, theorem)


def _steps(rows: Rows) -> Iterator[None]:
    yield from (method(rows) for method in COUNTING)
    _by_dimension(rows)
    yield
    if isinstance(rows.data, FormulaClass):
        yield from (method(rows) for method in SYMBOLIC)
        yield from of_finite_domain(rows, rows.data)
        yield from _by_points(rows, rows.data)
    else:
        yield from of_table(rows, rows.data)


def improve(rows: Rows) -> Iterator[None]:
    """Tighten the rows until all are exact or nothing is left to try, with a pause after each step."""
    for _ in _steps(rows):
        yield
        if not rows.open_sizes:
            return
        check_time()
