"""Hoeffding's lemma, and Chernoff's method for a sum of independent terms."""

from __future__ import annotations

from ...kernel.axioms.expectation import linearity
from ...kernel.axioms.notation import D, a, b, c, carrier, exp, f, i, integrable, mean, n, prob, t, z
from ...kernel.axioms.real import exp_positive
from ...kernel.axioms.sampling import P, S
from ...kernel.axioms.sums import termwise
from ...kernel.build import conj, eq, for_all_in, ge, gt, is_natural, le, lt
from ...kernel.sorts import REAL, function_type
from ...kernel.terms import Num, Term, Var, lam, op
from ...kernel.theorem import Theorem
from .deriving import Proof, law
from .events import as_mean, indicator_of
from .exponentials import below_chord, coin_bound, exp_increasing
from .means import (
    ONE,
    ZERO,
    mean_between,
    mean_of_combination,
    quantity,
    same_mean,
    small_mean,
    within,
)
from .products import ALL, G, independent_factors
from .sequences import (
    PLACES,
    exp_of_sum,
    larger_product,
    places,
    product_of_exponentials,
    sum_of_multiples,
    up_to,
)

s, v = Var("s"), Var("v")
LOW, HIGH = (Var(name, function_type(REAL, REAL)) for name in "ab")


def raised(function: Term, weight: Term, constant: Term | None = None) -> Term:
    x = Var("z#raised", function.type.args[0])
    return lam(x, exp(weight * function(x) if constant is None else weight * function(x) + constant))


@law(D, f, s)
def _on_the_unit_interval() -> Theorem:
    p, chance = Proof(within(D, f, ZERO, ONE)), mean(D, f)
    p.use(mean_between(D, f, 0, 1))
    with p.fixing(z, carrier(D, z)) as outcome:
        chord = outcome.use(below_chord(f(z), s))
        outcome.know(chord, exp_positive(s * f(z)), exp_positive(s))
    p.use(small_mean(D, raised(f, s), 1 + exp(s)))
    p.use(linearity(D, ONE, (exp(s) - 1, Num(-1)), (quantity(f), raised(f, s))))
    p.use(coin_bound(chance, s))
    bound = le(mean(D, raised(f, s)), exp(s * chance + s**2 / 8))
    return p.result(conj(integrable(D, raised(f, s)), bound))


@law(D, f, a, b, s, c, name="hoeffding_lemma")
def hoeffding_lemma() -> Theorem:
    """For the mean of exp(s*f + c)."""
    p, width = Proof(within(D, f, a, b)), b - a
    unit, whole, start = lam(z, op("ite", lt(a, b), (f(z) - a) / width, 0)), raised(f, s, c), s * a + c
    scaled = raised(unit, s * width)
    p.use(_on_the_unit_interval(D, unit, s * width))
    p.use(mean_between(D, unit, 0, 1))
    moved = p.use(mean_of_combination(D, f, a, [width], [unit]))
    with p.fixing(z, carrier(D, z)) as outcome:
        as_product(outcome, s * f(z) + c, start, s * width * unit(z))
    p.use(mean_of_combination(D, whole, ZERO, [exp(start)], [scaled]))
    exponent = s * mean(D, f) + c + s**2 * width**2 / 8
    p.know(moved)
    as_product(p, exponent, start, s * width * mean(D, unit) + (s * width) ** 2 / 8)
    return p.result(conj(integrable(D, whole), le(mean(D, whole), exp(exponent))), exp_positive(start))


@law(t, a, b)
def _product_rule() -> Theorem:
    return Proof(eq(t, a + b)).result(eq(exp(t), exp(a) * exp(b)), exp_of_sum(a, b))


def as_product(p: Proof, whole: Term, first: Term, second: Term) -> Theorem:
    return p.use(_product_rule(whole, first, second))


@law(D, f, c, t, v)
def chernoff() -> Theorem:
    """The tail above `c`, from the mean of the exponential at the best exponent."""
    best = 4 * t / v
    whole, reaches = raised(f, best), lam(z, ge(f(z) - c, t))
    known = le(mean(D, whole), exp(best * c + best**2 * v / 8))
    p, level = Proof(ge(t, 0), gt(v, 0), integrable(D, whole), known), exp(best * (c + t))
    sign = p.show(ge(best, 0))
    with p.fixing(z) as outcome:
        with outcome.supposing(reaches(z)) as case:
            case.use(exp_increasing(best * (c + t), best * f(z)), sign)
        outcome.show(ge(whole(z), level * indicator_of(reaches)(z)), exp_positive(best * f(z)))
    p.know(as_mean(D, reaches))
    p.use(linearity(D, ZERO, (ONE, -level), (whole, indicator_of(reaches))))
    as_product(p, best * c + best**2 * v / 8, best * (c + t), -2 * t**2 / v)
    return p.result(le(prob(D, reaches), exp(-2 * t**2 / v)), exp_positive(best * (c + t)))


@law(P, n, G, LOW, HIGH, t, v, name="hoeffding")
def hoeffding_for_sums() -> Theorem:
    """`v` is at least the sum of the squared widths of the ranges."""
    each = for_all_in(PLACES, lambda i: within(P(i), G(i), LOW(i), HIGH(i)))
    squares, means = lam(i, (HIGH(i) - LOW(i)) ** 2), lam(i, mean(P(i), G(i)))
    p = Proof(is_natural(n), ge(t, 0), gt(v, 0), le(up_to(n, squares, "sum"), v), each)
    best, centre, total = 4 * t / v, up_to(n, means, "sum"), lam(S, up_to(n, lam(i, G(i, S(i))), "sum"))
    factor, exponent = (
        lam(i, raised(G(i), best, ZERO)),
        lam(i, best * means(i) + 0 + best**2 * squares(i) / 8),
    )
    p.use(places(n))
    with p.fixing(i, PLACES(i)) as place:
        bound = place.use(hoeffding_lemma(P(i), G(i), LOW(i), HIGH(i), best, 0))
        with place.fixing(z) as outcome:
            outcome.know(exp_positive(best * G(i, z) + 0))
        place.know(bound, place.use(linearity(P(i), ZERO, (ONE,), (factor(i),))))
    whole = p.use(independent_factors(P, n, factor)).formula.children[0].children[1]
    p.use(larger_product(n, lam(i, mean(P(i), factor(i))), lam(i, exp(exponent(i)))))
    p.use(product_of_exponentials(n, exponent))
    p.use(termwise(PLACES, ZERO, (best, best**2 / 8, Num(-1)), (means, squares, exponent), False))
    p.use(exp_increasing(up_to(n, exponent, "sum"), best * centre + best**2 * v / 8))
    with p.fixing(S) as sample:
        terms = lam(i, best * G(i, S(i)) + 0)
        sample.use(product_of_exponentials(n, terms))
        sample.use(sum_of_multiples(PLACES, terms, lam(i, G(i, S(i))), best, 0))
        sample.show(eq(up_to(n, terms, "sum"), best * total(S)))
        sample.show(eq(raised(total, best)(S), whole(S)))
    p.use(same_mean(ALL, raised(total, best), whole))
    p.use(chernoff(ALL, total, centre, t, v))
    return p.result()
