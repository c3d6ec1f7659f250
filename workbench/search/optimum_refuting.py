"""Refuting a statement about the best value of a real parameter, by a proof that it fails at given values."""

from __future__ import annotations

from itertools import islice, product

from ..kernel.build import conjuncts, implies, le
from ..kernel.smt import conclude
from ..kernel.statement import Statement
from ..kernel.terms import Term, replace
from ..kernel.verdict import failure_at, refute_by
from .counterexamples.describing import describe
from .counterexamples.numbers import refute
from .counterexamples.proposals import Effort
from .counterexamples.worlds.in_setting import Found
from .facts import all_proved, assuming
from .methods.optimising import EXTREMES, places_of, with_least_values
from .shapes import uses
from .steps import solve

_MOST_CHOICES = 6


def refute_optimum(statement: Statement, effort: Effort, to_show: bool) -> Found:
    """The values are sought with each infimum taken at a place that is no worse than its other ones."""
    facts, extremes = assuming((), *statement.assumptions), uses(EXTREMES, *statement.parts)
    options = [places_of(one.args[0], one.args[1], facts) for one in extremes]
    for choice in islice(product(*options), _MOST_CHOICES if extremes else 0):
        values, best = dict[Term, Term](), list[Term]()
        for extreme, place, places in zip(extremes, choice, options, strict=True):
            members, function = extreme.args
            values[extreme] = value = function(place)
            best += (
                members(place),
                *(implies(members(p), le(value, function(p))) for p in places if p != place),
            )
        *assumptions, conclusion = (replace(part, values) for part in statement.parts)
        if (guess := refute(Statement((*assumptions, *best), conclusion), effort, to_show)) is None:
            continue
        failure = failure_at(statement, guess.terms)
        parts = all_proved(solve(part, (), quick=True) for part in conjuncts(failure))
        if parts is not None and (theorem := conclude(failure, parts)) is not None:
            refuted = refute_by(statement, guess.terms, theorem)
            return refuted, describe(refuted, plainly=with_least_values)
    return None
