"""How long the command takes to start, and how its time grows with the number of claims."""

from __future__ import annotations

import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

_FORMS = (
    "assume x > {k}\n  show x^2 > {k}*x",
    "show exp({k}*x) >= 1 + {k}*x",
    "assume 0 < delta < 1\n  show log({k}/delta) > 0",
    "assume m in N\n  show m^2 >= {k}*m + 1\n  expect refuted",
)


def _seconds(*arguments: str, runs: int = 5) -> float:
    """The median by the clock. As after an installation, bytecode is cached."""
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    seconds = []
    for _ in range(runs):
        start = perf_counter()
        subprocess.run([sys.executable, *arguments], check=True, capture_output=True, env=environment)
        seconds.append(perf_counter() - start)
    return median(seconds)


def _checking(count: int) -> float:
    """No two of the claims are the same, so that no cache can answer for one."""
    claims = (f"claim c{k}\n  {_FORMS[k % len(_FORMS)].format(k=k)}\n" for k in range(1, count + 1))
    with TemporaryDirectory() as folder:
        file = Path(folder, "claims.wb")
        file.write_text("\n".join(claims), encoding="utf-8")
        return _seconds("-m", "workbench", "check", "--fresh", str(file), runs=1)


def _against(value: float, target: float) -> str:
    return f"(target {target:g}: {'met' if value <= target else 'MISSED'})"


def run() -> Iterator[str]:
    bare, helping = _seconds("-c", "pass"), _seconds("-m", "workbench", "--help")
    yield f"--help: {helping:.2f} s {_against(helping, 0.3)}; Python alone {bare:.2f} s"
    imports = _seconds("-c", "import sympy, z3")
    yield f"importing SymPy and Z3: {imports:.2f} s"
    for formula in ("x^2 + 1 >= 2*x", "1 - x <= exp(-x)"):
        ratio = _seconds("-m", "workbench", "prove", formula) / imports
        yield f"prove {formula}: {ratio:.1f} times that {_against(ratio, 2)}"
    few, many = _checking(100), _checking(1000)
    ratio = many / few
    yield f"100 claims: {few:.1f} s; 1,000: {many:.1f} s, {ratio:.1f} times that {_against(ratio, 12)}"
