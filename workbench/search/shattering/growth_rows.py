"""The best proved bounds on the growth function at some sizes."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from ...kernel.build import ge, le
from ...kernel.oracles.growth import growth, growth_at_points, growth_monotone, growth_range
from ...kernel.terms import Term
from ...kernel.theorem import Theorem, conjunct, detach
from .findings import Bound, Bounds, Finding, confirmed, family_of


def _stating(goal: Term, theorems: tuple[Theorem, ...]) -> Theorem:
    return theorems[0] if theorems[0].formula == goal else confirmed(goal, theorems)


class Rows:
    def __init__(self, family: Term, sizes: Iterable[int]) -> None:
        self.family, self.data, self.sizes = family, family_of(family), tuple(sizes)
        self.dimension = Bounds()
        self.lower: dict[int, Bound] = {}
        reason = "n points have 2^n labelings."
        self.upper = {n: Bound(2**n, conjunct(growth_range(family, n), 1), reason) for n in self.sizes}

    def at_least(self, size: int) -> int:
        return self.lower[size].value if size in self.lower else 0

    def is_exact(self, size: int) -> bool:
        return self.at_least(size) == self.upper[size].value

    @property
    def open_sizes(self) -> tuple[int, ...]:
        return tuple(size for size in self.sizes if not self.is_exact(size))

    def bound_above(self, size: int, value: int, reason: str, *theorems: Theorem) -> None:
        if value < self.upper[size].value:
            self.upper[size] = Bound(value, _stating(le(growth(self.family, size), value), theorems), reason)

    def bound_all_above(self, value: Callable[[int], int], reason: str, theorem: Theorem) -> None:
        """Enter a theorem that has a conjunct for each size."""
        for index, size in enumerate(self.sizes):
            part = conjunct(theorem, index) if len(self.sizes) > 1 else theorem
            self.bound_above(size, value(size), reason, part)

    def bound_below(self, size: int, value: int, reason: str, *theorems: Theorem) -> None:
        """A lower bound at any size, which holds at the larger ones too."""
        gaining = [larger for larger in self.sizes if larger >= size and self.at_least(larger) < value]
        if gaining:
            theorem = _stating(ge(growth(self.family, size), value), theorems)
            for larger in gaining:
                step = detach(growth_monotone(self.family, size, larger, value), theorem)
                why = reason if larger == size else "More points have at least as many labelings as fewer."
                self.lower[larger] = Bound(value, step, why)

    def enter(self, finding: Finding, points: str) -> None:
        sample = finding.sample
        theorems = (growth_at_points(self.family, sample.members), sample.definitions, *finding.theorems)
        self.bound_below(sample.size, finding.at_least, f"The labelings of {points} were counted.", *theorems)
