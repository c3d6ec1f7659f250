"""Expectations. Only bounded quantities have one."""

from __future__ import annotations

from ..axiom import Axiom
from ..build import (
    TRUE,
    combination,
    conj,
    disj,
    eq,
    for_all_in,
    ge,
    gt,
    implies,
    indicator,
    is_natural,
    le,
    ne,
    open_function,
)
from ..functions import REGULAR
from ..sorts import REAL, KernelError, function_type, set_type
from ..terms import Op, Term, Var, lam, op
from ..theorem import rule
from .notation import A, D, X, Y, a, b, bounded, f, finite, mean, prob, t, total, z
from .probability import surely

_between = surely(D, lambda z: conj(le(a, f(z)), le(f(z), b)))
bounded_between = Axiom("bounded_between", [D, f, a, b], implies(_between, bounded(D, f)))

mean_of_indicator = Axiom("mean_of_indicator", [D, A], eq(mean(D, lam(z, indicator(A(z)))), prob(D, A)))

_signs = surely(D, lambda z: ge(f(z), 0))
_tail = le(prob(D, lam(z, ge(f(z), t))), mean(D, f) / t)
markov = Axiom("markov", [D, f, t], implies(conj(bounded(D, f), _signs, gt(t, 0)), _tail))

# One quantity, F(x), for each member x of a finite set.
x, J, F = Var("x", Y), Var("J", set_type(Y)), Var("F", function_type(Y, X, REAL))
_each, _sum = for_all_in(J, lambda x: bounded(D, F(x))), lam(z, total(J, lam(x, F(x, z))))
_additive = conj(bounded(D, _sum), eq(mean(D, _sum), total(J, lam(x, mean(D, F(x))))))
mean_of_sum = Axiom("mean_of_sum", [D, J, F], implies(conj(finite(J), _each), _additive))


@rule
def bounded_operation(distribution: Term, quantity: Term) -> Term:
    """A constant is bounded, and so are sums, products and continuous functions of bounded quantities."""
    z, body = open_function(quantity, distribution)
    match body:
        case _ if z not in body.free:
            return implies(TRUE, op("bounded", distribution, quantity))
        case Op(name, _) if name in REGULAR or name == "ite":
            guard = TRUE
        case Op("div", (_, divisor)) if z not in divisor.free:
            guard = ne(divisor, 0)
        case Op("pow", (base, power)) if z not in power.free:
            signs = surely(distribution, lambda y: ge(lam(z, base)(y), 0), quantity)
            guard = disj(is_natural(power), conj(ge(power, 0), signs))
        case Op("pow", (base, _)) if z not in base.free:
            guard = gt(base, 0)
        case Op("sqrt", (square,)):
            guard = surely(distribution, lambda y: ge(lam(z, square)(y), 0), quantity)
        case _:
            raise KernelError("this operation need not keep a quantity bounded")
    parts = [op("bounded", distribution, lam(z, part)) for part in body.children if part.type == REAL]
    return implies(conj(guard, *parts), op("bounded", distribution, quantity))


@rule
def linearity(
    distribution: Term, constant: Term, weights: tuple[Term, ...], quantities: tuple[Term, ...]
) -> Term:
    """A linear inequality between bounded quantities carries over to their expectations."""
    each = surely(
        distribution,
        lambda z: ge(combination(constant, weights, [quantity(z) for quantity in quantities]), 0),
        *(constant, *weights, *quantities),
    )
    bounded = [op("bounded", distribution, quantity) for quantity in quantities]
    means = [op("mean", distribution, quantity) for quantity in quantities]
    return implies(conj(*bounded, each), ge(combination(constant, weights, means), 0))
