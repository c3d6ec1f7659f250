"""What a finite class shatters. Its members are given as sets of points, the bits of an integer."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from itertools import combinations, count
from math import comb

from .arithmetic import Undecided
from .worlds import MAX_CASES


def labelings(members: Collection[int], points: int) -> int:
    return len({member & points for member in members})


def growth(members: Collection[int], size: int) -> int:
    """A further point never merges two labelings, and one that no member holds never parts any."""
    return max(labelings(members, points) for points in _choices(members, size))


def dimension(members: Collection[int]) -> int:
    """It is 0 for the empty class, which shatters nothing."""
    return next(size for size in count() if growth(members, size + 1) < 2 ** (size + 1))


def _choices(members: Collection[int], size: int) -> Iterator[int]:
    points = [1 << place for place in range(max(members, default=0).bit_length())]
    if comb(len(points), size := min(size, len(points))) * len(members) > MAX_CASES:
        raise Undecided
    return map(sum, combinations(points, size))
