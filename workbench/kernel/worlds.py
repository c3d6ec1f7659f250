"""The values that variables take in a finite world."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import combinations, product
from math import comb, prod
from typing import Any

from flint import fmpq, fmpz

from .arithmetic import Undecided
from .sorts import BOOL, REAL, KernelError, Type
from .terms import Var

MAX_CASES = 200_000


@dataclass(frozen=True)
class Table:
    """A function on the points 0, 1, …, such as a hypothesis."""

    outputs: tuple[Any, ...]


@dataclass(frozen=True)
class FiniteSet:
    members: tuple[Any, ...]


@dataclass(frozen=True)
class Member:
    """Any one of so many hypotheses with these outputs. It answers only what is the same for each of them."""

    outputs: tuple[bool, ...]
    copies: int


@dataclass(frozen=True)
class LargeClass:
    """Hypotheses with the same outputs differ on further points, of which the world says nothing."""

    members: tuple[Member, ...]


@dataclass(frozen=True)
class Distribution:
    """Outcomes with their positive probabilities. Together they are the carrier. One may be listed twice."""

    weights: tuple[tuple[Any, fmpq], ...]


@dataclass(frozen=True)
class Draws:
    """The distribution of `size` independent outcomes."""

    sources: tuple[Distribution, ...]  # one for each place, or one for all
    size: int

    def source(self, place: int) -> Distribution:
        return self.sources[0 if len(self.sources) == 1 else place - 1]

    def samples(self, ordered: bool) -> Iterator[tuple[Any, fmpq]]:
        if (size := self.size) > MAX_CASES:
            raise Undecided
        if ordered or len(self.sources) != 1:
            options = [self.source(place + 1).weights for place in range(size)]
            if prod(map(len, options)) > MAX_CASES:
                raise Undecided
            for picks in product(*options):
                yield OrderedSample(tuple(z for z, _ in picks)), prod((p for _, p in picks), start=fmpq(1))
            return
        outcomes, weights = zip(*self.sources[0].weights, strict=True)
        if comb(size + (kinds := len(outcomes)) - 1, size) > MAX_CASES:
            raise Undecided
        for bars in combinations(range(size + kinds - 1), kinds - 1):
            counts = [b - a - 1 for a, b in zip((-1, *bars), (*bars, size + kinds - 1), strict=True)]
            weight, left = fmpq(1), size
            for count, chance in zip(counts, weights, strict=True):
                weight, left = weight * fmpz.bin_uiui(left, count) * chance**count, left - count
            yield Bag(size, tuple((z, n) for z, n in zip(outcomes, counts, strict=True) if n)), weight


@dataclass(frozen=True, eq=False)
class OrderedSample:
    """The first members of a sequence. It answers only what is the same however the sequence goes on."""

    draws: tuple[Any, ...]


@dataclass(frozen=True, eq=False)
class Bag:
    """All orderings of a sample at once. It answers only what is the same for each of them."""

    size: int
    counts: tuple[tuple[Any, int], ...]


@dataclass(frozen=True)
class Place:
    """An index at which `bag` holds `outcome`. It is not a number, so any other use is undecided."""

    bag: Bag
    outcome: Any


@dataclass(frozen=True)
class World:
    """Values for variables. Every type variable stands for the points 0 … `points` - 1.

    With a `LargeClass` there are more points than these, and every hypothesis is one of its members.
    """

    values: Mapping[Var, Any] = field(default_factory=dict)
    points: int = 0
    # Enumerate sequences, not count vectors: slower, but it settles events that look at the order.
    ordered: bool = False
    # A quantifier over all samples goes through their beginnings of this length.
    reach: int = 0

    def __post_init__(self) -> None:
        object.__setattr__(self, "values", dict(self.values))
        for variable, value in self.values.items():
            if not isinstance(variable, Var) or not self._fits(value, variable.type):
                raise KernelError(f"{value!r} is not a value for {variable!r}")

    @cached_property
    def large_class(self) -> LargeClass | None:
        return next((value for value in self.values.values() if type(value) is LargeClass), None)

    def _fits(self, value: Any, type_: Type) -> bool:
        if (large := self.large_class) is None or type(value) not in (LargeClass, Member):
            return self._holds(value, type_)
        if value is large and type_.name == "Fun" and type_.args[1] == BOOL:
            rows = {member.outputs for member in large.members if type(member) is Member}
            return len(rows) == len(large.members) > 0 and self._fits(large.members[0], type_.args[0])
        is_hypothesis = type_.name == "Fun" and type_.args[0].is_variable and type_.args[1] == BOOL
        return is_hypothesis and value in large.members and all(map(self._is_member, (value, *large.members)))

    def _is_member(self, member: Member) -> bool:
        is_row = len(member.outputs) == self.points > 0 and all(type(y) is bool for y in member.outputs)
        return is_row and type(member.copies) is int and member.copies > 0

    def _holds(self, value: Any, type_: Type) -> bool:
        if type_ in (BOOL, REAL):
            return type(value) is (bool if type_ == BOOL else fmpq)
        if type_.is_variable:
            return type(value) is int and 0 <= value < self.points
        first, last = type_.args[0], type_.args[-1]
        match type_.name, value:
            case "Pair", tuple((a, b)):
                return self._holds(a, first) and self._holds(b, last)
            case "Fun", Table(outputs) if first.is_variable and self.large_class is None:
                return len(outputs) == self.points > 0 and all(self._holds(y, last) for y in outputs)
            case "Fun", FiniteSet(members) if last == BOOL and is_comparable(first) and not first.is_variable:
                return len(set(members)) == len(members) and all(self._holds(x, first) for x in members)
            case "Dist", Distribution(weights) if is_comparable(first):
                valid = all(self._holds(z, first) and type(p) is fmpq and p > 0 for z, p in weights)
                return valid and sum(p for _, p in weights) == 1 and len(dict(weights)) == len(weights)
        return False

    def beginnings(self, member: Type) -> list[OrderedSample]:
        """Every sequence of things of this type begins as one of these does."""
        members = self.elements(member)
        if not 0 < self.reach <= MAX_CASES or len(members) ** self.reach > MAX_CASES:
            raise Undecided
        return list(map(OrderedSample, product(members, repeat=self.reach)))

    def elements(self, type_: Type) -> list[Any]:
        """Every value of a type, if they are few."""
        if type_ == BOOL:
            return [False, True]
        if self.large_class is not None:
            raise Undecided
        if type_.is_variable and self.points > 0:
            return list(range(self.points))
        if type_.name == "Pair":
            return list(product(*map(self.elements, type_.args)))
        if type_.name == "Fun" and type_.args[0].is_variable and self.points > 0:
            outputs = self.elements(type_.args[1])
            if len(outputs) ** self.points <= MAX_CASES:
                return [Table(row) for row in product(outputs, repeat=self.points)]
        raise Undecided


@cache
def is_comparable(type_: Type) -> bool:
    """Whether values of this type have one form each, so that their equality can be read off."""
    if type_.name == "Fun":
        return type_.args[0].is_variable and is_comparable(type_.args[1])
    return type_.name != "Dist" and all(map(is_comparable, type_.args))
