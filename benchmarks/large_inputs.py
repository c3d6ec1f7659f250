"""Whole commands on input at the limits, which must be answered, and beyond them, which must be refused."""

from __future__ import annotations

import json
import subprocess
import sys
from collections.abc import Iterator
from math import comb
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

# A process of its own for each command, so that the usage of its children is that command's alone.
_MEASURE = """
import resource, subprocess, sys, time
began = time.monotonic()
subprocess.run([sys.executable, "-m", "workbench", *sys.argv[1:]], stderr=subprocess.DEVNULL)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
cpu = usage.ru_utime + usage.ru_stime
print(f"{time.monotonic() - began:.1f} s ({cpu:.1f} s of CPU), {megabytes:.0f} MB", file=sys.stderr)
"""


def measured(*arguments: str) -> tuple[str, str]:
    """The command's JSON, and its time with the memory of its largest process."""
    done = subprocess.run(
        [sys.executable, "-c", _MEASURE, *arguments, "--json"], capture_output=True, text=True, check=True
    )
    return done.stdout, done.stderr.strip()


def point_file(folder: Path, count: int, dimension: int) -> str:
    """Random floats with all their digits, which are in general position."""
    random, path = Random(0), folder / "points.csv"
    rows = (",".join(repr(random.uniform(-10, 10)) for _ in range(dimension)) for _ in range(count))
    path.write_text("\n".join(rows))
    return str(path)


def counts(folder: Path) -> Iterator[str]:
    for family, size, dimension, expected, *options in (
        ("thresholds", 10_000, 1, 10_001),
        ("halfspaces(1)", 10_000, 1, 20_000),
        ("(x) -> x^3 < 2*a + x where a > -1000", 10_000, 1, 10_001),
        ("(x, y) -> x^2 + y^2 <= r^2", 1000, 2, 1001),
        ("discs", 30, 2, sum(comb(30, k) for k in range(4))),
        ("(x, y) -> (x - a)^2 + (y - b)^2 > s", 30, 2, sum(comb(30, k) for k in range(4))),
        ("(x, y) -> y >= a*(x - b)^2 + c", 30, 2, sum(comb(30, k) for k in range(4))),
        ("balls(3)", 25, 3, sum(comb(25, k) for k in range(5))),
        ("balls(3)", 30, 3, sum(comb(30, k) for k in range(5)), "--timeout=30"),
    ):
        output, usage = measured("shatter", family, point_file(folder, size, dimension), *options)
        count = json.loads(output).get("count")
        if count not in (None, expected):
            raise SystemExit(f"{family}: counted {count} labelings, but there are {expected}")
        title = " ".join([f"{family} on {size:,} points", *options])
        yield f"{title}: {f'{count:,} labelings' if count else 'NOT COUNTED'} in {usage}"


def refusals(folder: Path) -> Iterator[str]:
    claim = "claim large\n  show {} >= 0\n"
    for title, name, text in (
        ("a sum of 2 MB", "sum.wb", claim.format("x + " * 500_000 + "x")),
        ("the same on many lines", "lines.wb", claim.format(("x + " * 20 + "\n    ") * 25_000 + "x")),
        (
            "a LaTeX formula of 2 MB",
            "formula.tex",
            "\\begin{workbench}\n"
            + claim.format("$" + r"\frac{x}{2}+" * 170_000 + "x$")
            + "\\end{workbench}\n",
        ),
        ("a file of 2 million points", "many.csv", "\n".join(map(str, range(2_000_000)))),
    ):
        (path := folder / name).write_text(text)
        command = ("shatter", "thresholds") if name.endswith(".csv") else ("check",)
        output, usage = measured(*command, str(path))
        yield f"{title}: {'refused' if 'limit' in output else 'NO LIMIT NAMED'} in {usage}"
    output, usage = measured("shatter", "thresholds", ",".join("1" * 60_000))
    yield f"60,000 points as an argument: {'refused' if 'limit' in output else 'NO LIMIT NAMED'} in {usage}"


def run() -> Iterator[str]:
    with TemporaryDirectory() as folder:
        yield from counts(Path(folder))
        yield from refusals(Path(folder))
