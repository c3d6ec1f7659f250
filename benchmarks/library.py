"""The bundled theorems: from nothing, beside an earlier commit, and again with the results stored."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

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


def _beside_the_baseline(scratch: Path, whole: float) -> Iterator[str]:
    unpack_baseline(scratch)
    for tree in (scratch, _ROOT):
        _seconds(tree, "check", "theorems/first_examples.md")  # writes the bytecode
    shared = [f"theorems/{path.name}" for path in sorted(scratch.glob("theorems/*.md"))]
    times = [
        (_seconds(scratch, "check"), _seconds(_ROOT, "check", "--fresh", *shared)) for _ in range(_ROUNDS)
    ]
    old, new = map(median, zip(*times, strict=True))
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
        _seconds(_ROOT, "check", "--fresh", "theorems/first_examples.md")  # writes the bytecode
        first = _seconds(_ROOT, "check")
        again = median(_seconds(_ROOT, "check") for _ in range(_ROUNDS))
        yield f"the first run: {first:.1f} s; again: {again:.2f} s, {against(first / again, 10)}"
        yield from _edited(Path(folder))
        yield from _beside_the_baseline(Path(folder), first)
