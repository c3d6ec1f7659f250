"""Sets, membership and inclusion."""

from __future__ import annotations

from collections.abc import Callable

from ...faults import InputError
from ...kernel import build
from ...kernel.build import FALSE, TRUE, conj
from ...kernel.sorts import BOOL, REAL
from ...kernel.terms import Lam, Term, Var, op
from ..model.dimensions import finiteness
from ..model.kinds import describe, element_type, point_key
from ..model.strictness import needing
from ..syntax.names import NUMBER_SETS
from ..syntax.tree import Node
from .reader import Reader, kind_type

_MEMBERSHIP: dict[str, Callable[[Term], Term]] = {
    "N": build.is_natural,
    "Z": build.is_integer,
    "R": lambda _: TRUE,
}


def listed_set(reader: Reader, node: Node) -> Term:
    members: dict[tuple[object, ...], Term] = {}
    kind = reader.term(node.children[0]).type if node.children else REAL
    if kind == BOOL:
        raise InputError(
            "a set cannot list statements; write `{u in T: …}` for those that satisfy one",
            node.children[0].place,
        )
    for child in node.children:
        member = reader.typed(child, kind)
        key = point_key(member)
        if key in members:
            place = child.place
            written = place.text[place.column - 1 :][: place.width]
            reader.scope.warnings.append(
                f"the point {written} on line {place.line} is repeated and counts once"
            )
        members.setdefault(key, member)
    return build.listed_set(kind, list(members.values()))


def members_of(reader: Reader, node: Node) -> Term:
    """The set that stands after `in` or `subset`. A kind of things is the set of them all."""
    scope = reader.scope
    if node.kind == "kind":
        scope.refuse_in_class("this kind of thing", node)
        return Lam(kind_type(node, scope.point), TRUE, "x")
    if is_number_set(reader, node):
        return build.function("x", REAL, _MEMBERSHIP[NUMBER_SETS[node.text]])
    if node.kind == "tuple" and len(node.children) == 2:
        low, high = (reader.typed(child, REAL) for child in node.children)
        above, below = ("lt" if bracket in "()" else "le" for bracket in node.text)
        return build.function("x", REAL, lambda x: conj(op(above, low, x), op(below, x, high)), low, high)
    if node.is_name("H") and not scope.knows("H"):
        scope.require_setting("`H`", node)
        raise InputError("`given X` has no class: add `assume H in classes`, or write `given H`", node.place)
    members = reader.term(node)
    if element_type(members.type) is None:
        raise InputError(
            f"expected a set, such as N, Z, R, H, `0..d`, `{{1, 2}}` or an interval `(0, 1]`, "
            f"but this is {describe(members.type)}",
            node.place,
        )
    return members


def is_number_set(reader: Reader, node: Node) -> bool:
    meaning = reader.scope.meanings.get(node.text)
    return node.is_name(*NUMBER_SETS) and (meaning is None or meaning.type == REAL)


def is_everything(reader: Reader, node: Node) -> bool:
    """Whether this is a kind of things, or R."""
    return node.kind == "kind" or (is_number_set(reader, node) and NUMBER_SETS[node.text] == "R")


def note_range(reader: Reader, member: Node, members: Node) -> None:
    if member.kind == "name" and members.kind != "kind":
        reader.scope.doubts.ranged.add(member.text)
        if members.kind == "range" or NUMBER_SETS.get(members.text) in ("N", "Z"):
            reader.scope.doubts.indices.add(member.text)


def membership(reader: Reader, node: Node) -> Term:
    left, right = node.children
    members = members_of(reader, right)
    note_range(reader, left, right)
    if right.kind == "set" and not right.children:
        members = build.listed_set(reader.term(left).type, [])
    member = reader.typed(left, members.type.args[0])
    formula, parts = members(member), _parts(reader, right, members)
    if (finite := finiteness(member)) is not None:
        # An infinite dimension decides the formula before anything in the set is looked at.
        return needing(parts, conj(finite, formula))
    return needing((member, *parts), _mentioning(member, formula) if formula in (TRUE, FALSE) else formula)


def inclusion(reader: Reader, node: Node) -> Term:
    reader.scope.refuse_in_class("`subset`", node)
    whole = members_of(reader, node.children[1])
    part = reader.typed(node.children[0], whole.type)
    if is_everything(reader, node.children[1]):
        return _mentioning(part, TRUE)
    return needing((part, *_parts(reader, node.children[1], whole)), build.is_subset(part, whole))


def _parts(reader: Reader, node: Node, members: Term) -> list[Term]:
    """What must be defined for the set to be: its listed members, its ends, or else all of it."""
    return [*map(reader.term, node.children)] if node.kind in ("set", "range", "tuple") else [members]


def _mentioning(term: Term, truth: Term) -> Term:
    """`log(x) in R` must keep its term, or nothing would ask whether that is defined."""
    return truth if isinstance(term, Var) else op("eq" if truth == TRUE else "ne", term, term)
