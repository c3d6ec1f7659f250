"""Putting a member into a set, or an argument into a function, must not hide a part that may be undefined."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeGuard

from ..kernel.build import (
    FALSE,
    TRUE,
    as_listed_set,
    as_range,
    conj,
    fresh,
    lt,
    open_function,
    spine,
    unfolded,
)
from ..kernel.evaluate import decide
from ..kernel.sorts import BOOL, REAL, Type
from ..kernel.statement import obligations_of
from ..kernel.terms import App, Bound, Def, Lam, Num, Op, Term, Var, lam, op, subterms
from ..kernel.worlds import World

_SHORT = 12


def with_defined(parts: Sequence[Term], formula: Term) -> Term:
    """The formula, which may be decided before it reaches these parts, but needs them all defined."""
    return conj(*(op("eq", part, part) for part in parts if _is_hidden(part, formula)), formula)


def may_be_undefined(part: Term) -> bool:
    if not obligations_of(part, ()):
        return False
    # Reading has no time limit, so only a short constant such as `1/e` is worked out.
    is_short = part.size <= _SHORT and all(isinstance(t, Op | Num) and t.type == REAL for t in subterms(part))
    return not is_short or decide(lt(part, part + 1), World()) is not True


def _is_hidden(part: Term, whole: Term) -> bool:
    """Whether the whole could be defined where the part is not."""
    if not may_be_undefined(part):
        return False
    asked = {duty.statement for duty in obligations_of(whole, ())}
    return any(duty.statement not in asked for duty in obligations_of(part, ()))


def written_parts(members: Term) -> tuple[Term, ...]:
    """The listed members or the ends of a set, or of the set that it is selected from."""
    if (meaning := unfolded(members)) is not None:
        return written_parts(meaning)
    if not isinstance(members, Lam):
        return ()
    if found := as_listed_set(members) or as_range(members):
        return found
    x, body = open_function(members)
    match body:
        case Op("and", (Op("lt" | "le", (low, u)), Op("lt" | "le", (v, high)))) if u == v == x:
            return tuple(end for end in (low, high) if x not in end.free)
        case Op("and", (Op("forall", (Lam(_, Op("implies", (App(u, _), _))) as inclusion,)), *_)) if u == x:
            y, implication = open_function(inclusion)
            return () if x in implication.children[1].free else written_parts(lam(y, implication.children[1]))
        case Op("and", (App(whole, u), *_)) if u == x and x not in whole.free:
            return written_parts(whole)
        case Op("and", (guard, *_)):
            return written_parts(lam(x, guard))
    return ()


def is_member(member: Term, members: Term) -> Term:
    formula = members(as_argument(members, member))
    if formula in (TRUE, FALSE):
        return mentioning(member, formula)
    return with_defined([member, *written_parts(members)], formula)


def mentioning(term: Term, truth: Term) -> Term:
    """`log(x) in R` must keep its term, or nothing would ask whether that is defined."""
    return truth if isinstance(term, Var) else op("eq" if truth == TRUE else "ne", term, term)


def applied(function: Term, argument: Term) -> Term:
    if function.type.args[1] == BOOL:
        return is_member(argument, function)
    value = function(as_argument(function, argument))
    return _needing(argument, value) if isinstance(function, Lam) and _is_hidden(argument, value) else value


def as_argument(function: Term, argument: Term) -> Term:
    """A written-out argument is applied in its turn, and must not drop what `function` gives it."""
    if not isinstance(argument, Lam):
        return argument
    unknown = fresh("g", argument.type, function)
    return _strict(argument) if _is_given_doubts(unknown, function(unknown), set()) else argument


def _is_given_doubts(function: Var, term: Term, seen: set[Term]) -> bool:
    """Whether the term applies the function to something that may be undefined."""
    if function not in term.free or term in seen:
        return False
    seen.add(term)
    head, arguments = spine(term)
    if head == function and any(map(may_be_undefined, arguments)):
        return True
    if isinstance(term, Lam):
        return _is_given_doubts(function, open_function(term)[1], seen)
    parts = term.children if (meaning := unfolded(term)) is None else (*arguments, meaning)
    return any(_is_given_doubts(function, part, seen) for part in parts)


def _strict(function: Lam) -> Lam:
    """The same function, written so that it is undefined where an argument is."""
    x, body = open_function(function)
    body = _strict(body) if isinstance(body, Lam) else body
    undefined = op("choose", Lam(x.type, FALSE, "x"))
    return lam(x, _needing(x, body) if _is_hidden(undefined, function(undefined)) else body)


def _needing(part: Term, value: Term) -> Term:
    """The value, behind a definition that takes `part` too: the arguments of those are all checked."""
    if isinstance(value, Lam):
        x, body = open_function(value, part)
        return Lam(x.type, lam(x, _needing(part, body)).body, value.hint)
    return _second(part.type, value.type)(part, value)


def _second(first: Type, second: Type) -> Def:
    return Def("second", Lam(first, Lam(second, Bound(0, second), "b"), "a"))


def is_keeper(term: Term) -> TypeGuard[Def]:
    """Whether this is the definition that keeps a part beside a value. It has no name for the reader."""
    match term:
        case Def(_, Lam(first, Lam(second, _))):
            return term == _second(first, second)
    return False
