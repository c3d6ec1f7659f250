"""Clopper–Pearson intervals."""

from __future__ import annotations

from math import isqrt, lgamma, log, log1p

import numpy as np

from .simulation_results import Evidence

_TAIL = 0.025


def _upper_end(hits: int, trials: int) -> float:
    """The probability at which so few hits have the chance `_TAIL`."""
    if hits == trials:
        return 1.0
    # Counts more than 20 standard deviations below `hits` add nothing to the tail.
    counts = np.arange(hits, max(hits - 10 * isqrt(trials) - 50, -1), -1)
    first = lgamma(trials + 1) - lgamma(hits + 1) - lgamma(trials - hits + 1)
    log_ways = first + np.concatenate(([0], np.cumsum(np.log(counts[:-1] / (trials - counts[1:])))))
    low, high = hits / trials, 1.0
    while low < (p := (low + high) / 2) < high:
        tail = np.exp(log_ways + counts * log(p) + (trials - counts) * log1p(-p)).sum()
        low, high = (p, high) if tail > _TAIL else (low, p)
    return high


def evidence_of(failures: int, trials: int) -> Evidence:
    return Evidence(failures, trials, 1 - _upper_end(trials - failures, trials), _upper_end(failures, trials))
