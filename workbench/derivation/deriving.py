"""From a question to its checked derivation."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from dataclasses import replace as amended

from ..faults import InputError
from ..kernel import build
from ..kernel.evaluate import decide
from ..kernel.terms import Num, Term, replace
from ..kernel.theorem import assume
from ..kernel.verdict import Proved
from ..kernel.worlds import World
from ..language.elaboration.standalone import read_formula
from ..language.model.claims import Chain
from ..language.printing.latex_printing import to_latex
from ..language.printing.plain_text import to_text
from ..runtime.pool import report_progress
from ..search.arithmetic.prover import prove
from ..search.counterexamples.estimates import Unsupported
from .claim_text import Checked, Unchecked, check_outright, check_solution
from .evaluating import with_minimum, with_regions, with_value, without_value
from .isolating import Line, solve
from .log_linear import solve_log_linear
from .minimising import minimise
from .question import Question, domain, read_question
from .result import Derivation, DerivationStep
from .showing import shown_step
from .side_conditions import Conditions, Stuck, opposite, seems_possible
from .threshold import find_threshold

_FAR = Num(10**30)


class _BrokenCondition(Exception):
    """The given values do not meet what the formula needs. They may have an answer all the same."""


def derive_now(target: str, unknown: str | None, assumed: str, at: str) -> Derivation:
    return answer(read_question(target, unknown, assumed, at))


def answer(question: Question) -> Derivation:
    name = question.unknown.name
    try:
        if question.minimise:
            return _minimised(question)
        derivation, checked = _general(question)
    except Unsupported:
        return Derivation(name, f"No closed form for {name} was found: only formulas in numbers are solved.")
    except _BrokenCondition as fault:
        if question.minimise or not (exact := _at_values(Derivation(name, ""), question)).settled:
            raise InputError(str(fault)) from None
        return amended(exact, message=exact.at_values or "", at_values=None)
    except (Stuck, Unchecked) as reason:
        return _without_formula(question, reason) if question.minimise else _implicit(question, reason)
    derivation = _with_source(derivation, question)
    if not question.is_numeric or derivation.kind in ("always", "never"):
        return derivation
    return _from_solution(derivation, question, checked.solution)


def _from_solution(derivation: Derivation, question: Question, solution: Proved) -> Derivation:
    report_progress(without_value(derivation, "the time limit ended the work"))
    if derivation.kind in ("lower", "upper"):
        with suppress(Unchecked):
            threshold = find_threshold(question, solution)
            if not threshold.limits or derivation.kind == "upper":
                return with_value(derivation, question, threshold)
            scanned = _at_values(derivation, question)
            return scanned if scanned.settled else with_value(derivation, question, threshold)
    return _at_values(derivation, question)


@dataclass(frozen=True)
class General:
    """What serves to answer a question at many values. With no closed form, all of it is empty."""

    kind: str | None = None
    premises: tuple[Term, ...] = ()  # on the other variables
    solution: Proved | None = None
    minimum: tuple[Term, Term] | None = None  # its place and its value


def in_general(question: Question) -> General:
    """For a question without values."""
    with suppress(Stuck, Unchecked, Unsupported):
        if question.minimise:
            where, least, conditions, _ = minimise(question)
            return General("minimum", tuple(conditions.found), minimum=(where, least))
        derivation, checked = _general(amended(question, target=amended(question.target, links=())))
        assumed = checked.solution.statement.assumptions
        premises = tuple(part for part in assumed if question.unknown not in part.free)
        return General(derivation.kind, premises, checked.solution)
    return General()


def answer_from(general: General, question: Question) -> Derivation:
    """The value that `answer` gives. It derives again only for values outside the general form."""
    blank = Derivation(question.unknown.name, "", general.kind)
    if general.kind is None and not question.minimise:
        return value_alone(question)
    if all(decide(replace(part, question.values), World()) for part in general.premises):
        if general.minimum is not None:
            return with_minimum(blank, question, *general.minimum)
        if general.solution is not None and general.kind not in ("always", "never"):
            return _from_solution(blank, question, general.solution)
    return answer(question)


def sample_size(target: str, unknown: str, at: str) -> Derivation:
    """The value alone, unless the target has a proof to be checked."""
    question = read_question(target, unknown, "", at)
    return answer(question) if question.target.links else value_alone(question)


def value_alone(question: Question) -> Derivation:
    return _at_values(Derivation(question.unknown.name, ""), question)


def _without_formula(question: Question, reason: Exception) -> Derivation:
    name = question.unknown.name
    if isinstance(reason, Stuck):
        return Derivation(name, f"No closed form for {name} was found: {reason}.")
    return Derivation(name, f"A formula for {name} was found but could not be checked: {reason}.")


def _with_source(derivation: Derivation, question: Question) -> Derivation:
    target = question.target
    if target.links or not target.source:
        return derivation
    cited = f"Cited, not proved here: then with probability at least 1 - delta, {target.guarantee}"
    return amended(
        derivation, message=f"{derivation.message} {cited} ({target.source}).", source=target.source
    )


def _at_values(derivation: Derivation, question: Question) -> Derivation:
    try:
        return with_regions(derivation, question)
    except (Unchecked, Unsupported) as reason:
        return without_value(derivation, str(reason) or "only formulas in numbers are solved")


def _implicit(question: Question, reason: Exception) -> Derivation:
    """The exact answer at given numbers comes first, since the closed form only suffices."""
    exact = _with_source(_without_formula(question, reason), question)
    if question.is_numeric:
        exact = _at_values(exact, question)
        if exact.settled and exact.value is None:
            return amended(exact, message=exact.at_values or "", at_values=None)
        report_progress(exact)
    try:
        conditions = Conditions(question)
        conditions.define(question.inequality)
        lines = solve_log_linear(question.inequality, question.unknown, conditions, question.whole)
        general = _with_source(_solved(question, conditions, lines)[0], question)
    except (Stuck, Unchecked, Unsupported, _BrokenCondition):
        return exact
    if not question.is_numeric:
        return general
    numbers = {
        key: getattr(exact, key)
        for key in ("value", "intervals", "at_values", "notes", "latex_remarks", "settled")
    }
    claims = "\n".join(filter(None, (general.claims, exact.claims)))
    return amended(general, kind=exact.kind or general.kind, claims=claims, **numbers)


def _minimised(question: Question) -> Derivation:
    where, least, conditions, checked = minimise(question)
    question.require(conditions.found, "the side condition", _BrokenCondition)
    term, s = question.inequality.args[0], question.unknown
    place = build.eq(s, where)
    steps = (
        shown_step(place, "where the derivative vanishes"),
        shown_step(build.eq(replace(term, {s: where}), least), "put it in"),
        shown_step(build.ge(term, least), ("true for every allowed", s)),
    )
    message = f"{to_text(term)} is least at {to_text(place)}, where it is {to_text(least)}."
    derivation = Derivation(s.name, message, "minimum", to_text(place), steps, minimum=to_text(least))
    derivation = _described(question, conditions, checked, derivation)
    return with_minimum(derivation, question, where, least) if question.is_numeric else derivation


def _general(question: Question) -> tuple[Derivation, Checked]:
    conditions = Conditions(question)
    if not seems_possible(conditions.assumptions):
        if prove(build.FALSE, [assume(part) for part in question.assumptions]) is not None:
            raise InputError("the assumptions contradict each other")
        raise Stuck("no values were found at which the assumptions hold")
    conditions.define(question.inequality)
    outright = _outright(question, conditions)
    # Where numbers are asked for, even a bound that always holds has a least value.
    if outright is not None and (not question.is_numeric or outright[0].kind == "never"):
        return outright
    try:
        lines = solve(question.inequality, question.unknown, conditions, question.whole)
        return _solved(question, conditions, lines)
    except (Stuck, Unchecked):
        if outright is None:
            raise
        return outright


def _outright(question: Question, conditions: Conditions) -> tuple[Derivation, Checked] | None:
    """The answer where the inequality holds everywhere or nowhere."""
    inequality, name = question.inequality, question.unknown.name
    # A sign chosen for the unknown would leave values out, so only its true domain may limit it.
    chosen = conditions.found
    conditions = Conditions(question)
    conditions.found = [condition for condition in chosen if question.unknown not in condition.free]
    for needed in domain(inequality) if conditions.found != chosen else ():
        if not conditions.holds(needed):
            conditions.found.append(needed)
    for kind, formula, message in (
        ("always", inequality, f"The bound is vacuous: it holds for every {name}"),
        ("never", opposite(inequality), f"There is no solution: it holds for no {name}"),
    ):
        # Samples seldom reach the sizes at which a VC bound sets in.
        failure = [build.negate(formula), *conditions.assumptions, *conditions.found]
        far_out = [replace(part, {question.unknown: _FAR}) for part in failure]
        if conditions.holds(formula) and not seems_possible(far_out):
            premises = _premises(question, conditions)
            try:
                checked = check_outright(f"{question.name}_{kind}", premises, formula)
            except Unchecked:
                return None
            message += f" where {'; '.join(map(to_text, premises))}." if premises else "."
            steps = (shown_step(formula, ("true for every", question.unknown)),)
            derivation = Derivation(
                name, message, kind, None, steps, intervals=() if kind == "never" else None
            )
            return _described(question, conditions, checked, derivation), checked
    return None


def _solved(question: Question, conditions: Conditions, lines: Sequence[Line]) -> tuple[Derivation, Checked]:
    name = question.unknown.name
    checked = check_solution(question, _premises(question, conditions), lines)
    bound = lines[-1].formula
    kind = {"ge": "lower", "gt": "lower", "and": "interval", "or": "union"}.get(bound.name, "upper")
    branch = [c for c in conditions.found if question.unknown in c.free]
    goal = to_text(checked.claims[-1].show.term)
    message = f"{goal} holds when {to_text(build.conj(bound, *branch))}."
    if any(line.lemma for line in lines):
        message += " This suffices, but is not the least such bound."
    if kind == "interval" and not branch:
        with suppress(Unchecked):
            premises = [*_premises(question, conditions), question.inequality]
            converse = check_outright(f"{question.name}_only", premises, bound)
            checked = amended(checked, text=f"{checked.text}\n{converse.text}")
            message = f"{goal} holds only on an interval: exactly when {to_text(bound)}."
    if kind == "upper":
        message += f" This is an upper bound on {name}."
    derivation = Derivation(name, message, kind, to_text(bound), _steps(question, checked, lines))
    return _described(question, conditions, checked, derivation), checked


def _premises(question: Question, conditions: Conditions) -> list[Term]:
    question.require(conditions.found, "the side condition", _BrokenCondition)
    return conditions.around(question.assumptions)


def _described(
    question: Question, conditions: Conditions, checked: Checked, derivation: Derivation
) -> Derivation:
    assumptions = list(question.assumptions)
    if question.target.links:
        extra = [formula.term for formula in checked.claims[-1].assumptions]
        solved = checked.solution.statement.assumptions
        assumptions += [formula for formula in extra if formula not in solved]
    return amended(
        derivation,
        assumptions=tuple(map(to_text, assumptions)),
        conditions=tuple(map(to_text, conditions.found)),
        latex_premises=tuple(map(to_latex, [*assumptions, *conditions.found])),
        claims=checked.text,
        settled=True,
    )


def _steps(question: Question, checked: Checked, lines: Sequence[Line]) -> tuple[DerivationStep, ...]:
    steps: list[DerivationStep] = []
    if question.target.links:
        chains = [step for step in checked.claims[1].proof or () if isinstance(step, Chain)]
        for link, written in zip(chains[0].links, question.target.links, strict=True):
            reason = (written.reason, read_formula(written.fact)) if written.fact else written.reason
            steps.append(shown_step(link.formula.term, reason, continues=bool(steps)))
    return (*steps, *(shown_step(line.formula, line.reason) for line in lines))
