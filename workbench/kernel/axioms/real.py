"""Exponentials, logarithms, powers, roots and integers."""

from __future__ import annotations

from ..axiom import Axiom
from ..build import conj, disj, eq, ge, gt, implies, is_integer, is_natural, le, lt, ne
from ..sorts import KernelError
from ..terms import Num, Op, Term, op
from ..theorem import rule
from .notation import a, b, c, exp, k, n, symbols

log, log2, log10, sqrt, floor, ceil = symbols("log", "log2", "log10", "sqrt", "floor", "ceil")
_both_positive = conj(gt(a, 0), gt(b, 0))

euler_number = Axiom("euler_number", [], eq(op("e"), exp(1)))
exp_positive = Axiom("exp_positive", [a], gt(exp(a), 0))
log_of_exp = Axiom("log_of_exp", [a], eq(log(exp(a)), a))
exp_of_log = Axiom("exp_of_log", [a], implies(gt(a, 0), eq(exp(log(a)), a)))

_same_order = conj(eq(lt(a, b), lt(log(a), log(b))), eq(gt(a, b), gt(log(a), log(b))))
log_increasing = Axiom("log_increasing", [a, b], implies(_both_positive, _same_order))

# The logarithm lies below its tangent at b, and touches it only there.
_rise = b * (log(a) - log(b))
_below_tangent = conj(le(_rise, a - b), disj(eq(a, b), lt(_rise, a - b)))
log_tangent = Axiom("log_tangent", [a, b], implies(_both_positive, _below_tangent))

change_of_base = Axiom(
    "change_of_base",
    [log2(a)],
    implies(gt(a, 0), eq(log2(a), log(a) / log(2))),
    otherwise=([log10(a)], implies(gt(a, 0), eq(log10(a), log(a) / log(10)))),
)

power_of_positive = Axiom("power_of_positive", [a, b], implies(gt(a, 0), eq(a**b, exp(b * log(a)))))

_zero_base = implies(conj(eq(a, 0), gt(b, 0)), eq(a**b, 0))
power_at_zero = Axiom("power_at_zero", [a, b], conj(_zero_base, implies(eq(b, 0), eq(a**b, 1))))

_by_parity = eq(a**n, op("ite", is_integer(n / 2), 1, -1) * (-a) ** n)
power_of_negative = Axiom("power_of_negative", [a, n], implies(conj(lt(a, 0), is_integer(n)), _by_parity))

_rising = implies(conj(ge(a, 0), le(a, b), ge(c, 0)), conj(ge(a**c, 0), le(a**c, b**c)))
power_increasing = Axiom("power_increasing", [a, b, c], _rising)

_defined = conj(is_integer(k), is_integer(n), disj(ne(a, 0), conj(ge(k, 0), ge(n, 0))))
power_of_sum = Axiom("power_of_sum", [a, k, n], implies(_defined, eq(a ** (k + n), a**k * a**n)))

square_root = Axiom("square_root", [a], implies(ge(a, 0), conj(ge(sqrt(a), 0), eq(sqrt(a) ** 2, a))))
half_power = Axiom("half_power", [a], implies(ge(a, 0), eq(a ** (Num(1) / 2), sqrt(a))))

rounding = Axiom(
    "rounding",
    [floor(a)],
    conj(is_integer(floor(a)), le(floor(a), a), lt(a, floor(a) + 1)),
    otherwise=([ceil(a)], conj(is_integer(ceil(a)), ge(ceil(a), a), gt(a, ceil(a) - 1))),
)

_apart = disj(le(k, n), ge(k, n + 1))
integer_gap = Axiom("integer_gap", [k, n], implies(conj(is_integer(k), is_integer(n)), _apart))


@rule
def integer_closure(term: Term) -> Term:
    """Sums, differences, products, extremes and natural powers of integers are integers."""
    match term:
        case Op("add" | "sub" | "mul" | "neg" | "abs" | "min" | "max", parts):
            return implies(conj(*map(is_integer, parts)), is_integer(term))
        case Op("pow", (base, exponent)):
            return implies(conj(is_integer(base), is_natural(exponent)), is_integer(term))
    raise KernelError("this operation does not keep to the integers")


@rule
def log_of_product(powers: tuple[tuple[Term, int], ...]) -> Term:
    """The logarithm of a product of integer powers of positive numbers is the weighted sum of theirs."""
    product: Term = Num(1)
    total: Term = Num(0)
    for base, exponent in powers:
        product, total = product * base ** Num(exponent), total + Num(exponent) * log(base)
    return implies(conj(*(gt(base, 0) for base, _ in powers)), eq(log(product), total))
