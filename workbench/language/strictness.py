"""Putting a member into a set, or an argument into a function, must not hide a part that may be undefined."""

from __future__ import annotations

from collections.abc import Sequence

from ..kernel.build import as_listed_set, as_range, conj, lt, open_function, unfolded
from ..kernel.evaluate import decide
from ..kernel.sorts import REAL
from ..kernel.statement import obligations_of
from ..kernel.terms import App, Lam, Num, Op, Term, lam, op, subterms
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
    # With the whole as context, no bound variable of the part is given the name of one that is free there.
    asked = {duty.statement for duty in obligations_of(whole, (whole,))}
    return any(duty.statement not in asked for duty in obligations_of(part, (whole,)))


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
    return with_defined([member, *written_parts(members)], members(member))
