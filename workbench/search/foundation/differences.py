"""McDiarmid's inequality. The induction follows the order in which the means over the draws are taken."""

from __future__ import annotations

from collections.abc import Callable

from ...kernel.axioms.expectation import dominated, linearity
from ...kernel.axioms.notation import (
    D,
    absolute,
    c,
    carrier,
    draws,
    exp,
    f,
    i,
    integrable,
    mean,
    n,
    surely,
    t,
    u,
    z,
)
from ...kernel.axioms.real import exp_positive
from ...kernel.axioms.sampling import F, P, S, last_draw, no_draws
from ...kernel.build import (
    TRUE,
    conj,
    eq,
    forall,
    ge,
    gt,
    implies,
    integer_range,
    is_natural,
    le,
    replaced,
)
from ...kernel.sorts import REAL, function_type
from ...kernel.terms import Num, Term, Var, lam
from ...kernel.theorem import Theorem, generalize
from .deriving import Proof, by_steps, law
from .exponentials import exp_increasing
from .means import ONE, ZERO, mean_between, same_mean, small_mean, some_outcome
from .products import ALL, BLANK, LAST, extended, extended_can_occur, replaced_can_occur
from .sequences import PLACES, above_lower_bound, inf, of_nothing, up_to, with_the_last
from .tails import as_product, chernoff, hoeffding_lemma, raised, s, v

C = Var("c", function_type(REAL, REAL))
_SQUARES = lam(i, C(i) ** 2)


def _has_bounded_differences(size: Term, function: Term) -> Term:
    moved = le(absolute(function(S) - function(replaced(S, i, z))), C(i))
    each = forall(i, implies(integer_range(1, size)(i), forall(z, implies(carrier(P(i), z), moved))))
    return forall(S, implies(carrier(draws(P, size), S), each))


def _moment_bound(size: Term, function: Term) -> Term:
    law, whole = draws(P, size), raised(function, s)
    bound = exp(s * mean(law, function) + s**2 * up_to(size, _SQUARES, "sum") / 8)
    return conj(integrable(law, function), integrable(law, whole), le(mean(law, whole), bound))


@law(D, f, c, s)
def _of_small_spread() -> Theorem:
    """Values that differ by at most c lie in an interval of that length, which starts at their infimum."""
    spread = forall(z, implies(carrier(D, z), forall(u, implies(carrier(D, u), le(f(z) - f(u), c)))))
    p, outcomes = Proof(spread), lam(z, carrier(D, z))
    low, some = inf(outcomes, f), p.obtain(p.know(some_outcome(D)).formula)
    p.at(spread, some)
    p.use(above_lower_bound(outcomes, f, f(some) - c))
    with p.fixing(z, carrier(D, z)) as outcome:
        outcome.use(above_lower_bound(outcomes, f, f(z) - c))
        outcome.show(conj(le(low, f(z)), le(f(z), low + c)))
    p.use(mean_between(D, f, low, low + c))
    bound = p.use(hoeffding_lemma(D, f, low, low + c, s, 0)).formula.children[1].children[1]
    p.use(same_mean(D, raised(f, s, ZERO), raised(f, s)))
    as_product(p, bound.children[0], s**2 * c**2 / 8, s * mean(D, f))
    near = surely(D, lambda z: le(absolute(f(z) - mean(D, f)), c))
    moment = le(mean(D, raised(f, s)), exp(s**2 * c**2 / 8) * exp(s * mean(D, f)))
    return p.result(conj(integrable(D, f), integrable(D, raised(f, s)), near, moment))


def _of_no_draws(p: Proof) -> None:
    with p.fixing(F, _has_bounded_differences(ZERO, F)) as one:
        one.know(no_draws(P, F), no_draws(P, raised(F, s)), of_nothing(_SQUARES))
        bound = _moment_bound(ZERO, F).children[2].children[1]
        one.show(eq(bound.children[0], s * F(BLANK)))
        one.show(_moment_bound(ZERO, F))


def _averaged_has_bounded_differences(p: Proof, last: Term, known: Callable[[Proof, Term], object]) -> None:
    with (
        p.fixing(S, carrier(ALL, S)) as sample,
        sample.fixing(i, PLACES(i)) as place,
        place.fixing(u, carrier(P(i), u)) as one,
    ):
        other = replaced(S, i, u)
        one.use(replaced_can_occur(P, n, S, i, u))
        known(one, S)
        known(one, other)
        with one.fixing(z, carrier(LAST, z)) as outcome:
            outcome.use(extended_can_occur(P, n, S, z))
            outcome.equal_functions(replaced(extended(S, z), i, u), extended(other, z))
            outcome.at(_has_bounded_differences(n + 1, F), extended(S, z), i, u)
            outcome.show(le(absolute(last(S, z) - last(other, z)), C(i)))
        for sign in (1, -1):
            one.use(linearity(LAST, C(i), (Num(sign), Num(-sign)), (last(S), last(other))))
        one.show(le(absolute(mean(LAST, last(S)) - mean(LAST, last(other))), C(i)))


def _of_one_more(p: Proof) -> None:
    """The mean over the last draw has bounded differences in the earlier ones."""
    last, size = lam(S, lam(z, F(extended(S, z)))), C(n + 1)
    averaged, whole, factor = lam(S, mean(LAST, last(S))), raised(F, s), exp(s**2 * size**2 / 8)
    earlier = forall(F, implies(_has_bounded_differences(n, F), _moment_bound(n, F)))
    inner = Proof(_has_bounded_differences(n + 1, F), facts=p.facts)
    with inner.fixing(S, carrier(ALL, S)) as sample:
        with sample.fixing(z, carrier(LAST, z)) as one, one.fixing(u, carrier(LAST, u)) as other:
            other.use(extended_can_occur(P, n, S, z))
            other.equal_functions(replaced(extended(S, z), n + 1, u), extended(S, u))
            other.at(inner.assumptions[0], extended(S, z), n + 1, u)
            other.show(le(last(S, z) - last(S, u), size))
        sample.use(_of_small_spread(LAST, last(S), size, s))
    spread = inner.result().formula.children[1]
    _averaged_has_bounded_differences(inner, last, lambda proof, sample: proof.at(spread, sample))
    inner.at(earlier, averaged)
    envelope, ceiling = lam(S, absolute(averaged(S)) + size), lam(z, exp(absolute(s) * size))
    inner.use(dominated_by_itself(ALL, averaged, size))
    inner.use(small_mean(LAST, lam(z, ONE), 1))
    inner.use(small_mean(LAST, ceiling, absolute(ceiling(z))))
    inner.use(last_draw(P, n, F, envelope, lam(z, ONE)))
    with inner.fixing(S, carrier(ALL, S)) as sample, sample.fixing(z, carrier(LAST, z)) as outcome:
        outcome.use(_near_exponential(last(S, z), averaged(S), size, s))
    moments = inner.use(last_draw(P, n, whole, raised(averaged, s), ceiling)).formula.children[1].children[1]
    inner.use(linearity(ALL, ZERO, (factor, Num(-1)), (raised(averaged, s), moments)))
    inner.use(with_the_last(n, _SQUARES))
    before, after = (_moment_bound(*pair).children[2].children[1] for pair in ((n, averaged), (n + 1, F)))
    as_product(inner, after.children[0], factor.children[0], before.children[0])
    p.know(generalize(inner.result(_moment_bound(n + 1, F), exp_positive(factor.children[0])), F))


@law(D, f, c)
def dominated_by_itself() -> Theorem:
    p = Proof(integrable(D, f))
    p.use(small_mean(D, lam(z, c), absolute(c)))
    p.use(dominated(D, lam(z, absolute(f(z)) + c), f, lam(z, c), ONE))
    return p.result()


@law(t, v, c, s)
def _near_exponential() -> Theorem:
    p = Proof(le(absolute(t - v), c))
    p.use(exp_increasing(s * t, s * v + absolute(s) * c))
    as_product(p, s * v + absolute(s) * c, s * v, absolute(s) * c)
    return p.result(
        le(absolute(exp(s * t)), absolute(exp(s * v) * exp(absolute(s) * c))), exp_positive(s * t)
    )


@law(P, n, F, C, s, name="mcdiarmid")
def bounded_differences() -> Theorem:
    """The mean exists, and that of the exponential is as small as for a sum of independent terms."""
    claim = forall(F, implies(_has_bounded_differences(n, F), _moment_bound(n, F)))
    p = Proof(is_natural(n), _has_bounded_differences(n, F))
    p.at(p.use(by_steps(n, TRUE, claim, _of_no_draws, _of_one_more)), F)
    return p.result()


@law(P, n, F, C, t, v, name="mcdiarmid")
def mcdiarmid() -> Theorem:
    """`v` is at least the sum of the squared differences."""
    total, best = up_to(n, _SQUARES, "sum"), 4 * t / v
    p = Proof(is_natural(n), ge(t, 0), gt(v, 0), le(total, v), _has_bounded_differences(n, F))
    bound = p.use(bounded_differences(P, n, F, C, best)).formula.children[2].children[1]
    p.use(exp_increasing(bound.children[0], best * mean(ALL, F) + best**2 * v / 8))
    p.use(chernoff(ALL, F, mean(ALL, F), t, v))
    return p.result()
