"""`simulate`, for Python and for the command of that name."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import count, takewhile

from ..faults import InputError
from ..runtime.budget import time_limit
from ..runtime.pool import valid_limit
from . import options as reading
from .binomial import evidence_of
from .choosing import choose_task
from .options import Number
from .simulation_results import Row, Simulation
from .tasks import Question, Task, count_failures

_DEFAULT_TRIALS = 2000
_HALVINGS = 4
_MAX_CELLS = 10**7
_LEAST_EPS = Fraction(1, 10**6)  # far above the spacing of the grid on which uniform points are drawn


def _default_sizes(task: Task, least: int | None) -> list[int]:
    reach = max(task.reach, least or 0)
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    if task.curve is None:
        return [*takewhile(lambda m: m < reach, steps), reach]
    step = next(step for step in steps if reach <= 10 * step)
    around_least = (least - 1, least) if least else ()
    return sorted({1, *range(step, reach, step), task.reach, *around_least} - {0})


def _row(task: Task, m: int, trials: int | None, seed: int) -> Row:
    probability, fraction = task.curve.at(m) if task.curve else (None, None)
    evidence = evidence_of(count_failures(task, m, trials, seed), trials) if trials else None
    return Row(m, probability, fraction, evidence, task.bound.at(m) if task.bound else None)


def _least_tried(rows: Sequence[Row], delta: Fraction) -> int | None:
    enough = takewhile(lambda row: row.evidence and row.evidence.high <= delta, reversed(rows))
    return min((row.m for row in enough), default=None)


def _narrowed(rows: list[Row], delta: Fraction, row_at: Callable[[int], Row]) -> list[Row]:
    """The rows, with a few more sizes tried just below the least that seems enough."""
    for _ in range(_HALVINGS):
        sizes = [row.m for row in rows]
        least = _least_tried(rows, delta)
        if least and (index := sizes.index(least)) and least - sizes[index - 1] > 1:
            rows = [*rows[:index], row_at((sizes[index - 1] + least) // 2), *rows[index:]]
    return rows


def simulate(
    family: str,
    eps: Number,
    delta: Number = 0.05,
    *,
    distribution: str | os.PathLike[str] = "uniform",
    target: Number | None = None,
    noise: Number = 0,
    without_empty: bool = False,
    m: int | str | Iterable[int] | None = None,
    trials: int | str | None = None,
    seed: int | str = 0,
    timeout: float = 10,
) -> Simulation:
    """How often ERM's risk exceeds the best in the class by more than eps, for several sample sizes m.

    The values are exact where they can be. Otherwise, or if `trials` is given, seeded trials give evidence.
    """
    valid_limit(timeout)
    if not isinstance(family, str):
        raise InputError(f'a class is a string such as "thresholds", not a {type(family).__name__}')
    eps, delta = reading.fraction(eps, "eps"), reading.fraction(delta, "delta")
    noise = reading.fraction(noise, "the noise")
    if not _LEAST_EPS <= eps < 1:
        raise InputError("eps is at least 0.000001 and below 1")
    if not 0 < delta < 1:
        raise InputError("delta lies strictly between 0 and 1")
    if not 0 <= noise <= Fraction(1, 2):
        raise InputError("the noise is the chance that a label is flipped, from 0 to 1/2")
    sizes = [] if m is None else reading.sample_sizes(m)
    runs = None if trials is None else reading.whole(trials, "the number of trials", 1, 10**9)
    seed = reading.whole(seed, "the seed", 0, 2**32 - 1)
    family = family.strip()
    with time_limit(timeout):
        question = Question(family, distribution, target, eps, delta, noise, without_empty, max(sizes or [0]))
        task, described, read = choose_task(question)
        least = task.curve.least_size(delta) if task.curve else None
        sizes = sizes or _default_sizes(task, least)
        runs = runs or (None if task.curve else _DEFAULT_TRIALS)
        if runs and task.cells(sizes[-1]) > _MAX_CELLS:
            raise InputError(
                f"a sample of {sizes[-1]:,} examples is too large for trials; choose a smaller m"
            )
        rows = [_row(task, size, runs, seed) for size in sizes]
        if m is None and task.curve is None:
            rows = _narrowed(rows, delta, lambda size: _row(task, size, runs, seed))
    return Simulation(
        family=family,
        distribution=described,
        target=task.target,
        rule=task.rule,
        eps=eps,
        delta=delta,
        noise=noise,
        seed=seed,
        exact=task.curve is not None,
        rows=tuple(rows),
        bound=task.bound.text if task.bound else None,
        m0=task.bound.m0 if task.bound else None,
        least_m=least if task.curve else _least_tried(rows, delta),
        notes=task.notes,
        read=read,
    )
