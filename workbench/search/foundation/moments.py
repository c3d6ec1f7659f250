"""Inequalities between the first and the second moments."""

from __future__ import annotations

from ...kernel.axioms.expectation import linearity
from ...kernel.axioms.logic import rewrite
from ...kernel.axioms.notation import D, a, b, exp, f, integrable, mean, z
from ...kernel.build import eq, inhabited, le, lt
from ...kernel.sorts import REAL, function_type
from ...kernel.terms import Num, Var, lam
from ...kernel.theorem import Theorem
from ...language.model.vectors import on_a_space
from .deriving import Proof, law
from .exponentials import above_tangent
from .means import ONE, ZERO, g, quantity, within
from .sequences import above_lower_bound, inf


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


_F, _c, _x, _y = Var("F", function_type(REAL, REAL)), Var("c"), Var("x"), Var("y")


@law(_F, _c)
def supporting_line() -> Theorem:
    """A convex function lies above the line whose slope is the infimum of its slopes to the right."""
    convex = on_a_space("convex", REAL).body(ONE, _F)
    p, right, slopes = Proof(convex), lam(_y, lt(_c, _y)), lam(_y, (_F(_y) - _F(_c)) / (_y - _c))
    p.take(inhabited(right), _c + 1)
    with p.fixing(_x, lt(_x, _c)) as left:
        with left.fixing(_y, right(_y)) as other:
            share = (_y - _c) / (_y - _x)
            between = other.at(convex, _x, _y, share).formula.children[0]
            other.use(rewrite(between, between.children[1:], (_c,)))
            other.show(le(slopes(_x), slopes(_y)))
        left.use(above_lower_bound(right, slopes, slopes(_x)))
    slope, general = inf(right, slopes), p.result().formula.children[1]
    p.at(general, _c - 1)
    with p.fixing(_y) as anywhere:
        with anywhere.supposing(eq(_y, _c)) as same:
            same.show(eq(_F(_y), _F(_c)))
        anywhere.show(le(_F(_c) + slope * (_y - _c), _F(_y)))
    return p.result()
