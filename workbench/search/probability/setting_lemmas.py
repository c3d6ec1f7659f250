"""What the kernel's general rules say of R and Rhat. Each lemma is derived once, for the variables below."""

from __future__ import annotations

from collections.abc import Iterator

from ...kernel.axioms.expectation import linearity, mean_of_indicator
from ...kernel.axioms.logic import definition
from ...kernel.axioms.sums import integer_sum, range_size, set_size, single_term, termwise
from ...kernel.build import (
    as_range,
    conj,
    conjuncts,
    disj,
    eq,
    for_all_in,
    ge,
    gt,
    indicator,
    integer_range,
    is_natural,
    le,
    negate,
    unfolded,
)
from ...kernel.smt import conclude
from ...kernel.sorts import REAL
from ...kernel.terms import Num, Op, Term, Var, lam, op
from ...kernel.theorem import Theorem, conjoin, discharge, generalize, instantiate
from ...language.model.setting import (
    EXAMPLE,
    HYPOTHESIS,
    SAMPLING,
    TARGET,
    TARGET_LABELS,
    D,
    M,
    S,
    errs,
    expectation,
    probability,
    risk,
    training_error,
)
from ..caching import lemma
from ..facts import Facts, apply, assuming, introduce, sure, with_facts
from ..foundation.events import certainty, complement, inclusion, probability_range
from ..foundation.means import bounded_between, bounded_has_mean
from ..foundation.samples import hoeffding, independence, sample_carrier, sample_mean
from ..quantifiers.closing import close

FIXED, DEVIATION = Var("h", HYPOTHESIS), Var("t")
_z, _i = Var("z", EXAMPLE), Var("i")
_PLACES = integer_range(1, M)
_SIZED = (*conjuncts(is_natural(M)), ge(M, 1))
_MISTAKE = lam(_z, errs(FIXED, _z))
_LOSS = lam(_z, indicator(errs(FIXED, _z)))
_ZERO, _ONE = Num(0), Num(1)


def size_facts(term: Term) -> Iterator[Theorem]:
    if isinstance(term, Op) and term.name in ("finite", "card", "sum"):
        if (ends := as_range(term.args[0])) is not None:
            yield range_size(*ends)
        if term.name != "finite":
            yield set_size(term.args[0])


def _written_out(term: Term) -> Iterator[Theorem]:
    yield from size_facts(term)
    if term.type == REAL and unfolded(term) is not None:
        yield definition(term)


def _prove(goal: Term, facts: Facts) -> Theorem | None:
    return introduce(goal, facts, lambda part, known: close(part, known, _written_out, "linear"))


def _from(goal: Term, facts: Facts, *instances: Theorem) -> Theorem:
    return sure(_prove(goal, with_facts(facts, instances)))


def _applied(instance: Theorem, facts: Facts) -> Theorem:
    return sure(apply(instance, facts, _prove))


def _count(wrong: bool) -> Term:
    """Whether draw i is classified wrongly, or rightly, as 0 or 1."""
    return lam(_i, indicator(errs(FIXED, S(_i)) if wrong else negate(errs(FIXED, S(_i)))))


@lemma
def _mistakes_are_m_times_error() -> Theorem:
    goal = eq(op("sum", _PLACES, _count(True)), M * training_error(FIXED))
    return sure(conclude(goal, assuming((definition(training_error(FIXED)),), ge(M, 1)), "real"))


@lemma
def _counts_add_up() -> Theorem:
    facts, counts = assuming((), *_SIZED), (_count(True), _count(False))
    totals = [op("sum", _PLACES, count) for count in counts]
    instances = [termwise(_PLACES, Num(-sign), (Num(sign),) * 2, counts, False) for sign in (1, -1)]
    instances += [termwise(_PLACES, _ZERO, (_ONE,), (count,), False) for count in counts]
    goal = conj(eq(totals[0] + totals[1], M), *(ge(total, 0) for total in totals))
    return _from(goal, facts, *(_applied(instance, facts) for instance in instances))


def _by_counting(goal: Term, *more: Theorem) -> Theorem:
    premises = assuming((_mistakes_are_m_times_error(), _counts_add_up(), *more), ge(M, 1))
    return sure(conclude(goal, premises, "real"))


@lemma
def risk_range() -> Theorem:
    return _from(conj(le(0, risk(FIXED)), le(risk(FIXED), 1)), (), probability_range(D, _MISTAKE))


@lemma
def training_error_range() -> Theorem:
    error = training_error(FIXED)
    return discharge(_by_counting(conj(le(0, error), le(error, 1))), *_SIZED)


@lemma
def _extreme_error(wrong: bool) -> Theorem:
    """Rhat(h) is 1 just if every draw is classified wrongly, and 0 just if none is."""
    exceptions, facts = _count(not wrong), assuming((), *_SIZED)
    none = eq(op("sum", _PLACES, exceptions), 0)
    every = for_all_in(_PLACES, lambda i: _each(wrong)(S(i)), FIXED, S)

    def at_one_draw(goal: Term, known: Facts) -> Theorem | None:
        place = next(variable for variable in goal.free if variable.type == REAL)
        return _prove(goal, (*known, _applied(single_term(_PLACES, exceptions, place), known)))

    forward = sure(introduce(op("implies", none, every), facts, at_one_draw))
    at_most = _applied(termwise(_PLACES, _ZERO, (Num(-1),), (exceptions,), False), assuming(facts, every))
    return _by_counting(eq(eq(training_error(FIXED), int(wrong)), every), forward, discharge(at_most, every))


@lemma
def error_gap() -> Theorem:
    """Mistakes come whole, so Rhat(h) is 0 or at least 1/m."""
    whole = _applied(integer_sum(_PLACES, _count(True)), assuming((), *_SIZED))
    mistakes, error = op("sum", _PLACES, _count(True)), training_error(FIXED)
    gap = sure(conclude(disj(eq(mistakes, 0), ge(mistakes, 1)), [whole, _counts_add_up()]))
    return discharge(_by_counting(conj(disj(eq(error, 0), ge(error, 1 / M)), gt(1 / M, 0)), gap), *_SIZED)


@lemma
def perfect_fit() -> Theorem:
    """Rhat(h) is 0 just if h labels every draw rightly, and else it is at least 1/m."""
    return discharge(conjoin(_extreme_error(False), _applied(error_gap(), assuming((), *_SIZED))), *_SIZED)


def _each(wrong: bool) -> Term:
    return _MISTAKE if wrong else lam(_z, negate(errs(FIXED, _z)))


@lemma
def target_risk() -> Theorem:
    facts = assuming((), TARGET_LABELS)
    never = _applied(certainty(D, lam(_z, errs(TARGET, _z)), False), facts)
    return discharge(_from(eq(risk(TARGET), 0), facts, never), TARGET_LABELS)


@lemma
def target_training_error() -> Theorem:
    conditions = (*_SIZED, TARGET_LABELS, op("carrier", SAMPLING, S))
    facts = assuming((), *conditions)
    facts = with_facts(facts, [_applied(sample_carrier(D, M, S), facts)])
    perfect = instantiate(_extreme_error(False), {FIXED: TARGET})
    every = _from(perfect.formula.children[1], facts)
    return discharge(sure(conclude(eq(training_error(TARGET), 0), [perfect, every])), *conditions)


@lemma
def probability_of_extreme(wrong: bool) -> Theorem:
    """Pr[Rhat(h) = 0] = (1 - R(h))^m, and Pr[Rhat(h) = 1] = R(h)^m."""
    facts = assuming((), *_SIZED)
    power = _applied(independence(D, M, _each(wrong)), facts)
    every, extreme = power.formula.children[0].children[1], lam(S, eq(training_error(FIXED), int(wrong)))
    same = (generalize(_extreme_error(wrong), S),)
    both_ways = [
        _applied(inclusion(SAMPLING, *events), facts + same)
        for events in ((every, extreme), (extreme, every))
    ]
    goal = eq(op("prob", SAMPLING, extreme), (risk(FIXED) if wrong else 1 - risk(FIXED)) ** M)
    return discharge(_from(goal, facts, power, complement(D, _MISTAKE), *both_ways), *_SIZED)


@lemma
def tail_bound(above: bool) -> Theorem:
    """Hoeffding's inequality for the 0/1 loss of a fixed hypothesis."""
    conditions = (*_SIZED, ge(DEVIATION, 0))
    facts = assuming((mean_of_indicator(D, _MISTAKE),), *conditions)
    general = _applied(hoeffding(D, M, _LOSS, DEVIATION, above), facts)
    prob, bound = general.formula.children
    error = training_error(FIXED)
    strays = ge(error - risk(FIXED) if above else risk(FIXED) - error, DEVIATION)
    same = _applied(inclusion(SAMPLING, lam(S, strays), prob.children[1]), facts)
    return discharge(_from(le(probability(strays), bound), facts, general, same), *conditions)


@lemma
def unbiased() -> Theorem:
    """E[Rhat(h)] = R(h)."""
    facts = assuming((mean_of_indicator(D, _MISTAKE),), *_SIZED)
    error = lam(S, training_error(FIXED))
    facts = with_facts(facts, [_applied(bounded_between(D, _LOSS, _ZERO, _ONE), facts)])
    general = _applied(sample_mean(D, M, _LOSS), facts)
    average = general.formula.children[0].children[1]
    in_range = generalize(training_error_range(), S)
    bounded = _applied(bounded_between(SAMPLING, error, _ZERO, _ONE), (*facts, in_range))
    facts = with_facts(facts, [general, bounded])
    facts = with_facts(facts, [_applied(bounded_has_mean(SAMPLING, average), facts)])
    both_ways = [
        _applied(linearity(SAMPLING, _ZERO, (Num(sign), Num(-sign)), (error, average)), facts)
        for sign in (1, -1)
    ]
    return discharge(_from(eq(expectation(training_error(FIXED)), risk(FIXED)), facts, *both_ways), *_SIZED)
