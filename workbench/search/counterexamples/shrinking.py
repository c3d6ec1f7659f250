"""Making a counterexample small and round, so that it can be recomputed by hand."""

from __future__ import annotations

from collections.abc import Iterator

from ...kernel.terms import Num, Term, Var
from ...kernel.verdict import Refuted
from .confirming import Confirmer
from .estimates import TIE
from .round_numbers import awkwardness, rounder
from .space import Choice, Recipe, Space, Trial

_WORK = 150_000


def shrink(space: Space, trial: Trial, refuted: Refuted, confirm: Confirmer) -> Refuted:
    space.budget.allow(_WORK)
    improved = True
    while improved:
        improved = False
        for variable in space.variables:
            for recipe in _simpler(space, trial.recipe, dict(refuted.terms), variable):
                if space.budget.left < 0:
                    return refuted
                # A clear failure is not traded for one in which the two sides are equal.
                other = space.attempt(recipe)
                if not other.succeeds or other.margin <= TIE < trial.margin:
                    continue
                terms = space.terms(recipe)
                space.budget.charge(200)
                if _cost(terms) < _cost(dict(refuted.terms)) - 1e-9:
                    space.budget.charge(1000)
                    if (better := confirm(terms)) is not None:
                        trial, refuted, improved = other, better, True
                        break
    return refuted


def _cost(terms: dict[Var, Term]) -> float:
    return sum(map(awkwardness, terms.values()))


def _simpler(space: Space, recipe: Recipe, terms: dict[Var, Term], variable: Var) -> Iterator[Recipe]:
    """One variable made rounder. The others stay, keep to their boundaries, or one moves onto a boundary."""
    fixed = [space.fixed(other, value) for other, value in terms.items() if other != variable]
    for value in rounder(space.centres(recipe)[variable]):
        if awkwardness(Num(value)) >= awkwardness(terms[variable]):
            return
        if value.denominator > 1 and variable in space.integers:
            continue
        new = Choice(variable, value)
        yield (new, *fixed)
        if any(choice.anchor and choice.anchor.term.free for choice in recipe):
            yield tuple(new if choice.variable == variable else choice for choice in recipe)
        for choice in fixed:
            rest = [other for other in fixed if other is not choice]
            for edge in space.edges[choice.variable]:
                if variable in edge.term.free:
                    yield (new, *rest, Choice(choice.variable, 0 * value, edge))
