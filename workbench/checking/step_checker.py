"""Checking one step of a written proof, from just what it names."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from dataclasses import replace as changed
from functools import lru_cache
from itertools import product

from ..faults import Place
from ..kernel.axioms.logic import instance
from ..kernel.build import TRUE, conj, implies, negate, variables
from ..kernel.smt import conclude
from ..kernel.sorts import REAL, Type, match_type
from ..kernel.statement import Statement
from ..kernel.terms import Lam, Op, Term, Var, replace
from ..kernel.theorem import Theorem, cite, conjoin, detach, discharge, named
from ..language.model.claims import FURTHER_RULES, INEQUALITIES, RULES, Chain, Cite, Claim, Formula, Reference
from ..language.model.dimensions import as_comparison, compare
from ..language.model.setting import LOSS, POINT, ZERO_ONE, has_probability, on
from ..language.operators import RELATION_WITH, SIGNS_OF
from ..language.printing.plain_text import to_text
from ..results import Counterexample, StepState
from ..runtime.budget import Memory, check_time, within
from ..search.arithmetic.prover import seems_false
from ..search.facts import Facts, fingerprint, with_facts
from ..search.frames import Frame, Premises
from ..search.methods.calculus_steps import MOVES
from ..search.methods.class_bridge import mentions_class
from ..search.methods.lemmas import Lemma
from ..search.methods.means import RULES_OF_MEANS
from ..search.methods.method import WITHOUT_FITS, uses_rule
from ..search.methods.written_out import written_out
from ..search.probability.background import background
from ..search.quantifiers.closing import close
from ..search.refuting import find_counterexample, point_text
from ..search.shapes import is_numeric, uses
from ..search.steps import solve
from .outcome import Outcome
from .outline import for_every_outcome, open_sample
from .standard import Standard, on_classes, summed_over

_FITTING_WORK = 60
# Each of these soon gives up on a step that it does not fit.
_QUICK_RULES = ("independence", "hoeffding", "union_bound", "inclusion")


@dataclass
class BadStep(Exception):
    formula: Formula
    reason: str
    counterexample: Counterexample | None = None
    hint: str | None = None
    premises: Premises | None = None  # set where the step was searched for in vain
    is_undecided: bool = False  # it names a claim that is `unknown`, and so may be right
    ends_early: bool = False


class Stopped(Exception):
    """The proof has come to the line at which it cannot be read, or is undefined."""


def stop_at_first(bad: BadStep) -> None:
    raise bad


def as_given(formula: Term, frame: Frame) -> Theorem:
    """What a bad step would have given. It is marked, and `check_proof` hands no such theorem on."""
    return cite("a bad step", formula, frame.context)


@dataclass
class StepChecker:
    claim: Claim
    earlier: Mapping[str, Outcome]
    # If this returns, the step is taken as given and the check goes on.
    on_bad_step: Callable[[BadStep], None] = stop_at_first
    on_state: Callable[[], None] = lambda: None
    standard: Standard | None = None
    invariants: Facts = field(default=(), kw_only=True)  # what the check of definedness has found
    expects_errors: bool = field(default=False, kw_only=True)  # changes only the order of the searches
    stops_at: Place | None = None
    states: list[StepState] = field(default_factory=list)
    bad_steps: list[BadStep] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    derived: list[Theorem] = field(default_factory=list)
    on_trust: list[Theorem] = field(default_factory=list)
    current: Place | None = None
    goal: Term = TRUE
    frame: Frame | None = None  # of the step in hand
    _texts: dict[Term, str] = field(default_factory=dict)

    def reach(self, place: Place) -> None:
        if place == self.stops_at:
            raise Stopped
        self.current = place

    def opens(self, formula: Formula, goal: Term, frame: Frame) -> None:
        """A step that states nothing, and changes the goal or the facts."""
        self.reach(formula.place)
        self.goal = goal
        if not self._has_failed(formula.place):
            self.record(formula, frame, "opens")

    def gives(self, formula: Formula, frame: Frame, last: Facts, theorem: Theorem) -> None:
        """The last statement of a block has given this by plain algebra. Grading takes note of it."""

    def _has_failed(self, place: Place) -> bool:
        return any(bad.formula.place == place for bad in self.bad_steps)

    def fail(self, bad: BadStep, frame: Frame, by: Sequence[str] = ()) -> None:
        if self._has_failed(bad.formula.place):
            return
        outcome = "undecided" if bad.is_undecided else "false" if bad.counterexample else "not established"
        self.bad_steps.append(bad)
        self.record(bad.formula, frame, outcome, by, bad)
        self.on_bad_step(bad)

    def record(
        self, formula: Formula, frame: Frame, outcome: str, by: Sequence[str] = (), bad: BadStep | None = None
    ) -> None:
        state = StepState(
            formula.place.line, to_text(formula.term), tuple(by), outcome, *self.in_force(frame)
        )
        self.states.append(
            changed(state, reason=bad.reason, counterexample=bad.counterexample, ends_early=bad.ends_early)
            if bad
            else state
        )
        self.on_state()

    def in_force(self, frame: Frame) -> tuple[str, tuple[str, ...]]:
        """The goal and the facts, as text."""
        given = self.claim.setting.assumptions if self.claim.setting else ()
        facts = [self._text(part) for part in frame.context[len(given) :] if _is_written(part)]
        facts += [f"{name}: {self._text(_as_written(have.formula))}" for name, have in frame.haves.items()]
        return self._text(self.goal), tuple(facts)

    def _text(self, formula: Term) -> str:
        if formula not in self._texts:
            self._texts[formula] = to_text(formula)
        return self._texts[formula]

    def cite(self, step: Cite, frame: Frame) -> Theorem:
        self.reach(step.formula.place)
        formula = for_every_outcome(step.formula, frame.context)
        statement, assumptions = Statement(frame.context, formula), self.claim.statement.assumptions
        found, reason = find_counterexample(statement, "quick"), None
        if found is None and solve(negate(formula), frame.facts, quick=True) is not None:
            reason = "the cited fact is false: its negation follows from the assumptions"
        elif (found := found or find_counterexample(statement, "full")) is not None:
            reason = f"the cited fact is false{point_text(found)}"
        if reason is not None:
            self.fail(BadStep(step.formula, reason, found), frame, ["cite"])
            return as_given(formula, frame)
        local = frame.context[len(assumptions) :]
        cited = cite(step.name, implies(conj(*local), formula) if local else formula, assumptions)
        self.on_trust.append(cited)
        self.record(step.formula, frame, "cited", ["cite"])
        return detach(cited, *frame.facts) if local else cited

    def chain(self, chain: Chain, frame: Frame) -> Theorem:
        proofs, direction, is_turned = [], 0, False
        for link in chain.links:
            relation = _relation(link.formula.term)
            turn = sum(SIGNS_OF.get(relation.name, ())) if relation is not None else 0
            direction = direction or turn
            if turn * direction >= 0:
                proofs.append(self.step(link.formula, link.by, frame))
            elif not is_turned:
                self.reach(link.formula.place)
                hint, is_turned = "Use only <=, < and =, or only >=, > and =, in one chain.", True
                self.fail(
                    BadStep(link.formula, "this line turns the chain's direction round", hint=hint), frame
                )
        if len(chain.links) == 1:
            return proofs[0]
        summary = _summary(chain, direction)
        if is_turned or (whole := conclude(summary, proofs)) is None:
            if not is_turned:
                self.fail(BadStep(chain.links[-1].formula, "the links of this chain do not join up"), frame)
            return as_given(summary, frame)
        return whole

    def step(self, formula: Formula, by: Sequence[Reference], frame: Frame, failure: str = "") -> Theorem:
        """`failure` is the reason to give if the step does not follow, in the place of the usual ones."""
        self.reach(formula.place)
        names = [reference.name for reference in by]
        try:
            theorem = self.establish(formula, by, frame)
        except BadStep as bad:
            self.fail(BadStep(formula, failure, bad.counterexample) if failure else bad, frame, names)
            return as_given(formula.term, frame)
        self.record(formula, frame, "holds", names)
        return theorem

    def premises(
        self, formula: Formula, by: Sequence[Reference], frame: Frame
    ) -> tuple[Premises, list[Reference]]:
        """What the names after `by` stand for, and those of them that are moves of calculus."""
        moves = [ref for ref in by if ref.name in MOVES and ref.name not in (*frame.haves, *self.earlier)]
        return self._premises(formula, [ref for ref in by if ref not in moves], frame), moves

    def establish(self, formula: Formula, by: Sequence[Reference], frame: Frame) -> Theorem:
        # The reasons for a claim about a class are read off this job's own search.
        answer = _answer.__wrapped__ if mentions_class(written_out(formula.term)[0]) else _answer
        question = _Question(formula.term, *self.premises(formula, by, frame), self.standard)
        found, premises = answer(question, self.expects_errors and has_probability(formula.term))
        if not isinstance(found, Theorem):
            reason = (
                "this step is not established" if found is None else f"this step is false{point_text(found)}"
            )
            raise BadStep(formula, reason, found, premises=changed(premises, frame=frame))
        idle = [rule for rule in premises.rules if rule in RULES and not uses_rule(found, rule)]
        used = {lemma.family or lemma.name for lemma in premises.lemmas if lemma.fitted}
        idle += dict.fromkeys(name for one in premises.lemmas if (name := one.family or one.name) not in used)
        self.notes += [f"Line {formula.place.line} does not need {name}." for name in idle]
        return found

    def _premises(self, formula: Formula, by: Sequence[Reference], frame: Frame) -> Premises:
        rules, facts, lemmas = [], list(self.invariants), []
        for reference in by:
            name = reference.name
            is_rule = name in RULES or (name in FURTHER_RULES and name not in self.earlier)
            is_family = name in INEQUALITIES and name not in (*self.earlier, self.claim.name)
            if reference.values and (is_rule or is_family or name in frame.haves):
                raise BadStep(formula, f"{name} has no variables to set; they are matched to the step")
            if name in frame.haves:
                facts.append(_at_these_outcomes(frame.haves[name], frame))
            elif is_rule or (
                is_family and name in RULES_OF_MEANS and uses(["mean"], written_out(formula.term)[0])
            ):
                rules.append(name)
            elif is_family and self.standard is not None:
                lemmas += self.standard.named(name, formula.term, *frame.context)
            else:
                lemmas.append(self._lemma(formula, reference, frame))
        return Premises(frame, tuple(rules), tuple(facts), tuple(lemmas))

    def _lemma(self, formula: Formula, reference: Reference, frame: Frame) -> Lemma:
        name = reference.name
        if name not in self.earlier:
            if name == self.claim.name:
                raise BadStep(formula, "a claim cannot be used in its own proof")
            rules = ", ".join((*RULES, *FURTHER_RULES, *INEQUALITIES))
            hint = f"A step may name an earlier claim, an earlier `have`, or one of {rules}."
            raise BadStep(formula, f"nothing called {name} stands before this step", hint=hint)
        proved, verdict = self.earlier[name].proved, self.earlier[name].result.verdict
        if proved is None:
            reason = f"{name} is not established: its verdict is {verdict}"
            raise BadStep(formula, reason, is_undecided=verdict == "unknown")
        values: dict[Var, Term] = {}
        lemma = Lemma(name, proved, values, self._point(formula, reference, proved.statement))
        own = variables(lemma.statement.parts)
        if self.claim.setting and self.claim.setting.loss is None:
            values |= {v: on(lemma.point, ZERO_ONE) for v in own if v == on(lemma.point, LOSS)}
        for wanted, value in reference.values:
            variable = next((v for v in own if (v.name, v.type) == (wanted, value.type)), None)
            if variable is None:
                kind = "number" if value.type == REAL else "variable of that kind"
                raise BadStep(formula, f"{name} has no {kind} called {wanted}")
            if open_sample([value], frame.context) is not None:
                reason = f"{wanted} is fixed in {name} before the sample is drawn, so it cannot depend on it"
                raise BadStep(formula, reason)
            values[variable] = value
        numeric = tuple(fact for fact in frame.facts if is_numeric(fact.formula))
        for assumption in lemma.statement.assumptions:
            required, is_set = (
                replace(assumption, values),
                assumption.free and assumption.free <= values.keys(),
            )
            if is_set and is_numeric(required) and _is_false(required, numeric):
                raise BadStep(formula, f"{name} assumes {to_text(required)} here, which is false")
        if proved.theorem.cites:
            self.on_trust.append(discharge(named(proved.theorem, name), *proved.statement.assumptions))
        return lemma

    def _point(self, formula: Formula, reference: Reference, used: Statement) -> Type:
        """The type of points at which to use a claim that holds for any."""
        for variable, (name, value) in product(variables(used.parts), reference.values):
            types: dict[Type, Type] = {}
            if variable.name == name and match_type(variable.type, value.type, types) and POINT in types:
                return types[POINT]
        terms = [*(value for _, value in reference.values), formula.term]
        measured = (measure.args[0].type.args[0].args[0] for measure in on_classes(*terms))
        usual = next(measured, POINT) if self.claim.setting is None else self.claim.setting.point
        summed = summed_over(*terms)
        is_about_sums = summed_over(used.conclusion) == [POINT] and not has_probability(used.conclusion)
        return summed[0] if is_about_sums and summed and usual not in summed else usual


class _Question:
    """A step, equal to any other whose check depends on the very same things."""

    def __init__(
        self, goal: Term, premises: Premises, moves: list[Reference], standard: Standard | None
    ) -> None:
        self.goal, self.premises, self.moves, self.standard = goal, premises, moves, standard
        self._key = (
            standard,
            (goal, to_text(goal), premises.frame.context, premises.rules, fingerprint(premises.facts)),
            tuple((move.name, move.values) for move in moves),
            tuple((one.name, one.statement, *one.values.items()) for one in premises.lemmas),
            fingerprint(tuple(lemma.proved.theorem for lemma in premises.lemmas)),
        )

    def __hash__(self) -> int:
        return hash(self._key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Question) and self._key == other._key


# An edit leaves most steps of a proof as they were, and a class writes the same steps again and again.
@lru_cache(maxsize=5000)
def _answer(question: _Question, doubts_first: bool) -> tuple[Theorem | Counterexample | None, Premises]:
    """With the premises, whose lemmas tell how far they fitted."""
    goal, premises = question.goal, question.premises
    facts = with_facts(premises.frame.facts, premises.facts)
    memory: Memory = {}
    lemmas = premises.lemmas
    statement = Statement(premises.frame.context, goal)

    def search(quick: bool) -> Theorem | None:
        return solve(goal, facts, premises.rules, lemmas, quick, memory, question.moves, premises.fits)

    def holds_by(rule: str) -> bool:
        theorem = within(
            _FITTING_WORK, lambda: solve(goal, facts, (*premises.rules, rule), quick=True), memory
        )
        return theorem is not None and not theorem.cites

    if (found := find_counterexample(statement, "quick") if doubts_first else None) is not None:
        if lemmas or not WITHOUT_FITS.issuperset(premises.rules):  # the message tells what they do give
            within(_FITTING_WORK, lambda: search(True))
        return found, premises
    for quick in (True, False):
        theorem = search(quick)
        if theorem is not None:
            return theorem, premises
        if doubts_first and not quick and any(holds_by(r) for r in _QUICK_RULES if r not in premises.rules):
            break  # it only lacks a rule, so the long search for a counterexample would be in vain
        if not (quick and doubts_first):
            found = find_counterexample(statement, "quick" if quick else "full")
        if found is not None:
            return found, premises
        if quick and question.standard is not None:
            lemmas += tuple(question.standard.facts(goal, *(fact.formula for fact in facts)))
    check_time()  # a search that the time limit has cut short settles nothing
    return None, premises


forget_steps = _answer.cache_clear


def _is_written(condition: Term) -> bool:
    return condition != TRUE and not (isinstance(condition, Op) and condition.name == "carrier")


def _as_written(formula: Term) -> Term:
    """Without the quantifiers that make a step speak of every outcome."""
    match formula:
        case Op("forall", (Lam(kind, Op("implies", (Op("carrier"), _)), name) as function,)):
            return _as_written(function(Var(name, kind)).children[1])
    return formula


def _is_false(formula: Term, facts: Facts) -> bool:
    is_evident = close(formula, facts, background, "glance") is not None
    opposite = negate(formula)
    return not (is_evident or seems_false(opposite, facts)) and solve(opposite, facts, quick=True) is not None


def _at_these_outcomes(have: Theorem, frame: Frame) -> Theorem:
    """A fact about every outcome, beside what it says of those that are fixed here."""
    formula = have.formula
    for fact in frame.facts if isinstance(formula, Op) and formula.name == "forall" else ():
        if isinstance(fact.formula, Op) and fact.formula.name == "carrier":
            outcome = fact.formula.args[1]
            if formula.children[0].type.args[0] == outcome.type:
                here = detach(instance(formula, outcome), have)
                if here.formula.children[:1] == (fact.formula,):
                    return conjoin(_at_these_outcomes(detach(here, fact), frame), have)
    return have


def _relation(formula: Term) -> Op | None:
    found = as_comparison(formula)
    return None if found is None else Op(found[0], found[1:])


def _summary(chain: Chain, direction: int) -> Term:
    """The first term in its relation to the last."""
    formulas = [link.formula.term for link in chain.links]
    relations = [relation for formula in formulas if (relation := _relation(formula)) is not None]
    if len(relations) < len(formulas) or any(relation.name == "ne" for relation in relations):
        return conj(*formulas)
    if relations[0].args[0] == relations[-1].args[1]:  # what lies between is squeezed
        return conj(*formulas)
    strict = any(relation.name in ("lt", "gt") for relation in relations)
    name = RELATION_WITH[frozenset([direction] if strict else [direction, 0])]
    return compare(name, relations[0].args[0], relations[-1].args[1])
