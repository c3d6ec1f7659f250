"""Vectors in a formula: their arithmetic, inner products and norms, and what is said of functions on them."""

from __future__ import annotations

from ...faults import InputError
from ...kernel.build import TRUE, negate, point_type, rational
from ...kernel.sorts import MATRIX, REAL, Type
from ...kernel.terms import Lam, Num, Term, Var, lam, op
from ..model import vectors
from ..model.kinds import SEQUENCE, dimension_of
from ..model.strictness import needing, parted, requiring
from ..model.vectors import Vector, use_of
from ..syntax.tree import Node, free_parts
from .reader import Reader, mismatch

_DECLARE = "; for a vector, add `assume {} in R^d`"


def as_vector(term: Term) -> Vector | None:
    """A number is not one, though R^1 is R."""
    parts, value = parted(term)
    match use_of(value):
        case "vector", (dimension, entries):
            return Vector(dimension, needing(parts, entries))
    if term.type.name == "Pair" and term.type == point_type(size := dimension_of(term.type)):
        return Vector(Num(size), vectors.coordinates(term.type)(term))
    return None


def as_term(vector: Vector) -> Term:
    return vector.of_kind(SEQUENCE)


def entries_of(term: Term) -> Term:
    """The value to give a variable that stands for a vector."""
    found = as_vector(term)
    return found.entries if found is not None and term.type == SEQUENCE else term


def is_zero(node: Node) -> bool:
    return (node.kind, node.text) == ("number", "0")


def require_dimension(found: Term, wanted: Term, node: Node) -> None:
    if found != wanted:
        has, needs = map(_dimension_text, (found, wanted))
        raise InputError(f"this vector has {has}, but {needs} must stand here", node.place)


def _dimension_text(dimension: Term) -> str:
    if isinstance(dimension, Var):
        return f"dimension {dimension.name.partition('#')[0]}"
    return (
        "a dimension that is written otherwise"
        if (size := rational(dimension)) is None
        else f"dimension {size}"
    )


def refuse_vector(term: Term, node: Node) -> Term:
    """Where a sequence is wanted: its members beyond the dimension would be made up."""
    if term.type == SEQUENCE and as_vector(term) is not None:
        raise InputError("this is a vector, but a whole sequence must stand here", node.place)
    return term


def vector(reader: Reader, node: Node, dimension: Term | None = None) -> Vector:
    if dimension is not None and is_zero(node):
        return Vector(dimension, vectors.ZERO)
    term = reader.term(node)
    if (found := as_vector(term)) is None:
        names = (p.text for p in free_parts(node) if p.kind == "name" and p.text not in reader.scope.meanings)
        advice = next(map(_DECLARE.format, names), "")
        raise mismatch(node, term.type, "a vector", advice)
    require_dimension(found.dimension, found.dimension if dimension is None else dimension, node)
    return found


def two_vectors(reader: Reader, left: Node, right: Node) -> tuple[Vector, Vector]:
    if is_zero(left) and not is_zero(right):
        return two_vectors(reader, right, left)[::-1]
    first = vector(reader, left)
    return first, vector(reader, right, first.dimension)


def converted(term: Term, wanted: Type) -> Term | None:
    """A vector as a point of its dimension, or such a point as a sequence."""
    found = as_vector(term)
    fits = found is not None and (
        wanted == SEQUENCE or wanted == point_type(int(rational(found.dimension) or 0) or 1) != REAL
    )
    return found.of_kind(wanted) if found is not None and fits else None


def comparison(reader: Reader, left: Node, relation: str, right: Node) -> Term:
    first, second = two_vectors(reader, left, right)
    same = vectors.SAME(first.dimension, first.entries, second.entries)
    return same if relation == "eq" else negate(same)


def factor(reader: Reader, node: Node) -> Term:
    """The number that multiplies a vector or a matrix."""
    reader.scope.doubts.scaling += _bare_factors(node)
    return reader.typed(node, REAL)


def _bare_factors(node: Node) -> list[Node]:
    """The names that could as well be matrices or vectors there."""
    if node.kind == "apply" or node.is_operation("pow", "div"):
        return _bare_factors(node.children[0])
    if node.is_operation("mul", "add", "sub", "neg"):
        return [name for child in node.children for name in _bare_factors(child)]
    return [node] if node.kind == "name" else []


def transposed(reader: Reader, node: Node) -> tuple[Term, Vector] | None:
    """A factor and `u`, for `u^T` and for `c*u^T`."""
    if node.is_operation("pow") and node.children[1].is_name("T", "⊤"):
        base = reader.term(node.children[0])
        if (node.children[1].text == "⊤" and base.type != MATRIX) or as_vector(base) is not None:
            return Num(1), vector(reader, node.children[0])
    elif node.is_operation("mul", "neg") and (found := transposed(reader, node.children[-1])) is not None:
        if node.text == "mul" and reader.term(node.children[0]).type != REAL:
            return None
        number = factor(reader, node.children[0]) if node.text == "mul" else Num(-1)
        return number if found[0] == Num(1) else number * found[0], found[1]
    return None


def inner_product(reader: Reader, node: Node) -> Term | None:
    """For a product whose left side ends in a transpose."""
    found = transposed(reader, node.children[0])
    if found is None or reader.term(node.children[1]).type == MATRIX:
        return None
    number, left = found
    value = vectors.DOT(
        left.dimension, left.entries, vector(reader, node.children[1], left.dimension).entries
    )
    return value if number == Num(1) else -value if number == Num(-1) else number * value


def arithmetic(reader: Reader, node: Node) -> Term:
    """Where an operand is a vector."""
    name, first, last = node.text, node.children[0], node.children[-1]
    are_vectors = [as_vector(reader.term(child)) is not None for child in node.children]
    if node.alias == "[" and are_vectors[0]:
        raise InputError(
            "these brackets have two readings, an entry and a factor; name the vector by `let`, or write `*`",
            last.place,
        )
    if name == "plus":
        return reader.term(first)
    if name == "neg":
        left = vector(reader, first)
        return as_term(left._replace(entries=vectors.ARITHMETIC[name](left.entries)))
    if name in ("add", "sub") or all(are_vectors):
        left, right = two_vectors(reader, first, last)
        if name in ("add", "sub"):
            return as_term(left._replace(entries=vectors.ARITHMETIC[name](left.entries, right.entries)))
        if node.alias == "·":
            return vectors.DOT(left.dimension, left.entries, right.entries)
    elif name == "mul" or (name == "div" and are_vectors[0]):
        scaled, scaling = (first, last) if are_vectors[0] else (last, first)
        found, number = vector(reader, scaled), factor(reader, scaling)
        operands = (number, found.entries) if name == "mul" else (found.entries, number)
        return as_term(found._replace(entries=vectors.ARITHMETIC[name](*operands)))
    raise InputError(
        "vectors can be added, and multiplied or divided by a number; write `dot(u, v)` for the inner "
        "product, and `norm(u)^2` for the square of the length",
        node.place,
    )


def total(variable: Var, members: Term, summand: Vector, hint: str) -> Term:
    place = Var(f"{variable.name} place")
    inner = Lam(variable.type, lam(variable, summand.entries(place)).body, hint)
    return as_term(summand._replace(entries=Lam(REAL, lam(place, op("sum", members, inner)).body, "i")))


def norm(reader: Reader, node: Node) -> Term:
    if not 1 <= len(node.children) <= 2:
        raise InputError("write `norm(u)`, `norm(u, 1)` or `norm(u, inf)`", node.place)
    subject, *kind = node.children
    is_usual = not kind or kind[0].text in ("1", "2", "inf")
    if (
        is_usual
        and reader.term(subject).type == REAL
        and reader.scope.is_plainly_number(reader.term(subject))
    ):
        return op("abs", reader.term(subject))
    found = vector(reader, subject)
    if kind and kind[0].is_name("inf"):
        return vectors.MAX_NORM(*found)
    power = reader.typed(kind[0], REAL) if kind else Num(2)
    if power in (Num(1), Num(2)):
        return (vectors.ONE_NORM if power == Num(1) else vectors.NORM)(*found)
    return requiring(op("ge", power, 1), vectors.P_NORM(*found, power))


def dot(reader: Reader, node: Node) -> Term:
    if len(node.children) != 2:
        raise InputError("an inner product takes two vectors", node.place)
    left, right = two_vectors(reader, *node.children)
    return vectors.DOT(left.dimension, left.entries, right.entries)


def of_function(reader: Reader, node: Node) -> Term:
    """`convex(F)`, `lipschitz(F, rho)` and `subgradient(g, F, u)`."""
    usage = {"convex": "F", "lipschitz": "F, rho", "subgradient": "g, F, u"}[node.text]
    nodes = dict(zip(usage.split(", "), node.children, strict=False))
    if len(node.children) != len(usage.split(", ")):
        raise InputError(f"write this as `{node.text}({usage})`", node.place)
    function = reader.term(nodes["F"])
    source, _ = reader.scope.signature(function)
    kind = function.type.args[0] if function.type.args[1:] == (REAL,) else None
    dimension = space_dimension(source)
    if kind is not None and dimension is None and kind == point_type(dimension_of(kind)):
        dimension = Num(dimension_of(kind)) if source is None or source == Lam(kind, TRUE, "x") else None
    if kind is None or dimension is None:
        advice = (
            f"; add `assume {nodes['F'].text} in R^d -> R`"
            if function.type == REAL and nodes["F"].kind == "name"
            else ""
        )
        raise InputError(
            f"`{node.text}` takes a function from all of `R` or `R^d` to `R`{advice}", nodes["F"].place
        )
    arguments = [
        function
        if name == "F"
        else reader.typed(child, REAL)
        if name == "rho"
        else _in_space(reader, child, kind, dimension)
        for name, child in nodes.items()
    ]
    return vectors.on_a_space(node.text, kind)(dimension, *arguments)


def _in_space(reader: Reader, node: Node, kind: Type, dimension: Term) -> Term:
    if kind == REAL:
        return reader.typed(node, REAL)
    found = vector(reader, node, dimension)
    return found.entries if kind == SEQUENCE else found.of_kind(kind)


def space_dimension(members: Term | None) -> Term | None:
    """d, for the set R^d."""
    match ("", ()) if members is None else use_of(parted(members)[1]):
        case "space" | "vectors", (dimension,):
            return dimension
    return None
