"""Using an earlier claim: its variables are set or matched, and its assumptions must be shown."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count, islice
from typing import NamedTuple

from ...kernel.build import conj, implies, variables
from ...kernel.sorts import REAL, Type
from ...kernel.statement import Statement
from ...kernel.terms import Term, Var, replace, subterms
from ...kernel.theorem import Theorem, cut, instantiate, named
from ...kernel.verdict import Proved
from ...language.model.setting import IS_ERM_RULE, POINT, SETTING_VARIABLES, on
from ...runtime.budget import check_time
from ..facts import Facts, Prove
from ..quantifiers.matching import Terms, candidates, joint_matches
from ..solver import conclude_after_precheck
from .written_out import written_out

_MAX_TRIES = 60


class Supposed(NamedTuple):
    """A claim that has not been checked, and so is cited. It serves only to find a hint."""

    statement: Statement
    theorem: Theorem


@dataclass
class Lemma:
    name: str
    proved: Proved | Supposed
    values: Mapping[Var, Term] = field(default_factory=dict)
    point: Type = POINT  # what the claim's type of points stands for here
    most: int = 4  # instances
    family: str = ""  # the name after `by`, where that stands for several claims
    # For the message: the instances that were found, the assumption that the best match could not prove,
    # and the parts of the claim for which the step has no match.
    fitted: list[Term] = field(default_factory=list)
    required: Term | None = None
    unmatched: list[Term] = field(default_factory=list)

    @property
    def statement(self) -> Statement:
        *assumptions, conclusion = (on(self.point, part) for part in self.proved.statement.parts)
        return Statement(tuple(assumptions), conclusion)

    def instances(self, terms: Terms, facts: Facts, prove: Prove) -> list[Theorem]:
        """The first of the terms is the goal."""
        statement = self.statement
        in_setting = on(self.point, IS_ERM_RULE) in statement.assumptions
        fixed = [on(self.point, variable) for variable in SETTING_VARIABLES] if in_setting else []
        values: dict[Var, Term] = {}
        unknowns: dict[Var, Var] = {}
        for variable in variables([statement.conclusion, *statement.assumptions]):
            if variable in self.values or variable in fixed:
                values[variable] = self.values.get(variable, variable)
            else:
                values[variable] = Var(f"?{variable.name}", variable.type)
                unknowns[Var(f"?{variable.name}", variable.type)] = variable
        general = instantiate(named(self.proved.theorem, self.name), values, {POINT: self.point})
        required = [replace(assumption, values) for assumption in statement.assumptions]
        tries = count(1)

        def fit(general: Theorem, required: list[Term], unset: list[Var], shown: Facts) -> Iterator[Theorem]:
            """Set one variable after another, and prove each assumption as soon as all of its are set."""
            check_time()
            for assumption in required:
                if assumption.free.isdisjoint(unset):
                    if (proof := prove(assumption, facts)) is None:
                        self.required = assumption if self.required is None else self.required
                        return
                    shown += (proof,)
            if not unset:
                yield cut(general, *shown)
                return
            required = [assumption for assumption in required if not assumption.free.isdisjoint(unset)]
            variable, *rest = unset
            usual = [unknowns[variable]] if unknowns[variable] in terms else []
            is_idle = variable not in general.formula.free
            shape = implies(conj(*required), general.formula) if is_idle else general.formula
            guesses = candidates(variable, rest, conj(shape, written_out(shape)[0]), terms, usual)
            if variable.type == REAL and not candidates(variable, rest, shape, terms, guessing=False):
                # The conclusion does not tell it, but a bound that is assumed may.
                told = candidates(variable, rest, conj(*required), terms, guessing=False)
                guesses = list(dict.fromkeys((*told, *guesses)))
            if not guesses:
                parts = subterms(statement.conclusion, under_binders=False)
                self.unmatched += (p for p in parts if unknowns[variable] in p.free and p.type == REAL)
            for value in dict.fromkeys((*usual, *guesses)) if is_idle else guesses:
                if next(tries) > _MAX_TRIES:
                    return
                still_required = [replace(assumption, {variable: value}) for assumption in required]
                for theorem in fit(instantiate(general, {variable: value}), still_required, rest, shown):
                    yield theorem
                    if is_idle:  # the conclusion is the same at any other value
                        return

        def jointly() -> Iterator[Theorem]:
            matches = joint_matches(written_out(general.formula)[0], unknowns, terms, bool(self.family))
            for assignment in islice(matches, _MAX_TRIES):
                at_these = [replace(assumption, assignment) for assumption in required]
                rest = [unknown for unknown in unknowns if unknown not in assignment]
                yield from fit(instantiate(general, assignment), at_these, rest, ())

        found = list(islice(jointly(), self.most))
        if not found and not self.family:
            singly = fit(general, required, list(unknowns), ())
            found = list(islice(_until(terms[0], facts, singly), self.most))
        self.fitted += (instance.formula for instance in found)
        return found


def _until(goal: Term, facts: Facts, instances: Iterator[Theorem]) -> Iterator[Theorem]:
    """The later matches are mostly wrong, and slow to fail. None is needed once one gives the goal."""
    for instance in instances:
        yield instance
        if conclude_after_precheck(goal, (*facts, instance)) is not None:
            return
