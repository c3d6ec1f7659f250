"""The labelings of given points, by the first method that fits the class's structure."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from ...kernel.oracles.classes import TableClass
from ...runtime.budget import check_time
from . import any_formula, frequencies, half_spaces, table_search
from .findings import Bound, Finding, Sample, lower_bound

# A method yields nothing if it does not fit the formula, and else findings, each saying more than the last.
METHODS: tuple[Callable[[Sample], Iterator[Finding]], ...] = (
    half_spaces.labelings,
    frequencies.labelings,
    half_spaces.labelings_of_combination,
    any_formula.labelings,
)


def find_labelings(sample: Sample) -> Iterator[Finding]:
    if isinstance(sample.data, TableClass):
        yield table_search.labelings(sample, sample.data)
        return
    for method in METHODS:
        finding = None
        for finding in method(sample):
            yield finding
            if finding.exact:
                return
            check_time()
        if finding is not None:
            return


def bound_if_shattered(sample: Sample) -> Bound | None:
    finding = next((found for found in find_labelings(sample) if found.shattered is not None), None)
    return lower_bound(finding) if finding and finding.shattered else None
