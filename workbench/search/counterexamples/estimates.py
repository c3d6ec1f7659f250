"""Quick estimates of terms, and of how nearly a formula holds. They steer the search and prove nothing."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from math import inf

from flint import arb, fmpq

from ...kernel import build
from ...kernel.sorts import BOOL, REAL
from ...kernel.terms import Lam, Num, Op, Term, Var
from ...language.operators import OPPOSITE
from ...runtime.budget import Budget
from ..approximation import Compiled, Functions, compiler, functions_of
from .opening import finite_cases

Estimate = Callable[[], arb]
# Positive where a formula holds, negative where it fails, and the nearer to zero the closer the call.
Margin = Callable[[], float]

TIE = 1e-300  # the size of the margin where two sides seem equal
_UNDEFINED = arb("nan")
_CLOSE = arb(2) ** -70
_LOOP_WORK = 50_000
_EXACT_BINOMIAL = 300
_LARGEST_ARGUMENT = arb(2) ** 4000
# An unbounded `forall` is only tried at these values: it takes a proof to confirm it.
_PROBES = [arb(fmpq(sign * p, q)) for p in (0, 1, 2, 3, 1000) for q in (1, 2, 1000) for sign in (1, -1)]


class Unsupported(Exception):
    """The formula has a part that cannot be estimated."""


def ball(value: Fraction) -> arb:
    return arb(fmpq(value.numerator, value.denominator))


def floor(x: arb) -> arb:
    """A narrow ball around an integer is taken for that integer."""
    return x.upper().floor() if x.rad() < _CLOSE else x.floor()


def _power(base: arb, exponent: arb) -> arb:
    if not abs(exponent) < _LARGEST_ARGUMENT:
        return _UNDEFINED
    if base.is_zero():
        return arb(1) if exponent.is_zero() else base if exponent > 0 else _UNDEFINED
    if base > 0 and abs(exponent) > 1000:
        return (exponent * base.log()).exp()
    if base.contains(0) and exponent == 2:
        return base * base
    return base**exponent if abs(exponent) < 2**62 else _UNDEFINED


def _binomial(n: arb, k: arb) -> arb:
    if not (n.is_integer() and k.is_integer() and n >= 0 and k >= 0):
        return _UNDEFINED
    if k > n:
        return arb(0)
    if k < _EXACT_BINOMIAL:
        return n.bin(int(float(k)))
    return ((n + 1).lgamma() - (k + 1).lgamma() - (n - k + 1).lgamma()).exp()


_OWN: Functions = {"pi": arb.pi, "e": arb.const_e, "pow": _power, "binom": _binomial}
_OWN |= {"min": arb.min, "max": arb.max, "floor": floor, "ceil": lambda x: -floor(-x)}
_OWN |= {"log2": lambda x: x.log() / arb.const_log2(), "log10": lambda x: x.log() / arb.const_log10()}
_OWN["sqrt"] = lambda x: arb(0) if x.contains(0) and x.rad() < _CLOSE else x.sqrt()
_FUNCTIONS = functions_of(arb, _OWN)


class Estimator:
    """Turns terms into functions that read the variables' values from `values`."""

    def __init__(self, longest_range: int) -> None:
        self._longest_range = longest_range
        self.values: list[arb] = []
        self.budget = Budget()  # in operations, roughly
        self.relative = True  # whether a margin is measured against the size of the two sides
        self._slots: dict[Var, int] = {}
        self._compiled = compiler(_FUNCTIONS, self._special)

    def slot(self, variable: Var) -> int:
        if variable.type != REAL:
            raise Unsupported
        if variable not in self._slots:
            self._slots[variable] = len(self.values)
            self.values.append(_UNDEFINED)
        return self._slots[variable]

    def number(self, term: Term) -> Estimate:
        return partial(self._compiled(term), self.values)

    def _special(self, term: Term) -> Compiled | None:
        match term:
            case Var():
                return operator.itemgetter(self.slot(term))
            case Num(value):
                exact, fixed = fmpq(value.numerator, value.denominator), ball(value)
                # A fraction is rounded at each use, since the precision changes.
                return (lambda _: fixed) if exact.q == 1 and abs(value) < 2**53 else lambda _: arb(exact)
            case Op(name) if name in _FUNCTIONS and term.type == REAL:
                return None
            case Op("ite", (condition, then, otherwise)):
                test, first, last = self.margin(condition), self.number(then), self.number(otherwise)
                return lambda _: first() if test() > 0 else last()
            case Op("sum", (Lam() as members, summand)):
                variable = self._new_variable(members)
                cases = self._cases(variable, members(variable), summand.size)
                if cases is not None:
                    body = self.number(summand(variable))
                    return lambda _: sum((body() if known else _UNDEFINED for known in cases()), arb(0))
        raise Unsupported

    def margin(self, formula: Term, wanted: bool = True) -> Margin:
        match formula:
            case Op("not", (inner,)):
                return self.margin(inner, not wanted)
            case Op("implies", (condition, consequence)):
                return self.margin(build.disj(build.negate(condition), consequence), wanted)
            case Op("ite", (condition, then, otherwise)):
                first, last = build.implies(condition, then), build.disj(condition, otherwise)
                return self.margin(build.conj(first, last), wanted)
            case Op("and" | "or" as name, args):
                parts = [self.margin(arg, wanted) for arg in args]
                if (name == "and") == wanted:
                    return lambda: min([part() for part in parts], default=inf)
                return lambda: max([part() for part in parts], default=-inf)
            case Op("int", (number,)):
                return self._integrality(self.number(number), wanted)
            case Op("eq" | "ne" as name, (left, right)) if left.type == BOOL:
                same = build.conj(build.implies(left, right), build.implies(right, left))
                return self.margin(same, wanted == (name == "eq"))
            case Op(name, (left, right)) if name in OPPOSITE:
                return self._comparison(name if wanted else OPPOSITE[name], left, right)
            case Op("forall" | "exists" as name, (predicate,)):
                return self._quantifier(name == "forall", predicate, wanted)
        raise Unsupported

    def _integrality(self, number: Estimate, wanted: bool) -> Margin:
        def margin() -> float:
            self.budget.used += 2
            value = number()
            if not value.is_finite():
                return -inf
            return inf if value.contains_integer() == wanted else -1.0

        return margin

    def _comparison(self, name: str, left: Term, right: Term) -> Margin:
        smaller, larger = map(self.number, (right, left) if name in ("gt", "ge") else (left, right))
        cost = 6 + left.size + right.size

        def margin() -> float:
            self.budget.used += cost
            low, high = smaller(), larger()
            gap, size = high - low, abs(low) + abs(high)
            if not gap.is_finite():
                return -inf
            if not (gap > 0 or gap < 0):
                if not gap.rad() < _CLOSE * (size + 1):
                    return -inf
                return TIE if name in ("le", "ge", "eq") else -TIE
            width = min(max(abs(float(gap / size if self.relative else gap)), 2 * TIE), 1 / TIE)
            return width if name == "ne" or (name != "eq" and gap > 0) else -width

        return margin

    def _quantifier(self, universal: bool, predicate: Term, wanted: bool) -> Margin:
        variable = self._new_variable(predicate)
        formula = guard = predicate(variable)
        if universal:
            guard = formula.args[0] if isinstance(formula, Op) and formula.name == "implies" else build.TRUE
        cases = self._cases(variable, guard, 0) or self._setter(variable, lambda: _PROBES, 0)
        body, combine = self.margin(formula, wanted), min if universal == wanted else max
        empty = inf if universal == wanted else -inf
        return lambda: combine((body() if known else -inf for known in cases()), default=empty)

    def _new_variable(self, function: Term) -> Var:
        variable = build.fresh("i", function.type.args[0], *self._slots, function)
        self.slot(variable)
        return variable

    def _cases(self, variable: Var, guard: Term, cost: int) -> Callable[[], Iterator[bool]] | None:
        found = finite_cases(variable, guard)
        if found is None:
            return None
        estimates = [self.number(term) for term in found]
        if isinstance(found, list):
            return self._setter(variable, lambda: [estimate() for estimate in estimates], cost)

        def integers() -> list[arb] | None:
            low, high = -floor(-estimates[0]()), floor(estimates[1]())
            if high < low:
                return []
            is_short = high - low < self._longest_range
            return [low + i for i in range(int(float(high - low)) + 1)] if is_short else None

        return self._setter(variable, integers, cost)

    def _setter(
        self, variable: Var, listing: Callable[[], list[arb] | None], cost: int
    ) -> Callable[[], Iterator[bool]]:
        """A loop that gives the variable each value in turn. It yields False if they cannot be listed."""
        slot = self.slot(variable)

        def cases() -> Iterator[bool]:
            listed, start = listing(), self.budget.used
            for value in listed or ():
                if self.budget.used - start > _LOOP_WORK:
                    listed = None
                    break
                self.budget.used += cost + 1
                self.values[slot] = value
                yield True
            if listed is None:
                yield False

        return cases
