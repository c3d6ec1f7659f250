"""Checking one step of a written proof, from just what it names."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ..faults import Place
from ..kernel.axioms.logic import instance
from ..kernel.build import conj, implies, negate, variables
from ..kernel.smt import conclude
from ..kernel.sorts import REAL, Type
from ..kernel.statement import Statement
from ..kernel.terms import Op, Term, Var, replace, subterms
from ..kernel.theorem import Theorem, cite, conjoin, detach, discharge, named
from ..language.model.claims import FURTHER_RULES, RULES, Chain, Cite, Claim, Formula, Reference
from ..language.model.dimensions import as_comparison, compare
from ..language.model.setting import POINT
from ..language.printing.plain_text import to_text
from ..results import CheckedStep, Counterexample
from ..runtime.budget import Memory
from ..search.facts import Facts, with_facts
from ..search.frames import Frame, Premises
from ..search.methods.calculus_steps import MOVES
from ..search.methods.lemmas import Lemma
from ..search.probability.background import background
from ..search.quantifiers.closing import close
from ..search.refuting import find_counterexample, point_text
from ..search.shapes import is_numeric
from ..search.steps import solve
from .outcome import Outcome
from .outline import for_every_sample, open_sample

_ON_CLASSES = ("vc", "vc_finite", "shatters", "labelings", "growth")
_DIRECTIONS = {"lt": 1, "le": 1, "eq": 0, "ge": -1, "gt": -1}


@dataclass
class BadStep(Exception):
    formula: Formula
    reason: str
    counterexample: Counterexample | None = None
    hint: str | None = None
    premises: Premises | None = None  # set where the step was searched for in vain


@dataclass
class StepChecker:
    claim: Claim
    earlier: Mapping[str, Outcome]
    steps: list[CheckedStep] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    current: Place | None = None
    on_trust: list[Theorem] = field(default_factory=list)

    def cite(self, step: Cite, frame: Frame) -> Theorem:
        self.current = step.formula.place
        formula, assumptions = (
            for_every_sample(step.formula.term, frame.context),
            self.claim.statement.assumptions,
        )
        statement = Statement(frame.context, formula)
        found = find_counterexample(statement, "quick")
        if found is None and solve(negate(formula), frame.facts, quick=True) is not None:
            raise BadStep(step.formula, "the cited fact is false: its negation follows from the assumptions")
        if (found := found or find_counterexample(statement, "full")) is not None:
            raise BadStep(step.formula, f"the cited fact is false{point_text(found)}", found)
        local = frame.context[len(assumptions) :]
        cited = cite(step.name, implies(conj(*local), formula) if local else formula, assumptions)
        self.on_trust.append(cited)
        self.steps.append(CheckedStep(step.formula.place.line, to_text(step.formula.term), ("cite",)))
        return detach(cited, *frame.facts) if local else cited

    def chain(self, chain: Chain, frame: Frame) -> Theorem:
        proofs, direction = [], 0
        for link in chain.links:
            relation = _relation(link.formula.term)
            turn = _DIRECTIONS.get(relation.name, 0) if relation is not None else 0
            if turn * direction < 0:
                hint = "Use only <=, < and =, or only >=, > and =, in one chain."
                raise BadStep(link.formula, "this line turns the chain's direction round", hint=hint)
            direction = direction or turn
            proofs.append(self.step(link.formula, link.by, frame))
        whole = proofs[0] if len(proofs) == 1 else conclude(_summary(chain, direction), proofs)
        if whole is None:
            raise BadStep(chain.links[-1].formula, "the links of this chain do not join up")
        return whole

    def step(self, formula: Formula, by: Sequence[Reference], frame: Frame) -> Theorem:
        self.current = formula.place
        moves = [ref for ref in by if ref.name in MOVES and ref.name not in (*frame.haves, *self.earlier)]
        goal, premises = formula.term, self._premises(formula, [ref for ref in by if ref not in moves], frame)
        facts = with_facts(frame.facts, premises.facts)
        memory: Memory = {}
        for quick in (True, False):
            theorem = solve(goal, facts, premises.rules, premises.lemmas, quick, memory, moves)
            if theorem is not None:
                break
            found = find_counterexample(Statement(frame.context, goal), "quick" if quick else "full")
            if found is not None:
                raise BadStep(formula, f"this step is false{point_text(found)}", found, premises=premises)
        if theorem is None:
            raise BadStep(formula, "this step is not established", premises=premises)
        idle = [rule for rule in premises.rules if rule in RULES and not _uses(theorem, rule)]
        idle += [lemma.name for lemma in premises.lemmas if not lemma.fitted]
        self.notes += [f"Line {formula.place.line} does not need {name}." for name in idle]
        self.steps.append(CheckedStep(formula.place.line, to_text(goal), tuple(ref.name for ref in by)))
        return theorem

    def _premises(self, formula: Formula, by: Sequence[Reference], frame: Frame) -> Premises:
        rules, facts, lemmas = [], [], []
        for reference in by:
            name = reference.name
            is_rule = name in RULES or (name in FURTHER_RULES and name not in self.earlier)
            if reference.values and (is_rule or name in frame.haves):
                raise BadStep(formula, f"{name} has no variables to set; they are matched to the step")
            if name in frame.haves:
                facts.append(_at_this_sample(frame.haves[name], frame))
            elif is_rule:
                rules.append(name)
            else:
                lemmas.append(self._lemma(formula, reference, frame))
        return Premises(frame, tuple(rules), tuple(facts), tuple(lemmas))

    def _lemma(self, formula: Formula, reference: Reference, frame: Frame) -> Lemma:
        name = reference.name
        if name not in self.earlier:
            if name == self.claim.name:
                raise BadStep(formula, "a claim cannot be used in its own proof")
            rules = ", ".join((*RULES, *FURTHER_RULES))
            hint = f"A step may name an earlier claim, an earlier `have`, or one of {rules}."
            raise BadStep(formula, f"nothing called {name} stands before this step", hint=hint)
        proved, verdict = self.earlier[name].proved, self.earlier[name].result.verdict
        if proved is None:
            raise BadStep(formula, f"{name} is not established: its verdict is {verdict}")
        values: dict[Var, Term] = {}
        lemma = Lemma(name, proved, values, self._point(formula, reference))
        own = variables(lemma.statement.parts)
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

    def _point(self, formula: Formula, reference: Reference) -> Type:
        """The type of points at which to use a claim that holds for any."""
        if self.claim.setting is not None:
            return self.claim.setting.point
        terms = subterms(*(value for _, value in reference.values), formula.term)
        classes = (term.args[0] for term in terms if isinstance(term, Op) and term.name in _ON_CLASSES)
        return next((family.type.args[0].args[0] for family in classes), POINT)


def _is_false(formula: Term, facts: Facts) -> bool:
    is_evident = close(formula, facts, background, "glance") is not None
    return not is_evident and solve(negate(formula), facts, quick=True) is not None


def _uses(theorem: Theorem, rule: str) -> bool:
    related = {"inclusion": "certainty", "independence": "independent"}.get(rule, rule)
    return any(used.startswith((rule, related)) for used in theorem.rests_on)


def _at_this_sample(have: Theorem, frame: Frame) -> Theorem:
    """A fact about every sample, beside what it says of the one that is fixed here."""
    formula = have.formula
    for fact in frame.facts if isinstance(formula, Op) and formula.name == "forall" else ():
        if isinstance(fact.formula, Op) and fact.formula.name == "carrier":
            sample = fact.formula.args[1]
            if formula.children[0].type.args[0] == sample.type:
                here = detach(instance(formula, sample), have)
                if here.formula.children[:1] == (fact.formula,):
                    return conjoin(detach(here, fact), have)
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
    name = {1: ("le", "lt"), 0: ("eq", "eq"), -1: ("ge", "gt")}[direction][strict]
    return compare(name, relations[0].args[0], relations[-1].args[1])
