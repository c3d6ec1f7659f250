"""Rigorous arithmetic: exact rationals where they stay small, Arb's enclosing balls elsewhere."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

from flint import arb, fmpq, fmpz

Number = fmpq | arb
# Beyond this size a result is enclosed in a ball, so that 9^9^9 cannot exhaust memory.
EXACT_BITS = 1 << 18


class Undecided(Exception):
    """The value is unspecified here, or cannot be told at this precision or in this world."""


def _bits(x: fmpq) -> int:
    return int(x.p.bit_length() + x.q.bit_length())


def ball(x: Number) -> arb:
    return x if isinstance(x, arb) else arb(x)


def _alike(a: Number, b: Number) -> tuple[Any, Any]:
    if isinstance(a, fmpq) and isinstance(b, fmpq):
        return a, b
    return ball(a), ball(b)


def less(a: Number, b: Number) -> bool:
    x, y = _alike(a, b)
    # A comparison of balls is true only if it is true for all their points.
    if x < y:
        return True
    if x >= y:
        return False
    raise Undecided


def equal(a: Number, b: Number) -> bool:
    x, y = _alike(a, b)
    if x == y:
        return True
    if x < y or x > y:
        return False
    raise Undecided


def whole(x: Number) -> int:
    """The value of a number that is surely an integer."""
    if not isinstance(x, fmpq) or x.q != 1:
        raise Undecided
    return int(x.p)


def is_integer(x: Number) -> bool:
    if isinstance(x, fmpq):
        return bool(x.q == 1)
    if x.contains_integer() and not x.is_exact():
        raise Undecided
    return bool(x.is_integer())


def _require(condition: bool) -> None:
    if not condition:
        raise Undecided


def _field(operation: Callable[[Any, Any], Number]) -> Callable[[Number, Number], Number]:
    def apply(a: Number, b: Number) -> Number:
        result = operation(*_alike(a, b))
        return arb(result) if isinstance(result, fmpq) and _bits(result) > EXACT_BITS else result

    return apply


def _divide(a: Any, b: Any) -> Any:
    _require(not equal(b, fmpq(0)))
    return a / b


add, subtract, multiply, divide = map(_field, (operator.add, operator.sub, operator.mul, _divide))


def power(base: Number, exponent: Number) -> Number:
    if isinstance(exponent, fmpq) and exponent.q == 1:
        n = int(exponent.p)
        _require(n >= 0 or not equal(base, fmpq(0)))
        if n == 0:
            return fmpq(1)
        if isinstance(base, fmpq) and base in (0, 1, -1):
            return base ** (2 - n % 2)
        if isinstance(base, fmpq) and _bits(base) * abs(n) <= EXACT_BITS:
            return base**n
        if n.bit_length() <= 256:
            return ball(base) ** fmpz(n)
    if isinstance(base, fmpq) and base == 0:
        _require(less(base, exponent))
        return base
    _require(less(fmpq(0), base))
    if isinstance(base, fmpq) and isinstance(exponent, fmpq) and 1 < exponent.q <= _bits(base):
        degree = int(exponent.q)
        root = fmpq(base.p.root(degree), base.q.root(degree))
        if root**degree == base:
            return power(root, fmpq(exponent.p))
    return (ball(exponent) * ball(base).log()).exp()


def log(x: Number, base: int | None = None) -> Number:
    _require(less(fmpq(0), x))
    if base is None:
        return ball(x).log()
    result = ball(x).log() / arb(base).log()
    guess = result.unique_fmpz() if isinstance(x, fmpq) else None
    return fmpq(guess) if guess is not None and fmpq(base) ** int(guess) == x else result


def floor(x: Number) -> Number:
    if isinstance(x, fmpq):
        return fmpq(x.floor())
    result = x.floor()
    integer = result.unique_fmpz() if abs(result) < arb(2) ** EXACT_BITS and result.is_exact() else None
    return result if integer is None else fmpq(integer)


def minimum(a: Number, b: Number) -> Number:
    try:
        return a if less(a, b) else b
    except Undecided:
        return ball(a).union(ball(b))


def binomial(top: Number, bottom: Number) -> Number:
    n, k = whole(top), whole(bottom)
    _require(n >= 0 and k >= 0)
    if k > n:
        return fmpq(0)
    k = min(k, n - k)
    if k * n.bit_length() > EXACT_BITS:
        return (arb(n + 1).lgamma() - arb(k + 1).lgamma() - arb(n - k + 1).lgamma()).exp()
    return fmpq(fmpz(n - k + 1).rising(k), fmpz(1).rising(k))
