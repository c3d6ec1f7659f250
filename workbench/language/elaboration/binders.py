"""Quantifiers, sums, extremes, built sets and functions: whatever binds a name over a range."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ...faults import InputError
from ...kernel import build
from ...kernel.build import TRUE, conj, eq
from ...kernel.sorts import BOOL, REAL, Type
from ...kernel.terms import Lam, Term, Var, op
from ..model.kinds import function_of
from ..syntax.tree import Node, free_parts
from .reader import Reader
from .sets import is_everything, is_number_set, members_of, note_range

_EXTREMES = {"min": "least", "max": "least", "inf": "inf", "sup": "inf"}


class Ranging(NamedTuple):
    variable: Var
    members: Term
    guard: Term | None  # None if the range gives only a type


def introduce(reader: Reader, parts: Sequence[Node], bind: Callable[[Node, Type], Var]) -> Ranging:
    """Bind the name that is the first part, over the range that is the second, if there is one."""
    name, limit = parts[0], parts[1] if parts[1:] else None
    if limit is None:
        return Ranging(bind(name, REAL), Lam(REAL, TRUE, "x"), None)
    is_plain = limit.kind != "chain" and is_number_set(reader, limit.children[1])
    if not is_plain and sum(p.is_name(name.text) for p in free_parts(limit)) > 1:
        raise _mentions_itself(name, limit)
    if limit.kind == "chain":
        variable = bind(name, REAL)
        guard = reader.term(limit)
        ends = [end for end in limit.children[::2] if end is not name and not end.is_name("inf")]
        if any(variable in reader.term(end).free for end in ends):
            raise _mentions_itself(name, limit)
        return Ranging(variable, function_of(variable, guard), guard)
    members = members_of(reader, limit.children[1])
    note_range(reader, name, limit.children[1])
    is_kind = limit.children[1].kind == "kind"
    if limit.kind == "subset":
        reader.scope.refuse_in_class("`subset`", limit)
        is_kind = is_everything(reader, limit.children[1])
        members = Lam(members.type, TRUE, "x") if is_kind else build.subsets(members)
    variable = bind(name, members.type.args[0])
    return Ranging(variable, members, None if is_kind else members(variable))


def _mentions_itself(name: Node, limit: Node) -> InputError:
    return InputError(f"the range of `{name.text}` mentions it; rename one of them", limit.place)


def binder(reader: Reader, node: Node) -> Term:
    word, (*head, body) = node.text, node.children
    if word not in ("forall", "exists", "sum"):
        reader.scope.refuse_in_class("this binder", node)
    if word == "sum" and not _may_be_finite(reader, head[-1]):
        raise InputError(
            "a sum runs over a finite set: `i in 0..d`, `i in {1, 2}`, `h in H` or `B subset T`",
            head[-1].place,
        )
    with reader.scope.block():
        variable, members, guard = introduce(reader, head, reader.scope.bind)
        if word == "sum":
            reader.scope.require_finite(members, "a sum over `H`", node)
        if word in ("function", "image"):
            inside = reader.term(body)
        else:
            inside = reader.typed(body, REAL if word in ("sum", *_EXTREMES) else BOOL)
    if word in ("forall", "exists"):
        guarded = inside if guard is None else op("implies" if word == "forall" else "and", guard, inside)
        return op(word, function_of(variable, guarded))
    if word in ("max", "sup"):
        return -op(_EXTREMES[word], members, function_of(variable, -inside))
    if word in ("sum", *_EXTREMES):
        return op(_EXTREMES.get(word, word), members, function_of(variable, inside))
    guards = [] if guard is None or guard == TRUE else [guard]
    if word == "function":
        if guards:
            raise InputError(
                "a function is defined on a whole kind of things, such as `X` or `R`; use `if` inside it",
                head[-1].place,
            )
        return function_of(variable, inside)
    if word == "image":
        if inside.type == BOOL:
            raise InputError("a set cannot list statements; write `{u in T: …}`", body.place)
        value = reader.scope.context.new_variable("y", inside.type)
        return function_of(value, op("exists", function_of(variable, conj(*guards, eq(value, inside)))))
    chosen = function_of(variable, conj(*guards, inside))
    return op("choose", chosen) if word == "some" else chosen


def _may_be_finite(reader: Reader, limit: Node) -> bool:
    if limit.kind not in ("in", "subset"):
        return False
    members = limit.children[1]
    return members.kind not in ("kind", "tuple") and not is_number_set(reader, members)
