"""Terms in floating point, in many candidate worlds at once. Nothing here is trusted.

The last axis of an array runs through the candidates, and each bound variable has an axis before it.
A function is a Python function, and a point is its number.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache, reduce
from math import comb, prod
from typing import Any

import numpy as np

from ....kernel.build import COMPARISONS, TRUE, conjuncts, range_ends
from ....kernel.evaluate import places_read
from ....kernel.sorts import BINDERS, BOOL, REAL, Type, function_type
from ....kernel.terms import App, Bound, Def, Lam, Num, Op, Term, Var, shift
from ....language.model.kinds import SEQUENCE
from ....language.model.setting import HYPOTHESIS, POINT, SAMPLE, H
from ....language.operators import OPPOSITE
from ...shapes import is_op
from ..estimates import Unsupported
from ..worlds.array_estimates import FUNCTIONS, Array, compare, count_vectors, on_axis

Value = Any
Stack = tuple[Value, ...]
FAR = 1e6  # the margin of what holds, or fails, whatever the numbers are
OVERHEAD = 900  # what one operation on arrays costs beside its entries, counted in entries
_TIE = 1e-9
# Where a quantifier over all numbers is tried. Within many other cases, only the first few are.
_PROBES = np.array(
    [0, 1, -1, 0.5, 2, -2, 0.25, 10, -0.5, 0.75, 1.5, 3, 4, -4, -10, 0.1, -0.1, 1e-3, -1e-3, 6]
)
_FEW_PROBES = 8


class TooLarge(Exception):
    """The sizes are beyond what the kernel could go through."""


class NeedsOrder(Exception):
    """The order of the draws matters."""


@dataclass(frozen=True)
class Row:
    """A hypothesis, by its number."""

    index: Array
    predict: Callable[[Array, Array], Array]

    def __call__(self, point: Array) -> Array:
        return self.predict(self.index, point)


@dataclass(frozen=True)
class Listed:
    """A set of numbers or vectors. A member may be listed twice."""

    count: int
    member: Callable[[Array], Value]


@dataclass(frozen=True)
class Law:
    count: int
    outcome: Callable[[Array], Value]
    weight: Callable[[Array], Array]


@dataclass(frozen=True)
class Draws:
    source: Callable[[Value], Law]
    size: int


@dataclass(frozen=True, eq=False)
class Place:
    """As in the kernel: the indices at which a bag holds the outcome of this number."""

    bag: Bag | None
    pick: Array


@dataclass(frozen=True, eq=False)
class Bag:
    source: Law
    size: int
    times: Callable[[Array], Array]

    def __call__(self, place: Value) -> Value:
        if self.source.count == 1:
            return self.source.outcome(np.int64(0))
        if not isinstance(place, Place) or place.bag is not self:
            raise NeedsOrder
        return self.source.outcome(place.pick)


@dataclass(frozen=True)
class Domain:
    """What the things of a world are."""

    points: int
    rows: int
    places: range  # at which sequences are told apart
    reach: int  # the length of the samples that a quantifier goes through
    is_ordered: bool
    largest: int  # the most cases, for one candidate


def number(value: Value) -> Array:
    if isinstance(value, Place):
        raise NeedsOrder
    return value


def index_of(place: Value, first: int, count: int) -> Array:
    found = np.minimum(np.maximum(number(place) - first, 0), count - 1)
    return np.asarray(np.where(found == found, found, 0), dtype=int)


def either(condition: Array, then: Value, otherwise: Value) -> Value:
    match then:
        case tuple():
            return tuple(either(condition, a, b) for a, b in zip(then, otherwise, strict=True))
        case Row(index, predict) if isinstance(otherwise, Row):
            return Row(np.where(condition, index, otherwise.index), predict)
        case Law() if then.count == otherwise.count:
            parts = either(condition, (then.outcome, then.weight), (otherwise.outcome, otherwise.weight))
            return Law(then.count, *parts)
        case Law() | Draws() | Listed():
            raise Unsupported
    if callable(then):
        return lambda x: either(condition, then(x), otherwise(x))
    return np.where(condition, number(then), number(otherwise))


class Arrays:
    def __init__(self, domain: Domain, variable: Callable[[Arrays, Var], Value]) -> None:
        self.domain, self._variable = domain, variable
        self.entries = self.operations = 0
        self._known: dict[object, tuple[Value, Stack]] = {}
        self._open: list[int] = []  # the lengths of the axes in use

    @property
    def work(self) -> int:
        return self.entries + OVERHEAD * self.operations

    def margin(self, formula: Term, wanted: bool = True, scale: str = "", stack: Stack = ()) -> Array:
        """Above 0 where the formula has the wanted truth. The scale may be "exact" or "relative"."""
        match formula:
            case Op("not", (inner,)):
                return self.margin(inner, not wanted, scale, stack)
            case Op("and" | "or" as name, args) if args:
                join = np.minimum if (name == "and") == wanted else np.maximum
                return reduce(join, (self.margin(arg, wanted, scale, stack) for arg in args))
            case Op("implies", (condition, consequence)):
                inner = self.margin(consequence, wanted, scale, stack)
                return np.where(self.value(condition, stack), inner, FAR if wanted else -FAR)
            case Op("forall" | "exists" as name, (Lam() as predicate,)):
                guard, body = _guarded(name, predicate)
                with self._cases(predicate, guard, stack) as (x, times):
                    inner = self.margin(body, wanted, scale, (x, *stack))
                    if (name == "forall") == wanted:
                        return self._fold(np.min, np.where(times, inner, FAR))
                    return self._fold(np.max, np.where(times, inner, -FAR))
            case Op(name, (a, b)) if name in COMPARISONS and a.type == REAL:
                sides = number(self.value(a, stack)), number(self.value(b, stack))
                of_chances = any(map(_is_chance, (a, b)))
                return self._count(_margin(name if wanted else OPPOSITE[name], *sides, scale, of_chances))
        return np.where(self.value(formula, stack) == wanted, 1.0, -1.0)

    def value(self, term: Term, stack: Stack = ()) -> Value:
        if type(term) is Bound:
            return stack[term.index]
        if term.loose and not (term.type == HYPOTHESIS or is_op(term, *BINDERS)):
            return self._compute(term, stack)
        used = tuple(stack[index] for index, _ in term.loose)
        if (key := (term, *map(id, used))) not in self._known:
            outer = self._open
            self._open = outer if used else []
            self._known[key] = self._compute(term, stack), used
            self._open = outer
        return self._known[key][0]

    def least_row(self, members: Callable[[Row], Array], score: Callable[[Row], Array], of: Row) -> Row:
        """The first member with the least score."""
        with self._axis(self.domain.rows) as index:
            row = Row(index, of.predict)
            scores = np.where(members(row), score(row) + _TIE * index, np.inf)
            return Row(self._fold(np.argmin, scores), of.predict)

    def _count(self, result: Array) -> Array:
        self.operations += 1
        self.entries += getattr(result, "size", 1)
        return result

    def _compute(self, term: Term, stack: Stack) -> Value:
        match term:
            case Op("ite", args):
                return self._count(either(*[self.value(arg, stack) for arg in args]))
            case Op(name, args) if name in FUNCTIONS:
                return self._count(FUNCTIONS[name](*[number(self.value(arg, stack)) for arg in args]))
            case Op(name, args):
                return self._operate(term, stack)
            case Num(value) if max(value.numerator.bit_length(), value.denominator.bit_length()) < 1000:
                return np.float64(value)
            case App(function, argument):
                f, x = self.value(function, stack), self.value(argument, stack)
                self.operations += 1
                return self._count(self._has(f, x, argument.type) if isinstance(f, Listed) else f(x))
            case Lam(_, body):
                return lambda x: self.value(body, (x, *stack))
            case Def(_, body):
                return self.value(body)
            case Var():
                return self._variable(self, term)
        raise Unsupported

    def _operate(self, term: Op, stack: Stack) -> Value:
        def value(index: int) -> Value:
            return self.value(term.args[index], stack)

        match name := term.name, term.args:
            case "eq" | "ne", (left, _):
                return self._count(self._equal(value(0), value(1), left.type) == (name == "eq"))
            case "lt" | "le" | "gt" | "ge", _:
                self.operations += 1
                return self._count(compare(name, number(value(0)), number(value(1))))
            case "pair", _:
                return value(0), value(1)
            case "fst" | "snd", _:
                return value(0)[name == "snd"]
            # A world is finite, and an outcome is only ever taken from its distribution.
            case "finite" | "integrable" | "bounded" | "measurable" | "carrier" | "vc_finite", _:
                return np.True_
            case "coin", _:
                p, sides = number(value(0)), (value(1), value(2))
                p = np.where((p >= 0) & (p <= 1), p, np.nan)
                return Law(2, lambda j: either(j == 0, *sides), lambda j: np.where(j == 0, p, 1 - p))
            case "iid", _ if isinstance(law := value(0), Law):
                return Draws(lambda _: law, _whole(value(1)))
            case "draws", _:
                return Draws(value(0), _whole(value(1)))
            case "prob" | "mean", (_, Lam(_, body)):
                law = self._law(value(0), body, stack)
                with self._axis(law.count) as index:
                    weights, inner = law.weight(index), number(self.value(body, (law.outcome(index), *stack)))
                    return self._fold(np.sum, np.where(weights == 0, 0, weights * inner))
            case "forall" | "exists", (Lam() as predicate,):
                guard, body = _guarded(name, predicate)
                with self._cases(predicate, guard, stack) as (x, times):
                    inner = np.where(times, self.value(body, (x, *stack)), name == "forall")
                    return self._fold(np.all if name == "forall" else np.any, inner)
            case "card", (members,):
                return self._gather("sum", members, Lam(members.type.args[0], Num(1), "x"), stack)
            case "sum" | "prod" | "inf" | "least", (members, Lam() as function):
                return self._gather(name, members, function, stack)
            case "growth" | "vc", (family, *_) if family == H:
                return self.value(Var(name, SEQUENCE))(value(-1))
        raise Unsupported

    def _gather(self, name: str, members: Term, function: Lam, stack: Stack) -> Array:
        with self._cases(function, _membership(members), stack) as (x, times):
            inner = number(self.value(function.body, (x, *stack)))
            if name == "sum":
                return self._fold(np.sum, np.where(times, times * inner, 0))
            if name == "prod":
                return self._fold(np.prod, inner**times)
            least = self._fold(np.min, np.where(times, inner, np.inf))
            return np.where(least == np.inf, np.nan, least)

    @contextmanager
    def _axis(self, length: int) -> Iterator[Array]:
        if prod(self._open) * length > self.domain.largest or len(self._open) > 20:
            raise TooLarge
        self._open.append(length)
        yield on_axis(np.arange(length), len(self._open))
        self._open.pop()

    def _fold(self, join: Callable[..., Array], cases: Array) -> Array:
        """Over the innermost axis."""
        self.operations += 3
        missing = len(self._open) + 1 - cases.ndim
        if missing or len(cases) != self._open[-1]:
            cases = np.broadcast_to(cases, (self._open[-1], *((1,) * missing + cases.shape)[1:]))
        return join(self._count(cases), axis=0)

    @contextmanager
    def _cases(self, user: Lam, guard: Term, stack: Stack) -> Iterator[tuple[Value, Array]]:
        """The values of the bound variable along a new axis, and how many times each meets the guard."""
        inner, kind = (None, *stack), user.parameter
        if (ends := _ends(guard)) is not None:
            low, high = (number(self.value(end, inner)) for end in ends)
            bags = [bag for index, _ in sorted(user.loose) if isinstance(bag := stack[index], Bag)]
            for bag in sorted(bags, key=lambda bag: bag.source.count == 1):
                if np.all(low == 1) and np.all(high == bag.size):
                    with self._axis(bag.source.count) as pick:
                        yield Place(bag, pick), bag.times(pick)
                    return
        law = self._covering(kind, guard, inner)
        with self._axis(law.count) as index:
            x, can_occur = law.outcome(index), law.weight(index) > 0
            if ends is None:
                yield x, can_occur & self.value(guard, (x, *stack))
            else:
                yield x, (low <= x) & (x <= high)

    def _covering(self, kind: Type, guard: Term, inner: Stack) -> Law:
        parts = conjuncts(guard)
        if (ends := _ends(Op("and", tuple(parts[:3])))) is not None:
            low, high = (number(self.value(end, inner)) for end in ends)
            first, last = np.ceil(np.min(low)), np.floor(np.max(high))
            if not np.isfinite(first + last):
                raise Unsupported
            return _evenly(max(1, int(last - first) + 1), lambda j: first + j)
        for part in parts:
            match part:
                case App(members, Bound(0)) if _is_outer(members):
                    if isinstance(listed := self.value(members, inner), Listed):
                        return self._distinct(listed, kind)
                case Op("carrier", (law, Bound(0))) if _is_outer(law):
                    return self._law(self.value(law, inner), None, inner)
                case Op("or" | "eq") if (options := _options(part)) is not None:
                    values = [self.value(option, inner) for option in options]
                    return self._distinct(Listed(len(values), lambda j: _nth(values, j)), kind)  # noqa: B023
        return self._all(kind)

    def _all(self, kind: Type) -> Law:
        domain = self.domain
        if kind == POINT:
            return _evenly(domain.points, lambda j: j)
        if kind == BOOL:
            return _evenly(2, lambda j: j == 1)
        if kind == REAL:
            return _evenly(len(_PROBES) if prod(self._open) < 15 else _FEW_PROBES, lambda j: _PROBES[j])
        if kind == HYPOTHESIS:
            return _evenly(domain.rows, lambda j: Row(j, self.value(Var("", kind)).predict))
        if kind == H.type:
            return _evenly(2**domain.rows, lambda j: lambda h: (j >> row_number(h)) % 2 == 1)
        if kind.name == "Pair":
            a, b = map(self._all, kind.args)
            return _evenly(a.count * b.count, lambda j: (a.outcome(j // b.count), b.outcome(j % b.count)))
        if kind == SAMPLE:
            return self._in_order(Draws(lambda _: self._all(kind.args[1]), domain.reach))
        if kind == function_type(REAL, POINT):
            return self._in_order(Draws(lambda _: self._all(POINT), domain.places[-1]))
        if kind == SEQUENCE:
            return self._in_order(Draws(lambda _: _evenly(3, lambda j: j - 1.0), domain.places[-1]))
        raise Unsupported

    def _distinct(self, listed: Listed, kind: Type) -> Law:
        def is_first(index: Array) -> Array:
            with self._axis(listed.count) as other:
                is_same = self._equal(listed.member(index), listed.member(other), kind)
                return ~self._fold(np.any, is_same & (other < index))

        return Law(listed.count, listed.member, is_first)

    def _has(self, listed: Listed, x: Value, kind: Type) -> Array:
        with self._axis(listed.count) as index:
            return self._fold(np.any, self._equal(listed.member(index), x, kind))

    def _equal(self, a: Value, b: Value, kind: Type) -> Array:
        if kind == REAL:
            return compare("eq", number(a), number(b))
        if kind in (BOOL, POINT):
            return np.equal(a, b)
        if kind.name == "Pair":
            return self._equal(a[0], b[0], kind.args[0]) & self._equal(a[1], b[1], kind.args[1])
        if kind == HYPOTHESIS:
            return np.equal(row_number(a), row_number(b))
        if isinstance(a, Listed) and callable(b):  # as when it is said not to be empty
            with self._axis(a.count) as index:
                return self._fold(np.all, b(a.member(index)))
        if kind.name != "Fun" or kind.args[0] != REAL or kind.args[1] == BOOL:
            raise Unsupported
        with self._axis(len(self.domain.places)) as index:
            place = index + float(self.domain.places[0])
            return self._fold(np.all, self._equal(a(place), b(place), kind.args[1]))

    def _law(self, law: Law | Draws, body: Term | None, stack: Stack) -> Law:
        """With the shortcuts that the kernel takes."""
        if isinstance(law, Law):
            return law
        place, *others = (body is not None and places_read(body, 0)) or [None]
        if place is not None and not others:
            one = law.source(self.value(place, stack))
            return Law(one.count, lambda j: lambda _: one.outcome(j), one.weight)
        return self._in_order(law) if self.domain.is_ordered else self._in_bags(law)

    def _in_order(self, draws: Draws) -> Law:
        count, size = draws.source(np.float64(1)).count, draws.size
        if count**size > self.domain.largest:
            raise TooLarge

        def pick(index: Array, place: Value) -> Array:
            return index // count ** index_of(place, 1, max(size, 1)) % count

        def weight(index: Array) -> Array:
            with self._axis(max(size, 1)) as place:
                chances = draws.source(place + 1.0).weight(pick(index, place + 1))
                return self._fold(np.prod, np.where(place < size, chances, 1))

        return Law(count**size, lambda j: lambda i: draws.source(i).outcome(pick(j, i)), weight)

    def _in_bags(self, draws: Draws) -> Law:
        source, size = draws.source(Place(None, 0)), draws.size
        if comb(size + source.count - 1, size) > self.domain.largest:
            raise TooLarge
        counts, orders = count_vectors(source.count, size)

        def weight(index: Array) -> Array:
            with self._axis(source.count) as pick:
                logarithms = counts[index, pick] * np.log(np.maximum(source.weight(pick), 1e-300))
                found = np.exp(orders[index] + self._fold(np.sum, logarithms))
                return np.where(found < 1e-280, 0, found)

        return Law(len(counts), lambda j: Bag(source, size, lambda pick: counts[j, pick]), weight)


def row_number(hypothesis: Value) -> Array:
    if not isinstance(hypothesis, Row):
        raise Unsupported
    return hypothesis.index


def _evenly(count: int, outcome: Callable[[Array], Value]) -> Law:
    return Law(count, outcome, lambda _: np.float64(1))


def _nth(values: list[Value], index: Array) -> Value:
    return reduce(lambda rest, j: either(index == j, values[j], rest), range(1, len(values)), values[0])


def _whole(size: Value) -> int:
    first = np.ravel(number(size))[0]
    if not (np.all(size == first) and first >= 0 and first % 1 == 0):
        raise Unsupported
    return int(first)


def _is_outer(term: Term) -> bool:
    return all(index for index, _ in term.loose)


@lru_cache(maxsize=1024)
def _ends(guard: Term) -> tuple[Term, Term] | None:
    ends = range_ends(Bound(0, REAL), guard)
    return ends if ends and all(map(_is_outer, ends)) else None


@lru_cache(maxsize=1024)
def _membership(members: Term) -> Term:
    return members.body if isinstance(members, Lam) else shift(members, 1)(Bound(0, members.type.args[0]))


def _options(guard: Op) -> list[Term] | None:
    """The members, if the guard lists them."""
    options = guard.args if guard.name == "or" else (guard,)
    found = [o.args[1] for o in options if is_op(o, "eq") and o.args[0] == Bound(0, o.args[0].type)]
    return found if found and len(found) == len(options) and all(map(_is_outer, found)) else None


def _guarded(quantifier: str, predicate: Lam) -> tuple[Term, Term]:
    match predicate.body:
        case Op("implies", (guard, body)) if quantifier == "forall":
            return guard, body
        case Op("and", (guard, *rest)) if quantifier == "exists" and rest:
            is_range = _ends(whole := Op("and", (guard, *rest[:2]))) is not None
            return (whole, Op("and", tuple(rest[2:]))) if is_range else (guard, Op("and", tuple(rest)))
    return TRUE, predicate.body


def _is_chance(term: Term) -> bool:
    return is_op(term, "prob") or (is_op(term, "mean") and _is_chance(term.args[1].children[0]))


def _margin(relation: str, a: Array, b: Array, scale: str, of_chances: bool) -> Array:
    gap, size = (b - a if relation in ("lt", "le") else a - b), np.abs(a) + np.abs(b)
    if scale == "relative":
        # Where nothing cancels, even tiny probabilities are told apart.
        gap = gap / (size + np.where(of_chances & (np.minimum(a, b) > 0), 1e-250, 1e-3))
        if of_chances:
            # Tail bounds differ in their exponents, and all of them are tight near 1.
            exponents = np.abs(np.log(np.maximum(a, 1e-300))), np.abs(np.log(np.maximum(b, 1e-300)))
            apart = np.abs(np.log(np.maximum(a, 1e-300) / np.maximum(b, 1e-300))) / (sum(exponents) + 1e-9)
            gap = np.where(np.abs(gap) > _TIE, (gap + np.sign(gap) * apart) / 2, gap)
    tie = 0 if scale == "exact" else _TIE * (1 if scale else 1 + size)
    gap = {"eq": -1, "ne": 1}[relation] * np.abs(gap) if relation in ("eq", "ne") else gap
    found = gap + tie if relation in ("le", "ge", "eq") else gap - tie
    return np.where(found == found, found, -FAR)
