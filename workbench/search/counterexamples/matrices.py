"""Counterexamples among small matrices of whole numbers."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace as changed
from fractions import Fraction
from random import Random

from ...kernel.build import conjuncts, eq, point, rational, variables
from ...kernel.evaluate import Evaluator
from ...kernel.sorts import MATRIX, REAL
from ...kernel.statement import Statement
from ...kernel.terms import Num, Term, Var, lam, op, replace, subterms
from ...kernel.verdict import Refuted, refute_at
from ...kernel.worlds import World
from ...language.model.kinds import SEQUENCE, dimension_of
from ...language.model.matrices import matrix_use
from ...language.model.vectors import use_of
from ...language.printing.plain_text import to_text
from ...results import Counterexample
from ...runtime.budget import check_time
from .describing import describe, value_text
from .proposals import Effort

_DRAWS: dict[Effort, int] = {"quick": 12, "medium": 0, "full": 60}
_REDRAWS, _LARGEST = 24, 6
_NUMBERS = (2, 1, 3, Fraction(1, 2), -1, 0, Fraction(1, 4), -2, 5)
_I, _J = Var("i"), Var("j")
Values = dict[Var, Term]


def refute_with_matrices(statement: Statement, effort: Effort) -> tuple[Refuted, Counterexample] | None:
    sizes = _declared_sizes(statement)
    for draw in range(_DRAWS[effort]):
        values = _Drawer(sizes, Random(draw), 2 + draw // 8 % 2).example(statement)
        if values is not None and (refuted := refute_at(statement, values)) is not None:
            return refuted, _described(refuted, sizes)
    return None


def _declared_sizes(statement: Statement) -> dict[Term, tuple[Term, ...]]:
    found: dict[Term, tuple[Term, ...]] = {}
    for part in subterms(*statement.assumptions, under_binders=False):
        match matrix_use(part), use_of(part):
            case (("matrices", (*sizes, Var() as name)), _) | (_, ("space", (*sizes, Var() as name))):
                found |= {name: tuple(sizes)} if name.type != REAL else {}
    return found


class _Drawer:
    def __init__(self, sizes: Mapping[Term, tuple[Term, ...]], random: Random, usual: int) -> None:
        self._sizes, self._random, self._usual = sizes, random, usual
        named = variables(size for own in sizes.values() for size in own)
        self._dimensions = [variable for variable in named if variable.type == REAL]

    def example(self, statement: Statement) -> Values | None:
        """Where an assumption fails, its variables are drawn again, the new ones most often."""
        choices = (self._usual,) * 3 + (2, 3, 1)
        values: Values = {size: Num(self._random.choice(choices)) for size in self._dimensions}
        met: list[Term] = []
        try:
            for part in (part for assumption in statement.assumptions for part in conjuncts(assumption)):
                if (found := self._meeting(part, met, values)) is None:
                    return None
                values, met = found, [*met, part]
            return values | {v: self._value(v, values) for v in variables(statement.parts) if v not in values}
        except TypeError:
            return None

    def _meeting(self, part: Term, met: Sequence[Term], values: Values) -> Values | None:
        own = [variable for variable in variables([part]) if variable not in self._dimensions]
        for attempt in range(_REDRAWS if own else 1):
            check_time()
            drawn = [v for v in own if v not in values or (attempt and self._random.random() < 0.6)]
            trial = values | {variable: self._value(variable, values, bool(attempt)) for variable in drawn}
            evaluator = Evaluator(World())
            affected = (part, *(one for one in met if not one.free.isdisjoint(drawn)))
            if all(evaluator.truth(replace(one, trial)) for one in affected):
                return trial
        return None

    def _value(self, variable: Var, values: Values, is_special: bool = False) -> Term:
        """Raises `TypeError` for a kind of thing that is not drawn here."""
        random = self._random
        if variable.type == REAL:
            return Num(random.choice(_NUMBERS if is_special else _NUMBERS[:5]))
        if variable.type.name == "Pair":
            return point([random.randint(-1, 2) for _ in range(dimension_of(variable.type))])
        sizes = _numerals(self._sizes.get(variable, ()), values)
        if (
            variable.type not in (SEQUENCE, MATRIX)
            or not sizes
            or not 0 < min(sizes) <= max(sizes) <= _LARGEST
        ):
            raise TypeError
        rows = self._entries(sizes[0], sizes[-1] if sizes[1:] else 1, is_special)
        if variable.type == SEQUENCE:
            return lam(_I, _chosen(_I, [Num(row[0]) for row in rows]))
        return lam(_I, lam(_J, _chosen(_I, [_chosen(_J, list(map(Num, row))) for row in rows])))

    def _entries(self, height: int, width: int, is_special: bool) -> list[list[int]]:
        """A special one is symmetric, diagonal, or has orthonormal rows or columns, as assumptions ask."""
        random, size = self._random, max(height, width)
        kind = random.choice(("any", "symmetric", "orthogonal", "diagonal", "identity")) if is_special else ""
        full, order = [[random.randint(-1, 2) for _ in range(size)] for _ in range(size)], list(range(size))
        random.shuffle(order)

        def entry(i: int, j: int) -> int:
            return {
                "symmetric": full[min(i, j)][max(i, j)],
                "orthogonal": (order[i] == j) * (1 if full[i][j] > 0 else -1),
                "diagonal": (i == j) * (full[i][j] > 0),
                "identity": int(i == j),
            }.get(kind, full[i][j])

        return [[entry(i, j) for j in range(width)] for i in range(height)]


def _numerals(sizes: Sequence[Term], values: Mapping[Var, Term]) -> list[int]:
    return [int(rational(replace(size, values)) or 0) for size in sizes]


def _chosen(index: Var, options: Sequence[Term]) -> Term:
    found: Term = Num(0)
    for place, option in reversed(list(enumerate(options, 1))):
        found = op("ite", eq(index, place), option, found)
    return found


def _described(refuted: Refuted, sizes: Mapping[Term, tuple[Term, ...]]) -> Counterexample:
    def text(array: Term, own: Sequence[Term]) -> str:
        if array.type == REAL:
            return value_text(replace(array, refuted.terms)) or "?"
        members = (text(array(i + 1), own[1:]) for i in range(_numerals(own, refuted.terms)[0]))
        return ("[{}]" if len(own) > 1 else "({})").format(", ".join(members))

    shown = describe(refuted)
    arrays = [(v.name, text(v, sizes[v])) for v in refuted.terms if v in sizes]
    points = [(v.name, to_text(value)) for v, value in refuted.terms.items() if v.type.name == "Pair"]
    values = (*shown.values, *arrays, *points)
    sides = [(to_text(side), text(side, own)) for side, own in _sides(refuted.statement.conclusion)]
    sides = [side for side in sides if side not in values and side[0] != "0"]
    return changed(shown, values=values, sides=tuple(sides) or shown.sides)


def _sides(formula: Term) -> Iterator[tuple[Term, Sequence[Term]]]:
    match matrix_use(formula), use_of(formula):
        case (("same_matrix", (*sizes, left, right)), _) | (_, ("same", (*sizes, left, right))):
            yield from ((left, sizes), (right, sizes))
