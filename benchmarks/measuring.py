"""What the benchmarks share."""

from __future__ import annotations

import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from statistics import median
from time import perf_counter, process_time
from typing import TypeVar

_Answer = TypeVar("_Answer")
_RUNS = 5
BASELINE = "85e4952"


def unpack_baseline(folder: Path) -> Path:
    folder.mkdir(exist_ok=True)
    archive = subprocess.check_output(["git", "archive", BASELINE], cwd=Path(__file__).parents[1])
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    return folder


def run_command(tree: Path, *arguments: str, status: int = 0) -> tuple[bytes, float]:
    """The output of the workbench in this tree, and its time by the clock. Bytecode is cached."""
    environment = os.environ | {"PYTHONPATH": str(tree), "PYTHONDONTWRITEBYTECODE": ""}
    start = perf_counter()
    command = [sys.executable, "-m", "workbench", *arguments]
    done = subprocess.run(command, check=False, capture_output=True, cwd=tree, env=environment)
    if done.returncode != status:
        raise SystemExit(
            f"`workbench {arguments[0]}` ended with status {done.returncode}:\n{done.stderr.decode()}"
        )
    return done.stdout, perf_counter() - start


def forget() -> None:
    """Empty every cache of the workbench, so that no run gains from the one before."""
    for name, module in list(sys.modules.items()):
        if name.startswith("workbench."):
            for value in vars(module).values():
                if hasattr(value, "cache_clear"):
                    value.cache_clear()


def timed(work: Callable[[], _Answer], runs: int = 1) -> tuple[_Answer, float]:
    """The answer, and the median of the CPU times."""
    seconds = []
    for _ in range(runs):
        forget()
        began = process_time()
        answer = work()
        seconds.append(process_time() - began)
    return answer, median(seconds)


def compare(
    title: str, ours: Callable[[], object], baseline: Callable[[], object], target: int | None = None
) -> str:
    (answer, seconds), (expected, slow) = timed(ours, _RUNS), timed(baseline)
    if answer != expected:
        raise SystemExit(f"{title}: the answer differs from the baseline's")
    verdict = (
        "" if target is None else f" (target {target}: {'met' if slow >= target * seconds else 'MISSED'})"
    )
    return (
        f"{title}: {1000 * seconds:.1f} ms against {slow:.2f} s, {slow / seconds:.0f} times faster{verdict}"
    )


def against(ratio: float, least: float) -> str:
    return f"{ratio:.2f} times as fast (target {least:g}: {'met' if ratio >= least else 'MISSED'})"
