"""No Free Lunch: the labeling of 2m points on which a given learner does worst."""

from __future__ import annotations

import reprlib
from collections import Counter
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import product
from numbers import Real

import numpy as np

from ..faults import InputError
from .options import whole
from .simulation_results import HardTask

Sample = tuple[tuple[int, int], ...]
Learner = Callable[[list[tuple[int, int]]], Callable[[int], object]]

# Up to here there are at most 8 points, so a risk of at least 1/8 means any mistake at all.
_MAX_M = 4
_LEAST_REPEATS = 500


def _samples(points: range, m: int) -> Iterator[Sample]:
    """Every sequence of m examples that some labeling gives."""
    for drawn in product(points, repeat=m):
        seen = sorted(set(drawn))
        for labels in product((0, 1), repeat=len(seen)):
            yield tuple((x, labels[seen.index(x)]) for x in drawn)


def _predictions(learner: Learner, sample: Sample, points: range) -> tuple[int, ...]:
    try:
        predictor = learner(list(sample))
        answers = [predictor(x) for x in points] if callable(predictor) else None
    except Exception as fault:
        cause = f"{type(fault).__name__}: {fault}"
        raise InputError(
            f"on the sample {list(sample)} the learner or its predictor raised {cause}"
        ) from fault
    if answers is None:
        raise InputError(
            f"on the sample {list(sample)} the learner returned {reprlib.repr(predictor)}, "
            "not a function from a point to its label"
        )
    for x, answer in enumerate(answers):
        if not isinstance(answer, int | np.bool_ | Real) or answer not in (0, 1):
            raise InputError(
                f"after the sample {list(sample)} the point {x} got {reprlib.repr(answer)}; a label is 0 or 1"
            )
    return tuple(1 if answer else 0 for answer in answers)


def no_free_lunch(learner: Learner, m: int) -> HardTask:
    """The labeling of the points 0, …, 2m - 1 on which the learner most often has a risk of at least 1/8.

    The learner takes a list of m examples (x, y), drawn uniformly, and returns a function from x to 0 or 1.
    It must be deterministic. It is run on every sample, so m is at most 4.
    """
    if not callable(learner):
        raise InputError("a learner is a function from a list of examples (x, y) to a predictor")
    m = whole(m, "every sample is tried, so m", 1, _MAX_M)
    points = range(2 * m)
    learnt = {sample: _predictions(learner, sample, points) for sample in _samples(points, m)}
    # The other order also shows up a learner that remembers earlier calls.
    for sample in list(reversed(learnt)) * (1 + _LEAST_REPEATS // len(learnt)):
        if _predictions(learner, sample, points) != learnt[sample]:
            raise InputError(
                f"the learner is not deterministic: the sample {list(sample)} gave two different predictors. "
                "Seed any randomness inside the learner, and keep nothing between calls"
            )
    successes = Counter(labels for sample, labels in learnt.items() if all(labels[x] == y for x, y in sample))
    worst = min(product((0, 1), repeat=len(points)), key=successes.__getitem__)
    draws = len(points) ** m
    average = 1 - Fraction(successes.total(), draws * 2 ** len(points))
    return HardTask(m, tuple(points), worst, 1 - Fraction(successes[worst], draws), average)
