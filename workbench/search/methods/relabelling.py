"""A sample from one uniform distribution, as a sample from another on the same points with new labels."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations

from ...kernel.axioms.uniform import mapped_draws
from ...kernel.build import eq, function
from ...kernel.smt import conclude
from ...kernel.terms import Op, Term, op
from ...kernel.theorem import Theorem
from ..facts import Facts, Prove, apply, with_facts
from ..probability.events import probabilities
from .method import Search


def by_relabelling(goal: Term, facts: Facts, search: Search) -> Theorem | None:
    known = with_facts(facts, _relabellings(goal, facts, search.aside.deeper.prove))
    return search.without("relabelling").settle(goal, known)


def _relabellings(goal: Term, facts: Facts, prove: Prove) -> Iterator[Theorem]:
    """Equations that restate one of the goal's probabilities under the distribution of another."""
    for prob, other in permutations(probabilities(goal), 2):
        match prob.args[0], other.args[0]:
            case (
                Op("iid", (Op("uniform", (points, labelled)), size)),
                Op("iid", (Op("uniform", (same_points, plain)), same_size)),
            ) if (points, size) == (same_points, same_size) and labelled != plain:
                rule = mapped_draws(points, plain, _at_its_point(labelled), size, prob.args[1])
                mapped, restated = rule.formula.children[1].children
                if restated.size > prob.size > other.size:
                    continue  # the other way round is meant: relabelling makes an event longer
                drawn = apply(rule, facts, prove)
                same = prove(eq(mapped.children[0].children[0].children[1], labelled), ())
                if drawn is None or same is None:
                    continue
                if (theorem := conclude(eq(prob, restated), [drawn, same])) is not None:
                    yield theorem


def _at_its_point(labelled: Term) -> Term:
    return function("z", labelled.type.args[1], lambda z: labelled(op("fst", z)), labelled)
