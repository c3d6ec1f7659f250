"""The built-in classes: formulas wherever the domain is infinite, tables on the Boolean cube."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from ...kernel.build import conj, disj, eq, ge, le, lt
from ...kernel.oracles.classes import Family, FormulaClass, Point, TableClass
from ...kernel.oracles.expansion import balanced_sum
from ...kernel.terms import Term, Var, op

# Points are nested pairs, and Python limits how deep those can be compared and copied.
MAX_DIMENSION = 256
_X = Var("x")


class Recipe(NamedTuple):
    build: Callable[[str, int], Family]
    sizes: range | None = None  # the arguments that it takes; None if it takes none


def _names(letter: str, count: int, first: int = 1) -> tuple[Var, ...]:
    return tuple(Var(f"{letter}{index}") for index in range(first, first + count))


def _inner_product(xs: tuple[Var, ...]) -> Term:
    return balanced_sum([w * x for w, x in zip(_names("w", len(xs)), xs, strict=True)])


def _between(xs: Sequence[Var]) -> list[Term]:
    ends = zip(_names("a", len(xs)), xs, _names("b", len(xs)), strict=True)
    return [conj(le(a, x), le(x, b)) for a, x, b in ends]


def _one_of(name: Var, values: Sequence[int]) -> Term:
    return disj(*(eq(name, value) for value in values))


def _selected(index: Var, options: Sequence[Term], first: int = 1) -> Term:
    """The option with that index, as a search tree: evaluating it then reads few of the options."""
    if len(options) == 1:
        return options[0]
    half = len(options) // 2
    early, late = _selected(index, options[:half], first), _selected(index, options[half:], first + half)
    return disj(conj(lt(index, first + half), early), conj(ge(index, first + half), late))


def _on_line(formula: Term) -> Recipe:
    return Recipe(lambda label, _: FormulaClass(label, (_X,), formula))


def _interval_unions(label: str, count: int) -> Family:
    return FormulaClass(label, (_X,), disj(*_between([_X] * count)))


def _polynomials(label: str, degree: int) -> Family:
    terms = [c * _X**power if power else c for power, c in enumerate(_names("c", degree + 1, first=0))]
    return FormulaClass(label, (_X,), ge(balanced_sum(terms), 0))


def _linear(label: str, dimension: int) -> Family:
    xs = _names("x", dimension)
    return FormulaClass(label, xs, ge(_inner_product(xs), 0))


def _halfspaces(label: str, dimension: int) -> Family:
    xs = _names("x", dimension)
    return FormulaClass(label, xs, ge(_inner_product(xs) + Var("b"), 0))


def _boxes(label: str, dimension: int) -> Family:
    xs = _names("x", dimension)
    return FormulaClass(label, xs, conj(*_between(xs)))


def _balls(label: str, dimension: int) -> Family:
    xs, radius = _names("x", dimension), Var("r")
    distance = balanced_sum([(x - c) ** 2 for x, c in zip(xs, _names("c", dimension), strict=True)])
    return FormulaClass(label, xs, le(distance, radius**2), (ge(radius, 0),))


def _coordinates(label: str, dimension: int) -> Family:
    xs, i = _names("x", dimension), Var("i")
    body = _selected(i, [ge(x, 0) for x in xs])
    return FormulaClass(label, xs, body, (_one_of(i, range(1, dimension + 1)),))


def _stumps(label: str, dimension: int) -> Family:
    xs, i, s, t = _names("x", dimension), Var("i"), Var("s"), Var("t")
    sides = [disj(conj(eq(s, 1), ge(x, t)), conj(eq(s, -1), lt(x, t))) for x in xs]
    body = disj(*(conj(eq(i, index), side) for index, side in enumerate(sides, 1)))
    return FormulaClass(label, xs, body, (_one_of(i, range(1, dimension + 1)), _one_of(s, (-1, 1))))


def _cube(dimension: int) -> tuple[Point, ...]:
    """The corners, with the first coordinate changing fastest."""
    return tuple(corner[::-1] for corner in product((Fraction(0), Fraction(1)), repeat=dimension))


def _parities(label: str, dimension: int) -> Family:
    columns, subsets = [0], [""]
    for x in _names("x", dimension):
        # The new rows are the old subsets with x added; the new columns are the old corners with x = 1.
        size = len(subsets)
        flips = (0, (1 << size) - 1)
        columns = [column | (column ^ flip) << size for flip in flips for column in columns]
        subsets += [f"{subset} xor {x.name}" if subset else x.name for subset in subsets]
    names = tuple(subset or "always 0" for subset in subsets)
    return TableClass(label, _cube(dimension), tuple(columns), len(names), member_names=names)


def _conjunctions(label: str, dimension: int) -> Family:
    columns, clauses = [1], [""]
    for x in _names("x", dimension):
        # The new rows are the old ones with `x` added, and then with `not x` added.
        size = len(clauses)
        columns = [column | column << shift for shift in (2 * size, size) for column in columns]
        literals = (x.name, f"not {x.name}")
        clauses += [f"{old} and {new}" if old else new for new in literals for old in clauses]
    names = (*(clause or "always 1" for clause in clauses), "x1 and not x1")
    return TableClass(label, _cube(dimension), tuple(columns), len(names), member_names=names)


_DIMENSIONS = range(1, MAX_DIMENSION + 1)
RECIPES = {
    "thresholds": _on_line(ge(_X, Var("a"))),
    "intervals": _on_line(conj(le(Var("a"), _X), le(_X, Var("b")))),
    "interval_unions": Recipe(_interval_unions, _DIMENSIONS),
    "polynomials": Recipe(_polynomials, range(MAX_DIMENSION + 1)),
    "sine": _on_line(ge(op("sin", Var("omega") * _X), 0)),
    "linear": Recipe(_linear, _DIMENSIONS),
    "halfspaces": Recipe(_halfspaces, _DIMENSIONS),
    "boxes": Recipe(_boxes, _DIMENSIONS),
    "balls": Recipe(_balls, _DIMENSIONS),
    "rectangles": Recipe(lambda label, _: _boxes(label, 2)),
    "discs": Recipe(lambda label, _: _balls(label, 2)),
    "coordinates": Recipe(_coordinates, _DIMENSIONS),
    "stumps": Recipe(_stumps, _DIMENSIONS),
    "parities": Recipe(_parities, range(1, 14)),
    "conjunctions": Recipe(_conjunctions, range(1, 11)),
}
