"""Candidates for one plan: drawn with round values, made to meet the assumptions, and improved."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from ....kernel.terms import Num, Term
from ....runtime.budget import Budget, check_time
from ..worlds.array_estimates import Array
from .arrays import OVERHEAD, Arrays
from .problem import limits_in
from .unknowns import Block, Unknowns

_SIZES = np.array([1, 1, 1, 1, 2, 2, 0.5, 0.5, 0.5, 3, 4, 0.25, 0.1, 0.1, 10, 5, 1.5, 0.75, 0.9, 0.4, 0.2])
_SIZES = np.array([*_SIZES, 0.01, 0.05, 0.3, 0.6, 0.99, 0.49, 6, 8, 9, 20, 100])
_PARTS = np.array(
    [0.5, 0.5, 0.5, 0.25, 0.75, 0.1, 0.1, 0.9, 0.2, 0.4, 0.6, 0.3, 0.05, 0.01, 0.99, 0.49, 0.001]
)
_SHARES = np.array([1, 1, 1, 1, 1, 1, 1, 2, 2, 3, 3, 4, 5, 7, 8, 9, 9, 19, 49, 99, 999])
_DENOMINATORS = np.array([1, 2, 4, 10, 3, 5, 20, 8, 6, 100, 1000, 10_000])
_STEP = 1e-4  # for a slope
_FAILS = -2  # a candidate that does not meet the assumptions scores less


class Breeder:
    """A candidate is a counterexample, as far as floats can tell, if it scores above 0."""

    def __init__(self, unknowns: Unknowns, budget: Budget, seed: int) -> None:
        self._unknowns, self._budget, self._random = unknowns, budget, np.random.default_rng(seed)
        blocks = unknowns.blocks
        self._is_number = self._rows([b for b in blocks if b.sort == "number"])
        self._is_share = self._rows([b for b in blocks if b.sort == "share"])
        # Each block is as likely to change as any other, but for a little more in a large one.
        odds = np.array([b.size**-0.6 for b in blocks for _ in range(b.size)])
        self._odds = np.cumsum(odds) / odds.sum()
        self._repairs = [
            (part, np.array(rows))
            for part in unknowns.given
            if None in limits_in(part) and (rows := self._adjustable(part))
        ]
        # What is left to the prover must have round numbers.
        self._is_round = unknowns.problem.needs_proof
        self._sizes = _SIZES[:12] if self._is_round else _SIZES

    def _rows(self, blocks: list[Block]) -> Array:
        found = np.zeros(self._unknowns.count, bool)
        for block in blocks:
            found[block.rows] = True
        return found

    def _adjustable(self, part: Term) -> list[int]:
        blocks = [b for b in self._unknowns.blocks if b.sort == "number" and b.path[0] in part.free]
        rows = [row for block in blocks for row in range(block.rows.start, block.rows.stop)]
        return rows + [block.rows.start for block in blocks if not block.shape] * len(rows)

    def _charge(self, arrays: Arrays) -> None:
        self._budget.charge(arrays.work)

    def scores(self, numbers: Array) -> Array:
        check_time()
        arrays = self._unknowns.arrays(numbers)
        lack = np.zeros(numbers.shape[1])
        for part in self._unknowns.given:
            margin = arrays.margin(part)
            lack = lack + np.where(margin > 0, 0, 1 - margin / (1 - margin))
        aim = np.clip(arrays.margin(self._unknowns.aim, scale="relative"), -1, 1)
        self._charge(arrays)
        # Sides that are equal mostly are so for a trivial reason, and lead nowhere.
        return np.where(lack > 0, _FAILS - lack, np.where((aim <= 0) & (aim > -1e-7), -1, aim))

    def _pick(self, pool: Array, shape: tuple[int, ...]) -> Array:
        return pool[self._random.integers(len(pool), size=shape)]

    def _range(self, block: Block, numbers: Array) -> tuple[Array, Array, Array, Array]:
        """The two ends, and whether each may be taken."""
        low, high, has_low, has_high = -np.inf, np.inf, True, True
        for _, relation, term in block.limits:
            if relation != "int":
                end = (
                    float(term.value) if isinstance(term, Num) else self._unknowns.arrays(numbers).value(term)
                )
                if relation[0] == "g":
                    low, has_low = np.maximum(low, end), has_low and relation == "ge"
                else:
                    high, has_high = np.minimum(high, end), has_high and relation == "le"
        return low, high, has_low, has_high

    def fresh(self, count: int, around: Array | None = None) -> Array:
        """`around` are candidates from which the ranges are taken."""
        numbers, random = np.zeros((self._unknowns.count, count)), self._random.random
        self._budget.charge(8 * numbers.size + 25 * OVERHEAD * len(self._unknowns.blocks))
        for block in self._unknowns.blocks:
            shape = (block.size, count)
            if block.sort == "pick":
                found: Array = self._random.integers(block.choices, size=shape)
            elif block.sort == "share":
                found = np.where(random(count) < 0.35, 1, self._pick(_SHARES, shape))
            elif block.sort == "member":
                found = (random(count) < 0.8) | (random(shape) < 0.5)
            elif block.sort == "flag":
                found = self._pattern(block, count)
            else:
                found = self._numbers(block, numbers if around is None else around, shape)
            numbers[block.rows] = found
        for values, shares in pairwise(self._unknowns.blocks):
            if (values.sort, shares.sort, values.shape) == ("number", "share", shares.shape):
                self._standardise(numbers[values.rows], numbers[shares.rows], shares.shape[-1])
        return numbers

    def _standardise(self, values: Array, shares: Array, atoms: int) -> None:
        """Some distributions get mean 0 and variance 1, with the heaviest tail that this allows."""
        chosen = self._random.random(values.shape[1]) < 0.08
        far = self._pick(np.array([2.0, 2, 3, 3, 4, 5, 10]), (chosen.sum(),))
        one = np.ones_like(far)
        forms = {2: ((far, -1 / far), (one, far**2)), 3: ((far, -far, 0 * one), (one, one, 2 * far**2 - 2))}
        for table, form in zip((values, shares), forms.get(atoms, ()), strict=False):
            table[:, chosen] = np.tile(form, (len(table) // atoms, 1))

    def _pattern(self, block: Block, count: int) -> Array:
        """Truths at random; or in a table, the diagonal, its opposite, or all the different rows."""
        size, width = block.size, (block.shape or (1,))[-1]
        row, column = np.divmod(np.arange(size)[:, None], width)
        style, tosses = self._random.random(count), self._random.random((size, count)) < 0.5
        if not block.shape:
            return tosses
        if len(block.shape) == 1:  # parities, which are independent in pairs
            bits = np.arange(size)[:, None] & self._random.integers(1, max(2, size), count)
            return np.where(style < 0.5, (bits ^ bits >> 1 ^ bits >> 2) % 2 == (style < 0.25), tosses)
        diagonal = (row == column) ^ (style < 0.15)
        return np.where(style < 0.3, diagonal, np.where(style < 0.45, (row >> column) % 2 == 1, tosses))

    def _numbers(self, block: Block, numbers: Array, shape: tuple[int, int]) -> Array:
        low, high, has_low, has_high = self._range(block, numbers)
        random, count = self._random.random, shape[1]
        is_low, is_high = np.isfinite(low), np.isfinite(high)
        sizes, scale = (
            self._pick(self._sizes, shape),
            np.where(random(count) < 0.5, 1, self._pick(self._sizes, (count,))),
        )
        free = sizes * np.where(random(shape) < 0.3, -1, random(shape) < 0.8)
        between = low + (high - low) * self._pick(_PARTS, shape)
        inside = np.where(
            is_low, np.where(is_high, between, low + sizes), np.where(is_high, high - sizes, free)
        )
        # Bounds are tight on things that take two values.
        bottom = np.where(is_low, low, np.where(is_high, high - scale, -scale * (random(count) < 0.6)))
        top = np.where(is_high, high, np.where(is_low, low + scale, scale))
        ends = np.where(
            self._pattern(block, count), top if has_high else inside, bottom if has_low else inside
        )
        at_ends = self._pick(np.array([1, 1, 0.6, 0] if block.shape else [0.3]), (count,))
        return np.where(random(shape) < at_ends, ends, inside)

    def within_ranges(self, numbers: Array) -> Array:
        for block in self._unknowns.blocks:
            if block.sort == "number" and block.limits:
                low, high, _, _ = self._range(block, numbers)
                found = np.minimum(np.maximum(numbers[block.rows], low), high)
                numbers[block.rows] = (
                    np.rint(found) if any(x.relation == "int" for x in block.limits) else found
                )
                self._budget.charge(5 * OVERHEAD)
        return numbers

    def repaired(self, numbers: Array) -> Array:
        """For each assumption that fails, and some that hold, one number moves to where it is tight."""
        numbers, columns = self.within_ranges(numbers), np.arange(numbers.shape[1])
        for part, adjustable in self._repairs:
            rows, moved = self._pick(adjustable, columns.shape), numbers.copy()
            moved[rows, columns] += _STEP
            both = self._unknowns.arrays(np.concatenate([numbers, moved], axis=1))
            here, there = np.broadcast_to(both.margin(part, scale="exact"), 2 * len(columns)).reshape(2, -1)
            self._charge(both)
            target = numbers[rows, columns] - here * _STEP / (there - here)
            is_wanted = (here < -1e-9) | (self._random.random(len(columns)) < 0.5)
            is_wanted &= (np.abs(target) < 1e7) & (not self._is_round or _awkwardness(target) < 6)
            numbers[rows, columns] = np.where(is_wanted, _snapped(target), numbers[rows, columns])
            numbers = self.within_ranges(numbers)
        return numbers

    def _some_rows(self, count: int) -> Array:
        return np.minimum(np.searchsorted(self._odds, self._random.random(count)), len(self._odds) - 1)

    def changed(self, numbers: Array) -> Array:
        random, count = self._random.random, numbers.shape[1]
        other, columns, numbers = self.fresh(count, numbers), np.arange(count), numbers.copy()
        for chance in (1, 0.5, 0.2):
            rows = self._some_rows(count)
            now, style = numbers[rows, columns], random(count)
            scaled = now * np.exp(self._random.normal(size=count) * self._pick(_PARTS, (count,)))
            copied = numbers[source := self._some_rows(count), columns]
            near = np.where((style < 0.15) & self._is_number[source], copied, _to_digits(scaled, 3))
            near = np.where(
                self._is_share[rows], np.clip(np.rint(scaled + random(count) - 0.5), 1, 9999), near
            )
            is_fine = (style < 0.65) & (self._is_number[rows] | self._is_share[rows]) & (not self._is_round)
            new = np.where(is_fine, near, other[rows, columns])
            numbers[rows, columns] = np.where(random(count) < chance, new, now)
        self._budget.charge(100 * OVERHEAD + 100 * count)
        return self.repaired(numbers)

    def improved(self, numbers: Array, scores: Array) -> tuple[Array, Array]:
        """Each candidate gets one change. The worst third start again from one of the better ones."""
        order, third = np.argsort(scores), len(scores) // 3
        parents = np.arange(len(scores))
        parents[order[:third]] = order[
            len(scores) - 1 - (third * self._random.random(third) ** 2).astype(int)
        ]
        children = self.changed(numbers[:, parents])
        new = self.scores(children)
        is_kept = new >= scores
        return np.where(is_kept, children, numbers), np.where(is_kept, new, scores)

    def tidied(self, found: Array, count: int, rounds: int) -> Array:
        """The roundest of these counterexamples, made rounder still."""
        best, columns = found[:, self._cost(found).argmin()], np.arange(count)
        for _ in range(rounds if len(best) else 0):
            numbers = np.repeat(best[:, None], count, axis=1)
            other = self.fresh(count, numbers)
            for chance in (1, 0.6, 0.4, 0.2):
                rows, style = self._some_rows(count), self._random.random(count)
                now, scale = numbers[rows, columns], self._pick(_DENOMINATORS, (count,))
                near = np.floor(now * scale + self._random.random(count)) / scale
                new = np.where(self._is_number[rows] & (style < 0.5), near, other[rows, columns])
                numbers[rows, columns] = np.where(self._random.random(count) < chance, new, now)
            half = count // 2
            numbers[:, :half] = self.repaired(numbers[:, :half]) if half else 0
            costs = np.where(self.scores(self.within_ranges(numbers)) > 0, self._cost(numbers), np.inf)
            if costs.min() < self._cost(best[:, None])[0]:
                best = numbers[:, costs.argmin()]
        return best

    def _cost(self, numbers: Array) -> Array:
        """How much of a nuisance the candidates are to compute with by hand."""
        cost = _awkwardness(numbers[self._is_number]).sum(axis=0)
        for block in self._unknowns.blocks:
            if block.sort == "share":
                totals = numbers[block.rows].reshape(-1, block.shape[-1], numbers.shape[1]).sum(axis=1)
                cost = cost + (_awkwardness(1 / totals) + np.log(totals)).sum(axis=0)
            elif block.sort == "member":
                cost = cost + (1 - numbers[block.rows]).sum(axis=0)
        return cost


def _awkwardness(values: Array) -> Array:
    multiples = values[..., None] * _DENOMINATORS
    fits = np.abs(multiples - np.rint(multiples)) < 1e-9
    rank = np.where(fits.any(axis=-1), fits.argmax(axis=-1), 25)
    return 0.7 * rank + np.log1p(np.abs(values)) + 0.3 * (values < 0)


def _snapped(values: Array) -> Array:
    """Rid of the noise of a slope, where they are plain fractions."""
    near = np.rint(values * 7200) / 7200
    return np.where(np.abs(values - near) < 1e-8, near, values)


def _to_digits(values: Array, digits: int) -> Array:
    scale = 10.0 ** (digits - 1 - np.floor(np.log10(np.abs(values) + 1e-30)))
    return np.rint(values * scale) / scale
