"""Chains that may lead from a probability down to a bound with no probability in it. None is checked here."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import islice, product
from operator import add

from ...kernel.build import as_listed_set, conjuncts, disj, ge, le, open_function, rational
from ...kernel.terms import Num, Op, Term, Var, lam, op, replace, subterms
from ...language.model.setting import ERM, M
from ..methods.tail_rules import deviations
from ..probability.events import alternatives
from ..sums.linear_forms import collected, linear_form, simplified
from ..sums.set_shapes import guard_and_rest, set_of
from .covers import Words, covers, least_value, training_errors

_MAX_COMBINATIONS = 6


@dataclass(frozen=True)
class Hop:
    """The term before is at most this one."""

    term: Term
    rules: tuple[str, ...] = ()


@dataclass(frozen=True)
class Route:
    start: Term
    hops: tuple[Hop, ...]
    parts: tuple[Route, ...] = ()  # the bounds that the last hop adds up

    @property
    def bound(self) -> Term:
        return self.hops[-1].term

    def with_each(self, change: Callable[[Term], Term]) -> Route:
        hops = tuple(Hop(change(hop.term), hop.rules) for hop in self.hops)
        return Route(change(self.start), hops, tuple(part.with_each(change) for part in self.parts))


@dataclass(frozen=True)
class Router:
    words: Words
    is_known: Callable[[Term], bool]

    def routes(self, event: Term) -> Iterator[Route]:
        options, is_trained = alternatives(event), self.words(ERM) in subterms(event)
        if not is_trained:
            yield from self._direct(event)
        for cover in covers(event, self.words):
            yield from self._within(event, cover)
        if is_trained and len(options) > 1:
            yield from self._of_either(event)
            # What covers one way to fail often covers the others too.
            usual = (next(covers(option, self.words), None) for option in options)
            for cover in dict.fromkeys(cover for cover in usual if cover is not None):
                yield from self._within(event, cover)

    def by_uniform_deviation(self, event: Term, margins: Sequence[Term]) -> Iterator[Route]:
        """For an event of no known form: little goes wrong while all errors are near their risks."""
        member = self.words.member(event)
        distance = op("abs", self.words.risk(member) - self.words.error(member))
        for margin, relation in product(margins, ("gt", "ge")):
            yield from self._within(event, self.words.some(member, op(relation, distance, margin)))

    def _within(self, event: Term, cover: Term) -> Iterator[Route]:
        for route in self._direct(cover):
            yield Route(self.words.prob(event), (Hop(route.start, ("inclusion",)), *route.hops), route.parts)

    def _direct(self, event: Term) -> Iterator[Route]:
        options = alternatives(event)
        if len(options) > 1:
            yield from self._of_either(event)
        elif isinstance(options[0], Op) and options[0].name == "exists":
            yield from self._of_some(event, options[0])
        else:
            yield from (Route(self.words.prob(event), hops) for hops in self._tails(event))

    def _of_either(self, event: Term) -> Iterator[Route]:
        options = alternatives(event)
        split = Hop(reduce(add, map(self.words.prob, options)), ("union_bound",))
        for parts in islice(product(*map(self.routes, options)), _MAX_COMBINATIONS):
            yield Route(self.words.prob(event), (split, Hop(_total([p.bound for p in parts]))), parts)

    def _of_some(self, event: Term, union: Op) -> Iterator[Route]:
        member, body = open_function(union.args[0], event)
        guard, rest = guard_and_rest(body)
        members, start = set_of(member, guard), self.words.prob(event)
        if (listed := as_listed_set(members)) is not None:
            yield from self._within(event, disj(*(replace(rest, {member: one}) for one in listed)))
            return
        split = Hop(op("sum", members, lam(member, self.words.prob(rest))), ("union_bound",))
        for hops in self._tails(rest):
            yield Route(start, (split, *(Hop(_summed(members, member, h.term), h.rules) for h in hops)))

    def _tails(self, event: Term) -> Iterator[tuple[Hop, ...]]:
        errors = training_errors(event)
        if len(errors) == 1:
            risk = self.words.risk(errors[0].children[1])
            yield from self._by_independence(event, errors[0], risk)
            yield from self._by_hoeffding(event, risk)
        yield from self._by_markov(event, errors)

    def _by_independence(self, event: Term, error: Term, risk: Term) -> Iterator[tuple[Hop, ...]]:
        if not any(_says_zero(part, error) for part in conjuncts(event)):
            return
        found = least_value(event, risk)
        level = risk if found is None else found[1]
        rules, decay = ("independence", "inclusion"), Hop(op("exp", -level * M))
        if found is None or self.is_known(le(level, 1)):
            power = Hop(op("pow", 1 - level, M), rules)
            yield from ((power, decay), (power,))
        else:
            # Above 1, a power of 1 - level bounds nothing.
            bad = op(found[0], risk, level)
            exact = Hop(op("ite", bad, op("pow", 1 - risk, M), 0), rules)
            yield exact, Hop(op("ite", bad, op("exp", -risk * M), 0)), decay

    def _by_hoeffding(self, event: Term, risk: Term) -> Iterator[tuple[Hop, ...]]:
        rules = ("hoeffding", "inclusion")
        options = [self._deviations(option, risk) for option in alternatives(event)]
        if not all(options):
            return
        are_cases = len(options) > 1 and all(len(conjuncts(option)) > 1 for option in alternatives(event))
        if are_cases and all(option == options[0] for option in options):
            # Cases that exclude each other cost no more than one of them.
            yield (Hop(_total([_hoeffding(t, self.words.width) for t in options[0]]), rules),)
        yield (Hop(_total([_hoeffding(t, self.words.width) for option in options for t in option]), rules),)

    def _deviations(self, event: Term, risk: Term) -> list[Term]:
        """Where the event itself limits the risk, the deviation is taken at that limit."""
        found = []
        for deviation in deviations(self.words.prob(event)):
            form = linear_form(deviation, [risk])
            for part in conjuncts(event) if form is not None and risk in form.weights else ():
                if self.words.sample not in part.free and (limit := _limit(part, risk)) is not None:
                    deviation = replace(deviation, {risk: limit})
            found.append(collected(deviation))
        return found

    def _by_markov(self, event: Term, errors: list[Term]) -> Iterator[tuple[Hop, ...]]:
        for error in errors:
            found = least_value(event, error)
            if found is None or self.words.sample in found[1].free:
                continue
            if self.is_known(op("gt", found[1], 0)):
                mean = self.words.risk(error.children[1])
                yield (Hop(mean / found[1], ("markov", "inclusion")),)


def _limit(condition: Term, risk: Term) -> Term | None:
    if not isinstance(condition, Op) or condition.name not in ("lt", "le", "gt", "ge", "eq"):
        return None
    turned = ge(*condition.args), le(*condition.args)
    return next((found[1] for side in turned if (found := least_value(side, risk)) is not None), None)


def _says_zero(formula: Term, error: Term) -> bool:
    if not isinstance(formula, Op) or formula.name not in ("eq", "le", "ge") or error not in formula.args:
        return False
    return any(rational(side) == 0 for side in formula.args)


def _hoeffding(deviation: Term, width: Term) -> Term:
    deviation = simplified("div", deviation, width)
    match deviation:
        case Op("div", (margin, divisor)) if rational(divisor) == 2:
            return op("exp", -M * op("pow", margin, 2) / 2)
    return op("exp", -Num(2) * M * op("pow", deviation, 2))


def _total(terms: list[Term]) -> Term:
    return reduce(
        add, (term if count == 1 else _times(Num(count), term) for term, count in Counter(terms).items())
    )


def _times(factor: Term, term: Term) -> Term:
    match term:
        case Op("mul", (Num() as number, rest)):
            return number * factor * rest
    return factor * term


def _summed(members: Term, member: Var, term: Term) -> Term:
    return op("sum", members, lam(member, term)) if member in term.free else _times(op("card", members), term)
