"""The order in which points are proposed."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import count, islice, product
from math import inf
from typing import Literal

from ...kernel import build, smt
from ...kernel.terms import Num, Op, Term, subterms
from ...runtime.budget import check_time
from .climbing import climb
from .drawing_points import Sampler
from .round_numbers import ROUND, recognised
from .space import Choice, Recipe, Space, Trial

Effort = Literal["quick", "medium", "full"]

# In the estimator's units of work, each of which takes about half a microsecond.
_QUICK_WORK = 35_000
_SAMPLING_WORK = 900_000
_CLIMBING_WORK = 1_200_000
_CLIMBS = 24
_SOLVER_EFFORT = 150_000
_POLYNOMIAL = {"not", "and", "or", "implies", "ite", "int", "neg", "add", "sub", "mul", "div", "abs"}
_POLYNOMIAL |= {"min", "max", *build.COMPARISONS}


def trials(space: Space, effort: Effort) -> Iterator[Trial]:
    if not space.variables:
        yield Trial((), 0, inf)
        return
    sampler, seen = Sampler(space, irrational=effort == "full"), dict[Recipe, Trial]()

    def sample(work: int, largest_scale: int) -> Iterator[Trial]:
        space.budget.allow(work)
        for draws in count():
            if space.budget.left < 0:
                return
            check_time()
            recipe = sampler.draw(largest_scale if draws % 8 else 0)
            if recipe not in seen:
                seen[recipe] = space.attempt(recipe)
                yield seen[recipe]

    for value in ROUND[:4]:
        yield space.attempt(tuple(Choice(variable, value) for variable in space.variables))
    yield from sample(_QUICK_WORK // 2, largest_scale=0)
    yield from sample(_QUICK_WORK // 2, largest_scale=1000)
    if effort == "quick":
        return
    yield from sample(_SAMPLING_WORK // 10, largest_scale=0)
    for recipe in _solver_proposals(space):
        yield from _with_exact_neighbours(space, space.attempt(recipe))
    if effort == "full":
        yield from sample(_SAMPLING_WORK, largest_scale=1000)
    limit = space.budget.used + _CLIMBING_WORK // (1 if effort == "full" else 10)
    for index, start in enumerate(_starts(list(seen.values()))):
        if space.budget.used > limit:
            return
        check_time()
        space.estimator.relative = index % 3 != 2
        space.budget.allow(_CLIMBING_WORK // _CLIMBS)
        summit = climb(space, start.recipe, sampler.random)
        yield from _with_exact_neighbours(space, summit)


def _starts(tried: list[Trial]) -> Iterator[Trial]:
    """Near misses, in turn with ordinary points: the nearest often just lie beside a case of equality."""
    valid = [trial for trial in tried if trial.shortfall == 0 and -inf < trial.margin < 0]
    near = sorted((t for t in valid if t.margin < -1e-9), key=lambda trial: trial.merit, reverse=True)
    spread = (near[index * index // 4] for index in range(len(near)) if index * index // 4 < len(near))
    for trial in valid if len(valid) > _CLIMBS else valid + tried:
        yield next(spread, trial)
        yield trial


def _with_exact_neighbours(space: Space, trial: Trial) -> Iterator[Trial]:
    """The trial, then exact points beside it, at which a strict inequality may be an equality."""
    yield trial
    if trial.margin < -1e-6 and not trial.shortfall:
        return
    options: list[list[Choice]] = []
    centres = space.centres(trial.recipe)
    for choice in trial.recipe:
        space.budget.charge(500)
        exact = [space.fixed(choice.variable, term) for term in recognised(centres[choice.variable])]
        options.append([*exact[:2], choice])
    for recipe in islice(product(*options), 8):
        yield space.attempt(recipe)


def _is_polynomial(term: Term) -> bool:
    match term:
        case Op("pow", (_, exponent)):
            return build.rational(exponent) in range(9) or build.rational(term) is not None
        case Op(name):
            return name in _POLYNOMIAL
    return not term.children


def _solver_proposals(space: Space) -> Iterator[Recipe]:
    """Z3's model of the polynomial parts. Where they are all there is, it is a counterexample."""
    parts = [part for part in space.parts if all(map(_is_polynomial, subterms(part)))]
    if not parts:
        return
    divisions = (term for term in subterms(*parts) if isinstance(term, Op) and term.name == "div")
    goal = build.negate(build.conj(*parts, *(build.ne(term.args[1], Num(0)) for term in divisions)))
    theories: tuple[smt.Theory, ...] = ("real", "mixed") if space.integers else ("real",)
    for theory in theories:
        model = smt.attempt(goal, [], theory, _SOLVER_EFFORT)
        if isinstance(model, smt.Model):
            values = ((variable, model.value(variable)) for variable in space.variables)
            yield tuple(
                Choice(variable, Fraction(1 if value is None else value)) for variable, value in values
            )
