"""Fitting Hoeffding's and McDiarmid's inequalities to an event about independent draws."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace as changed
from functools import reduce
from itertools import product
from operator import add

from ...kernel.build import disj, integer_range, le, open_function, rational
from ...kernel.smt import conclude
from ...kernel.terms import Num, Op, Term, Var, lam, op, replace
from ...kernel.theorem import Theorem
from ..arithmetic.prover import normal_form
from ..facts import Facts, Prove, apply, first, scope, successes
from ..foundation.differences import bounded_differences, mcdiarmid
from ..foundation.events import inclusion, union_bound
from ..foundation.products import as_draws, for_draws
from ..foundation.tails import hoeffding_for_sums
from ..means.monomials import of_one_draw
from ..means.normal_forms import normalised
from ..means.ranges import ends, stated_differences
from ..means.stated import inside, side
from ..means.totals import tidied
from ..shapes import is_comparison, is_op, uses
from ..sums.expanding import multiplied_out
from ..sums.linear_forms import ONE, ZERO, linear_form, negated, polarities, simplified, varying_parts
from .method import Search

Solve = Callable[[Term, Facts, Search], Theorem | None]


def _margins(event: Term) -> Iterator[Term]:
    """For each comparison in the event, a term that it says is large."""
    for part, helps in dict.fromkeys(polarities(event)):
        if is_comparison(part) and part.name != "ne":
            left, right = part.args
            signs = (1, -1) if part.name == "eq" else (helps if part.name in ("ge", "gt") else -helps,)
            yield from (left - right if sign > 0 else right - left for sign in signs)


def thresholds(event: Term, quantities: Sequence[Term]) -> Iterator[tuple[Term, Term]]:
    """Each quantity, or its negative, with the level that the event says it reaches."""
    for margin, quantity in product(_margins(event), quantities):
        form = linear_form(margin, [quantity])
        if form is not None and (weight := rational(form.weights.get(quantity, ZERO))):
            yield (
                quantity if weight > 0 else -quantity,
                simplified("div", negated(form.rest), Num(abs(weight))),
            )


def _sides(event: Term, x: Var) -> Iterator[tuple[dict[Term, Term], Term]]:
    """The event as: these varying parts, with these weights, reach that level."""
    for margin in _margins(event):
        cases = [
            replace(margin, {part: value})
            for part in uses(["abs"], margin)[:1]
            if x in part.free
            for value in (part.args[0], -part.args[0])
        ]
        for case in cases or [margin]:
            form = linear_form(case, list(varying_parts(case, x)))
            if form is not None and form.weights:
                yield form.weights, negated(form.rest)


def by_concentration(prob: Op, goal: Term, facts: Facts, search: Search, solve: Solve) -> Iterator[Theorem]:
    law, event = prob.args
    if as_draws(law) is None:
        return
    plain = changed(search, rules=frozenset(), lemmas=())
    x, body = open_function(event, prob, *scope(facts))

    def settle(part: Term, known: Facts) -> Theorem | None:
        return solve(part, known, plain)

    for name, fitted in (("hoeffding", _of_sums), ("mcdiarmid", _of_differences)):
        if name not in search.rules:
            continue
        sides = [fitted(law, x, weights, level, goal, facts) for weights, level in _sides(body, x)]
        tails = list(
            successes(first(search.apply(name, rule, facts, settle) for rule in rules) for rules in sides)
        )
        for chosen in dict.fromkeys((*((tail,) for tail in tails if not uses(["abs"], body)), tuple(tails))):
            events = tuple(tail.formula.children[0].children[1] for tail in chosen)
            either = lam(x, disj(*(one(x) for one in events)))
            if chosen and (fits := apply(inclusion(law, event, either), facts, settle)) is not None:
                bound = le(prob, reduce(add, (tail.formula.children[1] for tail in chosen)))
                yield from successes([conclude(bound, [fits, *chosen, union_bound(law, events)])])
                break


def _deviation(level: Term, centre: Term, facts: Facts) -> Term:
    same = normalised(level - centre, facts)
    return normal_form(tidied(level - centre if same is None else same.formula.children[1], facts), facts)


def _totals(own: Term | None, deviation: Term, goal: Term, facts: Facts) -> Iterator[Term]:
    """Bounds on the sum of the squared widths: the one that the goal's exponent asks for, and its own."""
    for power in uses(["exp"], goal)[:2]:
        yield normal_form(-2 * deviation**2 / power.args[0], facts)
    if own is not None:
        yield normal_form(tidied(own, facts), facts)


def _of_sums(
    law: Term, x: Var, weights: dict[Term, Term], level: Term, goal: Term, facts: Facts
) -> Iterator[Theorem]:
    sources, size = as_draws(law) or (law, law)
    places = integer_range(1, size)
    if not all(is_op(part, "sum") and part.args[0] == places for part in weights):
        return
    place = inside(places, places, facts, x, goal)
    single = of_one_draw(
        reduce(add, (simplified("mul", w, part.children[1](place.x)) for part, w in weights.items())), x
    )
    if single is None or single[0] != place.x:
        return
    here = inside(sources(place.x), single[1], place.facts)
    parts = multiplied_out(here.body, here.x)
    constant = parts.pop(ONE, ZERO)
    (part, weight), *others = parts.items() or [(ZERO, ONE)]
    part, weight = (here.body - constant, ONE) if others else (part, weight)
    low, high = ends(part, frozenset([here.x]), here.facts)
    if low is None or high is None:
        return
    limits = [
        lam(place.x, simplified("add", constant, end)) for end in _scaled(weight, low, high, place.facts)
    ]
    centre = op("sum", places, lam(place.x, op("mean", sources(place.x), single[1])))
    deviation, own = (
        _deviation(level, centre, facts),
        op("sum", places, lam(place.x, weight**2 * (high - low) ** 2)),
    )
    for total in dict.fromkeys(_totals(own, deviation, goal, facts)):
        yield for_draws(hoeffding_for_sums, law, lam(place.x, single[1]), *limits, deviation, total)


def _scaled(weight: Term, low: Term, high: Term, facts: Facts) -> list[Term]:
    """The ends of a range after multiplication. Algebra is far quicker if it is told which is which."""
    values = [simplified("mul", weight, end) for end in (low, high)]
    if side(le(low, high), facts) is not None:
        if side(le(0, weight), facts) is not None:
            return values
        if side(le(weight, 0), facts) is not None:
            return values[::-1]
    return [op(name, weight * low, weight * high) for name in ("min", "max")]


def _of_differences(
    law: Term, x: Var, weights: dict[Term, Term], level: Term, goal: Term, facts: Facts
) -> Iterator[Theorem]:
    size, i = (as_draws(law) or (law, law))[1], Var("i#place")
    function = lam(x, reduce(add, (simplified("mul", w, part) for part, w in weights.items())))
    centre = reduce(add, (w * op("mean", law, lam(x, part)) for part, w in weights.items()))
    deviation = _deviation(level, centre, facts)
    for step in stated_differences(facts):
        own = op("sum", integer_range(1, size), lam(i, step(i) ** 2))
        yield for_draws(mcdiarmid, law, function, step, deviation, normal_form(tidied(own, facts), facts))
    for total in _totals(None, deviation, goal, facts):
        yield for_draws(
            mcdiarmid, law, function, lam(i, normal_form(op("sqrt", total / size), facts)), deviation, total
        )


def of_exponential(mean: Op, facts: Facts, search: Search, solve: Prove) -> Iterator[Theorem]:
    """The bound from which McDiarmid's inequality follows."""
    law, (x, body) = mean.args[0], open_function(mean.args[1], mean)
    weights = multiplied_out(body.args[0], x) if is_op(body, "exp") and as_draws(law) is not None else {}
    for (part, weight), step in product(
        weights.items() if len(weights) == 1 else (), stated_differences(facts)
    ):
        rule = for_draws(bounded_differences, law, lam(x, part), step, weight)
        yield from successes([search.apply("mcdiarmid", rule, facts, solve)])
