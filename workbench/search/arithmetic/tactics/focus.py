"""Among many facts, trying first the few that are nearest to the goal."""

from __future__ import annotations

from collections import Counter

from ....kernel.terms import Term
from ....kernel.theorem import Theorem
from ...facts import first
from ..problem import Problem
from ..relevance import leaves, within_leaves

_MANY = 10


def by_nearest_facts(problem: Problem) -> Theorem | None:
    facts = problem.facts
    if len(facts) < _MANY or not leaves(problem.goal):
        return None
    reaches = dict.fromkeys((frozenset(leaves(problem.goal)), _through_rare_leaves(problem)))
    choices = (within_leaves(reached, facts) for reached in reaches)
    fewer = (near for near in choices if len(near) < len(facts))
    return first(problem.aside().prove(problem.goal, facts=near, share=0.4) for near in fewer)


def _through_rare_leaves(problem: Problem) -> frozenset[Term]:
    """The leaves reached when each fact counts as being about its rarest leaves."""
    links = [leaves(fact) for fact in problem.facts if len(leaves(fact)) > 1]
    uses = Counter(leaf for link in links for leaf in link)
    reached = set(leaves(problem.goal))
    for _ in range(3):
        for link in links:
            fewest = min(uses[leaf] for leaf in link)
            if any(leaf in reached and uses[leaf] <= 2 * fewest for leaf in link):
                reached.update(link)
    return frozenset(reached)
