"""Using an earlier claim: its variables are set or matched, and its assumptions must be shown."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice

from ...kernel.build import conj, implies, variables
from ...kernel.sorts import Type
from ...kernel.statement import Statement
from ...kernel.terms import Term, Var, replace
from ...kernel.theorem import Theorem, cut, instantiate, named
from ...kernel.verdict import Proved
from ...language.model.setting import IS_ERM_RULE, POINT, SETTING_VARIABLES, on
from ...runtime.budget import check_time
from ..facts import Facts, Prove
from ..quantifiers.matching import Terms, candidates
from .written_out import written_out

_MAX_INSTANCES = 4
_MAX_TRIES = 60


@dataclass
class Lemma:
    name: str
    proved: Proved
    values: Mapping[Var, Term] = field(default_factory=dict)
    point: Type = POINT  # what the claim's type of points stands for here
    fitted: bool = False
    # Where the most promising match ran aground, for the message.
    required: Term | None = None

    @property
    def statement(self) -> Statement:
        *assumptions, conclusion = (on(self.point, part) for part in self.proved.statement.parts)
        return Statement(tuple(assumptions), conclusion)

    def instances(self, terms: Terms, facts: Facts, prove: Prove) -> list[Theorem]:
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
        search = _Fitting(self, unknowns, terms, facts, prove)
        found = list(islice(search.fit(general, required, list(unknowns), ()), _MAX_INSTANCES))
        self.fitted |= bool(found)
        return found


@dataclass
class _Fitting:
    lemma: Lemma
    namesakes: Mapping[Var, Var]
    terms: Terms
    facts: Facts
    prove: Prove
    tries: int = 0

    def fit(
        self, general: Theorem, required: list[Term], unknowns: list[Var], paid: Facts
    ) -> Iterator[Theorem]:
        check_time()
        for assumption in required:
            if assumption.free.isdisjoint(unknowns):
                if (proof := self.prove(assumption, self.facts)) is None:
                    self.lemma.required = assumption if self.lemma.required is None else self.lemma.required
                    return
                paid += (proof,)
        if not unknowns:
            yield cut(general, *paid)
            return
        required = [assumption for assumption in required if not assumption.free.isdisjoint(unknowns)]
        variable, rest = unknowns[0], unknowns[1:]
        usual = [self.namesakes[variable]] if self.namesakes[variable] in self.terms else []
        shape = (
            general.formula if variable in general.formula.free else implies(conj(*required), general.formula)
        )
        values = candidates(variable, rest, conj(shape, written_out(shape)[0]), self.terms, usual)
        is_idle = variable not in general.formula.free
        for value in dict.fromkeys((*usual, *values)) if is_idle else values:
            self.tries += 1
            if self.tries > _MAX_TRIES:
                return
            still_required = [replace(assumption, {variable: value}) for assumption in required]
            fitted = self.fit(instantiate(general, {variable: value}), still_required, rest, paid)
            if not is_idle:
                yield from fitted
            elif (theorem := next(fitted, None)) is not None:
                # The conclusion is the same at any other value.
                yield theorem
                return
