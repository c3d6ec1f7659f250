"""Bounds on the VC dimension, from every method that fits the class's structure, until they meet."""

from __future__ import annotations

from collections.abc import Iterator

from ...kernel.terms import Term
from ...runtime.budget import check_time
from . import discrete, extreme_points, half_planes, restating, shattered_sets, unknown_points
from . import frequencies as sine
from . import half_spaces as linear
from . import random_members as sampling
from . import ranks as comparisons
from . import table_search as tables
from .findings import Bound, Bounds, Method

# The cheapest come first.
METHODS: tuple[Method, ...] = (
    tables.dimension,
    linear.dimension,
    discrete.dimension,
    sine.dimension,
    extreme_points.dimension,
    half_planes.dimension,
    restating.dimension,
    comparisons.dimension,
    unknown_points.linear_dimension,
    sampling.dimension,
    shattered_sets.dimension,
    unknown_points.polynomial_dimension,
)


def find_bounds(family: Term, known: Bounds) -> Iterator[Bound]:
    """Each bound that improves on those in `known`, where it is entered."""
    for method in METHODS:
        for bound in method(family, known):
            if known.improve(bound):
                yield bound
            if known.meet:
                return
            check_time()
