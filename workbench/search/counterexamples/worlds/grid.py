"""A statement made ready for the search: where, in one scene and for one m, does it seem to fail?"""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from math import prod

import numpy as np

from ....kernel.build import conj, conjuncts, ge, variables
from ....kernel.sorts import REAL
from ....kernel.statement import Statement
from ....kernel.terms import Lam, Term, Var, op, replace, subterms
from ....language.model.setting import BEST, HYPOTHESIS, IS_BEST, SAMPLE, TARGET, TARGET_LABELS, H, M
from ....runtime.budget import Budget
from ...shapes import is_numeric, is_op
from ..estimates import Unsupported
from .array_estimates import Array, Estimator, on_axis, samples_of
from .scenes import BUILT_IN, Scene
from .trial_values import numbers_in, trial_values

_GRID_LENGTHS = (400, 48, 16, 6, 3)
_LARGEST_GRID = 40_000
_MOST_VARIABLES = 12
_LARGEST_M = 100_000
_USUAL_SUM = 20  # terms. A variable may be the end of a sum, so where there are sums none is tried beyond.
# What one operation on arrays costs beside its entries, counted in entries.
_OVERHEAD = 2500


@dataclass(frozen=True)
class Proposal:
    scene: Scene
    m: int
    numbers: dict[Var, Term | Fraction]
    hypotheses: dict[Var, int]
    samples: dict[Var, tuple[int, ...]]  # how often each example is drawn


class Problem:
    def __init__(self, statement: Statement, largest_array: int, budget: Budget) -> None:
        self.realizable = TARGET_LABELS in statement.assumptions
        self.budget = budget
        self.ties = True  # whether sides that seem equal are worth showing to the kernel
        self._largest = largest_array
        self._defined: dict[Var, Term] = {}
        given = [
            part for whole in statement.assumptions if whole not in BUILT_IN for part in conjuncts(whole)
        ]
        *given, self._conclusion = self._without_equations([*given, statement.conclusion])
        parts = [*given, self._conclusion]
        self.numbers = numbers_in(parts)
        self._optimal = [BEST] * (IS_BEST in statement.assumptions) + [TARGET] * self.realizable
        self._has_indices = any(isinstance(t, Lam) and t.parameter == REAL for t in subterms(*parts))
        free = [v for v in variables(parts) if v not in (M, *self._optimal)]
        self._reals = [v for v in free if v.type == REAL]
        self._others = [v for v in free if v.type in (HYPOTHESIS, SAMPLE)]
        if len(self._reals) + len(self._others) > _MOST_VARIABLES:
            raise Unsupported
        self._plain = conj(*(part for part in given if _is_plain(part)))
        self._from_below = conj(*(_at_least(part) for part in given if _is_plain(part)))
        self._worldly = conj(*(part for part in given if not _is_plain(part)))
        self._trials = [self._admitted(variable, given) for variable in self._reals]
        self._floats = [np.array([v.numerator / v.denominator for v in values]) for values in self._trials]
        self._lengths = [n for n in _GRID_LENGTHS if self._entries(self._reals, n) <= _LARGEST_GRID]
        if not self._lengths or not all(self._trials):
            raise Unsupported
        self._shapes = {n: self._count_shapes(n) for n in self._lengths}
        self._allowed: dict[tuple[Term, int, int, int], Array] = {}
        self._least: dict[int, int | None] = {}

    def _without_equations(self, parts: list[Term]) -> list[Term]:
        """An assumption `v = t` is met by putting t for v."""
        for index, part in enumerate(parts[:-1]):
            if is_op(part, "eq") and part.args[0].type == REAL:
                for variable, value in (part.args, part.args[::-1]):
                    if isinstance(variable, Var) and variable != M and variable not in value.free:
                        change = {variable: value}
                        self._defined = {v: replace(t, change) for v, t in self._defined.items()} | change
                        rest = parts[:index] + parts[index + 1 :]
                        return self._without_equations([replace(other, change) for other in rest])
        return parts

    def _admitted(self, variable: Var, given: list[Term]) -> list[Fraction]:
        values = [v for v in trial_values(self.numbers) if not self._has_indices or abs(v) <= _USUAL_SUM]
        own = conj(*(part for part in given if part.free == {variable}))
        floats = np.array([value.numerator / value.denominator for value in values])
        holds = np.broadcast_to(Estimator({variable: floats}, 1, 1, None).seems(own), floats.shape)
        return [value for value, admitted in zip(values, holds, strict=True) if admitted]

    def _entries(self, among: list[Var] | frozenset[Var], length: int) -> int:
        pairs = zip(self._reals, self._trials, strict=True)
        return prod(min(length, len(values)) for variable, values in pairs if variable in among)

    def _count_shapes(self, length: int) -> Counter[tuple[int, int, int, int]]:
        """How many subterms have each number of trial values, and of hypothesis, sample and index axes."""
        shapes: Counter[tuple[int, int, int, int]] = Counter()
        for term in subterms(self._worldly, self._conclusion):
            has_value = term.type.name != "Fun" or term.type == HYPOTHESIS
            if has_value and term.children and not isinstance(term, Lam):
                kinds = [kind for _, kind in term.loose] + [v.type for v in self._others if v in term.free]
                entries = self._entries(term.free, length)
                shapes[entries, kinds.count(HYPOTHESIS), kinds.count(SAMPLE), kinds.count(REAL)] += 1
        kinds = [variable.type for variable in self._others]
        shapes[self._entries(self._reals, length), kinds.count(HYPOTHESIS), kinds.count(SAMPLE), 0] += 1
        return shapes

    def _grid(self, m: int, length: int) -> dict[Var, Array]:
        axes = {v: on_axis(self._floats[axis][:length], axis) for axis, v in enumerate(self._reals)}
        return {M: np.float64(m), **axes}

    def _allows(self, plain: Term, size: int, m: int, length: int) -> Array:
        """Where the assumptions on numbers alone hold. None if nowhere."""
        if (key := (plain, size, m, length)) not in self._allowed:
            self.budget.charge(plain.size * _OVERHEAD // 2 + 2 * self._entries(plain.free, length))
            holds = Estimator(self._grid(m, length), len(self._reals), size, None).seems(plain)
            self._allowed[key] = holds if holds.any() else None
        return self._allowed[key]

    def least_m(self, size: int) -> int | None:
        """The least sample size that the assumptions seem to allow with a class of this size."""

        def allowed(m: int) -> bool:
            return self._allows(self._from_below, size, m, self._lengths[0]) is not None

        if size not in self._least:
            named = [int(n) + step for n in self.numbers if 1 <= n < _LARGEST_M for step in (0, 1)]
            tried = sorted({1, 2, 3, 4, 8, 30, 100, 1000, _LARGEST_M, *named})
            if (high := next(filter(allowed, tried), None)) is not None:
                low = max((m for m in tried if m < high), default=0) + 1
                high = low + bisect_left(range(low, high), True, key=allowed)
            self._least[size] = high
        return self._least[size]

    def failure(self, scene: Scene, m: int) -> Proposal | None:
        """The roundest trial values at which the statement seems to fail."""
        if self.realizable and not scene.realizable:
            return None
        count = scene.samples(m)
        for length in self._lengths:
            shapes = self._shapes[length]
            sizes = [n * scene.size**h * count**s * max(m, _USUAL_SUM) ** i for n, h, s, i in shapes]
            if max(sizes) <= self._largest:
                break
        else:
            return None
        if (allowed := self._allows(self._plain, scene.count, m, length)) is None:
            return None
        self.budget.charge(
            sum((size + _OVERHEAD) * n for size, n in zip(sizes, shapes.values(), strict=True))
        )
        self.budget.charge(20 * _OVERHEAD + 10 * count * (scene.size + len(scene.shares)))
        samples, values = samples_of(scene, m), self._grid(m, length)
        for axis, variable in enumerate(self._others, len(self._reals)):
            values[variable] = on_axis(np.arange(count if variable.type == SAMPLE else scene.size), axis)
        values.update(dict.fromkeys(self._optimal, np.int64(scene.best)))
        order = [*self._reals, *self._others]
        estimator = Estimator(values, len(order), scene.size, samples, scene.spare)
        fails = allowed & estimator.seems(self._worldly) & estimator.seems(self._conclusion, False, self.ties)
        if not fails.any():
            return None
        places = np.argwhere(fails.reshape((1,) * (len(order) + 1 - fails.ndim) + fails.shape))
        place = dict(zip(order, map(int, places[np.sqrt(places).sum(axis=1).argmin()][::-1]), strict=False))
        numbers = {v: trials[place[v]] for v, trials in zip(self._reals, self._trials, strict=True)}
        return Proposal(
            scene,
            m,
            {**numbers, **self._defined},
            {v: place[v] for v in self._others if v.type == HYPOTHESIS},
            {v: tuple(map(int, samples.counts[place[v]])) for v in self._others if v.type == SAMPLE},
        )


def _at_least(formula: Term) -> Term:
    """`m >= t` for `m = t`, so that the least m can be found by bisection."""
    if is_op(formula, "eq") and M in formula.args:
        return ge(M, formula.args[formula.args[0] == M])
    return formula


def _is_plain(formula: Term) -> bool:
    """Whether it speaks only of real variables and of |H|."""
    return is_numeric(replace(formula, {op("card", H): M}))
