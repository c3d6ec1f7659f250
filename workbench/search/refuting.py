"""Looking for a counterexample with the search that suits the statement."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from ..kernel.build import FALSE, conj, negate, variables
from ..kernel.smt import conclude
from ..kernel.sorts import REAL
from ..kernel.statement import Obligation, Statement
from ..kernel.terms import Term, Var, subterms
from ..kernel.terms import replace as substitute
from ..kernel.theorem import Theorem, assume, discharge, instantiate
from ..kernel.verdict import failure_at, refute_at, refute_by
from ..language.model.matrices import has_matrices
from ..language.model.setting import HYPOTHESIS, SETTING_VARIABLES, is_given
from ..language.model.standard_definitions import says_measurable
from ..results import Counterexample
from .counterexamples.describing import describe
from .counterexamples.drawn.recognising import (
    has_further_draws,
    has_nested_means,
    has_own_randomness,
    has_sets_of_vectors,
)
from .counterexamples.estimates import Unsupported
from .counterexamples.matrices import refute_with_matrices
from .counterexamples.models.finding import find_model
from .counterexamples.models.model_tables import describe_model
from .counterexamples.models.plans import is_unbounded
from .counterexamples.numbers import refute
from .counterexamples.opening import open_failure
from .counterexamples.proposals import Effort
from .counterexamples.worlds.in_setting import Found, refute_in_a_world
from .drawn_refuting import proved_at_values, refute_draws, stays_whole
from .facts import assuming
from .methods.class_bridge import class_sentences, mentions_class
from .methods.written_out import written_out
from .optimum_refuting import refute_optimum
from .probability.generality import is_general
from .probability.instances import Instances, at_instances
from .series.forms import series_in
from .series_refuting import refute_series
from .shapes import is_numeric, uses
from .solver import conclude_after_precheck
from .steps import solve

_INSTANCES = "Two values of {} are enough for that."
_OPPOSITE = "The steps of the proof that hold show the opposite of the claim."


def find_counterexample(statement: Statement, effort: Effort) -> Counterexample | None:
    """Not None only if the kernel has refuted the statement."""
    found = find_refutation(statement, effort)
    return None if found is None else found[1]


def find_refutation(statement: Statement, effort: Effort, to_show: bool = True) -> Found:
    """Numbers that are not `to_show` are left as they are found."""
    if has_matrices(statement.failure):
        return refute_with_matrices(statement, effort)
    if (instances := at_instances(statement)) is not None:
        found = _from_instances(statement, instances, effort, to_show)
        if found is not None or has_own_randomness(statement.failure) or has_further_draws(statement.failure):
            return found
    *assumptions, conclusion = (
        part if stays_whole(part) else written_out(part)[0] for part in statement.parts
    )
    plain = Statement(tuple(assumptions), conclusion)
    found = _search(plain, statement, effort, to_show)
    if found is None or found[0].statement == statement:
        return found
    refuted, shown = found
    if refuted.theorem is None and (again := refute_at(statement, refuted.terms, refuted.world)) is not None:
        return again, shown
    terms = refuted.terms
    failure = assume(failure_at(plain, terms)) if refuted.theorem is None else refuted.theorem
    written = (part for part in statement.parts if not stays_whole(part))
    equations = [instantiate(step, terms) for part in written for step in written_out(part)[1]]
    theorem = conclude(failure_at(statement, terms), [failure, *equations])
    return None if theorem is None else (refute_by(statement, terms, theorem, refuted.world), shown)


def _from_instances(statement: Statement, instances: Instances, effort: Effort, to_show: bool) -> Found:
    if (found := find_refutation(instances.statement, effort, to_show)) is None:
        return None
    refuted, shown = found
    terms = refuted.terms
    failure = assume(failure_at(instances.statement, terms)) if refuted.theorem is None else refuted.theorem
    theorem = conclude(failure_at(statement, terms), [failure, instantiate(instances.comparison(), terms)])
    if theorem is None:
        return None
    explanation = f"{shown.explanation} {_INSTANCES.format(instances.name)}".strip()
    return refute_by(statement, terms, theorem, refuted.world), replace(shown, explanation=explanation)


def refutation_from(statement: Statement, steps: Sequence[Theorem]) -> Found:
    """Where the good steps of a proof give the opposite, any example of the assumptions refutes it."""
    given = frozenset(statement.assumptions)
    sure = [step for step in steps if not step.cites and step.hypotheses <= given]
    opposite = (
        conclude_after_precheck(negate(statement.conclusion), assuming(tuple(sure), *statement.assumptions))
        if sure
        else None
    )
    vacuous = Statement(statement.assumptions, FALSE)
    if opposite is None or (found := find_refutation(vacuous, "quick")) is None:
        return None
    example, shown = found
    terms = example.terms
    holds = assume(failure_at(vacuous, terms)) if example.theorem is None else example.theorem
    there = instantiate(discharge(opposite, *statement.assumptions), terms)
    if (theorem := conclude(failure_at(statement, terms), [holds, there])) is None:
        return None
    return refute_by(statement, terms, theorem, example.world), replace(shown, explanation=_OPPOSITE)


def _search(statement: Statement, original: Statement, effort: Effort, to_show: bool) -> Found:
    if mentions_class(statement.failure) and not statement.failure.free:
        return None if effort == "medium" else _about_classes(statement, effort)
    whole = original.failure
    if has_own_randomness(whole) or has_further_draws(whole):
        is_usual = not has_own_randomness(whole)
        if is_usual and effort != "medium" and (found := refute_in_a_world(statement, effort)) is not None:
            return found
        with suppress(Unsupported):
            return refute_draws(statement, original, effort, to_show)
        return _in_general(statement, original, effort, to_show) if is_usual else None
    found = _in_general(statement, original, effort, to_show)
    if found is None and (has_sets_of_vectors(whole) or (effort == "full" and has_nested_means(whole))):
        with suppress(Unsupported):
            return refute_draws(statement, original, "medium" if effort == "full" else "quick", to_show)
    return found


def _in_general(statement: Statement, original: Statement, effort: Effort, to_show: bool) -> Found:
    if series_in(statement.failure):
        found = refute_series(statement, original, effort)
        if found is not None or effort != "full":
            return found
    if effort != "medium" and (found := refute_optimum(statement, effort, to_show)) is not None:
        return found
    # Only the search for a model has a use for an effort between the two.
    if effort != "medium" and (found := _in_numbers_or_risks(statement, effort, to_show)) is not None:
        return found
    if not _needs_a_model(statement, effort):
        return None
    model = find_model(statement, original, effort, partial(proved_at_values, effort), to_show)
    if model is None:
        return None
    return model.refuted, describe_model(model, original) if to_show else Counterexample(())


def _in_numbers_or_risks(statement: Statement, effort: Effort, to_show: bool) -> Found:
    if not is_numeric(statement.failure):
        return refute_in_a_world(statement, effort)
    refuted = refute(statement, effort, to_show)
    if refuted is None and not statement.failure.free:
        refuted = refute_at(statement, {})
    return None if refuted is None else (refuted, describe(refuted))


def _needs_a_model(statement: Statement, effort: Effort) -> bool:
    """Whether it speaks of more than the searches on numbers and on risks have covered."""
    parts = [part for part in open_failure(statement).parts if not is_given(part)]
    if any(map(says_measurable, parts)) or any(
        v not in SETTING_VARIABLES and v.type not in (REAL, HYPOTHESIS) for p in parts for v in p.free
    ):
        return True
    return (
        mentions_class(*parts)
        or bool(uses(("rec", "prod"), *parts, under_binders=True))
        or is_general(conj(*parts), ())
        or any(size.args[0].type == HYPOTHESIS for size in uses(["card"], *parts, under_binders=True))
        or (effort != "quick" and any(map(is_unbounded, subterms(*parts))))
    )


def _about_classes(statement: Statement, effort: Effort) -> Found:
    theorem = solve(statement.failure, (), quick=effort == "quick")
    if theorem is None:
        return None
    refuted = refute_by(statement, {}, theorem)
    return refuted, Counterexample((), explanation=" ".join(class_sentences(statement.conclusion)))


def without_primes(duty: Obligation) -> tuple[Obligation, set[str]]:
    """Where `t'` matters and an outer `t` does not, they trade names. With the names that then do not."""
    swaps: dict[Var, Term] = {}
    for inner in variables([duty.term]):
        outer = Var(inner.name.rstrip("'"), inner.type)
        if {inner, outer} <= duty.bound and outer not in duty.term.free and outer not in swaps:
            swaps |= {inner: outer, outer: inner}
    term, *assumptions, condition = (substitute(t, swaps) for t in (duty.term, *duty.statement.parts))
    idle = {variable.name for variable in swaps if variable not in term.free}
    return Obligation(term, Statement(tuple(assumptions), condition), duty.bound), idle


def point_text(counterexample: Counterexample) -> str:
    """Such as " at x = 0, m = 1"; empty if the statement has no variables."""
    values = ", ".join(f"{name} = {value}" for name, value in counterexample.values)
    return f" at {values}" if values else ""
