"""Limits, countable unions, and extremes over a class that has a countable dense part."""

from __future__ import annotations

from ...kernel.axioms.counting import image_size, subset_size
from ...kernel.axioms.extremes import is_lower_bound, same_infimum
from ...kernel.axioms.limits import limit_meaning
from ...kernel.axioms.logic import instance, witness, witness_of
from ...kernel.axioms.measures import continuity, measurable_parts
from ...kernel.axioms.notation import (
    A,
    D,
    X,
    Y,
    absolute,
    b,
    c,
    f,
    finite,
    k,
    limit,
    measurable,
    n,
    prob,
    total,
    x,
    z,
)
from ...kernel.axioms.real import rounding
from ...kernel.axioms.sums import range_size
from ...kernel.build import (
    FALSE,
    conj,
    eq,
    exists,
    for_all_in,
    forall,
    ge,
    gt,
    image,
    implies,
    indicator,
    integer_range,
    is_countable,
    is_integer,
    is_natural,
    is_subset,
    le,
    lt,
    negate,
)
from ...kernel.sorts import BOOL, REAL, Type, function_type, set_type
from ...kernel.terms import Num, Term, Var, lam, op
from ...kernel.theorem import Theorem
from ...language.model.setting import EXAMPLE, HYPOTHESIS, ZERO_ONE, H
from ...language.model.standard_definitions import MEASURABLE_CLASS, MEASURABLE_LOSSES
from .deriving import Proof, law
from .events import F as EVENTS
from .events import J, as_mean, h, indicator_of, union_bound_over_set
from .sequences import inf, s

eps = Var("eps")
W = Type("W")
JOINT, FIRST, SECOND = (
    Var("F", function_type(X, Y, REAL)),
    Var("a", function_type(W, X)),
    Var("b", function_type(W, Y)),
)
NUMBERS = Var("A", set_type(REAL))


@law(JOINT, FIRST, SECOND)
def of_two_measurable() -> Theorem:
    w = Var("w", W)
    return measurable_parts(lam(w, JOINT(FIRST(w), SECOND(w))))


@law(NUMBERS)
def naturals_are_countable() -> Theorem:
    p, member = Proof(for_all_in(NUMBERS, is_natural)), Var("x")
    listed = is_countable(NUMBERS).children[0](lam(k, k))
    with p.fixing(member, NUMBERS(member)) as one:
        one.take(listed.children[0](member).children[1], member)
    p.take(is_countable(NUMBERS), lam(k, k))
    return p.result()


def _from_some_index_on(holds: Term) -> Term:
    return exists(n, forall(k, implies(conj(is_natural(k), ge(k, n)), holds)))


@law(c, s)
def eventually_constant() -> Theorem:
    p, meaning = Proof(_from_some_index_on(eq(s(k), c))), limit_meaning(c, s)
    start = p.obtain(p.assumptions[0])
    with p.fixing(eps, gt(eps, 0)) as small:
        small.take(_from_some_index_on(le(absolute(s(k) - c), eps)), start)
    return p.result(limit(c, s), meaning)


@law(c)
def constant_limit() -> Theorem:
    p, rule = Proof(), eventually_constant(c, lam(k, c))
    p.take(rule.formula.children[0], 0)
    return p.use(rule)


@law(c, s, b, Var("w"))
def limit_at_least() -> Theorem:
    """With `w` = -1, at most."""
    w = Var("w")
    terms = forall(k, implies(is_natural(k), ge(w * s(k), b)))
    p, meaning = Proof(limit(c, s), terms, eq(absolute(w), 1)), limit_meaning(c, s)
    p.show(meaning.formula.children[1], meaning)
    with p.supposing(lt(w * c, b)) as case:
        near = case.at(meaning.formula.children[1], (b - w * c) / 2).formula
        start = case.obtain(near)
        late = op("ceil", op("max", start, 0))
        case.know(rounding(late))
        case.at(near.children[0](start), late)
        case.at(terms, late)
        case.show(FALSE)
    return p.result(ge(w * c, b))


_RISING = Var("B", function_type(REAL, X, BOOL))


@law(D, A, _RISING, c)
def limit_of_events() -> Theorem:
    """An event that measurable events come to agree with is no likelier than they all are."""
    each = forall(k, implies(is_natural(k), conj(measurable(_RISING(k)), le(prob(D, _RISING(k)), c))))
    p = Proof(each, forall(z, _from_some_index_on(eq(_RISING(k, z), A(z)))))
    counted = lam(k, indicator_of(_RISING(k)))
    with p.fixing(k, is_natural(k)) as one:
        one.know(one.use(measurable_parts(counted(k))), as_mean(D, _RISING(k)))
    with p.fixing(z) as outcome:
        start = outcome.obtain(_from_some_index_on(eq(_RISING(k, z), A(z))))
        rule = eventually_constant(indicator(A(z)), lam(k, counted(k, z)))
        outcome.take(rule.formula.children[0], start)
        outcome.use(rule)
    whole, sequence = p.use(continuity(D, counted, indicator_of(A), Num(1))).formula.children
    p.use(limit_at_least(whole, sequence, -c, -1))
    return p.result(le(prob(D, A), c), as_mean(D, A))


@law(D, J, EVENTS, c, name="union_bound")
def countable_union() -> Theorem:
    """`c` bounds the sums over the finite parts. The first k + 1 of a list of the members make one."""
    part, chances = Var("B", J.type), lam(h, prob(D, EVENTS(h)))
    sums = forall(part, implies(conj(is_subset(part, J), finite(part)), le(total(part, chances), c)))
    p = Proof(is_countable(J), for_all_in(J, lambda h: measurable(EVENTS(h))), sums)
    listing = p.obtain(is_countable(J))
    listed = lam(k, image(integer_range(0, k), listing))
    first = lam(k, lam(h, conj(J(h), listed(k, h))))
    rising = lam(k, lam(z, exists(h, conj(first(k, h), EVENTS(h, z)))))
    some = lam(z, exists(h, conj(J(h), EVENTS(h, z))))
    with p.fixing(k, is_natural(k)) as one:
        one.know(range_size(Num(0), k))
        one.use(image_size(integer_range(0, k), listing))
        one.use(subset_size(first(k), listed(k)))
        one.at(sums, first(k))
        one.use(union_bound_over_set(D, first(k), EVENTS))
        one.use(measurable_parts(rising(k)))
        one.show(conj(measurable(rising(k)), le(prob(D, rising(k)), c)))
    with p.fixing(z) as outcome:
        agree = _from_some_index_on(eq(rising(k, z), some(z)))
        with outcome.supposing(negate(some(z))) as never:
            with never.fixing(k) as one:
                one.show(
                    negate(rising(k, z)), witness(rising(k, z)), instance(some(z), witness_of(rising(k, z)))
                )
            never.take(agree, 0)
        with outcome.supposing(some(z)) as once:
            member = once.obtain(some(z))
            place = once.obtain(once.at(is_countable(J).children[0](listing), member).formula)
            with once.fixing(k, is_natural(k), ge(k, place)) as one:
                one.take(listed(k, member), place)
                one.take(rising(k, z), member)
            once.take(agree, place)
        outcome.show(agree)
    p.use(limit_of_events(D, some, rising, c))
    return p.result()


_PART, _PICK = Var("g", function_type(REAL, X)), Var("j", s.type)
TABLE, LEVEL = Var("F", function_type(X, Y, REAL)), Var("c", function_type(Y, REAL))
_y = Var("y", Y)


def picks_from(members: Term, part: Term, pick: Term) -> Term:
    return forall(k, implies(is_natural(k), conj(is_natural(pick(k)), members(part(pick(k))))))


def _is_dense(function: Term) -> Term:
    approach = limit(function(x), lam(k, function(_PART(_PICK(k)))))
    return forall(x, implies(A(x), exists(_PICK, conj(picks_from(A, _PART, _PICK), approach))))


_IN_PART = lam(k, conj(is_natural(k), A(_PART(k))))


@law(A, _PART, f, c)
def _bounds_on_a_dense_part() -> Theorem:
    p = Proof(_is_dense(f))
    everywhere, on_the_part = is_lower_bound(c, A, f), is_lower_bound(c, _IN_PART, lam(k, f(_PART(k))))
    with p.supposing(everywhere) as case, case.fixing(k, _IN_PART(k)) as one:
        one.at(everywhere, _PART(k))
    with p.supposing(on_the_part) as case, case.fixing(x, A(x)) as member:
        pick = member.obtain(member.at(_is_dense(f), x).formula)
        with member.fixing(k, is_natural(k)) as one:
            one.at(on_the_part, pick(k))
        member.use(limit_at_least(f(x), lam(k, f(_PART(pick(k)))), c, 1))
        member.show(le(c, f(x)))
    return p.result(eq(everywhere, on_the_part))


def _over_a_dense_part() -> Proof:
    each = forall(x, implies(A(x), measurable(lam(_y, TABLE(x, _y)))))
    p = Proof(forall(_y, _is_dense(lam(x, TABLE(x, _y)))), each)
    p.use(naturals_are_countable(_IN_PART))
    with p.fixing(k, _IN_PART(k)) as one:
        one.at(each, _PART(k))
        one.equal_functions(lam(_y, TABLE(_PART(k), _y)), TABLE(_PART(k)))
        one.show(measurable(TABLE(_PART(k))))
    return p


@law(A, _PART, TABLE)
def measurable_infimum() -> Theorem:
    p, listed = _over_a_dense_part(), lam(_y, lam(k, TABLE(_PART(k), _y)))
    whole, counted = lam(_y, inf(A, lam(x, TABLE(x, _y)))), lam(_y, inf(_IN_PART, listed(_y)))
    with p.fixing(_y) as outcome:
        with outcome.fixing(c) as level:
            level.use(_bounds_on_a_dense_part(A, _PART, lam(x, TABLE(x, _y)), c))
        outcome.use(same_infimum(*whole(_y).children, *counted(_y).children))
    p.equal_functions(whole, counted)
    p.use(measurable_parts(counted))
    return p.result(measurable(whole))


@law(A, _PART, TABLE)
def measurable_for_all() -> Theorem:
    """The event that no member has a value below 0."""
    p = _over_a_dense_part()
    whole = lam(_y, is_lower_bound(Num(0), A, lam(x, TABLE(x, _y))))
    counted = lam(_y, is_lower_bound(Num(0), _IN_PART, lam(k, TABLE(_PART(k), _y))))
    with p.fixing(_y) as outcome:
        outcome.use(_bounds_on_a_dense_part(A, _PART, lam(x, TABLE(x, _y)), 0))
    p.equal_functions(whole, counted)
    p.use(measurable_parts(counted))
    return p.result(measurable(whole))


@law(H)
def measurable_errors() -> Theorem:
    """What `measurable` says of a class of classifiers, it says of their 0/1 losses."""
    p, wanted = Proof(MEASURABLE_CLASS.body(H)), MEASURABLE_LOSSES.body(ZERO_ONE.body, H)
    part, member, example = p.obtain(p.assumptions[0]), Var("h", HYPOTHESIS), Var("z", EXAMPLE)
    with p.fixing(member, H(member)) as one:
        is_limit = one.at(p.assumptions[0].children[0](part), member).formula.children[1]
        pick = one.obtain(is_limit)
        each, converges = wanted.children[0](part).children[0](member).children[1].children
        one.use(measurable_parts(each.children[0]))
        with one.fixing(example) as outcome:
            agrees = outcome.at(is_limit.children[0](pick).children[1], op("fst", example)).formula
            start = outcome.obtain(agrees)
            rule = eventually_constant(*converges.children[0](pick).children[1].children[0](example).children)
            outcome.take(rule.formula.children[0], start)
            outcome.use(rule)
        one.take(converges, pick)
        one.show(conj(each, converges))
    p.take(wanted, part)
    return p.result()


_EVENTS = Var("A", function_type(REAL, X, BOOL))


@law(D, b, _EVENTS, c, name="union_bound")
def union_over_integers() -> Theorem:
    """For the events from the index `b` on, where `c` bounds the partial sums of their probabilities."""
    j, chances = Var("j"), lam(n, prob(D, _EVENTS(n)))
    later = lam(j, conj(is_integer(j), ge(j, b)))
    sums = forall(k, implies(is_natural(k), le(total(integer_range(b, k), chances), c)))
    p = Proof(for_all_in(later, lambda j: measurable(_EVENTS(j))), sums)
    rising = lam(k, lam(z, exists(j, conj(integer_range(b, k)(j), _EVENTS(j, z)))))
    some = lam(z, exists(j, conj(later(j), _EVENTS(j, z))))
    with p.fixing(k, is_natural(k)) as one:
        one.know(range_size(b, k))
        one.use(union_bound_over_set(D, integer_range(b, k), _EVENTS))
        one.use(measurable_parts(rising(k)))
        one.show(conj(measurable(rising(k)), le(prob(D, rising(k)), c)))
    with p.fixing(z) as outcome:
        agree = _from_some_index_on(eq(rising(k, z), some(z)))
        with outcome.fixing(k) as one:
            reached = witness(rising(k, z)), instance(some(z), witness_of(rising(k, z)))
            one.know(*reached, witness(some(z)), instance(rising(k, z), witness_of(some(z))))
        outcome.take(agree, witness_of(some(z)))
    p.use(limit_of_events(D, some, rising, c))
    return p.result()
