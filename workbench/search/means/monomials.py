"""The factors of a random quantity, and the draws that each of them sees. Nothing here is proved."""

from __future__ import annotations

from functools import reduce
from operator import add, mul

from ...kernel.build import COMPARISONS, conj, conjuncts, fresh, indicator
from ...kernel.terms import App, Lam, Num, Op, Term, Var, lam, op, replace, subterms
from ..shapes import is_op, uses
from ..sums.expanding import multiplied_out
from ..sums.linear_forms import ONE, linear_form, simplified


def factors(term: Term) -> list[Term]:
    match term:
        case Op("mul", parts):
            return [factor for part in parts for factor in factors(part)]
        case Op("pow", (Op("sum") as base, Num(power))) if power in (2, 3, 4):
            return [base] * int(power)
    return [term]


def coordinates(term: Term, x: Var) -> list[Term]:
    """The places at which the term looks at the sequence x, as far as they are not bound in it."""
    parts = (part for part in subterms(term) if isinstance(part, App) and part.function == x)
    return [part.argument for part in parts if not part.loose and x not in part.argument.free]


def of_one_draw(term: Term, x: Var) -> tuple[Term, Term] | None:
    """A place, and the term as a function of the draw there, if it sees no other."""
    places = coordinates(term, x)
    if len(places) != 1:
        return None
    draw = fresh(x.name, x.type.args[1], term)
    single = replace(term, {x(places[0]): draw})
    return None if x in single.free else (places[0], Lam(draw.type, lam(draw, single).body, x.name))


def by_draw(product: Term, x: Var) -> dict[Term, Term] | None:
    """For each place, the product of the factors that see it, if none sees two."""
    groups: dict[Term, list[Term]] = {}
    for factor in factors(product):
        if (single := of_one_draw(factor, x)) is None:
            return None
        groups.setdefault(single[0], []).append(factor)
    singles = (of_one_draw(reduce(mul, group), x) for group in groups.values())
    return dict(single for single in singles if single is not None)


def respelled(term: Term, x: Var) -> Term | None:
    """An equal term, in which an exponential or a choice shows its factors."""
    for square in uses(["pow"], term):
        if is_op(square.args[0], "sqrt") and square.args[1] == Num(2) and x in square.free:
            return replace(term, {square: square.args[0].children[0]})
    for power in (part for part in uses(["exp"], term) if x in part.free):
        weights = multiplied_out(power.args[0], x)
        groups: dict[object, list[Term]] = {}
        for part, weight in weights.items():
            is_apart = x.type.name == "Fun" and of_one_draw(part, x) is not None
            key = None if part == ONE else tuple(coordinates(part, x)) if is_apart else ()
            groups.setdefault(key, []).append(weight if part == ONE else weight * part)
        other = reduce(mul, [op("exp", reduce(add, group)) for group in groups.values()] or [ONE])
        if other != power and not _is_tidy(power.args[0], x):
            return replace(term, {power: other})
        if len(groups) > 1:
            return replace(term, {power: other})
    for choice in (part for part in uses(["ite"], term) if x in part.args[0].free):
        test = choice.args[0]
        then, otherwise = (replace(term, {choice: value}) for value in choice.args[1:])
        is_plain = choice == indicator(test) and linear_form(term, [choice]) is not None
        if x not in then.free | otherwise.free and not is_plain:
            return otherwise + (then - otherwise) * indicator(test)
        if choice == indicator(test) and (parts := _separate(conjuncts(test), x)) is not None:
            return replace(term, {choice: reduce(mul, map(indicator, parts))})
    return None


def _is_tidy(exponent: Term, x: Var) -> bool:
    """Whether it is a sum of fixed weights times varying monomials."""
    if is_op(exponent, "add"):
        return all(_is_tidy(part, x) for part in exponent.args)
    if not is_op(exponent, "mul") or x in exponent.args[0].free:
        return False
    return multiplied_out(exponent.args[1], x) == {exponent.args[1]: ONE}


def _separate(events: list[Term], x: Var) -> list[Term] | None:
    """The events in groups that are fixed, or see different draws, if there are several."""
    groups: dict[object, list[Term]] = {}
    for event in events:
        single = of_one_draw(event, x) if x.type.name == "Fun" else None
        groups.setdefault(None if x not in event.free else () if single is None else single[0], []).append(
            event
        )
    return [conj(*group) for group in groups.values()] if len(groups) > 1 else None


def folded(term: Term) -> Term:
    """Without the zeros and ones that the laws of means leave behind."""
    if not is_op(
        term, "add", "sub", "mul", "div", "neg", "ite", "exp", "log", "sqrt", "abs", "pow", *COMPARISONS
    ):
        return term
    parts = tuple(map(folded, term.args))
    return simplified(term.name, *parts) if term.name in ("add", "sub", "mul") else Op(term.name, parts)


def decided(term: Term, test: Term, holds: bool) -> Term:
    """With each choice by this test made."""
    choices = {
        part: part.args[2 - holds]
        for part in uses(["ite"], term, under_binders=True)
        if part.args[0] == test and not part.loose
    }
    return decided(replace(term, choices), test, holds) if choices else term
