"""Functions with their arguments, sequences and points with their indices, and uses of definitions."""

from __future__ import annotations

from collections.abc import Sequence

from ...faults import InputError
from ...kernel.sorts import REAL, Type, match_type, substitute_type
from ...kernel.terms import Term, op
from ..model.claims import Definition
from ..model.kinds import describe, dimension_of, is_kind
from ..model.setting import POINT, on
from ..model.strictness import applied
from ..syntax.tree import Node
from .learning import sample_part
from .reader import Reader, mismatch


def application(reader: Reader, node: Node) -> Term:
    scope, (head, *arguments) = reader.scope, node.children
    scope.refuse_in_class("a function of the claim", node)
    if not arguments or (node.text == "[" and len(arguments) > 1):
        wanted = "one index" if node.text == "[" else "an argument"
        raise InputError(f"these brackets must hold {wanted}", node.place)
    if node.text == "[" and head.text in ("x", "y") and scope.is_implicit(head, head.text):
        return sample_part(reader, node, head.text, arguments[0])
    definition = scope.definition(head.text) if node.text == "(" and head.kind == "name" else None
    if isinstance(definition, Definition) and definition.parameters:
        return defined(reader, head, definition, arguments)
    function = reader.term(head)
    if node.text == "[":
        return _indexed(reader, head, function, arguments[0])
    if is_kind("learners", function.type) and len(arguments) == 1:
        function = applied(function, scope.context.hidden("m", "a learner", node))
    for count, argument in enumerate(arguments):
        if function.type.name != "Fun":
            if count:
                raise InputError("this argument is one too many", argument.place)
            raise mismatch(head, function.type, "a function", _advice(function))
        function = applied(function, reader.typed(argument, function.type.args[0]))
    return function


def _advice(head: Term) -> str:
    return "; for a product, write `*`" if head.type == REAL else ""


def _indexed(reader: Reader, head: Node, whole: Term, index: Node) -> Term:
    if whole.type.name == "Fun" and whole.type.args[0] == REAL and not is_kind("hypotheses", whole.type):
        return applied(whole, reader.typed(index, REAL))
    if whole.type.name != "Pair":
        raise mismatch(head, whole.type, "a sequence or a point with coordinates", _advice(whole))
    size = dimension_of(whole.type)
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
    return on(found.get(POINT, scope.point), definition.constant)(*values)
