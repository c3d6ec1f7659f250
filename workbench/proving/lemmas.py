"""Using an earlier claim: its variables are set or matched, and its assumptions are owed."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice

from ..budget import check_time
from ..kernel.build import conj, implies, variables
from ..kernel.sorts import Type
from ..kernel.statement import Statement
from ..kernel.terms import Term, Var, replace
from ..kernel.theorem import Theorem, cut, instantiate, named
from ..kernel.verdict import Proved
from ..language.setting import IS_ERM_RULE, POINT, SETTING_VARIABLES, on
from ..logic.facts import Facts, Prove
from ..logic.matching import Terms, candidates
from .definitions import written_out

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
    owed: Term | None = None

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
        owed = [replace(assumption, values) for assumption in statement.assumptions]
        search = _Fitting(self, unknowns, terms, facts, prove)
        found = list(islice(search.fit(general, owed, list(unknowns), ()), _MAX_INSTANCES))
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

    def fit(self, general: Theorem, owed: list[Term], unknowns: list[Var], paid: Facts) -> Iterator[Theorem]:
        check_time()
        for assumption in owed:
            if assumption.free.isdisjoint(unknowns):
                if (proof := self.prove(assumption, self.facts)) is None:
                    self.lemma.owed = assumption if self.lemma.owed is None else self.lemma.owed
                    return
                paid += (proof,)
        if not unknowns:
            yield cut(general, *paid)
            return
        owed = [assumption for assumption in owed if not assumption.free.isdisjoint(unknowns)]
        variable, rest = unknowns[0], unknowns[1:]
        usual = [self.namesakes[variable]] if self.namesakes[variable] in self.terms else []
        shape = general.formula if variable in general.formula.free else implies(conj(*owed), general.formula)
        values = candidates(variable, rest, conj(shape, written_out(shape)[0]), self.terms, usual)
        is_idle = variable not in general.formula.free
        for value in dict.fromkeys((*usual, *values)) if is_idle else values:
            self.tries += 1
            if self.tries > _MAX_TRIES:
                return
            still_owed = [replace(assumption, {variable: value}) for assumption in owed]
            fitted = self.fit(instantiate(general, {variable: value}), still_owed, rest, paid)
            if not is_idle:
                yield from fitted
            elif (theorem := next(fitted, None)) is not None:
                # The conclusion is the same at any other value.
                yield theorem
                return
