"""Proving one formula from given facts, earlier claims and named rules: the table of methods.

A method is a function `(goal, facts, search)` in `methods/` and a line below. They are tried in this order.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence

from ..kernel.terms import Term
from ..kernel.theorem import Theorem
from ..language.model.claims import Reference
from ..runtime.budget import Memory, within
from .facts import Facts
from .methods import (
    algebra,
    calculus_steps,
    class_bridge,
    conditions,
    direct,
    induction,
    laws,
    matrix_algebra,
    means,
    optimising,
    probability,
    rearranging,
    relabelling,
    series,
    tail_rules,
    witnesses,
)
from .methods.lemmas import Lemma
from .methods.method import Fit, Methods, Search, named

METHODS = Methods(
    # The goal is the step as it is written.
    step=(
        calculus_steps.by_moves,  # `derivative`, `convexity`, `substitution`, `cases`
        named("induction", induction.by_telescoping),  # a sum up to n against a formula in n
        induction.by_closed_forms,  # under `induction` or `telescoping`
        named("induction", induction.by_stepping),  # along a recursion, from its first index
        matrix_algebra.by_matrices,
        means.by_existence_at_once,
        direct.by_own_facts,  # a set is finite or has a member, from the few facts about it
        rearranging.by_rearranging,  # sums swapped, paired or cut to one term
        rearranging.by_wider_ranges,
        rearranging.as_written,  # with defined names left closed, and sums term by term
        named("induction", induction.by_induction),
        direct.by_parts,  # the methods below, with more effort in each pass
    ),
    # The goal is what remains when definitions are written out and `forall`, `implies`, `and` are opened.
    part=(
        direct.by_calculation,  # a formula without variables
        optimising.by_optimum,  # `inf` and `sup` over an interval
        series.by_series,  # convergence, values and bounds of infinite sums
        means.by_existence,  # a mean or a supremum exists; a quantity is measurable
        conditions.by_form,  # bounded, finite, measurable, attained; recurrences
        means.by_means,  # random variables, further samples and any loss
        optimising.by_best_witness,  # such an `inf` exists; `exists`, at the best value
        algebra.by_unrolling,  # sets that a recursion defines
        algebra.by_stated_sums,
        algebra.by_algebra,  # vectors, sums, products and recursions in one form
        named("quantile", probability.by_quantile),
        named("relabelling", relabelling.by_relabelling),
        probability.by_unfolding,  # R and Rhat as what they are; under `linearity`, Pr as a mean
        laws.by_laws,  # what inf, min, sin and the like mean; under `counting`, the sizes of sets
        class_bridge.by_class_facts,  # dimensions and labelings of a given class
        direct.by_instances,  # no Pr, mean or sum: instances of facts and claims, then arithmetic
        probability.by_bounds,  # `inclusion`, `complement`, `union_bound`, and the methods below
        means.by_means_at_last,
        means.by_entries,
        direct.by_single_terms,
        witnesses.by_denial,  # `not exists`
        witnesses.by_witness,  # `exists`, by trying numbers
    ),
    # The goal is `Pr[…] <= ?` or `Pr[…] >= ?`, for each probability in a part. All that is found is kept.
    probability=(
        named("independence", tail_rules.by_independence),
        named("hoeffding", tail_rules.by_hoeffding),
        named("markov", tail_rules.by_markov),
    ),
    # The goal is `sum(…) = ?` or `E[…] = ?`, likewise.
    aggregate=(
        rearranging.by_expanding,  # constants and factors drawn out
        tail_rules.by_sample_mean,
        named("independence", tail_rules.by_product_rule),
    ),
)
_QUICK_WORK, _FULL_WORK = 700, 1500


def solve(
    goal: Term,
    facts: Facts,
    rules: Collection[str] = (),
    lemmas: Sequence[Lemma] = (),
    quick: bool = False,
    memory: Memory | None = None,
    moves: Sequence[Reference] = (),
    fits: list[Fit] | None = None,
) -> Theorem | None:
    """`fits` gains what the named rules gave. Raises `InputError` for a move that is written wrongly."""
    search = Search(
        METHODS,
        frozenset(rules),
        tuple(lemmas),
        tuple(moves),
        quick,
        fits=[] if fits is None else fits,
        on_vectors=algebra.is_about_vectors(goal, facts),
    )
    return within(_QUICK_WORK if quick else _FULL_WORK, lambda: search.solve(goal, facts), memory)
