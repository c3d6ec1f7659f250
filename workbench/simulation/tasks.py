"""What a learning task offers, and how trials of it are run."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import lcm
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..runtime.budget import OutOfTime, seconds_left
from .bounds import Bound
from .curves import Curve

Array = NDArray[Any]
_BATCH_CELLS = 2**17  # fits the processor's cache


@dataclass(frozen=True)
class Question:
    family: str
    distribution: object
    target: str | float | Fraction | None
    eps: Fraction
    delta: Fraction
    noise: Fraction
    without_empty: bool
    largest_m: int


@dataclass(frozen=True)
class Task:
    target: str
    rule: str
    bound: Bound | None
    curve: Curve | None
    fails: Callable[[np.random.Generator, int, int], Array]  # (generator, runs, m): which of the runs fail
    cells: Callable[[int], int]  # the numbers held for one run with m examples
    reach: int  # a sample size up to which the curve is worth showing
    notes: tuple[str, ...] = ()


def count_failures(task: Task, m: int, trials: int, seed: int) -> int:
    """Each size has its own stream, so its result does not depend on the other sizes."""
    generator = np.random.Generator(np.random.SFC64([seed, m]))
    batch = max(_BATCH_CELLS // task.cells(m), 1)
    failures = 0
    for done in range(0, trials, batch):
        if seconds_left() <= 0:
            raise OutOfTime(f"the time limit ended the trials at m = {m}; raise the timeout or run fewer")
        failures += int(np.count_nonzero(task.fails(generator, min(batch, trials - done), m)))
    return failures


def whole_numbers(values: Sequence[Fraction]) -> list[int]:
    """The values over their common denominator."""
    scale = lcm(*(value.denominator for value in values))
    return [int(value * scale) for value in values]


def exact_array(values: Sequence[int]) -> Array:
    """An array in which sums of the values do not overflow."""
    return np.array(values, dtype=np.int64 if sum(map(abs, values)) < 2**61 else object)


def draw_counts(generator: np.random.Generator, runs: int, m: int, weights: Sequence[int]) -> Array:
    """How often each run's sample holds each outcome."""
    total = sum(weights)
    return generator.multinomial(m, [weight / total for weight in weights], size=runs)
