"""Finite sums, products and extremes, as far as the laws of probability need them."""

from __future__ import annotations

from ...kernel.axioms.extremes import has_lower_bound, infimum, is_lower_bound, same_infimum
from ...kernel.axioms.notation import A, a, c, exp, f, finite, i, k, n, symbols, total, u, x
from ...kernel.axioms.real import integer_gap, power_at_zero, power_of_sum
from ...kernel.axioms.recursion import last_factor
from ...kernel.axioms.sums import last_term, only_term, range_size, termwise
from ...kernel.build import (
    TRUE,
    conj,
    eq,
    for_all_in,
    ge,
    inhabited,
    integer_range,
    is_integer,
    is_natural,
    le,
)
from ...kernel.sorts import REAL, function_type
from ...kernel.terms import Num, Operand, Term, Var, lam, op
from ...kernel.theorem import Theorem
from .deriving import Proof, by_steps, law

product, inf = symbols("prod", "inf")
g = Var("g", f.type)
r, s = (Var(name, function_type(REAL, REAL)) for name in "rs")
PLACES = integer_range(1, n)


def up_to(size: Operand, function: Term, name: str = "prod") -> Term:
    return (product if name == "prod" else total)(integer_range(1, size), function)


@law(A, f, g)
def same_sum() -> Theorem:
    p = Proof(finite(A), for_all_in(A, lambda x: eq(f(x), g(x))))
    for sign in (1, -1):
        p.use(termwise(A, Num(0), (Num(sign), Num(-sign)), (lam(x, f(x)), lam(x, g(x))), False))
    return p.result(eq(total(A, f), total(A, g)))


@law(A, f, g, a, c)
def sum_of_multiples() -> Theorem:
    p = Proof(finite(A), for_all_in(A, lambda x: eq(f(x), a * g(x) + c)))
    for sign in (1, -1):
        p.use(termwise(A, sign * c, (Num(-sign), sign * a), (lam(x, f(x)), lam(x, g(x))), False))
    return p.result(eq(total(A, f), a * total(A, g) + c * op("card", A)))


@law(A, f, g, u)
def sum_but_for_one() -> Theorem:
    """Two sums that differ in one term."""
    p = Proof(finite(A), A(u), for_all_in(A, lambda x: op("or", eq(x, u), eq(f(x), g(x)))))
    apart = lam(x, f(x) - g(x))
    p.use(only_term(A, apart, u))
    for sign in (1, -1):
        p.use(
            termwise(
                A, Num(0), (Num(sign), Num(-sign), Num(-sign)), (lam(x, f(x)), lam(x, g(x)), apart), False
            )
        )
    return p.result(eq(total(A, f), total(A, g) + (f(u) - g(u))))


@law(n)
def places() -> Theorem:
    p = Proof(is_natural(n))
    return p.result(conj(finite(PLACES), eq(op("card", PLACES), n)), range_size(Num(1), n))


@law(r)
def of_nothing() -> Theorem:
    laws = (rule(Num(1), Num(0), r) for rule in (last_factor, last_term))
    return Proof().result(conj(eq(up_to(0, r), 1), eq(up_to(0, r, "sum"), 0)), *laws)


@law(n, r)
def with_the_last() -> Theorem:
    p = Proof(is_natural(n))
    p.show(is_integer(n + 1))
    for name in ("prod", "sum"):
        p.show(eq(up_to(n + 1 - 1, r, name), up_to(n, r, name)))
    p.use(p.show(last_factor(Num(1), n + 1, r).formula.children[1], last_factor(Num(1), n + 1, r)))
    factor = p.show(eq(up_to(n + 1, r), up_to(n, r) * r(n + 1)))
    term = p.show(eq(up_to(n + 1, r, "sum"), up_to(n, r, "sum") + r(n + 1)), last_term(Num(1), n + 1, r))
    p.know(factor, term)
    return p.result()


def by_factors(condition: Term, claim: Term, *functions: Term) -> Theorem:
    def step(p: Proof) -> None:
        p.at(lam(n, condition)(n + 1), n + 1)
        for function in functions:
            p.use(with_the_last(n, function))

    return by_steps(n, condition, claim, lambda p: p.know(*map(of_nothing, functions)), step)


@law(n, r, s)
def same_product() -> Theorem:
    return by_factors(for_all_in(PLACES, lambda i: eq(r(i), s(i))), eq(up_to(n, r), up_to(n, s)), r, s)


@law(n, r, s)
def larger_product() -> Theorem:
    each = for_all_in(PLACES, lambda i: conj(le(0, r(i)), le(r(i), s(i))))
    return by_factors(each, conj(le(0, up_to(n, r)), le(up_to(n, r), up_to(n, s))), r, s)


@law(a, c)
def exp_of_sum() -> Theorem:
    return Proof().calculate(eq(exp(a + c), exp(a) * exp(c)))


@law(n, r)
def product_of_exponentials() -> Theorem:
    raised = lam(i, exp(r(i)))

    def base(p: Proof) -> None:
        p.know(of_nothing(r), of_nothing(raised))
        p.calculate(eq(exp(0), 1))

    def step(p: Proof) -> None:
        p.use(with_the_last(n, r))
        p.use(with_the_last(n, raised))
        p.show(eq(exp(up_to(n + 1, r, "sum")), exp(up_to(n, r, "sum") + r(n + 1))))
        p.know(exp_of_sum(up_to(n, r, "sum"), r(n + 1)))

    return by_steps(n, TRUE, eq(up_to(n, raised), exp(up_to(n, r, "sum"))), base, step)


@law(n, c)
def product_of_constants() -> Theorem:
    same = lam(i, c)

    def step(p: Proof) -> None:
        p.use(with_the_last(n, same))
        p.use(power_of_sum(c, n, Num(1)))

    return by_steps(
        n, TRUE, eq(up_to(n, same), c**n), lambda p: p.know(of_nothing(same), power_at_zero(c, Num(0))), step
    )


@law(n, k, a, r)
def one_factor() -> Theorem:
    """A product with `a` in the place of a factor 1."""
    changed = lam(i, op("ite", eq(i, k), a, r(i)))

    def step(p: Proof) -> None:
        p.use(with_the_last(n, changed))
        p.use(with_the_last(n, r))
        p.use(integer_gap(k, n))
        p.show(op("or", op("ne", k, n + 1), eq(r(n + 1), 1)))

    claim = eq(up_to(n, changed), op("ite", le(k, n), a, 1) * up_to(n, r))
    fixed = is_integer(k), ge(k, 1), eq(r(k), 1)
    general = by_steps(n, TRUE, claim, lambda p: p.know(of_nothing(changed), of_nothing(r)), step, *fixed)
    p = Proof(is_natural(n), PLACES(k), eq(r(k), 1))
    p.use(general)
    return p.result(eq(up_to(n, changed), a * up_to(n, r)))


@law(A, f, g)
def same_inf() -> Theorem:
    p = Proof(for_all_in(A, lambda x: eq(f(x), g(x))))
    with p.fixing(c) as level:
        below = is_lower_bound(c, A, f), is_lower_bound(c, A, g)
        for one, other in (below, below[::-1]):
            with level.supposing(one) as case:
                case.show(other)
        level.show(eq(*below))
    p.use(same_infimum(A, f, A, g))
    return p.result()


@law(A, f, c)
def above_lower_bound() -> Theorem:
    """A lower bound lies below the infimum, and that below every value."""
    p = Proof(inhabited(A), is_lower_bound(c, A, f))
    p.take(has_lower_bound(A, f), c)
    lowest, greatest = p.use(infimum(A, f)).formula.children
    p.at(greatest, c)
    return p.result(conj(le(c, inf(A, f)), has_lower_bound(A, f), lowest))
