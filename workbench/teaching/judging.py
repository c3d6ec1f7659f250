"""Judging the claims of one submission by a sheet's rules: the faults of each, or its proof."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from ..checking.advice import obstacle
from ..checking.blocks import check_proof
from ..checking.claim import STANDARD
from ..checking.definedness import examine
from ..checking.fallacies import fallacy
from ..checking.ordering import in_defined_order
from ..checking.outcome import Outcome
from ..checking.step_checker import BadStep, Stopped
from ..faults import InputError, Place
from ..kernel.build import TRUE, conj
from ..kernel.theorem import cite
from ..kernel.verdict import Proved, accept
from ..language.model.claims import FURTHER_RULES, INEQUALITIES, Claim, Formula, Reference, Unreadable
from ..language.printing.plain_text import statement_text, to_text
from ..results import ClaimResult, Counterexample, Status, StepState
from ..runtime.budget import OutOfTime
from ..runtime.serving import describe_fault
from ..search.methods.calculus_steps import MOVES
from .examiner import Examiner, Refused
from .spelling import tidied
from .step_size import Argument, Scales
from .submission import Submission


class Fault(NamedTuple):
    status: Status
    message: str
    place: Place | None = None
    counterexample: Counterexample | None = None


@dataclass
class Judgement:
    faults: list[Fault] = field(default_factory=list)
    proved: Proved | None = None
    argument: Argument | None = None
    states: Sequence[StepState] = ()
    idle_lines: Sequence[int] = ()  # of steps that hold, and lead nowhere
    is_complete: bool = False  # whether every step was looked at

    @property
    def fault(self) -> Fault | None:
        """The one that decides. What is undecided counts only where nothing else costs the credit."""
        return min(self.faults, key=lambda fault: fault.status == "undecided", default=None)


class Judge:
    def __init__(self, submission: Submission) -> None:
        self.submission, self.sheet = submission, submission.sheet
        self._judged: dict[str, Judgement] = {}

    def judgement(self, name: str) -> Judgement:
        if name in self._judged:
            return self._judged[name]
        self._judged[name] = Judgement([Fault("forbidden", "its proof goes round in a circle")])
        try:
            found = self._judge(name)
        finally:
            del self._judged[name]
        if all(fault.status != "undecided" for fault in found.faults):  # else more time may settle it
            self._judged[name] = found
        return found

    def _judge(self, name: str) -> Judgement:
        submission, wanted, given = (
            self.submission,
            self.sheet.claims.get(name),
            self.sheet.theorems.get(name),
        )
        claim, gaps = submission.claims.get(name), submission.gaps.get(name, [])
        faults = [Fault("missing", "a gap is not filled in", place) for place in gaps]
        if name in submission.foreign:
            fault = Fault(
                "forbidden", "a proof may name no file but the sheet's tables", submission.foreign[name]
            )
        elif claim is None:
            fault = Fault("missing", f"there is no claim {name}")
        elif gaps and isinstance(claim, Unreadable):
            return Judgement(faults)
        elif isinstance(claim, Unreadable):
            fault = Fault("unreadable", claim.fault.message, claim.fault.place or claim.place)
            if claim.readable_part is not None and not (wanted and _change(claim.readable_part, wanted)):
                return self._examined(claim.readable_part, wanted, [fault], fault.place)
        elif given is not None and given.proved is not None and claim.statement == given.proved.statement:
            return Judgement(proved=given.proved)
        elif wanted is not None and (place := _change(claim, wanted)) is not None:
            message = "the claim, or a class or definition in it, is not the sheet's. The sheet asks for: "
            fault = Fault("changed", message + statement_text(wanted), place)
        elif claim.expect is not None:
            fault = Fault("forbidden", "`expect` earns no credit; remove that line", claim.place)
        elif claim.proof is None:
            fault = Fault("missing", "there is no proof, and the search for one earns no credit", claim.place)
        elif gaps:
            return self._with_gaps(claim, wanted, faults)
        else:
            return self._examined(claim, wanted, faults)
        return Judgement([fault])

    def _with_gaps(self, own: Claim, wanted: Claim | None, gaps: list[Fault]) -> Judgement:
        """A step that waits for an open gap is blamed only if it is false."""
        judgement, rows = self._examined(own, wanted, list(gaps)), self.submission.beside_the_sheet(own.name)
        waiting = {
            s.line for s in judgement.states if s.outcome == "not established" and rows.awaits_a_gap(s.line)
        }
        others = (
            fault
            for fault in judgement.faults[len(gaps) :]
            if not (fault.place and fault.place.line in waiting)
        )
        states = [replace(s, outcome="undecided") if s.line in waiting else s for s in judgement.states]
        return replace(judgement, faults=[*gaps, *others], states=states)

    def _examined(
        self, own: Claim, wanted: Claim | None, faults: list[Fault], stops_at: Place | None = None
    ) -> Judgement:
        claim = own if wanted is None else _with_statement(own, wanted)
        checker = Examiner(
            claim,
            {},
            lambda bad: faults.append(_fault_of(bad)),
            standard=STANDARD,
            stops_at=stops_at,
            expects_errors=True,
            admit=partial(self._admit, own, faults),
        )
        judgement = Judgement(faults, states=checker.states)
        try:
            with suppress(BadStep):
                self._check(checker, judgement, wanted is not None)
            judgement.is_complete = True
            if faults and self.sheet.gap_credit:
                judgement.idle_lines = list(checker.idle_lines())
        except Stopped:
            pass
        except InputError as fault:
            faults.append(Fault("wrong", fault.message, fault.place))
        except OutOfTime:
            faults.append(Fault("undecided", "the time limit ended the check", checker.current))
        except Exception as fault:
            faults.append(Fault("undecided", describe_fault(fault), checker.current))
        return judgement

    def _check(self, checker: Examiner, judgement: Judgement, is_exercise: bool) -> None:
        claim = checker.claim = in_defined_order(checker.claim)
        meaning = examine(claim, standard=STANDARD, needs_example=not is_exercise)
        checker.invariants = meaning.invariants
        if (fault := meaning.step_fault) is not None:
            example = getattr(fault, "counterexample", None)
            judgement.faults.append(Fault("wrong", fault.message, fault.place, example))
            checker.stops_at = fault.place or claim.place
        theorem = check_proof(checker)
        if judgement.faults:
            return
        if meaning.doubt is not None:
            duty, place = meaning.doubt
            judgement.faults.append(
                Fault("undecided", f"{to_text(duty.term)} is not shown to be defined", place)
            )
            return
        judgement.proved = accept(claim.statement, theorem, meaning.definedness)
        own = (name for name in checker.earlier if name not in self.sheet.claims and name in self._judged)
        lemmas = {name: argument for name in own if (argument := self._judged[name].argument)}
        judgement.argument = Argument(
            claim.show.term, claim.statement.assumptions, theorem, checker.taken, lemmas
        )
        if is_exercise and not self.sheet.large_steps:
            scales = Scales(judgement.argument, partial(self._is_supplied, claim.name))
            if large := scales.too_large(claim.show.term):
                judgement.faults.append(Fault("large", large.message, large.place))

    def _is_supplied(self, name: str, place: Place) -> bool:
        return name in self.sheet.steps and self.submission.beside_the_sheet(name).is_supplied(place.line)

    def _admit(
        self, user: Claim, faults: list[Fault], formula: Formula, reference: Reference
    ) -> Outcome | None:
        name, sheet = reference.name, self.sheet
        own, order = self.submission.claims.get(name), list(sheet.claims)
        if name in order and user.name in order:
            is_earlier = order.index(name) < order.index(user.name)
        else:
            is_earlier = own is not None and own.place.line < user.place.line
        if is_earlier:
            judgement = self.judgement(name)
            if (fault := judgement.fault) is None:
                return _outcome(name, judgement.proved)
            if sheet.follow_through and name in order:
                return _outcome(name, _on_trust(sheet.claims[name]))
            reason = f"it names {name}, which earns no credit: {fault.message}"
            if name not in order:  # a lemma has no feedback of its own
                faults += [one for one in judgement.faults if one not in faults]
            raise Refused(formula, reason, status=fault.status)
        if name in sheet.theorems:
            return sheet.theorems[name]
        if name in (*FURTHER_RULES, *INEQUALITIES, *MOVES):
            return None
        reason = f"{name} is no rule, earlier step or earlier claim, and no theorem that the sheet allows"
        raise Refused(formula, reason, status="forbidden")


def _outcome(name: str, proved: Proved | None) -> Outcome:
    return Outcome(ClaimResult(name, "", 0, None, proved.verdict if proved else "unknown", ""), proved)


def _on_trust(exercise: Claim) -> Proved:
    claim = in_defined_order(exercise)
    theorem = cite(claim.name, claim.show.term, claim.statement.assumptions)
    return accept(
        claim.statement, theorem, examine(claim, standard=STANDARD, needs_example=False).definedness
    )


def _fault_of(bad: BadStep) -> Fault:
    cause = None
    if (premises := bad.premises) is not None:
        # The search for a false step is cut short, so a rule that it has not fitted may fit all the same.
        is_cut_short = bad.counterexample and premises.rules and not premises.fits
        cause = (fallacy if is_cut_short else obstacle)(bad.formula.term, premises)
    reason = bad.reason if cause is None else f"{bad.reason}: {cause[0]}"
    return Fault(
        bad.status if isinstance(bad, Refused) else "wrong", reason, bad.formula.place, bad.counterexample
    )


def _with_statement(own: Claim, wanted: Claim) -> Claim:
    """The student's proof of the sheet's own statement."""

    def joined(proof: Claim, statement: Claim) -> Claim:
        assumptions = tuple(replace(formula, place=own.place) for formula in statement.assumptions)
        show = replace(statement.show, place=own.show.place)
        return replace(proof, show=show, assumptions=assumptions, setting=statement.setting)

    is_marked = own.marked is not None or wanted.marked is not None
    marked = joined(own.marked or own, wanted.marked or wanted) if is_marked else None
    return replace(joined(own, wanted), marked=marked)


def _change(claim: Claim, wanted: Claim) -> Place | None:
    """Where the claim plainly says something else than the sheet's."""
    own, theirs = claim.statement, wanted.statement
    if own == theirs and claim.setting == wanted.setting and not claim.randomness:
        return None
    lines = {(line.words, line.sources) for line in wanted.randomness}
    changed = [line for line in claim.randomness if (line.words, line.sources) not in lines]
    is_other = tidied(own.conclusion) != tidied(theirs.conclusion)
    if changed and (changed[0].words != "draw" or is_other):
        return changed[0].place
    if is_other:
        return claim.show.place
    assumed = tidied(conj(TRUE, *theirs.assumptions))
    if tidied(conj(TRUE, *own.assumptions)) == assumed and claim.setting == wanted.setting:
        return None
    added = (one.place for one in claim.assumptions if tidied(conj(*theirs.assumptions, one.term)) != assumed)
    return next(added, claim.place)
