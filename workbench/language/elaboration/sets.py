"""Sets, membership and inclusion."""

from __future__ import annotations

import re
from collections.abc import Callable

from ...faults import InputError
from ...kernel import build
from ...kernel.build import FALSE, TRUE, conj
from ...kernel.sorts import BOOL, REAL, function_type
from ...kernel.terms import App, Bound, Lam, Num, Op, Term, Var, op, subterms
from ..model import vectors
from ..model.dimensions import finiteness
from ..model.kinds import SEQUENCE, describe, element_type, point_key
from ..model.matrices import MATRICES
from ..model.sequences import integers_from
from ..model.strictness import needing, without_marks
from ..model.vectors import use_of
from ..syntax.names import NUMBER_SETS
from ..syntax.tree import Node, free_parts
from .matrix_terms import of_sizes, sizes_of
from .reader import MAX_COORDINATES, Reader, kind_type, mismatch
from .vector_terms import as_term, as_vector, refuse_vector, space_dimension, vector

_CROSSED = re.compile("[dkmnp]?x[dkmnp0-9]*")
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
        if (first := as_vector(reader.term(node.children[0]))) is not None and kind == SEQUENCE:
            vector(reader, child, first.dimension)
        require_range(reader, member, None, child)
        key = point_key(member)
        if key in members:
            place = child.place
            written = place.text[place.column - 1 :][: place.width]
            reader.scope.warnings.append(
                f"the point {written} on line {place.line} is repeated and counts once"
            )
        members.setdefault(key, member)
    return build.listed_set(kind, list(members.values()))


def dimension(reader: Reader, node: Node) -> Term:
    """A free variable that stands here is thereby a natural number from 1 on."""
    if (
        any(part.alias == "×" or _CROSSED.fullmatch(part.text) for part in free_parts(node))
        and node.text != "x"
    ):
        raise InputError(
            "this has two readings, a product and the sizes of a matrix; write `*` or `matrices(m, n)`",
            node.place,
        )
    value, scope = reader.typed(node, REAL), reader.scope
    if isinstance(value, Num) and (value.value < 1 or value.value.denominator != 1):
        raise InputError("a dimension is a whole number from 1 on", node.place)
    if value not in scope.dimensions and not any("#" in variable.name for variable in value.free):
        scope.dimensions.append(value)
    scope.doubts.ranged.add(node.text)
    scope.doubts.declared.add(node.text)
    return value


def _kind(reader: Reader, node: Node) -> Term:
    if node.text == "->":
        source, target = (members_of(reader, child) for child in node.children)
        if all(side == Lam(side.type.args[0], TRUE, "x") for side in (source, target)):
            return Lam(function_type(source.type.args[0], target.type.args[0]), TRUE, "x")
        return vectors.maps(source, target)
    if node.text == "matrices":
        reader.scope.doubts.has_matrices = True
        rows, columns = (dimension(reader, child) for child in node.children)
        return vectors.SPACE(rows) if columns == Num(1) else MATRICES(rows, columns)
    if node.text == "^":
        size = dimension(reader, node.children[0])
        if not isinstance(size, Num) or size.value > MAX_COORDINATES:
            return vectors.SPACE(size)
        return Lam(build.point_type(int(size.value)), TRUE, "x")
    return Lam(kind_type(node, reader.scope.point), TRUE, "x")


def as_members(members: Term) -> Term:
    """The set with just one sequence for each of its vectors."""
    if sizes_of(members) is not None:
        raise InputError("there are no sets of matrices")
    size = space_dimension(members)
    return members if size is None else vectors.VECTORS(size)


def member_range(reader: Reader, members: Term) -> Term | None:
    """What the members of this set lie in, if they are vectors or functions with a signature."""
    if use_of(members)[0] in ("space", "vectors", "maps") or sizes_of(members) is not None:
        return members
    if use_of(members)[0] in vectors.CLASSES:
        return sets_of(vectors.SPACE(*use_of(members)[1]))
    x, body = build.open_function(without_marks(members))
    for part in subterms(body):
        match part, use_of(part):
            case _, ("vectors", (size, member)) if member == x:
                return vectors.SPACE(size)
            case Op("eq", (member, value)), _ if use_of(value)[0] == "vector" and member in (
                x,
                Bound(1, x.type),
            ):
                return vectors.SPACE(use_of(value)[1][0])
            case App(whole, member), _ if (
                member == x and (source := reader.scope.signature(whole)[0]) is not None
            ):
                return source
    return None


def require_range(reader: Reader, value: Term, wanted: Term | None, node: Node) -> None:
    """A function that is declared on a set has no values outside it, so it cannot pass for one that has."""
    own = reader.scope.ranges.get(without_marks(value))
    if own is not None and value.type.args[-1:] != (BOOL,) and _domains(own) != _domains(wanted):
        raise InputError("this function is declared on other sets than one that may stand here", node.place)


def _domains(members: Term | None) -> tuple[Term, ...]:
    """The sets of its arguments, and the dimension of its values, as far as the types do not tell them."""
    match ("", ()) if members is None else use_of(without_marks(members)):
        case "maps", (source, target):
            found = (source, *_domains(target))
            return () if found == (Lam(source.type.args[0], TRUE, "x"),) else found
        case "space" | "vectors", (size,):
            return (size,)
    return sizes_of(members) or ()


def sets_of(within: Term | None) -> Term | None:
    """The range of a set whose members have this range."""
    return None if within is None else vectors.maps(within, Lam(BOOL, TRUE, "x"))


def _require_one_space(reader: Reader, members: Term, others: Term, node: Node) -> None:
    wanted, found = (_domains(member_range(reader, one)) for one in (members, others))
    if wanted and found and wanted != found:
        raise InputError("the members of these two sets lie in different spaces", node.place)


def set_operation(reader: Reader, node: Node) -> Term:
    left = as_members(members_of(reader, node.children[0]))
    right = as_members(members_of(reader, node.children[1]))
    if left.type != right.type:
        raise mismatch(node.children[1], right.type, left.type)
    _require_one_space(reader, left, right, node.children[1])
    return (build.union if node.text == "union" else build.intersection)(left, right)


def integer_range(reader: Reader, node: Node) -> Term:
    low, high = node.children
    if high.is_name("inf"):
        return integers_from(reader.typed(low, REAL))
    return build.integer_range(reader.typed(low, REAL), reader.typed(high, REAL))


def _interval(reader: Reader, node: Node) -> Term:
    """An end at infinity sets no condition."""
    low, high = node.children
    is_open = low.is_operation("neg") and low.children[0].is_name("inf"), high.is_name("inf")
    ends = [
        None if unbounded else reader.typed(end, REAL)
        for end, unbounded in zip(node.children, is_open, strict=True)
    ]
    above, below = ("lt" if bracket in "()" else "le" for bracket in node.text)

    def conditions(x: Term) -> Term:
        lower = [] if ends[0] is None else [op(above, ends[0], x)]
        return conj(*lower, *([] if ends[1] is None else [op(below, x, ends[1])]))

    return build.function("x", REAL, conditions, *(end for end in ends if end is not None))


def members_of(reader: Reader, node: Node) -> Term:
    """The set that stands after `in` or `subset`. A kind of things is the set of them all."""
    scope = reader.scope
    if node.kind == "kind":
        scope.refuse_in_class("this kind of thing", node)
        everything = _kind(reader, node)
        scope.read_as_set(everything.type, node)
        return everything
    if is_number_set(reader, node):
        return build.function("x", REAL, _MEMBERSHIP[NUMBER_SETS[node.text]])
    if node.kind == "tuple" and len(node.children) == 2:
        return _interval(reader, node)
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
    scope.read_as_set(members.type, node)
    return members


def is_number_set(reader: Reader, node: Node) -> bool:
    meaning = reader.scope.meanings.get(node.text)
    return node.is_name(*NUMBER_SETS) and (meaning is None or meaning.type == REAL)


def is_everything(reader: Reader, node: Node) -> bool:
    """Whether this is R, or a kind of things that its type tells."""
    if node.kind == "kind":
        return isinstance(members_of(reader, node), Lam)
    return is_number_set(reader, node) and NUMBER_SETS[node.text] == "R"


def note_range(reader: Reader, member: Node, members: Node) -> None:
    reader.scope.doubts.declared.add(member.text)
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
    if (sizes := sizes_of(members)) is not None:
        member = of_sizes(reader, left, *sizes).entries
    elif (size := space_dimension(member_range(reader, members))) is not None:
        found = vector(reader, left, size)
        member = found.entries if space_dimension(members) is not None else as_term(found)
    else:
        member = reader.typed(left, members.type.args[0])
        member = refuse_vector(member, left) if right.kind == "kind" else member
        require_range(reader, member, members if right.kind == "kind" else None, left)
    formula, parts = members(member), _parts(reader, right, members)
    if (finite := finiteness(member)) is not None:
        # An infinite dimension decides the formula before anything in the set is looked at.
        return needing(parts, conj(finite, formula))
    return needing((member, *parts), _mentioning(member, formula) if formula in (TRUE, FALSE) else formula)


def inclusion(reader: Reader, node: Node) -> Term:
    reader.scope.refuse_in_class("`subset`", node)
    whole = as_members(members_of(reader, node.children[1]))
    part = reader.typed(node.children[0], whole.type)
    _require_one_space(reader, whole, part, node.children[0])
    if is_everything(reader, node.children[1]):
        return _mentioning(part, TRUE)
    return needing((part, *_parts(reader, node.children[1], whole)), build.is_subset(part, whole))


def _parts(reader: Reader, node: Node, members: Term) -> list[Term]:
    """What must be defined for the set to be: its listed members, its ends, or else all of it."""
    if node.kind not in ("set", "range", "tuple"):
        return [members]
    return [reader.term(end) for end in node.children if not any(p.is_name("inf") for p in free_parts(end))]


def _mentioning(term: Term, truth: Term) -> Term:
    """`log(x) in R` must keep its term, or nothing would ask whether that is defined."""
    return truth if isinstance(term, Var) else op("eq" if truth == TRUE else "ne", term, term)
