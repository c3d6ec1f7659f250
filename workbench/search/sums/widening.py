"""A sum grows with its range, if its terms are not negative. So do sums inside sums."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from ...kernel.axioms.sums import more_terms, termwise
from ...kernel.build import as_range, eq, is_subset, le, open_function
from ...kernel.smt import conclude
from ...kernel.terms import Op, Term, lam, op
from ...kernel.theorem import Theorem, discharge, generalize
from ..facts import Facts, Prove, all_proved, apply, assuming, introduce, scope, with_facts
from ..shapes import is_op
from .linear_forms import ONE, ZERO, linear_form, negated, polarities, simplified
from .simplifying import linearly
from .termwise import summed_equation


def widenings(goal: Term, facts: Facts) -> Iterator[tuple[Op, Op]]:
    """A sum that is to be small and one that is to be large, whose ranges hold those of the first."""
    sums = [(part, sign) for part, sign in dict.fromkeys(polarities(goal)) if is_op(part, "sum")]
    for (small, hurts), (large, helps) in product(sums, sums):
        if hurts < 0 < helps and _is_wider(small, large, facts):
            yield small, large


def with_its_factor(small: Op, large: Op, goal: Term, facts: Facts) -> Iterator[tuple[Term, Facts]]:
    """The large sum; then with the factor that the goal gives it drawn in, and the equation for that."""
    yield large, ()
    form = linear_form(goal.children[0] - goal.children[1], [small, large])
    if form is None or len(form.weights) < 2:
        return
    factor = negated(simplified("div", form.weights[large], form.weights[small]))
    x, body = open_function(large.args[1], goal, *scope(facts))
    if factor != ONE and (same := conclude(eq(factor * body, ZERO + factor * body), ())) is not None:
        scaled = op("sum", large.args[0], lam(x, factor * body))
        if (law := summed_equation(scaled, x, same, ZERO, {body: factor}, facts, linearly)) is not None:
            yield scaled, (law,)


def _is_wider(small: Term, large: Term, facts: Facts, has_grown: bool = False) -> bool:
    if not is_op(small, "sum") or not is_op(large, "sum"):
        return has_grown
    if as_range(small.args[0]) is None or as_range(large.args[0]) is None:
        return False
    x, body = open_function(small.args[1], small, large, *scope(facts))
    differs = small.args[0] != large.args[0]
    if differs and _plainly(is_subset(small.args[0], large.args[0]), facts) is None:
        return False
    return _is_wider(body, large.args[1](x), assuming(facts, small.args[0](x)), has_grown or differs)


def at_most(small: Term, large: Term, facts: Facts, prove: Prove) -> Theorem | None:
    """For two sums as `widenings` gives them, or for 0 and a sum. `prove` gets the innermost terms."""
    goal = le(small, large)
    if small == large:
        return conclude(goal, ())
    if not is_op(large, "sum") or not (small == ZERO or is_op(small, "sum")):
        return prove(goal, facts)
    over, summand = large.args
    if is_op(small, "sum"):
        law = termwise(small.args[0], ZERO, (ONE, -ONE), (summand, small.args[1]), False)
        steps = [(law, small.args[0], small.args[1])]
        steps += [(more_terms(small.args[0], over, summand), over, ZERO)] * (small.args[0] != over)
    else:
        steps = [(termwise(over, ZERO, (ONE,), (summand,), False), over, ZERO)]

    def applied(law: Theorem, members: Term, lower: Term) -> Theorem | None:
        x, body = open_function(summand, goal, *scope(facts))
        each = at_most(ZERO if lower == ZERO else lower(x), body, assuming(facts, members(x)), prove)
        pointwise = law.formula.children[0].children[-1].children[0](x)
        shown = None if each is None else conclude(pointwise, [discharge(each, members(x))])
        return None if shown is None else apply(law, with_facts(facts, [generalize(shown, x)]), _plainly)

    found = all_proved(applied(*step) for step in steps)
    return None if found is None else conclude(goal, found)


def _plainly(goal: Term, facts: Facts) -> Theorem | None:
    return introduce(goal, facts, linearly)
