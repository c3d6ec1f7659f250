"""A lower bound for any formula: try ever larger sets of a few shapes."""

from __future__ import annotations

from collections.abc import Iterator

from ...kernel.oracles.classes import FormulaClass
from ...kernel.terms import Term
from .candidates import candidate_sets
from .findings import Bound, Bounds, Sample, family_of, lower_bound
from .labeling_methods import find_shattering

_MAX_POINTS = 8


def dimension(family: Term, known: Bounds) -> Iterator[Bound]:
    data = family_of(family)
    if not isinstance(data, FormulaClass):
        return
    for size in range(known.next_size, _MAX_POINTS + 1):
        findings = (find_shattering(Sample.of(family, points)) for points in candidate_sets(data, size))
        if (finding := next(filter(None, findings), None)) is None:
            return
        yield lower_bound(finding)
