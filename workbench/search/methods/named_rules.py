"""Induction, quantiles, and writing risks out as the probabilities and expectations that they are."""

from __future__ import annotations

from collections.abc import Collection

from ...kernel.axioms.expectation import mean_of_indicator
from ...kernel.axioms.logic import definition, induction, instance
from ...kernel.axioms.quantiles import quantile
from ...kernel.build import conj, implies, is_integer, open_function, variables
from ...kernel.smt import conclude
from ...kernel.sorts import REAL
from ...kernel.terms import Op, Term, lam, subterms
from ...kernel.theorem import Theorem
from ...language.model.setting import RISK, TRAINING_ERROR, is_use_of
from ..facts import Facts, Prove, apply, with_facts
from ..probability.events import probabilities
from ..probability.generality import is_given
from ..sums.set_shapes import guard_and_rest
from ..sums.termwise import aggregates


def by_induction(goal: Term, facts: Facts, prove: Prove) -> Theorem | None:
    """On the goal's first quantifier, or else on a variable that is assumed to be an integer."""
    if isinstance(goal, Op) and goal.name == "forall" and goal.args[0].type.args[0] == REAL:
        general = apply(induction(goal.args[0]), facts, prove)
        return None if general is None else prove(goal, with_facts(facts, [general]))
    known = [fact.formula for fact in facts]
    for n in variables([goal]):
        if n.type == REAL and is_integer(n) in known:
            claim = implies(conj(*(formula for formula in known if n in formula.free)), goal)
            general = apply(
                induction(lam(n, claim)), tuple(f for f in facts if n not in f.formula.free), prove
            )
            if general is not None:
                return prove(goal, with_facts(facts, [general, instance(general.formula, n)]))
    return None


def by_quantile(goal: Term, facts: Facts, prove: Prove) -> Theorem | None:
    """For `exists t: P[A and g < t] <= eps <= P[A and g <= t]`."""
    if not isinstance(goal, Op) or goal.name != "exists":
        return None
    t, body = open_function(goal.args[0], goal)
    for part in subterms(body, under_binders=False):
        match part:
            case Op("le", (Op("prob", (distribution, event)), mass)) if t not in mass.free:
                z, inner = open_function(event, goal, t)
                match guard_and_rest(inner):
                    case within, Op("lt", (position, _)) if t not in conj(within).free | position.free:
                        found = apply(
                            quantile(distribution, lam(z, within), lam(z, position), mass), facts, prove
                        )
                        return None if found is None else prove(goal, with_facts(facts, [found]))
    return None


def spelled_risks(goal: Term, facts: Facts, rules: Collection[str]) -> list[Theorem]:
    """Equations with a part of the goal on the left, where the step needs to see what that part is."""
    stated = [goal, *(fact.formula for fact in facts if not is_given(fact.formula))]
    parts = list(subterms(goal, under_binders=False))
    risks = [definition(part) for part in parts if is_use_of(RISK, part)]
    on_examples = any(not _is_over_samples(part) for part in (*probabilities(*stated), *aggregates(*stated)))
    if risks and (on_examples or not (probabilities(goal) or aggregates(goal))):
        return risks
    if any(total.name == "sum" for total in aggregates(goal)):
        errors = [definition(part) for part in parts if is_use_of(TRAINING_ERROR, part)]
        if errors:
            return errors
    means = (
        [mean_of_indicator(*chance.args) for chance in probabilities(goal)] if "linearity" in rules else []
    )
    turned = (conclude(Op("eq", mean.formula.children[::-1]), [mean]) for mean in means)
    return [equation for equation in turned if equation is not None]


def _is_over_samples(total: Op) -> bool:
    return isinstance(total.args[0], Op) and total.args[0].name == "iid"
