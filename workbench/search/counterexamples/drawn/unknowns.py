"""The unknown things of a plan as rows of numbers, with a column for each candidate."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache, partial
from math import prod
from typing import Any

import numpy as np

from ....kernel import traces
from ....kernel.build import variables
from ....kernel.sorts import BOOL, REAL, Type, function_type
from ....kernel.terms import Term, Var, replace
from ....language.model.kinds import SEQUENCE
from ....language.model.setting import EXAMPLE, HYPOTHESIS, LOSS, POINT, TARGET, H, M
from ..estimates import Unsupported
from ..worlds.array_estimates import Array
from .arrays import Arrays, Domain, Draws, Law, Listed, Row, Value, index_of, number, row_number
from .problem import ALL_ROWS, FIRST_LEAST, Limit, Plan, Problem, limits_in

Path = tuple[object, ...]
Maker = Callable[[Array, Any], Value]  # from all the numbers, and which copy is wanted
PREDICTIONS = Var("the predictions", function_type(HYPOTHESIS, POINT, BOOL))


@dataclass
class Block:
    """Rows of one sort: "number", "share" (of a probability), "flag", "member" or "pick"."""

    path: Path
    sort: str
    rows: slice
    shape: tuple[int, ...]
    choices: int = 2
    limits: list[Limit] = field(default_factory=list)

    @property
    def size(self) -> int:
        return prod(self.shape)


class Unknowns:
    def __init__(self, problem: Problem, plan: Plan, is_ordered: bool, largest: int) -> None:
        self.problem, self.plan, self.formulas = problem, plan, problem.formulas(plan)
        self.given = [replace(part, self.formulas) for part in problem.given]
        self.given = [part for part in self.given if part.free]
        self.aim = replace(problem.aim, self.formulas)
        self.places, self.dimension = problem.places(plan), problem.dimension(plan)
        self.is_alike = plan.is_alike or len(self.places) > 40
        reach = dict(plan.sizes).get(M, 1)
        self.domain = Domain(plan.atoms, plan.rows, self.places, reach, is_ordered, largest)
        self.blocks: list[Block] = []
        self.count = 0
        self.read: dict[Path, set[int]] | None = None  # the places at which sequences are read, if wanted
        self._makers: dict[Var, Maker] = {}
        settled = {*self.formulas, *problem.defined, FIRST_LEAST, ALL_ROWS}
        found = variables([*problem.variables, *self.formulas.values()])
        self.variables = sorted((v for v in found if v not in settled), key=_order)
        self.has_points = any(not v.type.is_concrete for v in found)
        self.has_predictions = self.has_points and LOSS not in self.variables
        for v in [PREDICTIONS] * self.has_predictions + self.variables:
            is_outcome = v in problem.outcomes
            self._makers[v] = self._picks(v) if is_outcome else self._maker(v.type, (v,), ())
        order = {v: index for index, v in enumerate(self.variables)}
        limits = [limit for part in self.given for limit in limits_in(part) if limit is not None]
        for block in self.blocks:
            rank = order.get(block.path[0], 0)  # type: ignore[call-overload]
            for limit in limits:
                is_earlier = limit.relation == "int" or all(order.get(v, rank) < rank for v in limit.end.free)
                block.limits += [limit] * (limit.path == block.path and is_earlier)

    def arrays(self, numbers: Array) -> Arrays:
        return Arrays(self.domain, partial(self._value, numbers))

    def _value(self, numbers: Array, arrays: Arrays, variable: Var) -> Value:
        if variable in self.problem.outcomes and variable in self._makers:
            picks = self._makers[variable](numbers, 0)
            law = arrays.value(replace(self.problem.outcomes[variable], self.formulas))
            if isinstance(law, Listed):
                return law.member(picks(np.float64(1)) % law.count)
            if isinstance(law, Draws):
                return lambda i: _picked(law.source(i), picks(i))
            return _picked(law, picks(np.float64(1)))
        if variable in self._makers:
            return self._makers[variable](numbers, 0)
        if variable == ALL_ROWS:
            return lambda _: np.True_
        if variable == FIRST_LEAST:
            return lambda members: lambda score: arrays.least_row(members, score, self._row(numbers, 0))
        if variable.type == HYPOTHESIS:
            return self._row(numbers, 0)
        if variable.name in ("growth", "vc") and self.has_predictions:
            return partial(self._of_class, numbers, variable.name)
        raise Unsupported

    def _row(self, numbers: Array, index: Array) -> Row:
        def predict(row: Array, point: Array) -> Array:
            if not self.has_predictions:
                raise Unsupported
            return _entry(numbers, 0, row * self.plan.atoms + point) > 0

        return Row(index, predict)

    def _of_class(self, numbers: Array, name: str, size: Value) -> Array:
        count = 0 if name == "vc" else int(np.ravel(number(size))[0])
        members = self._makers[H](numbers, 0)(self._row(numbers, np.arange(self.plan.rows)[:, None]))
        table = numbers[self.blocks[0].rows].reshape(self.plan.rows, self.plan.atoms, -1)
        codes = (table * 2 ** np.arange(self.plan.atoms)[:, None]).sum(axis=1).astype(int)
        columns = zip(codes.T, members.T, strict=True)
        return np.array([_measure(name, tuple(map(int, rows[kept])), count) for rows, kept in columns])

    def _block(self, path: Path, sort: str, shape: tuple[int, ...], choices: int = 2) -> Maker:
        start, self.count = self.count, self.count + prod(shape)
        if self.count > 1500:
            raise Unsupported
        self.blocks.append(Block(path, sort, slice(start, self.count), shape, choices))
        return lambda numbers, at: _entry(numbers, start, at)

    def _picks(self, variable: Var) -> Maker:
        count, index = self._keys(REAL, (variable,))
        picks = self._block((variable,), "pick", (count,), max(2, self.plan.atoms, self.plan.rows))
        return lambda numbers, _: lambda i: picks(numbers, index(i)).astype(int)

    def _maker(self, kind: Type, path: Path, shape: tuple[int, ...]) -> Maker:
        if kind == REAL:
            return self._block(path, "number", shape)
        if kind == BOOL:
            is_class = getattr(path[0], "type", None) != PREDICTIONS.type
            flags = self._block(path, "member" if is_class else "flag", shape)
            return lambda numbers, at: flags(numbers, at) > 0
        if kind == POINT:
            points = self._block(path, "pick", shape, self.plan.atoms)
            return lambda numbers, at: points(numbers, at).astype(int)
        if kind == HYPOTHESIS and path != (PREDICTIONS,):
            rows = self._block(path, "pick", shape, self.plan.rows)
            return lambda numbers, at: self._row(numbers, rows(numbers, at).astype(int))
        if kind.name == "Pair":
            a, b = (self._maker(k, (*path, s), shape) for k, s in zip(kind.args, ("fst", "snd"), strict=True))
            return lambda numbers, at: (a(numbers, at), b(numbers, at))
        if kind.name == "Dist":
            return self._law(kind.args[0], path, shape)
        if kind.name != "Fun":
            raise Unsupported
        if kind.args[1] == BOOL and kind.args[0].is_concrete:
            return self._set(kind.args[0], path, shape)
        count, index = self._keys(kind.args[0], path)
        entry = self._maker(kind.args[1], path, (*shape, count))
        return lambda numbers, at: lambda x: entry(numbers, at * count + index(x))

    def _keys(self, kind: Type, path: Path) -> tuple[int, Callable[[Value], Any]]:
        """How many entries a function on this type has, and which one an argument finds."""

        def place(x: Value) -> Any:
            if self.read is not None and isinstance(x, np.ndarray | np.float64):
                self.read.setdefault(path, set()).update(map(int, np.nan_to_num(np.unique(x))))
            return 0 if self.is_alike else index_of(x, self.places[0], len(self.places))

        if kind == REAL:
            return 1 if self.is_alike else len(self.places), place
        if kind == HYPOTHESIS:
            return self.plan.rows, row_number
        if kind in (POINT, EXAMPLE):
            return self.plan.atoms, lambda x: x[0] if kind == EXAMPLE else x
        raise Unsupported

    def _set(self, kind: Type, path: Path, shape: tuple[int, ...]) -> Maker:
        count = self.plan.rows
        member = self._maker(kind, path, (*shape, count))

        def listed(numbers: Array, at: Any, index: Array) -> Value:
            found = member(numbers, at * count + index)
            if kind != SEQUENCE:
                return found
            return lambda i: np.where((number(i) >= 1) & (i <= self.dimension), found(i), 0)

        return lambda numbers, at: Listed(count, partial(listed, numbers, at))

    def _law(self, kind: Type, path: Path, shape: tuple[int, ...]) -> Maker:
        count = self.plan.atoms
        atom = None if kind in (POINT, EXAMPLE) else self._maker(kind, path, (*shape, count))
        share = self._block(path, "share", (*shape, count))

        def outcome(numbers: Array, at: Any, index: Array) -> Value:
            if atom is not None:
                return atom(numbers, at * count + index)
            label = self._makers[TARGET](numbers, 0)(index) if self.problem.is_realizable else np.False_
            return index if kind == POINT else (index, label)

        def law(numbers: Array, at: Any) -> Law:
            total = sum(share(numbers, at * count + j) for j in range(count))
            return Law(count, partial(outcome, numbers, at), lambda j: share(numbers, at * count + j) / total)

        return law


def _order(variable: Term) -> int:
    """Ranges are given by numbers and sequences, so these are chosen first."""
    return (REAL, SEQUENCE, variable.type).index(variable.type)


def _entry(numbers: Array, start: int, at: Any) -> Array:
    if np.ndim(at) == 0:
        return numbers[start + at]
    if at.shape[-1] == 1:
        return numbers[start + at[..., 0]]
    return numbers[start + at, np.arange(numbers.shape[1])]


def _picked(law: Law, pick: Array) -> Value:
    return law.outcome(pick % law.count)


@lru_cache(maxsize=4096)
def _measure(name: str, rows: tuple[int, ...], size: int) -> float:
    if len(set(rows)) < len(rows) or not rows or size < 0:
        return np.nan
    return traces.dimension(list(rows)) if name == "vc" else traces.growth(list(rows), size)
