"""What the rules that a step names say of its means and probabilities."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial, reduce
from itertools import permutations, product, takewhile
from operator import add

from ...kernel.axioms.calculus import differentiate
from ...kernel.axioms.real import log_tangent
from ...kernel.build import as_range, conj, eq, fresh, ge, gt, implies, le, open_function
from ...kernel.smt import conclude
from ...kernel.sorts import REAL, KernelError
from ...kernel.terms import App, Num, Op, Term, Var, lam, op, replace, subterms
from ...kernel.theorem import Theorem, cut, detach, instantiate, named
from ...language.model.sequences import as_integers_from, series, series_over
from ..arithmetic.prover import normal_form, prove
from ..facts import Facts, Prove, apply, assuming, scope, successes, with_facts
from ..foundation.countable import countable_union, union_over_integers
from ..foundation.means import same_mean
from ..foundation.moments import supporting_line
from ..foundation.sequences import larger_product, product_of_exponentials
from ..foundation.tails import hoeffding_lemma
from ..means import measurability
from ..means.abstraction import by_algebra
from ..means.chains import Chain, chain_of
from ..means.moments import in_range, of_each_mean
from ..means.normal_forms import conditions, is_random
from ..means.pointwise import Descent, follows
from ..means.ranges import ends
from ..means.stated import about, given, ground, side, with_instances, within
from ..probability.comparing import Comparer
from ..probability.events import probabilities
from ..probability.probability_pool import Pool
from ..shapes import is_comparison, is_op, uses
from ..solver import conclude_after_precheck
from ..sums.expanding import multiplied_out
from ..sums.linear_forms import ONE, ZERO, linear_form, polarities
from ..sums.set_shapes import guard_and_rest, set_of
from .deviations import Solve, by_concentration, of_exponential, thresholds
from .method import Fit, Search, uses_rule


def counts_events(goal: Term, search: Search) -> bool:
    """Whether the step may see a probability as the mean of an indicator."""
    counted = any(is_op(part, "ite") for mean in uses(["mean"], goal) for part in subterms(mean))
    has_several = bool(uses(["mean"], goal)) or bool(uses(["ite"], goal))
    is_named = has_several and bool(search.rules & {"union_bound", "inclusion", "complement"})
    return (
        counted
        or is_named
        or bool(search.rules & {"markov", "chebyshev", "linearity", "conditioning", "symmetry"})
    )


def from_rules(goal: Term, facts: Facts, search: Search, solve: Solve) -> Iterator[Theorem]:
    aside = _aside(search, solve)
    wanted = [
        part for part, sign in dict.fromkeys(polarities(goal)) if sign < 0 and is_op(part, "prob", "mean")
    ]
    if probabilities(goal):
        pool = _pool(goal, facts, search, lambda part, known: search.comparer(known).prove(part, known))
        yield from pool.lemmas
        yield from _summaries(goal, with_facts(ground(facts), pool.lemmas), pool.lemmas)
        wanted += (prob for prob in pool.wanted_above if prob not in wanted)
    for part in wanted:
        tails = list(by_concentration(part, goal, facts, search, solve)) if is_op(part, "prob") else []
        yield from tails
        if is_op(part, "mean") and "mcdiarmid" in search.rules:
            yield from of_exponential(part, facts, search, aside)
        if (
            search.rules & {"markov", "chebyshev"}
            and not tails
            and (chain := chain_of(part, *scope(facts))).body.type != REAL
        ):
            yield from _by_a_mean(part, chain, goal, facts, search, aside)
        if is_op(part, "prob") and "union_bound" in search.rules:
            yield from successes([_countable_union(part, goal, facts, search, aside)])
    yield from of_exponentials(goal, facts, search, solve)
    if "jensen" in search.rules:
        yield from _by_tangents(goal, facts, aside)


def _aside(search: Search, solve: Solve) -> Prove:
    return lambda goal, facts: solve(goal, facts, search.aside)


def _summaries(goal: Term, facts: Facts, laws: Sequence[Theorem]) -> Iterator[Theorem]:
    """Each probability of the goal against a sum, or the rest of one, that a union bound gives."""
    unions = (law.formula for law in laws if uses_rule(law, "union_bound"))
    bounds = [(one.children[1] if is_op(one, "implies") else one).children[1] for one in unions]
    for (prob, sign), bound in product(dict.fromkeys(polarities(goal)), bounds):
        if is_op(prob, "prob") and prob not in subterms(bound):
            finite = successes(side(op("finite", total.args[0]), facts) for total in uses(["sum"], bound))
            wanted = le(prob, bound) if sign < 0 else le(1 - bound, prob)
            yield from successes([conclude_after_precheck(wanted, with_facts(facts, finite))])


def _pool(goal: Term, facts: Facts, search: Search, on_events: Prove) -> Pool:
    pool = Pool(goal, search.rules, Comparer(facts, on_events, "inclusion" in search.rules))
    pool.offer(fact.formula for fact in with_instances(facts, goal) if is_comparison(fact.formula))
    pool.bound_tails(lambda _: ())
    pool.compare()
    if not search.is_first_pass and not uses(("exp", "mean"), goal):
        pool.settle()
    return pool


def _candidates(chain: Chain, goal: Term, facts: Facts) -> Iterator[tuple[str, Term, Term]]:
    """A rule, a quantity and the level that it reaches on the event. The goal's means come first."""
    parts = [p for p in subterms(chain.body, under_binders=False) if p.type == REAL and chain.varies(p)]
    sides = [part for part in parts if part in chain.body.children or is_op(part, "abs")]
    for quantity, level in (pair for pair in thresholds(chain.body, sides) if not chain.varies(pair[1])):
        yield from _shifted_squares(chain, quantity - level, goal, facts)
        for mean in uses(["mean"], goal):
            if (body := chain.body_of(mean)) is not None and body != quantity:
                reached = replace(body, {quantity: level})
                yield from [("markov", body, reached)] * (not chain.varies(reached))
        yield "markov", quantity, level
        centre = ZERO if is_op(quantity, "abs") else chain.mean(quantity)
        root = quantity.children[0] if is_op(quantity, "abs") else quantity - centre
        yield "chebyshev", root**2, normal_form(level - centre, facts) ** 2


def _shifted_squares(
    chain: Chain, margin: Term, goal: Term, facts: Facts
) -> Iterator[tuple[str, Term, Term]]:
    """On one side, `Y >= t` gives `(Y + u)^2 >= (t + u)^2`. The best u is `E[Y^2]/t`, as Cantelli found."""
    divisors = [quotient.args[1] for quotient in uses(["div"], goal)]
    for mean, divisor in product(uses(["mean"], goal), divisors):
        match chain.body_of(mean):
            case Op("pow", (base, Num(2))) if is_op(divisor, "add") or _is_squared_sum(divisor):
                for root in (base, -base):
                    if chain.varies(level := normal_form(root - margin, facts)):
                        continue
                    if mean in divisor.children:
                        yield "markov", (level * root + mean) ** 2, (level**2 + mean) ** 2
                    elif _is_squared_sum(divisor) and level in divisor.children[0].children:
                        yield "markov", (root + normal_form(divisor.children[0] - level, facts)) ** 2, divisor


def _is_squared_sum(term: Term) -> bool:
    return is_op(term, "pow") and is_op(term.args[0], "add") and term.args[1] == Num(2)


def _by_a_mean(
    prob: Term, chain: Chain, goal: Term, facts: Facts, search: Search, solve: Prove
) -> Iterator[Theorem]:
    """Markov's inequality, and Chebyshev's, which is Markov's for a square."""
    for rule, quantity, level in _candidates(chain, goal, facts):
        if rule not in search.rules:
            continue
        wanted = (
            gt(level, 0),
            chain.surely(ge(quantity, 0)),
            chain.surely(implies(chain.body, ge(quantity, level))),
        )
        bound, shown = (
            le(prob, chain.mean(quantity) / level),
            list(takewhile(_is_found, (solve(one, facts) for one in wanted))),
        )
        search.fits.append(Fit(rule, bound, wanted[len(shown)] if len(shown) < len(wanted) else None))
        if len(shown) == len(wanted):
            known = with_facts(facts, successes(shown))
            if any(mean in subterms(level) for mean in uses(["mean"], goal)):
                # A descent reads no facts on means, and so cannot divide by such a level.
                scaled = Descent(le(level * prob, chain.mean(quantity)), known, _counted, True).run()
                found = None if scaled is None else follows(bound, facts, scaled, *successes(shown[:1]))
            else:
                found = Descent(bound, known, _counted, True).run()
            if found is not None:
                yield named(found, rule)
                return


def _is_found(theorem: Theorem | None) -> bool:
    return theorem is not None


def _counted(goal: Term, facts: Facts) -> Theorem | None:
    if is_op(goal.children[0], "mean", "prob"):
        return Descent(goal, facts, _counted, True).run()
    return conclude(goal, ground(facts), "real")


def _countable_union(prob: Op, goal: Term, facts: Facts, search: Search, solve: Prove) -> Theorem | None:
    law, (outcome, event) = prob.args[0], open_function(prob.args[1], prob, *scope(facts))
    if not is_op(event, "exists"):
        return None
    x, inner = open_function(event.args[0], prob, outcome, *scope(facts))
    guard, rest = guard_and_rest(inner)
    members, events, chances = (
        set_of(x, guard),
        lam(x, lam(outcome, rest)),
        lam(x, op("prob", law, lam(outcome, rest))),
    )
    if outcome in guard.free or side(op("finite", members), facts) is not None:
        return None
    start = as_integers_from(members) if x.type == REAL else None
    small, large = goal.children if is_op(goal, "le") else goal.children[::-1]
    own = series_over(members, chances) if start is None else series(start, chances)
    bound = large if small == prob and is_op(goal, "le", "ge") else own
    if start is None:
        rule = countable_union(law, members, events, bound)
    else:
        rule = union_over_integers(law, start, events, bound)

    def settle(goal: Term, known: Facts) -> Theorem | None:
        is_measure = is_op(goal, "exists") or uses(["measurable"], goal, under_binders=True)
        return measurability.by_form(goal, known) if is_measure else solve(goal, known)

    return search.apply("union_bound", rule, facts, settle)


def _by_tangents(goal: Term, facts: Facts, solve: Prove) -> Iterator[Theorem]:
    """Jensen's inequality: a convex function lies above its tangent at the mean, and a concave one below."""
    terms = goal, *_at_inner_means(goal, facts)
    for mean in uses(["mean"], *terms):
        for whole in subterms(*terms, under_binders=False):
            is_curved = (
                isinstance(whole, Op | App) and whole.type == REAL and linear_form(whole, [mean]) is None
            )
            if whole == op("sqrt", mean):
                yield from (named(one, "jensen") for one in successes([_of_root(mean, facts, solve)]))
            elif is_curved and all(linear_form(part, [mean]) is not None for part in whole.children):
                yield from (named(one, "jensen") for one in successes([_tangent(whole, mean, facts, solve)]))


def _at_inner_means(goal: Term, facts: Facts) -> Iterator[Term]:
    """f(E[Y]) for each E[f(Y)], where the goal has f of a sum of means, which may be E[Y] written out."""
    for whole, mean in product(uses(("sqrt", "log", "exp"), goal), uses(["mean"], goal)):
        if uses(["mean"], *uses(["sum"], whole), under_binders=True):
            chain = chain_of(mean, *scope(facts))
            if is_op(chain.body, whole.name):
                yield op(whole.name, chain.mean(chain.body.args[0]))


def _of_root(mean: Op, facts: Facts, solve: Prove) -> Theorem | None:
    """The root has no tangent at 0, but its inverse has."""
    chain = chain_of(mean, *scope(facts))
    root, square = (chain.mean(one) for one in (op("sqrt", chain.body), op("sqrt", chain.body) ** 2))
    below = _tangent(root**2, root, facts, solve) if isinstance(root, Op) else None
    same = None if below is None else Descent(eq(square, mean), facts, solve, False).run()
    return None if below is None or same is None else follows(le(root, op("sqrt", mean)), facts, below, same)


def _tangent(whole: Term, mean: Op, facts: Facts, solve: Prove) -> Theorem | None:
    """The mean stands as an unknown in its range, until the inequality has been averaged."""
    centre, chain = fresh("c", REAL, whole, *scope(facts)), chain_of(mean, *scope(facts))
    function = lam(centre, replace(whole, {mean: centre}))
    y, support = (
        Var("?y"),
        given(supporting_line(whole.function, centre), facts) if isinstance(whole, App) else None,
    )
    if support is not None:
        line, facts = lam(y, support.formula.children[0](y).children[0]), with_facts(facts, [support])
    else:
        try:
            line = lam(y, function(centre) + differentiate(function(centre), centre).slope * (y - centre))
        except KernelError:
            return None
    ranges = with_facts(about(mean, facts), in_range(mean, facts))
    known = assuming(facts, *(replace(fact.formula, {mean: centre}) for fact in ranges))
    for relation in (le, ge):
        each = chain.pointwise(known, partial(_on_numbers, relation(line(chain.body), function(chain.body))))
        wanted = relation(line(mean), chain.mean(function(chain.body)))
        if (
            each is not None
            and (found := Descent(wanted, with_facts(known, [each]), solve, False).run()) is not None
        ):
            there = cut(instantiate(found, {centre: mean}), *ranges)
            return follows(relation(whole, wanted.children[1]), facts, there, *ranges)
    return None


def _on_numbers(goal: Term, facts: Facts) -> Theorem | None:
    """The quick search may spend its few rounds on other tangents of the logarithm than the one in hand."""
    pairs = permutations((logarithm.args[0] for logarithm in uses(["log"], goal)), 2)
    known = with_facts(
        with_instances(facts, goal), successes(given(log_tangent(*two), facts) for two in pairs)
    )
    return by_algebra(goal, known, lambda plain, told: prove(plain, told, "quick"))


def of_exponentials(goal: Term, facts: Facts, search: Search, solve: Solve) -> Iterator[Theorem]:
    """Hoeffding's lemma; and a product of means is at most the product of the bounds on them."""
    if "hoeffding_lemma" in search.rules:
        found = list(of_each_mean(goal, facts, lambda mean, known: _by_range(mean, known, search)))
        yield from found
        facts = with_facts(facts, found)
    for whole, sign in dict.fromkeys(polarities(goal)):
        if is_op(whole, "prod") and sign < 0 and is_random(whole):
            yield from successes([_of_product(whole, facts, _aside(search, solve))])


def _by_range(mean: Op, facts: Facts, search: Search) -> Iterator[Theorem]:
    law, here = mean.args[0], within(mean, facts)
    if not is_op(here.body, "exp") or not (weights := multiplied_out(here.body.args[0], here.x)):
        return
    constant = weights.pop(ONE, ZERO)
    (part, weight), *others = weights.items() or [(ZERO, ONE)]
    part, weight = (reduce(add, (w * p for p, w in weights.items())), ONE) if others else (part, weight)
    low, high = ends(part, frozenset([here.x]), here.facts)
    if low is None or high is None:
        search.fits.append(Fit("hoeffding_lemma", mean, op("bounded", law, lam(here.x, part))))
        return
    found = search.apply(
        "hoeffding_lemma",
        hoeffding_lemma(law, lam(here.x, part), low, high, weight, constant),
        facts,
        conditions,
    )
    if found is not None:
        own, bound = found.formula.children[1].children
        each = follows(eq(here.body, own.children[1](here.x)), here.facts)
        same = (
            None if each is None else detach(same_mean(law, mean.args[1], own.children[1]), here.closed(each))
        )
        yield from successes([None if same is None else conclude(le(mean, bound), [found, same])])


def _of_product(whole: Op, facts: Facts, solve: Prove) -> Theorem | None:
    limits, here = as_range(whole.args[0]), within(whole, facts)
    bounds = {}
    for mean in uses(("mean", "prob"), here.body):
        for formula in (fact.formula for fact in about(mean, here.facts)):
            if is_op(formula, "le", "lt", "eq") and formula.args[0] == mean and mean not in bounds:
                bounds[mean] = formula.args[1]
    if limits is None or limits[0] != ONE or not bounds:
        return None
    larger = replace(here.body, bounds)
    parts = _factors(larger)
    is_exponential = all(is_op(part, "exp") for part in parts)
    exponent = lam(here.x, reduce(add, (part.children[0] for part in parts))) if is_exponential else None
    factor = lam(here.x, larger if exponent is None else op("exp", exponent(here.x)))
    found = apply(larger_product(limits[1], whole.args[1], factor), facts, solve)
    if found is None or exponent is None:
        return found
    same = given(product_of_exponentials(limits[1], exponent), facts)
    return (
        None
        if same is None
        else conclude(conj(le(0, whole), le(whole, same.formula.children[1])), [found, same])
    )


def _factors(term: Term) -> list[Term]:
    match term:
        case Op("add", (zero, rest)) if zero == ZERO:
            return _factors(rest)
        case Op("mul", parts):
            return [factor for part in parts if part != ONE for factor in _factors(part)]
    return [term]
