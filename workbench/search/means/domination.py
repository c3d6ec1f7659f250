"""An unbounded quantity has a mean if a multiple of quantities that have one is larger."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import reduce
from operator import add

from ...kernel.axioms.expectation import dominated
from ...kernel.axioms.logic import instance
from ...kernel.axioms.sums import single_term
from ...kernel.build import conj, le
from ...kernel.smt import conclude
from ...kernel.sorts import REAL
from ...kernel.terms import App, Num, Op, Term, lam, op, replace, subterms
from ...kernel.theorem import Theorem, conjoin, detach
from ..arithmetic.prover import prove
from ..facts import Facts, all_proved, first, successes, with_facts
from ..foundation.means import larger_mean, mean_at_least
from ..foundation.sizes import least_is_attained
from ..shapes import is_op, uses
from ..sums.expanding import multiplied_out
from ..sums.linear_forms import ONE, ZERO
from .ranges import bound_of, size
from .stated import Inside, clauses, given, ground, inside, instances, with_instances

HasMean = Callable[[Term, Term, Facts], Theorem | None]
# Two quantities and a factor, with facts that help to show that these are enough.
_Majorant = tuple[Term, Term, Term, Facts]


def by_parts(law: Term, function: Term, facts: Facts, has_mean: HasMean) -> Theorem | None:
    here = inside(law, function, facts)
    return first(_dominated(law, function, here, one, facts, has_mean) for one in _from_parts(here, has_mean))


def by_stated(law: Term, function: Term, facts: Facts, has_mean: HasMean) -> Theorem | None:
    """A lower moment, or a moment about another point, than one that is known to exist."""
    here = inside(law, function, facts)
    indices = [
        part.argument
        for part in subterms(here.body, law)
        if isinstance(part, App) and part.argument.type == REAL and not part.loose
    ]
    found = [fact for fact in facts if is_op(fact.formula, "integrable")]
    found += instances(law, facts, lambda whole: whole.children[:1] if is_op(whole, "integrable") else ())
    found += (one for index in indices for one in _at_index(index, facts))
    for fact in with_facts((), found):
        if is_op(fact.formula, "integrable") and fact.formula.args[0] == law:
            larger = fact.formula.args[1](here.x)
            fixed = [
                c
                for p in subterms(larger, under_binders=False)
                if here.x in p.free and isinstance(p, Op)
                for c in p.args
                if c.type == REAL and here.x not in c.free
            ]
            majorant = larger, ONE, reduce(add, (2 * constant**2 for constant in fixed), Num(2)), ()
            if (
                theorem := _dominated(law, function, here, majorant, with_facts(facts, [fact]), has_mean)
            ) is not None:
                return theorem
    return None


def _at_index(index: Term, facts: Facts) -> Iterator[Theorem]:
    for fact in facts:
        is_indexed = is_op(fact.formula, "forall") and fact.formula.args[0].type.args[0] == REAL
        if is_indexed and any(is_op(clause.formula, "integrable") for clause in clauses(fact.formula)):
            here = detach(instance(fact.formula, index), fact)
            yield from successes([given(here, facts) if is_op(here.formula, "implies") else here])


def _dominated(
    law: Term, function: Term, here: Inside, majorant: _Majorant, facts: Facts, has_mean: HasMean
) -> Theorem | None:
    one, other, factor, helps = majorant
    rule = dominated(law, function, lam(here.x, one), lam(here.x, other), factor)
    goal = rule.formula.children[0].children[2].children[0](here.x).children[1]
    known = with_facts(with_instances(here.facts, goal), helps)
    each = conclude(goal, known)
    if (each := prove(goal, known, "quick") if each is None else each) is None:
        return None
    means = all_proved(has_mean(law, lam(here.x, part), facts) for part in (one, other))
    return None if means is None else detach(rule, *means, here.closed(each))


def _from_parts(here: Inside, has_mean: HasMean) -> Iterator[_Majorant]:
    x, body = here.x, here.body
    match body:
        case Op("abs" | "neg", (part,)):
            yield part, ZERO, ONE, ()
        case Op("sqrt", (part,)):
            yield part, ONE, ONE, ()
        case Op("add" | "sub" | "min" | "max", (a, b)) | Op("ite", (_, a, b)):
            yield a, b, ONE, ()
        case Op("pow", (Op("abs", (part,)), Num(2))):
            yield part**2, ZERO, ONE, ()
        case Op("mul", (a, b)):
            for small, other in ((a, b), (b, a)):
                if (found := size(small, frozenset([x]), here.facts)) is not None:
                    yield other, ZERO, bound_of(found), (found,)
                    return
            yield a**2, b**2, ONE, ()
        case Op("mean", _) if (found := _majorised(body, here.facts, has_mean)) is not None:
            yield found.formula.children[1].children[1], ZERO, ONE, (found,)
    for least in uses(["least"], body)[:1]:
        if x in least.free and x not in least.args[0].free:
            yield from _at_each_member(here, least)


def _at_each_member(here: Inside, least: Op) -> Iterator[_Majorant]:
    """A function of a minimum is one of the terms of a sum."""
    over, function = least.args
    member = inside(over, function, here.facts, here.body)
    terms = lam(member.x, op("abs", replace(here.body, {least: member.body})))
    if (attained := given(least_is_attained(over, function), here.facts)) is not None:
        within = attained.formula.children[0].children[0]
        known = with_facts(here.facts, [attained])
        chosen = next(part for part in subterms(within) if is_op(part, "choose"))
        single = given(single_term(over, terms, chosen), known)
        same_value = conclude(op("eq", op("abs", here.body), terms(chosen)), known)
        if single is not None and same_value is not None:
            yield op("sum", over, terms), ZERO, ONE, (single, same_value)


def _majorised(term: Term, facts: Facts, has_mean: HasMean) -> Theorem | None:
    """0 <= a mean of means of |g| <= the same means of the sum of the absolute values of g's monomials."""
    if not is_op(term, "mean"):
        return None
    law, function = term.args
    here = inside(law, function, facts)
    if is_op(here.body, "abs"):
        parts = multiplied_out(here.body.args[0], here.x)
        if len(parts) < 2:
            return None
        larger = reduce(add, (op("abs", weight) * op("abs", part) for part, weight in parts.items()))
        each = prove(conj(le(0, here.body), le(here.body, larger)), ground(here.facts), "quick")
    else:
        each = _majorised(here.body, here.facts, has_mean)
    if each is None:
        return None
    bigger = lam(here.x, each.formula.children[1].children[1])
    if (exists := has_mean(law, bigger, facts)) is None:
        return None
    known = with_facts(facts, [here.closed(each), exists])
    own = given(dominated(law, function, bigger, bigger, ONE), known)
    known = with_facts(known, successes([own]))
    both = all_proved(
        given(rule, known) for rule in (mean_at_least(law, function, 0), larger_mean(law, function, bigger))
    )
    return None if both is None else conjoin(*both)
