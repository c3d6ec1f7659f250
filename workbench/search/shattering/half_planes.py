"""Intersections and unions of half-planes."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations

from ...kernel.oracles.classes import FormulaClass, class_term
from ...kernel.oracles.orientations import half_planes, planar_orientations
from ...kernel.oracles.witnesses import Pattern
from ...kernel.sorts import KernelError
from ...kernel.terms import Term
from ...kernel.theorem import named
from ...runtime.budget import check_time
from .findings import Bound, Bounds, Sample, counted, upper_bound
from .labeling_methods import bound_if_shattered

_MAX_HALF_PLANES = 6


def _patterns(size: int, inside: int) -> tuple[Pattern, ...]:
    """Patterns that put the points in convex position, and then alternating labels round them."""
    everything = (1 << size) - 1
    flip = 0 if inside else everything
    lone = (
        Pattern(1 | 1 << b | 1 << c | 1 << d, everything ^ 1 << c ^ flip)
        for b, c, d in combinations(range(1, size), 3)
    )
    return (*lone, Pattern(everything, everything // 3))


def _upper_bound(family: Term, count: int) -> Bound | None:
    size = 2 * count + 2
    for inside in (1, 0):
        check_time()
        try:
            theorem = planar_orientations(family, size, _patterns(size, inside))
        except KernelError:
            continue
        reason = (
            f"A label depends on the point's sides of {counted(count, 'line')}. Each line can be shifted off "
            f"the points, so {size} shattered points could be moved into general position. Z3 goes through "
            "the ways in which their triples can turn: either one point lies in a triangle of others, "
            f"and cannot have label {1 - inside} when they have {inside}, or all are in convex position, and "
            "labels that alternate round them need one more line."
        )
        return upper_bound(family, size - 1, reason, named(theorem, "general_position"))
    return None


def dimension(data: FormulaClass, known: Bounds) -> Iterator[Bound]:
    family, atoms = class_term(data), half_planes(data)
    if atoms is None or not 2 <= len(atoms) <= _MAX_HALF_PLANES or data.dimension < 2:
        return
    if not known.allow(2 * len(atoms) + 2):
        return
    if (bound := _upper_bound(family, len(atoms))) is None:
        return
    yield bound
    rest = (Fraction(0),) * (data.dimension - 2)
    for size in range(max(known.next_size, 1), bound.value + 1):
        # Points of a parabola are in convex position, and have small coordinates.
        points = [(Fraction(t), Fraction(t * t), *rest) for t in range(-(size // 2), size - size // 2)]
        lower = bound_if_shattered(Sample.of(family, points)) if all(map(data.contains, points)) else None
        if lower is None:
            return
        yield lower
