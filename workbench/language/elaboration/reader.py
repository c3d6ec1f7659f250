"""What the readers of sets, calls and classes share: the way to read a part, and to say what is wrong."""

from __future__ import annotations

from typing import Protocol

from ...faults import InputError
from ...kernel.build import point_type
from ...kernel.sorts import Type, function_type
from ...kernel.terms import Term
from ..model.kinds import describe, kind_named
from ..model.setting import point_of
from ..syntax.tree import MAX_DEPTH, Node
from .scope import Scope

MAX_COORDINATES = MAX_DEPTH - 10


class Reader(Protocol):
    scope: Scope

    def term(self, node: Node) -> Term: ...

    def typed(self, node: Node, wanted: Type) -> Term: ...

    def within(self, scope: Scope) -> Reader: ...


def kind_type(node: Node, point: Type) -> Type:
    """The type that a `kind` node stands for."""
    if node.kind != "kind" or node.text == "matrices":
        raise InputError("expected a kind of things, such as `R`, `R^2` or `sequences`", node.place)
    if node.text == "->":
        return function_type(*(kind_type(child, point) for child in node.children))
    if node.text != "^":
        return kind_named(node.text, point)
    digits = node.children[0].text
    if node.children[0].kind != "number" or not (
        digits.isdigit() and len(digits) < 4 and 1 <= int(digits) <= MAX_COORDINATES
    ):
        raise InputError(
            f"the dimension here is a whole number from 1 to {MAX_COORDINATES}; "
            "for any dimension, write `sequences`",
            node.place,
        )
    return point_type(int(digits))


def mismatch(node: Node, found: Type | str, wanted: Type | str, advice: str = "") -> InputError:
    """The error for a thing of the wrong type."""
    has, needs = (
        found if isinstance(found, str) else describe(found),
        wanted if isinstance(wanted, str) else describe(wanted),
    )
    if has == needs and isinstance(wanted, Type) and isinstance(found, Type):
        has, needs = (f"{has} for points that are each {describe(point_of(t) or t)}" for t in (found, wanted))
    if node.kind == "name":
        return InputError(f"`{node.text}` is {has}, but {needs} must stand here{advice}", node.place)
    return InputError(f"expected {needs}, but this is {has}{advice}", node.place)
