"""The search for a proof: the goal is taken apart, and each part is tried in a few ways in turn."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial

from ...kernel.build import TRUE, conjuncts, ge, le, open_function
from ...kernel.terms import Op, Term, lam, op, replace, subterms
from ...kernel.verdict import Proved
from ...language.model.claims import RULES, Chain, Claim, Fix, Have, Step, Suppose
from ...language.model.setting import BEST, ERM, IS_BEST, POINT, SAMPLING, Setting, has_probability
from ...language.printing.plain_text import to_text
from ...runtime.budget import OutOfTime, check_time, seconds_left, time_limit
from ..frames import Frame
from ..methods.means import RULES_OF_MEANS, is_beyond_the_sample
from ..probability.events import probabilities
from ..probability.probability_pool import UPPER
from ..shapes import is_op
from ..sums.linear_forms import polarities
from .covers import Words, covers
from .pattern import Pattern
from .proof_text import Writer
from .trials import Trials

_Way = Callable[[Term, Frame], list[Step] | None]
_ON_EVENTS = ("complement", "inclusion")


def means_of_erm(formula: Term, setting: Setting | None) -> list[tuple[Term, int]]:
    """Each expectation that speaks of `erm`, with the side from which it is to be bounded."""
    if setting is None:
        return []
    words = Words(setting)
    means = ((t, side) for t, side in dict.fromkeys(polarities(formula)) if is_op(t, "mean"))
    return [
        (mean, side)
        for mean, side in means
        if mean.args[0] == words(SAMPLING) and words(ERM) in subterms(mean.args[1](words.sample))
    ]


class Finder:
    def __init__(self, claim: Claim, earlier: Mapping[str, Proved]) -> None:
        self._claim, self._earlier = claim, earlier
        self.trials = Trials(earlier, claim.setting.point if claim.setting else POINT)
        self._writer = Writer(claim.show.place, {claim.name, *earlier})
        self._words = Words(claim.setting) if claim.setting else None
        self._too_weak: list[Term] = []
        self.was_cut_short = self._is_brief = False

    def find(self, is_brief: bool = False) -> list[Step] | None:
        """A later call does not repeat the work of a brief one."""
        self._is_brief = is_brief
        return self._prove(self._claim.show.term, Frame(self._claim.statement.assumptions))

    def tried(self) -> tuple[str, ...]:
        """Sentences on a search that found nothing."""
        ways = ["the usual pattern (complement, inclusion, union bound, tail bound)"] if self._words else []
        ways += ["one step with all the rules", *(f"the claim {name}" for name in self._earlier)]
        weak = [f"The usual pattern needs {to_text(goal)}, which can fail." for goal in self._too_weak[:1]]
        return (f"Tried: {'; '.join(ways)}.", *weak)

    def _prove(self, goal: Term, frame: Frame) -> list[Step] | None:
        if has_probability(goal):
            match goal:
                case Op("forall", (predicate,)):
                    variable, body = open_function(predicate, goal, *frame.context)
                    is_guarded = is_op(body, "implies") and not has_probability(body.args[0])
                    guard, rest = body.children if is_guarded else (TRUE, body)
                    return self._after(Fix((variable,), self._writer.formula(guard)), rest, frame)
                case Op("implies", (condition, rest)):
                    return self._after(Suppose(self._writer.formula(condition)), rest, frame)
                case Op("and", _):
                    return self._each(goal, frame)
        for way, share in self._ways():
            try:
                with time_limit(seconds_left() * share):
                    if (steps := way(goal, frame)) is not None:
                        return steps
            except OutOfTime:
                self.was_cut_short = True
                check_time()
        return None

    def _after(self, step: Fix | Suppose, goal: Term, frame: Frame) -> list[Step] | None:
        condition = step.condition.term
        is_new = condition != TRUE and condition not in frame.context
        steps = self._prove(goal, frame.under(condition) if is_new else frame)
        return None if steps is None else [step, *steps]

    def _each(self, goal: Term, frame: Frame) -> list[Step] | None:
        haves: list[Have] = []
        for part in conjuncts(goal):
            if (steps := self._prove(part, frame)) is None:
                return None
            name, formula = self._writer.name("side"), self._writer.formula(part)
            match steps:
                case [Have(by=by, proof=None)]:
                    haves.append(Have(name, formula, by))
                case _:
                    haves.append(Have(name, formula, (), tuple(steps)))
        return [*haves, self._writer.step(goal, [have.name for have in haves if have.name])]

    def _ways(self) -> Iterator[tuple[_Way, float]]:
        """Each with the share of the time left that it may take. Whatever cites comes last."""
        yield self._by_pattern, 0.9
        yield self._by_linearity, 0.5
        yield partial(self._one_step, RULES, quick=True), 0.7
        yield self._by_way_of_best, 0.5
        yield self._by_rules_of_means, 0.7
        if self._is_brief:
            return
        sure = [name for name, proved in self._earlier.items() if not proved.theorem.cites]
        cited = [name for name in self._earlier if name not in sure]
        yield partial(self._by_claims, sure, quick=True), 0.6
        yield partial(self._one_step, RULES, quick=False), 0.5 if self._earlier else 1
        yield partial(self._by_claims, sure, quick=False), 0.4 if cited else 1
        yield partial(self._by_claims, cited, quick=True), 1
        yield partial(self._by_claims, cited, quick=False), 1

    def _by_linearity(self, goal: Term, frame: Frame) -> list[Step] | None:
        """An equation between several probabilities, as of inclusion and exclusion."""
        is_fit = is_op(goal, "eq") and len({*probabilities(goal)}) > 2
        return self._one_step(["linearity"], goal, frame, quick=True) if is_fit else None

    def _by_rules_of_means(self, goal: Term, frame: Frame) -> list[Step] | None:
        names = (*_ON_EVENTS, *sorted(RULES_OF_MEANS.difference(self._earlier)))
        return self._one_step(names, goal, frame, quick=True) if is_beyond_the_sample(goal) else None

    def _by_pattern(self, goal: Term, frame: Frame) -> list[Step] | None:
        if self._words is None:
            return None
        return Pattern(self.trials, self._writer, self._words, frame).prove(goal, self._too_weak)

    def _by_way_of_best(self, goal: Term, frame: Frame) -> list[Step] | None:
        """`erm` has no less risk and no more training error than `best`, whose expectations are known."""
        means, words = means_of_erm(goal, self._claim.setting), self._words
        if words is None or not means or words.for_the_loss(words(IS_BEST)) not in frame.context:
            return None

        def at_best(mean: Term) -> Term:
            quantity = replace(mean.children[1](words.sample), {words(ERM): words(BEST)})
            return op("mean", words(SAMPLING), lam(words.sample, quantity))

        facts = [(le if side == UPPER else ge)(mean, at_best(mean)) for mean, side in means]
        facts.append(replace(goal, {mean: at_best(mean) for mean, _ in means}))
        if any(self.trials.attempt(fact, (), frame) is None for fact in facts):
            return None
        haves = [Have(self._writer.name("mean"), self._writer.formula(fact), ()) for fact in facts]
        return [*haves, self._writer.step(goal, [have.name for have in haves if have.name])]

    def _one_step(self, names: Sequence[str], goal: Term, frame: Frame, quick: bool) -> list[Step] | None:
        needed = self.trials.needed(goal, names, frame, quick)
        return None if needed is None else [self._writer.step(goal, needed)]

    def _by_claims(self, names: Sequence[str], goal: Term, frame: Frame, quick: bool) -> list[Step] | None:
        for name in names:
            if (steps := self._one_step((name, *_ON_EVENTS), goal, frame, quick)) is not None:
                return steps
            for inclusion, rest in self._widened(goal):
                needed = self.trials.needed(rest, (name, "complement"), frame, quick)
                if needed is not None and self.trials.attempt(inclusion, ["inclusion"], frame) is not None:
                    links = self._writer.link(inclusion, ["inclusion"]), self._writer.link(rest, needed)
                    return [Chain(links)]
        return None

    def _widened(self, goal: Term) -> Iterator[tuple[Term, Term]]:
        """An upper bound in two links, by way of the usual cover of its event."""
        if self._words is None or not is_op(goal, "lt", "le"):
            return
        words, (prob, bound) = self._words, goal.args
        if prob not in probabilities(goal) or prob.children[0] != words(SAMPLING):
            return
        if (cover := next(covers(prob.children[1](words.sample), words), None)) is not None:
            yield le(prob, words.prob(cover)), Op(goal.name, (words.prob(cover), bound))
