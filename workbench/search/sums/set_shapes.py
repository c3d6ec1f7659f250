"""Recognising the sets that the counting rules speak of."""

from __future__ import annotations

from collections.abc import Iterator

from ...kernel.axioms.counting import (
    image_size,
    listed_size,
    number_of_subsets,
    small_subsets,
    subset_size,
    union_size,
)
from ...kernel.build import (
    as_listed_set,
    conj,
    disj,
    image,
    is_subset,
    open_function,
    range_ends,
    subsets,
    union,
)
from ...kernel.sorts import BOOL
from ...kernel.terms import App, Bound, Lam, Op, Term, Var, lam
from ...kernel.theorem import Theorem
from ..shapes import is_op


def set_of(x: Var, condition: Term) -> Term:
    """The set of those x that meet the condition; `T` itself, if that is `x in T`."""
    if isinstance(condition, App) and condition.argument == x and x not in condition.function.free:
        return condition.function
    return lam(x, condition)


def is_range(members: Term) -> bool:
    return isinstance(members, Lam) and range_ends(Bound(0, members.parameter), members.body) is not None


def is_union(members: Term) -> bool:
    return isinstance(members, Lam) and is_op(members.body, "or")


def guard_and_rest(formula: Term) -> tuple[Term, Term]:
    """`x in T and P` as its two parts."""
    if is_op(formula, "and") and formula.args:
        return formula.args[0], conj(*formula.args[1:])
    return formula, conj()


def as_image(members: Term) -> tuple[Term, Term] | None:
    y, body = open_function(members)
    if is_op(body, "exists"):
        x, inner = open_function(body.args[0], members, y)
        match guard_and_rest(inner):
            case guard, Op("eq", (_, value)) if image(set_of(x, guard), lam(x, value)) == members:
                return set_of(x, guard), lam(x, value)
    return None


def as_subsets(members: Term) -> Term | None:
    """T, if the set is that of all subsets of T."""
    part, body = open_function(members)
    if is_op(body, "forall"):
        x, inner = open_function(body.args[0], members, part)
        if is_op(inner, "implies") and part.type.name == "Fun" and x.type == part.type.args[0]:
            whole = set_of(x, inner.args[1])
            return whole if subsets(whole) == members else None
    return None


def _common_superset(mapping: Term) -> Term | None:
    """T, if each value of the function has the form `{u in T: …}`."""
    x, value = open_function(mapping)
    if not isinstance(value, Lam) or value.body.type != BOOL:
        return None
    u, body = open_function(value, mapping, x)
    guard = guard_and_rest(body)[0]
    return None if x in guard.free else set_of(u, guard)


def size_rules(members: Term) -> Iterator[Theorem]:
    """Instances that bound the set's size by its form. Each is an implication that also makes it finite."""
    if not isinstance(members, Lam) or is_range(members):
        return
    x, body = open_function(members)
    if (listed := as_listed_set(members)) is not None:
        yield listed_size(x.type, listed)
    elif (found := as_image(members)) is not None:
        yield image_size(*found)
        if (whole := _common_superset(found[1])) is not None:
            yield subset_size(members, subsets(whole))
    elif (whole := as_subsets(members)) is not None:
        yield number_of_subsets(whole)
    elif is_op(body, "or") and len(body.args) > 1:
        parts = set_of(x, body.args[0]), set_of(x, disj(*body.args[1:]))
        yield union_size(*parts)
        if union(*parts) != members:
            yield subset_size(members, union(*parts))
    elif is_op(body, "and") and body.args:
        yield subset_size(members, set_of(x, body.args[0]))
        if len(body.args) == 2:
            yield subset_size(members, set_of(x, body.args[1]))


def few_subsets(members: Term, sizes: list[Term]) -> Iterator[Theorem]:
    """Instances for `{B subset T: |B| <= d}`, with each of `sizes` as a bound on |T|."""
    part, body = open_function(members)
    match guard_and_rest(body):
        case guard, Op("le", (size, most)) if is_op(size, "card") and size.args[0] == part:
            whole = as_subsets(lam(part, guard))
            if whole is not None and part not in most.free and guard == is_subset(part, whole):
                yield from (small_subsets(whole, bound, most) for bound in sizes)
