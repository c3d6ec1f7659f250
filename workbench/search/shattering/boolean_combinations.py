"""Boolean combinations of comparisons that are linear in the parameters, such as boxes and intervals."""

from __future__ import annotations

from collections.abc import Iterator

from ...kernel.oracles.classes import FormulaClass
from ...kernel.oracles.combinations import combined_arrangements, combined_labelings
from ...kernel.oracles.witnesses import labeling_by
from .any_formula import MANY_POINTS
from .findings import Finding, Sample
from .models import member_text, rational_member, solve_labeling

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

    def witness(labeling: int) -> dict[str, str] | None:
        member = rational_member(solve_labeling(sample, labeling))
        if member is None or labeling_by(data, sample.points, member) != labeling:
            return None
        return member_text(data.parameters, member)

    theorem, count = combined_arrangements(sample.family, sample.members), len(found.labelings)
    yield Finding(sample, (theorem,), count, count, _REASON, found.labelings, witness=witness)
