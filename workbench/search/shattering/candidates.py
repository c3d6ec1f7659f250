"""Points that are worth trying when a shattered set is wanted."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import chain, count, islice
from random import Random

from ...kernel.build import conj, disj, ne, rational
from ...kernel.oracles.classes import FormulaClass, Point
from ...kernel.terms import subterms
from .models import rational_member, solve

_TRIES_PER_POINT = 20
_MAX_SOLVED_POINTS = 40
_RANDOM_SETS = 6


def _axes(dimension: int, signs: tuple[int, ...]) -> Iterator[Point]:
    zeros = (Fraction(0),) * dimension
    return ((*zeros[:i], Fraction(sign), *zeros[i + 1 :]) for i in range(dimension) for sign in signs)


def _moment_curve(dimension: int) -> Iterator[Point]:
    integers = (k // 2 * (-1) ** k for k in count(1))  # 0, 1, -1, 2, -2, …
    return (tuple(Fraction(t ** (i + 1)) for i in range(dimension)) for t in integers)


def _circle(dimension: int, size: int) -> Iterator[Point]:
    """Rational points spread round the unit circle."""
    slopes = (Fraction(4 * k - 2 * size + 2, size) for k in range(size))
    rest = (Fraction(0),) * (dimension - 2)
    return (((1 - t * t) / (1 + t * t), 2 * t / (1 + t * t), *rest)[:dimension] for t in slopes)


def _scattered(dimension: int, seed: int, denominator: int = 1) -> Iterator[Point]:
    random = Random(seed)
    for reach in count(4):
        yield tuple(Fraction(random.randint(-reach, reach), denominator) for _ in range(dimension))


def _within_domain(data: FormulaClass, points: Iterable[Point], size: int) -> tuple[Point, ...]:
    found: dict[Point, None] = {}
    for point in islice(points, _TRIES_PER_POINT * size):
        if len(found) == size:
            break
        if data.contains(point):
            found[point] = None
    return tuple(found)


def scales_of(data: FormulaClass) -> list[Fraction]:
    """Powers of 2 near the lengths that the formula's numbers may stand for, 1 first."""
    numbers = map(rational, subterms(data.body, *data.conditions, *data.domain))
    powers = {n.numerator.bit_length() - n.denominator.bit_length() for n in numbers if n}
    extremes = (power for power in (min(powers, default=0), max(powers, default=0)) if 2 < abs(power) < 100)
    exponents = [0, -2, *(k for p in extremes for k in (p - 1, p // 2 - 1))]
    return [Fraction(2) ** k for k in dict.fromkeys(exponents)]


def simple_points(data: FormulaClass, size: int) -> tuple[Point, ...]:
    """Up to `size` points of the domain, the simplest first."""
    dimension = data.dimension
    others = _moment_curve(1) if dimension == 1 else _scattered(dimension, 0)
    origin = (Fraction(0),) * dimension
    found = _within_domain(data, chain(_axes(dimension, (1,)), [origin], others), size)
    while len(found) < min(size, _MAX_SOLVED_POINTS):
        new = [disj(*map(ne, data.coordinates, point)) for point in found]
        point = rational_member(solve(conj(*data.domain, *new), data.coordinates))
        if point is None or not data.contains(point):
            break
        found = (*found, point)
    return found


def candidate_sets(data: FormulaClass, size: int) -> Iterator[tuple[Point, ...]]:
    """Different sets of `size` points of the domain, in shapes that many classes shatter."""
    dimension = data.dimension
    shapes = [_axes(dimension, (1, -1)), _circle(dimension, size), _moment_curve(dimension)]
    shapes += [_scattered(dimension, seed, 4 ** (seed % 3)) for seed in range(_RANDOM_SETS)]
    seen = set()
    for points in chain([simple_points(data, size)], (_within_domain(data, shape, size) for shape in shapes)):
        if len(points) == size and (ordered := tuple(sorted(points))) not in seen:
            seen.add(ordered)
            yield ordered
