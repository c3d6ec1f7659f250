"""Whole classes, each with the marks that it deserves (model-labelled), and the sheets that we ship."""

import csv
from pathlib import Path

import pytest

import workbench
from workbench.teaching.rules import below_the_rules

HERE = Path(__file__).parent
CLASSES = sorted(path.parent for path in HERE.glob("classes/*/marks.csv"))
EXAMPLES = sorted((Path(workbench.__file__).parent / "examples").glob("*_solution.wb"))


@pytest.mark.parametrize(
    "folder",
    [HERE / "classroom", *(pytest.param(folder, marks=pytest.mark.slow) for folder in CLASSES)],
    ids=lambda folder: folder.name,
)
def test_each_student_gets_the_deserved_marks(folder):
    with (folder / "marks.csv").open(newline="") as file:
        deserved = {row.pop("student"): row for row in csv.DictReader(file)}
    graded = workbench.grade(folder / "sheet.wb", folder / "answers", timeout=60).submissions
    assert {one.student: {mark.claim: str(mark.points) for mark in one.marks} for one in graded} == deserved


def test_three_sheets_are_shipped():
    assert len(EXAMPLES) == 3


@pytest.mark.parametrize("solution", EXAMPLES, ids=lambda path: path.stem)
def test_a_shipped_solution_earns_every_point_and_the_blank_sheet_none(solution, write):
    sheet = solution.with_name(solution.name.replace("_solution", ""))
    write("in/solved.wb", solution.read_text())
    write("in/blank.wb", sheet.read_text())
    write(
        "in/gaps_deleted.wb",
        "\n".join(s for s in below_the_rules(sheet.read_text()).split("\n") if "???" not in s),
    )
    grades = workbench.grade(sheet, "in", timeout=60)
    blank, deleted, solved = grades.submissions
    assert (blank.score, deleted.score, solved.score, grades.warnings) == (0, 0, solved.out_of, ())
