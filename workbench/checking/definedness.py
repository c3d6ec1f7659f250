"""Whether a claim means anything: its parts are defined, and its assumptions can hold together."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial

from ..faults import InputError, Place, placed
from ..kernel.evaluate import decide
from ..kernel.smt import conclude
from ..kernel.sorts import REAL
from ..kernel.statement import Obligation, Statement, obligations_of
from ..kernel.terms import Term, subterms
from ..kernel.theorem import Theorem, cut
from ..kernel.worlds import World
from ..language.model.claims import Claim
from ..language.model.randomness import LAW_MARK
from ..language.model.sequences import FACTORIAL, as_series, as_series_over
from ..language.model.strictness import as_written, without_marks
from ..language.printing.plain_text import to_text
from ..results import Counterexample
from ..runtime.budget import OutOfTime, check_time, seconds_left, time_limit
from ..search.counterexamples.proposals import Effort
from ..search.facts import assuming, introduce, with_facts
from ..search.means.normal_forms import is_random
from ..search.means.ranges import ends
from ..search.means.stated import inside, leaves
from ..search.methods.class_bridge import check_classes, mentions_class
from ..search.methods.means import is_beyond_the_sample
from ..search.methods.written_out import through_definitions, written_out
from ..search.probability.background import background
from ..search.quantifiers.closing import close
from ..search.refuting import find_counterexample, point_text, without_primes
from ..search.series.factorials import by_factorials
from ..search.series.forms import series_in
from ..search.shapes import is_numeric, is_op, uses
from ..search.steps import solve
from ..search.sums.simplifying import squares
from .consistency import has_example
from .invariants import invariants
from .outline import stated
from .standard import Standard

# The part of the time left that one doubt may take, so that a counterexample can still be looked for.
_SHARE = 0.35
_SERIES_SHARE = 0.7  # convergence is most of the work on a series


class Undefined(InputError):
    def __init__(self, message: str, place: Place, counterexample: Counterexample) -> None:
        super().__init__(message, place)
        self.counterexample = counterexample


@dataclass
class Meaning:
    definedness: list[Theorem] = field(default_factory=list)
    doubt: tuple[Obligation, Place] | None = None  # the first part that may or may not be defined
    open_duties: list[Obligation] = field(default_factory=list)  # all such parts of the statement
    step_fault: InputError | None = None  # at the first step that is undefined somewhere
    has_example: bool = True  # whether the assumptions were found to hold somewhere
    invariants: tuple[Theorem, ...] = ()  # of its recursions, and that its series over a class converge


def examine(
    claim: Claim, known: Sequence[Theorem] = (), standard: Standard | None = None, needs_example: bool = True
) -> Meaning:
    """Raises `InputError` for a statement that is surely meaningless. `known` speaks of its classes."""
    meaning, done, shown = Meaning(), set[object](), list[Theorem]()

    def require_defined(term: Term, context: tuple[Term, ...], place: Place, in_statement: bool) -> None:
        with placed(place):
            check_classes(written_out(without_marks(term))[0])
        for duty in obligations_of(term, context):
            duty = duty if claim.marked is None else as_written(duty)
            if (duty.statement, duty.bound) in done:
                continue
            done.add((duty.statement, duty.bound))
            theorem = next(filter(duty.statement.is_shown_by, shown), None)
            if theorem is None:
                if known and conclude(duty.statement.failure, known) is not None:
                    raise InputError(_undefined(duty), place)
                is_series = _is_series_of_means(claim, duty.term)
                theorem = _in_general(claim, duty, meaning) if is_series else None
                if theorem is None:
                    theorem = _defined(claim, duty, place, meaning, standard)
                shown.extend([] if theorem is None else [theorem])
                if theorem is not None and is_series:
                    meaning.invariants = with_facts(meaning.invariants, _under(claim.statement, [theorem]))
            if theorem is None:
                meaning.doubt = meaning.doubt or (duty, place)
                meaning.open_duties += [duty] * in_statement
            elif in_statement:
                meaning.definedness.append(theorem)

    marked = _formulas(claim.marked) if claim.marked else ()
    formulas = [*_formulas(claim), *(found for found in marked if without_marks(found[0]) != found[0])]
    for term, context, place, in_statement in sorted(formulas, key=lambda found: not found[3]):
        try:
            require_defined(term, context, place, in_statement)
        except InputError as fault:
            if in_statement:
                raise
            meaning.step_fault = fault
            return meaning
    meaning.has_example = not needs_example or has_example(claim, standard)
    return meaning


def _is_series_of_means(claim: Claim, term: Term) -> bool:
    """Whether it is a series that the methods for means deal with. They need to be told that it converges."""
    if not is_op(term, "inf"):
        return False
    is_beyond = as_series(term) is not None and is_beyond_the_sample(*claim.statement.parts)
    return is_beyond or as_series_over(term) is not None


def _in_general(claim: Claim, duty: Obligation, meaning: Meaning) -> Theorem | None:
    """From the claim's assumptions alone, so that every step may use it."""
    given = [one for one in duty.statement.assumptions if one in claim.statement.assumptions]
    if len(given) == len(duty.statement.assumptions):
        return None
    facts = with_facts(assuming((), *given), _under(duty.statement, meaning.invariants))
    with suppress(OutOfTime), time_limit(seconds_left() * _SHARE):
        return solve(duty.statement.conclusion, facts, quick=True)
    return None


def _formulas(claim: Claim) -> Iterator[tuple[Term, tuple[Term, ...], Place, bool]]:
    """Each formula with what stands before it, its place, and whether it is part of the statement."""
    parts = claim.statement.parts
    places = [formula.place for formula in (*claim.assumptions, claim.show)]
    places = [claim.place] * (len(parts) - len(places)) + places
    for index, (part, place) in enumerate(zip(parts, places, strict=True)):
        yield part, parts[:index], place, True
    for formula, context in stated(claim.proof or (), claim.show.term, parts[:-1]):
        yield formula.term, context, formula.place, False


def _defined(
    claim: Claim, duty: Obligation, place: Place, meaning: Meaning, standard: Standard | None
) -> Theorem | None:
    facts, condition = assuming((), *duty.statement.assumptions), duty.statement.conclusion
    facts, thorough = with_facts(facts, _under(duty.statement, meaning.invariants)), meaning.doubt is None
    if (theorem := evident(duty.statement)) is not None:
        return theorem
    share = 1 if mentions_class(condition) else _SERIES_SHARE if series_in(condition) else _SHARE
    with suppress(OutOfTime), time_limit(seconds_left() * share):
        if FACTORIAL in subterms(condition) and not series_in(condition):
            theorem = through_definitions(condition, facts, partial(introduce, prove=by_factorials))
            if theorem is not None:
                return theorem
        if series_in(condition):  # divergence is soon seen, and a proof of convergence is slow to fail
            _require_no_counterexample(duty, place, "quick")
        for quick in (True, False) if thorough else (True,):
            lemmas = standard.facts(*duty.statement.parts) if standard and not quick else []
            is_plain = quick and not meaning.invariants and is_numeric(condition)
            theorem = (
                _by_arithmetic(duty.statement) if is_plain else solve(condition, facts, (), lemmas, quick)
            )
            if theorem is not None:
                return theorem
            if quick and (kept := _invariants(claim, duty.statement, meaning)):
                facts = with_facts(facts, kept)
                if (theorem := solve(condition, facts, quick=True)) is not None:
                    return theorem
            if is_op(condition, "integrable") and is_beyond_the_sample(condition):
                _require_a_reason(duty, place)  # no finite world lacks a mean
                return None
            _require_no_counterexample(duty, place, "quick" if quick else "full")
        if thorough and not condition.free and decide(condition, World()) is False:
            raise InputError(_undefined(duty), place)
    return None


# The proofs of one exercise, and the edits of one proof, have the same parts again and again.
@lru_cache(maxsize=1024)
def _by_arithmetic(duty: Statement) -> Theorem | None:
    theorem = solve(duty.conclusion, assuming((), *duty.assumptions), quick=True)
    check_time()  # a search that the time limit has cut short settles nothing
    return theorem


def _require_a_reason(duty: Obligation, place: Place) -> None:
    """A variable of which only an unbounded range is known may have tails as heavy as one likes."""
    law, function = duty.term.children
    laws = {v for v in duty.term.free if v.name.startswith(LAW_MARK)}
    stated = [part for part in duty.statement.assumptions if laws & part.free]
    here = inside(law, function, assuming((), *duty.statement.assumptions))
    values = [part for part in (here.x, *leaves(here.body)) if part.type == REAL and here.x in part.free]
    is_unbounded = any(None in ends(part, frozenset([here.x]), here.facts) for part in values)
    may_level_off = uses(("sin", "cos", "tanh", "ite", "min", "max"), here.body) or any(
        here.x in part.args[-1].free for part in uses(("div",), here.body)
    )
    if laws and is_unbounded and not may_level_off and not any(map(is_random, stated)):
        advice = f"give a bounded range, or assume something of this mean, as in `{to_text(duty.term)} <= c`"
        raise InputError(f"nothing says that {to_text(duty.term)} exists; {advice}", place)


def _invariants(claim: Claim, duty: Statement, meaning: Meaning) -> list[Theorem]:
    """Those in the user's own names are kept for the proof."""
    kept = list(invariants(claim.statement.assumptions, duty.conclusion, duty.assumptions))
    meaning.invariants = with_facts(
        meaning.invariants, (one for one in kept if not uses(["rec"], one.formula))
    )
    return list(_under(duty, kept))


def _under(statement: Statement, theorems: Sequence[Theorem]) -> Iterator[Theorem]:
    return (theorem for theorem in theorems if theorem.hypotheses <= set(statement.assumptions))


def _require_no_counterexample(duty: Obligation, place: Place, effort: Effort) -> None:
    named, idle = without_primes(duty)
    if (found := find_counterexample(named.statement, effort)) is not None:
        found = replace(found, values=tuple(value for value in found.values if value[0] not in idle))
        raise Undefined(_undefined(named, point_text(found)), place, replace(found, explanation=""))


def _undefined(duty: Obligation, where: str = "") -> str:
    if is_op(duty.term, "inf") and as_series(duty.term) is not None:
        return f"{to_text(-duty.term)} is undefined{where}: the series diverges"
    return f"{to_text(duty.term)} is undefined{where}: it needs {to_text(duty.statement.conclusion)}"


def evident(statement: Statement) -> Theorem | None:
    if is_op(statement.conclusion, "ge"):  # a norm
        for law in squares(statement.conclusion.args[0], ()):
            return conclude(statement.conclusion, [law])
    own = [
        fact
        for fact in assuming((), *statement.assumptions)
        if fact.formula.free <= statement.conclusion.free
    ]
    theorem = _evident(statement.conclusion, tuple(fact.formula for fact in own))
    return None if theorem is None else cut(theorem, *own)


@lru_cache(maxsize=1024)
def _evident(condition: Term, context: tuple[Term, ...]) -> Theorem | None:
    """Most conditions, such as `m != 0`, follow at once from what is said of their own variables."""
    return close(condition, assuming((), *context), background, "glance") if is_numeric(condition) else None
