"""What the facts say of particular terms, without quantifiers."""

from __future__ import annotations

from collections.abc import Iterator

from ...kernel.axioms.binomials import binomial_range
from ...kernel.build import conjuncts, open_function
from ...kernel.terms import Term
from ...kernel.theorem import Theorem, detach
from ...runtime.budget import spend
from ..arithmetic.prover import fails_somewhere
from ..facts import Facts, apply, assuming, scope, successes, with_facts
from ..quantifiers.instances import instance_at
from ..quantifiers.matching import closed_terms, values_for
from ..shapes import is_comparison, is_op, uses
from .recursions import equations, recursions
from .simplifying import Simplifier, linearly

_MOST_INSTANCES = 40


def ground(facts: Facts, context: Facts) -> Facts:
    """Each fact without those of its conditions that are plain; and without those that are still general."""
    found: list[Theorem] = []
    for fact in facts:
        if is_op(fact.formula, "implies") and (plain := apply(fact, context, linearly)) is not None:
            found += ground(with_facts((), [plain]), context)
        elif not uses(("forall", "exists", "prob", "mean"), fact.formula) and not is_op(
            fact.formula, "implies"
        ):
            found.append(fact)
    return tuple(found)


def instances(general: Facts, stated: list[Term], seen: set[Term], facts: Facts) -> Iterator[Theorem]:
    """Those that fit the stated terms, but for the ones that have been seen."""
    terms, pending, count = closed_terms(*stated), list(general), 0
    for fact in pending:
        formula = fact.formula
        if is_op(formula, "implies") and uses(["forall"], formula.args[1]):
            pending += with_facts((), successes([apply(fact, facts, linearly)]))
            continue
        if not is_op(formula, "forall"):
            yield fact
            continue
        for value in values_for(formula, terms, guessing=False):
            found = detach(instance_at(formula, value), fact)
            if found.formula not in seen and count < _MOST_INSTANCES:
                seen.add(found.formula)
                count += 1
                pending += with_facts((), [found])


def general_facts(facts: Facts) -> Facts:
    """Those that start with `forall`, but for the definitions of recursions."""
    own = {fact.formula for fact, _ in recursions(facts)}
    return tuple(fact for fact in facts if is_op(fact.formula, "forall") and fact.formula not in own)


def particular_facts(facts: Facts) -> Facts:
    return ground(tuple(fact for fact in facts if not is_op(fact.formula, "forall")), facts)


def about_one_term(goal: Term, facts: Facts) -> Facts:
    """The facts that are not about sums, and the instances of general facts that fit the goal."""
    plain = tuple(fact for fact in facts if not uses(("sum", "forall"), fact.formula))
    return ground((*plain, *with_facts((), instances(general_facts(facts), [goal], set(), facts))), facts)


def seems_false_of_a_term(condition: Term, facts: Facts) -> bool:
    """Whether `forall i in …: …` fails if nothing more is known of its parts. A mere guess."""
    if not is_op(condition, "forall") or not is_op(
        body := open_function(condition.args[0], *scope(facts), condition)[1], "implies"
    ):
        return False
    return seems_false_here(body.args[1], assuming(facts, body.args[0]))


def seems_false_here(goal: Term, facts: Facts) -> bool:
    if not all(map(is_comparison, conjuncts(goal))):
        return False
    spend(2)
    simpler, _, known = Simplifier(facts, equations(facts)).simplified(goal, about_one_term(goal, facts))
    ranges = (binomial_range(*one.args) for one in uses(["binom"], simpler))
    known = (*known, *ranges)  # else a coefficient would be any number
    return any(fails_somewhere(part, known) for part in conjuncts(simpler))
