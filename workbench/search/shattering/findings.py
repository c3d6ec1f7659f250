"""What a method hands back: a finding about given points, or a bound on the VC dimension."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from ...kernel.build import conj, ge, implies, is_integer, le, negate
from ...kernel.oracles.classes import (
    Family,
    FormulaClass,
    Point,
    TableClass,
    class_data,
    data_of,
    points_of,
    set_term,
)
from ...kernel.oracles.witnesses import Member, at_most, shattering, witnessed_labelings
from ...kernel.smt import conclude
from ...kernel.sorts import KernelError
from ...kernel.terms import Term, op
from ...kernel.theorem import Theorem
from ...language.model.class_terms import point_text

_MAX_NAME = 40


def family_of(family: Term) -> Family:
    if (data := class_data(family)) is None:
        raise KernelError("the term is not a class")
    return data


def confirmed(goal: Term, theorems: Sequence[Theorem]) -> Theorem:
    """What a method says in numbers must follow from its theorems."""
    if (theorem := conclude(goal, theorems)) is None:
        raise KernelError("the evidence does not show what the search reports")
    return theorem


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


@dataclass(frozen=True)
class Sample:
    """A class and a set of points, both as the terms that theorems must speak of."""

    family: Term
    members: Term

    @staticmethod
    def of(family: Term, points: Sequence[Point]) -> Sample:
        return Sample(family, set_term(family, points))

    @cached_property
    def data(self) -> Family:
        return family_of(self.family)

    @cached_property
    def formula(self) -> FormulaClass:
        """The class, for a method that is never given a table."""
        return data_of(self.family, FormulaClass)

    @cached_property
    def points(self) -> tuple[Point, ...]:
        return points_of(self.family, self.members)

    @cached_property
    def definitions(self) -> Theorem:
        return shattering(self.family, self.members)

    @property
    def size(self) -> int:
        return len(self.points)

    @property
    def possible(self) -> int:
        return 1 << self.size

    def text(self, labeling: int) -> str:
        return f"{labeling | self.possible:b}"[:0:-1]

    def labelings(self) -> Iterator[int]:
        """All 2^n, in the order of their texts."""
        return (int(f"{k:0{self.size}b}"[::-1], 2) for k in range(self.possible))

    def name(self, index: int) -> str:
        text = point_name(self.data, self.points[index])
        return text if len(text) <= _MAX_NAME else f"point {index + 1}"

    def demands(self, labeling: int, indices: Sequence[int]) -> str:
        """What the labeling asks of some of the points, in words."""
        sides = {label: [self.name(i) for i in indices if labeling >> i & 1 == label] for label in (1, 0)}
        return " and ".join(f"label {label} to {', '.join(names)}" for label, names in sides.items() if names)


def point_name(data: Family, point: Point) -> str:
    if isinstance(data, TableClass) and data.point_names:
        return data.point_names[data.points.index(point)] or point_text(point)
    return point_text(point)


@dataclass(frozen=True)
class Finding:
    """The theorems show that the points get from `at_least` to `at_most` labelings."""

    sample: Sample
    theorems: tuple[Theorem, ...]
    at_least: int
    at_most: int
    reason: str
    realised: Collection[int] = ()  # all of them if the count is exact, unless the points are shattered
    ruled_out: tuple[int, ...] = ()  # some missing labelings, for when the count is not exact
    witness: Callable[[int], Mapping[str, str] | None] | None = None
    # Why a labeling is missing, given the indices of a smallest set of points on which it is.
    obstacle: Callable[[int, Sequence[int]], str] | None = None

    @property
    def exact(self) -> bool:
        return self.at_least == self.at_most

    @property
    def shattered(self) -> bool | None:
        if self.at_most < self.sample.possible:
            return False
        return True if self.exact else None

    def confirm(self) -> Theorem:
        family, members = self.sample.family, self.sample.members
        count, shatters = op("labelings", family, members), op("shatters", family, members)
        verdict = [] if self.shattered is None else [shatters if self.shattered else negate(shatters)]
        goal = conj(ge(count, self.at_least), le(count, self.at_most), *verdict)
        return confirmed(goal, [self.sample.definitions, *self.theorems])

    def occurring(self) -> Iterator[int]:
        if self.shattered:
            return self.sample.labelings()
        return iter(sorted(self.realised, key=self.sample.text))

    def missing(self) -> Iterator[int]:
        if self.exact and not self.shattered:
            return (labeling for labeling in self.sample.labelings() if labeling not in self.realised)
        return iter(self.ruled_out)

    def why_missing(self, labeling: int) -> str:
        indices = self._conflict(labeling) if self.exact else range(self.sample.size)
        if self.obstacle:
            return self.obstacle(labeling, indices)
        return f"No member of the class gives {self.sample.demands(labeling, indices)}."

    def _conflict(self, labeling: int) -> list[int]:
        """A minimal set of points on which no realised labeling agrees with this one, as early as can be."""
        differences, indices = [other ^ labeling for other in self.realised], []
        while differences:
            latest = max(difference & -difference for difference in differences)
            differences = [difference for difference in differences if not difference & latest]
            indices.append(latest.bit_length() - 1)
        return sorted(indices)


@dataclass(frozen=True)
class Bound:
    """A proved bound on the VC dimension or on the growth function."""

    value: int
    theorem: Theorem
    reason: str
    points: tuple[Point, ...] | None = None  # a shattered set, which marks a lower bound on the VC dimension


def upper_bound(family: Term, value: int, reason: str, *theorems: Theorem) -> Bound:
    return Bound(value, confirmed(at_most(family, value), theorems), reason)


def lower_bound(finding: Finding) -> Bound:
    """The bound from a finding that its points are shattered."""
    sample = finding.sample
    dimension = op("vc", sample.family)
    goal = implies(op("vc_finite", sample.family), conj(is_integer(dimension), ge(dimension, sample.size)))
    theorem = confirmed(goal, [sample.definitions, *finding.theorems])
    reason = f"A set of {counted(sample.size, 'point')} is shattered. {finding.reason}"
    return Bound(sample.size, theorem, reason if sample.size else "The class is not empty.", sample.points)


def witnessed_bound(sample: Sample, witnesses: Iterable[tuple[int, Member]], reason: str) -> Bound | None:
    """The bound from parameters for every labeling. None if rounding or Z3 has misled the search."""
    try:
        theorem = witnessed_labelings(sample.family, sample.members, tuple(witnesses))
    except KernelError:
        return None
    return lower_bound(Finding(sample, (theorem,), sample.possible, sample.possible, reason))


@dataclass
class Bounds:
    """The best bounds so far. A method reads them to know what is left to do."""

    lower: Bound | None = None
    upper: Bound | None = None

    @property
    def next_size(self) -> int:
        """The least number of points whose shattering would be news."""
        return self.lower.value + 1 if self.lower else 0

    @property
    def meet(self) -> bool:
        return not self.allow(self.next_size)

    def allow(self, size: int) -> bool:
        """Whether the upper bound leaves room for so many shattered points."""
        return self.upper is None or size <= self.upper.value

    def improve(self, bound: Bound) -> bool:
        if bound.points is not None and bound.value >= self.next_size:
            self.lower = bound
        elif bound.points is None and self.allow(bound.value + 1):
            self.upper = bound
        else:
            return False
        return True


# A method yields nothing if it does not fit; it may read the bounds known so far.
Method = Callable[[FormulaClass, Bounds], Iterator[Bound]]
