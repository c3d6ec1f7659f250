"""The work that one search may do, counted so that it ends alike on every run."""

from __future__ import annotations

from typing import Self

from ...kernel import smt
from ...kernel.terms import Term
from ...kernel.theorem import Theorem
from ...runtime import budget

# Some fifty times what a step of the solver takes: only a call that has run away meets the clock.
_SECONDS_PER_STEP = 1e-5


class Exhausted(Exception):
    """The search has used up its allowance."""


class Effort:
    """`units` are roughly milliseconds. `solver_limit` bounds one call of the solver."""

    def __init__(self, units: int, solver_limit: int, rounds: int, parent: Effort | None = None) -> None:
        self.units, self.solver_limit, self.rounds = units, solver_limit, rounds
        self._parent = parent
        self._workspace: smt.Workspace = smt.Workspace() if parent is None else parent._workspace

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._workspace.clear()

    def share(self, fraction: float) -> Effort:
        """An allowance for one attempt, which is charged to this one too."""
        return Effort(int(self.units * fraction), self.solver_limit, self.rounds, self)

    def spend(self, units: int) -> None:
        budget.check_time()
        if self.units <= 0:
            raise Exhausted
        payer: Effort | None = self
        while payer is not None:
            payer.units -= units
            payer = payer._parent

    def solve(self, formula: Term, theory: smt.Theory) -> Theorem | smt.Model | None:
        self.spend(2 + formula.size // 100)
        seconds = min(self.solver_limit * _SECONDS_PER_STEP, budget.seconds_left())
        outcome = smt.attempt(formula, (), theory, self.solver_limit, seconds, self._workspace)
        if outcome is None:
            self.spend(self.solver_limit // 1000)
        return outcome
