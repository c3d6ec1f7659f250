"""The labelings of given points, by the first method that fits the class's structure."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from ...runtime.budget import check_time
from . import any_formula as formulas
from . import frequencies as sine
from . import half_spaces as linear
from . import table_search as tables
from .findings import Finding, Sample

# A method yields nothing if it does not fit, and else findings of which each says more than the last.
METHODS: tuple[Callable[[Sample], Iterator[Finding]], ...] = (
    tables.labelings,
    linear.labelings,
    sine.labelings,
    linear.labelings_of_combination,
    formulas.labelings,
)


def find_labelings(sample: Sample) -> Iterator[Finding]:
    for method in METHODS:
        finding = None
        for finding in method(sample):
            yield finding
            if finding.exact:
                return
            check_time()
        if finding is not None:
            return


def find_shattering(sample: Sample) -> Finding | None:
    """The finding that the points are shattered, if they are found to be."""
    finding = next((found for found in find_labelings(sample) if found.shattered is not None), None)
    return finding if finding and finding.shattered else None
