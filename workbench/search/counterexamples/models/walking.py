"""A local search among round values, for ground formulas with many parameters. It works in floating point."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial, reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ....kernel.build import FALSE, TRUE, variables
from ....kernel.sorts import BOOL, REAL
from ....kernel.terms import Num, Op, Term, Var, subterms
from ....language.operators import OPPOSITE
from ....runtime.budget import Budget
from ..estimates import Unsupported

Array = NDArray[Any]

# The roundest first.
_VALUES = "1 0 -1 2 1/2 -2 3 3/2 -1/2 1/4 4 1/3 3/4 -3 5 2/3 1/6 1/10 10 5/4 3/5 4/5 1/100 100"
_WALKERS, _MOVES = 16, 32
_TIE = 1e-11
_UNDEFINED = 9.0
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "div": np.divide,
    "neg": np.negative,
    "pow": np.power,
    "min": np.minimum,
    "max": np.maximum,
    "pi": lambda: np.pi,
    "e": lambda: np.e,
}
_FUNCTIONS |= {
    name: getattr(np, name)
    for name in ("abs", "sqrt", "exp", "log", "log2", "log10", "floor", "ceil", "sin", "cos")
}


def _miss(name: str, left: Array, right: Array) -> Array:
    gap = (left - right) / (np.abs(left) + np.abs(right) + 0.1)
    if name == "eq":
        gap = np.abs(gap)
    elif name in ("ge", "gt", "ne"):
        gap = -np.abs(gap) if name == "ne" else -gap
    holds = gap <= _TIE if name in ("le", "ge", "eq") else gap < -_TIE
    return np.where(holds, 0.0, np.fmin(gap + 0.05, _UNDEFINED))


class _Program:
    """The formula as a list of operations on arrays. A truth is 0, or else says by how much it fails."""

    def __init__(self, parts: Sequence[Term], free: Sequence[Var]) -> None:
        self._inputs = len(free)
        self._slots: dict[tuple[Term, bool], int] = {(v, True): place for place, v in enumerate(free)}
        self.steps: list[tuple[Callable[..., Any], list[int]]] = []
        self._results = [self._slot(part) for part in parts]

    def _slot(self, term: Term, wanted: bool = True) -> int:
        if (term, wanted) not in self._slots:
            step = self._step(term, wanted)
            self._slots[term, wanted] = self._inputs + len(self.steps)
            self.steps.append(step)
        return self._slots[term, wanted]

    def _step(self, term: Term, wanted: bool) -> tuple[Callable[..., Any], list[int]]:
        slot = self._slot
        match term:
            case Num(value) if abs(value) < 10**300:
                return partial(float, value), []
            case Var():
                return (lambda miss: 1 - miss), [slot(term)]
            case Op("not", (inner,)):
                return np.positive, [slot(inner, not wanted)]
            case Op("and" | "or" as name, args):
                join, neutral = (np.add, 0.0) if (name == "and") == wanted else (np.minimum, _UNDEFINED)
                return (lambda *misses: reduce(join, misses, neutral)), [slot(arg, wanted) for arg in args]
            case Op("ite", (condition, then, otherwise)):
                slots = [slot(condition), slot(then, wanted), slot(otherwise, wanted)]
                return (lambda miss, a, b: np.where(miss == 0, a, b)), slots
            case Op("int", (number,)):
                return (lambda x: 1.0 * ((np.abs(x - np.rint(x)) <= _TIE) != wanted)), [slot(number)]
            case Op("eq", (left, right)) if left.type == BOOL:
                return (lambda a, b: 1.0 * (((a == 0) == (b == 0)) != wanted)), [slot(left), slot(right)]
            case Op(name, (left, right)) if name in OPPOSITE and left.type == REAL:
                return partial(_miss, name if wanted else OPPOSITE[name]), [slot(left), slot(right)]
            case Op(name, args) if name in _FUNCTIONS:
                return _FUNCTIONS[name], list(map(slot, args))
        raise Unsupported

    def misses(self, inputs: Array) -> Array:
        """A row for each part. `inputs` has one for each variable."""
        values = list(inputs)
        with np.errstate(all="ignore"):
            for function, slots in self.steps:
                values.append(function(*[values[slot] for slot in slots]))
        rows = np.empty((len(self._results), *inputs.shape[1:]))
        for row, slot in zip(rows, self._results, strict=True):
            row[...] = values[slot]
        return rows


def walk(parts: Sequence[Term], rounds: int, budget: Budget) -> Iterator[dict[Var, Term]]:
    """At most two points at which all parts seem to hold."""
    if not (free := variables(parts)):
        yield {}
        return
    program, random = _Program(parts, free), np.random.default_rng(0)
    named = sorted({t.value for t in subterms(*parts) if isinstance(t, Num) and 1e-99 < abs(t.value) < 1e99})
    near = (number * Fraction(halves, 2) for number in named[:4] + named[-4:] for halves in (2, 1, 4))
    values = list(dict.fromkeys([*map(Fraction, _VALUES.split()), *near]))
    numbers = np.array([float(value) for value in values])
    table = np.array([numbers if v.type == REAL else 1.0 * (numbers > 0) for v in free])

    def misses(points: Array) -> Array:
        """A point is a column of places in `values`."""
        budget.spend(2 + (len(program.steps) + 8 * len(parts)) // 12)
        return program.misses(np.take_along_axis(table, points, axis=1))

    def drawn(*shape: int) -> Array:
        return (len(values) * random.random(shape) ** 3).astype(int)

    def rounded(point: Array) -> Array:
        """One parameter after another is made rounder, as long as one can be."""
        while options := [(row, place) for row, now in enumerate(point) for place in range(now)]:
            rows, places = np.array(options).T
            points = np.repeat(point[:, None], len(options), axis=1)
            points[rows, np.arange(len(options))] = places
            if not len(good := np.flatnonzero(misses(points).sum(axis=0) == 0)):
                break
            point = points[:, good[0]]
        return point

    walkers, weights = drawn(len(free), _WALKERS), np.ones((len(parts), _WALKERS))
    walkers[:, :2] = 0, 1
    everyone, columns, found = np.arange(_WALKERS), np.arange(_WALKERS * _MOVES), list[list[int]]()
    for _ in range(rounds):
        # Each walker takes the best of some moves, which change up to two parameters.
        points = np.repeat(walkers, _MOVES, axis=1)
        for moved in (columns, columns[::2]):
            points[random.integers(len(free), size=len(moved)), moved] = drawn(len(moved))
        missed = misses(points)
        if len(good := np.flatnonzero(missed.sum(axis=0) == 0)):
            point = rounded(points[:, good[points[:, good].sum(axis=0).argmin()]]).tolist()
            if point not in found:
                found.append(point)
                yield {v: _term(v, values[place]) for v, place in zip(free, point, strict=True)}
            if len(found) == 2:
                return
        missed = missed.reshape(len(parts), _WALKERS, _MOVES)
        best = (missed * weights[:, :, None]).sum(axis=0).argmin(axis=1)
        walkers = points[:, everyone * _MOVES + best]
        # A part that keeps failing counts for more, which gets a walker out of a dip.
        weights *= np.where(missed[:, everyone, best] > 0, 1.4, 1.0)


def _term(variable: Var, value: Fraction) -> Term:
    return Num(value) if variable.type == REAL else FALSE if value > 0 else TRUE
