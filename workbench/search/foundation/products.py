"""Independent draws: the mean of a product is the product of the means."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from itertools import combinations
from operator import mul

from ...kernel.axioms.expectation import same_distribution
from ...kernel.axioms.logic import rewrite
from ...kernel.axioms.notation import D, X, absolute, c, carrier, draws, f, i, integrable, k, mean, n, prob, z
from ...kernel.axioms.real import integer_gap
from ...kernel.axioms.sampling import F, P, S, draws_carrier, identical_draws, last_draw, no_draws
from ...kernel.build import (
    TRUE,
    anything,
    conj,
    eq,
    for_all_in,
    forall,
    indicator,
    is_natural,
    le,
    ne,
    replaced,
)
from ...kernel.sorts import BOOL, REAL, function_type
from ...kernel.terms import Op, Term, Var, lam, op
from ...kernel.theorem import Theorem, detach
from ..caching import lemma
from ..facts import across, at_terms
from .deriving import Proof, by_steps, law
from .events import as_mean, indicator_of
from .means import ONE, ZERO, by_bounded_tests, mean_of_combination, same_mean, small_everywhere, small_mean
from .sequences import (
    PLACES,
    of_nothing,
    one_factor,
    product_of_constants,
    same_product,
    up_to,
    with_the_last,
)

G = Var("G", function_type(REAL, X, REAL))  # a quantity for each place
EVENTS = Var("A", function_type(REAL, X, BOOL))
ALL, MORE, LAST = draws(P, n), draws(P, n + 1), P(n + 1)
BLANK = lam(i, anything(X))


def as_draws(distribution: Term) -> tuple[Term, Term] | None:
    """The distribution at each place, and the number of places."""
    match distribution:
        case Op("iid", (source, size)):
            return lam(Var("i#place"), source), size
        case Op("draws", (sources, size)):
            return sources, size
    return None


def for_draws(general: Callable[..., Theorem], distribution: Term, *arguments: object) -> Theorem:
    """A law that starts with the distributions and their number, for `iid` or `draws`."""
    return for_iid(general(*(as_draws(distribution) or ()), *arguments), distribution)


def for_iid(theorem: Theorem, distribution: Term) -> Theorem:
    if not isinstance(distribution, Op) or distribution.name != "iid":
        return theorem
    same = _as_iid(*distribution.args)
    rewritten = detach(rewrite(theorem.formula, same.formula.children[:1], (distribution,)), same)
    return across(rewritten, theorem, forwards=True)


@law(D, n)
def _as_iid() -> Theorem:
    same = identical_draws(D, n)
    return Proof().result(eq(*same.formula.children[::-1]), same)


def extended(sample: Term, last: Term) -> Term:
    return replaced(sample, n + 1, last)


@law(P, n, S)
def each_can_occur() -> Theorem:
    p = Proof(is_natural(n), carrier(ALL, S))
    each = p.use(draws_carrier(P, n, S))
    p.know(across(each, p.show(carrier(ALL, S)), forwards=True))
    return p.result()


def _can_occur(p: Proof, size: Term, sample: Term) -> Theorem:
    meaning = p.use(draws_carrier(P, size, sample))
    p.show(meaning.formula.children[1])
    p.show(meaning.formula.children[0])
    return p.result()


@law(P, n, S, k, z)
def replaced_can_occur() -> Theorem:
    p = Proof(is_natural(n), carrier(ALL, S), carrier(P(k), z))
    p.use(each_can_occur(P, n, S))
    return _can_occur(p, n, replaced(S, k, z))


@law(P, n, S, z)
def extended_can_occur() -> Theorem:
    p = Proof(is_natural(n), carrier(ALL, S), carrier(LAST, z))
    p.use(each_can_occur(P, n, S))
    with p.fixing(i) as place:
        place.know(integer_gap(i, n))
    return _can_occur(p, n + 1, extended(S, z))


@law(P, n, F, c)
def last_draw_of_bounded() -> Theorem:
    small = forall(S, le(absolute(F(S)), c))
    p, bound, one = Proof(is_natural(n), small), lam(S, c), lam(z, ONE)
    p.use(small_mean(ALL, bound, absolute(c)))
    p.use(small_mean(LAST, one, 1))
    with p.fixing(S) as earlier, earlier.fixing(z) as last:
        last.at(small, extended(S, z))
    p.know(p.show(p.use(last_draw(P, n, F, bound, one)).formula.children[2]))
    return p.result()


@law(P, n, G, name="independent_factors")
def independent_factors() -> Theorem:
    whole = lam(n, lam(S, up_to(n, lam(i, G(i, S(i))))))
    means, each = lam(i, mean(P(i), G(i))), for_all_in(PLACES, lambda i: integrable(P(i), G(i)))

    def base(p: Proof) -> None:
        p.know(no_draws(P, whole(0)), of_nothing(means), of_nothing(lam(i, G(i, anything(X)))))

    def step(p: Proof) -> None:
        last, factors = G(n + 1), lam(i, G(i, extended(S, z)(i)))
        p.at(lam(n, each)(n + 1), n + 1)
        with p.fixing(S) as earlier, earlier.fixing(z) as here:
            here.use(with_the_last(n, factors))
            here.use(same_product(n, factors, lam(i, G(i, S(i)))))
            here.show(eq(factors(n + 1), last(z)))
            here.show(eq(whole(n + 1, extended(S, z)), whole(n, S) * last(z)))
        inner = p.use(last_draw(P, n, whole(n + 1), whole(n), last)).formula.children[1].children[1]
        with p.fixing(S) as earlier:
            earlier.use(mean_of_combination(LAST, inner(S).children[1], ZERO, [whole(n, S)], [last]))
        p.use(mean_of_combination(ALL, inner, ZERO, [means(n + 1)], [whole(n)]))
        p.use(with_the_last(n, means))

    return by_steps(
        n, each, conj(integrable(ALL, whole(n)), eq(mean(ALL, whole(n)), up_to(n, means))), base, step
    )


def distinct_draws(sources: Term, size: Term, indices: Sequence[Term], factors: Sequence[Term]) -> Theorem:
    """The mean of a product of quantities, each of one draw and no two of the same."""
    values = {Var(f"k{j}"): index for j, index in enumerate(indices)}
    values |= {Var(f"f{j}", f.type): factor for j, factor in enumerate(factors)}
    return at_terms(_distinct(len(indices)), {P: sources, n: size, **values})


@lemma
def _distinct(count: int) -> Theorem:
    """The factor at any other place is 1."""
    ks, fs = [Var(f"k{j}") for j in range(count)], [Var(f"f{j}", f.type) for j in range(count)]
    exist = [integrable(P(index), factor) for index, factor in zip(ks, fs, strict=True)]
    p = Proof(is_natural(n), *map(PLACES, ks), *(ne(*pair) for pair in combinations(ks, 2)), *exist)

    def chosen(values: Sequence[Term], first: int = 0) -> Term:
        return (
            ONE if first == count else op("ite", eq(i, ks[first]), values[first], chosen(values, first + 1))
        )

    def multiplied(proof: Proof, values: Sequence[Term]) -> None:
        for j in range(count):
            proof.use(one_factor(n, ks[j], values[j], lam(i, chosen(values, j + 1))))

    at_place = lam(i, lam(z, chosen([factor(z) for factor in fs])))
    means = [mean(P(index), factor) for index, factor in zip(ks, fs, strict=True)]
    p.use(product_of_constants(n, 1))
    p.calculate(eq(ONE**n, 1))
    with p.fixing(i, PLACES(i)) as place:
        for index, factor in zip(ks, fs, strict=True):
            with place.supposing(eq(i, index)) as case:
                case.use(same_mean(P(i), at_place(i), factor))
        with place.supposing(*(ne(i, index) for index in ks)) as case:
            case.use(mean_of_combination(P(i), at_place(i), ONE, [], []))
        place.show(conj(integrable(P(i), at_place(i)), eq(mean(P(i), at_place(i)), chosen(means))))
    whole = p.use(independent_factors(P, n, at_place)).formula.children[0].children[1]
    p.use(same_product(n, lam(i, mean(P(i), at_place(i))), lam(i, chosen(means))))
    multiplied(p, means)
    values = [factor(S(index)) for index, factor in zip(ks, fs, strict=True)]
    wanted = lam(S, reduce(mul, values))
    with p.fixing(S) as sample:
        sample.use(same_product(n, lam(i, at_place(i, S(i))), lam(i, chosen(values))))
        multiplied(sample, values)
        sample.show(eq(wanted(S), whole(S)))
    p.use(same_mean(ALL, wanted, whole))
    return p.result(conj(integrable(ALL, wanted), eq(mean(ALL, wanted), reduce(mul, means))))


@law(P, n, k, f)
def one_draw() -> Theorem:
    """A quantity of one draw has its mean under that draw's distribution, if it has one."""
    p = Proof(is_natural(n), PLACES(k))

    def each(test: Proof, phi: Term, size: Term) -> None:
        tested = lam(z, phi(f(z)))
        small_everywhere(test, phi, size, f)
        test.use(small_mean(P(k), tested, size))
        test.use(distinct_draws(P, n, [k], [tested]))

    by_bounded_tests(p, same_distribution(ALL, lam(S, f(S(k))), P(k), f), each)
    return p.result()


@law(P, n, EVENTS, name="independent_events")
def independent_events() -> Theorem:
    p, counted = Proof(is_natural(n)), lam(i, indicator_of(EVENTS(i)))
    every = lam(S, for_all_in(PLACES, lambda i: EVENTS(i, S(i))))
    with p.fixing(i) as place:
        place.know(as_mean(P(i), EVENTS(i)))
    whole = p.use(independent_factors(P, n, counted)).formula.children[0].children[1]
    p.use(same_product(n, lam(i, mean(P(i), counted(i))), lam(i, prob(P(i), EVENTS(i)))))
    with p.fixing(S) as sample:
        sample.use(_all_ones(n, lam(i, EVENTS(i, S(i)))))
    p.use(same_mean(ALL, whole, indicator_of(every)))
    return p.result(eq(prob(ALL, every), up_to(n, lam(i, prob(P(i), EVENTS(i))))), as_mean(ALL, every))


_HOLDS = Var("B", function_type(REAL, BOOL))


@law(n, _HOLDS)
def _all_ones() -> Theorem:
    counted, every = lam(i, indicator(_HOLDS(i))), lam(n, for_all_in(PLACES, _HOLDS))

    def base(p: Proof) -> None:
        p.know(of_nothing(counted))
        p.show(every(0))

    def step(p: Proof) -> None:
        p.use(with_the_last(n, counted))
        with p.supposing(every(n + 1)) as case:
            case.at(every(n + 1), n + 1)
            case.show(conj(every(n), _HOLDS(n + 1)))
        with p.supposing(every(n), _HOLDS(n + 1)) as case:
            with case.fixing(i) as place:
                place.know(integer_gap(i, n))
            case.show(every(n + 1))

    return by_steps(n, TRUE, eq(up_to(n, counted), indicator(every(n))), base, step)
