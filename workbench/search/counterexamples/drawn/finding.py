"""Going through the plans until the kernel confirms a counterexample."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from ....kernel.arithmetic import Undecided
from ....kernel.terms import Term
from ....kernel.theorem import Theorem
from ....kernel.verdict import Refuted, refute_at
from ....kernel.worlds import World
from ....runtime.budget import Budget
from ...facts import Facts
from ..confirming import Confirmer
from ..estimates import Unsupported
from ..proposals import Effort
from ..worlds.array_estimates import Array
from .arrays import OVERHEAD, NeedsOrder, TooLarge
from .breeding import Breeder
from .problem import Plan, Problem
from .staging import Stage
from .unknowns import Unknowns

ProveIn = Callable[[World, Term, Facts], Theorem | None]


class _Limits(NamedTuple):
    work: int  # in array entries
    first_looks: float  # their part of it. The rest goes to the plans that came nearest.
    share: int  # for a first look at one plan
    labour: int  # the most entries for one candidate, which the kernel must go through too
    rounds: int
    refusals: int
    proofs: int


_LIMITS = {
    "quick": _Limits(12_000_000, 1, 600_000, 20_000, 1, 2, 2),
    "medium": _Limits(75_000_000, 0.75, 1_500_000, 50_000, 3, 4, 3),
    "full": _Limits(280_000_000, 0.7, 4_000_000, 150_000, 7, 8, 6),
}
_MOST_CANDIDATES, _FEWEST_CANDIDATES = 300, 12
_TIDYING_WORK = 20_000_000
_LABOUR_COST = 1000  # what the kernel takes for one entry
_PLAN_COST = 200 * OVERHEAD


@dataclass
class _Herd:
    unknowns: Unknowns
    breeder: Breeder
    labour: int
    numbers: Array
    scores: Array


def find_stage(
    problem: Problem, effort: Effort, prove: ProveIn, to_show: bool
) -> tuple[Refuted, Stage] | None:
    """`prove` gets what cannot be evaluated. Raises `Unsupported` if no plan could be tried."""
    with np.errstate(all="ignore"):
        return _Finder(problem, effort, prove, to_show).find()


class _Finder:
    def __init__(self, problem: Problem, effort: Effort, prove: ProveIn, to_show: bool) -> None:
        self._problem, self._prove, self._to_show = problem, prove, to_show
        self._limits = limits = _LIMITS[effort]
        self._budget, self._seed = Budget(limits.work), list(_LIMITS).index(effort) * 1000
        self._refusals, self._proofs = limits.refusals, limits.proofs
        self._too_large: list[Plan] = []
        self._unproved: set[int] = set()  # the forms of functions that the prover has failed on

    def _may_go_on(self, reserve: float = 0) -> bool:
        return self._budget.left > reserve * self._limits.work and self._refusals > 0 and self._proofs > 0

    def find(self) -> tuple[Refuted, Stage] | None:
        herds, unsupported = [], 0
        for plan in self._problem.plans():
            if not self._may_go_on(1 - self._limits.first_looks):
                break
            if plan.form in self._unproved or any(map(plan.includes, self._too_large)):
                continue
            try:
                herd = self._herd(plan)
                if (found := self._breed(herd, self._limits.rounds)) is not None:
                    return found
                herds.append(herd)
            except TooLarge:
                self._too_large.append(plan)
            except (Unsupported, NeedsOrder):
                if (unsupported := unsupported + 1) > 3 and not herds:
                    raise Unsupported from None
        herds = [herd for herd in herds if herd.scores.max() <= 0 and len(herd.numbers)]
        while herds and self._may_go_on():
            herds = sorted(herds, key=lambda herd: -herd.scores.max())[: min(6, max(1, len(herds) - 1))]
            for herd in filter(lambda _: self._may_go_on(), herds):
                with suppress(Unsupported, NeedsOrder, TooLarge):
                    if (found := self._breed(herd, 2 * self._limits.rounds)) is not None:
                        return found
            herds = [herd for herd in herds if herd.scores.max() <= 0] * (len(herds) > 1)
        return None

    def _herd(self, plan: Plan) -> _Herd:
        try:
            return self._herd_of(plan, False)
        except NeedsOrder:
            return self._herd_of(plan, True)

    def _herd_of(self, plan: Plan, is_ordered: bool) -> _Herd:
        """One candidate tells what each costs."""
        self._budget.charge(_PLAN_COST)
        self._seed += 1
        unknowns = Unknowns(self._problem, plan, is_ordered, self._limits.labour)
        breeder = Breeder(unknowns, self._budget, self._seed)
        arrays = unknowns.arrays(breeder.within_ranges(breeder.fresh(1)))
        try:
            for part in (unknowns.aim, *unknowns.given):
                arrays.margin(part)
        finally:
            self._budget.charge(arrays.work)
        if arrays.entries > self._limits.labour:
            raise TooLarge
        count = self._limits.share // ((3 + self._limits.rounds) * (arrays.entries + 10 * unknowns.count + 1))
        count = min(max(count, _FEWEST_CANDIDATES), _MOST_CANDIDATES) if unknowns.count else 1
        numbers = breeder.repaired(breeder.fresh(3 * count))
        scores = breeder.scores(numbers)
        kept = np.argsort(-scores, kind="stable")[:count]
        return _Herd(unknowns, breeder, arrays.entries, numbers[:, kept], scores[kept])

    def _breed(self, herd: _Herd, rounds: int) -> tuple[Refuted, Stage] | None:
        for _ in range(rounds if len(herd.numbers) else 0):
            if herd.scores.max() > 0 or self._budget.left < 0:
                break
            herd.numbers, herd.scores = herd.breeder.improved(herd.numbers, herd.scores)
        if herd.scores.max() <= 0:
            return None
        found, count = herd.numbers[:, herd.scores > 0], len(herd.scores)
        rounds = min(30 if self._to_show else 4, _TIDYING_WORK // (count * (herd.labour + 1)))
        spare = Breeder(herd.unknowns, Budget(), self._seed)
        # The roundest may fail by no more than rounding does.
        for candidate in (spare.tidied(found, count, rounds), herd.numbers[:, herd.scores.argmax()]):
            with suppress(Unsupported, Undecided):
                stage = Stage(herd.unknowns, candidate)
                if (refuted := self._confirmed(stage)) is not None:
                    return refuted, stage
            self._budget.charge(_LABOUR_COST * herd.labour)
            if herd.unknowns.plan.form in self._unproved:
                break
        self._refusals -= 1
        return None

    def _confirmed(self, stage: Stage) -> Refuted | None:
        problem, prove = self._problem, partial(self._prove, stage.world)
        if problem.is_evaluated and (refuted := refute_at(problem.original, stage.terms, stage.world)):
            return refuted
        confirm = Confirmer(problem.statement, problem.opened, self._proofs, prove)
        refuted = confirm(stage.terms, stage.world)
        if confirm.proofs < self._proofs and problem.has_forms:
            self._unproved.add(stage.plan.form)
        self._proofs = confirm.proofs
        return refuted
