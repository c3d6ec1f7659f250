"""No command loses a user's work."""

import json
import os
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from workbench.certificates.rechecking import recheck
from workbench.cli import app
from workbench.runtime.pool import Pool
from workbench.teaching.api import exercise

HEAD = "claim c\n  assume 0 < x < 1\n  show x^2 < 1\n"
GOOD = HEAD + "  proof\n    x^2 <= x\n      < 1\n"
TABLE = "0,0\n0,1\n"
ABOUT_TABLE = 'claim t\n  show VCdim(table("t.csv")) = 1\n  proof\n    VCdim(table("t.csv")) = 1\n'


def run(line, status=0):
    """What the command says on standard error."""
    result = CliRunner().invoke(app, [*line.split(), "--timeout", "60"], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return " ".join(result.stderr.split())


def files(folder="."):
    return {str(p.relative_to(folder)): p.read_bytes() for p in Path(folder).rglob("*") if p.is_file()}


def refused(line):
    before, message = files(), run(line, 2)
    assert files() == before
    return message


def scores(name="grades.csv"):
    return [tuple(line.split(",")[:2]) for line in Path(name).read_text().splitlines()[1:]]


@pytest.fixture
def course(write):
    write("sheet.wb", exercise(write("notes.wb", GOOD), large_steps=True).sheet)
    write("in/ada.wb", GOOD)
    write("in/bo.wb", HEAD)
    write("late/cy.wb", GOOD)


def test_a_late_file_joins_the_class(course, write):
    run("grade sheet.wb in")
    assert run("grade sheet.wb late/cy.wb") == ""
    assert scores() == [("ada", "1"), ("bo", "0"), ("cy", "1")]
    assert sorted(files("feedback")) == ["ada.txt", "bo.txt", "cy.txt"]
    assert "kept as grades.csv.~1~" in run(f"grade sheet.wb {write('late/bo.wb', GOOD)}")
    assert (scores()[1], scores("grades.csv.~1~")[1], len(scores())) == (("bo", "1"), ("bo", "0"), 3)


def test_marks_for_another_sheet_are_kept_apart(course, write):
    run("grade sheet.wb in")
    write("other.wb", exercise(write("notes.wb", GOOD.replace("claim c", "claim d"))).sheet)
    run("grade other.wb late/cy.wb")
    assert (scores(), scores("grades.csv.~1~")) == ([("cy", "0")], [("ada", "1"), ("bo", "0")])


def test_another_folder_keeps_the_marks_and_leaves_no_stale_feedback(course, write):
    run("grade sheet.wb in")
    write("feedback/todo.txt", "Graded: 2 of 3")
    run("grade sheet.wb late")
    assert (scores(), scores("grades.csv.~1~")) == ([("cy", "1")], [("ada", "1"), ("bo", "0")])
    assert sorted(files("feedback")) == ["ada.txt.~1~", "bo.txt.~1~", "cy.txt", "todo.txt"]


@pytest.mark.parametrize(
    "options", ["-o in/grades.csv --feedback in/said", "-o in/o/g.csv --feedback in/o/f"]
)
def test_outputs_among_the_submissions_are_not_graded(course, write, options):
    book = options.split()[1]
    for text in (HEAD, GOOD, GOOD):
        write("in/bo.wb", text)
        run(f"grade sheet.wb in {options}")
    assert (scores(book), scores(f"{book}.~1~")) == ([("ada", "1"), ("bo", "1")], [("ada", "1"), ("bo", "0")])


@pytest.mark.parametrize(
    "options", ["-o in/di.csv", "-o link.csv", "-o hard.csv", "--feedback in/ed", "--feedback linked"]
)
def test_a_submission_is_never_replaced(course, write, options):
    write("in/di.csv", "my answer")
    write("in/ed/ada.txt", "my answer")
    os.symlink("in/ada.wb", "link.csv")
    os.link("in/ada.wb", "hard.csv")
    os.mkdir("linked")
    os.symlink("../in/bo.wb", "linked/ada.txt")
    assert "which this run reads" in refused(f"grade sheet.wb in {options}")


def test_a_submitted_link_to_an_output_neither_hides_nor_blocks(course):
    os.symlink("../grades.csv", "in/di.wb")
    for _ in range(2):
        run("grade sheet.wb in")
    assert scores() == [("ada", "1"), ("bo", "0"), ("di", "0")]


def test_a_table_is_never_replaced(write):
    write("t.csv", TABLE)
    write("sheet.wb", exercise(write("notes.wb", ABOUT_TABLE)).sheet)
    write("in/ada.wb", "")
    os.symlink("t.csv", "out.html")
    for line in ("grade sheet.wb in -o t.csv", "report notes.wb -o out.html"):
        assert "overwrite t.csv" in refused(line)


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("shatter thresholds p.csv", "p.csv"),
        ('vcdim table("t.npy")', "t.npy"),
        ("simulate thresholds --eps 0.2 --distribution p.csv", "p.csv"),
    ],
)
def test_a_plot_never_replaces_what_a_worker_reads(write, line, name):
    write("p.csv", "0.25\n0.5\n")
    np.save("t.npy", np.eye(2))
    os.symlink(name, "a.svg")
    assert f"overwrite {name}" in refused(f"{line} --plot a.svg")


def test_a_second_exercise_keeps_edits_and_drops_old_hints(write):
    write("notes.wb", GOOD + GOOD.replace("claim c", "claim d"))
    run("exercise notes.wb c")
    write("sheet.wb", "edited")
    write("sheet_hints/c-1.txt", "a better hint")
    assert "sheet.wb is kept as sheet.wb.~1~" in run("exercise notes.wb d")
    found = files()
    backups = {name: text for name, text in found.items() if name.endswith("~")}
    assert backups == {"sheet.wb.~1~": b"edited", "sheet_hints/c-1.txt.~1~": b"a better hint"}
    assert {path.name[0] for path in Path("sheet_hints").glob("*.txt")} == {"d"}


def test_a_sheet_does_not_replace_a_used_file(write):
    write("sheet_solution.wb", "claim e\n  show 1 < 2\n")
    write("notes.wb", f"use sheet_solution\n{GOOD}")
    assert "overwrite sheet_solution.wb" in refused("exercise notes.wb")


@pytest.mark.parametrize(
    "line",
    [
        "grade sheet.wb in -o notes.wb/g.csv",
        "grade sheet.wb in --feedback notes.wb",
        "grade sheet.wb in -o same.csv --feedback same.csv",
        "exercise notes.wb -o notes.wb/sheet.wb",
        "report notes.wb -o no/a.html",
        "check notes.wb --certificates notes.wb",
        "shatter thresholds 1 --plot no/a.svg",
        "vcdim thresholds --plot no/a.svg",
        "growth thresholds 2 --plot no/a.svg",
        "simulate thresholds --eps 0.1 --plot no/a.svg",
    ],
)
def test_a_bad_target_is_found_before_the_work(write, monkeypatch, line):
    rules = "# workbench sheet 1\n# exercises: c\n# allowed theorems:\n# large steps: no\n"
    for name, text in {"notes.wb": GOOD, "sheet.wb": rules + HEAD, "in/ada.wb": GOOD}.items():
        write(name, text)
    monkeypatch.setattr(Pool, "submit", lambda *_: pytest.fail("the work began"))
    assert refused(line).startswith(("error: cannot write", "error: two outputs", "error: writing"))


def test_a_report_and_a_plot_keep_what_was_there(write):
    write("notes.wb", GOOD)
    for name, line in {"notes.tex": "report notes.wb -o", "a.svg": "shatter thresholds 1 --plot"}.items():
        assert f"kept as {name}.~1~" in run(f"{line} {write(name, 'by hand')}")
        assert Path(f"{name}.~1~").read_text() == "by hand"


def test_a_report_can_lie_in_the_folder_that_it_reads(write):
    write("a.wb", "claim v\n  show VCdim(thresholds) = 1\n")
    run("report . -o out.tex")
    assert "out-picture-1.pdf" in files()
    write("a.wb", GOOD)
    assert run("report . -o out.tex") == ""
    assert sorted(files()) == ["a.wb", "out.tex"]
    assert "which this run reads" in refused("report out.tex -o out.tex")
    assert "which this run reads" in refused(f"report . -o {write('macros.tex', 'by hand')}")


def test_certificates_hold_no_absolute_path(write, tmp_path, monkeypatch):
    tables = [tmp_path / write(f"{folder}/t.csv", TABLE + row) for folder, row in (("p", ""), ("q", "1,1\n"))]
    claim = "claim t\n  show " + " and ".join(f'VCdim(table("{table}")) = 1' for table in tables)
    write("a.wb", f"{claim}\n{GOOD}claim u\n  show 1/4 < 1\n  proof\n    1/4 < 1 by c(x = 1/2)\n")
    for folder in (tmp_path, tmp_path / "p"):
        monkeypatch.chdir(folder)
        run(f"check {tmp_path / 'a.wb'} --certificates out")
        assert [name for name, text in files("out").items() if tmp_path.name.encode() in text] == []
        assert [(r.heading.file, r.verdict) for _, r in recheck(Path("out"), 60)] == [("a.wb", "proved")] * 3


def test_certificates_follow_their_claims(write):
    write("a.wb", "".join(f"claim {name}\n  show 1 < 2\n" for name in "cde"))
    run("check a.wb --certificates out")
    first = min(Path("out").iterdir())
    first.write_text("edited")
    write("a.wb", "claim c\n  show 2 < 3\nclaim d\n  show 1 <\nclaim e\n  show 1/x > 0\n")
    assert "is kept as" in run("check a.wb --certificates out", 1)
    assert sorted(files("out")) == [first.name, f"{first.name}.~1~"]
    assert json.loads(first.read_text())["claim"]["name"] == "c"
