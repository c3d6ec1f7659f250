"""The bundled theorems: from nothing, beside an earlier commit, and again with the results stored."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from unittest.mock import patch

from workbench import check

from .measuring import BASELINE, against, run_command, unpack_baseline

_ROOT = Path(__file__).parents[1]
_ROUNDS = 3
_CLAIM = """claim bound_{k}
  given finite H, realizable
  assume 0 < eps < 1; 0 < delta < 1; m >= log({k}*|H|/delta)/eps
  show Pr[R(erm) > eps] <= delta/{k}
  proof
    Pr[R(erm) > eps]
      <= Pr[exists h in H: R(h) > eps and Rhat(h) = 0]  by inclusion
      <= sum(h in H: Pr[R(h) > eps and Rhat(h) = 0])  by union_bound
      <= |H|*(1 - eps)^m  by independence
      <= |H|*exp(-eps*m)
      <= delta/{k}
"""


def _seconds(tree: Path, *arguments: str) -> float:
    return run_command(tree, *arguments)[1]


def _beside_the_baseline(scratch: Path) -> Iterator[str]:
    """The commands take turns, since the speed of a machine drifts."""
    unpack_baseline(scratch)
    for tree in (scratch, _ROOT):
        _seconds(tree, "check")  # writes the bytecode
    shared = [f"theorems/{path.name}" for path in sorted(scratch.glob("theorems/*.md"))]

    def one_round() -> tuple[float, ...]:
        with TemporaryDirectory() as store, patch.dict(os.environ, XDG_CACHE_HOME=store):
            plain = [_seconds(tree, "check") for tree in (scratch, _ROOT, _ROOT)]
            return *plain, _seconds(_ROOT, "check", "--fresh", *shared)

    old, whole, again, new = map(median, zip(*(one_round() for _ in range(_ROUNDS)), strict=True))
    yield f"the first run: {whole:.1f} s; again: {again:.2f} s, {against(whole / again, 10)}"
    yield f"its chapters anew: {new:.1f} s, against {old:.1f} s at {BASELINE}: {against(old / new, 1)}"
    yield f"the first run, against those chapters at {BASELINE}: {against(old / whole, 1 / 4)}"


def _edited(scratch: Path) -> Iterator[str]:
    text, file = "\n".join(_CLAIM.format(k=k) for k in range(1, 31)), scratch / "thirty.wb"
    file.write_text(text)
    first = _seconds(_ROOT, "check", str(file))
    file.write_text(text.replace("exp(-eps*m)", "exp(-m*eps)", 1))
    again = _seconds(_ROOT, "check", str(file))
    yield f"30 claims by the command: {first:.1f} s; edited: {again:.2f} s, {against(first / again, 10)}"
    seconds = []
    # The first call starts the workers.
    for fresh, spelling in ((True, "-eps*m"), (True, "-eps*m"), (False, "-(eps*m)")):
        start = perf_counter()
        result = check(texts={str(file): text.replace("-eps*m", spelling, 1)}, fresh=fresh)
        seconds.append(perf_counter() - start)
        if not result.as_expected():
            raise SystemExit("the 30 claims are not proved")
    _, first, again = seconds
    yield f"30 claims from Python: {first:.1f} s; edited: {again:.2f} s, {against(first / again, 10)}"


def run() -> Iterator[str]:
    with TemporaryDirectory() as folder:
        yield from _beside_the_baseline(Path(folder))
        yield from _edited(Path(folder))
