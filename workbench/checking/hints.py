"""What else a step could name to go through: a `have`, a rule, an earlier claim or a bundled theorem."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from ..kernel.terms import Term
from ..language.model.claims import RULES
from ..language.model.setting import has_probability
from ..runtime.budget import OutOfTime, seconds_left, time_limit, within
from ..search.facts import Facts, with_facts
from ..search.frames import Premises
from ..search.means.normal_forms import is_random
from ..search.methods.induction import invites_induction
from ..search.methods.lemmas import Lemma
from ..search.methods.means import RULES_OF_MEANS
from ..search.shapes import is_op, uses
from ..search.steps import solve

_HINT_WORK, _GLANCE_WORK = 400, 80
Bundled = Callable[[Term], Iterable[tuple[str, Lemma]]]  # those most like a goal, each with its chapter


def missing_name(
    goal: Term, premises: Premises, earlier: Iterable[list[Lemma]], bundled: Bundled
) -> str | None:
    """Each list in `earlier` is what one name stands for."""
    facts = with_facts(premises.frame.facts, premises.facts)

    def follows(rules: Sequence[str] = (), haves: Facts = (), lemmas: Sequence[Lemma] = ()) -> bool:
        known = with_facts(facts, haves)
        return solve(goal, known, (*premises.rules, *rules), (*premises.lemmas, *lemmas), True) is not None

    rules = [rule for rule in RULES if rule not in premises.rules] if has_probability(goal) else []
    fitting = {
        "linearity": has_probability(goal),
        "induction": invites_induction(goal, facts) or is_op(goal, "forall"),
        **dict.fromkeys(sorted(RULES_OF_MEANS), is_random(goal)),
        "counting": bool(uses(("card", "labelings"), goal, under_binders=True)),
    }
    further = [rule for rule, fits in fitting.items() if fits and rule not in premises.rules]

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
        ([named[0].family or named[0].name] for named in earlier if follows(lemmas=named)),
        fewest(rules),
    )
    with suppress(OutOfTime), time_limit(seconds_left() * 0.7):
        # A rule that fits is quick to succeed, and must not wait for the others to fail.
        for rule in rules:
            if within(_GLANCE_WORK, partial(follows, [rule])):
                return _naming([rule])
        # Each kind has its own budget, so that a costly failure of one does not hide the next.
        for options in kinds:
            if (names := within(_HINT_WORK, partial(next, options, None))) is not None:
                return _naming(names)
        for chapter, lemma in bundled(goal):
            if within(_HINT_WORK // 2, partial(follows, lemmas=[lemma])):
                return f"It follows `by {lemma.name}`, a bundled theorem, after `use {chapter}`."
    return None


def _naming(names: Sequence[str]) -> str:
    return f"It follows if you also name {' and '.join(names)} after `by`."
