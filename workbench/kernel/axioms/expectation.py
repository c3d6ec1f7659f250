"""Means, under any distribution. Nothing here takes a limit or swaps two means, so nothing is measurable."""

from __future__ import annotations

from ..axiom import Axiom
from ..build import (
    TRUE,
    combination,
    conj,
    disj,
    eq,
    exists,
    for_all_in,
    forall,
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
from ..sorts import REAL, KernelError, distribution_type, function_type, set_type
from ..terms import Op, Term, Var, lam, op
from ..theorem import rule
from .notation import A, D, X, Y, absolute, bounded, c, f, finite, integrable, mean, prob, surely, t, total, z

mean_of_indicator = Axiom("mean_of_indicator", [D, A], eq(mean(D, lam(z, indicator(A(z)))), prob(D, A)))

_has_bound = exists(c, surely(D, lambda z: le(absolute(f(z)), c)))
bounded_meaning = Axiom(
    "bounded_meaning", [D, f], conj(eq(bounded(D, f), _has_bound), implies(bounded(D, f), integrable(D, f)))
)

g, h = Var("g", f.type), Var("h", f.type)
_smaller = surely(D, lambda z: le(absolute(h(z)), c * (absolute(f(z)) + absolute(g(z)))))
dominated = Axiom(
    "dominated",
    [D, h, f, g, c],
    implies(conj(integrable(D, f), integrable(D, g), _smaller), integrable(D, h)),
)

# The mean of an unbounded quantity is fixed by the means of its bounded functions, such as its truncations.
y, Q, q = Var("y", Y), Var("Q", distribution_type(Y)), Var("g", function_type(Y, REAL))
phi = Var("phi", function_type(REAL, REAL))
_alike = eq(mean(D, lam(z, phi(f(z)))), mean(Q, lam(y, phi(q(y)))))
_tested = forall(phi, implies(exists(c, forall(t, le(absolute(phi(t)), c))), _alike))
_same = conj(eq(integrable(D, f), integrable(Q, q)), eq(mean(D, f), mean(Q, q)))
same_distribution = Axiom("same_distribution", [D, f, Q, q], implies(_tested, _same))

# One quantity, F(x), for each member x of a finite set.
x, J, F = Var("x", Y), Var("J", set_type(Y)), Var("F", function_type(Y, X, REAL))
_each, _sum = for_all_in(J, lambda x: integrable(D, F(x))), lam(z, total(J, lam(x, F(x, z))))
_additive = conj(integrable(D, _sum), eq(mean(D, _sum), total(J, lam(x, mean(D, F(x))))))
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
    """A linear inequality between quantities carries over to their means, if these exist."""
    each = surely(
        distribution,
        lambda z: ge(combination(constant, weights, [quantity(z) for quantity in quantities]), 0),
        *(constant, *weights, *quantities),
    )
    exist = [op("integrable", distribution, quantity) for quantity in quantities]
    means = [op("mean", distribution, quantity) for quantity in quantities]
    return implies(conj(*exist, each), ge(combination(constant, weights, means), 0))
