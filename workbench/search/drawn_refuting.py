"""Refuting a statement about random variables, draws and losses, with a proof for what has no value."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from functools import partial

from ..kernel import terms
from ..kernel.axioms.logic import rewrite
from ..kernel.build import FALSE, TRUE, conj
from ..kernel.evaluate import decide
from ..kernel.smt import conclude
from ..kernel.sorts import BOOL
from ..kernel.statement import Statement
from ..kernel.terms import Bound, Lam, Op, Term, Var, op, subterms
from ..kernel.theorem import Theorem, assume
from ..kernel.worlds import World
from ..language.model.setting import (
    LOSS,
    LOSS_RISK,
    LOSS_TRAINING_ERROR,
    RISK,
    TRAINING_ERROR,
    ZERO_ONE,
    H,
)
from ..language.model.standard_definitions import says_measurable
from ..results import Counterexample
from ..runtime.budget import within
from .arithmetic.prover import prove_by_induction
from .caching import per_job
from .counterexamples.confirming import Confirmer
from .counterexamples.drawn.recognising import is_about_measure
from .counterexamples.estimates import Unsupported
from .counterexamples.models.plans import is_unbounded
from .counterexamples.numbers import refute
from .counterexamples.opening import open_failure
from .counterexamples.proposals import Effort
from .counterexamples.worlds.in_setting import Found, refute_in_a_world
from .facts import Facts, all_proved, introduce
from .methods.written_out import written_out
from .probability.finite_means import from_values
from .probability.measurability import measurable_in_a_finite_world
from .shapes import is_numeric, is_op, uses
from .steps import solve

_PROOF_WORK = {"quick": 60, "medium": 400, "full": 400}
_EVALUATED = ("mean", "prob", "integrable", "card", "finite")
_USUAL_LOSS = "The loss is the 0/1 loss."


def stays_whole(formula: Term) -> bool:
    """Whether it is proved as it stands, and not written out."""
    return any(map(_is_of_measure, subterms(formula)))


def _is_of_measure(formula: Term) -> bool:
    return formula.type == BOOL and (says_measurable(formula) or is_about_measure(formula))


def proved_at_values(effort: Effort, goal: Term, facts: Facts) -> Theorem | None:
    def search() -> Theorem | None:
        if _is_of_measure(goal):
            return measurable_in_a_finite_world(goal)
        theorem = introduce(goal, facts, prove_by_induction)
        return solve(goal, facts, quick=True) if theorem is None else theorem

    return within(_PROOF_WORK[effort], search)


@per_job  # the one step of a proof is often the claim itself
def refute_draws(statement: Statement, original: Statement, effort: Effort, to_show: bool) -> Found:
    """The `original` has the defined names that the statement has written out. May raise `Unsupported`."""
    if _holds_in_finite_worlds(statement.conclusion):
        return None
    if statement.conclusion != FALSE and _is_arithmetic(statement.conclusion):
        numbers = Statement(tuple(filter(_is_arithmetic, statement.assumptions)), statement.conclusion)
        if (refuted := refute(numbers, effort, to_show)) is None:
            return None
        with suppress(Unsupported):
            if found := _in_a_plan(statement, original, dict(refuted.terms), "quick", to_show):
                return found
    # Large classes are for the search on risks.
    is_plain = not uses(("prob", "mean"), original.conclusion)
    has_size = op("card", H) in subterms(*(statement.parts if is_plain else statement.assumptions))
    if has_size and LOSS in statement.failure.free:
        found = _with_the_usual_loss(statement, original, effort if is_plain else "quick")
        if found is not None:
            return found
    return _in_a_plan(statement, original, {}, effort, to_show)


def _holds_in_finite_worlds(formula: Term) -> bool:
    """Whether it only asks that a mean exist, or an extreme."""
    match formula:
        case Op("exists", (Lam(_, Op("forall", (Lam(_, Op("implies", (_, Op("le", (Bound(1), _))))),))),)):
            return True
    return is_op(formula, "integrable", "bounded", "finite")


def _is_arithmetic(formula: Term) -> bool:
    return is_numeric(formula) and not uses(("prob", "mean", "integrable"), formula, under_binders=True)


def _in_a_plan(
    statement: Statement, original: Statement, fixed: dict[Var, Term], effort: Effort, to_show: bool
) -> Found:
    from .counterexamples.drawn.finding import find_stage  # NumPy is slow to load
    from .counterexamples.drawn.problem import Problem
    from .counterexamples.drawn.tables import describe_stage

    if (found := find_stage(Problem(statement, original, fixed), effort, _proved_in, to_show)) is None:
        return None
    return found[0], describe_stage(*found) if to_show else Counterexample(())


def _proved_in(world: World, goal: Term, facts: Facts) -> Theorem | None:
    if (shorter := _without_sure_parts(world, goal, facts)) is not None:
        return shorter
    has_values = stays_whole(goal) or uses(_EVALUATED, goal, under_binders=True)
    prove = partial(proved_at_values, "full")
    theorem = from_values(world, prove, goal, facts) if has_values else prove(goal, facts)
    return theorem if theorem is not None and decide(conj(*theorem.hypotheses), world) else None


def _without_sure_parts(world: World, goal: Term, facts: Facts) -> Theorem | None:
    """What an event says of all numbers, whatever the outcome, is proved. The rest is then evaluated."""
    inside = subterms(*(chance.args[1] for chance in uses(["prob"], goal)))
    parts = tuple(dict.fromkeys(part for part in inside if is_unbounded(part) and not part.loose))
    if not parts or not decide(rest := terms.replace(goal, dict.fromkeys(parts, TRUE)), world):
        return None
    proofs = all_proved(_proved_in(world, part, facts) for part in parts)
    if proofs is None:
        return None
    return conclude(goal, [assume(rest), rewrite(goal, parts, (TRUE,) * len(parts)), *proofs])


def _with_the_usual_loss(statement: Statement, original: Statement, effort: Effort) -> Found:
    usual = {LOSS_RISK(LOSS): RISK, LOSS_TRAINING_ERROR(LOSS): TRAINING_ERROR}
    *assumptions, conclusion = (written_out(terms.replace(part, usual))[0] for part in original.parts)
    if effort == "medium" or LOSS in conclusion.free:
        return None
    kept = tuple(part for part in assumptions if LOSS not in part.free)
    if (found := refute_in_a_world(Statement(kept, conclusion), effort)) is None:
        return None
    refuted, shown = found
    confirm = Confirmer(statement, open_failure(statement), 1, partial(proved_at_values, effort))
    if (again := confirm({**refuted.terms, LOSS: ZERO_ONE.body}, refuted.world)) is None:
        return None
    return again, replace(shown, explanation=f"{_USUAL_LOSS} {shown.explanation}".strip())
