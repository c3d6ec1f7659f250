"""Fitting Hoeffding's and Markov's inequalities, and independence, to one probability."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from ...kernel.axioms.expectation import markov
from ...kernel.axioms.probability import union_bound
from ...kernel.axioms.sampling import independence, independent_product
from ...kernel.build import disj, fresh, gt, open_function, rational
from ...kernel.terms import Op, Term, Var, lam, replace, subterms
from ...kernel.theorem import Theorem
from ...language.model.setting import RISK, D, M, on
from ..facts import Facts, apply, successes
from ..probability.background import fixed_hypothesis
from ..probability.setting_lemmas import DEVIATION, FIXED, at, probability_of_extreme, tail_bound
from ..shapes import is_comparison, is_op, uses
from ..sums.linear_forms import linear_form, negated, polarities, simplified, varying_parts
from .method import Search


def _training_errors(prob: Term) -> Iterator[tuple[Var, Term, Term, dict[Var, Term]]]:
    """The sample, the event there, a fixed hypothesis's error in it, and the values for a lemma."""
    match prob.children[0]:
        case Op("iid", (source, size)):
            sample, body = open_function(prob.children[1], prob)
            for part in subterms(body, under_binders=False):
                if (hypothesis := fixed_hypothesis(part, size, sample)) is not None:
                    yield sample, body, part, {D: source, M: size, FIXED: hypothesis}


def _thresholds(event: Term, quantity: Term, outcome: Var) -> Iterator[tuple[bool, Term]]:
    """Levels of the quantity above (True) or below which the event seems to begin."""
    for part, helps in polarities(event):
        if not is_comparison(part):
            continue
        for case in _without_abs(part, outcome):
            form = linear_form(case.children[0] - case.children[1], [quantity])
            if form is None or quantity not in form.weights or outcome in form.rest.free:
                continue
            level = simplified("div", negated(form.rest), form.weights[quantity])
            yield from ((sign > 0, level) for term, sign in polarities(case, helps) if term == quantity)


def _without_abs(atom: Term, outcome: Var) -> list[Term]:
    for part in uses(["abs"], atom):
        if outcome in part.free:
            return [replace(atom, {part: case}) for case in (part.args[0], -part.args[0])]
    return [atom]


def _deviations(sample: Var, body: Term, error: Term, values: dict[Var, Term]) -> Iterator[tuple[bool, Term]]:
    risk = on(values[FIXED].type.args[0], RISK)(values[D], values[FIXED])
    for above, level in dict.fromkeys(_thresholds(body, error, sample)):
        yield above, _tidied(level - risk if above else risk - level, risk)


def deviations(prob: Term) -> list[Term]:
    """How far the event asks a training error to stray from its risk."""
    return [deviation for found in _training_errors(prob) for _, deviation in _deviations(*found)]


def by_hoeffding(goal: Term, facts: Facts, search: Search) -> Facts:
    prob, comparer, found = goal.children[0], search.comparer(facts), list[Theorem]()
    distribution, event = prob.children
    for sample, body, error, values in _training_errors(prob) if is_op(goal, "le") else ():
        sides: dict[bool, list[Theorem | None]] = {True: [], False: []}
        for above, deviation in _deviations(sample, body, error, values):
            sides[above].append(at(tail_bound(above), {**values, DEVIATION: deviation}))
        for pair in product([None, *sides[True]], [None, *sides[False]]):
            if not (bounds := list(successes(pair))):
                continue
            tails = [bound.formula.children[1].children[0].children[1] for bound in bounds]
            either = lam(sample, disj(*(tail(sample) for tail in tails)))
            beyond = [lam(sample, gt(*tail(sample).children)) for tail in tails]
            if (fits := comparer.at_most(distribution, event, either, *beyond)) is not None:
                found += (fits, *bounds, union_bound(distribution, tuple(tails)))
    return tuple(found)


def _tidied(term: Term, part: Term) -> Term:
    form = linear_form(term, [part])
    return form.rest if form is not None and rational(form.weights[part]) == 0 else term


def by_independence(goal: Term, facts: Facts, search: Search) -> Facts:
    """For a training error of 0 or 1, and for `forall i in 1..m: …` about draw i alone."""
    prob, comparer, found = goal.children[0], search.comparer(facts), list[Theorem | None]()
    distribution, event = prob.children
    for _, _, _, values in _training_errors(prob):
        for wrong in (False, True):
            power = at(probability_of_extreme(wrong), values)
            extreme = power.formula.children[1].children[0].children[1]
            pair = (event, extreme) if is_op(goal, "le") else (extreme, event)
            if (fits := comparer.at_most(distribution, *pair)) is not None:
                found += (fits, power)
                break
    match distribution, open_function(event, prob):
        case Op("iid", (source, size)), (sample, Op("forall", (predicate,))):
            match open_function(predicate, prob, sample):
                case place, Op("implies", (_, each)):
                    if (one := _of_one_draw(each, sample, place)) is not None:
                        found.append(apply(independence(source, size, one), facts, comparer.prove))
    return tuple(successes(found))


def _of_one_draw(term: Term, sample: Var, place: Var) -> Term | None:
    """The term as a function of the draw at this place, if it sees nothing else of the sample."""
    if place.type != M.type:
        return None
    draw = fresh("z", sample(place).type, term)
    single = replace(term, {sample(place): draw})
    return None if single.free & {sample, place} else lam(draw, single)


def by_product_rule(goal: Term, facts: Facts, search: Search) -> Facts:
    """For E[exp(sum(i in 1..m: …))]."""
    match mean := goal.children[0], open_function(mean.children[1], mean):
        case Op("mean", (Op("iid", (source, size)), _)), (sample, Op("exp", (Op("sum", (_, summand)),))):
            place, body = open_function(summand, mean, sample)
            if (single := _of_one_draw(body, sample, place)) is not None:
                rule = independent_product(source, size, single)
                return tuple(successes([apply(rule, facts, search.aside.deeper.prove)]))
    return ()


def by_markov(goal: Term, facts: Facts, search: Search) -> Facts:
    prob, comparer, found = goal.children[0], search.comparer(facts), list[Theorem]()
    distribution, event = prob.children
    outcome, body = open_function(event, prob)
    sides = [side for side in body.children if side.type == M.type and outcome in side.free]
    quantities = (*sides, *(part for side in sides for part in varying_parts(side, outcome)))
    for quantity in dict.fromkeys(quantities) if is_op(goal, "le") else ():
        for level in (level for above, level in _thresholds(body, quantity, outcome) if above):
            bound = apply(markov(distribution, lam(outcome, quantity), level), facts, comparer.prove)
            if bound is not None:
                reaches, beyond = bound.formula.children[0].children[1], lam(outcome, gt(quantity, level))
                if (fits := comparer.at_most(distribution, event, reaches, beyond)) is not None:
                    found += (fits, bound)
    return tuple(found)
