"""Points that satisfy the facts. They steer the search and end a hopeless one; they prove nothing."""

from __future__ import annotations

import math
import operator
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from random import Random
from typing import Any, NamedTuple

from flint import arb, ctx, fmpq

from ...kernel.arithmetic import Undecided
from ...kernel.build import TRUE, is_integer
from ...kernel.evaluate import PRECISIONS, Evaluator, Stack
from ...kernel.sorts import BOOL, REAL
from ...kernel.terms import Num, Op, Term, Var, op, rebuild, replace
from ...kernel.worlds import World
from ..approximation import Compiled, Functions, compiler, functions_of
from .quotients import fraction
from .relevance import comparison, is_leaf, leaves, leaves_of

Point = dict[Term, Any]
_POINTS, _STARTS, _REPAIRS, _MOVES = 15, 20, 24, 8
_ALL_REPAIRS = 72  # before a first point is found; twice as many in all
_DRAW_BITS, _TRIES = 8, 12
_DOMAINS = {"log": "gt", "sqrt": "ge", "div": "ne"}
_ANY = Var("?any")
_SPREADS = (4, 4, 12, 4, 200)  # how far, in powers of e, the values of a point range
_NO_VALUE = (ArithmeticError, ValueError, KeyError)
_ROUND_VALUES = (0.0, 1.0, 1.0, 2.0, 3.0, -1.0, 0.5)


def _exp(x: float) -> float:
    return math.inf if x > 700 else math.exp(x)


def _power(base: float, exponent: float) -> float:
    return math.inf if base > 0 and exponent * math.log(base) > 700 else math.pow(base, exponent)


def _special(term: Term) -> Compiled | None:
    """Leaves, and the connectives, which skip a part that may be undefined."""
    match term:
        case Num(value):
            number = float(arb(fmpq(value.numerator, value.denominator)))
            return lambda _: number
        case _ if is_leaf(term):
            return operator.itemgetter(term)
        case Op("and" | "or" as name, args):
            parts, join = [_compiled(arg) for arg in args], all if name == "and" else any
            return lambda point: join(part(point) for part in parts)
        case Op("implies" | "ite", args):
            test, then, otherwise = map(_compiled, (*args, TRUE)[:3])
            return lambda point: then(point) if test(point) else otherwise(point)
    return None


_OWN: Functions = {"pow": _power, "exp": _exp, "min": min, "max": max, "not": operator.not_}
_compiled = compiler(functions_of(math, _OWN | {"int": lambda x: x % 1 == 0}), _special)


def estimate(term: Term, point: Point) -> Any:
    """The value in floating point, or None where there is none."""
    try:
        value = _compiled(term)(point)
    except _NO_VALUE:
        return None
    return value if value == value else None


class Valuation(Evaluator):
    """Rigorous evaluation in which any term, not only a variable, may be given a value."""

    def __init__(self, values: Mapping[Term, Any]) -> None:
        super().__init__(World())
        self._given = values

    def value(self, term: Term, stack: Stack = ()) -> Any:
        return self._given[term] if term in self._given else super().value(term, stack)

    def number(self, term: Term) -> Any:
        try:
            with ctx.workprec(PRECISIONS[0]):
                return self.value(term)
        except Undecided:
            return None

    def breaks(self, goal: Term, facts: tuple[Term, ...]) -> bool:
        with ctx.workprec(PRECISIONS[0]):
            return self.truth(goal) is False and all(self.truth(fact) for fact in facts)


@lru_cache(maxsize=1 << 12)
def constant_value(term: Term) -> Any:
    """The exact or enclosed value of a term without variables, or None."""
    return None if term.free else Valuation({}).number(term)


def exact_value(term: Term) -> Fraction | None:
    return fraction(value) if isinstance(value := constant_value(term), fmpq) else None


def exactly_at(point: Point) -> Valuation:
    unknown = {leaf: x for leaf, x in point.items() if constant_value(leaf) is None}
    return Valuation(
        {leaf: x if isinstance(x, bool) else fmpq(*x.as_integer_ratio()) for leaf, x in unknown.items()}
    )


def is_falsified(goal: Term, facts: tuple[Term, ...]) -> bool:
    """Whether the goal surely fails at a point where the facts hold, so that no proof exists."""
    return any(_fails_at(point, goal, facts) for point in _sampler(facts, leaves_of((*facts, goal))))


def _fails_at(point: Point, goal: Term, facts: tuple[Term, ...]) -> bool:
    if (truth := estimate(goal, point)) is None:
        truth = estimate(goal := _made_total(goal), point)
    return truth is False and exactly_at(point).breaks(goal, facts)


@lru_cache(maxsize=1 << 12)
def _made_total(term: Term) -> Term:
    """With a value for each logarithm, root and quotient that has none. A proof must hold for any."""
    if is_leaf(term):
        return term
    whole = rebuild(term, tuple(map(_made_total, term.children)))
    if isinstance(whole, Op) and whole.name in _DOMAINS:
        return op("ite", op(_DOMAINS[whole.name], whole.args[-1], 0), whole, -1)
    return whole


def sample_points(facts: tuple[Term, ...], unknowns: tuple[Term, ...]) -> tuple[Point, ...]:
    return tuple(_sampler(facts, unknowns))


class _Fact(NamedTuple):
    """A fact with what the sampler asks of it again and again."""

    formula: Term
    movable: list[Term]
    alone: list[Term]  # the movable unknowns that are one whole side
    sides: tuple[str, Term, Term] | None


class _Sampler:
    """Draws each unknown within its plain bounds, then repairs one failing fact after another."""

    def __init__(self, facts: tuple[Term, ...], unknowns: tuple[Term, ...]) -> None:
        self._random, self._spread = Random(0), _SPREADS[0]
        constants = {x: value for x in unknowns if (value := constant_value(x)) is not None}
        self._fixed = {x: c if isinstance(c, bool) else float(arb(c)) for x, c in constants.items()}
        self._free = [x for x in unknowns if x not in constants]
        self._whole = {x for x in self._free if x.type != BOOL and is_integer(x) in facts}
        self._own: dict[Term, list[Term]] = {x: [] for x in self._free}  # the facts about one unknown alone
        self._facts = [self._note(fact) for fact in facts]
        self._ranges = {
            x: _range(frozenset([_of_any(fact, x) for fact in own]))
            for x, own in self._own.items()
            if x.type != BOOL
        }
        self._touched: dict[Term, list[int]] = {x: [] for x in self._free}  # the facts about each unknown
        for place, fact in enumerate(self._facts):
            for unknown in fact.movable:
                self._touched[unknown].append(place)
        self._found: list[Point] = []
        self._starts, self._repairs = 0, 0

    def __iter__(self) -> Iterator[Point]:
        """Each point is looked for when it is first wanted."""
        for count in range(_POINTS):
            while count == len(self._found):
                if self._starts == _STARTS or self._repairs >= _ALL_REPAIRS * (2 if count else 1):
                    return
                self._spread, self._starts = _SPREADS[self._starts % len(_SPREADS)], self._starts + 1
                if (point := self._find()) is not None:
                    self._found.append(point)
            yield self._found[count]

    def _note(self, fact: Term) -> _Fact:
        sides, movable = comparison(fact), [x for x in leaves(fact) if x in self._own]
        if movable and len(leaves(fact)) == 1:
            self._own[movable[0]].append(fact)
        return _Fact(fact, movable, [x for x in sides[1:] if x in movable] if sides else [], sides)

    def _find(self) -> Point | None:
        point = self._fixed | {unknown: self._draw(unknown) for unknown in self._free}
        doubted = set(range(len(self._facts)))
        for _ in range(_REPAIRS):
            for place in sorted(doubted):
                if not estimate(self._facts[place].formula, point):
                    break
                doubted.remove(place)
            else:
                return point
            if not self._facts[place].movable:
                break
            self._repairs += 1
            doubted.update(self._touched[self._repair(self._facts[place], point)])
        return None

    def _repair(self, fact: _Fact, point: Point) -> Term:
        """Returns the unknown that it has moved."""
        for attempt in range(1, _MOVES + 1):
            unknown = self._random.choice(fact.movable)
            if attempt == 1 and fact.sides:
                unknown = self._random.choice(fact.alone or fact.movable)
            moved = self._solve(fact.sides, unknown, point) if fact.sides and unknown in fact.alone else None
            before, point[unknown] = point[unknown], self._draw(unknown) if moved is None else moved
            if attempt == _MOVES or all(estimate(f, point) for f in (fact.formula, *self._own[unknown])):
                break
            point[unknown] = before
        return unknown

    def _solve(self, sides: tuple[str, Term, Term], unknown: Term, point: Point) -> float | None:
        """A value at or beyond the bound, where the unknown is one of the sides."""
        name, left, right = sides
        bound = estimate(right if left == unknown else left, point)
        if bound is None or not abs(bound) < 1e300:
            return None
        direction = 0 if name == "eq" else 1 if (name in ("gt", "ge")) == (left == unknown) else -1
        step = self._random.choice((0, 2**-10, 0.1, 0.7)) * (abs(bound) or 1)
        value = float(bound + direction * step)
        if unknown in self._whole:
            return float(math.ceil(value) if direction > 0 else math.floor(value))
        return value

    def _draw(self, unknown: Term) -> Any:
        choice = self._random.getrandbits(_DRAW_BITS)
        return choice % 2 == 0 if unknown.type == BOOL else self._ranges[unknown].value(self._spread, choice)


_sampler = lru_cache(maxsize=1024)(_Sampler)


class _Range:
    """Numbers that meet some facts about `_ANY`. Most problems ask for the same few kinds."""

    def __init__(self, facts: frozenset[Term]) -> None:
        self._facts, self._is_whole = facts, is_integer(_ANY) in facts
        self._drawn: dict[tuple[int, int], float] = {}

    def value(self, spread: int, choice: int) -> float:
        if (value := self._drawn.get((spread, choice))) is None:
            value = self._drawn[spread, choice] = self._draw(spread, Random(choice << 8 | spread))
        return value

    def _draw(self, spread: int, random: Random) -> float:
        for _ in range(_TRIES):
            kind = random.random()
            value = random.random() if kind < 0.4 else math.exp(random.uniform(-spread, spread + 1))
            value = random.choice(_ROUND_VALUES) if kind > 0.8 else value * random.choice((1, 1, -1))
            value = float(round(value)) if self._is_whole else value
            if all(estimate(fact, {_ANY: value}) for fact in self._facts):
                break
        return value


_range = lru_cache(maxsize=1024)(_Range)


@lru_cache(maxsize=4096)
def _of_any(fact: Term, unknown: Term) -> Term:
    return replace(fact, {unknown: _ANY}) if unknown.type == REAL else TRUE
