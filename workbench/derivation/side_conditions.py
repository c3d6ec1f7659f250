"""Finding the side conditions that a derivation needs. Samples suggest them; the kernel checks the result."""

from __future__ import annotations

from collections.abc import Sequence

from ..kernel import build
from ..kernel.evaluate import decide
from ..kernel.statement import obligations_of
from ..kernel.terms import Num, Op, Term, Var, op, replace, subterms
from ..kernel.worlds import World
from ..language.operators import CONVERSE, OPPOSITE
from ..runtime.budget import check_time
from ..search.counterexamples.drawing_points import Sampler
from ..search.counterexamples.space import Space
from .question import Question

# By custom these lie between 0 and 1, and a bound says nothing once they reach 1.
SMALL_NAMES = ("eps", "delta")
_DRAWS = 60
_SCALES = (0, 2, 6, 300)


class Stuck(Exception):
    """The solver has no next step. The message says why."""


def opposite(inequality: Op) -> Op:
    return Op(OPPOSITE[inequality.name], inequality.args)


def is_plain(condition: Term) -> bool:
    """Whether it compares a variable with a number, and so is defined everywhere."""
    return len(condition.free) == 1 and all(
        isinstance(side, Var) or build.rational(side) is not None for side in condition.children
    )


def seems_to_follow(goal: Term, premises: Sequence[Term], draws: int = _DRAWS) -> bool:
    """Whether some sampled points meet the premises, and the goal holds at all of those."""
    check_time()
    # The prover knows little of sums, so what is needed of one has to be said.
    sums = [t for t in subterms(goal, under_binders=False) if isinstance(t, Op) and t.name == "sum"]
    opaque = {term: Var(f"sum {index}") for index, term in enumerate(sums)}
    if opaque:
        goal, *premises = (replace(formula, opaque) for formula in (goal, *premises))
    related, names = set[Term](), set(goal.free)
    while more := [p for p in premises if p not in related and not names.isdisjoint(p.free)]:
        related.update(more)
        names.update(*(premise.free for premise in more))
    space = Space([*(premise for premise in premises if premise in related), build.negate(goal)])
    sampler, met = Sampler(space, irrational=False), False
    for draw in range(draws if space.variables else 1):
        trial = space.attempt(sampler.draw(largest_scale=_SCALES[draw % len(_SCALES)]))
        if trial.succeeds:
            return False
        met = met or (trial.shortfall == 0 and trial.margin > -float("inf"))
    return met


def seems_possible(formulas: Sequence[Term]) -> bool:
    space = Space([*formulas, build.TRUE])
    sampler = Sampler(space, irrational=False)
    return any(
        space.attempt(sampler.draw(_SCALES[draw % len(_SCALES)])).succeeds for draw in range(5 * _DRAWS)
    )


class Conditions:
    def __init__(self, question: Question) -> None:
        self.assumptions = [part for formula in question.assumptions for part in build.conjuncts(formula)]
        self.found: list[Term] = []
        self._unknown, self._values = question.unknown, question.values

    def around(self, assumptions: Sequence[Term]) -> list[Term]:
        """With the conditions, in an order in which each is defined where those before it hold."""
        plain = [condition for condition in self.found if is_plain(condition)]
        return [*plain, *assumptions, *(condition for condition in self.found if condition not in plain)]

    def holds(self, goal: Term, *extra: Term) -> bool:
        known = [*self.assumptions, *self.found, *extra]
        # More care where a choice of conditions hangs on the answer.
        return goal in known or seems_to_follow(goal, known, 4 * _DRAWS if extra else _DRAWS)

    def is_small(self, term: Term) -> bool:
        """Whether it lies in (0, 1], by what is known or by custom. This only chooses how to write a log."""
        names = [name for name in build.variables([term]) if name.name in SMALL_NAMES]
        custom = [build.conj(build.gt(name, 0), build.lt(name, 1)) for name in names]
        small = build.conj(build.gt(term, 0), build.le(term, 1))
        return self.holds(small) or (bool(custom) and self.holds(small, *custom))

    def need(self, relation: str, term: Term) -> None:
        """Make `term` positive (gt) or non-negative (ge)."""
        self.need_one_of(op(relation, term, 0))

    def sign(self, term: Term) -> int:
        """Make `term` keep one sign, and say which."""
        return -1 if self.need_one_of(build.gt(term, 0), build.lt(term, 0)) else 1

    def need_one_of(self, *goals: Term) -> int:
        """Add what makes one of the goals hold, and give its index. The weakest conditions come first."""
        for index, goal in enumerate(goals):
            if self.holds(goal):
                return index
        match goals[0]:
            case Op("gt" | "ge", (Op("sub", (a, b)), Num(zero))) if not zero and is_plain(build.gt(a, b)):
                if self.allows(goals[0]):
                    self._require(goals[0])
                    return 0
        names = build.variables(goals)
        usual = [build.gt(name, 0) for name in names]
        narrower = [
            build.lt(v, 1) if v.name in SMALL_NAMES else build.ge(v, 1) for v in names if v != self._unknown
        ]
        narrower = [c for c in narrower if decide(replace(c, self._values), World()) is not False]
        for pool in (usual, narrower + usual):
            pool = [c for c in pool if not self.holds(c) and self.allows(c)]
            for index, goal in enumerate(goals):
                if pool and not is_plain(goal) and self.holds(goal, *pool):
                    for condition in list(pool):
                        if self.holds(goal, *(other for other in pool if other != condition)):
                            pool.remove(condition)
                    for condition in pool:
                        self._add(condition)
                    return index
        for index, goal in enumerate(goals):
            if self.allows(goal):
                self._require(goal)
                return index
        raise Stuck("the next step needs a condition that cannot hold")

    def define(self, formula: Term) -> None:
        """Add what makes every part of the formula defined."""
        for obligation in obligations_of(formula, ()):
            goal = obligation.statement.conclusion
            if not goal.free or obligation.statement.assumptions or self.holds(goal):
                continue
            match goal:
                case Op("ne", (divisor, _)):
                    positive, negative = build.gt(divisor, 0), build.lt(divisor, 0)
                    if not self.allows(positive, formula) and self.allows(negative, formula):
                        self.need_one_of(negative)
                    else:
                        self.sign(divisor)
                case Op("or", (positive_base, *_)):
                    self.need_one_of(positive_base)
                case Op("gt" | "ge"):
                    self.need_one_of(goal)
                case _:
                    self.found += [part for part in build.conjuncts(goal) if not self.holds(part)]

    def allows(self, *conditions: Term) -> bool:
        return seems_possible([*self.assumptions, *self.found, *conditions])

    def _require(self, goal: Term) -> None:
        """Add the goal itself, said as simply as it can be."""
        match goal:
            case Op("gt" | "ge" as relation, (Op("mul" | "div", (a, b)), Num(zero))) if not zero and a.free:
                self.need(relation, a if self.sign(b) > 0 else -a)
            case Op("gt" | "ge" as relation, (Op("sub", (a, b)), Num(zero))) if not zero:
                self._add(op(relation, a, b) if a.free else op(CONVERSE[relation], b, a))
            case _:
                self._add(goal)

    def _add(self, condition: Term) -> None:
        if is_plain(condition):
            weaker = [c for c in self.found if c.free == condition.free and is_plain(c)]
            self.found = [c for c in self.found if not (c in weaker and seems_to_follow(c, [condition]))]
        self.found.append(condition)
