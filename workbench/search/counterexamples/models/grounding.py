"""Evaluation with parameters: quantifiers, sums and probabilities are written out over a small world."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial, reduce
from itertools import combinations, combinations_with_replacement, product
from math import ceil, comb, factorial, floor, prod

from ....kernel import traces
from ....kernel.build import FALSE, TRUE, conjuncts, integer_range, range_ends
from ....kernel.functions import FUNCTIONS
from ....kernel.sorts import BOOL, REAL, Type
from ....kernel.terms import App, Bound, Def, Lam, Num, Op, Term, Var, lam, op
from ....language.model.kinds import SEQUENCE
from ....runtime.budget import Budget
from ...shapes import is_op
from ..estimates import Unsupported
from .values import (
    LONGEST_ORDERED,
    ONE,
    ZERO,
    Row,
    Sample,
    Subset,
    Value,
    Weights,
    calculate,
    choice,
    denial,
    every,
    extreme,
    first_of,
    is_finite,
    some,
    total,
    whole,
)

Stack = tuple[Value, ...]
MOST_CASES = 300
# A quantifier over all numbers is tried at these, the fewer the deeper it stands. A proof must confirm it.
_PROBES = [
    Num(Fraction(text))
    for text in ["0", "2", "-1", "1/2", "1", "3", "-3", "10", "-10", "1/10", "1/1000", "1000"]
]
_WHOLE_PROBES = [Num(n) for n in (0, 1, 2, 5, 3, 4, -1, -2, 10, 30)]
_FAR_PROBES = [Num(Fraction(10) ** power) for power in (12, -12, 0, 40)]
_BRIEF_PROBES = (_PROBES[:3], [Num(1000), Num(-1000)])  # an inner one reaches beyond the outer on each side
_PROBE_COUNTS = (12, 6, 4, 2)


class Unbounded(Exception):
    """The formula runs through more numbers than can be listed, and probing has not begun."""


@dataclass(frozen=True, eq=False)
class Closure:
    grounder: Grounder
    body: Term
    stack: Stack
    _results: dict[Value, Value] = field(default_factory=dict)

    def __call__(self, argument: Value) -> Value:
        if argument not in self._results:
            self._results[argument] = self.grounder.value(self.body, (argument, *self.stack))
        return self._results[argument]


class Grounder:
    """A variable without a value stands for itself. Sets of numbers are made of `numbers`."""

    longest_run = 40

    def __init__(self, numbers: Sequence[Term], budget: Budget, values: Mapping[Var, Value]) -> None:
        self.numbers, self.budget = numbers, budget
        self.known: dict[object, Value] = dict(values.items())
        self.probes: list[Term] | None = None  # further ones, once probing has begun
        self.dimension = 0  # sequences that agree up to here count as one vector
        self.vectors: list[Value] = []  # those at which a quantifier over all vectors is probed
        self.is_brief = False  # whether only a few vectors are probed
        self.is_ordered = False  # whether a sample was taken in each of its orders
        self.reached: dict[Term, int] = {}  # for the step of each recursion, the last index that was read
        self._around: list[str] = []  # the quantifiers and sums over numbers that are not written out

    def value(self, term: Term, stack: Stack = ()) -> Value:
        if type(term) is Bound:
            return stack[term.index]
        key = (term, *[stack[index] for index, _ in term.loose]) if term.loose else term
        if key not in self.known:
            self.budget.spend(1)
            self.known[key] = self._compute(term, stack)
        return self.known[key]

    def _compute(self, term: Term, stack: Stack) -> Value:
        match term:
            case Op(name, args) if name in FUNCTIONS:
                return calculate(name, *[self.value(arg, stack) for arg in args])
            case Op(name, args):
                return self._operate(name, args, stack)
            case App(function, argument):
                return self.value(function, stack)(self.value(argument, stack))
            case Lam(kind, body) if kind.is_variable:
                return Row(tuple(self.value(body, (x, *stack)) for x in self.universe(kind)))
            case Lam(_, body):
                return Closure(self, body, stack)
            case Def(_, body):
                return self.value(body)
            case Num() | Var():
                return term
        raise Unsupported

    def _operate(self, name: str, args: tuple[Term, ...], stack: Stack) -> Value:
        def value(index: int) -> Value:
            return self.value(args[index], stack)

        match name, args:
            case "not", _:
                return denial(value(0))
            case "and" | "or", _:
                return (every if name == "and" else some)(self.value(arg, stack) for arg in args)
            case "implies", _:
                return TRUE if value(0) == FALSE else some([denial(value(0)), value(1)])
            case "ite", _ if value(0) in (TRUE, FALSE):
                return value(1 if value(0) == TRUE else 2)
            case "ite", _:
                return choice(value(0), value(1), value(2))
            case "eq" | "ne", _:
                same = self.equal(args[0].type, value(0), value(1))
                return same if name == "eq" else denial(same)
            case "pair", _:
                return value(0), value(1)
            case "fst" | "snd", _:
                return value(0)[name == "snd"]
            case "forall" | "exists", (Lam() as predicate,):
                return self._quantified(name, predicate, stack)
            case "measurable", (function,) if is_finite(function.type.args[0]):
                return TRUE
            case "bounded" | "integrable" | "vc_finite", _:
                return TRUE
            case "iid", _:
                return self._draws(value(0), whole(value(1)))
            case "carrier", (_, outcome):
                return self._carries(args[0], value(1), stack, outcome.type)
            case "prob", _:
                return total(choice(value(1)(z), weight, ZERO) for z, weight, _ in value(0).outcomes)
            case "mean", _:
                return total(calculate("mul", weight, value(1)(z)) for z, weight, _ in value(0).outcomes)
            case "vc" | "growth" | "labelings" | "shatters", (family, *_):
                return self._of_class(name, family.type.args[0], *map(value, range(len(args))))
            case "rec", _:
                time = whole(value(3))
                self.reached[args[2]] = max(time, self.reached.get(args[2], time))
                return self._recursed(whole(value(0)), value(1), value(2), time)
            case "sum", (Lam(_, guard), _) if (ends := self._ends(guard, stack)) and _integers(ends) is None:
                return self._left_open(name, ends, value(1))
            case "finite" | "card" | "sum" | "prod" | "inf" | "least" | "uniform", (members, *rest):
                listed = self.members(value(0), members.type.args[0])
                return _over_set(name, [(value(1)(x) if rest else x, holds) for x, holds in listed])
        raise Unsupported

    def _recursed(self, first: int, member: Value, step: Value, time: int) -> Value:
        if not 0 <= time - first <= self.longest_run:
            raise Unsupported
        for t in range(first, time):
            member = step(Num(t))(member)
        return member

    def universe(self, kind: Type) -> list[Value]:
        """All things of a finite type; of any other, those that are built from the world's few numbers."""
        if kind in (BOOL, REAL):
            return [FALSE, TRUE] if kind == BOOL else list(self.numbers)
        if kind.is_variable:
            return [Num(index) for index in range(len(self.numbers))]
        if kind.name == "Dist":
            raise Unsupported
        first, second = map(self.universe, kind.args)
        if kind.name == "Pair":
            return list(product(first, second))
        if not kind.args[0].is_variable and kind.args[1] != BOOL:
            if kind.args[0] != REAL or kind.args[1].name != "Pair":
                raise Unsupported
            return [Sample(draws) for draws in product(second, repeat=2)]
        if len(second) ** len(first) > MOST_CASES:
            raise Unsupported
        rows = [row[::-1] for row in product(second, repeat=len(first))]
        if kind.args[0].is_variable:
            return [Row(row) for row in rows]
        return [
            Subset(tuple(zip(first, row, strict=True)), partial(self.equal, kind.args[0])) for row in rows
        ]

    def _is_small(self, kind: Type) -> bool:
        return is_finite(kind) and (kind.name != "Fun" or 2 ** len(self.numbers) <= MOST_CASES)

    def equal(self, kind: Type, a: Value, b: Value) -> Term:
        if a is b:
            return TRUE
        if kind == BOOL:
            return choice(a, b, denial(b)) if {a, b} & {TRUE, FALSE} else op("eq", a, b)
        if kind == REAL or kind.is_variable:
            return FALSE if a in self.numbers and b in self.numbers else calculate("eq", a, b)
        if kind.name == "Pair":
            return every(map(self.equal, kind.args, a, b))
        if kind == SEQUENCE and self.dimension:
            return every(calculate("eq", a(Num(i + 1)), b(Num(i + 1))) for i in range(self.dimension))
        if kind.name != "Fun" or not (kind.args[1] == BOOL or is_finite(kind.args[0])):
            raise Unsupported
        domain, result = kind.args
        self.budget.spend(2)
        return every(self.equal(result, a(x), b(x)) for x in self._covering(domain, a, b))

    def members(self, members: Value, kind: Type) -> list[tuple[Value, Term]]:
        """Each thing that may be a member, with the condition that it is one and has not been listed yet."""
        if isinstance(members, Subset):
            return [(x, flag) for x, flag in members.flags if flag != FALSE]
        cases = [x for x in self._covering(kind, members) if members(x) != FALSE]
        if is_finite(kind) or all(isinstance(x, Num) for x in cases):
            return [(x, members(x)) for x in cases]
        repeats = (some(self.equal(kind, x, y) for y in cases[:place]) for place, x in enumerate(cases))
        return [(x, every([members(x), denial(again)])) for x, again in zip(cases, repeats, strict=True)]

    def _covering(self, kind: Type, *sets: Value) -> list[Value]:
        """Things among which are all members of these sets."""
        if self._is_small(kind):
            return self.universe(kind)
        found: list[Value] = []
        for members in sets:
            if isinstance(members, Subset):
                found += (x for x, flag in members.flags if flag != FALSE)
            elif isinstance(members, Closure):
                found += self._candidates(members.body, kind, members.stack)
            else:
                raise Unsupported
        return list(dict.fromkeys(found))

    def _ends(self, guard: Term, stack: Stack) -> tuple[Term, Term] | None:
        ends = range_ends(Bound(0, REAL), Op("and", tuple(conjuncts(guard)[:3])))
        if ends is None or not all(map(_is_outer, ends)):
            return None
        return self.value(ends[0], (None, *stack)), self.value(ends[1], (None, *stack))

    def _candidates(self, guard: Term, kind: Type, stack: Stack) -> list[Value]:
        """Values of the innermost bound variable, among them all at which the guard holds."""
        if self._is_small(kind):
            return self.universe(kind)
        if (ends := self._ends(guard, stack)) is not None and (integers := _integers(ends)) is not None:
            return integers
        inner = (None, *stack)
        for part in conjuncts(guard):
            with suppress(Unsupported):
                match part:
                    case App(members, Bound(0)) if _is_outer(members):
                        return self._covering(kind, self.value(members, inner))
                    case Op("carrier", (distribution, Bound(0))) if _is_outer(distribution):
                        return [z for z, _, _ in self.value(distribution, inner).outcomes]
                    case Op("eq", (Bound(0), other)) if _is_outer(other):
                        return [self.value(other, inner)]
                    case Op("or", options):
                        return [x for option in options for x in self._candidates(option, kind, stack)]
                    case Op("exists", (Lam(source, Op("and", (within, Op("eq", (Bound(1), image))))),)):
                        if all(index != 1 for index, _ in within.loose | image.loose):
                            return [
                                self.value(image, (y, *inner))
                                for y in self._candidates(within, source, inner)
                            ]
                    case Op("forall", (Lam(member, Op("implies", (App(Bound(1), Bound(0)), within))),)):
                        if (1, kind) not in within.loose:
                            return self._subsets(self._candidates(within, member, inner), member)
        raise Unsupported

    def _subsets(self, things: Sequence[Value], kind: Type) -> list[Value]:
        if 2 ** len(things) > MOST_CASES:
            raise Unsupported
        rows = product((FALSE, TRUE), repeat=len(things))
        return [Subset(tuple(zip(things, row, strict=True)), partial(self.equal, kind)) for row in rows]

    def _quantified(self, name: str, predicate: Lam, stack: Stack) -> Term:
        body, kind, join = predicate.body, predicate.parameter, every if name == "forall" else some
        guard = body if name == "exists" else body.children[0] if is_op(body, "implies") else TRUE
        try:
            cases = self._candidates(guard, kind, stack)
        except Unsupported:
            if (ends := self._ends(guard, stack)) is not None and not self._around:
                return self._left_open(name, ends, Closure(self, body, stack))
            return join(self._probed(name, predicate, guard, stack))
        return join(self.value(body, (x, *stack)) for x in cases)

    def _probed(self, name: str, predicate: Lam, guard: Term, stack: Stack) -> list[Term]:
        if self.probes is None:
            raise Unbounded
        if predicate.parameter == SEQUENCE and self.dimension:
            count = _PROBE_COUNTS[min(len(self._around) + 1, len(_PROBE_COUNTS) - 1)]
            entries = _BRIEF_PROBES[bool(self._around)] if self.is_brief else _PROBES[:count]
            cases = [*self.vectors[:count], *(Sample((x,)) for x in entries)]
        elif predicate.parameter != REAL:
            cases = self.universe(predicate.parameter)
        else:
            count = _PROBE_COUNTS[min(len(self._around), len(_PROBE_COUNTS) - 1)]
            usual = _WHOLE_PROBES if op("int", Bound(0, REAL)) in conjuncts(guard) else _PROBES
            cases = [*self.probes[:count], *usual[:count]]
            if any(other != name for other in self._around):  # it answers a choice made around it
                cases = [*usual[:count], *_FAR_PROBES, *(x for x in stack[:2] if isinstance(x, Num))]
        self._around.append(name)
        try:
            return [self.value(predicate.body, (x, *stack)) for x in dict.fromkeys(cases)]
        finally:
            self._around.pop()

    def _left_open(self, name: str, ends: tuple[Term, Term], function: Value) -> Term:
        """A sum or quantifier over a range of unknown length stays one, for the search on numbers."""
        if self.probes is None:
            raise Unbounded
        index = Var(f"index {self.budget.used}")
        body = function(index)
        return (
            op(name, integer_range(*ends), lam(index, body)) if name == "sum" else op(name, lam(index, body))
        )

    def _draws(self, source: Weights, size: int) -> Weights:
        kinds, is_ordered = len(source.outcomes), size <= LONGEST_ORDERED
        if (
            not 0 <= size < MOST_CASES
            or (kinds**size if is_ordered else comb(size + kinds - 1, size)) > MOST_CASES
        ):
            raise Unsupported
        self.is_ordered |= is_ordered
        outcomes = []
        places = range(kinds)
        for picks in (
            product(places, repeat=size) if is_ordered else combinations_with_replacement(places, size)
        ):
            counts = sorted(Counter(picks).items())
            weight: Term = Num(1 if is_ordered else factorial(size) // prod(factorial(n) for _, n in counts))
            for pick, times in counts:
                weight = calculate("mul", weight, calculate("pow", source.outcomes[pick][1], Num(times)))
            possible = every(source.outcomes[pick][2] for pick, _ in counts)
            outcomes.append((Sample(tuple(source.outcomes[pick][0] for pick in picks)), weight, possible))
        self.budget.spend(len(outcomes) * (size + 1))
        return Weights(tuple(outcomes))

    def _carries(self, distribution: Term, outcome: Value, stack: Stack, kind: Type) -> Term:
        if is_op(distribution, "iid"):
            source, size = distribution.args
            draws = (outcome(Num(i + 1)) for i in range(whole(self.value(size, stack))))
            return every(self._carries(source, z, stack, kind.args[1]) for z in draws)
        outcomes = self.value(distribution, stack).outcomes
        return some(every([self.equal(kind, outcome, z), possible]) for z, _, possible in outcomes)

    def _of_class(self, name: str, kind: Type, family: Value, given: Value = None) -> Value:
        members, point = self.members(family, kind), kind.args[0]

        def labelings(points: Sequence[Value]) -> Iterator[Term]:
            for labels in product((TRUE, FALSE), repeat=len(points)):
                self.budget.spend(len(members))
                fits = (every(map(partial(self.equal, BOOL), map(h, points), labels)) for h, _ in members)
                yield some(every([holds, fit]) for (_, holds), fit in zip(members, fits, strict=True))

        def measure(points: Sequence[Value]) -> Value:
            if name in ("growth", "labelings"):
                return total(choice(occurs, ONE, ZERO) for occurs in labelings(points))
            shattered = every(labelings(points))
            return shattered if name == "shatters" else choice(shattered, Num(len(points)), ZERO)

        if name in ("vc", "growth"):
            points = self._covering(point, *(h for h, _ in members))
            if {holds for _, holds in members} | {h(x) for h, _ in members for x in points} <= {TRUE, FALSE}:
                rows = [sum((h(x) == TRUE) << place for place, x in enumerate(points)) for h, _ in members]
                return Num(traces.dimension(rows) if name == "vc" else traces.growth(rows, whole(given)))
            wanted = range(len(members).bit_length()) if name == "vc" else [whole(given)]
            sizes = sorted({min(size, len(points)) for size in wanted})
            return extreme("max", (measure(part) for size in sizes for part in combinations(points, size)))
        listed = self.members(given, point)
        cases = []
        for taken in product(*([True] if holds == TRUE else [True, False] for _, holds in listed)):
            pairs = list(zip(listed, taken, strict=True))
            exactly = every(holds if is_in else denial(holds) for (_, holds), is_in in pairs)
            cases.append((exactly, measure([x for (x, _), is_in in pairs if is_in])))
        return first_of(cases[:-1], cases[-1][1])


def _is_outer(term: Term) -> bool:
    return all(index for index, _ in term.loose)


def _integers(ends: tuple[Term, Term]) -> list[Value] | None:
    match ends:
        case Num(low), Num(high) if high - low < MOST_CASES:
            return [Num(i) for i in range(ceil(low), floor(high) + 1)]
    return None


def _over_set(name: str, entries: list[tuple[Value, Term]]) -> Value:
    """Each entry is a member, or a function's value there, and the condition that it is a member."""
    if name == "finite":
        return TRUE
    if name in ("card", "sum"):
        return total(choice(holds, ONE if name == "card" else entry, ZERO) for entry, holds in entries)
    if name == "prod":
        return reduce(partial(calculate, "mul"), [ONE, *(choice(holds, at, ONE) for at, holds in entries)])
    if not entries:
        raise Unsupported
    if name == "uniform":
        share = calculate("div", ONE, _over_set("card", entries))
        return Weights(tuple((z, choice(holds, share, ZERO), holds) for z, holds in entries))
    any_value = first_of([(holds, entry) for entry, holds in entries], entries[-1][0])
    return extreme("min", (choice(holds, entry, any_value) for entry, holds in entries))
