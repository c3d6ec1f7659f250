"""The forms in which a textbook prints exponentials and logarithms."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, reduce

import sympy
from sympy.core.parameters import distribute

from ..language.operators import LOG_BASES, LOGS
from ..search.sympy_terms import Expr, call, called


def logarithm(product: Expr) -> tuple[Expr, str]:
    """The logarithm of a product of exponentials, and the name of the logarithm that suits it."""
    powers: list[tuple[Expr | None, Expr]] = []
    for function, times in (factor.as_base_exp() for factor in sympy.Mul.make_args(product)):
        base, exponent = function.args if called(function) == "pow" else (None, function.args[0])
        if base is not None and base.is_Rational and 0 < base < 1:
            base, exponent = 1 / base, -exponent
        powers.append((base, exponent * times))
    for name, number in LOG_BASES.items():
        if all(base == number for base, _ in powers):
            return sum(exponent for _, exponent in powers), name
    return sum(power if base is None else power * call("log", base) for base, power in powers), "log"


def simplified(expression: Expr) -> Expr:
    """Writes -log(a/b) as log(b/a), -(a - b) as b - a and 1/exp(x) as exp(-x)."""
    expression = expression.replace(lambda part: part.is_Pow or part.is_Function, _reduced)
    if expression.is_Add:
        return sympy.Add(*(_flipped(summand, only_fractions=True) for summand in expression.args))
    return _flipped(expression, only_fractions=False)


def _reduced(part: Expr) -> Expr:
    name, first = called(part), part.args[0]
    if part.is_Pow and called(first) == "exp":
        return call("exp", first.args[0] * part.exp)
    if part.is_Pow and called(first) == "pow" and part.exp < 0:
        return call("pow", first.args[0], first.args[1] * part.exp)
    if name == "log" and called(first) == "exp":
        return first.args[0]
    if name in LOGS and first == 1:
        return sympy.S.Zero
    if name == "exp" and first == 0:
        return sympy.S.One
    if name == "sqrt" and first.is_Rational and first >= 0 and sympy.sqrt(first).is_Rational:
        return sympy.sqrt(first)
    if name in ("ceil", "floor") and first.is_Integer:
        return first
    return part


def _flipped(product: Expr, only_fractions: bool) -> Expr:
    coefficient, factors = product.as_coeff_mul()
    logs = [factor for factor in factors if called(factor) in LOGS]
    differences = [f for f in factors if f.is_Add and any(s.as_coeff_Mul()[0] < 0 for s in f.args)]
    if coefficient < 0 and differences and not logs:
        return -product / differences[0] * sympy.Add(*(-summand for summand in differences[0].args))
    if coefficient >= 0 or len(logs) != 1:
        return product
    (argument,) = logs[0].args
    if (only_fractions and sympy.fraction(argument)[1] == 1) or (argument.is_Rational and argument > 1):
        return product
    return -product / logs[0] * inverted(logs[0])


def with_logs_positive(expression: Expr, is_small: Callable[[Expr], bool]) -> Expr:
    """Writes -log(delta) as log(1/delta), and log(K) - log(delta) as log(K/delta), at any depth."""

    @cache
    def negated(factor: Expr) -> Expr | None:
        """Minus the factor, if a logarithm in it can take the sign."""
        if called(factor) in LOGS:
            return inverted(factor) if is_small(factor.args[0]) else None
        if factor.is_Add:
            opposite = sympy.Add(*(-summand for summand in factor.args))
            return new if (new := rewritten(opposite)) != opposite else None
        return None

    def turned(product: Expr) -> Expr:
        """Signs change in pairs, and the product is left without a minus sign in front."""
        coefficient, factors = product.as_coeff_mul()
        if coefficient > 0 and len(factors) < 2:
            return product
        powers = [factor.as_base_exp() for factor in factors]
        odd = [(base, power) for base, power in powers if power % 2 and negated(base) is not None]
        for base, power in odd[(len(odd) + bool(coefficient < 0)) % 2 :]:
            product = -product / base**power * negated(base) ** power
        return product

    @cache
    def rewritten(part: Expr) -> Expr:
        if not part.args:
            return part
        if part.is_Pow and part.exp.is_even and called(part.base) in LOGS and is_small(part.base.args[0]):
            return inverted(part.base) ** part.exp
        if not part.is_Add:
            return turned(part.func(*map(rewritten, part.args)))
        total = [summand for summand in part.args if rewritten(summand) == summand]
        for changed in [rewritten(summand) for summand in part.args if summand not in total]:
            total = reduce(_joined, sympy.Add.make_args(changed), total)
        return sympy.Add(*total)

    with distribute(False):
        return rewritten(expression)


def inverted(log: Expr) -> Expr:
    """log(1/x) for log(x)."""
    return log.func(1 / log.args[0])


def _joined(summands: list[Expr], new: Expr) -> list[Expr]:
    """The summands and one more, where c*log(a) + c*log(b) becomes c*log(a*b)."""
    for log in (factor for factor in sympy.Mul.make_args(new) if called(factor) in LOGS):
        for index, summand in enumerate(summands):
            other = summand / (new / log)
            if other.func == log.func:
                joined = new / log * log.func(other.args[0] * log.args[0])
                return [*summands[:index], joined, *summands[index + 1 :]]
    return [*summands, new]


def with_logs_split(expression: Expr, can_split: Callable[[Expr, Expr], bool]) -> Expr:
    """Writes log(2*K/delta) as log(K) + log(2/delta), which shows what each quantity costs."""
    sums = {}
    for part in sympy.ordered(expression.atoms(sympy.Function)):
        if called(part) == "log":
            above, below = sympy.fraction(part.args[0])
            coefficient, size = above.as_coeff_Mul()
            if coefficient > 0 and can_split(size, below):
                sums[part] = call("log", size) + call("log", part.args[0] / size)
    return expression.xreplace(sums)
