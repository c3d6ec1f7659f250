"""Reading a term as a linear function of some of its parts."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from fractions import Fraction

from ...kernel.build import rational
from ...kernel.terms import Lam, Num, Op, Term, Var, op, subterms
from ..shapes import is_op

ZERO, ONE = Num(0), Num(1)


@dataclass(frozen=True)
class LinearForm:
    weights: dict[Term, Term]
    rest: Term

    def scaled(self, name: str, factor: Term) -> LinearForm:
        weights = {part: simplified(name, weight, factor) for part, weight in self.weights.items()}
        return LinearForm(weights, simplified(name, self.rest, factor))

    def joined(self, name: str, other: LinearForm) -> LinearForm:
        weights = {
            part: simplified(name, self.weights.get(part, ZERO), other.weights.get(part, ZERO))
            for part in (*self.weights, *other.weights)
        }
        return LinearForm(weights, simplified(name, self.rest, other.rest))


def simplified(name: str, left: Term, right: Term) -> Term:
    """An arithmetic operation, without the zeros and ones that would clutter it."""
    whole = op(name, left, right)
    if (value := rational(whole)) is not None:
        return Num(value)
    a, b = rational(left), rational(right)
    if name in ("add", "sub"):
        if b == 0:
            return left
        return whole if a != 0 else right if name == "add" else negated(right)
    if a == 0 or (name == "mul" and b == 0):
        return ZERO
    if b in (1, -1):
        return left if b == 1 else negated(left)
    if name == "mul" and a in (1, -1):
        return right if a == 1 else negated(right)
    return whole


def negated(term: Term) -> Term:
    if (value := rational(term)) is not None:
        return Num(-value)
    return term.args[0] if is_op(term, "neg") else -term


def linear_form(term: Term, parts: Collection[Term]) -> LinearForm | None:
    """None if one of the parts occurs other than linearly."""
    if term in parts:
        return LinearForm({term: ONE}, ZERO)
    if not any(inner in parts for inner in subterms(term, under_binders=False)):
        return LinearForm({}, term)
    if not is_op(term, "neg", "add", "sub", "mul", "div"):
        return None
    left, right = linear_form(term.args[0], parts), linear_form(term.args[-1], parts)
    if left is None or right is None:
        return None
    if term.name == "neg":
        return left.scaled("mul", Num(-1))
    if term.name in ("add", "sub"):
        return left.joined(term.name, right)
    if not right.weights:
        return left.scaled(term.name, right.rest)
    return right.scaled("mul", left.rest) if term.name == "mul" and not left.weights else None


def varying_parts(term: Term, variable: Var) -> Iterator[Term]:
    """The smallest parts that depend on the variable and in which the term is linear."""
    varying = [child for child in term.children if variable in child.free]
    is_multiple = is_op(term, "mul") and len(varying) == 1
    is_fraction = is_op(term, "div") and variable not in term.args[1].free
    if is_multiple or is_fraction or is_op(term, "neg", "add", "sub"):
        for child in varying:
            yield from varying_parts(child, variable)
    elif variable in term.free:
        yield term


def polarities(term: Term, helps: int = 1) -> Iterator[tuple[Term, int]]:
    """Each part outside binders, with 1 if its growth helps the formula hold and -1 if it hurts.

    A part may come with both. This is a guess, which takes factors and bases to be positive.
    """
    yield term, helps
    if isinstance(term, Lam):
        return
    signs: list[tuple[int, ...]] = [(1, -1)] * len(term.children)
    match term:
        case Op("not" | "neg", _):
            signs = [(-1,)]
        case Op("lt" | "le" | "implies", _):
            signs = [(-1,), (1,)]
        case Op("gt" | "ge" | "sub", _):
            signs = [(1,), (-1,)]
        case Op("mul", (left, right)):
            signs = [(_sign(right),), (_sign(left),)]
        case Op("div", (left, right)):
            signs = [(_sign(right),), (-_sign(left),)]
        case Op("and" | "or" | "add" | "min" | "max" | "exp" | "log" | "log2" | "sqrt", args):
            signs = [(1,)] * len(args)
    for child, options in zip(term.children, signs, strict=True):
        if len(options) == 1:
            yield from polarities(child, helps * options[0])
        else:
            yield from ((part, sign) for part in subterms(child, under_binders=False) for sign in options)


def _sign(term: Term) -> int:
    match term:
        case Num(value):
            return -1 if value < 0 else 1
        case Op("neg", (inner,)):
            return -_sign(inner)
        case Op("mul" | "div", (left, right)):
            return _sign(left) * _sign(right)
    return 1


def collected(term: Term) -> Term:
    """The term with its like parts gathered."""
    parts = list(_summands(term))
    form = linear_form(term, parts)
    if form is None or len(set(parts)) == len(parts):
        return term
    total = form.rest
    weights = [(rational(weight) or Fraction(0), part) for part, weight in form.weights.items()]
    for weight, part in sorted(weights, key=lambda pair: pair[0] < 0):
        share = simplified(
            "div", simplified("mul", Num(abs(weight.numerator)), part), Num(weight.denominator)
        )
        total = simplified("add" if weight > 0 else "sub", total, share)
    return total


def _summands(term: Term) -> Iterator[Term]:
    match term:
        case Op("add" | "sub" | "neg", parts):
            yield from (summand for part in parts for summand in _summands(part))
        case Op("mul", (factor, part)) | Op("div", (part, factor)) if rational(factor) is not None:
            yield from _summands(part)
        case _ if rational(term) is None:
            yield term
