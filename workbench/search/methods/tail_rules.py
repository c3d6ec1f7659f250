"""Fitting Hoeffding's and Markov's inequalities, and independence, to one probability."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace as changed
from functools import partial, reduce
from itertools import permutations, product

from ...kernel.axioms.logic import definition
from ...kernel.build import disj, gt, open_function, rational
from ...kernel.terms import Op, Term, Var, lam, op, replace, subterms
from ...kernel.theorem import Theorem, generalize
from ...language.model.setting import RISK, D, M, is_use_of, on
from ..arithmetic.prover import normal_form
from ..facts import Facts, apply, at_terms, successes, with_facts
from ..foundation.events import markov, union_bound
from ..foundation.samples import independence, independent_product, sample_mean
from ..probability.averages import Average, averages, of_one_draw, tail_on_a_range, total_of
from ..probability.background import fixed_hypothesis
from ..probability.comparing import Comparer
from ..probability.setting_lemmas import DEVIATION, FIXED, probability_of_extreme, tail_bound
from ..shapes import is_comparison, is_op, uses
from ..sums.enclosures import enclosure
from ..sums.linear_forms import ZERO, linear_form, negated, polarities, simplified, varying_parts
from ..sums.termwise import aggregates, expanded
from .method import Fit, Search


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
    if not is_op(goal, "le") or not is_op(goal.args[0].children[0], "iid"):
        return ()
    prob, comparer, found = goal.args[0], search.comparer(facts), list[Theorem]()
    for sample, body, error, values in _training_errors(prob):
        strays = _deviations(sample, body, error, values)
        tails = [
            (above, at_terms(tail_bound(above), {**values, DEVIATION: deviation}))
            for above, deviation in strays
        ]
        found += _by_tails(prob, sample, tails, comparer)
        search.fits.extend(
            Fit("hoeffding", tail.formula.children[1], conditions=tail.formula.children[0])
            for _, tail in tails
        )
    return tuple(found) or _for_any_average(prob, facts, search)


def _by_tails(
    prob: Term, sample: Var, tails: list[tuple[bool, Theorem]], comparer: Comparer
) -> Iterator[Theorem]:
    """The event against one tail, or against one on each side."""
    distribution, event = prob.children
    sides = ([None, *(tail for above, tail in tails if above == side)] for side in (True, False))
    for pair in product(*sides):
        if bounds := list(successes(pair)):
            events = [_tail_event(bound.formula) for bound in bounds]
            either = lam(sample, disj(*(tail(sample) for tail in events)))
            beyond = [lam(sample, gt(*tail(sample).children)) for tail in events]
            if (fits := comparer.at_most(distribution, event, either, *beyond)) is not None:
                yield from (fits, *bounds, union_bound(distribution, tuple(events)))


def _tail_event(bound: Term) -> Term:
    return _tail_event(bound.args[1]) if is_op(bound, "implies") else bound.children[0].children[1]


def _for_any_average(prob: Term, facts: Facts, search: Search) -> Facts:
    """For an event about one sum over the sample, or about a weighted sum of several."""
    (source, size), (sample, body) = prob.children[0].children, open_function(prob.children[1], prob)
    if (combined := _combined(body, list(averages(body, sample, size)), sample)) is None:
        return ()
    (first, quantity, scale), others = combined
    low, high = enclosure(quantity, facts)
    if low is None or high is None:
        search.fits.append(Fit("hoeffding", prob, op("bounded", source, quantity)))
        return ()
    prove = changed(search.aside.deeper, rules=frozenset(["linearity"])).prove
    mean, tails = op("mean", source, quantity), []
    for above, level in dict.fromkeys(_thresholds(replace(body, dict.fromkeys(others, ZERO)), first, sample)):
        level = normal_form(level / scale, facts)
        for centre in _centres(level, mean, facts):
            deviation = normal_form(level - centre if above else centre - level, facts)
            instance = tail_on_a_range(source, size, quantity, (low, high), centre, deviation, above)
            if (tail := search.apply("hoeffding", instance, facts, prove)) is not None:
                tails.append((above, tail))
                break
    total = total_of(quantity, sample, size)
    links = [definition(part) for part in (first, *others) if not is_op(part, "sum")]
    links += expanded(total, facts, prove) if others and isinstance(total, Op) else ()
    comparer = search.comparer(with_facts(facts, (generalize(link, sample) for link in links)))
    return tuple(_by_tails(prob, sample, tails, comparer))


def _combined(event: Term, found: list[Average], sample: Var) -> tuple[Average, list[Term]] | None:
    """The first average, with the quantities of the others added to its own; and those others."""
    if len(found) < 2:
        return (found[0], []) if found else None
    terms = [average.term for average in found]
    atoms = (case for part in subterms(event) if is_comparison(part) for case in _without_abs(part, sample))
    forms = (linear_form(atom.children[0] - atom.children[1], terms) for atom in atoms)
    form = next((form for form in forms if form is not None and len(form.weights) == len(terms)), None)
    if form is None or len({average.scale for average in found}) > 1:
        return None
    z, value = open_function(found[0].quantity, event)
    for other in found[1:]:
        value += simplified(
            "mul", simplified("div", form.weights[other.term], form.weights[terms[0]]), other.quantity(z)
        )
    return found[0]._replace(quantity=lam(z, value)), terms[1:]


def _centres(level: Term, mean: Term, facts: Facts) -> list[Term]:
    """What the author may have written for the mean: a part of the level, or a side of a fact."""
    parts = [
        p for p in subterms(level, under_binders=False) if is_op(p, "mean", "prob") or is_use_of(RISK, p)
    ]
    if parts and (form := linear_form(level, parts)) is not None:
        return [
            reduce(partial(simplified, "add"), (simplified("mul", w, p) for p, w in form.weights.items()))
        ]
    sides = (fact.formula.args for fact in facts if is_comparison(fact.formula))
    stated = [
        a for pair in sides for a, b in permutations(pair) if is_op(b, "mean", "prob") or is_use_of(RISK, b)
    ]
    return list(dict.fromkeys([*stated, ZERO, mean]))


def _tidied(term: Term, part: Term) -> Term:
    form = linear_form(term, [part])
    return form.rest if form is not None and rational(form.weights[part]) == 0 else term


def by_independence(goal: Term, facts: Facts, search: Search) -> Facts:
    """For a training error of 0 or 1, and for `forall i in 1..m: …` about draw i alone."""
    prob, comparer, found = goal.children[0], search.comparer(facts), list[Theorem | None]()
    distribution, event = prob.children
    for _, _, _, values in _training_errors(prob):
        for wrong in (False, True):
            power = at_terms(probability_of_extreme(wrong), values)
            extreme = power.formula.children[1].children[0].children[1]
            pair = (event, extreme) if is_op(goal, "le") else (extreme, event)
            if (fits := comparer.at_most(distribution, *pair)) is not None:
                found += (fits, power)
                break
    match distribution, open_function(event, prob):
        case Op("iid", (source, size)), (sample, Op("forall", (predicate,))):
            match open_function(predicate, prob, sample):
                case place, Op("implies", (_, each)):
                    if (one := of_one_draw(each, sample, place)) is not None:
                        found.append(apply(independence(source, size, one), facts, comparer.prove))
    return tuple(successes(found))


def by_product_rule(goal: Term, facts: Facts, search: Search) -> Facts:
    """For E[exp(sum(i in 1..m: …))]."""
    match mean := goal.children[0], open_function(mean.children[1], mean):
        case Op("mean", (Op("iid", (source, size)), _)), (sample, Op("exp", (Op("sum", (_, summand)),))):
            place, body = open_function(summand, mean, sample)
            if (single := of_one_draw(body, sample, place)) is not None:
                rule = independent_product(source, size, single)
                return tuple(successes([apply(rule, facts, search.aside.deeper.prove)]))
    return ()


def by_sample_mean(goal: Term, facts: Facts, search: Search) -> Facts:
    """The mean of an average over the sample is that of one draw."""
    found: list[Theorem] = []
    match mean := goal.children[0], open_function(mean.children[1], mean):
        case Op("mean", (Op("iid", (source, size)), _)), (sample, body):
            prove, parts = search.aside.deeper.prove, set(varying_parts(body, sample))
            for term, quantity, _ in averages(body, sample, size):
                if is_op(term, "sum") and term in parts:
                    for law in successes([apply(sample_mean(source, size, quantity), facts, prove)]):
                        found += (law, *expanded(aggregates(law.formula)[0], facts, prove))
    return tuple(found)


def by_markov(goal: Term, facts: Facts, search: Search) -> Facts:
    prob, comparer, found = goal.children[0], search.comparer(facts), list[Theorem]()
    distribution, event = prob.children
    outcome, body = open_function(event, prob)
    sides = [side for side in body.children if side.type == M.type and outcome in side.free]
    quantities = (*sides, *(part for side in sides for part in varying_parts(side, outcome)))
    for quantity in dict.fromkeys(quantities) if is_op(goal, "le") else ():
        for level in (level for above, level in _thresholds(body, quantity, outcome) if above):
            level = level if quantity in sides else normal_form(level, facts)
            instance = markov(distribution, lam(outcome, quantity), level)
            bound = search.apply("markov", instance, facts, comparer.prove)
            if bound is not None:
                reaches, beyond = bound.formula.children[0].children[1], lam(outcome, gt(quantity, level))
                if (fits := comparer.at_most(distribution, event, reaches, beyond)) is not None:
                    found += (fits, bound)
    return tuple(found)
