"""The mean is linear and monotone, and depends only on the values that can occur."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from ...kernel.axioms.expectation import bounded_meaning, dominated, linearity, same_distribution
from ...kernel.axioms.logic import instance
from ...kernel.axioms.notation import D, a, absolute, b, bounded, c, f, integrable, mean, surely, t, z
from ...kernel.build import FALSE, combination, conj, eq, exists, forall, le, negate, open_function
from ...kernel.sorts import REAL, function_type
from ...kernel.terms import Num, Term, Var, lam, op
from ...kernel.theorem import Theorem
from ..caching import lemma
from ..facts import at_terms, scope
from .deriving import Proof, law

g, h = Var("g", f.type), Var("h", f.type)
ZERO, ONE = Num(0), Num(1)


def quantity(function: Term) -> Term:
    """The function as a λ, which is what a mean takes."""
    return lam(*open_function(function))


def within(distribution: Term, function: Term, low: Term, high: Term) -> Term:
    return surely(
        distribution, lambda z: conj(le(low, function(z)), le(function(z), high)), function, low, high
    )


def at_most(distribution: Term, function: Term, size: Term) -> Term:
    return surely(distribution, lambda z: le(absolute(function(z)), size), function, size)


@law(D, f, c)
def small_mean() -> Theorem:
    p, meaning = Proof(at_most(D, f, c)), bounded_meaning(D, f)
    p.take(meaning.formula.children[0].children[1], c)
    p.show(conj(bounded(D, f), integrable(D, f)), meaning)
    for sign in (ONE, Num(-1)):
        p.use(linearity(D, c, (sign,), (quantity(f),)))
    return p.result(conj(bounded(D, f), integrable(D, f), le(absolute(mean(D, f)), c)))


@law(D, f, a, b)
def mean_between() -> Theorem:
    p = Proof(within(D, f, a, b))
    p.use(small_mean(D, f, absolute(a) + absolute(b)))
    p.use(linearity(D, -a, (ONE,), (quantity(f),)))
    p.use(linearity(D, b, (Num(-1),), (quantity(f),)))
    return p.result(conj(bounded(D, f), integrable(D, f), le(a, mean(D, f)), le(mean(D, f), b)))


@law(D, f, a, b)
def bounded_between() -> Theorem:
    p = Proof(within(D, f, a, b))
    return p.result(conj(bounded(D, f), integrable(D, f)), mean_between(D, f, a, b))


@law(D, f)
def bounded_has_mean() -> Theorem:
    return Proof(bounded(D, f)).result(integrable(D, f), bounded_meaning(D, f))


@law(D)
def some_outcome() -> Theorem:
    some, p = exists(z, op("carrier", D, z)), Proof()
    with p.supposing(negate(some)) as none:
        with none.fixing(z, op("carrier", D, z)) as outcome:
            outcome.show(FALSE, instance(some, z))
        none.use(linearity(D, Num(-1), (), ()))
    return p.result(some)


def by_bounded_tests(p: Proof, rule: Theorem, each: Callable[[Proof, Term, Term], object]) -> Theorem:
    """Use an instance of `same_distribution`. `each` is given a function of numbers, and its bound."""
    phi = Var("phi", function_type(REAL, REAL))
    is_small, goal = rule.formula.children[0].children[0](phi).children
    with p.fixing(phi, is_small) as test:
        each(test, phi, test.obtain(is_small))
        test.show(goal)
    return p.use(rule)


def small_everywhere(p: Proof, phi: Term, size: Term, function: Term) -> Theorem:
    """That the bounded function of this quantity is bounded."""
    x, value = open_function(function, phi, size, *scope(p.facts))
    with p.fixing(x) as here:
        here.at(forall(t, le(absolute(phi(t)), size)), value)
    return p.show(forall(x, le(absolute(phi(value)), size)))


@law(D, f, g)
def same_mean() -> Theorem:
    """Whether or not the means exist."""
    p = Proof(surely(D, lambda z: eq(f(z), g(z))))

    def each(test: Proof, phi: Term, size: Term) -> None:
        both = lam(z, phi(f(z))), lam(z, phi(g(z)))
        for one, tested in zip((f, g), both, strict=True):
            small_everywhere(test, phi, size, one)
            test.use(small_mean(D, tested, size))
        for sign in (1, -1):
            test.use(linearity(D, ZERO, (Num(sign), Num(-sign)), both))

    by_bounded_tests(p, same_distribution(D, f, D, g), each)
    return p.result()


def congruent(
    p: Proof, left: Term, right: Term, depth: int, inside: Callable[..., object] = lambda *_: None
) -> Theorem:
    """Two means of means, so many deep, are equal. `inside` is given the outcomes, to show the rest."""
    if not depth:
        inside(p)
        return p.show(eq(left, right))
    (over, one), other = left.children, right.children[1]
    x, value = open_function(one, right, *scope(p.facts))
    with p.fixing(x, op("carrier", over, x)) as here:
        congruent(here, value, other(x), depth - 1, lambda inner, *later: inside(inner, x, *later))
    return p.use(same_mean(over, one, other))


@law(D, f, g)
def larger_mean() -> Theorem:
    p = Proof(integrable(D, f), integrable(D, g), surely(D, lambda z: le(f(z), g(z))))
    p.use(linearity(D, ZERO, (Num(-1), ONE), (quantity(f), quantity(g))))
    return p.result(le(mean(D, f), mean(D, g)))


@law(D, f, c)
def mean_at_least() -> Theorem:
    p = Proof(integrable(D, f), surely(D, lambda z: le(c, f(z))))
    return p.result(le(c, mean(D, f)), p.use(linearity(D, -c, (ONE,), (quantity(f),))))


@law(D, f, c)
def mean_at_most() -> Theorem:
    p = Proof(integrable(D, f), surely(D, lambda z: le(f(z), c)))
    return p.result(le(mean(D, f), c), p.use(linearity(D, c, (Num(-1),), (quantity(f),))))


def mean_of_combination(
    distribution: Term, whole: Term, constant: Term, weights: Sequence[Term], parts: Sequence[Term]
) -> Theorem:
    """If the parts have means and the whole is their combination, its mean is the same combination."""
    values = {D: distribution, h: whole, c: constant}
    values |= {Var(f"w{k}"): weight for k, weight in enumerate(weights)}
    values |= {Var(f"f{k}", f.type): part for k, part in enumerate(parts)}
    return at_terms(_combination(len(parts)), values)


@law(D, f, g, a)
def _with_multiple() -> Theorem:
    p = Proof(integrable(D, f), integrable(D, g))
    p.use(dominated(D, lam(z, f(z) + a * g(z)), f, g, 1 + absolute(a)))
    return p.result()


@lemma
def _combination(count: int) -> Theorem:
    weights = [Var(f"w{k}") for k in range(count)]
    parts = [quantity(Var(f"f{k}", f.type)) for k in range(count)]
    whole = lam(z, combination(c, weights, [part(z) for part in parts]))
    p = Proof(*(integrable(D, part) for part in parts), surely(D, lambda z: eq(h(z), whole(z))))
    so_far: Term = lam(z, c)
    p.use(small_mean(D, so_far, absolute(c)))
    for weight, part in zip(weights, parts, strict=True):
        so_far = p.use(_with_multiple(D, so_far, part, weight)).formula.children[1]
    p.use(same_mean(D, h, whole))
    p.show(integrable(D, h))
    for sign in (1, -1):
        p.use(linearity(D, sign * c, (Num(-sign), *(sign * w for w in weights)), (quantity(h), *parts)))
    value = combination(c, weights, [mean(D, part) for part in parts])
    return p.result(conj(integrable(D, h), eq(mean(D, h), value)))
