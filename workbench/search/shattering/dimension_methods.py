"""Bounds on the VC dimension, from every method that fits the class's structure, until they meet."""

from __future__ import annotations

from collections.abc import Iterator

from ...kernel.oracles.classes import FormulaClass, TableClass, class_term
from ...kernel.terms import Term
from ...runtime.budget import check_time
from . import (
    discrete,
    extreme_points,
    frequencies,
    half_planes,
    half_spaces,
    random_members,
    ranks,
    restating,
    table_search,
    unknown_points,
)
from .candidates import candidate_sets
from .findings import Bound, Bounds, Method, Sample, family_of
from .labeling_methods import bound_if_shattered

_MAX_POINTS = 8


def _by_candidates(data: FormulaClass, known: Bounds) -> Iterator[Bound]:
    """A lower bound for any formula: try ever larger sets of a few shapes."""
    for size in range(known.next_size, _MAX_POINTS + 1):
        samples = (Sample.of(class_term(data), points) for points in candidate_sets(data, size))
        if (bound := next(filter(None, map(bound_if_shattered, samples)), None)) is None:
            return
        yield bound


# The cheapest come first.
METHODS: tuple[Method, ...] = (
    half_spaces.dimension,
    discrete.dimension,
    frequencies.dimension,
    extreme_points.dimension,
    half_planes.dimension,
    restating.dimension,
    ranks.dimension,
    unknown_points.linear_dimension,
    random_members.dimension,
    _by_candidates,
    unknown_points.polynomial_dimension,
)


def find_bounds(family: Term, known: Bounds) -> Iterator[Bound]:
    """Each bound that improves on those in `known`, where it is entered."""
    if isinstance(data := family_of(family), TableClass):
        bounds = table_search.dimension(family, data)
    else:
        bounds = (bound for method in METHODS for bound in method(data, known))
    for bound in bounds:
        if known.improve(bound):
            yield bound
        if known.meet:
            return
        check_time()
