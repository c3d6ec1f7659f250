"""One candidate as exact things, and these as terms and a world for the kernel.

A function is a dictionary, a set of numbers or vectors a list, and a distribution a list of outcomes with
their probabilities. A point or a hypothesis is its number.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import accumulate, groupby
from math import lcm
from typing import Any

import numpy as np
from flint import fmpq

from ....kernel.build import FALSE, TRUE, conj, eq, integer_range, le, listed_set
from ....kernel.evaluate import Evaluator
from ....kernel.sorts import BOOL, REAL, Type, distribution_type, function_type
from ....kernel.terms import Lam, Num, Term, Var, lam, op, replace, subterms
from ....kernel.worlds import Distribution, Table, World, is_comparable
from ....language.model.setting import EXAMPLE, HYPOTHESIS, POINT, SAMPLE, H
from ...shapes import is_op
from ..estimates import Unsupported
from ..worlds.array_estimates import Array
from .arrays import Row, Value
from .problem import ALL_ROWS, FIRST_LEAST
from .unknowns import Unknowns

Thing = Any
_NUMBER = Var("the number of a point", function_type(POINT, REAL))
_MOST_LOTS = 5000


class Stage:
    def __init__(self, unknowns: Unknowns, candidate: Array) -> None:
        self.unknowns, self.plan = unknowns, unknowns.plan
        unknowns.read = {}
        self._arrays = arrays = unknowns.arrays(candidate[:, None])
        for part in (*unknowns.given, unknowns.aim):
            arrays.margin(part)
        self.read, unknowns.read = unknowns.read, None
        self._row: Callable[[int], Row] = lambda j: Row(j, arrays.value(Var("", HYPOTHESIS)).predict)
        self.things = {v: self._thing(arrays.value(v), v.type) for v in unknowns.variables}
        self.codes = list(range(self.plan.rows))  # what the hypotheses predict, as bits
        if unknowns.has_predictions:
            rows = [self._thing(self._row(j), function_type(POINT, REAL)) for j in self.codes]
            self.codes = _told_apart(
                tuple(sum(int(y) << x for x, y in r.items()) for r in rows), self.plan.atoms
            )
        self.points = max(self.plan.atoms, max(self.codes).bit_length()) * unknowns.has_points
        self._values: dict[Var, Any] = {}
        if self.points:
            places = range(self.points)
            self._values = {_point(x): x for x in places} | {_NUMBER: Table(tuple(map(fmpq, places)))}
            for j, code in enumerate(self.codes):
                self._values[_member(j)] = Table(tuple(bool(code >> x & 1) for x in places))
        self.terms = self._terms()
        reach = unknowns.domain.reach * any(map(_is_over_samples, subterms(*unknowns.given, unknowns.aim)))
        self.world = World(self._values, self.points, self._is_ordered, reach)

    def _terms(self) -> dict[Var, Term]:
        problem = self.unknowns.problem
        found = {v: self._term(thing, v.type, v in problem.outcomes) for v, thing in self.things.items()}
        members = [_member(j) for j in range(self.plan.rows)]
        known = found | {ALL_ROWS: listed_set(HYPOTHESIS, members), FIRST_LEAST: _first_least(members)}
        found |= {v: replace(term, known) for v, term in self.unknowns.formulas.items()}
        for v, term in problem.defined.items():
            found[v] = _worked_out(replace(term, found), World(self._values, self.points, self._is_ordered))
        return {v: found[v] for v in problem.variables}

    @property
    def _is_ordered(self) -> bool:
        """A proof about one of several draws needs their order. So may a sum over as many coordinates."""
        problem, is_short = (
            self.unknowns.problem,
            self.plan.atoms ** min(7, sum(n for _, n in self.plan.sizes)) <= 64,
        )
        return self.unknowns.domain.is_ordered or (
            is_short and bool(problem.needs_proof or problem.dimensions)
        )

    def _thing(self, value: Value, kind: Type) -> Thing:
        if kind == REAL:
            return _exact(float(np.ravel(value)[0]))
        if kind in (BOOL, POINT, HYPOTHESIS):
            return int(np.ravel(value.index if kind == HYPOTHESIS else value)[0])
        if kind.name == "Pair":
            return tuple(map(self._thing, value, kind.args))
        first, last = kind.args[0], kind.args[-1]
        if kind.name == "Dist":
            found: list[tuple[Thing, Fraction]] = []
            for j in map(np.int64, range(value.count)):
                chance = Fraction(float(np.ravel(value.weight(j))[0])).limit_denominator(10**6)
                found.append((self._thing(value.outcome(j), first), chance))
            return [(z, sum(p for y, p in found if y == z)) for z in _once([z for z, _ in found])]
        if last == BOOL and first.is_concrete:
            return _once([self._thing(value.member(np.int64(j)), first) for j in range(value.count)])
        if first == REAL:
            places = self.unknowns.places
            if self.unknowns.is_alike and len(places) > 40:
                return dict.fromkeys(places, self._thing(value(np.float64(1)), last))
            return {i: self._thing(value(np.float64(i)), last) for i in places}
        if first == HYPOTHESIS:
            return {j: self._thing(value(self._row(j)), last) for j in range(self.plan.rows)}
        points = range(self.plan.atoms)
        return {x: self._thing(value((x, np.False_) if first == EXAMPLE else x), last) for x in points}

    def _term(self, thing: Thing, kind: Type, is_compared: bool) -> Term:
        """The kernel can compare sequences of numbers that are written to be 0 outside a range."""
        if kind in (REAL, BOOL):
            return Num(thing) if kind == REAL else TRUE if thing else FALSE
        if kind in (POINT, HYPOTHESIS):
            return _point(thing) if kind == POINT else _member(thing)
        if kind.name == "Pair":
            return op(
                "pair", *(self._term(*side, is_compared) for side in zip(thing, kind.args, strict=True))
            )
        first, last = kind.args[0], kind.args[-1]
        if kind.name == "Dist":
            return self._law([(self._term(z, first, True), p) for z, p in thing], first)
        if kind == H.type:
            return listed_set(HYPOTHESIS, [_member(j) for j, is_in in thing.items() if is_in])
        if isinstance(thing, list):
            return listed_set(first, [self._term(member, first, True) for member in thing])
        x = Var("i" if first == REAL else "x", first)
        runs = [(list(keys)[-1], entry) for entry, keys in groupby(thing, thing.get)]
        entries = [(key, self._term(entry, last, is_compared)) for key, entry in runs]
        if first == HYPOTHESIS:
            *others, (_, body) = [(j, self._term(entry, last, is_compared)) for j, entry in thing.items()]
            for j, entry in reversed(others):
                body = op("ite", eq(x, _member(j)), entry, body)
            return lam(x, body)
        body = _by_steps(x if first == REAL else _NUMBER(op("fst", x) if first == EXAMPLE else x), entries)
        if is_compared and first == last == REAL:
            body = op("ite", integer_range(min(thing), max(thing))(x), body, 0)
        return lam(x, body)

    def _law(self, outcomes: Sequence[tuple[Term, Fraction]], kind: Type) -> Term:
        if is_comparable(kind):
            value = Evaluator(World(self._values, self.points)).value
            name = Var(f"distribution {len(self._values)}", distribution_type(kind))
            self._values[name] = Distribution(
                tuple((value(z), fmpq(*p.as_integer_ratio())) for z, p in outcomes)
            )
            return name
        if len(outcomes) < 3:
            return op("coin", outcomes[0][1], outcomes[0][0], outcomes[-1][0])
        if (lots := lcm(*(p.denominator for _, p in outcomes))) > _MOST_LOTS:
            raise Unsupported
        lot, ends = Var("k"), accumulate(int(p * lots) for _, p in outcomes)
        drawn = _by_steps(lot, list(zip(ends, (z for z, _ in outcomes), strict=True)))
        return op("uniform", integer_range(1, lots), lam(lot, drawn))


def _point(index: int) -> Var:
    return Var(f"point {index}", POINT)


def _member(index: int) -> Var:
    return Var(f"member {index}", HYPOTHESIS)


def _by_steps(x: Term, entries: Sequence[tuple[int, Term]]) -> Term:
    """Each entry holds up to its key, and the last one from there on."""
    if not (half := len(entries) // 2):
        return entries[0][1]
    return op("ite", le(x, entries[half - 1][0]), _by_steps(x, entries[:half]), _by_steps(x, entries[half:]))


def _first_least(members: Sequence[Term]) -> Lam:
    family, score, h = Var("G", H.type), Var("score", function_type(HYPOTHESIS, REAL)), Var("h", HYPOTHESIS)
    least, chosen = op("least", family, lam(h, score(h))), members[-1]
    for member in reversed(members[:-1]):
        chosen = op("ite", conj(family(member), le(score(member), least)), member, chosen)
    return lam(family, lam(score, chosen))


def _told_apart(rows: tuple[int, ...], points: int) -> list[int]:
    """Hypotheses, as bits, that agree on these points are made to differ on further ones."""
    return [row | rows[:index].count(row) << points for index, row in enumerate(rows)]


def _once(things: list[Thing]) -> list[Thing]:
    return [thing for index, thing in enumerate(things) if thing not in things[:index]]


def _exact(number: float) -> Fraction:
    if not np.isfinite(number):
        raise Unsupported
    near = Fraction(number).limit_denominator(20_000)
    return near if abs(near - number) <= 1e-10 * abs(number) + 1e-14 else Fraction(f"{number:.9g}")


def _worked_out(number: Term, world: World) -> Term:
    value = Evaluator(world).value(number)
    is_short = isinstance(value, fmpq) and value.height_bits() < 100
    return Num(Fraction(int(value.p), int(value.q))) if is_short else number


def _is_over_samples(term: Term) -> bool:
    return is_op(term, "forall", "exists") and term.args[0].type.args[0] == SAMPLE
