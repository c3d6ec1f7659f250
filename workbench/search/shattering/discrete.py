"""Classes whose parameters each take finitely many values."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice, product
from math import prod

from ...kernel.build import conj, negate
from ...kernel.evaluate import decide
from ...kernel.oracles.classes import FormulaClass, Point, world_of
from ...kernel.oracles.witnesses import few_members, witnessed_labelings
from ...kernel.sorts import KernelError
from ...kernel.terms import Term
from .choices import choices_of
from .findings import Bound, Bounds, Finding, Sample, counted, family_of, lower_bound, upper_bound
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


def dimension(family: Term, _known: Bounds) -> Iterator[Bound]:
    data = family_of(family)
    if not isinstance(data, FormulaClass):
        return
    choices = tuple(values for name in data.parameters if (values := choices_of(data).get(name)))
    if len(choices) != len(data.parameters):
        return
    count = prod(map(len, choices))
    most = count.bit_length() - 1
    reason = f"The class has at most {counted(count, 'member')}, too few for 2^{most + 1} labelings."
    yield upper_bound(family, most, few_members(family, choices), reason)
    allowed = conj(*data.conditions)
    members = [
        member
        for member in islice(product(*choices), 1 << _MAX_POINTS)
        if decide(allowed, world_of(dict(zip(data.parameters, member, strict=True))))
    ]
    size = len(members).bit_length() - 1
    if size < 0 or (points := _telling_apart(data, members[: 1 << size], size)) is None:
        return
    sample = Sample.of(family, points)
    try:
        theorem = witnessed_labelings(family, sample.members, tuple(enumerate(members[: 1 << size])))
    except KernelError:
        return  # Z3 misjudged a function that it does not know
    reason = "Each labeling is given by one member of the class, checked exactly."
    yield lower_bound(Finding(sample, (theorem,), 1 << size, 1 << size, reason))
