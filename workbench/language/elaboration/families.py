"""Hypothesis classes in a formula, and the points that they are asked about."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ...datafiles.table_files import source_of
from ...faults import InputError, placed
from ...kernel import build
from ...kernel.build import rational
from ...kernel.oracles.classes import class_data
from ...kernel.sorts import BOOL, set_type
from ...kernel.terms import Lit, Num, Term, Var, op
from ..model.class_terms import BUILT_IN, builtin_class, check_points, formula_class
from ..model.kinds import describe, dimension_of, element_type, is_class
from ..model.strictness import with_marks_stated
from ..model.vectors import CLASSES
from ..syntax.names import GREEK, stem
from ..syntax.tree import Node, free_parts
from ..syntax.typos import nearest
from .ambiguities import check_parameter_e
from .reader import Reader, mismatch
from .scope import Scope
from .sets import dimension

MAX_RANGE_POINTS = 1000


def family(reader: Reader, node: Node) -> Term:
    scope = reader.scope
    is_new = node.kind == "name" and not scope.knows(node.text) and not scope.definition(node.text)
    if is_new and named_class(reader, node) is None:
        advice = f"built in are {', '.join(sorted(BUILT_IN))}"
        if near := nearest(node.text, BUILT_IN):
            advice = f"did you mean `{near}`? The classes {advice}"
        if node.text == "H":
            advice = "add `assume H in classes`" if scope.setting else "add `given H`"
        raise InputError(f"there is no class `{node.text}`; {advice}", node.place)
    if node.is_operation("mul") and node.children[0].bracket:
        return family(reader, node.children[0])
    result = reader.term(node)
    if not is_class(result.type):
        raise mismatch(node, result.type, "a class", _arrow_advice(result))
    return result


def _arrow_advice(term: Term) -> str:
    if term.type != BOOL:
        return ""
    names = sorted(v.name for v in term.free if re.fullmatch(r"[xyz]_?\d*", v.name)) or ["x"]
    head = names[0] if len(names) == 1 else f"({', '.join(names)})"
    return f"; name the coordinates first, as in `{head} -> …`"


def named_class(reader: Reader, node: Node) -> Term | None:
    if reader.scope.in_class:
        return None
    found = reader.scope.find_class(node.text)
    if found is None and node.text in BUILT_IN:
        with placed(node.place):
            return builtin_class(node.text, (), reader.scope.folder)
    return None if found is None else _with_source(reader, found)


def on_points(reader: Reader, node: Node, family_node: Node, points_node: Node) -> Term:
    chosen = family(reader, family_node)
    kind = chosen.type.args[0].args[0]
    listed = _listed_points(reader.term(points_node)) if isinstance(chosen, Lit) else None
    if listed is None:
        return op(node.text, chosen, reader.typed(points_node, set_type(kind)))
    if listed and listed[0].type != kind:
        raise InputError(
            f"the class takes points of dimension {dimension_of(kind)}, "
            f"but each of these is {describe(listed[0].type)}",
            points_node.place,
        )
    values = [[rational(x) for x in build.coordinates_of(member)] for member in listed]
    with placed(points_node.place):
        check_points(chosen, [tuple(x for x in row if x is not None) for row in values if None not in row])
    return op(node.text, chosen, build.listed_set(kind, listed))


def builtin_call(reader: Reader, node: Node) -> Term:
    scope = reader.scope
    if scope.in_class or scope.knows(node.text) or scope.find_class(node.text) is not None:
        raise InputError(f"`{node.text}` is not the built-in class here, and takes no arguments", node.place)
    sizes = [child for child in node.children if child.kind != "string"]
    if node.text in CLASSES and len(sizes) == len(node.children) == 1 and reader.term(sizes[0]).free:
        return CLASSES[node.text](dimension(reader, sizes[0]))
    arguments: list[int | str] = []
    for child in node.children:
        if child.kind == "string":
            arguments.append(child.text)
        elif (value := rational(reader.term(child))) is not None and value.denominator == 1:
            arguments.append(int(value))
        else:
            raise InputError(
                "a built-in class takes a given whole number, or a quoted file name", child.place
            )
    with placed(node.place):
        return _with_source(reader, builtin_class(node.text, tuple(arguments), scope.folder))


def _with_source(reader: Reader, chosen: Term) -> Term:
    """The class. If it is a table, the claim's notes say what was read."""
    reader.scope.warnings.extend(f"Read {read}." for read in source_of(class_data(chosen)))
    return chosen


def class_by_formula(reader: Reader, label: str, node: Node) -> Term:
    head, body, *conditions = node.children
    reader.scope.refuse_in_class("a class", node)
    inner = reader.within(Scope(in_class=True, warnings=reader.scope.warnings))
    for name in head.children:
        if inner.scope.knows(name.text):
            raise InputError(f"`{name.text}` is taken; choose another name for this coordinate", name.place)
        inner.scope.meanings[name.text] = Var(name.text)
    formula = with_marks_stated(inner.typed(body, BOOL))
    restrictions = tuple(with_marks_stated(inner.typed(condition, BOOL)) for condition in conditions)
    inner.scope.check_readings()
    coordinates = tuple(Var(name.text) for name in head.children)
    declared = {part.children[0].text for c in conditions for part in free_parts(c) if part.kind == "in"}
    for parameter, use in inner.scope.used.items():
        reader.scope.reserve_parameter(use)
        if parameter not in declared:
            if parameter == "e" and not any(_bounds_e(part) for part in restrictions):
                check_parameter_e(build.conj(formula, *restrictions), inner.scope.used, use.place)
            if reader.scope.definition(parameter):
                raise InputError(
                    f"`{parameter}` is a defined name, which a class cannot use: write its value, "
                    f"or make it a parameter with `where {parameter} in R`",
                    use.place,
                )
            _refuse_run_together(use, coordinates)
    for name, coordinate in zip(head.children, coordinates, strict=True):
        if coordinate not in formula.free:
            raise InputError(f"the coordinate `{name.text}` is never used in the formula", name.place)
    with placed(node.place):
        return formula_class(label, coordinates, formula, restrictions)


def _bounds_e(condition: Term) -> bool:
    """Whether it compares `e` with a numeral, which would be idle for Euler's number."""
    return any(Var("e") in part.children and len(part.free) == 1 for part in build.conjuncts(condition))


def _listed_points(points: Term) -> Sequence[Term] | None:
    if element_type(points.type) is None:
        return None
    if (listed := build.as_listed_set(points)) is not None:
        return listed
    low, high = map(rational, build.as_range(points) or (points, points))
    if low is None or high is None or high - low >= MAX_RANGE_POINTS:
        return None
    return [Num(k) if k >= 0 else -Num(-k) for k in range(-(-low // 1), high // 1 + 1)]


def _refuse_run_together(parameter: Node, coordinates: Sequence[Var]) -> None:
    name = parameter.text
    for coordinate in coordinates:
        before, found, after = name.rpartition(coordinate.name)
        if not found or before.endswith("_") or (stem(name) in GREEK and len(before) < len(stem(name))):
            continue
        if before or after[:1].isalpha():
            product = "*".join(part for part in (before, found, after) if part)
            raise InputError(
                f"`{name}` has two readings, the product `{product}` and one parameter; "
                f"write the product with `*`, or add `where {name} in R`",
                parameter.place,
            )
