"""The rules for a sample: independent draws from one distribution.

Each takes an event or a quantity of a single draw, and binds the sample itself. So what it is given cannot
depend on the sample: this is why none of them applies to a trained hypothesis.
"""

from __future__ import annotations

from ...kernel.axioms.expectation import bounded_meaning, bounded_operation, mean_of_sum
from ...kernel.axioms.logic import rewrite
from ...kernel.axioms.notation import (
    A,
    D,
    X,
    bounded,
    carrier,
    exp,
    f,
    i,
    iid,
    m,
    mean,
    prob,
    surely,
    t,
    total,
    z,
)
from ...kernel.axioms.sampling import draws_carrier
from ...kernel.build import conj, eq, ge, integer_range, is_natural, le
from ...kernel.sorts import REAL, function_type
from ...kernel.terms import Num, Term, Var, lam
from ...kernel.theorem import Theorem, named
from ..caching import lemma
from ..facts import at_terms
from .deriving import Proof, law
from .events import inclusion
from .means import ZERO, bounded_has_mean, mean_of_combination, same_mean, small_mean
from .products import each_can_occur, for_draws, independent_events, independent_factors, one_draw
from .sequences import places, product_of_constants, product_of_exponentials, sum_of_multiples
from .sizes import bounded_sum
from .tails import hoeffding_for_sums

S = Var("z", function_type(REAL, X))  # the sample; as any outcome, it is shown as z
_SAMPLING, _PLACES = iid(D, m), integer_range(1, m)
_SUM = total(_PLACES, lam(i, f(S(i))))


@law(D, m, S, name="sample_carrier")
def sample_carrier() -> Theorem:
    return for_draws(draws_carrier, _SAMPLING, S)


@law(D, m, A, name="independence")
def independence() -> Theorem:
    p = Proof(is_natural(m))
    every = p.use(for_draws(independent_events, _SAMPLING, lam(i, lam(z, A(z))))).formula.children[0]
    p.use(product_of_constants(m, prob(D, A)))
    return p.result(eq(every, prob(D, A) ** m))


@law(D, m, f, name="sample_mean")
def sample_mean() -> Theorem:
    p, average, summed = Proof(is_natural(m), ge(m, 1), bounded(D, f)), lam(S, _SUM / m), lam(S, _SUM)
    meaning, terms = bounded_meaning(D, f), lam(i, lam(S, f(S(i))))
    p.know(meaning, p.use(places(m)))
    some = meaning.formula.children[0].children[1]
    size = p.obtain(some)
    with p.fixing(i, _PLACES(i)) as place:
        with place.fixing(S, carrier(_SAMPLING, S)) as sample:
            sample.at(sample.use(for_draws(each_can_occur, _SAMPLING, S)), i)
            sample.at(some.children[0](size), S(i))
        place.know(
            place.use(small_mean(_SAMPLING, terms(i), size)), place.use(for_draws(one_draw, _SAMPLING, i, f))
        )
    p.use(bounded_sum(_SAMPLING, _PLACES, terms))
    p.use(small_mean(_SAMPLING, lam(S, m), m))
    p.use(bounded_operation(_SAMPLING, average))
    p.use(mean_of_sum(_SAMPLING, _PLACES, terms))
    p.use(sum_of_multiples(_PLACES, lam(i, mean(_SAMPLING, terms(i))), lam(i, ZERO), 0, mean(D, f)))
    p.use(mean_of_combination(_SAMPLING, average, ZERO, [1 / m], [summed]))
    return p.result(conj(bounded(_SAMPLING, average), eq(mean(_SAMPLING, average), mean(D, f))))


@law(D, m, f, name="independent_product")
def independent_product() -> Theorem:
    p, factor, whole = Proof(is_natural(m), bounded(D, f)), lam(z, exp(f(z))), lam(S, exp(_SUM))
    p.use(bounded_operation(D, factor))
    p.use(bounded_has_mean(D, factor))
    factors = p.use(for_draws(independent_factors, _SAMPLING, lam(i, factor))).formula.children[0].children[1]
    p.use(product_of_constants(m, mean(D, factor)))
    with p.fixing(S) as sample:
        sample.use(product_of_exponentials(m, lam(i, f(S(i)))))
    p.use(same_mean(_SAMPLING, factors, whole))
    return p.result(eq(mean(_SAMPLING, whole), mean(D, factor) ** m))


def hoeffding(source: Term, size: Term, quantity: Term, deviation: Term, above: bool) -> Theorem:
    """For the average of a quantity in [0, 1]."""
    return at_terms(_hoeffding(above), {D: source, m: size, f: quantity, t: deviation})


@lemma
def _hoeffding(above: bool) -> Theorem:
    p = Proof(is_natural(m), ge(m, 1), ge(t, 0), surely(D, lambda z: conj(le(0, f(z)), le(f(z), 1))))
    sign, low = (Num(1), Num(0)) if above else (Num(-1), Num(-1))
    signed, excess = lam(z, sign * f(z)), _SUM / m - mean(D, f) if above else mean(D, f) - _SUM / m
    p.use(places(m))
    p.use(small_mean(D, f, 1))
    p.use(mean_of_combination(D, signed, ZERO, [sign], [f]))
    for constant in ((low + 1 - low) ** 2, mean(D, signed)):
        p.use(sum_of_multiples(_PLACES, lam(i, constant), lam(i, ZERO), 0, constant))
    general = for_draws(hoeffding_for_sums, _SAMPLING, lam(i, signed), lam(i, low), lam(i, low + 1), m * t, m)
    tail, bound = p.use(general).formula.children
    with p.fixing(S) as sample:
        sample.use(sum_of_multiples(_PLACES, lam(i, signed(S(i))), lam(i, f(S(i))), sign, 0))
    p.use(inclusion(_SAMPLING, lam(S, ge(excess, t)), tail.children[1]))
    p.use(rewrite(bound, bound.children, (-2 * m * t**2,)))
    return named(p.result(le(prob(_SAMPLING, lam(S, ge(excess, t))), exp(-2 * m * t**2))), "hoeffding")
