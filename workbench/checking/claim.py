"""From one claim to its verdict. Where several apply: error, refuted, rejected, conditional, proved."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from time import perf_counter
from typing import Any

from ..faults import InputError, Place
from ..kernel.smt import conclude
from ..kernel.statement import Obligation
from ..kernel.terms import Term
from ..kernel.theorem import Theorem
from ..kernel.verdict import Proved, Refuted, accept, holds_at, refute_by
from ..language.model.claims import INEQUALITIES, RULES, Claim, Formula, Reference
from ..language.model.sequences import as_series
from ..language.model.setting import POINT, has_probability
from ..language.printing.plain_text import statement_text, to_text
from ..results import ClaimResult, StepState
from ..runtime.budget import Memory, OutOfTime, seconds_left, time_limit, within
from ..search.arithmetic.prover import prove_by_induction
from ..search.counterexamples.describing import describe
from ..search.counterexamples.proposals import Effort
from ..search.facts import Facts, assuming, first, introduce, with_facts
from ..search.frames import Frame, Premises
from ..search.means.normal_forms import is_random
from ..search.methods.class_bridge import class_conventions, class_sentences
from ..search.methods.induction import invites_induction
from ..search.methods.lemmas import Lemma
from ..search.methods.means import RULES_OF_MEANS, invites_jensen, is_beyond_the_sample
from ..search.outlines.finder import Finder, means_of_erm
from ..search.outlines.proof_text import proof_text
from ..search.outlines.trials import Trials
from ..search.refuting import find_refutation, point_text, refutation_from
from ..search.series.forms import series_in
from ..search.shapes import is_op, uses
from ..search.steps import solve
from .advice import condition_text, obstacle, what_was_tried, where_was_looked
from .base_two import base_two_notes
from .blocks import check_proof
from .consistency import NO_EXAMPLE, require_no_contradiction
from .definedness import Meaning, Undefined, examine
from .hints import missing_name
from .infinite import infinite_dimensions
from .ordering import in_defined_order
from .outcome import Outcome, Progress
from .recalling import is_standard
from .standard import Standard, summed_over
from .step_checker import BadStep, StepChecker, Stopped

_MORE_TIME = "Give it more time with --timeout, or write smaller steps."
_PROOF_SHARE = 0.7  # of the time; the rest is for the search for a counterexample
_BRIEF_WORK = 100
_SPLIT = "No counterexample was found, and no name that would close it. Write it in smaller steps."
_WEAKEN = "Weaken the statement, or add an assumption that rules this out."


def check_claim(
    claim: Claim,
    earlier: Mapping[str, Outcome],
    progress: Progress = lambda _: None,
    may_recall: bool = True,
    steps_first: bool = False,
) -> Outcome:
    """`progress` is told, again and again, the outcome that stands if the time runs out.

    `steps_first` is for someone who is typing. A step about probabilities is searched for a counterexample
    before a proof, and the search for a hint and for a counterexample to the claim waits until the last step.
    """
    judge = _Judge(claim, earlier, progress, may_recall)
    if steps_first:
        judge.put_steps_first()
    try:
        judge.run()
    except InputError as fault:
        judge.refuse(fault)
    except OutOfTime:
        judge.ran_out()
    return judge.outcome()


# A bundled theorem that is looked for is checked without looking for another.
STANDARD = Standard(partial(check_claim, may_recall=False))


@dataclass
class _FoundProofChecker(StepChecker):
    """The search has tried each step of the proof that it finds, and has kept the theorems."""

    trials: Trials = field(kw_only=True)

    def establish(self, formula: Formula, by: Sequence[Reference], frame: Frame) -> Theorem:
        theorem = self.trials.attempt(formula.term, [reference.name for reference in by], frame)
        if theorem is None:
            raise BadStep(formula, "this step is not established")
        return theorem


class _Judge:
    def __init__(
        self, claim: Claim, earlier: Mapping[str, Outcome], progress: Progress, may_recall: bool
    ) -> None:
        standard = STANDARD if may_recall and not is_standard(claim) else None
        self._is_asked = may_recall  # else it is a bundled theorem, of which only the proof is wanted
        self._claim, self._progress, self._start, self._standard = claim, progress, perf_counter(), standard
        self._checker = StepChecker(
            claim, earlier, self._on_bad_step, lambda: progress(self.outcome()), standard
        )
        self.postponed: list[BadStep] | None = None
        self._meaning = Meaning()
        self._proved: Proved | None = None
        self._refutation: Refuted | None = None
        place = claim.place
        self._result = ClaimResult(
            claim.name, place.file, place.line, statement_text(claim), "unknown", "", expect=claim.expect
        )

    def put_steps_first(self) -> None:
        self.postponed, self._checker.expects_errors = [], True

    def record(self, verdict: str, message: str, **details: Any) -> None:
        self._result = replace(self._result, verdict=verdict, message=message, **details)
        self._progress(self.outcome())

    def outcome(self) -> Outcome:
        is_in_doubt = self._proved is not None and not self._meaning.has_example
        notes = (
            *self._claim.warnings,
            *[NO_EXAMPLE] * is_in_doubt,
            *self._checker.notes,
            *self._result.notes,
        )
        seconds, states = perf_counter() - self._start, tuple(self._checker.states)
        result = replace(self._result, notes=notes, seconds=seconds, states=states)
        return Outcome(result, self._proved, self._refutation)

    def refuse(self, fault: InputError) -> None:
        found = fault.counterexample if isinstance(fault, Undefined) else None
        hint = "Add an assumption that rules this out." if found is not None else None
        self.record(
            "error", fault.message, place=fault.place or self._claim.place, counterexample=found, hint=hint
        )

    def _busy_with(self, task: str) -> None:
        self.record("unknown", f"the time limit ended {task}", hint=_MORE_TIME, place=self._claim.show.place)

    def ran_out(self) -> None:
        if (place := self._checker.current) is None:
            return
        if self._result.hint == _MORE_TIME:
            self.record("unknown", f"the time limit ended the check of line {place.line}", place=place)
        elif all(state.line != place.line for state in self._checker.states):
            self._checker.notes.append(f"The time limit ended the check at line {place.line}.")

    def run(self) -> None:
        if (unread := self._claim.unread) is not None:
            self.refuse(InputError(*unread))
        else:
            self._busy_with("the check that every part is defined")
        recalled = []
        if self._standard is not None and self._claim.proof is None:
            recalled = infinite_dimensions(self._claim.statement.conclusion, self._standard)
        self._claim = self._checker.claim = in_defined_order(self._claim)
        self._meaning = examine(self._claim, recalled, self._standard, self._is_asked)
        self._checker.invariants = self._meaning.invariants
        if (fault := self._meaning.step_fault or (unread and InputError(*unread))) is not None:
            self._up_to(fault)
        elif self._claim.proof is None:
            self._unaided(recalled)
        else:
            self._with_proof()
        if self._result.verdict == "refuted":
            self.record("refuted", self._result.message, notes=base_two_notes(self._claim))

    def _unaided(self, recalled: Sequence[Theorem]) -> None:
        self._busy_with("the search for a proof or a counterexample")
        statement = self._claim.statement
        facts = with_facts(assuming((), *statement.assumptions), (*recalled, *self._meaning.invariants))
        if recalled and (theorem := conclude(statement.conclusion, facts)) is not None:
            self._accept(theorem)
            return
        if self._refuted("quick", recalled):
            return
        has_events = has_probability(statement.conclusion) or means_of_erm(
            statement.conclusion, self._claim.setting
        )
        if has_events and not recalled:
            self._search()
            return
        memory: Memory = {}
        theorem = first(self._brief_attempts(facts, memory))
        if theorem is None and self._refuted("medium"):
            return
        if (
            theorem is not None
            or (theorem := solve(statement.conclusion, facts, RULES, self._standard_facts(), memory=memory))
            is not None
        ):
            self._accept(theorem)
        elif not self._refuted("full"):
            self._give_up((*class_sentences(statement.conclusion), what_was_tried(statement)))

    def _brief_attempts(self, facts: Facts, memory: Memory) -> Iterator[Theorem | None]:
        goal = self._claim.show.term
        yield introduce(goal, facts, prove_by_induction)
        if invites_jensen(goal):
            yield solve(goal, facts, ["jensen"], quick=True, memory=memory)
        yield solve(goal, facts, (*RULES, "telescoping"), quick=True, memory=memory)
        if is_random(goal) and is_beyond_the_sample(goal):
            yield solve(goal, facts, RULES_OF_MEANS, quick=True, memory=memory)
        if uses(["card"], goal):
            yield solve(goal, facts, ["counting"], quick=True, memory=memory)
        if lemmas := self._standard_facts():
            yield solve(goal, facts, RULES, lemmas, quick=True, memory=memory)
            # An induction must know that the shorter products below the line are not 0 either.
            if any(uses(["prod"], ratio.args[1]) for ratio in uses(["div"], goal)):
                yield solve(goal, facts, ["induction"], lemmas, quick=True, memory=memory)
        for family in self._inequalities(goal, self._claim.statement.assumptions):
            yield solve(goal, facts, (), family, quick=True, memory=memory)
        if invites_induction(goal, facts):
            yield solve(goal, facts, ["induction"], quick=True, memory=memory)

    def _standard_facts(self) -> list[Lemma]:
        return self._standard.facts(*self._claim.statement.parts) if self._standard else []

    def _inequalities(self, goal: Term, context: Sequence[Term]) -> Iterator[list[Lemma]]:
        if self._standard is not None and summed_over(goal):
            yield from filter(None, (self._standard.named(name, goal, *context) for name in INEQUALITIES))

    def _search(self) -> None:
        earlier = self._checker.earlier
        finder = Finder(self._claim, {name: used.proved for name, used in earlier.items() if used.proved})
        try:
            with time_limit(seconds_left() * _PROOF_SHARE):
                if (found := finder.find(is_brief=True)) is None and self._refuted("medium"):
                    return
                found = found or finder.find()
        except OutOfTime:
            found, finder.was_cut_short = None, True
        if found is not None:
            checker = _FoundProofChecker(
                replace(self._claim, proof=tuple(found)), earlier, trials=finder.trials
            )
            with suppress(BadStep):
                self._accept(check_proof(checker), proof_text(found))
                return
        self.record("unknown", self._result.message, notes=finder.tried())
        if not self._refuted("full") and not finder.was_cut_short:
            self._give_up((*finder.tried(), where_was_looked(self._claim.statement)))

    def _give_up(self, notes: tuple[str, ...]) -> None:
        message = (
            "neither a proof nor a counterexample was found within the effort that each search is allowed"
        )
        self.record(
            "unknown", message, hint="Write a `proof` in small steps, or `cite` the hard one.", notes=notes
        )

    def _up_to(self, fault: InputError) -> None:
        """The steps before a line that cannot be read, or is undefined, are checked all the same."""
        self.refuse(fault)
        checker, place = self._checker, fault.place or self._claim.place
        checker.stops_at = place
        with suppress(Stopped, BadStep):
            check_proof(checker)
        written, found = place.text.strip(), self._result.counterexample
        in_force = checker.in_force(checker.frame) if checker.frame else ("", ())
        checker.states.append(StepState(place.line, written, (), "error", *in_force, fault.message, found))

    def _with_proof(self) -> None:
        self._busy_with("the check of the proof")
        with suppress(BadStep):
            theorem = check_proof(self._checker)
            self._checker.current = None
            self._accept(theorem)
        for bad in self.postponed or ():
            self._checker.current = None
            self._look_into(bad, bad.hint)

    def _doubt(self, duty: Obligation, place: Place) -> None:
        needed = duty.statement.conclusion
        message = f"it could not be decided whether {to_text(duty.term)} is always defined"
        message += f": it needs {condition_text(needed)}"
        hint = "It was neither proved nor found to fail. If it can fail, rule that out after `assume`."
        if is_op(needed, "integrable"):
            hint = "Assume a lower and an upper bound for it, or say something of its mean after `assume`."
        elif as_series(duty.term) is not None and series_in(needed):
            message = f"it could not be decided whether {to_text(-duty.term)} converges"
        self.record("unknown", message, place=place, hint=hint)

    def _accept(self, theorem: Theorem, found_proof: str | None = None) -> None:
        if self._meaning.doubt is not None:
            self._doubt(*self._meaning.doubt)
        else:
            if theorem.cites or not self._meaning.has_example:
                require_no_contradiction(self._claim, theorem, self._checker.derived)
            self._proved = proved = accept(self._claim.statement, theorem, self._meaning.definedness)
            cites = sorted(f"{name}: {to_text(formula)}" for name, formula in proved.theorem.cites)
            names = ", ".join(sorted({name for name, _ in proved.theorem.cites}))
            self.record(
                proved.verdict,
                f"true if what it cites is: {names}"
                if cites
                else "true for all values that meet the assumptions",
                rests_on=tuple(sorted(proved.theorem.rests_on)),
                cites=tuple(cites),
                found_proof=found_proof,
                argument=class_sentences(self._claim.show.term),
                notes=class_conventions(self._claim.show.term),
                place=None,
                hint=None,
            )
        if theorem.cites and all(formula != self._claim.show.term for _, formula in theorem.cites):
            self._doubt_the_statement()

    def _doubt_the_statement(self) -> None:
        """Try briefly to prove it: the search for a counterexample is longest where there is none."""
        goal, facts = self._claim.statement.conclusion, assuming((), *self._claim.statement.assumptions)
        if within(_BRIEF_WORK, lambda: solve(goal, facts, quick=True)) is None:
            self._refuted("full")

    def _on_bad_step(self, bad: BadStep) -> None:
        """The first one settles the verdict, before any time goes to the steps after it."""
        goal, place, states = bad.formula.term, bad.formula.place, self._checker.states
        reason, hint, is_first = bad.reason, bad.hint, len(self._checker.bad_steps) == 1
        if bad.premises is not None and (cause := obstacle(goal, bad.premises)) is not None:
            reason, hint = f"{reason}: {cause[0]}", cause[1]
            states[-1] = replace(states[-1], reason=reason)
        if self._result.verdict != "unknown" or (bad.is_undecided and not is_first):
            return
        verdict = "unknown" if bad.is_undecided else "rejected"
        hint = "Settle that claim first." if bad.is_undecided else hint
        self.record(verdict, f"line {place.line}: {reason}", place=place, hint=hint)
        if self.postponed is None:
            self._look_into(bad, hint)
        else:
            self.postponed.append(replace(bad, hint=hint))

    def _look_into(self, bad: BadStep, hint: str | None) -> None:
        goal = bad.formula.term
        if bad.formula is self._checker.bad_steps[0].formula:
            self._doubt_the_statement()
        if bad.premises is not None and bad.counterexample is None and self._result.verdict == "rejected":
            hint = self._missing_name(goal, bad.premises) or hint
            self.record("rejected", self._result.message, hint=hint or _SPLIT)

    def _missing_name(self, goal: Term, premises: Premises) -> str | None:
        point, standard = self._claim.setting.point if self._claim.setting else POINT, self._standard
        earlier = self._checker.earlier.items()
        lemmas = [Lemma(name, outcome.proved, point=point) for name, outcome in earlier if outcome.proved]
        families = chain(([lemma] for lemma in lemmas), self._inequalities(goal, premises.frame.context))
        return missing_name(
            goal, premises, families, lambda _: standard.alike(goal, point) if standard else ()
        )

    def _refuted(self, effort: Effort, known: Sequence[Theorem] = ()) -> bool:
        statement = self._claim.statement
        failure = conclude(statement.failure, known) if known else None
        if failure is not None:
            refuted = refute_by(statement, {}, failure)
            found = describe(refuted)
        elif refutation := find_refutation(statement, effort) or refutation_from(
            statement, self._checker.derived
        ):
            refuted, found = refutation
        else:
            return False
        failed = any(not bad.is_undecided for bad in self._checker.bad_steps)
        # Where a part has no value, the statement is neither true nor false.
        if self._meaning.doubt and not all(holds_at(duty, refuted) for duty in self._meaning.open_duties):
            if not failed:
                self._doubt(*self._meaning.doubt)
            return True
        self._proved, self._refutation = None, refuted
        self.record(
            "refuted",
            f"false{point_text(found)}",
            counterexample=found,
            rests_on=(),
            cites=(),
            found_proof=None,
            notes=(),
            place=self._result.place if failed else self._claim.show.place,
            hint=self._result.hint if failed else _WEAKEN if found.values else None,
        )
        return True
