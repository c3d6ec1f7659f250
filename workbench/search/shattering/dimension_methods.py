"""Bounds on the VC dimension, from every method that fits the class's structure, until they meet."""

from __future__ import annotations

from collections.abc import Iterator

from ...kernel.oracles.classes import FormulaClass
from ...kernel.terms import Term
from ...runtime.budget import check_time
from . import discrete, extreme_points, half_planes, restating, unknown_points
from . import frequencies as sine
from . import half_spaces as linear
from . import random_members as sampling
from . import ranks as comparisons
from . import table_search as tables
from .candidates import candidate_sets
from .findings import Bound, Bounds, Method, Sample, family_of, lower_bound
from .labeling_methods import find_shattering

_MAX_POINTS = 8


def _by_candidates(family: Term, known: Bounds) -> Iterator[Bound]:
    """A lower bound for any formula: try ever larger sets of a few shapes."""
    data = family_of(family)
    if not isinstance(data, FormulaClass):
        return
    for size in range(known.next_size, _MAX_POINTS + 1):
        findings = (find_shattering(Sample.of(family, points)) for points in candidate_sets(data, size))
        if (finding := next(filter(None, findings), None)) is None:
            return
        yield lower_bound(finding)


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
    _by_candidates,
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
