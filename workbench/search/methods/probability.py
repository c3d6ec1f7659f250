"""Goals with probabilities, expectations or sums in them."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace as changed
from itertools import combinations_with_replacement, islice, permutations

from ...kernel.axioms.expectation import mean_of_indicator
from ...kernel.axioms.logic import definition, instance, witness, witness_of
from ...kernel.axioms.quantiles import quantile
from ...kernel.build import COMPARISONS, conj, eq, ge, gt, le, negate, open_function, rational
from ...kernel.smt import conclude
from ...kernel.sorts import REAL
from ...kernel.terms import Num, Op, Term, lam, op, replace, subterms
from ...kernel.theorem import Theorem
from ...language.model.setting import RISK, TRAINING_ERROR, is_given, is_use_of, on
from ..arithmetic.ranges import solved_for
from ..facts import Facts, Prove, across, apply, by_cases, successes, with_facts
from ..probability.events import fixed_conditions, probabilities
from ..probability.generality import is_general
from ..probability.probability_pool import OPEN_SIDE, UPPER, Pool
from ..quantifiers.instances import after_one_round
from ..shapes import is_comparison, is_op, uses
from ..solver import conclude_after_precheck
from ..sums.infima import attaining
from ..sums.linear_forms import linear_form, polarities, simplified
from ..sums.set_shapes import guard_and_rest
from ..sums.sum_facts import sum_facts
from ..sums.termwise import aggregates, compared, without_aggregates
from .method import Search

_MAX_BOUNDS, _MAX_PAIRS = 3, 42


def by_bounds(goal: Term, facts: Facts, search: Search) -> Theorem | None:
    if search.is_deepest or not (probabilities(goal) or aggregates(goal)):
        return None
    if (theorem := search.close(goal, facts, "glance")) is not None:
        return theorem
    if search.on_vectors and (search.depth or search.is_first_pass):
        return None
    known = {fact.formula for fact in facts}
    for prob in probabilities(goal):
        for condition in fixed_conditions(prob.args[1]):
            if condition not in known and negate(condition) not in known:
                return by_cases(goal, condition, facts, search.deeper.prove)
    inner = without_aggregates(facts, goal)
    facts, totals = _with_rules(goal, facts, search)
    if (theorem := search.close(goal, facts, "linear")) is not None:
        return theorem
    # With each probability replaced by its bound, the arithmetic is a far smaller problem.
    variant = _with_bounds(goal, facts, _closed_bounds(facts))
    # With no bound put in, the facts on its sums are likelier to help than to distract.
    if (variant != goal or not aggregates(goal) or not search.is_first_pass) and not probabilities(variant):
        facts = with_facts(facts, successes([search.close(variant, inner)]))
    if (theorem := search.close(goal, facts, "quick" if totals else None)) is not None or not totals:
        return theorem
    return _by_totals(goal, facts, inner, totals, search)


def _with_rules(goal: Term, facts: Facts, search: Search) -> tuple[Facts, list[Op]]:
    """The facts with what the named rules and claims add, and the sums and means that have turned up."""
    comparer = search.comparer(facts)
    pool = Pool(goal, search.rules, comparer)
    view = conj(goal, *(le(prob, 1) for prob in pool.probabilities))
    facts = search.with_lemmas(view, facts)
    offered = after_one_round(view, facts, lambda _: ())
    pool.offer(fact.formula for fact in offered)
    pool.bound_tails(lambda wanted: search.gather(search.methods.probability, wanted, comparer.facts))
    pool.compare()
    if search.rules and not search.is_first_pass:
        pool.settle()
    facts = with_facts(facts, pool.lemmas)
    totals = aggregates(goal, *(fact.formula for fact in (*pool.lemmas, *offered)))
    for method in search.methods.aggregate:
        found = [fact for total in totals for fact in search.gather([method], eq(total, OPEN_SIDE), facts)]
        facts = with_facts(facts, found)
    return facts, totals


def _closed_bounds(facts: Facts) -> list[Term]:
    """Formulas without Pr that the facts compare with a probability, and their sums and complements."""
    stated = filter(probabilities, uses(COMPARISONS, *(fact.formula for fact in reversed(facts))))
    sides = dict.fromkeys(side for part in stated for side in part.args if side.type == REAL)
    found = [side for side in sides if not probabilities(side) and rational(side) is None][:_MAX_BOUNDS]
    found += [a + b for a, b in combinations_with_replacement(found, 2)]
    return found + [1 - bound for bound in found]


def _with_bounds(goal: Term, facts: Facts, bounds: Sequence[Term]) -> Term:
    """A goal that is at least as hard, with the first bound that fits in the place of each probability."""
    chosen: dict[Term, Term] = {}
    own = probabilities(goal)
    for prob, side in dict.fromkeys(polarities(goal)):
        for bound in bounds if prob in own and prob not in chosen else ():
            if conclude_after_precheck((le if side == UPPER else ge)(prob, bound), facts) is not None:
                chosen[prob] = bound
                break
    return replace(goal, chosen)


def _by_totals(goal: Term, facts: Facts, inner: Facts, totals: list[Op], search: Search) -> Theorem | None:
    """Compare sums term by term: those of the goal, or those that bound its probabilities."""
    bounded = _with_bounds(goal, facts, [bound for total in totals for bound in (total, 1 - total)])
    for variant in dict.fromkeys((goal, bounded, *_comparisons(goal, totals), *_restated(goal, facts))):
        for summed in compared(variant, inner, search.deeper.prove):
            facts = with_facts(facts, summed)
            if (theorem := search.close(goal, facts)) is not None:
                return theorem
    totals = aggregates(goal, *(fact.formula for fact in facts if not is_given(fact.formula)))
    facts = with_facts(facts, sum_facts(totals, goal, facts, search.aside.deeper.prove))
    if (theorem := search.close(goal, facts)) is not None or search.is_first_pass:
        return theorem
    # Last, every sum that has turned up against every other.
    linear = changed(search.aside.deeper, on_events="linear", effort="linear")
    others = [t for t in aggregates(*(fact.formula for fact in facts)) if t not in aggregates(goal)]
    for small, large in islice(permutations(others + aggregates(goal), 2), _MAX_PAIRS):
        if small.args[0] == large.args[0]:
            facts = with_facts(facts, next(compared(le(small, large), inner, linear.prove), ()))
    return search.close(goal, facts)


def _comparisons(goal: Term, totals: list[Op]) -> Iterator[Term]:
    """Each sum of the goal against each other sum over the same set."""
    for own, side in dict.fromkeys(polarities(goal)):
        for other in totals if isinstance(own, Op) and own in totals else ():
            if other != own and other.args[0] == own.children[0]:
                yield le(own, other) if side == UPPER else le(other, own)


def _restated(goal: Term, facts: Facts) -> Iterator[Term]:
    """Comparisons of the goal's sums from which it may follow."""
    own = aggregates(goal)
    if not is_comparison(goal) or not own:
        return
    relation = goal.name
    roots = (part for part in uses(["pow"], goal) if is_op(part.args[0], "sqrt") and part.args[1] == Num(2))
    if squares := {part: part.args[0].children[0] for part in roots}:
        yield (goal := replace(goal, squares))
    if (form := linear_form(goal.children[0] - goal.children[1], own)) is None:
        yield from _needed_bounds(goal, own)
        return
    # Weights that add up to a known amount can carry the constant.
    for formula in (
        fact.formula for fact in facts if is_comparison(fact.formula) and rational(form.rest) != 0
    ):
        for weights, amount in permutations(formula.children):
            if weights.children[:1] == own[0].args[:1] and weights not in own and not aggregates(amount):
                carried = simplified("mul", form.rest, simplified("div", weights, amount))
                yield op(relation, sum((w * total for total, w in form.weights.items()), carried), 0)
    if is_op(own[0].args[0], "iid"):
        goal = replace(goal, {part: part.args[1](attaining(part)) for part in uses(("inf", "least"), goal)})
        sample, size = open_function(own[0].args[1], goal)[0], own[0].args[0].children[1]
        risks = [part for part in subterms(goal, under_binders=False) if is_use_of(RISK, part)]
        errors = [
            on(risk.children[1].type.args[0], TRAINING_ERROR)(size, sample, risk.children[1])
            for risk in risks
        ]
        yield replace(
            goal, {r: op("mean", own[0].args[0], lam(sample, e)) for r, e in zip(risks, errors, strict=True)}
        )


def _needed_bounds(goal: Term, own: list[Op]) -> Iterator[Term]:
    """Each sign of an `abs`; or the sign of each sum, and the value that a lone one may not pass."""
    for part in filter(aggregates, uses(["abs"], goal)):
        yield from (replace(goal, {part: side}) for side in (part.args[0], -part.args[0]))
        return
    for total in own:
        yield ge(total, 0)
        for side, other in permutations(goal.children):
            if len(own) == 1 and (limit := solved_for(total, side, other)) is not None:
                signs = {sign for term, sign in polarities(goal) if term == total}
                yield from ((le if sign == UPPER else ge)(total, limit) for sign in sorted(signs))
                yield gt(total, 0)


def by_quantile(goal: Term, facts: Facts, search: Search) -> Theorem | None:
    """For `exists t: P[A and g < t] <= eps <= P[A and g <= t]`."""
    if not is_op(goal, "exists"):
        return None
    (t, body), prove = open_function(goal.args[0], goal), search.aside.deeper.prove
    for part in subterms(body, under_binders=False):
        match part:
            case Op("le", (Op("prob", (distribution, event)), mass)) if t not in mass.free:
                z, inner = open_function(event, goal, t)
                match guard_and_rest(inner) if is_op(inner, "and") else (conj(), inner):
                    case within, Op("lt", (position, _)) if t not in conj(within).free | position.free:
                        rule = quantile(distribution, lam(z, within), lam(z, position), mass)
                        found = apply(rule, facts, prove)
                        return None if found is None else _at_its_witness(goal, found, facts, prove)
    return None


def _at_its_witness(goal: Term, found: Theorem, facts: Facts, prove: Prove) -> Theorem | None:
    """Both say `exists`, and may spell their events differently."""
    if (theorem := conclude(goal, [found])) is not None:
        return theorem
    value = witness_of(found.formula)
    there = prove(goal.children[0](value), with_facts(facts, [across(witness(found.formula), found, True)]))
    return None if there is None else conclude(goal, [there, instance(goal, value)])


def by_unfolding(goal: Term, facts: Facts, search: Search) -> Theorem | None:
    """Try the goal with risks written as probabilities, and under `linearity` these as expectations."""
    if search.is_deepest or not (search.rules & {"counting", "linearity"} or is_general(goal, facts)):
        return None
    if not (equations := _unfoldings(goal, facts, search.rules)):
        return None
    unfolded = replace(goal, {fact.formula.children[0]: fact.formula.children[1] for fact in equations})
    theorem = search.settle(unfolded, with_facts(facts, equations))
    return None if theorem is None else conclude(goal, [theorem, *equations])


def _unfoldings(goal: Term, facts: Facts, rules: Collection[str]) -> list[Theorem]:
    """Equations with a part of the goal on the left, where the step needs to see what that part is."""
    stated = [goal, *(fact.formula for fact in facts if not is_given(fact.formula))]
    parts = list(subterms(goal, under_binders=False))
    risks = [definition(part) for part in parts if is_use_of(RISK, part)]
    on_examples = any(not is_op(part.args[0], "iid") for part in uses(("prob", "sum", "mean"), *stated))
    if risks and (on_examples or not (probabilities(goal) or aggregates(goal))):
        return risks
    if uses(["sum"], goal) and (errors := [definition(p) for p in parts if is_use_of(TRAINING_ERROR, p)]):
        return errors
    means = [mean_of_indicator(*prob.args) for prob in probabilities(goal) if "linearity" in rules]
    return list(successes(conclude(Op("eq", mean.formula.children[::-1]), [mean]) for mean in means))
