"""The probabilities that a step speaks of, and what the rules that it names say about them."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable

from ...kernel.build import COMPARISONS, FALSE, TRUE, ge, le, open_function, rational
from ...kernel.terms import Op, Term, Var, lam, op
from ...kernel.theorem import Theorem, assume
from ...runtime.budget import check_time
from ..foundation.events import complement, union_bound, union_bound_over_set
from ..solver import conclude_after_precheck
from ..sums.linear_forms import polarities
from ..sums.set_shapes import guard_and_rest, set_of
from .comparing import Comparer
from .events import alternatives, negation, probabilities, reduced
from .generality import is_general

# Whether the step would gain from an upper or from a lower bound on a probability.
UPPER, LOWER = -1, 1
OPEN_SIDE = Var("?")
_MAX_PAIRS = 24


class Pool:
    def __init__(self, goal: Term, rules: Collection[str], comparer: Comparer) -> None:
        self._goal, self._rules, self._comparer = goal, rules, comparer
        self._known = {fact.formula for fact in comparer.facts}
        # Each probability and its side, with the one that it came from. Those two are not compared again.
        self._bounds_wanted: dict[tuple[Op, int], Term] = {}
        self._offered: set[tuple[Op, int]] = set()
        self._unions: set[Op] = set()
        self._stated: list[Term] = []
        self.lemmas: list[Theorem] = []
        self._gather(polarities(goal))

    @property
    def probabilities(self) -> list[Op]:
        return list(dict.fromkeys(prob for prob, _ in self._bounds_wanted))

    @property
    def wanted_above(self) -> list[Op]:
        """Those that no fact bounds, and on which an upper bound would help."""
        return [
            prob for prob, side in self._bounds_wanted if side == UPPER and (prob, side) not in self._offered
        ]

    def offer(self, facts: Iterable[Term]) -> None:
        """Take in the probabilities that the facts bound."""
        before = set(self._bounds_wanted)
        self._stated += filter(probabilities, facts)
        self._gather(part for fact in self._stated for part in polarities(fact, -1))
        self._offered |= self._bounds_wanted.keys() - before

    def _gather(self, parts: Iterable[tuple[Term, int]]) -> None:
        summed: dict[Term, list[Term]] = {}
        for term, side in dict.fromkeys(parts):
            if isinstance(term, Op) and term.name == "prob":
                self._want_bound(term, side, term)
                if side == LOWER:
                    summed.setdefault(term.args[0], []).append(term.args[1])
            elif isinstance(term, Op) and term.name == "sum" and side == LOWER:
                self._unite_sum(term)
        for distribution, events in summed.items():
            if len(events) > 1 and "union_bound" in self._rules:
                self._adopt(union_bound(distribution, tuple(events)))

    def _adopt(self, union: Theorem) -> None:
        self.lemmas.append(union)
        prob = probabilities(union.formula)[0]
        self._unions.add(prob)
        self._want_bound(prob, LOWER, prob)

    def _unite_sum(self, total: Op) -> None:
        x, summand = open_function(total.args[1], total)
        for prob in probabilities(summand) if "union_bound" in self._rules else ():
            if x not in prob.args[0].free:
                self._adopt(union_bound_over_set(prob.args[0], total.args[0], lam(x, prob.args[1])))

    def _want_bound(self, prob: Term, side: int, origin: Term, may_negate: bool = True) -> None:
        if not isinstance(prob, Op) or (prob, side) in self._bounds_wanted:
            return
        self._bounds_wanted[prob, side] = origin
        distribution, event = prob.args
        outcome, body = open_function(event, prob, *self._known)
        simpler = reduced(body, self._known)
        if simpler in (TRUE, FALSE):
            self._keep(self._comparer.settled(distribution, event, simpler == TRUE))
        elif simpler != body:
            self._exchange(prob, lam(outcome, simpler), side)
            self._want_bound(op("prob", distribution, lam(outcome, simpler)), side, origin, may_negate)
        else:
            if "complement" in self._rules and may_negate:
                rule, opposite = complement(distribution, event), lam(outcome, negation(body))
                self.lemmas.append(rule)
                self._exchange(probabilities(rule.formula)[1], opposite, -side)
                self._want_bound(op("prob", distribution, opposite), -side, origin, may_negate=False)
            if "union_bound" in self._rules and side == UPPER:
                self._divide(prob, origin)

    def _divide(self, prob: Op, origin: Term) -> None:
        distribution, event = prob.args
        outcome, body = open_function(event, prob)
        options = alternatives(body)
        if len(options) > 1:
            events = tuple(lam(outcome, option) for option in options)
            rule = union_bound(distribution, events)
            for part in events:
                self._want_bound(op("prob", distribution, part), UPPER, origin)
        elif isinstance(options[0], Op) and options[0].name == "exists":
            x, inner = open_function(options[0].args[0], prob, outcome)
            guard, rest = guard_and_rest(inner)
            if outcome in guard.free:
                return
            rule = union_bound_over_set(distribution, set_of(x, guard), lam(x, lam(outcome, rest)))
        else:
            return
        self.lemmas.append(rule)
        self._exchange(prob, probabilities(rule.formula)[0].args[1], UPPER)

    def _exchange(self, prob: Op, same: Term, side: int) -> None:
        distribution, event = prob.args
        if event != same:
            pair = (event, same) if side == UPPER else (same, event)
            self._keep(self._comparer.included(distribution, *pair))

    def _keep(self, theorem: Theorem | None) -> None:
        if theorem is not None:
            self.lemmas.append(theorem)

    def bound_tails(self, bounds: Callable[[Term], Iterable[Theorem]]) -> None:
        """`bounds` is asked for each `Pr[…] <= ?` and `Pr[…] >= ?` that would help."""
        match self._goal:
            case Op("eq", (Op("prob", (distribution, event)), value)) if rational(value) in (0, 1):
                if self._rules:
                    self._keep(self._comparer.settled(distribution, event, rational(value) == 1))
        for (prob, side), origin in list(self._bounds_wanted.items()):
            check_time()
            wanted = (le if side == UPPER else ge)(prob, OPEN_SIDE)
            for theorem in () if (prob, side) in self._offered else bounds(wanted):
                self.lemmas.append(theorem)
                match theorem.formula:
                    case Op("eq", (_, value)):  # the probability in terms of others
                        for other in probabilities(value):
                            self._want_bound(other, side, origin)

    def compare(self) -> None:
        """Hold each probability that should be small against each that should be large."""
        pairs = [
            (small, large)
            for (small, side), origin in self._bounds_wanted.items()
            for (large, other_side), other_origin in self._bounds_wanted.items()
            if (side, other_side) == (UPPER, LOWER)
            and origin != other_origin
            and small != large
            and small.args[0] == large.args[0]
        ]
        pairs = [pair for pair in pairs if self._comparer.may_include or not self._is_idle(*pair)]
        pairs.sort(key=self._rank)
        tested = -1
        for small, large in pairs[:_MAX_PAIRS]:
            # Between general events a comparison that fails is costly, so stop as early as possible.
            if tested != len(self.lemmas) and is_general(small, ()) and self._is_enough():
                return
            tested = len(self.lemmas)
            self._keep(self._comparer.at_most(*small.args, large.args[1]))

    def _offers(self, small: Op, large: Op) -> int:
        return ((small, UPPER) in self._offered) + ((large, LOWER) in self._offered)

    def _rank(self, pair: tuple[Op, Op]) -> tuple[int, bool]:
        """The step's own events first, and a union before its parts."""
        return self._offers(*pair), pair[1] not in self._unions

    def _is_idle(self, small: Op, large: Op) -> bool:
        """Whether events that look inside things are unlikely to be one event in two forms."""
        if not is_general(small, ()):
            return False
        if self._offers(small, large) and small.free != large.free:
            return True
        # A probability that a fact bounds, or that cancels out, needs no second form.
        accounted = set(probabilities(*self._stated))
        if isinstance(goal := self._goal, Op) and goal.name in COMPARISONS:
            accounted |= set(probabilities(goal.args[0])) & set(probabilities(goal.args[1]))
        return small in accounted and large in accounted

    def _is_enough(self) -> bool:
        """Whether the goal follows already. Only a trial: the caller has the facts as theorems."""
        premises = (*self._comparer.facts, *map(assume, self._stated), *self.lemmas)
        return conclude_after_precheck(self._goal, premises) is not None

    def settle(self) -> None:
        """Look for events that never or always happen."""
        for prob, side in () if self._is_enough() else self._bounds_wanted:
            if (prob, side) not in self._offered:
                self._keep(self._comparer.settled(prob.args[0], prob.args[1], side == LOWER))
