"""Quantifiers, sums, extremes, built sets and functions: whatever binds a name over a range."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ...faults import InputError
from ...kernel import build
from ...kernel.axioms.extremes import has_lower_bound
from ...kernel.build import TRUE, conj, eq
from ...kernel.sorts import BOOL, REAL, Type
from ...kernel.terms import Lam, Term, Var, op
from ..model import vectors
from ..model.kinds import SEQUENCE, function_of
from ..model.sequences import series, series_over
from ..model.setting import H, on
from ..model.strictness import requiring, without_marks
from ..syntax.names import NUMBER_SETS
from ..syntax.tree import Node, free_parts
from .applications import in_range
from .matrix_terms import refuse_matrix, sizes_of
from .reader import Reader
from .sets import as_members, is_everything, is_number_set, member_range, members_of, note_range, sets_of
from .vector_terms import as_vector, space_dimension, total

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
    is_kind = limit.children[1].kind == "kind" and is_everything(reader, limit.children[1])
    within = member_range(reader, members)
    if limit.kind == "subset":
        members, within = as_members(members), sets_of(within)
        reader.scope.refuse_in_class("`subset`", limit)
        is_kind = is_everything(reader, limit.children[1])
        members = Lam(members.type, TRUE, "x") if is_kind else build.subsets(members)
    variable = bind(name, members.type.args[0])
    if within is not None:
        reader.scope.ranges[variable] = within
    return Ranging(variable, members, None if is_kind else members(variable))


def _mentions_itself(name: Node, limit: Node) -> InputError:
    return InputError(f"the range of `{name.text}` mentions it; rename one of them", limit.place)


def binder(reader: Reader, node: Node) -> Term:
    word, (*head, body) = node.text, node.children
    is_series = word == "sum" and _is_endless(reader, head[-1])
    if is_series or word not in ("forall", "exists", "sum"):
        reader.scope.refuse_in_class("this binder", node)
    if word == "sum" and not is_series and not _may_be_finite(reader, head[-1]):
        raise InputError(
            "a sum runs over a finite set, such as `i in 0..d`, `i in {1, 2}`, `h in H` or `B subset T`; "
            "or it is a series over `N` or `1..inf`",
            head[-1].place,
        )
    with reader.scope.block():
        variable, members, guard = introduce(reader, head, reader.scope.bind)
        setting = reader.scope.setting
        is_countable = bool(
            setting and setting.countable and not setting.finite and members == on(setting.point, H)
        )
        if word == "sum" and not is_countable:
            reader.scope.require_finite(members, "a sum over `H`", node)
        is_series |= word == "sum" and is_countable
        if word in ("function", "image") or (
            word == "sum" and not is_series and as_vector(reader.term(body))
        ):
            inside = refuse_matrix(reader.term(body), body)
            if word == "image":  # a member of a set has lost its own size, so it must have the usual one
                reader.typed(body, inside.type)
        else:
            inside = reader.typed(body, REAL if word in ("sum", "prod", *_EXTREMES) else BOOL)
    if is_series:
        return _series(reader, members, function_of(variable, inside))
    if word == "sum" and (summand := as_vector(inside)) is not None:
        return total(variable, members, summand, head[0].text)
    if word == "prod" and build.as_range(members) is None:
        raise InputError("a product runs over a range of integers, such as `i in 1..n`", head[-1].place)
    if word == "function":
        return abstracted(reader, variable, members, inside)
    if word in ("set", "some") and (space_dimension(members) is not None or sizes_of(members)):
        guard = as_members(members)(variable)
    if word in ("forall", "exists"):
        guarded = inside if guard is None else op("implies" if word == "forall" else "and", guard, inside)
        return op(word, function_of(variable, guarded))
    if word in ("max", "sup"):
        return -op(_EXTREMES[word], members, function_of(variable, -inside))
    if word in ("sum", "prod", *_EXTREMES):
        return op(_EXTREMES.get(word, word), members, function_of(variable, inside))
    guards = [] if guard is None or guard == TRUE else [guard]
    if word == "image":
        if inside.type == BOOL:
            raise InputError("a set cannot list statements; write `{u in T: …}`", body.place)
        value = reader.scope.context.new_variable("y", inside.type)
        return function_of(value, op("exists", function_of(variable, conj(*guards, eq(value, inside)))))
    chosen = function_of(variable, conj(*guards, inside))
    return (
        in_range(reader, op("choose", chosen), reader.scope.ranges.get(variable))
        if word == "some"
        else chosen
    )


def abstracted(reader: Reader, variable: Var, source: Term, value: Term) -> Term:
    """A function that is written out. It may be applied only to members of the source."""
    function, found = function_of(variable, value), as_vector(value)
    target = reader.scope.ranges.get(without_marks(value), Lam(value.type, TRUE, "x"))
    if found is not None and value.type == SEQUENCE:
        target = vectors.SPACE(found.dimension)
    if variable in target.free:
        raise InputError("the dimension or the range of a function's values cannot depend on its argument")
    if any(side != Lam(side.type.args[0], TRUE, "x") for side in (source, target)):
        reader.scope.ranges[without_marks(function)] = vectors.maps(source, target)
    return function


def _is_endless(reader: Reader, limit: Node) -> bool:
    members = limit.children[1] if limit.kind == "in" else limit
    if members.kind == "range":
        return members.children[1].is_name("inf")
    return is_number_set(reader, members) and NUMBER_SETS[members.text] == "N"


def _series(reader: Reader, members: Term, summand: Term) -> Term:
    if members.type.args[0] == REAL:
        value = series(build.open_function(members)[1].children[1].children[1], summand)
    else:
        value = series_over(members, summand)
    reader.scope.convergent.append(has_lower_bound(*value.children[0].children))
    return requiring(build.for_all_in(members, lambda k: build.ge(summand(k), 0), summand), value)


def _may_be_finite(reader: Reader, limit: Node) -> bool:
    if limit.kind not in ("in", "subset"):
        return False
    members = limit.children[1]
    return members.kind not in ("kind", "tuple") and not is_number_set(reader, members)
