"""Parts that must be defined although the reading of a formula drops them, or puts them under a guard.

An argument of a written-out function is such a part, and so is a set after `in` or `subset`. The reader
keeps them beside the value in a mark, where the kernel finds their obligations. Searches get the terms
without the marks.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import fields, is_dataclass, replace
from functools import lru_cache
from typing import Any, TypeVar

from ...faults import Place
from ...kernel.build import TRUE, conj, eq
from ...kernel.sorts import BOOL
from ...kernel.statement import Obligation, Statement, obligations_of
from ...kernel.terms import App, Bound, Def, Lam, Op, Term, op
from .constants import constants, transformer

_T = TypeVar("_T")
_MARK = "#needing"


def needing(parts: Iterable[Term], value: Term) -> Term:
    """The value, which is defined only where the parts are."""
    for part in parts:
        if _is_hidden(part, value):
            second = Lam(part.type, Lam(value.type, Bound(0, value.type), ""), "")
            value = Def(_MARK, second)(part, value)
    return value


def _is_hidden(part: Term, whole: Term) -> bool:
    """Whether the whole could be defined where the part is not."""
    # With the whole as context, no bound variable of the part is given the name of one that is free there.
    context = (eq(whole, whole),)
    needed = {duty.statement for duty in obligations_of(part, context)}
    return bool(needed) and not needed <= {duty.statement for duty in obligations_of(whole, context)}


def _opened(term: Term) -> tuple[Term, Term] | None:
    """The part and the value of a mark."""
    match term:
        case App(App(Def(name), part), value) if name == _MARK:
            return part, value
    return None


def parted(term: Term) -> tuple[list[Term], Term]:
    """The parts in the marks around a value, and that value."""
    parts = []
    while (marked := _opened(term)) is not None:
        parts.append(marked[0])
        term = marked[1]
    return parts, term


def requiring(condition: Term, value: Term) -> Term:
    """The value, which is defined only where the condition holds, as `u[i]` is where i is in 1..d."""
    if condition == TRUE:
        return value
    chosen = Lam(value.type, conj(condition, eq(Bound(0, value.type), parted(value)[1])), _MARK)
    return needing([op("choose", chosen)], value)


def as_written(duty: Obligation) -> Obligation:
    """An obligation of a marked term, without the marks."""
    match duty.term:
        case Op("choose", (Lam(_, Op("and", (condition, Op("eq", (_, value)))), hint),)) if hint == _MARK:
            duty = Obligation(value, Statement(duty.statement.assumptions, condition), duty.bound)
    return without_marks(duty)


def applied(function: Term, argument: Term, is_abbreviation: bool = False) -> Term:
    """A function need be defined only at its argument, but a set must be defined as a whole."""
    if (marked := _opened(function)) is not None:
        return needing(marked[:1], applied(marked[1], argument, is_abbreviation))
    value = function(argument)
    is_set = value.type == BOOL and not is_abbreviation
    return needing((argument, function) if is_set else (argument,), value)


@lru_cache(maxsize=4096)
def _has_marks(term: Term) -> bool:
    return any(isinstance(constant, Def) and constant.name == _MARK for constant in constants(term))


def _lowered(term: Term, lower: Callable[[Term, Term], Term]) -> Term:
    def change(_: Term, part: Term) -> Term:
        return part if (marked := _opened(part)) is None else lower(*marked)

    return transformer(change)(term) if _has_marks(term) else term


@lru_cache(maxsize=4096)
def _unmarked(_id: int, term: Term) -> Term:
    """The id keeps apart terms that are equal but name their bound variables differently."""
    return _lowered(term, lambda _, value: value)


def without_marks(read: _T) -> _T:
    """A term, or a record of terms such as a claim, with each mark replaced by its value."""
    result: Any = read
    if isinstance(read, Term):
        result = _unmarked(id(read), read)
    elif isinstance(read, tuple):
        items = tuple(map(without_marks, read))
        result = read if items == read else items
    elif is_dataclass(read) and not isinstance(read, type | Place):
        result = replace(read, **{f.name: without_marks(getattr(read, f.name)) for f in fields(read)})
    return result  # type: ignore[no-any-return]


def with_marks_stated(term: Term) -> Term:
    """For a term that is handed on alone: each part stays in it, as `part = part`."""

    def stated(part: Term, value: Term) -> Term:
        return conj(eq(part, part), value) if value.type == BOOL else op("ite", eq(part, part), value, value)

    return _lowered(term, stated)
