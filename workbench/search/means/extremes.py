"""What a supremum or a maximum is, and when a series over a class converges."""

from __future__ import annotations

from collections.abc import Iterator

from ...kernel.axioms.counting import listed_size
from ...kernel.axioms.extremes import has_lower_bound, infimum
from ...kernel.axioms.logic import instance
from ...kernel.axioms.sums import single_term
from ...kernel.build import inhabited, listed_set
from ...kernel.terms import App, Op, Term, subterms
from ...kernel.theorem import Theorem, conjunct, detach
from ...language.model.sequences import as_series_over
from ..facts import Facts, first, successes, with_facts
from ..foundation.sizes import least_is_attained
from ..shapes import is_op, uses
from ..sums.infima import finite_infimum
from .ranges import uniformly_small
from .stated import given, instances, once, side


def has_member(members: Term, facts: Facts) -> Theorem | None:
    goal, kind = inhabited(members), members.type.args[0]
    if (found := side(goal, facts)) is not None or kind.name != "Fun" or kind.args[1].name != "Bool":
        return found
    return given(
        instance(goal, listed_set(kind.args[0], [])), with_facts(facts, [listed_size(kind.args[0], ())])
    )


def is_bounded_below(extreme: Op, facts: Facts) -> Theorem | None:
    goal = has_lower_bound(*extreme.args)

    def reasons() -> Iterator[Theorem | None]:
        yield from (one for one in instances(goal, facts, lambda whole: (whole,)) if one.formula == goal)
        if (finite := given(finite_infimum(*extreme.args), facts)) is not None:
            yield conjunct(finite, 0)
        if (
            as_series_over(extreme) is None
            and (small := uniformly_small(extreme.args[0], extreme.args[1], facts)) is not None
        ):
            yield conjunct(small, 1)

    return once(is_bounded_below, goal, facts, lambda: first(reasons()))


def below_every_value(extreme: Op, facts: Facts) -> Theorem | None:
    """That the infimum or minimum is a lower bound."""
    if extreme.name == "least":
        attained = given(least_is_attained(*extreme.args), facts)
        return None if attained is None else conjunct(attained, 1)
    conditions = has_member(extreme.args[0], facts), is_bounded_below(extreme, facts)
    if conditions[0] is None or conditions[1] is None:
        return None
    return conjunct(detach(infimum(*extreme.args), conditions[0], conditions[1]), 0)


def at_member(extreme: Op, member: Term, facts: Facts) -> Theorem | None:
    within = side(extreme.args[0](member), facts)
    lowest = None if within is None else below_every_value(extreme, facts)
    if within is None or lowest is None:
        return None
    return detach(detach(instance(lowest.formula, member), lowest), within)


def laws(goal: Term, facts: Facts) -> Iterator[Theorem]:
    """Each extreme against the members that are in hand. A minimum is attained, and is a term of a sum."""
    stated = [fact.formula for fact in facts if not is_op(fact.formula, "forall", "exists")]
    extremes, members = uses(("inf", "least"), goal, *stated), list[Term]()
    for least in (one for one in extremes if one.name == "least"):
        if (attained := given(least_is_attained(*least.args), facts)) is not None:
            yield conjunct(attained, 0)
            facts = with_facts(facts, [conjunct(attained, 0)])
            members.append(chosen := next(iter(uses(["choose"], attained.formula))))
            totals = (total for total in uses(["sum"], goal) if total.args[0] == least.args[0])
            yield from successes(given(single_term(*total.args, chosen), facts) for total in totals)
    for extreme in extremes:
        kind = extreme.args[0].type.args[0]
        named = [
            fact.argument for fact in stated if isinstance(fact, App) and fact.function == extreme.args[0]
        ]
        named += (part.args[0] for part in stated if is_op(part, "int", "finite"))
        parts = (part for part in subterms(goal) if isinstance(part, App) and not part.loose)
        named += (one for part in parts for one in (part.argument, part.function))
        for member in dict.fromkeys(one for one in (*members, *named) if one.type == kind):
            yield from successes([at_member(extreme, member, facts)])
