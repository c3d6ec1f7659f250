"""Fitting Hoeffding's and Markov's inequalities, and independence, to one probability."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import product

from ...kernel.axioms.expectation import markov
from ...kernel.axioms.probability import union_bound
from ...kernel.axioms.sampling import independence, independent_product
from ...kernel.build import COMPARISONS, disj, fresh, gt, open_function, rational
from ...kernel.terms import Op, Term, Var, lam, op, replace, subterms
from ...kernel.theorem import Theorem
from ...language.model.setting import RISK, D, M, on
from ..facts import apply
from ..sums.linear_forms import linear_form, negated, polarities, simplified, varying_parts
from .background import fixed_hypothesis
from .comparing import Comparer
from .setting_lemmas import DEVIATION, FIXED, at, chance_of_extreme, tail_bound


def _training_errors(chance: Op) -> Iterator[tuple[Var, Term, Term, dict[Var, Term]]]:
    """The sample, the event there, a fixed hypothesis's error in it, and the values for a lemma."""
    match chance.args[0]:
        case Op("iid", (source, size)):
            sample, body = open_function(chance.args[1], chance)
            for part in subterms(body, under_binders=False):
                if (hypothesis := fixed_hypothesis(part, size, sample)) is not None:
                    yield sample, body, part, {D: source, M: size, FIXED: hypothesis}


def _thresholds(event: Term, quantity: Term, outcome: Var) -> Iterator[tuple[bool, Term]]:
    """Levels of the quantity above (True) or below which the event seems to begin."""
    for comparison, helps in polarities(event):
        if not isinstance(comparison, Op) or comparison.name not in COMPARISONS:
            continue
        for case in _without_abs(comparison, outcome):
            form = linear_form(case.children[0] - case.children[1], [quantity]) if _is_numeric(case) else None
            if form is None or quantity not in form.weights or outcome in form.rest.free:
                continue
            level = simplified("div", negated(form.rest), form.weights[quantity])
            yield from ((sign > 0, level) for part, sign in polarities(case, helps) if part == quantity)


def _is_numeric(comparison: Term) -> bool:
    return comparison.children[0].type == M.type


def _without_abs(comparison: Term, outcome: Var) -> Iterator[Term]:
    for part in subterms(comparison, under_binders=False):
        if isinstance(part, Op) and part.name == "abs" and outcome in part.free:
            yield from (replace(comparison, {part: case}) for case in (part.args[0], -part.args[0]))
            return
    yield comparison


def _deviations(sample: Var, body: Term, error: Term, values: dict[Var, Term]) -> Iterator[tuple[bool, Term]]:
    risk = on(values[FIXED].type.args[0], RISK)(values[D], values[FIXED])
    for above, level in dict.fromkeys(_thresholds(body, error, sample)):
        yield above, _tidied(level - risk if above else risk - level, risk)


def deviations(chance: Op) -> list[Term]:
    """How far the event asks a training error to stray from its risk."""
    return [deviation for found in _training_errors(chance) for _, deviation in _deviations(*found)]


def by_hoeffding(chance: Op, comparer: Comparer) -> Iterator[Theorem]:
    distribution, event = chance.args
    for sample, body, error, values in _training_errors(chance):
        sides: dict[bool, list[Theorem | None]] = {True: [], False: []}
        for above, deviation in _deviations(sample, body, error, values):
            sides[above].append(at(tail_bound(above), {**values, DEVIATION: deviation}))
        for pair in product([None, *sides[True]], [None, *sides[False]]):
            bounds = [bound for bound in pair if bound is not None]
            if not bounds:
                continue
            tails = [bound.formula.children[1].children[0].children[1] for bound in bounds]
            either = lam(sample, disj(*(tail(sample) for tail in tails)))
            beyond = [lam(sample, gt(*tail(sample).children)) for tail in tails]
            if (fits := comparer.at_most(distribution, event, either, *beyond)) is not None:
                yield from (fits, *bounds, union_bound(distribution, tuple(tails)))


def _tidied(term: Term, part: Term) -> Term:
    form = linear_form(term, [part])
    return form.rest if form is not None and rational(form.weights[part]) == 0 else term


def by_independence(chance: Op, wants_upper: bool, comparer: Comparer) -> Iterator[Theorem]:
    distribution, event = chance.args
    for _, _, _, values in _training_errors(chance):
        for wrong in (False, True):
            power = at(chance_of_extreme(wrong), values)
            extreme = power.formula.children[1].children[0].children[1]
            pair = (event, extreme) if wants_upper else (extreme, event)
            if (fits := comparer.at_most(distribution, *pair)) is not None:
                yield from (fits, power)
                break


def of_every_draw(chance: Op, comparer: Comparer) -> Theorem | None:
    """The product rule, for an event of the form `forall i in 1..m: …` about draw i alone."""
    match chance.args[0], open_function(chance.args[1], chance):
        case Op("iid", (source, size)), (sample, Op("forall", (predicate,))):
            place, body = open_function(predicate, chance, sample)
            if isinstance(body, Op) and body.name == "implies":
                single = of_one_draw(body.args[1], sample, place)
                if single is not None:
                    return apply(independence(source, size, single), comparer.facts, comparer.prove)
    return None


def of_one_draw(term: Term, sample: Var, place: Var) -> Term | None:
    """The term as a function of the draw at this place, if it sees nothing else of the sample."""
    if place.type != M.type:
        return None
    draw = fresh("z", sample(place).type, term)
    single = replace(term, {sample(place): draw})
    return None if single.free & {sample, place} else lam(draw, single)


def products(means: Iterable[Op]) -> Iterator[Theorem]:
    """Instances of the product rule for E[exp(sum(i in 1..m: …))]."""
    for mean in means:
        match mean.args[0], open_function(mean.args[1], mean):
            case Op("iid", (source, size)), (sample, Op("exp", (Op("sum", (_, summand)),))):
                place, body = open_function(summand, mean, sample)
                if (single := of_one_draw(body, sample, place)) is not None:
                    yield independent_product(source, size, single)


def by_markov(chance: Op, comparer: Comparer) -> Iterator[Theorem]:
    distribution, event = chance.args
    outcome, body = open_function(event, chance)
    sides = [side for side in body.children if side.type == M.type and outcome in side.free]
    quantities = (*sides, *(part for side in sides for part in varying_parts(side, outcome)))
    for quantity in dict.fromkeys(quantities):
        for above, level in _thresholds(body, quantity, outcome):
            if not above:
                continue
            bound = apply(markov(distribution, lam(outcome, quantity), level), comparer.facts, comparer.prove)
            if bound is not None:
                reaches, beyond = (
                    bound.formula.children[0].children[1],
                    lam(outcome, op("gt", quantity, level)),
                )
                if (fits := comparer.at_most(distribution, event, reaches, beyond)) is not None:
                    yield from (fits, bound)
