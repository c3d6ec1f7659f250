"""An event about all numbers, or all functions, cannot be evaluated. Two instances of it bound its chance."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ...kernel.axioms.logic import instance
from ...kernel.build import conj, conjuncts, disj, fresh, implies, open_function
from ...kernel.smt import conclude
from ...kernel.sorts import REAL
from ...kernel.statement import Statement
from ...kernel.terms import Lam, Op, Term, Var, op
from ...kernel.theorem import Theorem, detach, discharge, generalize
from ...language.model.kinds import function_of
from ..counterexamples.models.plans import is_unbounded
from ..facts import assuming, sure
from ..foundation.events import inclusion
from ..shapes import is_op

_COUNT = 2


class Instances(NamedTuple):
    """Where the `statement` fails, so does the one that it was made from."""

    statement: Statement
    name: str  # of the variable that was set
    events: tuple[Term, Term, Term]  # a distribution, an event, and one that follows from it
    laws: tuple[Theorem, ...]
    outcome: Var

    def comparison(self) -> Theorem:
        law, narrow, wide = self.events
        can_occur = op("carrier", law, self.outcome)
        follows = sure(
            conclude(implies(narrow(self.outcome), wide(self.outcome)), assuming(self.laws, can_occur))
        )
        return detach(inclusion(*self.events), generalize(discharge(follows, can_occur), self.outcome))


def at_instances(statement: Statement) -> Instances | None:
    match statement.conclusion:
        case Op("ge" | "gt" | "le" | "lt" as relation, (Op("prob", (law, Lam() as event)), bound)):
            quantifier = "forall" if relation[0] == "g" else "exists"
        case _:
            return None
    outcome, whole = open_function(event, *statement.parts)
    if not _cannot_be_listed(whole, quantifier):
        return None
    taken, laws, cases = [*statement.parts, outcome], list[Theorem](), list[Term]()
    for number in range(1, _COUNT + 1):
        case = whole
        while _cannot_be_listed(case, quantifier):
            x = open_function(case.children[0])[0]
            taken.append(x := fresh(f"{x.name}{number}", x.type, *taken))
            laws.append(instance(case, x))
            case = case.children[0](x)
        cases.append(case)
    guards = [part for case in cases for part in _guards(case, quantifier) if outcome not in part.free]
    weaker = function_of(outcome, (conj if quantifier == "forall" else disj)(*cases), event.hint)
    found = Statement((*statement.assumptions, *guards), op(relation, op("prob", law, weaker), bound))
    events = (law, event, weaker) if quantifier == "forall" else (law, weaker, event)
    return Instances(found, open_function(whole.children[0])[0].name, events, tuple(laws), outcome)


def _cannot_be_listed(formula: Term, quantifier: str) -> bool:
    if not is_op(formula, quantifier):
        return False
    return is_unbounded(formula) or formula.args[0].type.args[0].args[1:] == (REAL,)


def _guards(case: Term, quantifier: str) -> Iterator[Term]:
    if quantifier == "exists":
        yield from conjuncts(case)
    while is_op(case, "implies") and quantifier == "forall":
        yield from conjuncts(case.args[0])
        case = case.args[1]
