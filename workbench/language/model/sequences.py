"""Factorials, series and `iterate`, in the kernel's terms."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...kernel.build import (
    as_range,
    conj,
    conjuncts,
    eq,
    forall,
    function,
    ge,
    implies,
    integer_range,
    is_integer,
    is_natural,
    is_subset,
    open_function,
)
from ...kernel.sorts import REAL
from ...kernel.terms import App, Bound, Lam, Num, Op, Term, Var, lam, op, replace, subterms
from .vectors import defined

_n, _k = Var("n"), Var("k")
FACTORIAL = defined("factorial", (_n,), op("prod", integer_range(1, _n), lam(_k, _k)))
NATURALS = lam(_n, is_natural(_n))


def integers_from(first: Term) -> Lam:
    return function("t", REAL, lambda t: conj(is_integer(t), ge(t, first)), first)


def as_integers_from(members: Term) -> Term | None:
    match members:
        case Lam(_, Op("and", (_, Op("ge", (_, first))))) if not first.loose and members == integers_from(
            first
        ):
            return first
    return None


def series(first: Term, summand: Term) -> Term:
    """The supremum of the partial sums."""
    below = function("n", REAL, lambda n: -op("sum", integer_range(first, n), summand), first, summand)
    return -op("inf", NATURALS, below)


def finite_parts(members: Term) -> Lam:
    return function("B", members.type, lambda B: conj(is_subset(B, members), op("finite", B)), members)


def series_over(members: Term, summand: Term) -> Term:
    """The supremum of the sums over the finite parts of a set."""
    below = function("B", members.type, lambda part: -op("sum", part, summand), summand)
    return -op("inf", finite_parts(members), below)


def as_series_over(infimum: Term) -> tuple[Term, Term] | None:
    """The set and the summand of the series over a set whose negative this is."""
    match infimum:
        case Op("inf", (parts, Lam(_, Op("neg", (Op("sum", (Bound(0), _)),))) as below)) if not infimum.loose:
            part, value = open_function(below, parts)
            summand = value.children[0].children[1]
            match parts(part):
                case Op("and", (Op("forall", (Lam(_, Op("implies", (_, App(members, Bound(0))))),)), _)):
                    is_plain = not members.loose and part not in summand.free
                    return (members, summand) if is_plain and parts == finite_parts(members) else None
    return None


def as_series(infimum: Term) -> tuple[Term, Term] | None:
    """The first index and the summand of the series whose negative this is."""
    match infimum:
        case Op("inf", (members, Lam(_, Op("neg", (Op("sum"),))) as below)) if (
            members == NATURALS and not infimum.loose
        ):
            n, value = open_function(below)
            over, summand = value.children[0].children
            if (ends := as_range(over)) is not None and ends[1] == n and n not in summand.free | ends[0].free:
                return ends[0], summand
    return None


def components(state: Term, count: int) -> list[Term]:
    """The parts of a tuple of this length, which is a pair nested to the right."""
    return [state] if count == 1 else [_part("fst", state), *components(_part("snd", state), count - 1)]


def _part(side: str, pair: Term) -> Term:
    return pair.args[side == "snd"] if isinstance(pair, Op) and pair.name == "pair" else op(side, pair)


def as_tuple(parts: Sequence[Term]) -> Term:
    return parts[0] if len(parts) == 1 else op("pair", parts[0], as_tuple(parts[1:]))


def shifted(index: Term, by: int) -> Term:
    if isinstance(index, Num):
        return Num(index.value + by)
    return index + by if by > 0 else index - -by if by else index


class Recursion(NamedTuple):
    """Sequences that are defined together. The state at time t has a place for each (sequence, delay)."""

    places: tuple[tuple[Term, int], ...]
    first: Term
    start: Term
    step: Term  # from the time and the state to the next state

    def state(self, time: Term) -> Term:
        return op("rec", self.first, self.start, self.step, time)

    def named_state(self, time: Term) -> list[Term]:
        return [sequence(shifted(time, delay)) for sequence, delay in self.places]

    @property
    def sequences(self) -> list[Term]:
        return [sequence for sequence, delay in self.places if not delay]

    @property
    def time(self) -> Var:
        return open_function(self.step, self.first, self.start, *self.sequences)[0]

    @property
    def definitions(self) -> dict[Var, Term]:
        t = self.time
        parts = zip(self.places, components(self.state(t), len(self.places)), strict=True)
        return {name: lam(t, part) for (name, delay), part in parts if not delay and isinstance(name, Var)}

    @property
    def formula(self) -> Term:
        """What the names stand for. Any recursion has such sequences, so this cannot be contradictory."""
        t = self.time
        parts = zip(self.places, components(self.state(t), len(self.places)), strict=True)
        named = [eq(sequence(t), part) for (sequence, delay), part in parts if not delay]
        return forall(t, implies(integers_from(self.first)(t), conj(*named)))

    def starts(self) -> list[Term]:
        return list(map(eq, self.named_state(self.first), components(self.start, len(self.places))))

    def steps(self, time: Term) -> list[Term]:
        """For each sequence, the equation for its next member."""
        count, before = len(self.places), Var("the state", self.start.type)
        names = dict(zip(components(before, count), self.named_state(time), strict=True))
        values = (replace(value, names) for value in components(self.step(time, before), count))
        rows = zip(self.places, values, strict=True)
        return [
            eq(sequence(shifted(time, delay + 1)), value)
            for (sequence, delay), value in rows
            if (sequence, delay + 1) not in self.places
        ]


def as_recursion(formula: Term) -> Recursion | None:
    match formula:
        case Op("forall", (Lam(_, Op("implies", (_, equations))),)) if not formula.loose:
            state = next(_states(equations), None)
            if state is not None and not any(part.loose for part in state.args[:3]):
                first, start, step = state.args[:3]
                found = Recursion(tuple(_places(conjuncts(equations), start)), first, start, step)
                return found if found.places and found.formula == formula else None
    return None


def _states(formula: Term) -> Iterator[Op]:
    return (
        part for part in subterms(formula, under_binders=False) if isinstance(part, Op) and part.name == "rec"
    )


def _places(equations: Sequence[Term], start: Term) -> Iterator[tuple[Term, int]]:
    """The places that no equation names are delays of the sequence before them."""
    named: dict[int, Term] = {}
    for equation in equations:
        match equation:
            case Op("eq", (App(sequence, Bound(0)), part)) if not sequence.loose:
                named[sum(isinstance(p, Op) and p.name == "snd" for p in _projections(part))] = sequence
    count, current = 1, (named.get(0), -1)
    while isinstance(start, Op) and start.name == "pair" and not _is_whole(start, named, count):
        count, start = count + 1, start.args[1]
    for place in range(count):
        current = (named[place], 0) if place in named else (current[0], current[1] + 1)
        if current[0] is None:
            return
        yield current[0], current[1]


def _projections(part: Term) -> Iterator[Term]:
    while isinstance(part, Op) and part.name in ("fst", "snd"):
        yield part
        part = part.args[0]


def _is_whole(rest: Term, named: dict[int, Term], count: int) -> bool:
    """Whether the rest of the tuple is one value, which happens to be a pair."""
    earlier = [place for place in named if place < count]
    return bool(earlier) and max(named) < count and named[max(earlier)].type.args[1] == rest.type
