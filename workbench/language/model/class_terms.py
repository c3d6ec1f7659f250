"""Classes as terms: the built-in ones, tables and those that the user writes as a formula."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path

from flint import fmpq

from ...datafiles.point_files import check_point_count
from ...datafiles.table_files import read_table
from ...faults import InputError
from ...kernel.build import conjuncts
from ...kernel.oracles.classes import FormulaClass, Point, class_data, class_term
from ...kernel.sorts import REAL
from ...kernel.terms import Term, Var
from .builtin_classes import MAX_DIMENSION, RECIPES

BUILT_IN = (*RECIPES, "table")


def number_text(value: Fraction) -> str:
    return str(fmpq(value.numerator, value.denominator))


def point_text(point: Point) -> str:
    text = ", ".join(map(number_text, point))
    return text if len(point) == 1 else f"({text})"


def builtin_class(name: str, arguments: tuple[int | str, ...], folder: Path) -> Term:
    """The class `name(arguments)`. A table's file is looked for in `folder`."""
    if name == "table":
        if len(arguments) != 1 or not isinstance(arguments[0], str):
            raise InputError('table takes a file name in quotes, as in table("file.csv")')
        return class_term(read_table(folder / arguments[0], f'table("{arguments[0]}")'))
    if name not in RECIPES:
        raise InputError(f"there is no built-in class {name}; there are {', '.join(BUILT_IN)}")
    build, sizes = RECIPES[name]
    if sizes is None:
        if arguments:
            raise InputError(f"{name} takes no argument")
        return class_term(build(name, 0))
    if len(arguments) != 1 or not isinstance(size := arguments[0], int):
        raise InputError(f"{name} takes one whole number, as in {name}(3)")
    if size not in sizes:
        raise InputError(f"{name} takes a whole number from {sizes[0]} to {sizes[-1]}")
    return class_term(build(f"{name}({size})", size))


def formula_class(label: str, coordinates: tuple[Var, ...], body: Term, conditions: tuple[Term, ...]) -> Term:
    """The class `(coordinates) -> body where conditions`, from distinct coordinates and formulas."""
    if not 1 <= len(coordinates) <= MAX_DIMENSION:
        raise InputError(f"a class has from 1 to {MAX_DIMENSION} coordinates")
    if any(name.type != REAL for part in (body, *conditions) for name in part.free):
        raise InputError("the formula of a class may speak only of its coordinates and of real parameters")
    on_parameters: list[Term] = []
    on_points: list[Term] = []
    for part in (part for condition in conditions for part in conjuncts(condition)):
        used, others = part.free.intersection(coordinates), part.free.difference(coordinates)
        if used and others:
            first, second = min(x.name for x in used), min(x.name for x in others)
            raise InputError(
                f"a condition mixes the coordinate {first} with the parameter {second}: "
                "it must restrict either the domain or the class, or be part of the formula"
            )
        (on_points if used else on_parameters).append(part)
    return class_term(FormulaClass(label, coordinates, body, tuple(on_parameters), tuple(on_points)))


def check_points(family: Term, points: Sequence[tuple[Fraction, ...]]) -> None:
    """Refuse too many points, or one that has the wrong dimension or lies outside the domain."""
    data = class_data(family)
    if data is None:
        raise InputError("expected a class, such as halfspaces(2) or (x) -> x >= a")
    check_point_count(len(points))
    for point in points:
        if len(point) != data.dimension:
            raise InputError(
                f"the point {point_text(point)} has dimension {len(point)}, "
                f"but the points of {data.label} have dimension {data.dimension}"
            )
        if not data.contains(point):
            raise InputError(f"the point {point_text(point)} is outside the domain of {data.label}")
