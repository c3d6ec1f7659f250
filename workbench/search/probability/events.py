"""Rewriting events. Nothing here is trusted: each new form is proved to be the same event."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from ...kernel.build import FALSE, TRUE, conj, disj, implies, negate, open_function
from ...kernel.sorts import BOOL
from ...kernel.terms import Op, Term, lam, op
from ...language.operators import CONNECTIVES, OPPOSITE
from ..shapes import is_op, joined, uses


def probabilities(*formulas: Term) -> list[Op]:
    return uses(["prob"], *formulas)


def negation(formula: Term) -> Term:
    """The negation as a person would write it, with `not` moved inwards."""
    match formula:
        case Op("not", (inner,)):
            return inner
        case Op("and" | "or" as name, parts):
            return (disj if name == "and" else conj)(*map(negation, parts))
        case Op("implies", (condition, consequence)):
            return conj(condition, negation(consequence))
        case Op("forall", (predicate,)):
            x, body = open_function(predicate)
            return op("exists", lam(x, negation(body)))
        case Op("exists", (predicate,)):
            x, body = open_function(predicate)
            if is_op(body, "and") and body.args:
                return op("forall", lam(x, implies(body.args[0], negation(conj(*body.args[1:])))))
            return op("forall", lam(x, negation(body)))
        case Op(name, sides) if name in OPPOSITE:
            return op(OPPOSITE[name], *sides)
    return negate(formula)


def alternatives(formula: Term) -> list[Term]:
    """The events of which the formula is the union."""
    match formula:
        case Op("or", parts):
            return [option for part in parts for option in alternatives(part)]
        case Op("not", (Op("and" | "forall" | "not", _) as inner,)):
            return alternatives(negation(inner))
        case Op("implies", (condition, consequence)):
            return alternatives(disj(negation(condition), consequence))
    return [formula]


def fixed_conditions(event: Term) -> Iterator[Term]:
    """The parts of an event that do not depend on the outcome."""
    stack = [event.children[0]]
    while stack:
        part = stack.pop()
        if is_op(part, *CONNECTIVES):
            stack.extend(reversed(part.args))
        elif not part.loose and part.type == BOOL:
            yield part


def reduced(formula: Term, known: Collection[Term]) -> Term:
    """The formula without those of its parts that are known to hold or to fail."""
    if formula in known or negate(formula) in known:
        return TRUE if formula in known else FALSE
    if not is_op(formula, *CONNECTIVES):
        return formula
    parts = [reduced(part, known) for part in formula.args]
    if parts == list(formula.args):
        return formula
    if formula.name == "not":
        return negation(parts[0])
    if formula.name == "implies":
        parts[0] = negation(parts[0])
    return joined("and" if formula.name == "and" else "or", parts)
