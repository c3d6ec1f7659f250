"""Going through scenes and sample sizes, the smallest first, until the kernel confirms a failure."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from heapq import heapify, heappop, heappush
from itertools import chain, islice

import numpy as np

from ....kernel.statement import Statement
from ....runtime.budget import Budget, check_time
from ..estimates import Unsupported
from ..proposals import Effort
from .catalogue import scenes_for
from .grid import Problem, Proposal
from .scenes import Scene
from .staging import Staged, stage


@dataclass(frozen=True)
class _Limits:
    work: int  # in array entries
    largest_array: int
    labour: int  # of the kernel, on one world
    refusals: int
    steps: tuple[int, ...]  # what is added to the least sample size that the assumptions allow


_LADDER = (0, 1, 2, 3, 4, 5, 7, 9, 11, 15, 19, 29, 39, 49, 69, 99, 149, 199, 299, 499, 999)
_LIMITS = {
    "quick": _Limits(9_000_000, 40_000, 400, 2, (0, 2, 5)),
    "full": _Limits(450_000_000, 400_000, 50_000, 6, _LADDER),
}
_MOST_SAMPLES = 2000  # where there are more than two examples
_LARGE_CLASSES = (1024, 2**20, 2**40, 2**100)
_SHRINKING_TRIALS = 150
_WORK_PER_LABOUR = 25_000


def search(statement: Statement, effort: Effort) -> Staged | None:
    """A small world in which the kernel finds the statement false."""
    limits = _LIMITS[effort]
    try:
        with np.errstate(all="ignore"):
            problem, refusals = Problem(statement, limits.largest_array, Budget(limits.work)), 0
            for scene, m in _candidates(problem, limits, effort == "full"):
                check_time()
                if problem.budget.left < 0 or refusals > limits.refusals:
                    break
                if (found := problem.failure(scene, m)) is None:
                    continue
                found = _shrink(problem, found) if not refusals else found
                if (staged := stage(statement, found)) is not None:
                    return staged
                refusals += 1
                problem.ties = refusals < limits.refusals // 2
                problem.budget.charge(_WORK_PER_LABOUR * found.scene.labour(found.m))
    except Unsupported:
        pass
    return None


def _candidates(problem: Problem, limits: _Limits, thorough: bool) -> Iterator[tuple[Scene, int]]:
    probs = tuple(number for number in problem.numbers if 0 < number < 1)[:3]
    named = sorted(int(n) + step for n in problem.numbers if n >= 1 for step in (0, 1))
    scenes = [one for one in scenes_for(probs, thorough) if one.realizable or not problem.realizable]
    # A scene waits at step -1 until it is known which sizes the assumptions allow.
    queue = [(_bulk(scene, 1), index, -1) for index, scene in enumerate(scenes)]
    heapify(queue)
    while queue and problem.budget.left >= 0:
        _, index, step = heappop(queue)
        scene = scenes[index]
        sizes = (scene.count, *(size for size in (*named, *_LARGE_CLASSES) if size > scene.count))
        if (allowed := next(((n, m) for n in sizes if (m := problem.least_m(n))), None)) is None:
            continue
        size, least = allowed
        if size > scene.count:
            scene = scenes[index] = scene.padded(size)
        if step >= 0:
            yield scene, least + limits.steps[step]
        if step + 1 < len(limits.steps):
            m = least + limits.steps[step + 1]
            has_few_samples = len(scene.shares) < 3 or scene.samples(m) < _MOST_SAMPLES
            if has_few_samples and scene.labour(m) <= limits.labour:
                heappush(queue, (_bulk(scene, m), index, step + 1))


def _bulk(scene: Scene, m: int) -> int:
    """How much there is to a world, for a reader who recomputes it."""
    return (scene.labour(m) + m) * (1 + sum(scene.shares).bit_length())


def _shrink(problem: Problem, found: Proposal) -> Proposal:
    trials = _SHRINKING_TRIALS
    while True:
        scene, m = found.scene, found.m
        fewer_draws = ((scene, fewer) for fewer in range(max(1, m - 30), m))
        smaller = chain(fewer_draws, ((other, m) for other in scene.simpler()))
        for candidate in islice(smaller, trials):
            check_time()
            trials -= 1
            if (better := problem.failure(*candidate)) is not None:
                found = better
                break
        else:
            return found
