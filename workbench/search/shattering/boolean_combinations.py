"""Boolean combinations of comparisons that are linear in the parameters, such as boxes and intervals."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ...kernel.oracles.classes import FormulaClass
from ...kernel.oracles.combinations import combined_arrangements, combined_labelings
from .any_formula import MANY_POINTS
from .findings import Finding, Sample
from .half_spaces import witness_by

_REASON = (
    "At each point each comparison is linear in the parameters. The labels were read off every cell and "
    "boundary into which these hyperplanes cut the space of parameters."
)


def labelings(sample: Sample) -> Iterator[Finding]:
    data = sample.data
    if not isinstance(data, FormulaClass) or sample.size < MANY_POINTS:
        return
    if (found := combined_labelings(data, sample.points)) is None or not found.exact:
        return
    witness = partial(witness_by, sample)
    theorem, count = combined_arrangements(sample.family, sample.members), len(found.labelings)
    yield Finding(sample, (theorem,), count, count, _REASON, found.labelings, witness=witness)
