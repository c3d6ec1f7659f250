"""Exponentials, logarithms, powers, roots and integers."""

from __future__ import annotations

from ..build import conj, disj, eq, ge, gt, implies, is_integer, is_natural, le, lt, ne
from ..sorts import KernelError
from ..terms import Num, Op, Term, op
from ..theorem import rule


@rule
def euler_number() -> Term:
    return eq(op("e"), op("exp", 1))


@rule
def exp_positive(x: Term) -> Term:
    return gt(op("exp", x), 0)


@rule
def log_of_exp(x: Term) -> Term:
    return eq(op("log", op("exp", x)), x)


@rule
def exp_of_log(x: Term) -> Term:
    return implies(gt(x, 0), eq(op("exp", op("log", x)), x))


@rule
def log_increasing(a: Term, b: Term) -> Term:
    """Positive numbers compare as their logarithms do."""
    x, y = op("log", a), op("log", b)
    return implies(conj(gt(a, 0), gt(b, 0)), conj(eq(lt(a, b), lt(x, y)), eq(gt(a, b), gt(x, y))))


@rule
def log_tangent(a: Term, b: Term) -> Term:
    """The logarithm lies below its tangent at `b`, and touches it only there."""
    rise = b * (op("log", a) - op("log", b))
    return implies(conj(gt(a, 0), gt(b, 0)), conj(le(rise, a - b), disj(eq(a, b), lt(rise, a - b))))


@rule
def log_of_product(powers: tuple[tuple[Term, int], ...]) -> Term:
    product: Term = Num(1)
    total: Term = Num(0)
    for base, exponent in powers:
        product, total = product * base ** Num(exponent), total + Num(exponent) * op("log", base)
    return implies(conj(*(gt(base, 0) for base, _ in powers)), eq(op("log", product), total))


@rule
def change_of_base(logarithm: Term) -> Term:
    match logarithm:
        case Op("log2" | "log10" as name, (x,)):
            return implies(gt(x, 0), eq(logarithm, op("log", x) / op("log", 2 if name == "log2" else 10)))
    raise KernelError("expected a logarithm to base 2 or 10")


@rule
def power_of_positive(base: Term, exponent: Term) -> Term:
    return implies(gt(base, 0), eq(base**exponent, op("exp", exponent * op("log", base))))


@rule
def power_at_zero(base: Term, exponent: Term) -> Term:
    vanishes = implies(conj(eq(base, 0), gt(exponent, 0)), eq(base**exponent, 0))
    return conj(vanishes, implies(eq(exponent, 0), eq(base**exponent, 1)))


@rule
def power_of_negative(base: Term, exponent: Term) -> Term:
    sign = op("ite", is_integer(exponent / 2), 1, -1)
    return implies(conj(lt(base, 0), is_integer(exponent)), eq(base**exponent, sign * (-base) ** exponent))


@rule
def power_increasing(a: Term, b: Term, exponent: Term) -> Term:
    guard = conj(ge(a, 0), le(a, b), ge(exponent, 0))
    return implies(guard, conj(ge(a**exponent, 0), le(a**exponent, b**exponent)))


@rule
def power_of_sum(base: Term, a: Term, b: Term) -> Term:
    defined = disj(ne(base, 0), conj(ge(a, 0), ge(b, 0)))
    return implies(conj(is_integer(a), is_integer(b), defined), eq(base ** (a + b), base**a * base**b))


@rule
def square_root(x: Term) -> Term:
    root = op("sqrt", x)
    return implies(ge(x, 0), conj(ge(root, 0), eq(root**2, x)))


@rule
def half_power(x: Term) -> Term:
    return implies(ge(x, 0), eq(x ** (Num(1) / 2), op("sqrt", x)))


@rule
def rounding(rounded: Term) -> Term:
    match rounded:
        case Op("floor", (x,)):
            return conj(is_integer(rounded), le(rounded, x), lt(x, rounded + 1))
        case Op("ceil", (x,)):
            return conj(is_integer(rounded), ge(rounded, x), gt(x, rounded - 1))
    raise KernelError("expected a floor or a ceiling")


@rule
def integer_gap(a: Term, b: Term) -> Term:
    """No integer lies strictly between `b` and `b + 1`."""
    return implies(conj(is_integer(a), is_integer(b)), disj(le(a, b), ge(a, b + 1)))


@rule
def integer_closure(term: Term) -> Term:
    match term:
        case Op("add" | "sub" | "mul" | "neg" | "abs" | "min" | "max", parts):
            return implies(conj(*map(is_integer, parts)), is_integer(term))
        case Op("pow", (base, exponent)):
            return implies(conj(is_integer(base), is_natural(exponent)), is_integer(term))
    raise KernelError("this operation does not keep to the integers")
