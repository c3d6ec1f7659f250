"""Thresholds, intervals and unions of intervals on [0, 1], learnt by the tightest fit."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from math import ceil, floor

import numpy as np

from . import bounds, erm
from .curves import ALWAYS_FAILS, NEVER_FAILS, Curve, power_sum, some_unseen
from .tasks import Array, Question, Task, draw_counts, exact_array, whole_numbers

Stretch = tuple[Fraction, Fraction]


@dataclass(frozen=True)
class LineClass:
    pieces: int | None  # the most intervals in a hypothesis; None for any number
    is_threshold: bool = False
    has_empty: bool = True

    @property
    def rule(self) -> str:
        if self.is_threshold:
            return "the least positive example is the threshold; with none, 1"
        if self.pieces == 1:
            fallback = "the empty interval" if self.has_empty else "the worst point that was not seen"
            return f"from the least to the greatest positive example; with none, {fallback}"
        if self.pieces is None:
            return "the smallest region that fits: the positive examples alone"
        return f"the shortest union of at most {self.pieces} intervals that fits, cut leftmost on a tie"


class Uniform:
    def __init__(self, family: LineClass, target: list[Stretch], eps: Fraction) -> None:
        self.family, self.eps = family, eps
        self.mass = sum(high - low for low, high in target)
        self.ends = [round(end * erm.GRID) for stretch in target for end in stretch]

    def cells(self, m: int) -> int:
        return m

    def curve(self) -> Curve | None:
        eps, bits = self.eps, self.eps.denominator.bit_length()
        if self.mass <= eps and (self.family.pieces in (1, None) or len(self.ends) <= 2):
            return NEVER_FAILS
        if self.family.is_threshold:
            return Curve(lambda m, convert: convert(1 - eps) ** m, bits)
        if self.family.pieces == 1:
            # The two missed ends together are distributed as the second least of m uniform points.
            return Curve(lambda m, convert: convert(1 - eps) ** (m - 1) * convert(1 + (m - 1) * eps), bits)
        return ALWAYS_FAILS if self.family.pieces is None else None

    def risks(self, points: Array) -> Array:
        """In grid points."""
        if self.family.pieces == 1:
            start, end = self.ends or (0, 0)
            return erm.tightest_fit_risks(points, start, end, not self.family.is_threshold)
        places = np.sort(points, axis=1).astype(np.int64)
        knots = np.array([0, *self.ends])
        signs = np.where(np.arange(len(knots)) % 2, 1, -1)
        part = np.searchsorted(knots, places, side="right") - 1
        # The positive mass less the negative mass, up to each example.
        gain = np.cumsum([0, *(np.diff(knots) * signs[:-1])])[part] + signs[part] * (places - knots[part])
        positive = signs[part] > 0
        union = erm.tightest_union(places, positive, ~positive, self.family.pieces or places.shape[1])
        return np.asarray(sum(self.ends[1::2]) - sum(self.ends[::2]) - erm.joined_sum(gain, gain, *union))

    def fails(self, generator: np.random.Generator, runs: int, m: int) -> Array:
        return self.risks(erm.draw_uniform(generator, runs, m)) > floor(self.eps * erm.GRID)


class Atoms:
    def __init__(
        self, family: LineClass, target: list[Stretch], eps: Fraction, masses: Mapping[Fraction, Fraction]
    ) -> None:
        places = sorted(masses)
        self.family = family
        self.places = exact_array(whole_numbers(places))
        self.weights = whole_numbers([masses[x] for x in places])
        self.total = sum(self.weights)
        self.tolerance = floor(eps * self.total)
        self.positive = np.array([any(low <= x <= high for low, high in target) for x in places])
        # What each atom adds to the risk if it is mislabelled. Every threshold labels the point 1 rightly.
        self.costs = [
            0 if family.is_threshold and x == 1 else w for x, w in zip(places, self.weights, strict=True)
        ]

    def cells(self, _: int) -> int:
        return len(self.weights)

    def _costs(self, label: bool) -> list[int]:
        return [w for w, positive in zip(self.costs, self.positive, strict=True) if positive == label]

    def curve(self) -> Curve | None:
        costs, total, tolerance = self._costs(True), self.total, self.tolerance
        mass = sum(costs)
        if mass <= tolerance:
            if not self.family.has_empty:
                heavy = [weight for weight in self._costs(False) if mass + weight > tolerance]
                return some_unseen(heavy, total - mass, total)
            return NEVER_FAILS if self.family.pieces in (1, None) else None
        lefts, rights = [0, *accumulate(costs)], [0, *accumulate(reversed(costs))]
        if self.family.is_threshold:
            return power_sum({total - lefts[bisect_right(lefts, tolerance)]: 1}, total)
        if self.family.pieces != 1:
            return None
        coefficients = Counter({total - mass: 1})
        for first, weight in enumerate(costs):
            # This is the first positive atom seen, and enough of the last ones are missed as well.
            last_ones = bisect_right(rights, tolerance - lefts[first])
            if first + last_ones < len(costs):
                rest = total - lefts[first] - rights[last_ones]
                coefficients[rest] += 1
                coefficients[rest - weight] -= 1
        return power_sum(coefficients, total)

    def risks(self, seen: Array) -> Array:
        """In weights. `seen` says which atoms each run's sample holds."""
        costs, hits = exact_array(self.costs), seen & self.positive
        if self.family.is_threshold:
            return np.asarray((self.positive & ~np.logical_or.accumulate(hits, axis=1)) @ costs)
        signed = np.where(self.positive, costs, -costs)
        after = np.broadcast_to(np.cumsum(signed), seen.shape)
        places = np.broadcast_to(self.places, seen.shape)
        union = erm.tightest_union(places, hits, seen & ~hits, self.family.pieces or seen.shape[1])
        risks = (self.positive & ~hits) @ costs - erm.joined_sum(after - signed, after, *union)
        if not self.family.has_empty:
            risks += np.where(~seen & ~self.positive & ~hits.any(axis=1)[:, None], costs, 0).max(axis=1)
        return np.asarray(risks)

    def fails(self, generator: np.random.Generator, runs: int, m: int) -> Array:
        return self.risks(draw_counts(generator, runs, m, self.weights) > 0) > self.tolerance


def line_task(
    family: LineClass, target: list[Stretch], masses: Mapping[Fraction, Fraction] | None, question: Question
) -> Task:
    eps = question.eps
    world = Uniform(family, target, eps) if masses is None else Atoms(family, target, eps, masses)
    curve = world.curve()
    bound = bounds.for_tightest_fit(family.is_threshold, eps, question.delta)
    reach, note = bound.m0, None
    if not family.has_empty:
        note = f"No bound covers this rule. With the empty interval, m0 = {bound.m0} would be enough."
    elif family.pieces is None and masses is not None:
        reach = max(reach, ceil(len(masses) / eps))
        note = "No bound holds for all distributions. On finitely many atoms, memorising them works at last."
    elif curve is ALWAYS_FAILS:
        note = f"ERM never learns: its training error is 0 and its risk is {sum(b - a for a, b in target)}."
    elif family.pieces != 1:
        reach += ceil(3 * (family.pieces or 0) / eps)
        note = "The lecture gives no bound for this class."
    text = " and ".join(f"[{low}, {high}]" for low, high in target) or "the empty set"
    notes = (note,) if note else ()
    return Task(text, family.rule, None if note else bound, curve, world.fails, world.cells, reach, notes)
