"""Why a step was not established, and what to try, in words."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from ..kernel.build import ge
from ..kernel.terms import Term, op
from ..language.model.claims import RULES
from ..language.model.setting import IS_BEST, LEARNER, TARGET, TARGET_LABELS, H, has_probability
from ..language.printing.plain_text import to_text
from ..runtime.allowance import within
from ..runtime.budget import OutOfTime, seconds_left, time_limit
from ..search.facts import Facts, with_facts
from ..search.frames import Premises
from ..search.methods.lemmas import Lemma
from ..search.probability.events import probabilities
from ..search.probability.tails import deviations
from ..search.steps import solve

_ON_ERM = (
    "{rule} holds only for a hypothesis that is fixed before the sample is drawn. erm is picked by looking "
    "at the sample, so its training error is biased and is not an average of independent terms"
)
_HINT_WORK = 400
_FOR_ALL = "Bound the event for every h in H at once (inclusion, then union_bound); that covers erm too."
_TITLES = {"hoeffding": "Hoeffding's inequality", "independence": "The product rule"}
_SAYS = {
    "hoeffding": "Hoeffding's inequality gives exp(-2*m*t^2) for a fixed deviation t to one side, "
    "and twice that for both sides",
    "markov": "Markov's inequality gives Pr[X >= t] <= E[X]/t, and only for X >= 0 and t > 0",
    "independence": "the examples are independent of each other, which gives Pr[Rhat(h) = 0] = (1 - R(h))^m; "
    "two events about the same sample need not be independent",
    "inclusion": "the one event was not shown to imply the other",
    "union_bound": "the union bound says only that Pr[A or B] <= Pr[A] + Pr[B], and so for a finite class",
    "complement": "the one event was not shown to be just the negation of the other",
}


def obstacle(goal: Term, premises: Premises) -> tuple[str, str | None] | None:
    """A likely cause of the failure, with a remedy."""
    facts = premises.frame.facts
    trained = any(LEARNER in chance.free for chance in probabilities(goal))
    for rule in premises.rules:
        if trained and rule in _TITLES:
            return _ON_ERM.format(rule=_TITLES[rule]), _FOR_ALL
    for lemma in premises.lemmas:
        if not lemma.fitted and lemma.required is not None:
            return f"{lemma.name} needs {_needed(lemma)}, which is not known here", None
    stated = [
        *(fact.formula for fact in premises.facts),
        *(lemma.proved.theorem.formula for lemma in premises.lemmas),
    ]
    if trained and stated and not premises.rules and not any(LEARNER in formula.free for formula in stated):
        return _ON_ERM.format(rule="A bound that is proved for each h"), _FOR_ALL
    for lemma in premises.lemmas:
        return f"no instance of {lemma.name} gives it", f"Set its variables, as in `by {lemma.name}(x = …)`."
    over_class = any(H in chance.free for chance in probabilities(goal))
    if (
        "union_bound" in premises.rules
        and over_class
        and all(fact.formula != op("finite", H) for fact in facts)
    ):
        return "the union bound over H needs a finite class", "Write `given finite H`."
    if "hoeffding" in premises.rules and (deviation := _doubtful_deviation(goal, facts)) is not None:
        needed = to_text(ge(deviation, 0))
        return f"Hoeffding's inequality needs {needed}, which is not known here", f"Assume {needed}."
    return next(((says, None) for rule, says in _SAYS.items() if rule in premises.rules), None)


def _doubtful_deviation(goal: Term, facts: Facts) -> Term | None:
    """A deviation of one of the goal's events, if none of them is known to be at least 0."""
    found = [deviation for chance in probabilities(goal) for deviation in deviations(chance)]
    signs = (solve(ge(deviation, 0), facts, quick=True) for deviation in found)
    return found[0] if found and all(sign is None for sign in signs) else None


def _needed(lemma: Lemma) -> str:
    required = lemma.required
    if required is None or TARGET in required.free or required == TARGET_LABELS:
        return "`given realizable`"
    if required in (IS_BEST, op("finite", H)):
        return "`given finite H`"
    return "its `given` for these values" if LEARNER in required.free else to_text(required)


def missing_name(goal: Term, premises: Premises, earlier: Iterable[Lemma] = ()) -> str | None:
    """A hint that names what else the step needs: a `have`, a rule, an earlier claim, or several rules."""
    facts = with_facts(premises.frame.facts, premises.facts)

    def follows(rules: Sequence[str] = (), haves: Facts = (), lemmas: Sequence[Lemma] = ()) -> bool:
        known = with_facts(facts, haves)
        return solve(goal, known, (*premises.rules, *rules), (*premises.lemmas, *lemmas), True) is not None

    rules = [rule for rule in RULES if rule not in premises.rules] if has_probability(goal) else []
    further = ["linearity"] if rules and "linearity" not in premises.rules else []

    def fewest(named: list[str]) -> Iterator[list[str]]:
        if named and follows(named):
            for rule in named[::-1]:
                if follows(fewer := [other for other in named if other != rule]):
                    named = fewer
            yield named

    haves = premises.frame.haves.items()
    kinds = (
        ([name] for name, have in haves if have not in premises.facts and follows(haves=(have,))),
        ([rule] for rule in (*rules, *further) if follows([rule])),
        ([lemma.name] for lemma in earlier if follows(lemmas=[lemma])),
        fewest(rules),
    )
    with suppress(OutOfTime), time_limit(seconds_left() / 2):
        # Each kind has its own allowance, so that a costly failure of one does not hide the next.
        for options in kinds:
            if (names := within(_HINT_WORK, partial(next, options, None))) is not None:
                return f"It follows if you also name {' and '.join(names)} after `by`."
    return None
