"""Format 1 names rules that the kernel does not assume. They are derived here, with the same formulas."""

from __future__ import annotations

from collections.abc import Callable

from ..kernel.axioms.expectation import linearity, mean_of_sum
from ..kernel.build import conj, open_function
from ..kernel.terms import Term, op
from ..kernel.theorem import Theorem
from ..search.foundation import events, samples
from ..search.foundation.deriving import Proof
from ..search.foundation.means import bounded_between, bounded_has_mean
from ..search.foundation.sizes import bounded_sum
from ..search.shapes import is_op
from ..search.shattering.sauer import sauer_lemma


def _for_bounded(rule: Theorem) -> Theorem:
    """The rule, with `bounded` for each `integrable` among its conditions."""
    condition, consequence = rule.formula.children
    parts = condition.children if is_op(condition, "and") else (condition,)
    p = Proof(*(op("bounded", *part.args) if is_op(part, "integrable") else part for part in parts))
    p.use(rule, *(bounded_has_mean(*part.args) for part in parts if is_op(part, "integrable")))
    return p.result(consequence)


def _linearity(
    distribution: Term, constant: Term, weights: tuple[Term, ...], quantities: tuple[Term, ...]
) -> Theorem:
    return _for_bounded(linearity(distribution, constant, weights, quantities))


def _markov(distribution: Term, quantity: Term, level: Term) -> Theorem:
    return _for_bounded(events.markov(distribution, quantity, level))


def _bounded_between(distribution: Term, quantity: Term, low: Term, high: Term) -> Theorem:
    rule = bounded_between(distribution, quantity, low, high)
    return Proof(rule.formula.children[0]).result(rule.formula.children[1].children[0], rule)


def _mean_of_sum(distribution: Term, members: Term, quantities: Term) -> Theorem:
    sizes, means = (rule(distribution, members, quantities) for rule in (bounded_sum, mean_of_sum))
    p = Proof(*sizes.formula.children[0].children)
    member, _ = open_function(quantities, sizes.formula)
    with p.fixing(member) as one:
        one.know(bounded_has_mean(distribution, quantities(member)))
    return p.result(conj(p.use(sizes).formula, p.use(means).formula.children[1]))


def _on_terms(law: Callable[..., Theorem]) -> Callable[..., Theorem]:
    def instance(*terms: Term) -> Theorem:
        return law(*terms)

    return instance


FORMER_RULES: dict[str, Callable[..., Theorem]] = {
    "linearity": _linearity,
    "markov": _markov,
    "bounded_between": _bounded_between,
    "mean_of_sum": _mean_of_sum,
    "certainty": events.certainty,
    "union_bound": events.union_bound,
    "hoeffding": samples.hoeffding,
    "sauer_lemma": sauer_lemma,
    **{
        law.__name__: _on_terms(law)
        for law in (
            *(events.probability_range, events.complement, events.inclusion, events.union_bound_over_set),
            *(samples.sample_carrier, samples.independence, samples.sample_mean, samples.independent_product),
        )
    },
}
