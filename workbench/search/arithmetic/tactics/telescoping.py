"""Bounding a sum with a variable limit by induction: each new term fits into the growth of the bound."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from dataclasses import replace as changed
from math import ceil

from ....kernel import smt
from ....kernel.axioms.logic import induction, instance, rewrite
from ....kernel.axioms.real import integer_closure, integer_gap
from ....kernel.axioms.sums import last_term
from ....kernel.build import as_range, conj, eq, fresh, ge, implies, is_integer, is_natural, rational
from ....kernel.sorts import REAL
from ....kernel.terms import Num, Op, Term, Var, lam, op, replace
from ....kernel.theorem import Theorem, assume, detach, discharge, generalize, instantiate
from ..problem import Problem
from ..ranges import solved_for
from ..relevance import comparison, leaves

_LATEST_START = 16


@dataclass(frozen=True)
class _Series:
    """`total` adds up `summand` from the numeral `first` to `last`, which is `n` or `n` plus a numeral."""

    total: Term
    summand: Term
    first: Term
    last: Term
    n: Var

    def at(self, term: Term, value: Term) -> Term:
        return replace(term, {self.n: value})

    def n_for(self, terms: int) -> int:
        """The value of `n` at which the sum has this many terms."""
        return ceil(rational(self.first + (terms - 1) - self.at(self.last, Num(0))) or 0)


def series_in(goal: Term) -> _Series | None:
    """The goal's one sum, if its terms do not change with its limit."""
    sums = [leaf for leaf in leaves(goal) if isinstance(leaf, Op) and leaf.name == "sum"]
    if len(sums) != 1 or comparison(goal) is None or (ends := as_range(sums[0].args[0])) is None:
        return None
    first, last = ends
    is_shifted = isinstance(last, Op) and last.name in ("add", "sub") and rational(last.args[1]) is not None
    n, summand = last.children[0] if is_shifted else last, sums[0].args[1]
    if not isinstance(n, Var) or n in summand.free or rational(first) is None:
        return None
    return _Series(sums[0], summand, first, last, n)


def by_telescoping(problem: Problem) -> Theorem | None:
    series = series_in(problem.goal)
    if series is None or is_integer(series.n) not in problem.facts:
        return None
    if (lowest := _lowest(problem, series.n)) is None:
        return None
    for bound, terms in _guesses(problem.goal, series):
        start = max(lowest, series.n_for(terms))
        if start > _LATEST_START:
            continue
        if (lemma := _by_induction(problem.with_share(0.6), series, bound, start)) is None:
            continue
        cases = [problem.prove(problem.goal, ge(series.n, start), bound, share=0.6)]
        cases += [problem.prove(problem.goal, eq(series.n, k), share=0.6) for k in range(lowest, start)]
        gaps = [integer_gap(series.n, Num(k)) for k in range(lowest - 1, start)]
        if (theorem := problem.combine(lemma, *cases, *gaps)) is not None:
            return theorem
    return None


def _lowest(problem: Problem, n: Var) -> int | None:
    """The least natural number that the facts about `n` alone allow, if it is small."""
    facts = [assume(fact) for fact in problem.facts if fact.free == {n}]
    if smt.conclude(ge(n, 0), facts) is None:
        return None
    return next((k for k in range(_LATEST_START) if smt.conclude(ge(n, k + 1), facts) is None), None)


def _guesses(goal: Term, series: _Series) -> Iterator[tuple[Term, int]]:
    """Comparisons of the sum with a formula in `n`, each with the number of terms from which it may hold."""
    relation, left, right = comparison(goal) or ("", goal, goal)
    own, other = (left, right) if series.total in leaves(left) else (right, left)
    if (limit := solved_for(series.total, own, other)) is None:
        return

    def compared(value: Term) -> Term:
        return op(relation, series.total, value) if own == left else op(relation, value, series.total)

    first, following = series.summand(series.first), series.summand(series.last + 1)
    ratio = series.summand(series.first + 1) / first
    yield compared(limit), 0
    yield eq(series.total, (first - following) / (1 - ratio)), 0  # a geometric series
    # A limit that never moves leaves no room for a new term, unless room is kept for all that are to come.
    yield compared(limit - series.last * series.summand(series.last)), 1


def _by_induction(problem: Problem, series: _Series, bound: Term, start: int) -> Theorem | None:
    """That `n >= start` implies the bound."""
    n, k = series.n, fresh("k", REAL, bound, *problem.facts)
    problem = changed(problem, facts=tuple(fact for fact in problem.facts if n not in fact.free))
    base = problem.prove(series.at(bound, Num(start)), share=0.3)
    step = None if base is None else _step(problem, series, bound, start, k)
    if base is None or step is None:
        return None
    holds = lam(k, implies(ge(k, start), series.at(bound, k)))
    arrived = instantiate(rewrite(bound, (n,), (Num(start),)), {n: k + 1})
    before = is_natural(k), holds(k)
    wholes = integer_gap(k, Num(start - 1)), integer_closure(k + 1)
    after = smt.conclude(holds(k + 1), [*map(assume, before), base, step, arrived, *wholes])
    at_zero = smt.conclude(holds(Num(0)), [base])
    if after is None or at_zero is None:
        return None
    always = detach(induction(holds), at_zero, generalize(discharge(after, *before), k))
    return smt.conclude(implies(is_natural(n), holds(n)), [always, instance(always.formula, n)])


def _step(problem: Problem, series: _Series, bound: Term, start: int, k: Var) -> Theorem | None:
    """That from `start` on, the bound passes from `k` to `k + 1`."""
    relation, left, right = comparison(bound) or ("", bound, bound)
    value = right if left == series.total else left
    last, old_last = series.at(series.last, k + 1), series.at(series.last, k)
    term, growth = series.summand(last), series.at(value, k + 1) - series.at(value, k)
    weak = {"lt": "le", "gt": "ge"}.get(relation, relation)
    fits = op(weak, term, growth) if left == series.total else op(weak, growth, term)
    context = is_integer(k), ge(k, start)
    if (lemma := problem.prove(fits, *context)) is None:
        return None
    end = fresh("u", REAL, bound, k)
    same = rewrite(replace(series.total, {series.last: end}), (end,), (old_last,))
    laws = [last_term(series.first, last, series.summand), instantiate(same, {end: last - 1})]
    passes = implies(conj(*context, series.at(bound, k)), series.at(bound, k + 1))
    wholes = [integer_closure(k + 1), integer_closure(last)]
    return smt.conclude(passes, [lemma, *laws, *wholes])
