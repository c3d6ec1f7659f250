"""The operations on numbers, a row for each: type, exact value, domain and derivative."""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from flint import arb, fmpq

from . import arithmetic as exact
from .arithmetic import Number, Undecided
from .build import conj, disj, eq, ge, gt, is_integer, is_natural, lt, ne, rational
from .sorts import BOOL, REAL, SIGNATURES, Type
from .terms import Num, Term, op


class Derivative(NamedTuple):
    """Where `smooth` holds the derivative is `slope`. On a set where `continuous` holds, so is the term."""

    slope: Term
    smooth: tuple[Term, ...] = ()
    continuous: tuple[Term, ...] = ()


class Function(NamedTuple):
    arity: int
    value: Callable[..., Number | bool]  # raises `Undecided` outside the domain
    # From the arguments, followed by their derivatives.
    derivative: Callable[..., Derivative] | None = None
    # From the arguments: what makes the value defined, or None if nothing is needed.
    domain: Callable[..., Term | None] = lambda *_: None
    # Defined everywhere, Borel, and bounded on bounded sets. Outside a domain a value may be anything.
    regular: bool = False
    result: Type = REAL


def _times(slope: Term, factor: Term) -> Term:
    return slope if slope == Num(0) else factor if slope == Num(1) else slope * factor


def _plus(a: Term, b: Term) -> Term:
    return b if a == Num(0) else a if b == Num(0) else a + b


def _power_domain(base: Term, exponent: Term) -> Term | None:
    if (rational(base) or 0) > 0:
        return None
    if (power := rational(exponent)) is None:
        return disj(gt(base, 0), conj(eq(base, 0), ge(exponent, 0)), conj(lt(base, 0), is_integer(exponent)))
    if power.denominator == 1:
        return None if power >= 0 else ne(base, 0)
    return ge(base, 0) if power > 0 else gt(base, 0)


def _power_rule(u: Term, v: Term, du: Term, dv: Term) -> Derivative:
    if (n := rational(v)) is not None and n.denominator == 1:
        guards = (ne(u, 0),) if n < 0 else ()
        return Derivative(_times(du, n * u ** Num(n - 1)) if n else Num(0), guards, guards)
    slope = u**v * _plus(_times(dv, op("log", u)), _times(du, v / u))
    return Derivative(slope, (gt(u, 0),), (ge(u, 0), disj(gt(u, 0), gt(v, 0))))


def _logarithm(base: int | None) -> Function:
    def derivative(u: Term, du: Term) -> Derivative:
        return Derivative(du / u if base is None else du / u / op("log", base), (gt(u, 0),), (gt(u, 0),))

    return Function(
        1, partial(exact.log, base=base), derivative, lambda x: None if (rational(x) or 0) > 0 else gt(x, 0)
    )


def _smooth(value: Callable[[arb], arb], slope: Callable[[Term], Term]) -> Function:
    """A function that has a derivative on the whole line."""
    return _regular(1, lambda x: value(exact.ball(x)), lambda u, du: Derivative(_times(du, slope(u))))


_regular = partial(Function, regular=True)
_order = partial(Function, 2, regular=True, result=BOOL)

FUNCTIONS = {
    "pi": Function(0, arb.pi),
    "e": Function(0, arb.const_e),
    "neg": _regular(1, operator.neg, lambda u, du: Derivative(-du)),
    "add": _regular(2, exact.add, lambda u, v, du, dv: Derivative(_plus(du, dv))),
    "sub": _regular(2, exact.subtract, lambda u, v, du, dv: Derivative(_plus(du, _times(dv, Num(-1))))),
    "mul": _regular(2, exact.multiply, lambda u, v, du, dv: Derivative(_plus(_times(du, v), _times(dv, u)))),
    "div": Function(
        2,
        exact.divide,
        lambda u, v, du, dv: Derivative((du - _times(dv, u / v)) / v, (ne(v, 0),), (ne(v, 0),)),
        domain=lambda _, divisor: None if rational(divisor) else ne(divisor, 0),
    ),
    "pow": Function(2, exact.power, _power_rule, _power_domain),
    "sqrt": Function(
        1,
        lambda x: exact.power(x, fmpq(1, 2)),
        lambda u, du: Derivative(du / (2 * op("sqrt", u)), (gt(u, 0),), (ge(u, 0),)),
        domain=lambda x: ge(x, 0),
    ),
    "log": _logarithm(None),
    "log2": _logarithm(2),
    "log10": _logarithm(10),
    "exp": _smooth(arb.exp, lambda u: op("exp", u)),
    "sin": _smooth(arb.sin, lambda u: op("cos", u)),
    "cos": _smooth(arb.cos, lambda u: -op("sin", u)),
    "sinh": _smooth(arb.sinh, lambda u: op("cosh", u)),
    "cosh": _smooth(arb.cosh, lambda u: op("sinh", u)),
    "tanh": _smooth(arb.tanh, lambda u: 1 - op("tanh", u) ** 2),
    "abs": _regular(1, abs),
    "floor": _regular(1, exact.floor),
    "ceil": _regular(1, lambda x: -exact.floor(-x)),
    "min": _regular(2, exact.minimum),
    "max": _regular(2, lambda a, b: -exact.minimum(-a, -b)),
    "binom": Function(2, exact.binomial, domain=lambda n, k: conj(is_natural(n), is_natural(k))),
    "int": Function(1, exact.is_integer, result=BOOL),
    "lt": _order(exact.less),
    "gt": _order(lambda a, b: exact.less(b, a)),
    "le": _order(lambda a, b: not exact.less(b, a)),
    "ge": _order(lambda a, b: not exact.less(a, b)),
}
REGULAR = frozenset(name for name, row in FUNCTIONS.items() if row.regular)
# The rows build terms, so `sorts` cannot import them. The package imports this module before any other.
SIGNATURES.update({name: (*[REAL] * row.arity, row.result) for name, row in FUNCTIONS.items()})


def calculate(name: str, *arguments: Any) -> Any:
    """Apply an operation on numbers. Outside its domain this raises `Undecided`."""
    for argument in arguments:
        if type(argument) not in (fmpq, arb):
            raise Undecided
    result = FUNCTIONS[name].value(*arguments)
    if isinstance(result, arb):
        if not result.is_finite():
            raise Undecided
        if result.is_zero() or result == 1:
            return fmpq(0 if result.is_zero() else 1)
    return result
