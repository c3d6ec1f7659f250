"""Where an inequality in one variable seems to hold. These are estimates: they prove nothing."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from math import inf
from typing import NamedTuple

from flint import ctx

from ..kernel import build
from ..kernel.terms import Term, Var
from ..runtime.budget import check_time
from ..search.counterexamples.boundaries import boundaries
from ..search.counterexamples.estimates import Estimator, ball
from .threshold import grid_near, unit

_DECADES = 60
_LEADS = (10, 12, 15, 20, 25, 30, 40, 50, 60, 80)
_PRECISION = 400
_MOST_CHANGES = 40
SMALLEST = Fraction(1, 10**_DECADES)


class Run(NamedTuple):
    """Allowed values, from `first` to `last`, with one truth value."""

    holds: bool
    first: Fraction
    last: Fraction


class Scanner:
    """Looks at integers, or at decimals of seven digits."""

    def __init__(self, inequality: Term, allowed: Sequence[Term], x: Var, whole: bool) -> None:
        self._estimator = Estimator(longest_range=200)
        self._slot = self._estimator.slot(x)
        self._allowed = self._estimator.margin(build.conj(*allowed, build.TRUE))
        self._margin = self._estimator.margin(inequality)
        self._whole = whole
        sizes = {lead * Fraction(10) ** (k - 1) for k in range(-_DECADES, _DECADES) for lead in _LEADS}
        points = {self._rounded(size) for size in sizes} | set(map(Fraction, range(30)))
        self._points = points | {-point for point in points}
        for end in boundaries(x, [inequality, *allowed]):
            self._points.update(grid_near(end, whole, 1))

    def runs(self) -> list[Run]:
        """In rising order. Those that hold and those that fail alternate."""
        with ctx.workprec(_PRECISION):
            margins = {point: self._margin_at(point) for point in sorted(self._points)}
            for point in self._turning_points(margins):
                margins[point] = self._margin_at(point)
            states = {point: _state(margins[point]) for point in sorted(margins)}
            changes = [(a, b) for a, b in pairwise(states) if states[a] != states[b]]
            for _ in range(_MOST_CHANGES):
                if changes:
                    changes += self._narrow(*changes.pop(), states)
        runs: list[Run] = []
        for point in sorted(states):
            if (holds := states[point]) is not None:
                first = runs.pop().first if runs and runs[-1].holds == holds else point
                runs.append(Run(holds, first, point))
        return runs

    def _rounded(self, value: Fraction) -> Fraction:
        step = unit(value, self._whole)
        return round(value / step) * step

    def _margin_at(self, point: Fraction) -> float:
        self._estimator.values[self._slot] = ball(point)
        return self._margin() if self._allowed() > 0 else -inf

    def _narrow(
        self, low: Fraction, high: Fraction, states: dict[Fraction, bool | None]
    ) -> list[tuple[Fraction, Fraction]]:
        """Bisect down to the change next to `low`. What comes back holds a further change."""
        check_time()
        end = high
        while low < (middle := self._rounded((low + high) / 2)) < high and abs(middle) >= SMALLEST:
            states[middle] = _state(self._margin_at(middle))
            low, high = (middle, high) if states[middle] == states[low] else (low, middle)
        return [(high, end)] if states[high] != states[end] else []

    def _turning_points(self, margins: dict[Fraction, float]) -> list[Fraction]:
        """Where the two sides come closest, which may hide a short run between two scanned points."""
        points, found = list(margins), []
        for low, middle, high in zip(points, points[1:], points[2:], strict=False):
            sign = 1 if margins[middle] > 0 else -1
            if 0 < sign * margins[middle] < min(sign * margins[low], sign * margins[high]) < inf:
                check_time()
                while low < (a := self._rounded((2 * low + high) / 3)) and abs(a) >= SMALLEST:
                    b = self._rounded((low + 2 * high) / 3)
                    if not a < b < high:
                        break
                    closer = sign * self._margin_at(a) < sign * self._margin_at(b)
                    low, high = (low, b) if closer else (a, high)
                found += [low, self._rounded((low + high) / 2), high]
        return found


def _state(margin: float) -> bool | None:
    return None if margin == -inf else margin > 0
