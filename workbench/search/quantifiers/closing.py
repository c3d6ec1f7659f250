"""The last move of every proof: instances of the facts, then linear arithmetic, then real algebra."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import combinations, islice
from typing import Literal

from ...kernel.build import disj, eq, rational, spine
from ...kernel.sorts import REAL
from ...kernel.terms import App, Lam, Lit, Op, Term, subterms
from ...kernel.theorem import Theorem
from ...language.operators import TRANSCENDENTAL
from ...runtime.budget import remembered, spend
from ..arithmetic.prover import prove_counting
from ..facts import Facts, as_stated, fingerprint, successes, without_idle
from ..shapes import is_comparison, is_numeric, is_op, uses
from ..solver import conclude_after_precheck
from .guided import GuidedSearch, Meanings
from .instances import Background, Instances, after_one_round

Effort = Literal["glance", "linear", "quick", "full"]

_ROUNDS = 3
_GLANCE = 4
_MAX_PAIRS = 12
_MAX_CHARGE = 400  # so that one hard piece of algebra does not end the whole search
_INDEXED = ("sum", "card", "growth", "sin")
_MEASURES = ("sum", "mean", "prob", "growth", "labelings", "inf", "least")
_CURVED = TRANSCENDENTAL | {"sqrt", "pow", "ceil", "floor", "binom", "pi", "e"}


def close(
    goal: Term, facts: Facts, background: Background, effort: Effort, meanings: Meanings | None = None
) -> Theorem | None:
    if (theorem := as_stated(goal, facts)) is not None:
        return theorem
    if meanings is not None and is_numeric(goal) and not _has_binders(goal):
        numeric = tuple(fact for fact in facts if is_numeric(fact.formula))
        if (theorem := close(goal, numeric, background, effort)) is not None:
            return theorem
    on_numbers = partial(_by_algebra, effort) if effort == "quick" or effort == "full" else None
    if meanings is not None:
        if on_numbers is not None and (theorem := from_stated_numbers(goal, facts, background)) is not None:
            return theorem
        key = (goal, fingerprint(facts), background, meanings)
        search = remembered(key, partial(GuidedSearch, goal, facts, background, meanings))
        return search.run(None, _GLANCE) if effort == "glance" else search.run(on_numbers)
    instances = Instances(goal, facts, background)
    for rounds_left in range(1 if effort == "glance" else _ROUNDS, -1, -1):
        known = instances.facts
        spend(1 + len(known) // 20)
        theorem = remembered((goal, fingerprint(known)), partial(conclude_after_precheck, goal, known))
        if theorem is not None:
            return theorem
        if not rounds_left or not instances.grow():
            break
    return None if on_numbers is None else on_numbers(goal, instances.facts)


def from_stated_numbers(goal: Term, facts: Facts, background: Background) -> Theorem | None:
    """Algebra alone, where the facts already compare each sum, risk or other quantity of the goal."""
    if not is_comparison(goal) or not _is_nonlinear(goal) or not (wanted := _quantities(goal)):
        return None
    known = after_one_round(goal, without_idle(goal, facts), background)
    stated = [fact.formula for fact in known if fact.hypotheses]
    return _by_algebra("quick", goal, known) if wanted <= _quantities(*stated) else None


def _quantities(*formulas: Term) -> set[Term]:
    parts = (part for part in subterms(*formulas, under_binders=False) if part.type == REAL)
    return {part for part in parts if isinstance(part, App) or is_op(part, *_MEASURES)}


def _by_algebra(effort: Literal["quick", "full"], goal: Term, facts: Facts) -> Theorem | None:
    if not _is_nonlinear(goal, *(fact.formula for fact in facts)):
        return None
    theorem, units = prove_counting(goal, (*facts, *_same_values(goal, facts)), effort)
    if theorem is None:
        spend(min(units, _MAX_CHARGE))
    return theorem


def _has_binders(formula: Term) -> bool:
    return any(isinstance(part, Lam | Lit) for part in subterms(formula))


def _same_values(goal: Term, facts: Facts) -> Iterator[Theorem]:
    """The real prover takes R(h) and R(g) for unrelated numbers, even where h = g; so tell it."""
    stated = [fact.formula for fact in facts]
    has_equations = any(part.args[0].type.name == "Fun" for part in uses(["eq"], *stated))
    groups: dict[object, list[Term]] = {}
    for term in subterms(goal, *stated, under_binders=False):
        if is_op(term, *_INDEXED):
            groups.setdefault((term.name, term.args[-1] if term.name == "sum" else None), []).append(term)
        elif isinstance(term, App) and term.type == REAL and (has_equations or term.argument.type == REAL):
            groups.setdefault(spine(term)[0], []).append(term)
    pairs = (pair for group in groups.values() for pair in combinations(group, 2))
    equations = [eq(*pair) for pair in islice(pairs, _MAX_PAIRS)]
    if len(equations) < 2 or conclude_after_precheck(disj(*equations), facts) is not None:
        yield from successes(conclude_after_precheck(equation, facts) for equation in equations)


def _is_nonlinear(*formulas: Term) -> bool:
    for term in subterms(*formulas, under_binders=False):
        if isinstance(term, Op) and rational(term) is None:
            if term.name in _CURVED or (term.name == "div" and rational(term.args[1]) is None):
                return True
            if term.name == "mul" and all(rational(factor) is None for factor in term.args):
                return True
    return False
