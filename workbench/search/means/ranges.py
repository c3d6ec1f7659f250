"""Bounds on a term that hold for all values of some variables."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial, reduce

from ...kernel.build import as_range, le, rational
from ...kernel.smt import conclude
from ...kernel.sorts import REAL
from ...kernel.terms import Num, Op, Term, Var, lam, op
from ...kernel.theorem import Theorem, conjunct
from ..arithmetic.prover import prove
from ..facts import Facts, apply, first, with_facts
from ..foundation.events import probability_range
from ..foundation.means import small_mean
from ..foundation.sizes import (
    own_size,
    size_of_operation,
    small_infimum,
    small_least,
    small_product,
    small_sum,
    varying_arguments,
)
from ..shapes import is_comparison, is_op
from ..sums.enclosures import Enclosure, enclosure_of, joined
from ..sums.linear_forms import linear_form, negated, simplified
from .stated import about, clauses, inside, once, side, with_instances

Varying = frozenset[Var]


def ends(term: Term, varying: Varying, facts: Facts) -> Enclosure:
    """A guess at a lower and an upper bound that do not mention the variables."""
    return enclosure_of(term, varying, lambda part: _told(part, facts))


def _told(term: Term, facts: Facts) -> Iterator[tuple[bool, Term]]:
    """Each bound that a fact gives, and whether it is an upper one."""
    for formula in (fact.formula for fact in about(term, facts)):
        if is_op(formula, "or") and all(is_op(one, "eq") and one.args[0] == term for one in formula.args):
            values = [one.children[1] for one in formula.args]
            yield from ((name == "max", reduce(partial(joined, name), values)) for name in ("min", "max"))
        for margin in _margins(formula):
            form = linear_form(margin, [term])
            if form is not None and (weight := rational(form.weights.get(term, Num(0)))):
                yield weight < 0, simplified("div", negated(form.rest), Num(weight))


def _margins(formula: Term) -> list[Term]:
    """Terms that the comparison says are at least 0."""
    if not is_comparison(formula) or formula.name == "ne":
        return []
    small, large = formula.args if formula.name in ("le", "lt") else formula.args[::-1]
    if formula.name == "eq":
        return [large - small, small - large]
    return (
        [large - small.args[0], large + small.args[0], large - small]
        if is_op(small, "abs")
        else [large - small]
    )


def size(term: Term, varying: Varying, facts: Facts) -> Theorem | None:
    """That |term| <= c, for some c that does not mention the variables. It need not be small."""
    if term.free.isdisjoint(varying):
        return own_size(term)
    return once((size, varying), term, facts, lambda: first(_sizes(term, varying, facts)))


def bound_of(theorem: Theorem) -> Term:
    return theorem.formula.children[1]


def _sizes(term: Term, varying: Varying, facts: Facts) -> Iterator[Theorem | None]:
    if is_op(term, "prob"):
        yield conclude(le(op("abs", term), 1), [probability_range(*term.args)])
    elif is_op(term, "mean", "inf", "least", "sum", "prod"):
        yield _of_binder(term, varying, facts)
    elif isinstance(term, Op) and (parts := varying_arguments(term)) is not None:
        sizes = [size(part, varying, facts) for part in parts]
        found = [one for one in sizes if one is not None]
        if len(found) == len(parts):
            law = size_of_operation(term, list(map(bound_of, found)))
            if bound_of_consequence(law).free.isdisjoint(varying):
                yield apply(law, with_facts(facts, found), side)
        elif term.name not in ("min", "max", "ite", "exp") and not about(term, facts):
            return
    low, high = ends(term, varying, facts)
    if low is not None and high is not None:
        goal, known = le(op("abs", term), op("abs", low) + op("abs", high)), with_instances(facts, term)
        yield conclude(goal, known)
        yield prove(goal, with_instances(facts, *(fact.formula for fact in known), term), "quick")


def bound_of_consequence(law: Theorem) -> Term:
    return law.formula.children[1].children[1]


def _of_binder(term: Op, varying: Varying, facts: Facts) -> Theorem | None:
    """The bound on a sum's terms may depend on the index."""
    over, function = term.args
    is_uniform = term.name in ("mean", "inf")
    if not is_uniform and not over.free.isdisjoint(varying):
        return None
    here = inside(over, function, facts, *varying)
    each = size(here.body, varying | {here.x} if is_uniform else varying, here.facts)
    if each is None:
        return None
    known, bound = with_facts(facts, [here.closed(each)]), bound_of(each)
    if term.name == "prod":
        limits = as_range(over)
        if limits is None or limits[0] != Num(1):
            return None
        return apply(small_product(limits[1], function, lam(here.x, bound)), known, side)
    law = {"mean": small_mean, "inf": small_infimum, "least": small_least, "sum": small_sum}[term.name]
    found = apply(law(over, function, bound if is_uniform else lam(here.x, bound)), known, side)
    return found if found is None or not is_uniform else conjunct(found, 2 if term.name == "mean" else 0)


def uniformly_small(over: Term, function: Term, facts: Facts) -> Theorem | None:
    """`bounded`, `integrable` and the size of a mean; or the size of an infimum, and that it exists."""
    here = inside(over, function, facts)
    if (each := size(here.body, frozenset([here.x]), here.facts)) is None:
        return None
    law = small_mean if over.type.name == "Dist" else small_infimum
    return apply(law(over, function, bound_of(each)), with_facts(facts, [here.closed(each)]), side)


def stated_differences(facts: Facts) -> Iterator[Term]:
    """The bounds, as functions of the place, that general facts put on a difference."""
    for clause in (clause for fact in reversed(facts) for clause in clauses(fact.formula)):
        match clause.formula:
            case Op("le", (Op("abs", (Op("sub"),)), bound)) | Op("le", (Op("sub"), bound)) if (
                len(clause.unknowns) > 1
            ):
                indices = list(bound.free & clause.unknowns) or [Var("i#place")]
                if len(indices) == 1 and indices[0].type == REAL:
                    yield lam(indices[0], bound)
