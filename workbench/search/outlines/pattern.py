"""Proofs of the usual pattern: complement, inclusion, union bound, tail bound, arithmetic."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice, product

from ...kernel.build import conj, eq, ge, le, rational
from ...kernel.terms import Op, Term, Var, op, replace, subterms
from ...language.model.claims import Chain, Link, Step
from ...language.model.setting import SAMPLING, H
from ...language.operators import CONVERSE, ORDERS
from ..frames import Frame
from ..probability.events import negation, probabilities
from ..probability.probability_pool import UPPER
from ..sums.linear_forms import polarities
from .covers import Words
from .proof_text import Writer
from .routes import Route, Router
from .trials import Trials, fails_in_numbers

_MAX_CANDIDATES = 12


class _Gap(Exception):
    """A hop of a route is not established."""


@dataclass(frozen=True)
class _Estimate:
    """A bound on a probability. One from below goes by the route of the opposite event."""

    prob: Term
    route: Route
    is_upper: bool

    @property
    def bound(self) -> Term:
        return self.route.bound if self.is_upper else 1 - self.route.bound

    @property
    def capped(self) -> Term:
        return op("min", 1, self.bound) if self.is_upper else op("max", 0, self.bound)


@dataclass
class Pattern:
    trials: Trials
    writer: Writer
    words: Words
    frame: Frame

    def _is_known(self, formula: Term) -> bool:
        return self.trials.attempt(self.words.for_the_loss(formula), (), self.frame, quick=True) is not None

    def _estimates(self, prob: Term, side: int, margins: Sequence[Term] = ()) -> Iterator[_Estimate]:
        event = self.words.for_errors(prob.children[1](self.words.sample))
        event, router = event if side == UPPER else negation(event), Router(self.words, self._is_known)
        for route in chain(router.routes(event), router.by_uniform_deviation(event, margins)):
            yield _Estimate(prob, route.with_each(self.words.for_the_loss), side == UPPER)

    def bounded(self, prob: Term, side: int) -> tuple[Term, list[Step]] | None:
        """The first bound from this side that can be established, with its proof."""
        for estimate in islice(self._estimates(prob, side), _MAX_CANDIDATES):
            steps: list[Step] = []
            with suppress(_Gap):
                links = self._estimated(estimate, steps)
                return estimate.bound, [*steps, Chain(tuple(links))]
        return None

    def prove(self, goal: Term, too_weak: list[Term]) -> list[Step] | None:
        """`too_weak` gains the comparisons that a route would have needed, and that are false."""
        own = [prob for prob in probabilities(goal) if prob.args[0] == self.words(SAMPLING)]
        bounded = [(term, side) for term, side in dict.fromkeys(polarities(goal)) if term in own]
        if not bounded or len(bounded) > len(own):
            return None
        margins = self._margins(goal)
        options = (self._estimates(*wanted, margins) for wanted in bounded)
        candidates = list(islice(product(*options), _MAX_CANDIDATES))
        # The arithmetic comes first: it is cheap, and most candidates fail there.
        for capped, estimates in product((False, True), candidates):
            arithmetic = replace(goal, {e.prob: e.capped if capped else e.bound for e in estimates})
            if capped and replace(goal, {e.prob: e.bound for e in estimates}) not in too_weak:
                continue
            if fails_in_numbers(arithmetic, self.frame.context):
                too_weak += [] if capped else [arithmetic]
            elif self.trials.attempt(arithmetic, (), self.frame) is not None:
                taken = set(self.writer.taken)
                try:
                    return self._written(goal, estimates, arithmetic, capped)
                except _Gap:
                    self.writer.taken = taken
        return None

    def _margins(self, goal: Term) -> list[Term]:
        """What a bound with the size of the class in it squares, and the half of that."""
        parts = list(subterms(conj(goal, *self.frame.context), under_binders=False))
        if op("card", self.words(H)) not in parts:
            return []
        squares = (part.args for part in parts if isinstance(part, Op) and part.name == "pow")
        bases = [base for base, power in squares if isinstance(base, Var) and rational(power) == 2]
        return [margin for base in bases for margin in (base, base / 2)]

    def _written(
        self, goal: Term, estimates: Sequence[_Estimate], arithmetic: Term, capped: bool
    ) -> list[Step]:
        steps: list[Step] = []
        first = estimates[0]
        is_chain = len(estimates) == 1 and not capped and first.prob in goal.children
        if is_chain and isinstance(goal, Op) and goal.name in ORDERS:
            links = self._estimated(first, steps)
            is_left = goal.args[0] == first.prob
            last = arithmetic if is_left else op(CONVERSE[goal.name], *arithmetic.children[::-1])
            if last.children[0] != last.children[1]:
                links.append(self.writer.link(last))
            return [*steps, Chain(tuple(links))]
        names = [self._named(self._estimated(estimate, steps), steps, "bound") for estimate in estimates]
        names.append(self._named([self.writer.link(arithmetic)], steps, "arithmetic"))
        return [*steps, self.writer.step(goal, names)]

    def _named(self, links: Sequence[Link], steps: list[Step], stem: str) -> str:
        name = self.writer.name(stem)
        steps.append(Chain(tuple(links), name))
        return name

    def _estimated(self, estimate: _Estimate, steps: list[Step]) -> list[Link]:
        links = self._links(estimate.route, steps)
        if estimate.is_upper:
            return links
        rest = 1 - estimate.route.start
        return [
            self._checked(eq(estimate.prob, rest), ("complement",)),
            self.writer.link(ge(rest, estimate.bound), [self._named(links, steps, "tail")]),
        ]

    def _links(self, route: Route, steps: list[Step]) -> list[Link]:
        """The route as a chain. The bounds that it names are added to `steps`."""
        names = [self._named(self._links(part, steps), steps, "part") for part in route.parts]
        before = [route.start, *(hop.term for hop in route.hops)]
        links = []
        for left, hop in zip(before, route.hops, strict=False):
            adds_up = names and hop is route.hops[-1]
            formula = le(left, hop.term)
            links.append(self.writer.link(formula, names) if adds_up else self._checked(formula, hop.rules))
        return links

    def _checked(self, formula: Term, rules: Sequence[str]) -> Link:
        """The rules after the first are named only if the step needs them."""
        options = dict.fromkeys((tuple(rules[:1]), tuple(rules)))
        for quick, names in product((True, False), options):
            if self.trials.attempt(formula, names, self.frame, quick) is not None:
                return self.writer.link(formula, names)
        raise _Gap
