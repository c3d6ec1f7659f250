"""Where evidence is held against the statement as it was written. No other place gives these verdicts."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from .axioms.extremes import has_lower_bound
from .build import FALSE, conj, forall, implies, inhabited, variables
from .evaluate import decide
from .sorts import KernelError
from .statement import Obligation, Statement, obligations
from .terms import Lam, Num, Op, Term, Var, op, replace
from .theorem import Theorem, _infer, assume, cut
from .worlds import World

_V = TypeVar("_V")


@dataclass(frozen=True, init=False)
class Proved:
    """The statement is defined and true: outright, or if what the theorem cites is true."""

    statement: Statement
    theorem: Theorem  # its hypotheses are exactly the statement's assumptions

    def __init__(self) -> None:
        raise KernelError("only `accept` says that a statement is proved")

    @property
    def verdict(self) -> str:
        return "conditional" if self.theorem.cites else "proved"


@dataclass(frozen=True, init=False)
class Refuted:
    """The statement fails when `terms` are put for their variables and the rest are read in `world`."""

    statement: Statement
    terms: Mapping[Var, Term]
    world: World
    theorem: Theorem | None  # None where evaluation settled it

    def __init__(self) -> None:
        raise KernelError("only the `refute` functions say that a statement is refuted")


def _issue(cls: type[_V], **fields: Any) -> _V:
    verdict = object.__new__(cls)
    vars(verdict).update(fields)
    return verdict


def accept(statement: Statement, proof: Theorem, definedness: Sequence[Theorem]) -> Proved:
    if not statement.is_shown_by(proof):
        raise KernelError("the proof shows something other than the statement")
    for duty in obligations(statement):
        if not any(duty.statement.is_shown_by(theorem) for theorem in definedness):
            raise KernelError("a part of the statement is not shown to be defined")
    if proof.formula is not statement.conclusion:  # a replay needs the bound names that the obligations have
        proof = cut(assume(statement.conclusion), proof)
    origin = ("accept", (statement.assumptions, proof, tuple(definedness)))
    theorem = _infer(origin, proof.formula, [proof, *definedness], hypotheses=statement.assumptions)
    return _issue(Proved, statement=statement, theorem=theorem)


def failure_at(statement: Statement, terms: Mapping[Var, Term]) -> Term:
    if not all(isinstance(variable, Var) for variable in terms):
        raise KernelError("a counterexample sets variables only")
    return replace(statement.failure, terms)


def refute_at(statement: Statement, terms: Mapping[Var, Term], world: World | None = None) -> Refuted | None:
    """Refute by rigorous evaluation. None unless the assumptions surely hold and the conclusion fails."""
    world = world or World()
    if decide(failure_at(statement, terms), world) is not True:
        return None
    return _issue(Refuted, statement=statement, terms=dict(terms), world=world, theorem=None)


def refute_by(
    statement: Statement, terms: Mapping[Var, Term], theorem: Theorem, world: World | None = None
) -> Refuted:
    """Refute by a proof of `failure_at` from hypotheses that are found true in the world.

    The proof covers what cannot be evaluated, such as a quantifier over all numbers.
    """
    world = world or World()
    if theorem.formula != failure_at(statement, terms) or theorem.cites:
        raise KernelError("the theorem does not show that the statement fails there")
    if decide(conj(*theorem.hypotheses), world) is not True:
        raise KernelError("a hypothesis of the theorem is not found true in the world")
    return _issue(Refuted, statement=statement, terms=dict(terms), world=world, theorem=theorem)


def holds_at(duty: Obligation, refuted: Refuted) -> bool | None:
    """Whether a part of the statement is defined at the counterexample; None if that cannot be told."""
    match duty.statement.conclusion, duty.term:
        case Op("integrable", (law, function)), _:
            # Only a distribution with finitely many outcomes has a value, and under it every mean exists.
            suffices = op("integrable", law, Lam(function.type.args[0], Num(0), "z"))
        case needed, Op("inf", args) if needed == conj(inhabited(args[0]), has_lower_bound(*args)):
            suffices = conj(inhabited(args[0]), op("finite", args[0]))
        case _:
            suffices = FALSE
    free = refuted.statement.failure.free - duty.bound  # a bound name may be free elsewhere
    if suffices.free <= free and decide(replace(suffices, refuted.terms), refuted.world):
        return True
    guards, condition = list(duty.statement.assumptions), duty.statement.conclusion
    for x in reversed([x for x in variables(duty.statement.parts) if x not in free]):
        own, guards = [g for g in guards if x in g.free], [g for g in guards if x not in g.free]
        condition = forall(x, implies(conj(*own), condition))
    return decide(replace(implies(conj(*guards), condition), refuted.terms), refuted.world)
