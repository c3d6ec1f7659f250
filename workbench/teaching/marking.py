"""Marking one submission. This runs in a worker process, since its text may be anything."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ..checking.advice import obstacle
from ..checking.blocks import check_proof
from ..checking.claim import STANDARD
from ..checking.definedness import examine
from ..checking.ordering import in_defined_order
from ..checking.outcome import Outcome
from ..checking.step_checker import BadStep, StepChecker
from ..faults import InputError, Place
from ..kernel.theorem import Theorem
from ..kernel.verdict import accept
from ..language.documents.drafts import parse_document
from ..language.model.claims import (
    FURTHER_RULES,
    INEQUALITIES,
    RULES,
    Cite,
    Claim,
    Formula,
    Reference,
    Unreadable,
)
from ..language.printing.plain_text import statement_text, to_text
from ..results import ClaimResult, Mark, Status
from ..runtime.budget import OutOfTime, time_limit
from ..runtime.serving import describe_fault, report_progress
from ..search.frames import Frame, Premises
from ..search.methods.calculus_steps import MOVES
from . import step_size
from .passages import GAP, file_names
from .sheets import Sheet


@dataclass
class _NoCredit(Exception):
    status: Status
    message: str
    place: Place | None = None

    def mark(self, claim: str) -> Mark:
        if self.place is None:
            return Mark(claim, self.status, self.message)
        return Mark(claim, self.status, self.message, self.place.line, self.place.text.strip())


def mark_text(sheet: Sheet, text: str, timeout: float) -> tuple[Mark, ...]:
    """A mark for each exercise. Those made so far are reported as progress."""
    for quoted in file_names(text, sheet.file):
        if quoted.text not in sheet.tables:
            message = "a submission may name no file but the sheet's tables"
            return tuple(map(_NoCredit("forbidden", message, quoted.place).mark, sheet.claims))
    # Read as if it stood in the sheet's place, so that a table is the instructor's. No `use` is followed.
    submission = _Submission(sheet, parse_document(text, sheet.file, sheet.used).claims)
    marks: tuple[Mark, ...] = ()
    for name in sheet.claims:
        with time_limit(timeout):
            found = submission.judged(name)
        marks += (
            found.mark(name) if isinstance(found, _NoCredit) else Mark(name, "correct", "proved", points=1),
        )
        report_progress(marks)
    return marks


class _Submission:
    def __init__(self, sheet: Sheet, claims: Sequence[Claim | Unreadable]) -> None:
        self.sheet = sheet
        self.claims = {claim.name: claim for claim in reversed(claims)}
        self.searched: set[str] = set()  # lemmas whose whole proof is one step that the search found
        self._judged: dict[str, Outcome | _NoCredit] = {}

    def judged(self, name: str) -> Outcome | _NoCredit:
        if name not in self._judged:
            try:
                self._judged[name] = self._outcome(name)
            except _NoCredit as refusal:
                self._judged[name] = refusal
        return self._judged[name]

    def _outcome(self, name: str) -> Outcome:
        claim = self.claims.get(name)
        if claim is None:
            raise _NoCredit("missing", f"there is no claim {name}")
        if isinstance(claim, Unreadable):
            place = claim.fault.place or claim.place
            if GAP in place.text:
                raise _NoCredit("missing", "a gap is not filled in", place)
            raise _NoCredit("unreadable", claim.fault.message, place)
        given = self.sheet.theorems.get(name)
        if given is not None and given.proved is not None and claim.statement == given.proved.statement:
            return given
        if (wanted := self.sheet.claims.get(name)) is not None:
            _require_same(claim, wanted)
            if claim.statement != wanted.statement:  # the same assumptions in another order
                claim = replace(claim, assumptions=wanted.assumptions)
        if claim.expect is not None:
            raise _NoCredit("forbidden", "`expect` earns no credit; remove that line", claim.place)
        if claim.proof is None:
            raise _NoCredit(
                "missing", "there is no proof, and the search for one earns no credit", claim.place
            )
        return self._proved(claim, wanted or claim)

    def _proved(self, claim: Claim, wanted: Claim) -> Outcome:
        checker = _Examiner(claim, {}, standard=STANDARD, submission=self)
        try:
            checker.claim = in_defined_order(claim)
            meaning = examine(checker.claim, standard=STANDARD)
            checker.invariants = meaning.invariants
            if meaning.step_fault is not None:
                raise meaning.step_fault
            theorem = check_proof(checker)
            if meaning.doubt is not None:
                duty, place = meaning.doubt
                raise _NoCredit("undecided", f"{to_text(duty.term)} is not shown to be defined", place)
            checker.finish()
            proved = accept(in_defined_order(wanted).statement, theorem, meaning.definedness)
        except BadStep as bad:
            cause = None if bad.premises is None else obstacle(bad.formula.term, bad.premises)
            reason = bad.reason if cause is None else f"{bad.reason}: {cause[0]}"
            raise _NoCredit("wrong", reason, bad.formula.place) from None
        except InputError as fault:
            raise _NoCredit("wrong", fault.message, fault.place) from None
        except OutOfTime:
            raise _NoCredit("undecided", "the time limit ended the check", checker.current) from None
        except _NoCredit:
            raise
        except Exception as fault:
            raise _NoCredit("undecided", describe_fault(fault), checker.current) from None
        if proved.verdict != "proved":
            raise _NoCredit("forbidden", "the proof rests on a `cite`", claim.place)
        return Outcome(ClaimResult(claim.name, "", claim.place.line, None, proved.verdict, ""), proved)


def _require_same(claim: Claim, wanted: Claim) -> None:
    own, theirs = claim.statement, wanted.statement
    added = [formula for formula in claim.assumptions if formula.term not in theirs.assumptions]
    lines = {(line.words, line.sources) for line in wanted.randomness}
    changed = [line for line in claim.randomness if (line.words, line.sources) not in lines]
    if changed and (changed[0].words != "draw" or own.conclusion != theirs.conclusion):
        place = changed[0].place
    elif own.conclusion != theirs.conclusion:
        place = claim.show.place
    elif set(own.assumptions) != set(theirs.assumptions) or claim.setting != wanted.setting:
        place = added[0].place if added else claim.place
    else:
        return
    message = (
        "the claim, or a class or definition in it, is not the sheet's. "
        f"The sheet asks for: {statement_text(wanted)}"
    )
    raise _NoCredit("changed", message, place)


@dataclass
class _Examiner(StepChecker):
    """Checks steps as `check` does, and holds each to the sheet's rules."""

    submission: _Submission = field(kw_only=True)
    checked: int = 0
    is_respelled: bool = False

    def cite(self, step: Cite, frame: Frame) -> Theorem:
        raise _NoCredit("forbidden", "`cite` earns no credit; prove this step", step.formula.place)

    def establish(self, formula: Formula, by: Sequence[Reference], frame: Frame) -> Theorem:
        for reference in by:
            if reference.name not in (*RULES, *frame.haves):
                self._admit(reference)
        premises, moves = self.premises(formula, by, frame)
        wants_small = not self.submission.sheet.large_steps
        if wants_small and (rules := step_size.many_rules(premises)):
            raise _NoCredit(
                "large", f"this step names {' and '.join(rules)}; give each a step", formula.place
            )
        theorem = super().establish(formula, by, frame)
        self.checked += 1
        if wants_small and self.checked == 1 and not by:
            self.is_respelled = step_size.respells(formula.term, self.claim.show.term, frame.context)
        if wants_small and not moves:
            self._require_small(formula, theorem, premises)
        return theorem

    def finish(self) -> None:
        """One step is no proof if the claim is plain algebra, or if the step only respells it."""
        is_short = self.checked < 2 and not self.submission.sheet.large_steps
        if is_short and (
            self.is_respelled or step_size.is_plain(self.claim.show.term, self.claim.statement.assumptions)
        ):
            self._left_to_search(self.claim.show.place)

    def _admit(self, reference: Reference) -> None:
        name, submission = reference.name, self.submission
        own = submission.claims.get(name)
        if own is not None and own.place.line < self.claim.place.line:
            found = submission.judged(name)
            if isinstance(found, _NoCredit):
                message = f"it names {name}, which earns no credit: {found.message}"
                raise _NoCredit(found.status, message, found.place or reference.place)
        elif name in submission.sheet.theorems:
            found = submission.sheet.theorems[name]
        elif name in (*FURTHER_RULES, *INEQUALITIES, *MOVES):
            return
        else:
            message = (
                f"{name} is no rule, earlier step or earlier claim, and no theorem that the sheet allows"
            )
            raise _NoCredit("forbidden", message, reference.place)
        self.earlier = {**self.earlier, name: found}

    def _require_small(self, formula: Formula, theorem: Theorem, premises: Premises) -> None:
        if step_size.uses_calculus(theorem, premises):
            message = "the workbench needed calculus for this step; split it, or name the method"
            raise _NoCredit("large", message, formula.place)
        goals = step_size.goals(self.claim.show.term, self.claim.proof or ())
        if any(step_size.restates(formula.term, goal, premises.frame.context) for goal in goals):
            searched = [one for one in premises.lemmas if one.family or one.name in self.submission.searched]
            if step_size.is_left_to_search(formula.term, premises, searched):
                self._left_to_search(formula.place)

    def _left_to_search(self, place: Place) -> None:
        if self.claim.name in self.submission.sheet.claims:
            raise _NoCredit(
                "large", "this leaves the whole claim to the workbench; show the steps between", place
            )
        self.submission.searched.add(self.claim.name)
