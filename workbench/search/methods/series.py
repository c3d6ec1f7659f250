"""Goals about series: what is found of each series is added to the facts, until arithmetic gives the goal."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import permutations

from ...kernel.build import FALSE, as_range, is_integer, variables
from ...kernel.terms import Num, Term
from ...kernel.theorem import Theorem
from ...runtime.budget import remembered
from ..arithmetic import prover
from ..arithmetic.relevance import leaves_of
from ..facts import Facts, as_stated, fingerprint, first, with_facts
from ..means.stated import side
from ..series.bounds import Bounds
from ..series.factorials import factorial_facts
from ..series.forms import Series, as_convergence, series_in
from ..shapes import is_comparison, is_numeric, is_op, uses
from ..solver import conclude_after_precheck
from ..sums.indices import indices_in, tidy
from ..sums.linear_forms import linear_form, simplified
from ..sums.simplifying import linearly
from .method import Search

_FIRST_TERMS = 3


def by_series(goal: Term, facts: Facts, search: Search) -> Theorem | Facts | None:
    if not series_in(goal) and not any(_bears_on(goal, fact.formula) for fact in facts):
        return None
    if not series_in(goal) and is_comparison(goal) and (theorem := side(goal, facts)) is not None:
        return theorem
    aside = replace(search.aside, effort="quick")
    return remembered((by_series, goal, fingerprint(facts)), lambda: _by_series(goal, facts, aside))


def _bears_on(goal: Term, fact: Term) -> bool:
    if not series_in(fact) or is_op(goal, "exists", "finite", "int", "measurable"):
        return False
    if uses(("mean", "prob"), goal, under_binders=True) and not uses(
        ("mean", "prob"), fact, under_binders=True
    ):
        return False
    return goal == FALSE or not goal.free.isdisjoint(fact.free)


def _by_series(goal: Term, facts: Facts, search: Search) -> Theorem | Facts:
    plain = tuple(fact for fact in facts if not series_in(fact.formula))
    bounds, count = Bounds(facts, plain, partial(_condition, search)), 0
    for _ in _findings(goal, facts, bounds):
        known = tuple(bounds.known.values())
        if len(known) > count and (theorem := first(_endings(goal, known))) is not None:
            return theorem
        count = len(known)
    return tuple(bounds.known.values())


def _endings(goal: Term, facts: Facts) -> Iterator[Theorem | None]:
    yield as_stated(goal, facts)
    yield conclude_after_precheck(goal, facts)
    stated = leaves_of(fact.formula for fact in facts)
    if not is_op(goal, "exists") and all(prob in stated for prob in uses(["prob"], goal)):
        yield prover.prove(goal, facts, "quick")


def _condition(search: Search, goal: Term, facts: Facts) -> Theorem | None:
    if uses(["inf"], goal):
        return None
    if is_op(goal, "int"):
        return linearly(goal, facts)
    if not is_numeric(goal) or uses(["sum"], goal):
        return search.prove(goal, facts)
    facts = with_facts(facts, factorial_facts(goal, facts))
    if prover.seems_false(goal, facts):
        return None
    theorem = prover.prove(goal, facts, "quick")
    is_sign = is_comparison(goal) and goal.args[1] == Num(0)  # evident, or false at a pole
    return prover.prove(goal, facts) if theorem is None and not is_sign else theorem


def _findings(goal: Term, facts: Facts, bounds: Bounds) -> Iterator[None]:
    """Pauses where the goal is worth another try."""
    own = series_in(goal)
    every = list(dict.fromkeys((*own, *(one for fact in facts for one in series_in(fact.formula)))))
    yield None
    if own and as_convergence(goal) is not None:
        yield from bounds.find(own[0], every, with_values=False)
        return
    searches = [bounds.find(series, every) for series in every]
    for series, search in zip(every, searches, strict=True):
        while not bounds.converges(series) and next(search, False) is None:
            pass
    yield None
    for series in every:
        bounds.term(series, series.first)
    yield from _comparisons(goal, permutations(own, 2), bounds)
    for search in searches:
        yield from search
    for series in every:
        _from_below(goal, facts, series, bounds)
    yield None
    pairs = (pair for pair in permutations(every, 2) if (pair[0] in own) != (pair[1] in own))
    yield from _comparisons(goal, pairs, bounds)


def _comparisons(goal: Term, pairs: Iterable[tuple[Series, ...]], bounds: Bounds) -> Iterator[None]:
    for series, other in pairs:
        bounds.compared(series, other, _factors(goal, series, other))
        yield None


def _from_below(goal: Term, facts: Facts, series: Series, bounds: Bounds) -> None:
    """The partial sums and the terms that the goal may speak of."""
    ends = [span[1] for total in uses(["sum"], goal) if (span := as_range(total.args[0]))]
    stated = {fact.formula for fact in facts}
    indices = [
        *indices_in(goal),
        *(v for v in variables([goal]) if v.type == series.first.type and is_integer(v) in stated),
    ]
    for last in dict.fromkeys((*ends, tidy(series.first + _FIRST_TERMS))):
        bounds.partial_sum(series, last)
    for index in dict.fromkeys(indices):
        bounds.term(series, index)


def _factors(goal: Term, series: Series, other: Series) -> Sequence[Term]:
    """The multiple of the other that the goal holds the series against."""
    if not is_comparison(goal):
        return ()
    form = linear_form(goal.args[0] - goal.args[1], [series.value, other.value])
    if form is None or len(form.weights) < 2:
        return ()
    return [
        simplified("div", simplified("mul", form.weights[other.value], Num(-1)), form.weights[series.value])
    ]
