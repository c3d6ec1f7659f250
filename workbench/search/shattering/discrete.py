"""Classes whose parameters each take finitely many values."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice, product
from math import prod

from ...kernel.build import conj, negate
from ...kernel.evaluate import decide
from ...kernel.oracles.classes import FormulaClass, Point, class_term, world_of
from ...kernel.oracles.witnesses import few_members
from .choices import choices_of_all_parameters
from .findings import Bound, Bounds, Sample, counted, upper_bound, witnessed_bound
from .models import rational_member, solve
from .rewriting import fixed

_MAX_POINTS = 8


def _telling_apart(
    data: FormulaClass, members: Sequence[Sequence[Fraction]], size: int
) -> list[Point] | None:
    """Points at which the labels of member j spell j in binary."""
    bodies = [fixed(data.body, dict(zip(data.parameters, m, strict=True))) for m in members]
    points = []
    for bit in range(size):
        labels = [body if index >> bit & 1 else negate(body) for index, body in enumerate(bodies)]
        point = rational_member(solve(conj(*data.domain, *labels), data.coordinates))
        if point is None:
            return None
        points.append(point)
    return points


def dimension(data: FormulaClass, _known: Bounds) -> Iterator[Bound]:
    if (choices := choices_of_all_parameters(data)) is None:
        return
    family, count = class_term(data), prod(map(len, choices))
    most = count.bit_length() - 1
    reason = f"The class has at most {counted(count, 'member')}, too few for 2^{most + 1} labelings."
    yield upper_bound(family, most, reason, few_members(family, choices))
    allowed = conj(*data.conditions)
    members = [
        member
        for member in islice(product(*choices), 1 << _MAX_POINTS)
        if decide(allowed, world_of(dict(zip(data.parameters, member, strict=True))))
    ]
    size = len(members).bit_length() - 1
    if size < 0 or (points := _telling_apart(data, members[: 1 << size], size)) is None:
        return
    reason = "Each labeling is given by one member of the class, checked exactly."
    if bound := witnessed_bound(Sample.of(family, points), enumerate(members[: 1 << size]), reason):
        yield bound
