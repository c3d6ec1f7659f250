"""The general facts about series, derived from those about infima and finite sums.

They speak of the series of `h` from `a`, and of a second one of `g` from `b`. `G(k)` bounds the tail from k.
"""

from __future__ import annotations

from collections.abc import Callable

from ...kernel.axioms.extremes import infimum
from ...kernel.axioms.logic import induction, instance, witness, witness_of
from ...kernel.axioms.real import exp_positive, integer_closure, rounding
from ...kernel.axioms.sums import last_term
from ...kernel.build import (
    conj,
    eq,
    for_all_in,
    ge,
    gt,
    implies,
    inhabited,
    is_integer,
    is_natural,
    le,
    negate,
)
from ...kernel.smt import Theory, conclude
from ...kernel.sorts import REAL, function_type
from ...kernel.terms import Num, Term, Var, lam, op
from ...kernel.theorem import Theorem, assume, detach, discharge, generalize
from ...language.model.sequences import NATURALS, integers_from
from ..arithmetic.prover import prove
from ..caching import lemma
from ..facts import at_terms, sure
from .forms import Series

a, b, c, m, n, shift = map(Var, ("a", "b", "c", "m", "n", "shift"))
FIRST_PART, OTHER, SUMMAND, G = (Var(name, function_type(REAL, REAL)) for name in "fghG")
_k = Var("k")
f, g, h = (lam(_k, summand(_k)) for summand in (FIRST_PART, OTHER, SUMMAND))
_H, _ZERO = Series(a, h), Num(0)


def _from(start: Term, holds: Callable[[Term], Term]) -> Term:
    return for_all_in(integers_from(start), holds)


def _so(goal: Term, *steps: Theorem, theory: Theory = "linear") -> Theorem:
    return sure(conclude(goal, steps, theory))


def _given(goal: Term, conditions: tuple[Term, ...], *steps: Theorem) -> Theorem:
    return discharge(_so(goal, *map(assume, conditions), *steps), *conditions)


def _each(formula: Term, *steps: Theorem) -> Theorem:
    """A `forall`, from steps that show it of `_k`."""
    return generalize(_so(formula.children[0](_k), *steps), _k)


def _whole(*terms: Term) -> list[Theorem]:
    return [integer_closure(term) for term in terms]


@lemma
def _partial(relation: str) -> Theorem:
    """Terms that are bounded by differences add up to a bound on the partial sums."""
    steps = _from(m, lambda k: op(relation, h(k), G(k) - G(k + 1)))
    conditions = (is_integer(m), le(a, m), steps)

    def bounded(last: Term) -> Term:
        return op(relation, _H.up_to(last) + G(last + 1), _H.up_to(m - 1) + G(m))

    t, given = Var("t"), [assume(part) for part in conditions]
    holds = lam(t, bounded(m + t - 1))
    laws = [*given, last_term(a, m + t, h), instance(steps, m + t), *_whole(m + t)]
    passes = _so(implies(conj(is_natural(t), holds(t)), holds(t + 1)), *laws)
    always, length = detach(induction(holds), _so(holds(0)), generalize(passes, t)), n - m + 1
    there = instance(always.formula, length)
    return _given(
        bounded(n), (*conditions, is_integer(n), ge(n, m - 1)), always, there, *_whole(n - m, length)
    )


@lemma
def _rising() -> Theorem:
    signs = _H.has_no_negative_term
    conditions = (is_integer(a), is_integer(m), is_integer(n), le(m, n), signs)
    steps = [last_term(a, end, h) for end in (m, n, a - 1)]
    for start in (a, m + 1):
        law = at_terms(_partial("ge"), {m: start, G: lam(_k, _ZERO)})
        each = law.formula.children[0].children[2]
        shown = _so(implies(le(a, start), each.children[0](_k)), assume(signs), instance(signs, _k))
        under = generalize(detach(shown, assume(le(a, start))), _k)
        steps += [law, discharge(under, le(a, start))]
    return _given(le(_H.up_to(m), _H.up_to(n)), conditions, *steps, *_whole(m + 1))


def _supremum() -> list[Theorem]:
    return [infimum(*_H.value.children[0].children), instance(inhabited(NATURALS), _ZERO)]


@lemma
def reached() -> Theorem:
    """A series is at least its sum up to `n`."""
    conditions = (is_integer(a), is_integer(n), _H.converges, _H.has_no_negative_term)
    law, some = _supremum()
    below = law.formula.children[1].children[0]
    steps = [instance(below, n), instance(below, _ZERO), at_terms(_rising(), {m: n, n: _ZERO})]
    return _given(le(_H.up_to(n), _H.value), conditions, law, some, *steps)


@lemma
def one_term() -> Theorem:
    """A series is at least its term at `n`, which is not negative."""
    conditions = (is_integer(a), is_integer(n), le(a, n), _H.converges, _H.has_no_negative_term)
    steps = [reached(), at_terms(_rising(), {m: a - 1, n: n - 1}), instance(conditions[-1], n)]
    steps += [last_term(a, n, h), last_term(a, a - 1, h), *_whole(a - 1, n - 1)]
    return _given(conj(le(h(n), _H.value), ge(h(n), 0)), conditions, *steps)


@lemma
def bounded() -> Theorem:
    """A bound `c` on all partial sums is one on the series."""
    each = for_all_in(NATURALS, lambda last: le(_H.up_to(last), c))
    law, some = _supremum()
    exists, greatest = instance(_H.converges, -c), instance(law.formula.children[1].children[1], -c)
    lower = _each(exists.formula.children[0], assume(each), instance(each, _k))
    return _given(conj(_H.converges, le(_H.value, c)), (each,), law, some, exists, greatest, lower)


def _bounded_by(bound: Term, *steps: Theorem) -> Theorem:
    law = at_terms(bounded(), {c: bound})
    return detach(law, _each(law.formula.children[0], *steps))


@lemma
def tail_above() -> Theorem:
    signs, steps = _from(m, lambda k: ge(G(k), 0)), _from(m, lambda k: le(h(k), G(k) - G(k + 1)))
    conditions = (is_integer(a), is_integer(m), le(a, m), _H.has_no_negative_term, signs, steps)
    laws = [at_terms(_partial("le"), {n: _k}), at_terms(_rising(), {m: _k, n: m - 1})]
    laws += [instance(signs, _k + 1), instance(signs, m), *_whole(_k + 1, m - 1)]
    return discharge(_bounded_by(_H.up_to(m - 1) + G(m), *map(assume, conditions), *laws), *conditions)


def harmonic_divisor(k: Term, logarithms: int) -> Term:
    """k, or k*log(k): the inverse of the slope of log(k), or of log(log(k))."""
    return k if logarithms == 1 else k * op("log", k)


@lemma
def diverging(logarithms: int) -> Theorem:
    """Terms of at least c/k add up to a multiple of log(k), which passes every bound. So does log(log(k))."""

    def nested(name: str, x: Term) -> Term:
        return op(name, x if logarithms == 1 else op(name, x))

    large, least = _from(m, lambda k: ge(harmonic_divisor(k, logarithms) * h(k), c)), 2 * logarithms - 1
    conditions = (
        is_integer(a),
        is_integer(m),
        le(a, m),
        ge(m, least),
        gt(c, 0),
        _H.has_no_negative_term,
        large,
    )
    given, falling = [assume(part) for part in conditions], lam(_k, -(c * nested("log", _k)))
    height, y = _H.value - _H.up_to(m - 1) - falling(m), Var("y")
    power = nested("exp", height / c)
    last = op("ceil", power) + m
    law, divisor = at_terms(_partial("ge"), {G: falling, n: last}), harmonic_divisor(_k, logarithms)
    rise = _numeric(le(divisor * (nested("log", _k + 1) - nested("log", _k)), 1), ge(_k, least))
    premises = (gt(c, 0), gt(divisor, 0), rise.formula.children[1], ge(divisor * h(_k), c))
    step = discharge(
        _so(ge(h(_k), falling(_k) - falling(_k + 1)), *map(assume, premises), theory="real"), *premises
    )
    laws = [instance(large, _k), rise, step, _numeric(gt(divisor, 0), ge(_k, least))]
    each = _each(law.formula.children[0].children[2], *given, *laws)
    passes = _numeric(gt(c * nested("log", n), y), gt(c, 0), gt(n, nested("exp", y / c)))
    steps = [law, each, at_terms(passes, {y: height, n: last + 1}), exp_positive(power.children[0])]
    steps += [rounding(op("ceil", power)), at_terms(reached(), {n: last})]
    return _given(negate(_H.converges), conditions, *steps, *_whole(last))


def _numeric(goal: Term, *conditions: Term) -> Theorem:
    return discharge(sure(prove(goal, [assume(part) for part in conditions])), *conditions)


@lemma
def tail_below() -> Theorem:
    """Had the series less, G would stay away from 0; with G(k) <= c*k*h(k) the series would diverge."""
    steps = _from(m, lambda k: ge(h(k), G(k) - G(k + 1)))
    small = _from(m + 1, lambda k: le(G(k), c * (k * h(k))))
    conditions: tuple[Term, ...] = (is_integer(a), is_integer(m), le(a, m), ge(m, 0), gt(c, 0))
    conditions += (_H.converges, _H.has_no_negative_term, steps, small)
    goal = ge(_H.value, _H.up_to(m - 1) + G(m))
    lack, given = _H.up_to(m - 1) + G(m) - _H.value, [assume(part) for part in conditions]
    law, y = at_terms(diverging(1), {m: m + 1, c: lack / c}), Var("y")
    divided = at_terms(_numeric(ge(y, b / c), gt(c, 0), le(b, c * y)), {b: lack, y: _k * h(_k)})
    laws = [at_terms(general, {n: _k - 1}) for general in (_partial("ge"), reached())]
    each = _each(
        law.formula.children[0].children[-1], *given, *laws, divided, instance(small, _k), *_whole(_k - 1)
    )
    positive = at_terms(_numeric(gt(b / c, 0), gt(c, 0), gt(b, 0)), {b: lack})
    return _given(goal, conditions, law, each, positive, *_whole(m + 1))


@lemma
def comparison() -> Theorem:
    """From `m` on, h(k) <= c*g(k + shift)."""
    other = Series(b, g)
    less = _from(m, lambda k: le(h(k), c * g(k + shift)))
    conditions: tuple[Term, ...] = (*map(is_integer, (a, b, m, shift)), le(a, m), le(b, m + shift), ge(c, 0))
    conditions += (other.converges, other.has_no_negative_term, _H.has_no_negative_term, less)
    given, last = [assume(part) for part in conditions], _k + shift - 1
    law = at_terms(tail_above(), {G: lam(_k, c * (other.value - other.up_to(last)))})
    signs, steps = law.formula.children[0].children[-2:]
    wholes, following = _whole(_k + shift, last), other.up_to(_k + 1 + shift - 1)
    inside = assume(integers_from(m)(_k))
    below = _so(
        le(other.up_to(last), other.value),
        *given,
        inside,
        *wholes,
        at_terms(reached(), {a: b, SUMMAND: g, n: last}),
    )
    grows = _so(
        eq(following, other.up_to(last) + g(_k + shift)), *given, inside, *wholes, last_term(b, _k + shift, g)
    )
    here = _so(le(h(_k), c * g(_k + shift)), *given, inside, instance(less, _k))
    shown = [
        _so(part.children[0](_k).children[1], assume(ge(c, 0)), below, grows, here, theory="real")
        for part in (signs, steps)
    ]
    each = [generalize(discharge(theorem, inside.formula), _k) for theorem in shown]
    return discharge(detach(law, *given, *each), *conditions)


@lemma
def scaling() -> Theorem:
    """Where h(k) = c*g(k)."""
    other, same = Series(a, g), _from(a, lambda k: eq(h(k), c * g(k)))
    conditions = (is_integer(a), ge(c, 0), other.converges, other.has_no_negative_term)
    given = [assume(part) for part in (*conditions, _H.has_no_negative_term, same)]
    values, here = {b: a, m: a, shift: _ZERO}, instance(same, _k)
    up = at_terms(comparison(), values)
    down = at_terms(comparison(), {**values, SUMMAND: g, OTHER: h, c: 1 / c})
    unshifted = _so(conj(eq(g(_k + 0), g(_k)), eq(h(_k + 0), h(_k))))
    steps = [_so(is_integer(0)), up, down, at_terms(one_term(), {n: a})]
    for law, sign in ((up, ge(c, 0)), (down, gt(c, 0))):
        each = law.formula.children[0].children[-1].children[0](_k)
        shown = _so(each, assume(sign), given[-1], here, unshifted, theory="real")
        steps.append(discharge(generalize(shown, _k), sign))
    for part in (_H, other):
        empty = conj(eq(part.up_to(a - 1), 0), eq(part.up_to(a + 0 - 1), 0))
        steps.append(_so(empty, last_term(a, a - 1, part.summand)))
    goal = conj(_H.converges, eq(_H.value, c * other.value))
    return discharge(_so(goal, *given, *steps, theory="real"), *(fact.formula for fact in given))


@lemma
def addition() -> Theorem:
    """Where h(k) = f(k) + g(k)."""
    parts = Series(a, f), Series(a, g)
    same = _from(a, lambda k: eq(h(k), f(k) + g(k)))
    conditions: tuple[Term, ...] = (is_integer(a), *(part.converges for part in parts))
    conditions += (*(part.has_no_negative_term for part in (*parts, _H)), same)
    given, t = [assume(part) for part in conditions], Var("t")

    def adds(last: Term) -> Term:
        return eq(_H.up_to(last), parts[0].up_to(last) + parts[1].up_to(last))

    def lasts(end: Term) -> list[Theorem]:
        return [last_term(a, end, summand) for summand in (f, g, h)]

    holds = lam(t, adds(a + t - 1))
    step = implies(conj(is_natural(t), holds(t)), holds(t + 1))
    passes = _so(step, *given, *lasts(a + t), instance(same, a + t), *_whole(a + t))
    always = detach(induction(holds), _so(holds(0), *lasts(a - 1)), generalize(passes, t))

    def added(end: Term) -> list[Theorem]:
        return [always, instance(always.formula, end - a + 1), *lasts(end), *_whole(end - a, end - a + 1)]

    total = parts[0].value + parts[1].value
    reach = [at_terms(reached(), {SUMMAND: part.summand, n: _k}) for part in parts]
    above = _bounded_by(total, *given, *added(_k), *reach)
    # Were the whole less, each part would come within half the lack of its value, at some index.
    laws = [
        at_terms(bounded(), {SUMMAND: part.summand, c: part.value - (total - _H.value) / 2}) for part in parts
    ]
    ends = [witness_of(law.formula.children[0]) for law in laws]
    end = ends[0] + ends[1]
    steps = [*laws, *(witness(law.formula.children[0]) for law in laws), *added(end), *_whole(end)]
    steps += [
        at_terms(_rising(), {SUMMAND: part.summand, m: own, n: end})
        for part, own in zip(parts, ends, strict=True)
    ]
    steps += [above, at_terms(reached(), {n: end})]
    return _given(conj(_H.converges, eq(_H.value, total)), conditions, *steps)
