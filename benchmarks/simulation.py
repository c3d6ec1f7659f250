"""Simulated runs of ERM at m = 1,000, against a plain Python loop."""

from __future__ import annotations

import tracemalloc
from collections.abc import Iterator
from functools import partial
from random import Random

from workbench.simulation.api import simulate
from workbench.simulation.simulation_results import Row

from .measuring import timed

M, RUNS, LOOP_RUNS, EPS, TARGET = 1000, 100_000, 5000, 0.002, 20
TARGETS = {"thresholds": (0.5, 1.0), "intervals": (0.25, 0.75)}


def by_workbench(family: str, runs: int) -> Row:
    return simulate(family, EPS, m=M, trials=runs, timeout=600).rows[0]


def by_loop(family: str) -> float:
    low, high = TARGETS[family]
    draw, failures = Random(0).random, 0
    for _ in range(LOOP_RUNS):
        sample = [draw() for _ in range(M)]
        if family == "thresholds":
            risk = min([x for x in sample if x >= low], default=high) - low
        else:
            positives = [x for x in sample if low <= x <= high]
            risk = high - low - (max(positives) - min(positives) if positives else 0)
        failures += risk > EPS
    return failures / LOOP_RUNS


def peak_megabytes(family: str, runs: int) -> float:
    tracemalloc.start()
    by_workbench(family, runs)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def run() -> Iterator[str]:
    for family in TARGETS:
        row, seconds = timed(partial(by_workbench, family, RUNS), 5)
        share, slow = timed(partial(by_loop, family), 3)
        if row.evidence is None or row.probability is None:
            raise SystemExit(f"{family}: a value is missing")
        # Each may be off by five standard deviations, of at most 1/(2 sqrt(runs)).
        for found, runs in ((row.evidence.failures / RUNS, RUNS), (share, LOOP_RUNS)):
            if abs(found - row.probability) > 2.5 / runs**0.5:
                raise SystemExit(
                    f"{family}: {found} in {runs} runs, but the exact value is {row.probability}"
                )
        slow *= RUNS / LOOP_RUNS
        verdict = "met" if slow >= TARGET * seconds else "MISSED"
        yield (
            f"{family}, {RUNS:,} runs: {seconds:.2f} s against {slow:.1f} s (scaled from {LOOP_RUNS:,}), "
            f"{slow / seconds:.0f} times faster (target {TARGET}: {verdict})"
        )
        peaks = (f"{peak_megabytes(family, runs):.1f} MB for {runs:,}" for runs in (1000, RUNS, 10 * RUNS))
        yield f"{family}, peak memory: {', '.join(peaks)}"
