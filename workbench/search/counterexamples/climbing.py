"""Moving a point towards a failure, for statements that fail only in a sliver."""

from __future__ import annotations

from fractions import Fraction
from random import Random

from .round_numbers import LARGEST_BITS
from .space import Choice, Recipe, Space, Trial

_SMALLEST_STEP = 1e-13


def climb(space: Space, recipe: Recipe, random: Random) -> Trial:
    """A pattern search: each variable's step grows while it helps and shrinks when it does not."""
    best = space.attempt(recipe, patient=True)
    steps = [random.choice((0.3, -0.3)) for _ in recipe]
    while not best.succeeds and space.budget.left > 0 and max(map(abs, steps)) > _SMALLEST_STEP:
        before = best
        for index in range(len(recipe)):
            moved = list(best.recipe)
            moved[index] = _moved(space, moved[index], steps[index])
            trial = space.attempt(tuple(moved), patient=True)
            if trial.merit > best.merit:
                best, steps[index] = trial, max(min(2.5 * steps[index], 200), -200)
            else:
                steps[index] *= -0.6
        best = _follow(space, before, best)
    return best


def _follow(space: Space, before: Trial, best: Trial) -> Trial:
    """Go on in the direction of the last round, which gets along a valley that no axis follows."""
    while len(best.recipe) > 1 and best is not before and not best.succeeds:
        pairs = zip(before.recipe, best.recipe, strict=True)
        recipe = tuple(new._replace(offset=2 * new.offset - old.offset) for old, new in pairs)
        trial = space.attempt(recipe, patient=True)
        if not trial.merit > best.merit or any(abs(choice.offset) > 10**30 for choice in recipe):
            break
        best = trial
    return best


def _moved(space: Space, choice: Choice, step: float) -> Choice:
    """The offset is scaled, so that any order of magnitude is a few steps away."""
    space.budget.charge(25)
    offset = choice.offset * Fraction(2.0**step) if choice.offset else Fraction(step)
    if choice.variable in space.integers and abs(offset - choice.offset) < 1:
        offset = choice.offset + (1 if step > 0 else -1)
    power = offset.numerator.bit_length() - offset.denominator.bit_length()
    if abs(power) > LARGEST_BITS // 4:
        return choice
    unit = Fraction(2) ** (power - 56)
    return choice._replace(offset=offset // unit * unit)
