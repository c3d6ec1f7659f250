"""What the facts say of the range of one unknown, and signs as seen at sample points."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import isfinite
from typing import NamedTuple

from ...kernel.build import lt, rational
from ...kernel.sorts import REAL
from ...kernel.terms import Num, Op, Term, op
from ...language.operators import LOG_BASES, TRANSCENDENTAL
from .problem import Problem
from .relevance import comparison, leaves, leaves_of, parts
from .sample_points import Point, estimate, exactly_at, sample_points

NOISE = 1e-11
_INVERSES = {"exp": "log", "log": "exp", "neg": "neg", "ceil": "floor", "floor": "ceil"}


class End(NamedTuple):
    value: Term
    is_lower: bool


def unknowns_of(term: Term) -> list[Term]:
    return [leaf for leaf in leaves(term) if leaf.type == REAL and leaf.free]


def is_curved(part: Term) -> bool:
    """Whether the operation is one that polynomials cannot express."""
    match part:
        case Op("pow", (_, exponent)):
            return (power := rational(exponent)) is None or power.denominator > 1
        case Op(name, _):
            return name in TRANSCENDENTAL or name == "sqrt"
    return False


def curved_parts(term: Term, x: Term) -> list[Term]:
    return [part for part in parts(term) if is_curved(part) and x in leaves(part)]


def solved_for(x: Term, side: Term, value: Term) -> Term | None:
    """A guess at `x` from `side = value`, where `x` occurs just once."""
    if side == x:
        return None if x in leaves(value) else value if (number := rational(value)) is None else Num(number)
    if not isinstance(side, Op) or sum(x in leaves(arg) for arg in side.args) != 1:
        return None
    first = x in leaves(side.args[0])
    found = preimages(side, first, value) if side.name not in ("abs", "ceil", "floor") else ()
    return solved_for(x, side.args[0 if first else -1], found[0]) if found else None


def preimages(term: Op, first: bool, value: Term) -> tuple[Term, ...]:
    """Guesses at the first argument, or else the last, at which the term has this value."""
    a, b = term.args[0], term.args[-1]
    match term.name:
        case "add":
            return (value - (b if first else a),)
        case "sub":
            return (value + b if first else a - value,)
        case "mul":
            return (value / (b if first else a),)
        case "div":
            return (value * b if first else a / value,)
        case "pow" if first:
            root = op("sqrt", value) if rational(b) == 2 else value ** (1 / b)
            return (root, -root) if (rational(b) or 1) % 2 == 0 else (root,)
        case "pow":
            return (op("log", value) / op("log", a),)
        case "sqrt":
            return (value**2,)
        case "abs":
            return value, -value
        case name if name in LOG_BASES:
            return (Num(LOG_BASES[name]) ** value,)
    return (op(_INVERSES[term.name], value),) if term.name in _INVERSES else ()


def points_of(problem: Problem) -> tuple[Point, ...]:
    return sample_points(problem.facts, leaves_of((*problem.facts, problem.goal)))


def ends_of(problem: Problem, x: Term) -> list[End]:
    """The values at which a fact turns false, each on the side on which the sample points show it."""
    found = []
    for fact in problem.facts:
        if (sides := comparison(fact)) and sides[0] != "ne" and x in leaves(fact):
            if (value := solved_for(x, sides[1] - sides[2], Num(0))) is None:
                continue
            value = sides[2] if sides[1] == x else sides[1] if sides[2] == x else value
            gaps = [gap for point in points_of(problem) if (gap := estimate(x - value, point))]
            if gaps and (min(gaps) > -NOISE or max(gaps) < NOISE):
                found.append(End(value, max(gaps) >= NOISE))
    return found


def numeric_range(problem: Problem, x: Term) -> tuple[Fraction | None, Fraction | None]:
    """The tightest ends in figures, rounded outwards where they are irrational."""
    found: dict[bool, list[Fraction]] = {True: [], False: []}
    for value, is_lower in ends_of(problem, x):
        if (number := rational(value)) is not None:
            found[is_lower].append(number)
        elif not value.free and (near := estimate(value, points_of(problem)[0])) and isfinite(near):
            found[is_lower].append(Fraction(round(near * 4096) + (-1 if is_lower else 1), 4096))
    return max(found[True], default=None), min(found[False], default=None)


def is_negative(term: Term, point: Point, below: float = -NOISE) -> bool:
    """Floating point is asked first, and Arb then tells a true sign from a rounding error."""
    value = estimate(term, point)
    if value is None or value > below or not all(map(isfinite, point.values())):
        return False
    return exactly_at(point).number(lt(term, 0)) is True


def on_the_way(points: Sequence[Point], x: Term, end: Term) -> Iterator[tuple[Point, int]]:
    """Points with `x` moved part of the way to `end`, each with the side of `end` on which it lies."""
    for part in (1, 0.5, 0.05, 0.8, 0.25, 0.002):
        for point in points:
            start = estimate(end, point)
            if start is not None and x in point and abs(point[x] - start) > NOISE * abs(start):
                yield {**point, x: start + part * (point[x] - start)}, 1 if point[x] > start else -1
