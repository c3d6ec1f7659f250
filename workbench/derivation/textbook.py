"""The forms in which a textbook prints exponentials and logarithms."""

from __future__ import annotations

from collections.abc import Callable

import sympy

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
    return -product / logs[0] * logs[0].func(1 / argument)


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
