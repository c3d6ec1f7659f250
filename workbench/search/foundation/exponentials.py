"""The facts about the exponential function on which Hoeffding's lemma rests."""

from __future__ import annotations

from ...kernel.axioms.calculus import derivative_sign
from ...kernel.axioms.logic import rewrite
from ...kernel.axioms.notation import a, b, exp
from ...kernel.axioms.real import exp_of_log, exp_positive, log, log_increasing, log_of_exp, log_tangent
from ...kernel.build import conj, eq, ge, gt, implies, le, lt
from ...kernel.terms import Num, Var, lam, op
from ...kernel.theorem import Theorem
from .deriving import Proof, law

q, s = Var("q"), Var("s")


@law(a, b)
def exp_increasing() -> Theorem:
    laws = (*map(exp_positive, (a, b)), *map(log_of_exp, (a, b)), log_increasing(exp(a), exp(b)))
    return Proof(le(a, b)).result(le(exp(a), exp(b)), *laws)


@law(a, b)
def above_tangent() -> Theorem:
    laws = (*map(exp_positive, (a, b)), *map(log_of_exp, (a, b)), log_tangent(exp(a), exp(b)))
    return Proof().result(ge(exp(a), exp(b) * (1 + a - b)), *laws)


@law(q, s)
def below_chord() -> Theorem:
    p = Proof(le(0, q), le(q, 1))
    p.calculate(op("eq", exp(0), 1))
    return p.result(le(exp(s * q), 1 - q + q * exp(s)), above_tangent(0, s * q), above_tangent(s, s * q))


@law(q, s)
def coin_bound() -> Theorem:
    """The gap between the logarithms of the two sides is 0 at 0, and has a slope that rises through 0."""
    p, x = Proof(le(0, q), le(q, 1)), Var("x")
    moment = lam(x, 1 - q + q * exp(x))
    gap, slope = lam(x, x * q + x**2 / 8 - log(moment(x))), lam(x, q + x / 4 - q * exp(x) / moment(x))
    with p.fixing(x) as here:
        here.show(conj(gt(exp(x), 0), gt(moment(x), 0)), exp_positive(x))
    p.calculate(conj(eq(slope(0), 0), eq(gap(0), 0)))
    with p.fixing(x) as here:
        for low, high in ((Num(0), x), (x, Num(0))):
            with here.supposing(lt(low, high)) as case:
                case.use(derivative_sign(slope, low, high, False))
        here.show(conj(implies(gt(x, 0), ge(slope(x), 0)), implies(lt(x, 0), le(slope(x), 0))))
    for function, low, high in ((gap, Num(0), s), (lam(x, -gap(x)), s, Num(0))):
        with p.supposing(lt(low, high)) as case:
            case.use(derivative_sign(function, low, high, False))
    with p.supposing(eq(s, 0)) as case:
        case.use(rewrite(gap(s), (s,), (Num(0),)))
    p.show(gt(moment(s), 0), exp_positive(s))
    p.use(exp_increasing(log(moment(s)), s * q + s**2 / 8))
    return p.result(le(moment(s), exp(s * q + s**2 / 8)), exp_of_log(moment(s)))
