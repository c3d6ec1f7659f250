"""The steps `by derivative`, `by convexity`, `by substitution` and `by cases`."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from ...faults import InputError
from ...kernel.build import eq, gt, lt, variables
from ...kernel.sorts import REAL
from ...kernel.terms import Term, Var
from ...language.model.claims import Reference
from ...runtime.budget import remembered
from ..arithmetic.problem import Problem, Tactic
from ..arithmetic.prover import prove_by
from ..arithmetic.ranges import solved_for
from ..arithmetic.tactics import derivative, new_variable
from ..facts import Facts, introduce, scope, successes
from .method import Search

Known = Mapping[str, Var]
Values = Sequence[tuple[str, Term]]


class _Misused(Exception):
    """The step is not written in the form that it takes."""


def by_moves(goal: Term, facts: Facts, search: Search) -> Facts | None:
    """Raises `InputError` for a move that is written wrongly."""
    if not search.moves:
        return None
    known = {x.name: x for x in variables([goal, *scope(facts)]) if x.type == REAL}
    prove = partial(prove_by, moves=[_tactic(move, known) for move in search.moves])
    return remembered((by_moves, goal), lambda: tuple(successes([introduce(goal, facts, prove)])))


def _tactic(move: Reference, known: dict[str, Var]) -> Tactic:
    build, usage = MOVES[move.name]
    try:
        if not move.values or any(value.type != REAL for _, value in move.values):
            raise _Misused
        tactic = build(move.values, known)
    except _Misused:
        raise InputError(f"write {usage}", move.place) from None
    # A later move may speak of the variable that this one brings in.
    known.update({x.name: x for name, value in move.values for x in (Var(name), *variables([value]))})
    return tactic


def _point(values: Values, known: Known) -> tuple[Var, Term]:
    name, value = values[0]
    if len(values) > 1 or name not in known or known[name] in value.free:
        raise _Misused
    return known[name], value


def _derivative(values: Values, known: Known) -> Tactic:
    x, anchor = _point(values, known)
    return partial(derivative.by_derivative, x=x, anchor=anchor)


def _convexity(values: Values, known: Known) -> Tactic:
    x, low = _point(values[:1], known)
    if [name for name, _ in values[1:]] != ["to"] or x in values[1][1].free:
        raise _Misused
    return partial(derivative.by_convexity, x=x, ends=(low, values[1][1]))


def _cases(values: Values, known: Known) -> Tactic:
    x, cut = _point(values, known)
    return partial(Problem.in_cases, cases=(lt(x, cut), eq(x, cut), gt(x, cut)))


def _substitution(values: Values, known: Known) -> Tactic:
    name, value = values[0]
    named = Var(name)
    others = [x for x in variables([value]) if (x.name in known) != (name in known) and x.type == REAL]
    for other in others if len(values) == 1 and named not in value.free else ():
        if (inverse := solved_for(other, value, named)) is not None:
            if name in known:
                return partial(new_variable.by_change, x=named, old=value, u=other, new=inverse)
            return partial(new_variable.by_change, x=other, old=inverse, u=named, new=value)
    raise _Misused


MOVES: dict[str, tuple[Callable[[Values, Known], Tactic], str]] = {
    "derivative": (_derivative, "`derivative(x = 0)`: a variable of the step, and the point to start from"),
    "convexity": (
        _convexity,
        "`convexity(x = 0, to = 1)`: a variable of the step, and the ends of its range",
    ),
    "substitution": (
        _substitution,
        "`substitution(m = u^2)` or `substitution(u = sqrt(m))`: `u` is new, and can be solved for",
    ),
    "cases": (_cases, "`cases(x = 1)`: a variable of the step, and the point at which to split"),
}
