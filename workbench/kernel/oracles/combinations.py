"""Boolean combinations of comparisons on given points, with each product of parameters as a free weight."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache, reduce
from itertools import islice
from operator import and_, or_
from typing import Any, NamedTuple

from flint import fmpq

from ..build import conj, disj, eq, ge, le, negate
from ..smt import Theory
from ..sorts import REAL, KernelError
from ..terms import Op, Term, op
from ..theorem import rule
from .classes import FormulaClass, Point, data_of, points_of
from .expansion import ONE, Monomial, as_inequality, coefficients_at
from .linear import Scores, arrangement_steps, bit_sets, linear_labelings
from .witnesses import Pattern, demand, require_impossible

_MAX_STEPS = 10_000_000
_BATCH_CELLS = 1 << 22


class Combined(NamedTuple):
    """All the labelings that occur; and, unless `exact`, perhaps more."""

    labelings: frozenset[int]
    exact: bool


class _Unfit(Exception):
    """The formula is not of this kind, or the work would be too much."""


def _plain(formula: Term) -> Term:
    """The formula in `and`, `or`, `not` and `score >= 0`."""
    match formula:
        case Op("and" | "or" | "not" as name, parts):
            return op(name, *map(_plain, parts))
        case Op("implies", (a, b)):
            return _plain(disj(negate(a), b))
        case Op("eq", (a, b)) if a.type == REAL:
            return _plain(conj(ge(a, b), le(a, b)))
        case Op("ne", (a, b)):
            return op("not", _plain(eq(a, b)))
    if (found := as_inequality(formula)) is None:
        raise _Unfit
    return op("not", ge(found.score, 0)) if found.flipped else ge(found.score, 0)


def _atoms(*formulas: Term) -> list[Term]:
    return [x for f in formulas for x in ([f] if _connective(f) == "ge" else _atoms(*f.children))]


def _connective(formula: Term) -> str:
    return formula.name if isinstance(formula, Op) else ""


def _spend(steps: int) -> None:
    if steps > _MAX_STEPS:
        raise _Unfit


class _Combiner:
    def __init__(self, data: FormulaClass, points: Sequence[Point]) -> None:
        self.data, self.points, self.all = data, points, (1 << len(points)) - 1
        self.scores: dict[Term, dict[Monomial, list[fmpq]]] = {}

    def admit(self, formula: Term) -> Term:
        plain = _plain(formula)
        for atom in _atoms(plain):
            if (parts := coefficients_at(self.data, atom.children[0], self.points)) is None:
                raise _Unfit
            self.scores[atom] = parts
        return plain

    def weights(self, *formulas: Term) -> set[Monomial]:
        return {weight for atom in _atoms(*formulas) for weight in self.scores[atom]} - {ONE}

    def labelings(self, formula: Term, conditions: Sequence[Term]) -> set[int]:
        name, parts = _connective(formula), formula.children
        if name == "not":
            return {self.all ^ labeling for labeling in self.labelings(parts[0], conditions)}
        if name != "ge" and len(parts) == 1:
            return self.labelings(parts[0], conditions)
        if name == "ge":
            name, parts = "and", (formula,)
        # Groups of parts and conditions, of which no two groups share a weight.
        groups: list[tuple[set[Monomial], list[int]]] = []
        items = [*parts, *conditions]
        for index, weights in enumerate(map(self.weights, items)):
            linked = [group for group in groups if group[0] & weights]
            merged = weights.union(*(w for w, _ in linked)), [*(i for _, old in linked for i in old), index]
            groups = [*(group for group in groups if not group[0] & weights), merged]
        if len(groups) <= 1:
            return self._by_faces(formula, conditions)
        found, join = ({self.all}, and_) if name == "and" else ({0}, or_)
        for _, indices in groups:
            part = op(name, *(items[i] for i in indices if i < len(parts)))
            others = self.labelings(part, [items[i] for i in indices if i >= len(parts)])
            _spend(len(found) * len(others))
            found = {join(a, b) for a in found for b in others}
        return found

    def _by_faces(self, formula: Term, conditions: Sequence[Term]) -> set[int]:
        import numpy as np

        atoms, weights = _atoms(formula, *conditions), list(self.weights(formula, *conditions))
        # Equal scores share a hyperplane. For each atom: the hyperplane of each point.
        rows: dict[tuple[fmpq, ...], int] = {}
        columns, zeros = {}, [fmpq(0)] * len(self.points)
        for atom in atoms:
            at_points = zip(*(self.scores[atom].get(w, zeros) for w in (ONE, *weights)), zeros, strict=True)
            columns[atom] = np.array([rows.setdefault(row, len(rows)) for row in at_points])
        scores = Scores(tuple(row[1:] for row in rows), tuple(row[0] for row in rows), False)
        _spend(arrangement_steps(scores))

        def holds(part: Term, signs: Any) -> Any:
            """A row for each face, and a column for each point."""
            if (name := _connective(part)) == "ge":
                return signs.take(columns[part], axis=1)
            values = [holds(child, signs) for child in part.children]
            if name == "not":
                return ~values[0]
            empty = np.full((len(signs), len(self.points)), name == "and")
            return reduce(and_ if name == "and" else or_, values, empty)

        faces, found = iter(linear_labelings(scores)), set[int]()
        while batch := list(islice(faces, _BATCH_CELLS // (len(rows) + len(self.points)) + 1)):
            packed = np.frombuffer(
                b"".join(k.to_bytes(len(rows) // 8 + 1, "little") for k in batch), np.uint8
            )
            signs = np.unpackbits(packed.reshape(len(batch), -1), axis=1, bitorder="little").view(bool)
            found.update(bit_sets(holds(formula, signs[holds(op("and", *conditions), signs)[:, 0]])))
        return found


@lru_cache(maxsize=1)
def combined_labelings(data: FormulaClass, points: tuple[Point, ...]) -> Combined | None:
    if not points:
        return None
    combiner, conditions = _Combiner(data, points), []
    for condition in data.conditions:
        try:
            conditions.append(combiner.admit(condition))
        except _Unfit:
            continue
    try:
        body = combiner.admit(data.body)
        found = combiner.labelings(body, conditions)
    except _Unfit:
        return None
    linear = combiner.weights(body, *conditions) <= {frozenset([(w, 1)]) for w in data.parameters}
    return Combined(frozenset(found), linear and len(conditions) == len(data.conditions))


def _combined(family: Term, members: Term) -> Combined:
    if (found := combined_labelings(data_of(family, FormulaClass), points_of(family, members))) is None:
        raise KernelError("the class is not a small enough combination of sums of products")
    return found


@rule
def combined_arrangements(family: Term, members: Term) -> Term:
    """If the weights are just the parameters, each face of the scores' hyperplanes gives one labeling."""
    labelings, exact = _combined(family, members)
    if not exact:
        raise KernelError("the class is not linear in its parameters")
    return eq(op("labelings", family, members), len(labelings))


def avoiding(labelings: frozenset[int], patterns: Sequence[Pattern]) -> list[int]:
    return [k for k in labelings if all((k ^ labels) & chosen for chosen, labels in patterns)]


@rule
def relaxed_arrangements(family: Term, members: Term, patterns: tuple[Pattern, ...], by: Theory) -> Term:
    """Free weights give every labeling that the parameters do; and none fits an impossible pattern."""
    data, points = data_of(family, FormulaClass), points_of(family, members)
    for pattern in patterns:
        require_impossible(demand(data, points, pattern), by)
    return le(op("labelings", family, members), len(avoiding(_combined(family, members).labelings, patterns)))
