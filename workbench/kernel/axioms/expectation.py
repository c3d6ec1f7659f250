"""Expectations. Only bounded quantities have one."""

from __future__ import annotations

from ..build import (
    TRUE,
    combination,
    conj,
    disj,
    eq,
    forall,
    fresh,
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
from ..sorts import REAL, KernelError
from ..terms import Op, Term, lam, op
from ..theorem import rule
from .probability import on_outcomes, surely


@rule
def bounded_between(distribution: Term, quantity: Term, low: Term, high: Term) -> Term:
    """A quantity that stays between two constants is bounded."""
    between = surely(
        distribution, lambda z: conj(le(low, quantity(z)), le(quantity(z), high)), quantity, low, high
    )
    return implies(between, op("bounded", distribution, quantity))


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
def mean_of_indicator(distribution: Term, event: Term) -> Term:
    """The expectation of an event's indicator is the event's probability."""
    quantity = on_outcomes(distribution, lambda z: indicator(event(z)), event)
    return eq(op("mean", distribution, quantity), op("prob", distribution, event))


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


@rule
def markov(distribution: Term, quantity: Term, level: Term) -> Term:
    """A quantity that is not negative reaches a level t > 0 with probability at most its mean over t."""
    signs = surely(distribution, lambda z: ge(quantity(z), 0), quantity)
    conditions = conj(op("bounded", distribution, quantity), signs, gt(level, 0))
    reaches = on_outcomes(distribution, lambda z: ge(quantity(z), level), quantity, level)
    return implies(
        conditions, le(op("prob", distribution, reaches), op("mean", distribution, quantity) / level)
    )


@rule
def mean_of_sum(distribution: Term, members: Term, quantities: Term) -> Term:
    """A finite sum of bounded quantities, `quantities(x)`, is bounded, and has the sum of their means."""
    x = fresh("x", members.type.args[0], distribution, members, quantities)
    total = on_outcomes(
        distribution, lambda z: op("sum", members, lam(x, quantities(x, z))), members, quantities, x
    )
    each = forall(x, implies(members(x), op("bounded", distribution, quantities(x))))
    means = op("sum", members, lam(x, op("mean", distribution, quantities(x))))
    facts = conj(op("bounded", distribution, total), eq(op("mean", distribution, total), means))
    return implies(conj(op("finite", members), each), facts)
