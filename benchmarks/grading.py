"""Grading 300 different answers to three exercises: beside an earlier commit, and on a busy machine."""

from __future__ import annotations

import json
import os
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

from workbench.teaching.api import exercise

from .measuring import BASELINE, against, run_command, unpack_baseline

STUDENTS = 300
_ROUNDS = 5
_ROOT = Path(__file__).parents[1]
_HEADS = {
    "realizable": "given finite H, realizable\n  assume 0 < eps < 1\n"
    "  show Pr[R(erm) > eps] <= |H|*exp(-eps*m)",
    "uniform": "given finite H\n  assume eps > 0\n"
    "  show Pr[exists h in H: |R(h) - Rhat(h)| > eps] <= 2*|H|*exp(-2*m*eps^2)",
    "size": "assume K >= 1; 0 < eps < 1; 0 < delta < 1; m >= log(K/delta)/eps\n  show K*exp(-eps*m) <= delta",
}
# Each student picks one spelling for each of these, so that even right proofs differ as terms.
_SPELLINGS = {
    "BAD": ["R(h) > eps and Rhat(h) = 0", "Rhat(h) = 0 and R(h) > eps", "eps < R(h) and Rhat(h) = 0"],
    "MISS": ["|H|*(1 - eps)^m", "(1 - eps)^m*|H|"],
    "DECAY": ["|H|*exp(-eps*m)", "|H|*exp(-m*eps)", "exp(-eps*m)*|H|"],
    "FAR": ["|R(h) - Rhat(h)| > eps", "|Rhat(h) - R(h)| > eps", "eps < |R(h) - Rhat(h)|"],
    "TAIL": ["exp(-2*m*eps^2)", "exp(-2*eps^2*m)", "exp(-2*m*eps*eps)"],
    "LOG": ["log(K/delta)", "(log(K) + log(1/delta))", "(log(K) - log(delta))"],
    "EM": ["eps*m", "m*eps"],
    "NAME": ["a", "key", "step1", "bound", "first", "fact"],
}
_START = "Pr[R(erm) > eps] <= Pr[exists h in H: BAD] by inclusion\n <= sum(h in H: Pr[BAD]) by union_bound\n"
_ANY = "Pr[exists h in H: |R(h) - Rhat(h)| > eps]"
_UNION = f"{_ANY} <= sum(h in H: Pr[FAR]) by union_bound\n"
# For each claim: how common an answer is, the status that it deserves, and its steps.
_ANSWERS = {
    "realizable": [
        (45, "correct", f"{_START} <= MISS by independence\n <= DECAY"),
        (20, "correct", f"{_START} <= sum(h in H: (1 - eps)^m) by independence\n = MISS\n <= DECAY"),
        (8, "wrong", f"{_START} <= MISS\n <= DECAY"),
        (8, "wrong", f"{_START} <= |H|*eps^m by independence\n <= DECAY"),
        (7, "wrong", "Pr[R(erm) > eps] <= (1 - eps)^m by independence\n <= DECAY"),
        (6, "wrong", "Pr[R(erm) > eps] <= DECAY by inclusion, union_bound, independence"),
        (6, "missing", "???"),
    ],
    "uniform": [
        (45, "correct", f"{_UNION} <= sum(h in H: 2*TAIL) by hoeffding\n = 2*|H|*TAIL"),
        (25, "correct", f"{_UNION} <= 2*|H|*TAIL by hoeffding"),
        (10, "wrong", f"{_UNION} <= sum(h in H: TAIL) by hoeffding\n <= 2*|H|*TAIL"),
        (8, "wrong", f"{_ANY} <= 2*TAIL by hoeffding\n <= 2*|H|*TAIL"),
        (6, "forbidden", f"cite NAME: {_ANY} <= 2*|H|*TAIL"),
        (6, "unreadable", f"{_UNION} <= sum(h in H: 2*TAIL by hoeffding"),
    ],
    "size": [
        (45, "correct", "have NAME: EM >= LOG\nK*exp(-EM) <= K*exp(-LOG) by NAME\n = delta"),
        (
            25,
            "correct",
            "have NAME: -EM <= log(delta/K)\nK*exp(-EM) <= K*exp(log(delta/K)) by NAME\n = delta",
        ),
        (10, "wrong", "have NAME: EM <= LOG\nK*exp(-EM) <= delta by NAME"),
        (10, "wrong", "K*exp(-EM) <= K*exp(LOG)\n = delta"),
        (10, "large", "K*exp(-EM) <= delta"),
    ],
}


def _written(proofs: dict[str, str], random: Random) -> str:
    spelling = {word: random.choice(ways) for word, ways in _SPELLINGS.items()}
    text = "".join(
        f"claim {name}\n  {_HEADS[name]}\n  proof\n" + "".join(f"    {line}\n" for line in steps.split("\n"))
        for name, steps in proofs.items()
    )
    return re.sub("|".join(spelling), lambda word: spelling[word[0]], text)


def _graded(tree: Path, folder: Path, submitted: str = "in") -> tuple[list[list[str]], float]:
    """The statuses, and the time by the clock."""
    with TemporaryDirectory() as out:
        paths = [
            folder / "sheet.wb",
            folder / submitted,
            "-o",
            f"{out}/g.csv",
            "--feedback",
            f"{out}/feedback",
        ]
        output, seconds = run_command(tree, "grade", "--json", *map(str, paths))
    return [[mark["status"] for mark in one["marks"]] for one in json.loads(output)["submissions"]], seconds


@contextmanager
def _busy_machine() -> Iterator[None]:
    others = [
        subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(2 * (os.cpu_count() or 1))
    ]
    try:
        yield
    finally:
        for other in others:
            other.kill()
            other.wait()


def run() -> Iterator[str]:
    random = Random(0)
    deserved: dict[str, list[str]] = {}
    while len(deserved) < STUDENTS:
        picks = {name: random.choices(ways, [way[0] for way in ways])[0] for name, ways in _ANSWERS.items()}
        text = _written({name: pick[2] for name, pick in picks.items()}, random)
        deserved[text] = [pick[1] for pick in picks.values()]
    with TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "source.wb").write_text(_written({n: ways[0][2] for n, ways in _ANSWERS.items()}, random))
        (folder / "sheet.wb").write_text(exercise(folder / "source.wb").sheet)
        (folder / "in").mkdir()
        for number, text in enumerate(deserved):
            (folder / "in" / f"{number:03}.wb").write_text(text)
        baseline = unpack_baseline(folder / "baseline")
        for tree in (baseline, _ROOT):
            _graded(tree, folder, "in/000.wb")  # writes the bytecode
        # They take turns, since the speed of a machine drifts.
        ours, theirs = zip(
            *((_graded(_ROOT, folder), _graded(baseline, folder)) for _ in range(_ROUNDS)), strict=True
        )
        given = ours[-1][0]
        seconds, before = (median(taken for _, taken in runs) for runs in (ours, theirs))
        with _busy_machine():
            under_load, slow = _graded(_ROOT, folder)
    for (text, wanted), *marks in zip(deserved.items(), given, under_load, strict=True):
        if marks != [wanted, wanted]:
            raise SystemExit(f"this answer deserves {wanted}, but got {marks} when idle and busy:\n{text}")
    counts = Counter(status for statuses in given for status in statuses)
    yield ", ".join(f"{count} {status}" for status, count in counts.most_common())
    times = f"{seconds:.1f} s, against {before:.1f} s at {BASELINE}"
    yield f"{STUDENTS} submissions: {times}: {against(before / seconds, 2)}"
    yield f"with two other programs for each core: {slow:.1f} s, and the same marks"
