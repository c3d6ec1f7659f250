"""Symmetry: means that commute, examples that trade places, and signs that flip."""

from __future__ import annotations

from ...kernel.axioms.expectation import same_distribution
from ...kernel.axioms.logic import rewrite
from ...kernel.axioms.measures import jointly_measurable, measurable_parts, swap
from ...kernel.axioms.notation import (
    D,
    X,
    Y,
    absolute,
    c,
    carrier,
    draws,
    i,
    k,
    mean,
    n,
    u,
    x,
    z,
)
from ...kernel.axioms.real import integer_gap
from ...kernel.axioms.sampling import P, S, coin_mean, no_draws
from ...kernel.build import (
    TRUE,
    conj,
    conjuncts,
    disj,
    eq,
    forall,
    implies,
    integer_range,
    is_integer,
    is_natural,
    le,
    replaced,
)
from ...kernel.sorts import BOOL, REAL, distribution_type, function_type
from ...kernel.terms import Num, Term, Var, lam, op
from ...kernel.theorem import Theorem, generalize
from ...language.model.randomness import SIGN
from ..facts import Facts, across, apply, introduce, sure
from ..shapes import is_op
from .deriving import Proof, by_steps, law
from .means import by_bounded_tests, congruent, small_everywhere, small_mean
from .products import ALL, BLANK, LAST, MORE, extended, last_draw_of_bounded, one_draw
from .sequences import PLACES

y, Q, TABLE = Var("y", Y), Var("Q", distribution_type(Y)), Var("F", function_type(X, Y, REAL))
V, B = Var("V", S.type), Var("B", function_type(REAL, BOOL))
F = Var("F", function_type(S.type, S.type, REAL))
_OF_ONE_MORE = Var("F", function_type(S.type, X, REAL))


def by_parts(goal: Term, facts: Facts) -> Theorem | None:
    """That a function is measurable, where the facts say so of all the unknown functions in it."""

    def settle(part: Term, known: Facts) -> Theorem | None:
        return apply(measurable_parts(part.children[0]), known, by_parts)

    return introduce(goal, facts, settle)


def _measurable(p: Proof, function: Term) -> Theorem:
    return p.know(sure(by_parts(jointly_measurable(function), p.facts)))


def is_small(function: Term, size: Term = c) -> Term:
    one, other = Var("x#one", function.type.args[0]), Var("y#other", function.type.args[1].args[0])
    return forall(one, forall(other, le(absolute(function(one, other)), size)))


def over_both(outer: Term, inner: Term, function: Term) -> Term:
    one = Var("x#one", function.type.args[0])
    return mean(outer, lam(one, mean(inner, function(one))))


@law(D, Q, TABLE, c, name="conditioning")
def swap_bounded() -> Theorem:
    small = forall(x, implies(carrier(D, x), forall(y, implies(carrier(Q, y), le(absolute(TABLE(x, y)), c)))))
    p, sizes = Proof(jointly_measurable(TABLE), small), lam(x, lam(y, absolute(TABLE(x, y))))
    with p.fixing(x, carrier(D, x)) as row:
        row.know(row.use(small_mean(Q, TABLE(x), c)), row.use(small_mean(Q, sizes(x), c)))
    p.use(small_mean(D, lam(x, mean(Q, sizes(x))), c))
    p.show(p.use(swap(D, Q, TABLE)).formula.children[1])
    return p.result()


def _of_the_last_two(function: Term) -> Term:
    """The function of two samples, averaged over one more draw for each."""
    return lam(S, lam(V, over_both(LAST, LAST, lam(z, lam(u, function(extended(S, z), extended(V, u)))))))


def _show_small(p: Proof, term: Term) -> None:
    """For means of a value of F."""
    if not is_op(term, "mean"):
        p.at(is_small(F), term.children[0].children[1], term.children[1])
        return
    outcome = Var(f"x#{term.size}", term.children[1].type.args[0])
    with p.fixing(outcome) as here:
        _show_small(here, term.children[1](outcome))
    p.show(p.use(small_mean(*term.children, c)).formula.children[2])


def _show_small_table(p: Proof, function: Term) -> None:
    one, other = Var("x#row", function.type.args[0]), Var("y#column", function.type.args[1].args[0])
    with p.fixing(one) as row, row.fixing(other) as entry:
        _show_small(entry, function(one, other))


@law(P, n, F, c)
def _last_two_first() -> Theorem:
    p = Proof(is_natural(n), jointly_measurable(F), is_small(F))
    rows = lam(S, mean(MORE, F(S)))
    with p.fixing(S) as sample:
        _show_small(sample, rows(S))
    after = p.use(last_draw_of_bounded(P, n, rows, c)).formula.children[1]

    def inside(q: Proof, first: Term) -> None:
        table = lam(z, lam(V, mean(LAST, lam(u, F(extended(first, z), extended(V, u))))))

        def unrolled(r: Proof, last: Term) -> None:
            r.at(is_small(F), extended(first, last))
            r.use(last_draw_of_bounded(P, n, F(extended(first, last)), c))

        congruent(q, after.children[1](first), over_both(LAST, ALL, table), 1, unrolled)
        _measurable(q, table)
        _show_small_table(q, table)
        q.use(swap_bounded(LAST, ALL, table, c))

    congruent(p, after, over_both(ALL, ALL, _of_the_last_two(F)), 1, inside)
    return p.result(eq(over_both(MORE, MORE, F), over_both(ALL, ALL, _of_the_last_two(F))))


def mixed(first: Term, second: Term, places: Term = B) -> Term:
    """The first sample, with the examples of the second at these places."""
    j = Var("j#mixed")
    return lam(j, op("ite", places(j), second(j), first(j)))


def _after_trading(function: Term) -> Term:
    return lam(S, lam(V, function(mixed(S, V), mixed(V, S))))


def _trading_is_idle(size: Term) -> Term:
    law = draws(P, size)
    return implies(
        conj(jointly_measurable(F), is_small(F)),
        eq(over_both(law, law, F), over_both(law, law, _after_trading(F))),
    )


def _with_no_examples(p: Proof) -> None:
    with p.fixing(F, *conjuncts(_trading_is_idle(Num(0)).children[0])) as one:
        for function in (F, _after_trading(F)):
            one.know(no_draws(P, lam(S, mean(draws(P, 0), function(S)))), no_draws(P, function(BLANK)))
        one.equal_functions(mixed(BLANK, BLANK), BLANK)
        one.show(_trading_is_idle(Num(0)).children[1])


def _with_one_more(p: Proof) -> None:
    earlier, traded = forall(F, _trading_is_idle(n)), _after_trading(F)
    q = Proof(jointly_measurable(F), is_small(F), facts=p.facts)
    for function in (traded, _of_the_last_two(F)):
        _measurable(q, function)
        _show_small_table(q, function)
    for function in (F, traded):
        q.use(_last_two_first(P, n, function, c))
    q.at(earlier, _of_the_last_two(F))
    left, right = _of_the_last_two(traded), _after_trading(_of_the_last_two(F))

    def inside(r: Proof, first: Term, second: Term) -> None:
        one, other = mixed(first, second), mixed(second, first)
        table = lam(z, lam(u, F(extended(one, z), extended(other, u))))
        _measurable(r, table)
        _show_small_table(r, table)
        turned = r.use(swap_bounded(LAST, LAST, table, c)).formula.children[1]
        for is_traded, wanted in ((True, turned), (False, right(first, second))):

            def entries(s: Proof, a: Term, b: Term, is_traded: bool = is_traded) -> None:
                ends = extended(first, a), extended(second, b)
                s.equal_functions(mixed(*ends), extended(one, b if is_traded else a))
                s.equal_functions(mixed(*ends[::-1]), extended(other, a if is_traded else b))

            with r.supposing(B(n + 1) if is_traded else op("not", B(n + 1))) as case:
                congruent(case, left(first, second), wanted, 2, entries)
                case.show(eq(left(first, second), wanted))

    congruent(q, over_both(ALL, ALL, left), over_both(ALL, ALL, right), 2, inside)
    p.know(generalize(q.result(_trading_is_idle(n + 1).children[1]), F))


@law(P, n, F, B, c, name="symmetry")
def trading_places() -> Theorem:
    """Two samples may trade their examples at any fixed places."""
    p = Proof(is_natural(n), jointly_measurable(F), is_small(F))
    p.at(p.use(by_steps(n, TRUE, forall(F, _trading_is_idle(n)), _with_no_examples, _with_one_more)), F)
    return p.result()


@law(P, n, _OF_ONE_MORE, k, c, name="symmetry")
def trading_one() -> Theorem:
    """A further example may trade places with one of the sample."""
    function, only = _OF_ONE_MORE, lam(i, eq(i, k))
    p = Proof(is_natural(n), PLACES(k), jointly_measurable(function), is_small(function))
    both, after = lam(S, lam(V, function(S, V(k)))), lam(S, lam(z, function(replaced(S, k, z), S(k))))
    _measurable(p, both)
    with p.fixing(S) as first, first.fixing(V) as second:
        second.at(is_small(function), S, V(k))
    left, right = p.use(trading_places(P, n, both, only, c)).formula.children

    def traded(q: Proof, sample: Term) -> None:
        marginal = q.use(one_draw(P, n, k, after(sample))).formula.children[1].children[0]
        congruent(
            q,
            right.children[1](sample),
            marginal,
            1,
            lambda r, other: r.equal_functions(mixed(sample, other, only), replaced(sample, k, other(k))),
        )

    congruent(
        p,
        left,
        over_both(ALL, P(k), function),
        1,
        lambda q, sample: q.use(one_draw(P, n, k, function(sample))),
    )
    congruent(p, right, over_both(ALL, P(k), after), 1, traded)
    return p.result(eq(over_both(ALL, P(k), function), over_both(ALL, P(k), after)))


_SIGNS, _G = Var("sigma", function_type(REAL, REAL)), Var("G", function_type(function_type(REAL, REAL), REAL))
_COINS = lam(i, SIGN)


def flipped(signs: Term, size: Term, places: Term = B) -> Term:
    j = Var("j#flipped")
    return lam(j, op("ite", conj(integer_range(1, size)(j), places(j)), -signs(j), signs(j)))


def _flipping_is_idle(size: Term) -> Term:
    law, small = draws(_COINS, size), forall(_SIGNS, le(absolute(_G(_SIGNS)), c))
    return implies(small, eq(mean(law, _G), mean(law, lam(_SIGNS, _G(flipped(_SIGNS, size))))))


@law(n, i)
def _one_more_place() -> Theorem:
    p = Proof(is_natural(n))
    p.show(is_integer(n + 1))
    with p.supposing(eq(i, n + 1)) as last:
        same = last.use(rewrite(is_integer(n + 1), (n + 1,), (i,)))
        last.know(across(same, last.show(is_integer(n + 1)), forwards=True))
    return p.result(eq(integer_range(1, n + 1)(i), disj(PLACES(i), eq(i, n + 1))), integer_gap(i, n))


def _with_no_signs(p: Proof) -> None:
    small, same = _flipping_is_idle(Num(0)).children
    with p.fixing(_G, small) as one:
        blank = one.know(no_draws(_COINS, _G)).formula.children[1].children[1].children[1]
        one.equal_functions(flipped(blank, Num(0)), blank)
        one.show(same, no_draws(_COINS, same.children[1].children[1]))


def _with_one_more_sign(p: Proof) -> None:
    small, same = _flipping_is_idle(n + 1).children
    q, after = Proof(small, facts=p.facts), same.children[1].children[1]
    with q.fixing(_SIGNS) as signs:
        signs.at(small, flipped(_SIGNS, n + 1))
    left, right = (q.use(last_draw_of_bounded(_COINS, n, one, c)).formula.children[1] for one in (_G, after))
    averaged = left.children[1]
    with q.fixing(_SIGNS) as signs:
        with signs.fixing(Var("t")) as last:
            last.at(small, extended(_SIGNS, Var("t")))
        signs.show(signs.use(small_mean(*averaged(_SIGNS).children, c)).formula.children[2])
    earlier = q.at(forall(_G, _flipping_is_idle(n)), averaged).formula.children[1]

    def inside(r: Proof, signs: Term) -> None:
        for side in (earlier, right):
            r.use(coin_mean(*side.children[1](signs).children))
        with r.fixing(i) as place:
            place.use(_one_more_place(n, i))
        for sign in (1, -1):
            for is_flipped in (True, False):
                with r.supposing(B(n + 1) if is_flipped else op("not", B(n + 1))) as case:
                    wanted = extended(flipped(signs, n), Num(-sign if is_flipped else sign))
                    case.equal_functions(flipped(extended(signs, Num(sign)), n + 1), wanted)

    congruent(q, earlier, right, 1, inside)
    p.know(generalize(q.result(same), _G))


@law(n, _G, B, c)
def _flipping_bounded() -> Theorem:
    p = Proof(is_natural(n), _flipping_is_idle(n).children[0])
    p.at(p.use(by_steps(n, TRUE, forall(_G, _flipping_is_idle(n)), _with_no_signs, _with_one_more_sign)), _G)
    return p.result()


@law(n, _G, B, name="symmetry")
def flipping_signs() -> Theorem:
    """Random signs may be flipped at any fixed places."""
    p, law = Proof(is_natural(n)), draws(_COINS, n)

    def each(test: Proof, phi: Term, size: Term) -> None:
        small_everywhere(test, phi, size, _G)
        test.use(_flipping_bounded(n, lam(_SIGNS, phi(_G(_SIGNS))), B, size))

    by_bounded_tests(p, same_distribution(law, _G, law, lam(_SIGNS, _G(flipped(_SIGNS, n)))), each)
    return p.result()
