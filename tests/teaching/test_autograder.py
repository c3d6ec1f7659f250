import json
import os
import shlex
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest
from typer.testing import CliRunner

from workbench.cli import app
from workbench.results import Mark
from workbench.teaching.autograder.results import results
from workbench.teaching.marks import Graded

HEAD = "claim decay\n  assume 0 < p < 1; m in N\n  show (1 - p)^m <= exp(-p*m)\n  proof\n"
SECRET = "have secret_step: 1 - p <= exp(-p)  by below(x = p)"
GOOD = f"{HEAD}    {SECRET}\n    (1 - p)^m <= exp(-p)^m  by secret_step\n      = exp(-p*m)\n"


def exercise(*options):
    result = CliRunner().invoke(app, ["exercise", "notes/a.wb", "--json", "--timeout", "60", *options])
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


@pytest.fixture
def archive(write):
    write("t.csv", "0,0\n0,1\n")
    write("notes/lemmas.wb", 'class k = table("../t.csv")\nclaim below\n  show 1 - x <= exp(-x)\n')
    write("notes/a.wb", f"use lemmas\n{GOOD}")
    with ZipFile(exercise("--gradescope")["autograder"]) as opened:
        yield opened


def test_the_archive_has_what_the_sheet_needs_and_no_solution(archive):
    names = archive.namelist()
    assert sorted(name for name in names if not name.startswith("workbench/")) == [
        *("course/notes/lemmas.wb", "course/notes/sheet.wb", "course/t.csv", "python-version"),
        *("requirements.txt", "run_autograder", "settings.json", "setup.sh"),
    ]
    assert {"workbench/__init__.py", "workbench/theorems/finite_classes.md"} <= set(names)
    assert [name for name in names if b"secret_step" in archive.read(name)] == []
    assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111
    assert b"\nz3-solver==" in archive.read("requirements.txt")
    exercise()
    assert not Path("sheet_autograder.zip").exists()  # it would grade against the old sheet


@pytest.mark.slow
def test_the_autograder_runs_in_a_mock_of_gradescope(archive, write, program, tmp_path):
    root = tmp_path / "autograder"
    archive.extractall(root / "source")
    archive.extract("run_autograder", root)
    subprocess.run([program("bash"), "-n", root / "source/setup.sh"], check=True)
    # In the place of the environment that setup.sh would download.
    python = write("autograder/env/bin/python", f'#!/bin/sh\nexec {shlex.quote(sys.executable)} "$@"\n')
    os.chmod(python, 0o755)
    for name in ("t.csv", "notes/lemmas.wb", "notes/a.wb"):
        os.remove(name)

    def submit(text):
        write("autograder/submission/my work/answer.wb", text)
        environment = {**os.environ, "AUTOGRADER": str(root)}
        subprocess.run([program("bash"), root / "run_autograder"], env=environment, check=True, timeout=300)
        return json.loads((root / "results/results.json").read_text())

    good, bad = submit(f"use lemmas\n{GOOD}"), submit(f"{HEAD}    1 = 2\n")
    wanted = {"name": "decay", "score": 1, "max_score": 1, "status": "passed"}
    assert (good["score"], {key: good["tests"][0][key] for key in wanted}) == (1, wanted)
    assert (bad["score"], bad["tests"][0]["status"]) == (0, "failed")
    assert "line 5: 1 = 2" in bad["tests"][0]["output"]
    assert {bad[key] for key in ("output_format", "test_output_format", "test_name_format")} == {"text"}


def test_an_undecided_mark_has_no_score_and_is_announced():
    marks = (Mark("a", "correct", "", points=2, worth=2), Mark("b", "undecided", "slow", points=None))
    found = results(Graded("ada", "a.wb", marks))
    assert found["score"] == 2 and "not final" in found["output"]
    assert "UNDECIDED" in found["tests"][1]["name"]
    assert {"score", "status"}.isdisjoint(found["tests"][1])
