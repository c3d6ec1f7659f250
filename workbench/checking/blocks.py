"""Walking a written proof: its blocks, cases and local variables, down to the goal that each must give."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from ..faults import Place
from ..kernel.axioms.logic import definition, instance, witness, witness_of
from ..kernel.build import TRUE, disj, exists, implies, negate
from ..kernel.smt import conclude
from ..kernel.sorts import KernelError
from ..kernel.terms import Term, Var
from ..kernel.theorem import Theorem, detach, discharge, generalize, instantiate
from ..language.model.claims import Cases, Chain, Cite, Fix, Formula, Have, Obtain, Step, Suppose, Take
from ..language.printing.plain_text import to_text
from ..search.facts import with_facts
from ..search.frames import Frame
from ..search.methods.plain import plainly
from .outline import Move, descend, leading, open_sources
from .step_checker import BadStep, StepChecker, as_given


def check_proof(checker: StepChecker) -> Theorem:
    """The claim's conclusion as a theorem. If any step failed, this raises the first `BadStep` instead."""
    claim = checker.claim
    goal, frame = claim.show.term, Frame(claim.statement.assumptions)
    theorem = _Walk(checker).block(claim.proof or (), goal, frame, claim.show.place)
    if checker.bad_steps:
        raise checker.bad_steps[0]
    # Whatever the proof takes on trust marks it, even where a search could have done without.
    return _glued(goal, theorem, *checker.on_trust) if checker.on_trust else theorem


def _glued(goal: Term, *theorems: Theorem) -> Theorem:
    theorem = conclude(goal, theorems)
    if theorem is None:
        raise KernelError("the parts of a proof do not fit together")
    return theorem


@dataclass
class _Walk:
    checker: StepChecker

    def block(self, steps: Sequence[Step], goal: Term, frame: Frame, place: Place) -> Theorem:
        """`place` is blamed if there are no steps."""
        last: list[Theorem] = []
        for index, step in enumerate(steps):
            self.checker.goal, self.checker.frame = goal, frame
            if not isinstance(step, Have | Cite | Chain):
                return self._structure(step, steps[index + 1 :], goal, frame)
            again = self._said_again(step, last, frame) if last and index + 1 == len(steps) else None
            last = [self._statement(step, frame) if again is None else again]
            self.checker.derived += last
            place = (step.links[-1] if isinstance(step, Chain) else step).formula.place
            if step.name is not None:
                frame = Frame(frame.context, {**frame.haves, step.name: last[0]})
        self.checker.goal = goal
        if (shown := plainly(goal, with_facts(frame.facts, last))) is not None:
            self.checker.gives(Formula(goal, place), frame, tuple(last), shown)
            return shown
        if not last:
            reason = f"after this line {to_text(goal)} is left to be shown, and no step gives it"
            bad = BadStep(Formula(goal, place), reason, hint="Check that it is true, and add steps for it.")
        else:
            ending = last[0].formula
            reason = (
                "the proof ends with this step, which does not give what was to be shown by plain algebra"
            )
            hint = "Go on from this step, until one states what was to be shown."
            bad = BadStep(Formula(ending, place), reason, hint=hint)
        self.checker.fail(replace(bad, ends_early=True), frame)
        return as_given(goal, frame)

    def _said_again(self, step: Have | Cite | Chain, last: list[Theorem], frame: Frame) -> Theorem | None:
        """A last line with no reason may draw the conclusion from the statement before it."""
        lines = step.links if isinstance(step, Chain) else [step] if isinstance(step, Have) else []
        if len(lines) != 1 or lines[0].by or (isinstance(step, Have) and step.proof is not None):
            return None
        formula = lines[0].formula
        if open_sources([formula], frame.context):
            return None
        self.checker.reach(formula.place)
        if (theorem := plainly(formula.term, with_facts(frame.facts, last))) is not None:
            self.checker.gives(formula, frame, tuple(last), theorem)
            self.checker.record(formula, frame, "holds")
        return theorem

    def _statement(self, step: Have | Cite | Chain, frame: Frame) -> Theorem:
        if isinstance(step, Cite):
            return self.checker.cite(step, frame)
        formulas = [link.formula for link in step.links] if isinstance(step, Chain) else [step.formula]
        sources = open_sources(formulas, frame.context)
        inner = frame.under(*(source.can_occur for source in sources)) if sources else frame
        if isinstance(step, Chain):
            theorem = self.checker.chain(step, inner)
        elif step.proof is None:
            theorem = self.checker.step(step.formula, step.by, inner)
        else:
            self.checker.opens(step.formula, step.formula.term, inner)
            theorem = self.block(step.proof, step.formula.term, inner, step.formula.place)
        for source in reversed(sources):
            theorem = generalize(discharge(theorem, source.can_occur), source.outcome)
        return theorem

    def _structure(
        self, step: Fix | Suppose | Take | Obtain | Cases, rest: Sequence[Step], goal: Term, frame: Frame
    ) -> Theorem:
        if isinstance(step, Cases):
            return self._cases(step, goal, frame)
        formula = Formula(step.value, step.place) if isinstance(step, Take) else step.condition
        self.checker.reach(formula.place)
        self._refuse_open_sample(formula, frame)

        def go_on(inner_goal: Term, inner: Frame) -> Theorem:
            self.checker.opens(formula, inner_goal, inner)
            return self.block(rest, inner_goal, inner, formula.place)

        if isinstance(step, Suppose):
            return self._supposing(step.condition, goal, frame, go_on)
        if isinstance(step, Obtain):
            return self._obtaining(step, goal, frame, go_on)
        descent = descend(goal, step)
        if descent is None:
            wanted = "forall" if isinstance(step, Fix) else "exists"
            reason = (
                f"what is to be shown here, {to_text(goal)}, has no `{wanted}` of this kind to begin with"
            )
            self.checker.fail(BadStep(Formula(goal, formula.place), reason), frame)
            self.block(
                rest, goal, frame.under(formula.term) if isinstance(step, Fix) else frame, formula.place
            )
            return as_given(goal, frame)
        inner = frame.under(*descent.hypotheses)
        if isinstance(step, Fix):
            theorem = self._supposing(step.condition, descent.goal, inner, go_on)
        else:
            theorem = go_on(descent.goal, inner)
        for move in reversed(descent.moves):
            theorem = _undone(move, theorem)
        return theorem

    def _obtaining(
        self, step: Obtain, goal: Term, frame: Frame, go_on: Callable[[Term, Frame], Theorem]
    ) -> Theorem:
        condition = some = step.condition.term
        for variable in reversed(step.variables):
            some = exists(variable, some)
        facts = [self.checker.step(Formula(some, step.condition.place), step.by, frame)]
        values: dict[Var, Term] = {}
        for variable in step.variables:
            facts.append(witness(some))
            values[variable] = witness_of(some)
            some = some.children[0](values[variable])
        return _glued(
            goal, instantiate(discharge(go_on(goal, frame.under(condition)), condition), values), *facts
        )

    def _cases(self, step: Cases, goal: Term, frame: Frame) -> Theorem:
        branches = []
        for case in step.cases:
            condition, inner = case.condition, frame.under(case.condition.term)
            self._refuse_open_sample(condition, frame)
            self.checker.opens(condition, goal, inner)
            branches.append(discharge(self.block(case.proof, goal, inner, condition.place), condition.term))
        some = Formula(disj(*(case.condition.term for case in step.cases)), step.cases[-1].condition.place)
        self.checker.goal = goal
        covering = self.checker.step(some, (), frame, failure="these cases are not shown to cover everything")
        return _glued(goal, covering, *branches)

    def _refuse_open_sample(self, formula: Formula, frame: Frame) -> None:
        for source in open_sources([formula], frame.context)[:1]:
            what = "the sample" if source.outcome.name == "S" else source.outcome.name.replace(",", " and ")
            hint = f"Put this line under a `have` that speaks of {what}: there {what} is fixed."
            reason = f"this line depends on {what}, which is not fixed here"
            self.checker.fail(BadStep(formula, reason, hint=hint), frame)

    def _supposing(
        self, condition: Formula, goal: Term, frame: Frame, go_on: Callable[[Term, Frame], Theorem]
    ) -> Theorem:
        if condition.term == TRUE or condition.term in frame.context:
            return go_on(goal, frame)
        rest = implies(negate(condition.term), goal)
        if (otherwise := plainly(rest, frame.facts)) is None:
            reason = f"this may not be supposed: {to_text(goal)} is also to be shown where it fails"
            self.checker.fail(BadStep(condition, reason, hint="Use `case` for both possibilities."), frame)
            otherwise = as_given(rest, frame)
        return _glued(goal, discharge(go_on(goal, frame.under(condition.term)), condition.term), otherwise)


def _undone(move: Move, theorem: Theorem) -> Theorem:
    if move.kind == "definition":
        return _glued(move.goal, theorem, definition(move.goal))
    if move.kind == "implies":
        return discharge(theorem, move.value)
    if move.kind == "forall" and isinstance(move.value, Var):
        return generalize(theorem, move.value)
    quantified = leading(move.goal, "exists")
    if quantified is None or quantified is move.goal:
        return detach(instance(move.goal, move.value), theorem)
    return _glued(move.goal, theorem, instance(quantified, move.value))
