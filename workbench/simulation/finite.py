"""Finite classes. Of the hypotheses with the least training error, ERM takes the worst."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from math import comb, floor
from operator import add

import numpy as np

from ..kernel.oracles.linear import bit_sets
from ..runtime.budget import check_time
from . import bounds
from .curves import NEVER_FAILS, Curve, some_set_missed
from .erm import some_minimiser_is_bad
from .tasks import Array, Question, Task, draw_counts, exact_array, whole_numbers

_RULE = "the least training error; on a tie, the hypothesis of greatest risk, which the bound covers too"
_MAX_STEPS = 5_000_000


def _noisy_curve(losses: Array, weights: list[int], is_bad: Array, m0: int, last: int) -> Curve | None:
    """Follow the distribution of the differences between training errors, one example at a time."""
    hypotheses = len(is_bad)
    moves: Counter[tuple[int, ...]] = Counter()
    for loss, weight in zip(losses.astype(np.int8), weights, strict=True):
        moves[tuple((loss - loss[0]).tolist())] += weight
    most_states = min((2 * last + 1) ** (hypotheses - 1), comb(last + len(moves) - 1, last))
    if last * most_states * len(moves) > _MAX_STEPS:
        return None
    states, values = {(0,) * hypotheses: 1}, [Fraction(1)]
    for m in range(1, last + 1):
        check_time()
        following: dict[tuple[int, ...], int] = {}
        for move, weight in moves.items():
            for state, ways in states.items():
                reached = tuple(map(add, state, move))
                following[reached] = following.get(reached, 0) + ways * weight
        states = following
        failing = some_minimiser_is_bad(np.array(list(states)), is_bad)
        failures = sum(ways for ways, fails in zip(states.values(), failing, strict=True) if fails)
        values.append(Fraction(failures, sum(weights) ** m))
    return Curve(lambda m, convert: convert(values[m]), falls_from=m0)


def table_task(labels: Array, target: int, name: str, masses: Sequence[Fraction], question: Question) -> Task:
    """`labels` has a row for each atom and a column for each hypothesis."""
    eps, noise = question.eps, question.noise
    bound = bounds.for_finite_class(labels.shape[1], not noise, eps, question.delta)
    losses = labels != labels[:, [target]]
    if noise:
        losses = np.concatenate((losses, ~losses))
        masses = [mass * share for share in (1 - noise, noise) for mass in masses]
    weights = whole_numbers(masses)
    risks = exact_array(weights) @ losses
    is_bad = risks - risks.min() > floor(eps * sum(weights))
    curve: Curve | None
    if not is_bad.any():
        curve = NEVER_FAILS
    elif noise:
        curve = _noisy_curve(losses, weights, is_bad, bound.m0, max(bound.m0, question.largest_m))
    else:
        curve = some_set_missed(bit_sets(losses.T[is_bad]), weights)
    # Counts are whole numbers far below 2^53, so these products are exact.
    matrix = losses.astype(np.float64)

    def fails(generator: np.random.Generator, runs: int, m: int) -> Array:
        return some_minimiser_is_bad(draw_counts(generator, runs, m, weights) @ matrix, is_bad)

    return Task(name, _RULE, bound, curve, fails, lambda _: sum(losses.shape), bound.m0)


def cube_task(dimension: int, target: int, name: str, eps: Fraction, delta: Fraction) -> Task:
    """Coordinates under the uniform distribution on [-1, 1]^d, where each rival has risk 1/2."""
    rivals, bound = dimension - 1, bounds.for_coordinates(dimension, eps, delta)
    is_bad = (np.arange(dimension) != target) & (eps < Fraction(1, 2))
    curve = Curve(lambda m, convert: 1 - (1 - convert(Fraction(1, 2)) ** m) ** rivals, rivals)

    def fails(generator: np.random.Generator, runs: int, m: int) -> Array:
        signs = generator.integers(2, size=(runs, dimension, m), dtype=np.bool_)
        return some_minimiser_is_bad((signs != signs[:, [target]]).sum(axis=2), is_bad)

    curve = curve if is_bad.any() else NEVER_FAILS
    return Task(name, _RULE, bound, curve, fails, lambda m: dimension * m, bound.m0)
