"""Functions with their arguments, sequences and points with their indices, and uses of definitions."""

from __future__ import annotations

from collections.abc import Sequence

from ...faults import InputError
from ...kernel.build import integer_range
from ...kernel.sorts import BOOL, REAL, Type, match_type, substitute_type
from ...kernel.terms import Def, Lam, Num, Term, op
from ..model.claims import Definition
from ..model.kinds import describe, dimension_of, is_kind, kind_named
from ..model.matrices import SIZED, Matrix
from ..model.setting import POINT, on
from ..model.strictness import applied, parted, requiring, without_marks
from ..model.vectors import ZERO, Vector, use_of
from ..syntax.tree import Node
from .learning import example_at, own_size, sample_part, sized_sample
from .matrix_terms import as_matrix, entry, refuse_matrix, sizes_of
from .reader import Reader, mismatch
from .sets import member_range, require_range
from .vector_terms import as_term, as_vector, is_zero, refuse_vector, space_dimension, vector


def application(reader: Reader, node: Node) -> Term:
    scope, (head, *arguments) = reader.scope, node.children
    scope.refuse_in_class("a function of the claim", node)
    if not arguments or (node.text == "[" and len(arguments) > 1):
        wanted = "one index" if node.text == "[" else "an argument"
        raise InputError(f"these brackets must hold {wanted}", node.place)
    if node.text == "[" and head.text in ("x", "y", "S") and scope.is_implicit(head, head.text):
        return sample_part(reader, node, head.text, arguments[0])
    definition = scope.definition(head.text) if node.text == "(" and head.kind == "name" else None
    if isinstance(definition, Definition) and definition.parameters:
        return defined(reader, head, definition, arguments)
    is_entry = node.text == head.text == "[" and head.kind == "apply" and len(head.children) == 2
    if is_entry and (matrix := _matrix_at(reader, head.children[0])) is not None:
        return entry(reader, matrix, head.children[1], arguments[0])
    function = reader.term(head)
    if as_matrix(function) is not None:
        raise InputError("write `A[i][j]` for an entry of a matrix, and `*` for a product", node.place)
    if node.text == "[":
        if any(one.declares == function for one in scope.inferred):
            scope.free_indices += (n for n in arguments if n.kind == "name" and n.text not in scope.meanings)
        if is_kind("samples", function.type) and (size := own_size(reader, function)) is not None:
            return example_at(size, function, reader.typed(arguments[0], REAL))
        return _indexed(reader, head, function, arguments[0])
    if as_vector(function) is not None:
        raise InputError(
            "these brackets have two readings, an entry of the vector and a factor; write `[…]` or `*`",
            node.place,
        )
    if is_kind("learners", function.type) and len(arguments) == 1:
        size = scope.context.hidden("m", "a learner", node)
        if scope.sizes and function.type == kind_named("learners", scope.point):
            size, sample = sized_sample(reader, arguments[0])
            return applied(applied(function, size), sample)
        function = applied(function, size)
    if function.type == kind_named("hypotheses", scope.point) and scope.point != REAL:
        scope.require_labels("this use of a hypothesis", node)
    for count, argument in enumerate(arguments):
        if function.type.name != "Fun":
            if count:
                raise InputError("this argument is one too many", argument.place)
            raise mismatch(head, function.type, "a function", _advice(function))
        function = _at(reader, function, argument, head.text in scope.with_parameters)
    return function


def _matrix_at(reader: Reader, node: Node) -> Matrix | None:
    is_declared = node.kind == "apply" or node.text in reader.scope.meanings
    return as_matrix(reader.term(node)) if is_declared else None


def in_range(reader: Reader, value: Term, members: Term | None) -> Term:
    """The value as a member of its set: a vector of that dimension, or a function with that signature."""
    if (size := space_dimension(members)) is not None:
        return value if as_vector(value) is not None else as_term(Vector(size, value))
    if (sizes := sizes_of(members)) is not None:
        return value if as_matrix(value) is not None else SIZED(*sizes, value)
    if members is not None and use_of(members)[0] == "maps":
        reader.scope.ranges[without_marks(value)] = members
    return value


def _at(reader: Reader, function: Term, node: Node, is_abbreviation: bool = False) -> Term:
    refuse_matrix(function, node)
    if (found := as_vector(function)) is not None:
        index = reader.typed(node, REAL)
        return requiring(integer_range(1, found.dimension)(index), applied(found.entries, index))
    source, target = reader.scope.signature(function)
    if source is not None and (size := space_dimension(member_range(reader, source))) is not None:
        found = vector(reader, node, size)
        # A function that is written out reads only the entries that count.
        argument = (
            found.entries
            if isinstance(parted(function)[1], Lam) and target is not None and target.type.args[0] != BOOL
            else as_term(found)
        )
    elif function.type.args[0].name == "Pair" and is_zero(node):
        argument = Vector(Num(1), ZERO).of_kind(function.type.args[0])
    else:
        argument = refuse_vector(reader.typed(node, function.type.args[0]), node)
        require_range(reader, argument, source, node)
    value = applied(function, argument, is_abbreviation)
    is_partial = (
        source is not None and use_of(source)[0] not in ("space", "vectors", "maps") and value.type != BOOL
    )
    return in_range(
        reader, requiring(source(argument), value) if source is not None and is_partial else value, target
    )


def _advice(head: Term) -> str:
    return "; for a product, write `*`" if head.type == REAL else ""


def _indexed(reader: Reader, head: Node, whole: Term, index: Node) -> Term:
    if whole.type.name == "Fun" and whole.type.args[0] == REAL and not is_kind("hypotheses", whole.type):
        return _at(reader, whole, index)
    if whole.type.name != "Pair":
        raise mismatch(head, whole.type, "a sequence or a vector", _advice(whole))
    if is_kind("examples", whole.type):
        reader.scope.require_labels("this part of an example", head)
    size = dimension_of(whole.type)
    if index.kind != "number" and as_vector(whole) is not None:
        return _at(reader, whole, index)
    if index.kind != "number" or index.text not in map(str, range(1, size + 1)):
        raise InputError(f"the index of {describe(whole.type)} is a numeral from 1 to {size}", index.place)
    for _ in range(int(index.text) - 1):
        whole = op("snd", whole)
    return whole if int(index.text) == size else op("fst", whole)


def defined(reader: Reader, name: Node, definition: Definition, arguments: Sequence[Node]) -> Term:
    """A use of a definition. Its points are those of its arguments, or else those of the setting."""
    scope, what = reader.scope, f"`{name.text}`"
    if len(arguments) != len(definition.parameters):
        raise InputError(
            f"{what} is defined as `{name.text}({', '.join(definition.parameters)})`, "
            f"but here it has {len(arguments)} of these arguments",
            name.place,
        )
    values: list[Term] = []
    found: dict[Type, Type] = {}
    kind = definition.constant.type
    for hidden in definition.hidden:
        values.append(scope.context.hidden(hidden, what, name))
        if not match_type(kind.args[0], values[-1].type, found):
            raise InputError(
                f"{what} is defined for other points than those of the current `{hidden}`", name.place
            )
        kind = kind.args[1]
    for argument in arguments:
        pattern, kind = kind.args
        takes_any_type = (argument.kind, argument.children) == ("set", ()) or argument.text in ("D", "S")
        if POINT not in found and not takes_any_type:
            guess: dict[Type, Type] = {}
            if match_type(pattern, reader.term(argument).type, guess):
                found |= guess
        values.append(reader.typed(argument, substitute_type(pattern, {POINT: scope.point} | found)))
        match_type(pattern, values[-1].type, found)
    point, written = found.get(POINT, scope.point), len(values) - len(arguments)
    if definition.has_labels and point == scope.point:
        scope.require_labels(f"the definition of {what}", name)
    *sets, target = [None if one is None else on(point, one)(*values) for one in definition.sets] or [None]
    for place, members in enumerate(sets or [None] * len(arguments)):
        if members is None:
            refuse_vector(values[written + place], arguments[place])
            given = without_marks(values[written + place])
            if given.type == kind_named("samples", point) or isinstance(given, Lam):
                require_range(reader, values[written + place], None, arguments[place])
        if (size := space_dimension(members)) is not None:
            values[written + place] = vector(reader, arguments[place], size).entries
        elif (
            members is not None and reader.scope.ranges.get(without_marks(values[written + place])) != members
        ):
            raise InputError(
                f"{what} needs a function or set that is declared as its parameter is", arguments[place].place
            )
    constant = on(point, definition.constant)
    return in_range(
        reader, (scope.for_this_loss(constant) if isinstance(constant, Def) else constant)(*values), target
    )
