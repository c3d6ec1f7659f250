"""Plain logic and algebra: how a proof's last statement must give the claim.

No fact about exp, log or probability is used here. Otherwise a proof of something else would pass
whenever the workbench could prove the claim by itself.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from ...kernel.build import eq, le, rational
from ...kernel.smt import conclude
from ...kernel.sorts import BINDERS, REAL
from ...kernel.terms import Op, Term, subterms
from ...kernel.theorem import Theorem
from ...runtime.budget import check_time
from ..facts import Facts, all_proved, introduce, successes, with_facts
from ..probability.comparing import Comparer
from ..probability.events import probabilities
from ..probability.setting_lemmas import size_facts
from ..quantifiers.closing import close
from ..quantifiers.instances import after_one_round
from ..shapes import uses
from ..sums.termwise import aggregates, compared
from .written_out import has_definitions, through_definitions

_POLYNOMIAL = ("add", "sub", "mul", "div", "neg", "ite")


def plainly(goal: Term, facts: Facts) -> Theorem | None:
    if has_definitions(goal, facts) and (theorem := close(goal, facts, size_facts, "linear")) is not None:
        return theorem
    return through_definitions(goal, facts, lambda plain, known: introduce(plain, known, _settle))


def _settle(goal: Term, facts: Facts) -> Theorem | None:
    if (theorem := close(goal, facts, size_facts, "linear")) is not None:
        return theorem
    known = after_one_round(goal, facts, size_facts)
    known = with_facts(known, _respelled_binders(goal, known, facts))
    for own, other in _similar_terms(goal, known):
        check_time()
        proofs = all_proved(conclude(equation, known, "real") for equation in map(eq, own.args, other.args))
        if proofs is not None and (same := conclude(eq(own, other), proofs)) is not None:
            known += (same,)
    theorem = conclude(goal, known, "real")
    return conclude(goal, known, "mixed") if theorem is None else theorem


def _respelled_binders(goal: Term, known: Facts, facts: Facts) -> Iterator[Theorem]:
    stated = [fact.formula for fact in known]
    context = tuple(fact for fact in facts if not uses(("prob", "sum", "mean"), fact.formula))
    comparer = Comparer(context, plainly, may_include=False)
    for own, other in product(probabilities(goal), probabilities(*stated)):
        if own != other and own.args[0] == other.args[0]:
            yield from successes(
                comparer.at_most(*a.args, b.args[1]) for a, b in ((own, other), (other, own))
            )
    for own, other in product(aggregates(goal), aggregates(*stated)):
        if own != other and own.args[0] == other.args[0]:
            for comparison in (le(own, other), le(other, own)):
                yield from next(compared(comparison, context, plainly), ())


def _similar_terms(goal: Term, facts: Facts) -> list[tuple[Op, Op]]:
    """Pairs such as exp(-a*b) and exp(-b*a), inner ones first."""

    def functions(*formulas: Term) -> list[Op]:
        return [
            part
            for part in subterms(*formulas, under_binders=False)
            if isinstance(part, Op)
            and part.name not in (*_POLYNOMIAL, *BINDERS)
            and all(term.type == REAL for term in (part, *part.args))
            and rational(part) is None
        ]

    pairs = product(functions(goal), functions(*(fact.formula for fact in facts)))
    alike = [(own, other) for own, other in pairs if own.name == other.name and own != other]
    return sorted(alike, key=lambda pair: pair[0].size)
