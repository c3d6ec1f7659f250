"""`workbench.vcdim` on the closed neighbourhoods of Barabási–Albert graphs, each in a new process."""

from __future__ import annotations

import resource
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from random import Random
from time import monotonic

import numpy as np
from numpy.typing import NDArray

from workbench.classes.api import vcdim
from workbench.runtime import processes

_EDGES_PER_NODE = 3
_RSS_UNITS_PER_MB = 1 << (20 if sys.platform == "darwin" else 10)


def neighbourhoods(nodes: int) -> NDArray[np.bool_]:
    random, table = Random(0), np.eye(nodes, dtype=bool)
    ends = list(range(_EDGES_PER_NODE))
    for node in range(_EDGES_PER_NODE, nodes):
        targets: set[int] = set()
        while len(targets) < _EDGES_PER_NODE:
            targets.add(random.choice(ends))
        for target in sorted(targets):
            table[node, target] = table[target, node] = True
            ends += [node, target]
    return table


def _measure(nodes: int) -> str:
    table, began = neighbourhoods(nodes), monotonic()
    result = vcdim(table, timeout=120)
    seconds = monotonic() - began
    processes.take("workbench").kill()  # a process's usage is known once it has ended
    caller, worker = (resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return (
        f"{nodes} nodes: dimension {result.lower} to {result.upper} in {seconds:.1f} s; "
        f"worker {worker.ru_utime + worker.ru_stime:.1f} s of CPU "
        f"and {worker.ru_maxrss // _RSS_UNITS_PER_MB} MB; "
        f"caller {caller.ru_maxrss // _RSS_UNITS_PER_MB} MB, with an array of {table.nbytes >> 20} MB"
    )


def run() -> Iterator[str]:
    for nodes in (2_000, 20_000):
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            yield pool.submit(_measure, nodes).result()
