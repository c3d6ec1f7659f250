"""What arithmetic needs to know of the factorials in the terms of a series."""

from __future__ import annotations

from collections.abc import Iterator

from ...kernel.axioms.logic import induction, instance
from ...kernel.axioms.notation import n
from ...kernel.axioms.real import integer_closure
from ...kernel.axioms.recursion import last_factor
from ...kernel.build import as_range, conj, eq, ge, implies, is_natural
from ...kernel.smt import conclude
from ...kernel.terms import Num, Term, lam
from ...kernel.theorem import Theorem, detach, generalize
from ...language.model.sequences import FACTORIAL
from ..arithmetic.prover import prove
from ..caching import lemma
from ..facts import Facts, apply, at_terms, successes, sure, with_facts
from ..shapes import uses
from ..sums.simplifying import linearly


def argument_of(product: Term) -> Term | None:
    """The n, if this is n! written out."""
    ends = as_range(product.children[0])
    return ends[1] if ends and product == FACTORIAL.body(ends[1]) else None


def by_factorials(goal: Term, facts: Facts) -> Theorem | None:
    """Arithmetic, for a goal in which factorials are written out."""
    return prove(goal, with_facts(facts, factorial_facts(goal, facts)), "quick")


def factorial_facts(goal: Term, facts: Facts) -> Iterator[Theorem]:
    sizes = [size for product in uses(["prod"], goal) if (size := argument_of(product)) is not None]
    for size in sizes:
        yield from successes([apply(at_terms(_growing(), {n: size}), facts, linearly)])
        for larger in sizes:
            yield from successes([conclude(eq(FACTORIAL.body(larger), FACTORIAL.body(size + 1)), ())])


@lemma
def _growing() -> Theorem:
    """n! is at least 1, and (n + 1)! is n + 1 times as much."""
    value, factor, one = FACTORIAL.body, lam(n, n), Num(1)
    laws = [last_factor(one, n + 1, factor), integer_closure(n + 1)]
    step = sure(conclude(implies(is_natural(n), eq(value(n + 1), value(n) * (n + 1))), laws))
    holds = lam(n, ge(value(n), 1))
    base = sure(conclude(holds(0), [last_factor(one, Num(0), factor)]))
    passes = sure(conclude(implies(conj(is_natural(n), holds(n)), holds(n + 1)), [step], "real"))
    always = detach(induction(holds), base, generalize(passes, n))
    both = implies(is_natural(n), conj(holds(n), step.formula.children[1]))
    return sure(conclude(both, [step, always, instance(always.formula, n)]))
