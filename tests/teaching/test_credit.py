"""Points, partial credit, and the mark that `check` shows beforehand."""

import json
from pathlib import Path

import pytest

import workbench
from workbench.faults import InputError

SOURCE = """claim logs
  assume x > 0; y > 0; z > 0
  show log(x*y*z) <= x + y + z - 3
  proof
    log(x*y*z)
      = log(x) + log(y) + log(z)
      <= x - 1 + log(y) + log(z)
      <= x + y - 2 + log(z)
      <= x + y + z - 3

claim cube
  assume x > 0
  show 3*log(x) <= 3*x - 3
  proof
    3*log(x)
      = log(x*x*x)
      <= 3*x - 3  by logs(x = x, y = x, z = x)
"""
FIRST, SECOND = "x - 1 + log(y) + log(z)", "x + y - 2 + log(z)"


def filled(sheet, *fillings):
    head, _, rest = sheet.partition("claim logs")
    for filling in fillings:
        rest = rest.replace("???", filling.replace("???", "¿"), 1)
    return f"{head}claim logs{rest}".replace("¿", "???")


@pytest.fixture
def sheet(write):
    def make(**options):
        text = workbench.exercise(write("source.wb", SOURCE), "logs:2,3", "cube:1", **options).sheet
        write("sheet.wb", text)
        return text

    return make


def points(write, answers, **options):
    for name, text in answers.items():
        write(f"in/{name}.wb", text)
    graded = workbench.grade("sheet.wb", "in", timeout=60, **options).submissions
    return {one.student: [mark.points for mark in one.marks] for one in graded}


def test_each_gap_earns_its_share(sheet, write):
    text = sheet(points={"logs": 3}, gap_credit=True)
    fillings = {
        "both": (FIRST, SECOND),
        "first": (FIRST, "???"),
        "second_false": (FIRST, "x + y - 3 + log(z)"),
        "too_weak": ("x + y + z", "???"),
        "junk": ("x + y + z", "0"),
        "idle": ("log(y) + log(x) + log(z)", "???"),
        "neither": ("???", "???"),
    }
    found = points(write, {name: filled(text, *own) for name, own in fillings.items()})
    assert {name: own[0] for name, own in found.items()} == {
        "both": 3,
        "first": 1.5,
        "second_false": 1.5,
        "too_weak": 0,
        "junk": 0,
        "idle": 0,
        "neither": 0,
    }
    assert points(write, {}, gap_credit=False, points={"logs": 2})["first"][0] == 0


def test_a_proof_that_names_a_failed_exercise_may_follow_through(sheet, write):
    answers = {
        "ada": filled(sheet(), "0", "0", "log(x*x*x)"),
        "bo": filled(sheet(), "0", "0", "1"),
    }
    assert points(write, answers) == {"ada": [0, 0], "bo": [0, 0]}
    assert points(write, {}, follow_through=True) == {"ada": [0, 1], "bo": [0, 0]}
    assert (
        workbench.grade("sheet.wb", "in/ada.wb", follow_through=True).submissions[0].marks[1].status
        == "follows"
    )


@pytest.mark.parametrize("wrong", [{"other": 1}, {"logs": -1}, {"logs": float("nan")}, {"logs": "2"}])
def test_points_that_make_no_sense_are_refused(sheet, wrong):
    with pytest.raises(InputError, match="points"):
        sheet(points=wrong)


def test_check_shows_the_marks_that_grading_gives(sheet, write):
    text = sheet(points={"logs": 3}, gap_credit=True, follow_through=True)
    answers = {
        "half": filled(text, FIRST, "???", "log(x*x*x)"),
        "changed": filled(text, FIRST, SECOND).replace("\n", "\n# Name: Bo\n", 1).replace("z > 0", "z > 1"),
        "large": filled(text, "log(x) + log(y) + log(z)", "log(x*y*z)"),
    }
    graded = points(write, answers)
    checked = {
        name: [claim.mark for claim in workbench.check(f"in/{name}.wb", timeout=60).claims]
        for name in answers
    }
    assert {name: [mark.points for mark in marks] for name, marks in checked.items()} == graded
    assert [marks[0].status for marks in checked.values()] == ["missing", "changed", "large"]


def test_check_finds_no_proof_on_a_sheet(write, command):
    claim = "claim tail\n  given H\n  assume h in H; t > 0\n  show Pr[R(h) - Rhat(h) > t] <= exp(-2*m*t^2)\n"
    header = "# workbench sheet 1\n# exercises: tail\n# allowed theorems:\n# large steps: no\n"
    done = command("check", "--json", write("plain.wb", claim), write("sheet.wb", header + claim))
    plain, on_sheet = json.loads(done.stdout)["claims"]
    assert ("hoeffding" in plain["found_proof"], plain["mark"]) == (True, None)
    assert (on_sheet["found_proof"], on_sheet["mark"]["status"], done.returncode) == (None, "missing", 1)


def test_an_edit_that_leaves_the_copy_behind_draws_a_warning(sheet, write):
    write("in/ada.wb", sheet())
    assert workbench.grade("sheet.wb", "in").warnings == ()
    write("sheet.wb", Path("sheet.wb").read_text().replace("z > 0", "z > 1"))
    assert "edited" in workbench.grade("sheet.wb", "in").warnings[0]
