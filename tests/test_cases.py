"""Claim files with known answers (model-labelled).

A claim's line ends in its answer, and the first wrong line of a proof ends in "# bad step".
"""

import re
from functools import cache
from pathlib import Path

import pytest

import workbench

FOLDER = Path(__file__).parent / "cases"
SLOW = (
    "any_loss",
    "easy_steps",
    "lecture_steps",
    "models",
    "general_proofs",
    "inequalities",
    "inequalities_hard",
    "more_proofs",
    "random_variables",
    "unaided_variants",
    "vectors",
)
VERDICTS = {"true": "proved", "false": "refuted", "cited": "conditional", "ill-formed": "error"}


def answers(path):
    found = {}
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        if head := re.match(r"claim (\w+)\s+# (true|false|ill-formed|cited)\b", line):
            name = head[1]
            found[name] = (head[2], None)
        elif "# bad step" in line:
            found[name] = (found[name][0], number)
    return found


@cache
def results(path):
    return {claim.name: claim for claim in workbench.check(path, timeout=120).claims}


def is_right(result, truth, bad_line):
    if bad_line is None:
        return result.verdict == VERDICTS[truth]
    verdict = "refuted" if truth == "false" else "rejected"
    return result.verdict == verdict and result.failed_step.line == bad_line


def case_files():
    for path in sorted(FOLDER.glob("*.wb")):
        yield pytest.param(path, id=path.stem, marks=[pytest.mark.slow] if path.stem in SLOW else [])


@pytest.mark.parametrize("path", list(case_files()))
def test_every_case_gets_its_answer(path):
    wanted, checked = answers(path), results(path)
    assert set(wanted) == set(checked)
    wrong = {name: (r.verdict, r.message) for name, r in checked.items() if not is_right(r, *wanted[name])}
    assert not wrong
