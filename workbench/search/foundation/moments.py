"""Inequalities between the first and the second moments."""

from __future__ import annotations

from ...kernel.axioms.expectation import linearity
from ...kernel.axioms.notation import D, a, b, exp, f, integrable, mean, z
from ...kernel.build import le
from ...kernel.terms import Num, lam
from ...kernel.theorem import Theorem
from .deriving import Proof, law
from .exponentials import above_tangent
from .means import ONE, ZERO, g, quantity, within


@law(D, f, g)
def cauchy_schwarz() -> Theorem:
    """The mean of (f - t*g)^2 is not negative, for the best t; or for a large one, if there is no best."""
    parts = lam(z, f(z) ** 2), lam(z, f(z) * g(z)), lam(z, g(z) ** 2)
    p = Proof(*(integrable(D, part) for part in parts))
    first, mixed, second = (mean(D, part) for part in parts)
    p.use(linearity(D, ZERO, (ONE,), parts[2:]))
    for t in (mixed / second, (first + 1) / (2 * mixed)):
        p.use(linearity(D, ZERO, (ONE, -2 * t, t**2), parts))
    return p.result(le(mixed**2, first * second))


@law(D, f, a, b)
def between_ends() -> Theorem:
    square = lam(z, f(z) ** 2)
    p = Proof(integrable(D, f), integrable(D, square), within(D, f, a, b))
    p.use(linearity(D, -a * b, (a + b, Num(-1)), (quantity(f), square)))
    return p.result(le(mean(D, square), (a + b) * mean(D, f) - a * b))


@law(D, f)
def above_exp_of_mean() -> Theorem:
    raised, centre = lam(z, exp(f(z))), mean(D, f)
    p = Proof(integrable(D, f), integrable(D, raised))
    with p.fixing(z) as outcome:
        outcome.know(above_tangent(f(z), centre))
    p.use(linearity(D, exp(centre) * (centre - 1), (ONE, -exp(centre)), (raised, quantity(f))))
    return p.result(le(exp(centre), mean(D, raised)))
