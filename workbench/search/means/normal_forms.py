"""Means in one form: multiplied out, taken inside sums, and split over independent draws.

Each step that takes a mean apart also shows that it exists, if the means of its parts do.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from itertools import product
from operator import mul

from ...kernel.axioms.expectation import mean_of_indicator, mean_of_sum
from ...kernel.axioms.logic import instance
from ...kernel.axioms.sampling import coin_mean
from ...kernel.axioms.sums import termwise
from ...kernel.build import (
    as_range,
    combination,
    conj,
    eq,
    indicator,
    integer_range,
    ne,
    open_function,
)
from ...kernel.smt import conclude
from ...kernel.terms import Lam, Num, Op, Term, Var, lam, op, replace
from ...kernel.theorem import Theorem, assume, conjoin, conjunct, detach, discharge, generalize
from ...runtime.budget import spend
from ..arithmetic.prover import prove
from ..facts import (
    Facts,
    across,
    all_proved,
    apply,
    as_stated,
    assuming,
    first,
    scope,
    split,
    successes,
    with_facts,
)
from ..foundation.differences import bounded_differences
from ..foundation.events import as_mean
from ..foundation.means import mean_of_combination, same_mean
from ..foundation.products import (
    as_draws,
    distinct_draws,
    for_draws,
    for_iid,
    independent_events,
    independent_factors,
    one_draw,
)
from ..foundation.sequences import (
    product_of_constants,
    product_of_exponentials,
    same_product,
    same_sum,
    sum_but_for_one,
    sum_of_multiples,
)
from ..shapes import is_op, uses
from ..sums.expanding import multiplied_out
from ..sums.linear_forms import ONE, ZERO
from ..sums.simplifying import rewritten
from . import domination
from .monomials import by_draw, decided, factors, folded, of_one_draw, respelled
from .ranges import stated_differences, uniformly_small
from .stated import Inside, given, ground, inside, instances, kept, once, side

_MOST_ROUNDS = 12


def is_random(term: Term) -> bool:
    return bool(uses(("mean", "prob"), term, under_binders=True))


def divides_by_a_mean(term: Term) -> bool:
    return any(is_random(quotient.args[1]) for quotient in uses(["div"], term))


def is_identity(goal: Term, facts: Facts) -> Theorem | None:
    spend(1)
    theorem = conclude(goal, ground(facts))
    return prove(goal, ground(facts), "quick") if theorem is None else theorem


def has_mean(law: Term, function: Term, facts: Facts) -> Theorem | None:
    goal, busy = op("integrable", law, function), kept(_MOST_ROUNDS, law, facts, set[Term])
    if (stated := as_stated(goal, facts)) is not None or goal in busy:
        return stated
    busy.add(goal)
    try:
        return once(has_mean, goal, facts, lambda: first(_reasons(law, function, facts)))
    finally:
        busy.remove(goal)


def _reasons(law: Term, function: Term, facts: Facts) -> Iterator[Theorem | None]:
    goal = op("integrable", law, function)
    yield from (one for one in instances(goal, facts, lambda whole: (whole,)) if one.formula == goal)
    if (small := uniformly_small(law, function, facts)) is not None:
        yield conjunct(small, 1)
    if (step := _step(law, function, facts)) is not None:
        told = step.formula.children[0]
        if told == goal:
            yield conjunct(step, 0)
        elif (other := conditions(told.children[1], facts)) is not None:
            yield across(conjunct(step, 0), other, forwards=False)
    yield from _by_differences(law, function, facts) if as_draws(law) is not None else ()
    yield domination.by_parts(law, function, facts, has_mean)
    yield domination.by_stated(law, function, facts, has_mean)


def _by_differences(law: Term, function: Term, facts: Facts) -> Iterator[Theorem | None]:
    """A function that no one draw changes by much has a mean, and so has its exponential."""
    x, body = open_function(function)
    weights = multiplied_out(body.args[0], x) if is_op(body, "exp") else {body: ONE}
    for (part, weight), step in product(weights.items(), stated_differences(facts)):
        found = apply(for_draws(bounded_differences, law, lam(x, part), step, weight), facts, conditions)
        yield None if found is None else as_stated(op("integrable", law, function), tuple(split(found)))


def conditions(goal: Term, facts: Facts) -> Theorem | None:
    """For those of a law of means."""
    match goal:
        case Op("integrable", (law, function)):
            return has_mean(law, function, facts)
        case Op("forall", (Lam(kind, Op("implies", (guard, _)), hint) as predicate,)) if (
            as_stated(goal, facts) is None
        ):
            over = (
                guard.args[0]
                if is_op(guard, "carrier") and not guard.args[0].loose
                else Lam(kind, guard, hint)
            )
            here = inside(over, predicate, facts)
            each = conditions(here.body.children[1], here.facts)
            return None if each is None else here.closed(each)
    return side(goal, facts)


def normalised(term: Term, facts: Facts) -> Theorem | None:
    """An equation between a number or formula and its normal form. None if it is in that form."""
    chain: list[Theorem] = []
    for _ in range(_MOST_ROUNDS):
        current = chain[-1].formula.children[1] if chain else term
        found = [law for atom in _atoms(current) if (law := _of_atom(atom, facts)) is not None]
        if not found:
            break
        chain.append(rewritten(current, found))
        chain += successes([_tidied(chain[-1].formula.children[1])])
    if len(chain) < 2:
        return first(chain)
    return conclude(eq(term, chain[-1].formula.children[1]), chain)


def normal_fact(theorem: Theorem, facts: Facts) -> Theorem:
    """The same fact with its means in normal form, under its quantifiers too."""
    match formula := theorem.formula:
        case Op("forall", (predicate,)) if uses(("mean", "prob", "integrable"), formula, under_binders=True):
            x, _ = open_function(predicate, *scope((*facts, theorem)))
            return generalize(normal_fact(detach(instance(formula, x), theorem), facts), x)
        case Op("implies", (guard, _)):
            return discharge(normal_fact(detach(theorem, assume(guard)), assuming(facts, guard)), guard)
        case Op("and", _):
            return conjoin(*(normal_fact(part, facts) for part in split(theorem)))
        case Op("integrable", (law, function)):
            step = _same(law, inside(law, function, facts), facts)
            return theorem if step is None else normal_fact(across(conjunct(step, 0), theorem, True), facts)
    same = normalised(formula, facts)
    return theorem if same is None else across(same, theorem, forwards=True)


def _of_atom(atom: Op, facts: Facts) -> Theorem | None:
    return kept(_of_atom, atom, facts, lambda: _next_form(atom, facts))


def _next_form(atom: Op, facts: Facts) -> Theorem | None:
    over, function = atom.args
    if atom.name in ("sum", "prod"):
        return _of_total(atom, facts)
    x, body = open_function(function)
    if atom.name == "prob":
        step = _step(over, lam(x, indicator(body)), facts)
        same = mean_of_indicator(over, function)
        return None if step is None else conclude(eq(atom, _value(step)), [step, same])
    if (step := _step(over, function, facts)) is not None:
        return conjunct(step, 1)
    is_indicator = is_op(body, "ite") and body == indicator(body.args[0])
    return mean_of_indicator(over, lam(x, body.children[0])) if is_indicator else None


def _of_total(total: Op, facts: Facts) -> Theorem | None:
    over, function = total.args
    here, ends = inside(over, function, facts), as_range(over)
    if total.name == "prod" and (ends is None or ends[0] != ONE):
        return None
    if (each := normalised(here.body, here.facts)) is not None:
        other, known = lam(here.x, each.formula.children[1]), with_facts(facts, [here.closed(each)])
        return given(
            same_sum(over, function, other)
            if ends is None or total.name == "sum"
            else same_product(ends[1], function, other),
            known,
        )
    if total.name == "sum" and here.x not in here.body.free:
        count = ends[1] if ends is not None and ends[0] == ONE else op("card", over)
        rule = sum_of_multiples(over, function, lam(here.x, ZERO), 0, here.body)
        both = all_proved((given(rule, facts), side(eq(op("card", over), count), facts)))
        return None if both is None else is_identity(eq(total, count * here.body), tuple(both))
    if total.name == "sum":
        return _but_for_one(total, here, facts)
    return (
        given(product_of_constants(ends[1], here.body), facts)
        if ends and here.x not in here.body.free
        else None
    )


def _step(law: Term, function: Term, facts: Facts) -> Theorem | None:
    """That the mean exists, or does if a simpler one does; and what it equals."""
    here = inside(law, function, facts)
    return kept(_step, op("mean", law, function), facts, lambda: first(_steps(law, here, facts)))


def _same(law: Term, here: Inside, facts: Facts) -> Theorem | None:
    """The steps that hold whether or not the mean exists."""
    function = lam(here.x, here.body)
    if as_draws(law) is not None and (single := of_one_draw(here.body, here.x)) is not None:
        return given(for_draws(one_draw, law, *single), facts)
    if (inner := normalised(here.body, here.facts)) is not None:
        return detach(same_mean(law, function, lam(here.x, inner.formula.children[1])), here.closed(inner))
    return None


def _steps(law: Term, here: Inside, facts: Facts) -> Iterator[Theorem | None]:
    x, body, function = here.x, here.body, lam(here.x, here.body)
    if x not in body.free:
        yield _combined(law, here, {ONE: body}, facts)
        return
    yield _same(law, here, facts)
    if is_op(law, "coin") and not is_op(body, "exp"):  # that one is left for Hoeffding's lemma
        yield given(coin_mean(law, function), facts)
    if as_draws(law) is not None:
        yield _over_draws(law, here, facts)
    if (other := respelled(body, x)) is not None and (
        same := is_identity(eq(body, other), here.facts)
    ) is not None:
        yield detach(same_mean(law, function, lam(x, other)), here.closed(same))
    weights = multiplied_out(body, x)
    if len(weights) != 1 or ONE not in weights.values() or body not in weights:
        yield _combined(law, here, weights, facts)
    else:
        yield _inside_a_sum(law, here, facts)
        yield (_as_a_product(law, here, facts) if as_draws(law) is not None and is_op(body, "exp") else None)


def _tidied(term: Term) -> Theorem | None:
    plain = folded(term)
    return None if plain == term else conclude(eq(term, plain), ())


def _value(step: Theorem) -> Term:
    return step.formula.children[1].children[1]


def _atoms(term: Term) -> Iterator[Op]:
    """The outermost means, and the sums and products that hold one or single a term out."""
    if is_op(term, "mean", "prob"):
        yield term
    elif is_op(term, "sum", "prod"):
        is_constant = not term.args[1].children[0].loose
        yield from (
            (term,) if is_constant or is_random(term) or uses(["ite"], term, under_binders=True) else ()
        )
    elif not isinstance(term, Lam):
        yield from dict.fromkeys(atom for child in term.children for atom in _atoms(child))


def _but_for_one(total: Op, here: Inside, facts: Facts) -> Theorem | None:
    """A sum whose term asks whether the index is k."""
    over, function = total.args
    for choice in uses(["ite"], here.body, under_binders=True):
        test = choice.args[0]
        if choice.loose or not is_op(test, "eq") or here.x not in test.args:
            continue
        k = test.args[test.args[0] == here.x]
        usual, special = (decided(here.body, test, holds) for holds in (False, True))
        if (
            here.x not in k.free
            and usual != ZERO
            and (found := given(sum_but_for_one(over, function, lam(here.x, usual), k), facts)) is not None
        ):
            value = op("sum", over, lam(here.x, usual)) + lam(here.x, special - usual)(k)
            return is_identity(eq(total, value), (found,))
    return None


def _combined(law: Term, here: Inside, weights: dict[Term, Term], facts: Facts) -> Theorem | None:
    constant, parts = weights.get(ONE, ZERO), {part: w for part, w in weights.items() if part != ONE}
    functions = [lam(here.x, part) for part in parts]
    means = all_proved(has_mean(law, function, facts) for function in functions)
    value = combination(constant, list(parts.values()), list(parts))
    if means is None or (same := is_identity(eq(here.body, value), here.facts)) is None:
        return None
    rule = mean_of_combination(law, lam(here.x, here.body), constant, list(parts.values()), functions)
    return detach(rule, *means, here.closed(same))


def _after(law: Term, here: Inside, same: Theorem, step: Theorem | None) -> Theorem | None:
    """A step for the right side of the pointwise equation, as one for its left."""
    if step is None:
        return None
    function = lam(here.x, here.body)
    alike = detach(same_mean(law, function, lam(here.x, same.formula.children[1])), here.closed(same))
    return conclude(
        conj(op("integrable", law, function), eq(op("mean", law, function), _value(step))), [alike, step]
    )


def _inside_a_sum(law: Term, here: Inside, facts: Facts) -> Theorem | None:
    """The other factors of a product go inside a sum among them, and so does the mean."""
    parts = factors(here.body)
    for place, total in enumerate(parts):
        if is_op(total, "sum") and here.x not in total.args[0].free:
            over, rest = total.args[0], parts[:place] + parts[place + 1 :]
            i, term = open_function(total.args[1], here.body, here.x, *scope(here.facts))
            terms = lam(i, reduce(mul, [*rest, term]))
            moved = given(
                sum_of_multiples(over, terms, total.args[1], reduce(mul, rest) if rest else ONE, 0),
                here.facts,
            )
            same = (
                None
                if moved is None
                else is_identity(eq(here.body, op("sum", over, terms)), (*here.facts, moved))
            )
            rule = mean_of_sum(law, over, lam(i, lam(here.x, terms(i))))
            return None if same is None else _after(law, here, same, apply(rule, facts, conditions))
    return None


def _as_a_product(law: Term, here: Inside, facts: Facts) -> Theorem | None:
    """The exponential of a sum over the draws."""
    size = (as_draws(law) or (law, law))[1]
    places, weights = integer_range(1, size), multiplied_out(here.body.children[0], here.x)
    if not all(is_op(part, "sum") and part.args[0] == places for part in weights):
        return None
    i, _ = open_function(places, here.body, here.x, *scope(here.facts))
    terms = lam(i, reduce(lambda a, b: a + b, (w * part.children[1](i) for part, w in weights.items())))
    sides = [
        termwise(
            places,
            ZERO,
            (Num(-sign), *(sign * w for w in weights.values())),
            (terms, *(p.children[1] for p in weights)),
            False,
        )
        for sign in (1, -1)
    ]
    known = all_proved(given(rule, here.facts) for rule in (*sides, product_of_exponentials(size, terms)))
    exponent = (
        None
        if known is None
        else is_identity(eq(here.body.children[0], op("sum", places, terms)), (*here.facts, *known))
    )
    if known is None or exponent is None:
        return None
    same = conclude(eq(here.body, known[-1].formula.children[0]), [exponent, known[-1]])
    return (
        None
        if same is None
        else detach(
            same_mean(law, lam(here.x, here.body), lam(here.x, same.formula.children[1])), here.closed(same)
        )
    )


def _over_draws(law: Term, here: Inside, facts: Facts) -> Theorem | None:
    """A product of quantities that each see one draw."""
    x, body, (sources, size) = here.x, here.body, as_draws(law) or (law, law)
    places = integer_range(1, size)
    match body:
        case Op("prod", (over, factor)) if over == places:
            if (each := _at_each_place(factor, x)) is not None:
                return apply(for_draws(independent_factors, law, each), facts, conditions)
        case Op(
            "ite", (Op("forall", (Lam(kind, Op("implies", (guard, event)), hint),)) as every, Num(1), Num(0))
        ):
            if (
                Lam(kind, guard, hint) == places
                and (each := _at_each_place(Lam(kind, event, hint), x)) is not None
            ):
                found, counted = (
                    given(for_draws(independent_events, law, each), facts),
                    as_mean(law, lam(x, every)),
                )
                whole = (
                    conj(
                        counted.formula.children[0],
                        eq(counted.formula.children[1].children[0], found.formula.children[1]),
                    )
                    if found is not None
                    else None
                )
                return None if found is None or whole is None else conclude(whole, [found, counted])
    groups = by_draw(body, x)
    if groups is None or len(groups) < 2:
        return None
    rule = for_iid(distinct_draws(sources, size, list(groups), list(groups.values())), law)
    same = is_identity(eq(body, rule.formula.children[1].children[0].children[1](x)), here.facts)
    if same is None:
        return None
    if len(groups) == 2 and side(ne(*groups), facts) is None:
        return _of_two_draws(law, here, groups, rule, same, facts)
    return _after(law, here, same, apply(rule, facts, conditions))


def _at_each_place(function: Term, x: Var) -> Term | None:
    i, value = open_function(function, x)
    single = of_one_draw(value, x)
    return lam(i, single[1]) if single is not None and single[0] == i else None


def _of_two_draws(
    law: Term, here: Inside, groups: dict[Term, Term], rule: Theorem, same: Theorem, facts: Facts
) -> Theorem | None:
    """They may be one and the same."""
    (k, _), (j, _) = groups.items()
    function, alone = lam(here.x, here.body), replace(here.body, {here.x(j): here.x(k)})
    apart = _after(law, here, same, apply(rule, assuming(facts, ne(k, j)), conditions))
    exists, merged = (
        has_mean(law, lam(here.x, alone), facts),
        conclude(eq(here.body, alone), [assume(eq(k, j))]),
    )
    if apart is None or exists is None or merged is None:
        return None
    alike = detach(same_mean(law, function, lam(here.x, alone)), here.closed(merged))
    value = op("ite", eq(k, j), op("mean", law, lam(here.x, alone)), _value(apart))
    whole = conj(op("integrable", law, function), eq(op("mean", law, function), value))
    return conclude(whole, [discharge(apart, ne(k, j)), discharge(alike, eq(k, j)), exists])
