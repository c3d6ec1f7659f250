"""A finite world, reduced to what risks depend on: which hypothesis errs on which example."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import comb, gcd, lcm

from ....language.model.setting import Setting

Row = tuple[bool, ...]
# The assumptions that a scene meets by the way it is staged, and that the search therefore skips.
BUILT_IN = frozenset(Setting(finite=True, realizable=True).assumptions)
MOST_LISTED = 256  # a larger class is a few rows, each with a multiplicity


@dataclass(frozen=True)
class Scene:
    shares: tuple[int, ...]  # the examples' probabilities, over a common denominator
    losses: tuple[Row, ...]  # for each hypothesis, where it errs. ERM breaks ties for the earliest.
    spare: int = 0  # further hypotheses, which err where the last one does

    @property
    def size(self) -> int:
        return len(self.losses)

    @property
    def count(self) -> int:
        return self.size + self.spare

    @cached_property
    def wrong_shares(self) -> tuple[int, ...]:
        return tuple(
            sum(s for s, wrong in zip(self.shares, row, strict=True) if wrong) for row in self.losses
        )

    @property
    def best(self) -> int:
        return self.wrong_shares.index(min(self.wrong_shares))

    @property
    def realizable(self) -> bool:
        return 0 in self.wrong_shares

    def samples(self, m: int) -> int:
        """How many samples of m examples there are, up to their order."""
        return comb(m + len(self.shares) - 1, m)

    def labour(self, m: int) -> int:
        """Roughly how many losses the kernel looks up to go through all samples once."""
        return self.samples(m) * (self.size * (min(m, len(self.shares)) + 2) + m // 500)

    def worst_first(self) -> Scene:
        order = sorted(range(self.size), key=lambda index: -self.wrong_shares[index])
        return Scene(self.shares, tuple(self.losses[index] for index in order))

    def reversed(self) -> Scene:
        return Scene(self.shares, self.losses[::-1])

    def padded(self, size: int) -> Scene:
        """With more hypotheses, which differ from the last only where there is no mass."""
        if size > MOST_LISTED:
            return Scene(self.shares, self.losses, size - self.size)
        return Scene(self.shares, self.losses + self.losses[-1:] * (size - self.size))

    def simpler(self) -> Iterator[Scene]:
        """Scenes with a hypothesis less, an example less, or rounder probabilities."""
        return (other.padded(self.count) if self.spare else other for other in self._simpler())

    def _simpler(self) -> Iterator[Scene]:
        if 1 < self.size <= 16:
            for index in range(self.size):
                yield scene(self.shares, self.losses[:index] + self.losses[index + 1 :])
        if len(self.shares) > 1:
            for index in range(len(self.shares)):
                yield scene((*self.shares[:index], 0, *self.shares[index + 1 :]), self.losses)
        total = sum(self.shares)
        for parts in (2, 3, 4, 5, 10, 20, 100):
            rounded = [round(share * parts / total) for share in self.shares]
            if parts < total and sum(rounded) == parts:
                yield scene(rounded, self.losses)


def scene(weights: Sequence[Fraction | int], losses: Iterable[Sequence[int]]) -> Scene:
    """Examples without mass are dropped, and those that no hypothesis tells apart become one."""
    scale = lcm(*(weight.denominator for weight in weights))
    merged: dict[Row, int] = {}
    for weight, column in zip(weights, zip(*losses, strict=True), strict=True):
        if weight:
            key = tuple(map(bool, column))
            merged[key] = merged.get(key, 0) + int(weight * scale)
    common = gcd(*merged.values())
    return Scene(tuple(share // common for share in merged.values()), tuple(zip(*merged, strict=True)))
