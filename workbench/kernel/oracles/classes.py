"""The data behind a class or a set of points, and what it means.

A class is a set of functions on ℝ^d, each false outside the class's domain. A labeling of given points
is an integer whose bit i is the label of point i.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import TypeVar

from flint import fmpq

from ..build import as_listed_set, conj, coordinates_of, point_type, rational, variables
from ..evaluate import decide
from ..sorts import BOOL, REAL, KernelError, set_type
from ..terms import Lit, Num, Term, Var, is_concrete, replace
from ..worlds import World

Point = tuple[Fraction, ...]


def exact(value: Fraction) -> fmpq:
    return fmpq(value.numerator, value.denominator)


def world_of(values: Mapping[Var, Fraction]) -> World:
    return World({variable: exact(value) for variable, value in values.items()})


@dataclass(frozen=True)
class FormulaClass:
    """The functions `domain and body` of the coordinates, for all parameters that meet the conditions."""

    label: str
    coordinates: tuple[Var, ...]
    body: Term
    conditions: tuple[Term, ...] = ()
    domain: tuple[Term, ...] = ()

    def __post_init__(self) -> None:
        whole, coordinates = self.formula, set(self.coordinates)
        if whole.type != BOOL or whole.loose or any(name.type != REAL for name in whole.free | coordinates):
            raise KernelError("a class is given by formulas about real numbers")
        if not is_concrete(whole):
            raise KernelError("the formula of a class holds a type variable")
        if not 0 < len(coordinates) == self.dimension or not all(type(x) is Var for x in coordinates):
            raise KernelError("the coordinates of a class are distinct variables")
        if conj(*self.conditions).free & coordinates or conj(*self.domain).free - coordinates:
            raise KernelError("a condition mixes parameters and coordinates")

    @property
    def formula(self) -> Term:
        """All of its parts, each after those that it may need in order to be defined."""
        return conj(*self.domain, *self.conditions, self.body)

    @property
    def dimension(self) -> int:
        return len(self.coordinates)

    @cached_property
    def parameters(self) -> tuple[Var, ...]:
        coordinates = set(self.coordinates)
        return tuple(name for name in variables([self.body, *self.conditions]) if name not in coordinates)

    def place(self, point: Point) -> dict[Var, Fraction]:
        return dict(zip(self.coordinates, point, strict=True))

    def contains(self, point: Point) -> bool:
        """Whether the point is surely in the domain."""
        return not self.domain or decide(conj(*self.domain), world_of(self.place(point))) is True

    def at(self, point: Point) -> Term:
        """What the parameters must satisfy for a point of the domain to be labelled 1."""
        return replace(self.body, {x: Num(value) for x, value in self.place(point).items()})


@dataclass(frozen=True)
class TableClass:
    """`size` functions on `points`. Bit h of a point's column is the label that function h gives it."""

    label: str
    points: tuple[Point, ...]
    columns: tuple[int, ...]
    size: int
    # For display only.
    point_names: tuple[str, ...] = ()
    member_names: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if len({len(point) for point in self.points}) != 1 or len(self.column_at) != len(self.points):
            raise KernelError("a table's points are distinct and of one dimension")
        if self.size < 1 or any(column >> self.size for column in self.columns):
            raise KernelError("a table has at least one row, and a cell for each row in each column")

    @property
    def dimension(self) -> int:
        return len(self.points[0])

    def __hash__(self) -> int:
        return hash((self.size, self.columns[-1], len(self.columns)))  # a table can be very large

    @cached_property
    def column_at(self) -> dict[Point, int]:
        return dict(zip(self.points, self.columns, strict=True))

    def contains(self, point: Point) -> bool:
        return point in self.column_at


@dataclass(frozen=True)
class PointSet:
    """A finite set as one constant, which is far smaller than `{a, b, …}` in many dimensions."""

    points: tuple[Point, ...]


Family = FormulaClass | TableClass
_F = TypeVar("_F", bound=Family)


def class_term(data: Family) -> Term:
    return Lit(data, set_type(set_type(point_type(data.dimension))))


def set_term(family: Term, points: Sequence[Point]) -> Term:
    return Lit(PointSet(tuple(points)), family.type.args[0])


def class_data(family: Term) -> Family | None:
    if isinstance(family, Lit) and isinstance(family.data, Family):
        return family.data if family == class_term(family.data) else None
    return None


def data_of(family: Term, kind: type[_F]) -> _F:
    data = class_data(family)
    if not isinstance(data, kind):
        raise KernelError(f"the class is not a {kind.__name__}")
    return data


def listed_points(members: Term) -> tuple[Point, ...] | None:
    """The members as they are listed, repeats included, if all their coordinates are rational."""
    if isinstance(members, Lit) and isinstance(members.data, PointSet):
        return members.data.points
    if (listed := as_listed_set(members)) is None:
        return None
    points = []
    for member in listed:
        values = [rational(coordinate) for coordinate in coordinates_of(member)]
        points.append(tuple(value for value in values if value is not None))
        if len(points[-1]) != len(values):
            return None
    return tuple(points)


def points_of(family: Term, members: Term) -> tuple[Point, ...]:
    """The distinct members in their order. Each must be a rational point of the class's domain."""
    data, points = class_data(family), listed_points(members)
    if data is None or points is None or members.type != family.type.args[0]:
        raise KernelError("expected a class and a list of rational points")
    if not all(len(point) == data.dimension and data.contains(point) for point in points):
        raise KernelError("a point lies outside the domain of the class")
    return tuple(dict.fromkeys(points))
