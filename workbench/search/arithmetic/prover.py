"""Proofs of quantifier-free formulas about real numbers."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Literal

from ...kernel.sorts import REAL
from ...kernel.terms import Op, Term, Var
from ...kernel.theorem import Theorem
from ...runtime.budget import Budget, Exhausted, check_time
from ..caching import per_job
from .context import Context
from .functions import simplify
from .problem import Problem, Tactic, settle
from .ranges import is_curved
from .refinement import Refiner
from .relevance import is_polynomial, leaves, literals, parts, relevant, within_leaves
from .sample_points import is_falsified
from .tactics import CALCULUS, OPENING, TACTICS
from .tactics.telescoping import by_telescoping, series_in

_Limits = tuple[int, int, int]  # units of work, the effort of one call of Z3, and rounds of refinement
_EFFORTS = {"quick": (120, 20_000, 4), "full": (2500, 150_000, 24)}
_NORMAL_WORK = 200
_BEFORE_CALCULUS, _CALCULUS = (300, 50_000, 24), (1500, 50_000, 24)


def prove(goal: Term, facts: Sequence[Theorem], effort: Literal["quick", "full"] = "full") -> Theorem | None:
    """The goal as a theorem whose hypotheses are among those of the facts, or None.

    What is not arithmetic counts as an unknown. Only facts tied to the goal by shared unknowns are used;
    `FALSE` uses them all. Raises `OutOfTime` when the time limit passes.
    """
    return prove_counting(goal, facts, effort)[0]


def prove_counting(
    goal: Term, facts: Sequence[Theorem], effort: Literal["quick", "full"]
) -> tuple[Theorem | None, int]:
    """As `prove`, with the units of work that the search takes."""
    check_time()
    given = relevant(goal, _literals_of(facts))
    # Most goals need only what is said of their own unknowns, and each further fact has to be normalised.
    own = within_leaves(leaves(goal), given)
    may_suffice = leaves(goal) and len(own) < len(given) and not is_falsified(goal, own)
    theorem, units = _search(goal, own, "quick") if may_suffice else (None, 0)
    if theorem is None:
        theorem, units = _search(goal, given, effort)
    return None if theorem is None else settle(theorem, facts), units


def seems_false(goal: Term, facts: Sequence[Theorem]) -> bool:
    """Whether plain arithmetic fails somewhere under the facts that are plain arithmetic. A mere guess."""

    def is_plain(formula: Term) -> bool:
        return all(isinstance(leaf, Var) and leaf.type == REAL for leaf in leaves(formula))

    if not is_plain(goal):
        return False
    return is_falsified(goal, relevant(goal, list(filter(is_plain, _literals_of(facts)))))


def fails_somewhere(goal: Term, facts: Sequence[Theorem]) -> bool:
    """As `seems_false`, where sums and the values of unknown functions count as variables."""
    return is_falsified(goal, relevant(goal, _literals_of(facts)))


def normal_form(term: Term, facts: Sequence[Theorem]) -> Term:
    """A guess at a plainer way to write the term."""
    given = relevant(term, list(filter(is_polynomial, _literals_of(facts))))
    with suppress(Exhausted):
        return Context(term, given, Budget(_NORMAL_WORK), simplify).normal(term)
    return term


def prove_by(goal: Term, facts: Sequence[Theorem], moves: Sequence[Tactic]) -> Theorem | None:
    """As `prove`, but starting with these moves. Each works on the goals that the one before it leaves."""
    tactics: Sequence[Tactic] = CALCULUS
    for move in reversed(moves):
        tactics = (*OPENING, partial(_make_move, move, tactics), *(CALCULUS if move is not moves[0] else ()))
    return _guided(goal, facts, tactics)


def prove_by_induction(goal: Term, facts: Sequence[Theorem]) -> Theorem | None:
    """For a comparison with one sum up to a variable. None at once for any other goal."""
    tactic = partial(_make_move, by_telescoping, CALCULUS)
    return None if series_in(goal) is None else _guided(goal, facts, [tactic])


def _literals_of(facts: Sequence[Theorem]) -> list[Term]:
    return list(dict.fromkeys(literal for fact in facts for literal in literals(fact.formula)))


def _guided(goal: Term, facts: Sequence[Theorem], tactics: Sequence[Tactic]) -> Theorem | None:
    theorem, _ = _attempt(goal, relevant(goal, _literals_of(facts)), _EFFORTS["full"], tactics)
    return None if theorem is None else settle(theorem, facts)


def _make_move(move: Tactic, then: Sequence[Tactic], problem: Problem) -> Theorem | None:
    return move(replace(problem, tactics=then))


@per_job
def _search(goal: Term, facts: tuple[Term, ...], effort: str) -> tuple[Theorem | None, int]:
    stages: list[tuple[_Limits, Sequence[Tactic]]] = [(_EFFORTS[effort], TACTICS)]
    if effort == "full" and any(map(_invites_calculus, parts(goal))):
        stages = [(_BEFORE_CALCULUS, TACTICS), (_CALCULUS, CALCULUS), *stages]
    total = 0
    for limits, tactics in stages:
        theorem, units = _attempt(goal, facts, limits, tactics)
        total += units
        if theorem is not None:
            break
    return theorem, total


def _attempt(
    goal: Term, facts: tuple[Term, ...], limits: _Limits, tactics: Sequence[Tactic]
) -> tuple[Theorem | None, int]:
    budget, refiner = Budget(limits[0]), Refiner(*limits[1:])
    try:
        return Problem(goal, facts, budget, refiner, tactics, side_tactics=TACTICS).solve(), budget.used
    finally:
        refiner.workspace.clear()


def _invites_calculus(part: Term) -> bool:
    return bool(part.free) and (is_curved(part) or (isinstance(part, Op) and part.name in ("sum", "binom")))
