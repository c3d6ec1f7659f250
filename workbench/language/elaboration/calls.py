"""Functions with their arguments: those of numbers, of the learning setting and of classes."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce

from ...faults import InputError
from ...kernel.build import indicator
from ...kernel.sorts import BOOL, REAL
from ...kernel.terms import Term, op
from ..model.class_terms import BUILT_IN
from ..model.kinds import is_class
from ..model.setting import on
from ..model.standard_definitions import MEASURABLE_CLASS
from ..syntax.names import FURTHER_FUNCTIONS, RISK, UNARY
from ..syntax.tree import MAX_DEPTH, Node
from . import learning
from .families import builtin_call, family, on_points
from .reader import Reader, mismatch
from .sets import set_term


def call(reader: Reader, node: Node) -> Term:
    name = node.text
    if node.over in ("D", "P", "p"):
        reader.scope.context.require_distribution(reader.scope.meanings.get(node.over), node)
    if node.alias:
        reader.scope.note_implicit(node.alias, node)
    if name in FURTHER_FUNCTIONS:
        reader.scope.refuse_in_class(f"`{name}(…)`", node)
    if name in _CALLS:
        count, meaning = _CALLS[name]
        return meaning(reader, node, *_arguments(node, count))
    if name in BUILT_IN:
        return builtin_call(reader, node)
    if name in UNARY:
        return op(UNARY[name], reader.typed(_arguments(node, 1)[0], REAL))
    if name in ("min", "max"):
        if not 2 <= len(node.children) < MAX_DEPTH:
            raise InputError(f"`{name}` takes from 2 to {MAX_DEPTH - 1} numbers", node.place)
        return reduce(lambda a, b: op(name, a, b), [reader.typed(child, REAL) for child in node.children])
    if name == "binom":
        return op(name, *[reader.typed(child, REAL) for child in _arguments(node, 2)])
    raise InputError("write `E[…]` for an expectation and `E*(…)` for a product", node.place)


def _indicator(reader: Reader, node: Node, statement: Node) -> Term:
    return indicator(reader.typed(statement, BOOL))


def _finite(reader: Reader, node: Node, members: Node) -> Term:
    return op("finite", set_term(reader, members))


def _measurable(reader: Reader, node: Node, argument: Node) -> Term:
    function = reader.term(argument)
    if function.type.name != "Fun":
        raise mismatch(argument, function.type, "a function or a set")
    if is_class(function.type):
        return on(function.type.args[0].args[0], MEASURABLE_CLASS)(function)
    return op("measurable", function)


def _vc_dimension(reader: Reader, node: Node, argument: Node) -> Term:
    return op("vc", family(reader, argument))


def _growth(reader: Reader, node: Node, argument: Node, size: Node) -> Term:
    return op("growth", family(reader, argument), reader.typed(size, REAL))


_CALLS: dict[str, tuple[int, Callable[..., Term]]] = {
    "R": (1, learning.risk),
    "Rhat": (1, learning.training_error),
    "Pr": (1, learning.over_samples),
    "𝔼": (1, learning.over_samples),
    "learner": (1, learning.learner),
    "uniform": (2, learning.uniform),
    "indicator": (1, _indicator),
    "finite": (1, _finite),
    "measurable": (1, _measurable),
    RISK: (1, learning.risk),
    "VCdim": (1, _vc_dimension),
    "growth": (2, _growth),
    "shatters": (2, on_points),
    "labelings": (2, on_points),
}


def _arguments(node: Node, count: int) -> tuple[Node, ...]:
    if len(node.children) != count:
        wanted = "one argument" if count == 1 else f"{count} arguments"
        raise InputError(f"`{node.text}` takes {wanted}, not {len(node.children)}", node.place)
    return node.children
