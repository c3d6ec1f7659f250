"""Evaluation at a point or in a finite world. It has three outcomes: true, false and cannot tell."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache, partial, reduce
from itertools import combinations
from typing import Any

from flint import arb, ctx, fmpq, fmpq_mat

from . import traces
from .arithmetic import Undecided, equal, whole
from .build import conjuncts, range_ends
from .functions import FUNCTIONS, calculate
from .sorts import BOOL, REAL, Type
from .terms import App, Bound, Def, Lam, Num, Op, Term, shift
from .worlds import (
    MAX_CASES,
    Bag,
    Distribution,
    Draws,
    FiniteSet,
    LargeClass,
    Member,
    OrderedSample,
    Place,
    Table,
    World,
    is_comparable,
)

PRECISIONS = (128, 1024, 16384)
Stack = tuple[Any, ...]  # the values of the bound variables, innermost first


@dataclass(frozen=True, eq=False)
class Closure:
    body: Term
    stack: Stack
    at_numbers: dict[fmpq, Any] = field(default_factory=dict)  # or a recursion would take exponential time


class Evaluator:
    """Values of terms in one world, at Arb's current precision. What it cannot tell raises `Undecided`."""

    def __init__(self, world: World) -> None:
        self.world = world
        self._known: dict[Any, Any] = dict(world.values)

    def truth(self, formula: Term) -> bool | None:
        try:
            return self.value(formula) is True
        except (Undecided, RecursionError):
            return None

    def value(self, term: Term, stack: Stack = ()) -> Any:
        if type(term) is Bound:
            return stack[term.index]
        key: Any = term
        if term.loose:
            if not isinstance(term, Op) or term.name not in (
                "sum",
                "prod",
                "rec",
                "prob",
                "mean",
                "least",
                "inf",
            ):
                return self._compute(term, stack)
            key = (term, *(stack[index] for index, _ in term.loose))
            if not all(map(_is_hashable, key[1:])):
                return self._compute(term, stack)
        if key not in self._known:
            self._known[key] = self._compute(term, stack)
        return self._known[key]

    def _compute(self, term: Term, stack: Stack) -> Any:
        match term:
            case Op(name, args) if name in FUNCTIONS:
                return calculate(name, *[self.value(arg, stack) for arg in args])
            case Op(name, args):
                return self._operate(name, args, stack)
            case Num(value):
                return fmpq(value.numerator, value.denominator)
            case App(function, argument):
                return self.apply(self.value(function, stack), self.value(argument, stack))
            case Lam(parameter, body) if parameter.is_variable:
                return Table(tuple(self.value(body, (x, *stack)) for x in self.world.elements(parameter)))
            case Lam(_, body):
                return Closure(body, stack)
            case Def(_, body):
                return self.value(body)
        raise Undecided

    def apply(self, function: Any, argument: Any) -> Any:
        match function:
            case Closure(body, stack, known) if type(argument) is fmpq:
                if argument not in known:
                    known[argument] = self.value(body, (argument, *stack))
                return known[argument]
            case Closure(body, stack):
                return self.value(body, (argument, *stack))
            case Table(outputs) | Member(outputs):
                return outputs[argument]
            case LargeClass() if isinstance(argument, Member):
                return True
            case FiniteSet(members):
                return _any(partial(same, member, argument) for member in members)
            case Bag() if isinstance(argument, Place) and argument.bag is function:
                return argument.outcome
            case Bag(size, ((outcome, _),)) if _is_within(argument, size):  # it has one ordering
                return outcome
            case OrderedSample(draws) if 1 <= whole(argument) <= len(draws):
                return draws[whole(argument) - 1]
        raise Undecided

    def _operate(self, name: str, args: tuple[Term, ...], stack: Stack) -> Any:
        def value(index: int) -> Any:
            return self.value(args[index], stack)

        match name, args:
            case "not", _:
                return not value(0)
            case "or", _:
                return _any(partial(self.value, arg, stack) for arg in args)
            case "and", _:
                return not _any(partial(self._fails, arg, stack) for arg in args)
            case "implies", _:
                return _any([partial(self._fails, args[0], stack), partial(value, 1)])
            case "ite", _:
                return value(1 if value(0) else 2)
            case "eq" | "ne", _:
                return self._equal(value(0), value(1), args[0].type) == (name == "eq")
            case "pair", _:
                return value(0), value(1)
            case "fst" | "snd", _:
                return value(0)[name == "snd"]
            case "forall" | "exists", (Lam() as predicate,):
                return self._quantify(name == "forall", predicate, stack)
            case "finite" | "card", (members,):
                count = sum(times for _, times in self._members(members, stack, members))
                return name == "finite" or fmpq(count)
            case "sum", (members, Lam(_, body) as summand):
                return self._total(body, stack, self._members(members, stack, summand))
            case "prod", (members, Lam(_, body)):
                factors = [
                    (self.value(body, (x, *stack)), n) for x, n in self._members(members, stack, Num(0))
                ]
                return reduce(
                    partial(calculate, "mul"), (calculate("pow", y, fmpq(n)) for y, n in factors), fmpq(1)
                )
            case "rec", _ if 0 <= whole(value(3)) - whole(value(0)) <= MAX_CASES:
                member = value(1)
                for t in range(whole(value(0)), whole(value(3))):
                    member = self.apply(self.apply(value(2), fmpq(t)), member)
                return member
            case "invertible" | "inverse", _ if (size := whole(value(0))) > 0 and size**2 <= MAX_CASES:
                rows = [self.apply(value(1), fmpq(i + 1)) for i in range(size)]
                entries = [self.apply(row, fmpq(j + 1)) for row in rows for j in range(size)]
                if all(isinstance(entry, fmpq) for entry in entries):
                    matrix = fmpq_mat(size, size, entries)
                    if name == "invertible":
                        return matrix.det() != 0
                    if matrix.det() != 0:
                        return OrderedSample(
                            tuple(OrderedSample(tuple(row)) for row in matrix.inv().tolist())
                        )
            case "inf" | "least", (members, Lam(_, body) as function):
                values = [self.value(body, (x, *stack)) for x, _ in self._members(members, stack, function)]
                if values:
                    return reduce(partial(calculate, "min"), values)
            case "uniform", (members, _):
                # No user is named, so that each member is listed itself and none stands for several.
                listed = self._members(members, stack, Num(0))
                images = [self.apply(value(1), x) for x, _ in listed]
                if {times for _, times in listed} == {1} and all(map(_is_hashable, images)):
                    return Distribution(tuple((z, fmpq(n, len(images))) for z, n in Counter(images).items()))
            case "coin", _ if isinstance(p := value(0), fmpq) and 0 <= p <= 1:
                sides = tuple((value(side), chance) for side, chance in ((1, p), (2, 1 - p)) if chance > 0)
                if _is_hashable(sides):
                    return Distribution(sides)
            case "iid", _ if isinstance(value(0), Distribution) and whole(value(1)) >= 0:
                return Draws((value(0),), whole(value(1)))
            case "draws", _ if 0 <= (size := whole(value(1))) <= MAX_CASES:
                laws = tuple(self.apply(value(0), fmpq(i + 1)) for i in range(size))
                if all(isinstance(law, Distribution) for law in laws):
                    return Draws(laws[:1] if len(set(laws)) == 1 else laws, size)
            case "carrier", (_, outcome):
                return self._carries(value(0), value(1), outcome.type)
            case "prob", (_, Lam(_, body)):
                outcomes = self.outcomes_for(body, value(0), stack)
                return sum((p for z, p in outcomes if self.value(body, (z, *stack))), fmpq(0))
            case "mean" | "bounded" | "integrable", (_, Lam(_, body)):
                mean = self._total(body, stack, self.outcomes_for(body, value(0), stack))
                return name != "mean" or mean
            case "measurable", (function,) if not (kind := function.type.args[0]).is_concrete:
                # Every set of a world's points is measurable.
                return bool([self.apply(value(0), x) for x in self.world.elements(kind)])
            case "vc" | "vc_finite" | "growth" | "labelings" | "shatters", _:
                return self._of_class(name, args[0].type.args[0], *map(value, range(len(args))))
        raise Undecided

    def _equal(self, a: Any, b: Any, kind: Type) -> bool:
        if is_comparable(kind) or kind.name == "Dist":
            return same(a, b)
        if kind.name == "Pair":
            sides = zip(a, b, kind.args, strict=True)
            return not _any(partial(lambda *side: not self._equal(*side), *side) for side in sides)
        domain = kind.args[0]
        if kind.args[1] == BOOL:
            cases = [*self._covering(a, domain), *self._covering(b, domain)]
        elif domain == REAL:
            cases = [*self._support(a), *self._support(b)]
        else:
            cases = self.world.elements(domain)
        return not _any(partial(self._differ_at, x, a, b, kind.args[1]) for x in cases)

    def _support(self, vector: Any) -> list[fmpq]:
        """The places outside which a sequence is written to be 0."""
        match vector:
            case Closure(Op("ite", (guard, _, Num(0))), stack) if ends := _outer_range(guard, REAL):
                return [i for i, _ in self._indices(ends, (None, *stack), (), Num(0))]
        raise Undecided

    def _differ_at(self, x: Any, a: Any, b: Any, kind: Type) -> bool:
        return not self._equal(self.apply(a, x), self.apply(b, x), kind)

    def _of_class(self, name: str, kind: Type, family: Any, given: Any = None) -> Any:
        point, on_points = kind.args[0], name in ("labelings", "shatters")
        members = [*self._listed(family, kind), *[given] * on_points]
        points = self._distinct([x for member in members for x in self._listed(member, point)], point)
        if any(isinstance(x, Member) for x in points):  # each stands for many points
            raise Undecided
        rows = [sum(self.apply(member, x) << place for place, x in enumerate(points)) for member in members]
        if on_points:
            count = traces.labelings(rows[:-1], rows[-1])
            return fmpq(count) if name == "labelings" else count == 2 ** rows[-1].bit_count()
        if name == "growth" and whole(given) >= 0:
            return fmpq(traces.growth(rows, whole(given)))
        if name == "growth":
            raise Undecided
        return name == "vc_finite" or fmpq(traces.dimension(rows))

    def _fails(self, formula: Term, stack: Stack) -> bool:
        return not self.value(formula, stack)

    def _total(self, body: Term, stack: Stack, weighted: Iterable[tuple[Any, Any]]) -> Any:
        total = fmpq(0)
        for x, weight in weighted:
            total = calculate("add", total, calculate("mul", fmpq(weight), self.value(body, (x, *stack))))
        return total

    def _outcomes(self, distribution: Distribution | Draws) -> Iterable[tuple[Any, fmpq]]:
        if isinstance(distribution, Draws):
            return distribution.samples(self.world.ordered)
        return distribution.weights

    def outcomes_for(self, body: Term, law: Any, stack: Stack) -> Iterable[tuple[Any, fmpq]]:
        """Where only one of several draws is read, a constant sequence serves for each value of that one."""
        place, *others = (isinstance(law, Draws) and places_read(body, 0)) or [None]
        if place is not None and not others:
            with suppress(Undecided):
                if _is_within(index := self.value(place, stack), law.size):
                    source = law.source(1 if len(law.sources) == 1 else whole(index))
                    return [(Closure(Bound(1, REAL), (z,)), p) for z, p in source.weights]
        return self._outcomes(law)

    def _carries(self, law: Distribution | Draws, outcome: Any, kind: Type) -> bool:
        if isinstance(law, Distribution):
            return _any(partial(self._equal, z, outcome, kind) for z, _ in law.weights)
        if isinstance(outcome, Bag) and outcome.size == law.size and len(law.sources) == 1:
            return all(self._carries(law.sources[0], z, kind.args[1]) for z, _ in outcome.counts)
        places = range(1, law.size + 1)
        return all(self._carries(law.source(i), self.apply(outcome, fmpq(i)), kind.args[1]) for i in places)

    def _quantify(self, universal: bool, predicate: Lam, stack: Stack) -> bool:
        body, guard, kind = predicate.body, predicate.body, predicate.parameter
        if universal:
            guard = body.args[0] if isinstance(body, Op) and body.name == "implies" else Op("and", ())
        cases: Iterable[Any]
        match body:
            case Op(name, (first, rest)) if name == ("implies" if universal else "and") and (
                ends := _outer_range(first, kind)
            ):
                body, cases = rest, (i for i, _ in self._indices(ends, (None, *stack), stack, predicate))
            case _:
                try:
                    cases = self._candidates(guard, kind, stack)
                except Undecided:
                    if kind.name != "Fun" or kind.args[0] != REAL:
                        raise
                    cases = self.world.beginnings(kind.args[1])
        decisive = self._fails if universal else self.value
        return _any(partial(decisive, body, (x, *stack)) for x in cases) != universal

    def _members(self, members: Term, stack: Stack, user: Term) -> list[tuple[Any, int]]:
        """Each member of a finite set once, with the number of members that it stands for."""
        kind = members.type.args[0]
        found = self.value(members, stack)
        if isinstance(found, Closure) and (ends := _outer_range(found.body, kind)):
            return self._indices(ends, (None, *found.stack), stack, user)
        return [(x, x.copies if isinstance(x, Member) else 1) for x in self._listed(found, kind)]

    def _listed(self, members: Any, kind: Type) -> list[Any]:
        if isinstance(members, FiniteSet | LargeClass):
            return list(members.members)
        return self._distinct([x for x in self._covering(members, kind) if self.apply(members, x)], kind)

    def _covering(self, members: Any, kind: Type) -> list[Any]:
        """Values among which are all the members of a set."""
        if isinstance(members, FiniteSet | LargeClass):
            return list(members.members)
        if not isinstance(members, Closure):
            return self.world.elements(kind)
        cases = list(self._candidates(members.body, kind, members.stack))
        if any(isinstance(x, Bag | OrderedSample) for x in cases):
            raise Undecided
        return cases

    def _distinct(self, values: list[Any], kind: Type) -> list[Any]:
        distinct: list[Any] = []
        for x in values:
            if not any(self._equal(x, y, kind) for y in distinct):
                distinct.append(x)
        return distinct

    def _indices(self, ends: tuple[Term, Term], inner: Stack, stack: Stack, user: Term) -> list[Any]:
        low = whole(calculate("ceil", self.value(ends[0], inner)))
        high = whole(calculate("floor", self.value(ends[1], inner)))
        used = (stack[index] for index, _ in sorted(user.loose))
        if bags := [bag for bag in used if isinstance(bag, Bag) and (low, high) == (1, bag.size)]:
            bag = max(bags, key=lambda bag: len(bag.counts))
            return [(Place(bag, outcome), times) for outcome, times in bag.counts]
        if high - low > MAX_CASES:
            raise Undecided
        return [(fmpq(i), 1) for i in range(low, high + 1)]

    def _candidates(self, guard: Term, kind: Type, stack: Stack) -> Iterable[Any]:
        """Values of the innermost bound variable, among them all at which `guard` holds."""
        x, inner = Bound(0, kind), (None, *stack)
        for part in conjuncts(guard):
            match part:
                case App(members, element) if element == x and _is_outer(members):
                    with suppress(Undecided):
                        return self._covering(self.value(members, inner), kind)
                case Op("carrier", (distribution, element)) if element == x and _is_outer(distribution):
                    return (z for z, _ in self._outcomes(self.value(distribution, inner)))
                case Op("eq", (element, other)) if element == x and _is_outer(other):
                    return [self.value(other, inner)]
                case Op("or", options):
                    with suppress(Undecided):
                        return [y for option in options for y in self._candidates(option, kind, stack)]
                case Op("exists", (Lam(source, Op("and", (within, Op("eq", (Bound(1), image))))),)):
                    if all(index != 1 for index, _ in within.loose | image.loose):
                        sources = self._candidates(within, source, inner)
                        return [self.value(image, (y, *inner)) for y in sources]
                case Op("forall", (Lam(member, Op("implies", (App(Bound(1), Bound(0)), within))),)):
                    is_listable = is_comparable(member) and not member.is_variable
                    if is_listable and (1, kind) not in within.loose and self.world.large_class is None:
                        return _subsets(self._listed(Closure(within, inner), member))
        if (ends := _outer_range(Op("and", tuple(conjuncts(guard)[:3])), kind)) is not None:
            return [i for i, _ in self._indices(ends, inner, (), Num(0))]
        return self.world.elements(kind)


def _subsets(members: list[Any]) -> list[FiniteSet]:
    if 2 ** len(members) > MAX_CASES:
        raise Undecided
    return [FiniteSet(part) for size in range(len(members) + 1) for part in combinations(members, size)]


@lru_cache(maxsize=1024)
def places_read(term: Term, index: int) -> frozenset[Term | None]:
    """Where the sequence that is bound at this index is read, as terms from outside its λ.

    None stands for any other use of it.
    """
    if all(other != index for other, _ in term.loose):
        return frozenset()
    match term:
        case App(Bound(head), place) if head == index and all(other > index for other, _ in place.loose):
            return frozenset([shift(place, -index - 1)])
        case Bound():
            return frozenset([None])
    inner = index + isinstance(term, Lam)
    return frozenset().union(*(places_read(child, inner) for child in term.children))


def _is_within(place: Any, size: int) -> bool:
    return place.bag.size <= size if isinstance(place, Place) else 1 <= whole(place) <= size


def _is_outer(term: Term) -> bool:
    return all(index for index, _ in term.loose)


@lru_cache(maxsize=1024)
def _outer_range(guard: Term, kind: Type) -> tuple[Term, Term] | None:
    ends = range_ends(Bound(0, kind), guard)
    return ends if ends and all(map(_is_outer, ends)) else None


def _is_hashable(value: Any) -> bool:
    match value:
        case tuple(parts) | Table(parts) | FiniteSet(parts):
            return all(map(_is_hashable, parts))
    return not isinstance(value, arb)


def _any(tests: Iterable[Callable[[], bool]]) -> bool:
    """True if one test is, even where others cannot be told."""
    undecided = False
    for test in tests:
        try:
            if test():
                return True
        except Undecided:
            undecided = True
    if undecided:
        raise Undecided
    return False


def same(a: Any, b: Any) -> bool:
    match a, b:
        case (int(), int()):
            return a == b
        case (fmpq() | arb(), fmpq() | arb()):
            return equal(a, b)
        case (tuple(xs), tuple(ys)) | (Table(xs), Table(ys)):
            if xs and type(xs[0]) is bool and isinstance(a, Table):
                return xs == ys
            return not _any(partial(_differ, x, y) for x, y in zip(xs, ys, strict=True))
        case (Member(xs), Member(ys)) if xs != ys:
            return False
    raise Undecided


def _differ(a: Any, b: Any) -> bool:
    return not same(a, b)


def decide(formula: Term, world: World) -> bool | None:
    """The formula's truth in the world, at rising precision."""
    for precision in PRECISIONS:
        with ctx.workprec(precision):
            if (truth := Evaluator(world).truth(formula)) is not None:
                return truth
    return None
