"""From an export to the gradebook, the feedback and the summary."""

import codecs
import csv
import json
from pathlib import Path
from zipfile import ZipFile

import pytest
from bs4 import BeautifulSoup
from typer.testing import CliRunner

from workbench.cli import app
from workbench.faults import InputError
from workbench.results import BadLine, Counterexample, Mark
from workbench.teaching import gradebook, grading, summary
from workbench.teaching.api import exercise
from workbench.teaching.feedback import feedback_text
from workbench.teaching.marks import Graded, Grades
from workbench.teaching.rules import read_points

HEAD = "claim decay\n  assume 0 < p < 1; m in N\n  show (1 - p)^m <= exp(-p*m)\n  proof\n"
GOOD = HEAD + "    have t: 1 - p <= exp(-p)\n    (1 - p)^m <= exp(-p)^m  by t\n      = exp(-p*m)\n"
BAD = HEAD + "    1 = 2 # \x1b[31m\n"
HEADING = ["student", "score", "out of", "decay", "remarks"]
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,HW (51),Final Score
    Points Possible,,,,,10.00,(read only)
"Lovelace, Ada",11,007,ada,A,{},
"Müller, Zoë",12,008,zoe,A,{},
"Away, Cy",13,009,cy,A,{},
"""


@pytest.fixture(scope="module")
def sheet_text(tmp_path_factory):
    source = tmp_path_factory.mktemp("source") / "source.wb"
    source.write_text(GOOD)
    return exercise(source, timeout=60).sheet


@pytest.fixture
def run(write, sheet_text):
    """What `grade` prints, on one line."""
    write("sheet.wb", sheet_text)

    def grade(*arguments, status=0):
        result = CliRunner().invoke(app, ["grade", "sheet.wb", *arguments, "--timeout", "60"])
        assert result.exit_code == status, (result.output, result.exception)
        return result.stdout if "--json" in arguments else " ".join(result.output.split())

    return grade


@pytest.fixture
def marked_by_text(monkeypatch):
    """Where the marking is not the point, a file holds its own status."""

    def mark(work):
        status = work[-1].data.decode() if work else "unreadable"
        return (Mark("decay", status, "why", points={"correct": 1, "undecided": None}.get(status, 0)),)

    monkeypatch.setattr(grading, "mark_works", lambda _, works, *__: list(map(mark, works)))


def archive(files):
    with ZipFile("export.zip", "w") as out:
        for name, text in files.items():
            out.writestr(name, text)
    return "export.zip"


def table(name="grades.csv"):
    return list(csv.reader(Path(name).read_text(encoding="utf-8-sig").splitlines()))


def text(name):
    return Path(name).read_text(encoding="utf-8")


def test_from_moodle_to_its_worksheet(run, write):
    sheet = (
        "Identifier,Full name,Status,Grade,Maximum grade,Grade can be changed,Last modified (grade)\n"
        "Participant 11,Wei Li,Submitted,{},100.00,Yes,-\nParticipant 12,Wei Li,Submitted,{},100.00,Yes,-\n"
        "Participant 13,Zoë Müller,No submission,,100.00,Yes,-\n"
    )
    files = {
        "Wei Li_11_assignsubmission_file/sheet.wb": BAD,
        "Wei Li_12_assignsubmission_file/sheet.wb": GOOD,
        "Wei Li_12_assignsubmission_file/scan.pdf": "%PDF",
    }
    said = run(archive(files), "--roster", write("m.csv", sheet.format("", "")), "--jobs", "2")
    assert table() == [
        [*HEADING, "id"],
        ["Wei Li", "0", "1", "0", "decay: wrong", "11"],
        ["Wei Li", "1", "1", "1", "", "12"],
    ]
    assert (text("m.csv"), text("m_graded.csv")) == (sheet.format("", ""), sheet.format("0", "100"))
    assert said.endswith("Handed in nothing: Zoë Müller (13).")
    assert "line 5: 1 = 2" in text("feedback/Wei Li (11).txt")
    assert "this step is false" in text("feedback/Wei Li (11).txt")
    assert "\x1b" not in text("feedback/Wei Li (11).txt") + text("grades.html") + said


def test_from_canvas_to_its_gradebook(run, write):
    files = {
        "lovelaceada_11_501_sheet.wb": BAD,
        "lovelaceada_LATE_11_502_sheet-1.wb": GOOD,
        "müllerzoë_12_503_sheet.wb": BAD,
        "gonedi_14_504_sheet.wb": BAD,
    }
    data = json.loads(run(archive(files), "--roster", write("c.csv", CANVAS.format("", "", "")), "--json"))
    assert table() == [
        [*HEADING, "id", "late"],
        ["gonedi", "0", "1", "0", "decay: wrong", "14", ""],
        ["lovelaceada", "1", "1", "1", "sheet-1.wb replaces an earlier sheet.wb", "11", "yes"],
        ["müllerzoë", "0", "1", "0", "decay: wrong", "12", ""],
    ]
    assert text("c_graded.csv") == CANVAS.format("10", "0", "")
    assert (data["roster"]["absent"], data["roster"]["unmatched"]) == (["Away, Cy (13)"], ["gonedi (14)"])
    di, ada, _ = data["submissions"]
    assert (ada["student"], ada["file"], ada["score"], ada["late"]) == ("lovelaceada", "sheet-1.wb", 1, True)
    assert {"claim": "decay", "status": "wrong", "line": 5}.items() <= di["marks"][0].items()


def test_from_gradescope_to_a_gradebook(run, write):
    metadata = (
        "submission_1:\n  :submitters:\n  - :name: Ada Lovelace\n    :sid: '007'\n    :email: a@example.edu\n"
        "  - :name: ../Cy\n    :sid: '009'\n    :email: c@example.edu\n"
        "submission_2:\n  :submitters:\n  - :name: Zoë Müller\n    :email: zoe@example.edu\n"
    )
    files = {"submission_metadata.yml": metadata, "submission_1/a.wb": GOOD, "submission_2/a.wb": BAD}
    export = archive({f"assignment_5_export/{name}": content for name, content in files.items()})
    run(export, "--roster", write("c.csv", CANVAS.format("", "", "")))
    assert table() == [
        [*HEADING, "id", "email"],
        ["../Cy", "1", "1", "1", "handed in with Ada Lovelace", "009", "c@example.edu"],
        ["Ada Lovelace", "1", "1", "1", "handed in with ../Cy", "007", "a@example.edu"],
        ["Zoë Müller", "0", "1", "0", "decay: wrong", "", "zoe@example.edu"],
    ]
    assert text("c_graded.csv") == CANVAS.format("10", "0", "10")
    assert text("feedback/_._Cy (009).txt").startswith("../Cy (009): 1 of 1")


def test_nothing_readable_is_refused(run):
    said = run(archive({"A_1_assignsubmission_file/a.zip": "", "B_2_assignsubmission_file/": ""}), status=2)
    assert "no submission in export.zip can be read. A (1): a.zip" in said
    assert sorted(map(str, Path().iterdir())) == ["export.zip", "sheet.wb"]


def test_an_undecided_mark_is_never_a_zero(run, write, marked_by_text):
    export = archive({"ada_11_1_a.wb": "undecided", "zoe_12_2_a.wb": "correct", "cy_13_3_a.wb": "unreadable"})
    said = run(export, "--roster", write("c.csv", CANVAS.format("", "", "")))
    assert table()[1][:5] == ["ada", "", "1", "", "decay: undecided"]
    assert text("c_graded.csv") == CANVAS.format("", "10", "0")
    assert said.startswith("?/1 ada (11)")
    assert said.endswith("read from: cy (13). Undecided, so the score is left empty. Look at: ada (11).")
    assert text("feedback/ada (11).txt").startswith("ada (11): 0 of 1 so far")
    data = json.loads(run(export, "--json"))
    assert ([one["score"] for one in data["submissions"]], data["undecided"]) == ([None, 0, 1], ["ada (11)"])


def test_a_late_file_joins_an_export_and_its_roster(run, write, marked_by_text):
    roster = "--roster", write("c.csv", CANVAS.format("", "", ""))
    run(archive({"ada_11_1_a.wb": "wrong", "zoë_12_2_a.wb": "correct"}), *roster)
    page = text("grades.html")
    Path("grades.csv").write_bytes(text("grades.csv")[1:].replace(",", ";").encode("cp1252"))  # as Excel does
    run(write("cy_LATE_13_3_a.wb", "correct"), *roster)
    run(write("ada.wb", "correct"), *roster)
    assert [(row[0], row[1], *row[5:]) for row in table()[1:]] == [
        ("ada", "1", "11", ""),
        ("zoë", "1", "12", ""),
        ("cy", "1", "13", "yes"),
    ]
    assert (text("c_graded.csv"), text("grades.html")) == (CANVAS.format("10", "10", "10"), page)
    assert text("feedback/ada (11).txt").startswith("ada (11): 1 of 1")


def test_a_late_file_does_not_choose_between_namesakes(run, write, marked_by_text):
    run(archive({"li_11_1_a.wb": "wrong", "li_12_2_a.wb": "wrong"}))
    assert "several rows for li" in run(write("li.wb", "correct"), status=2)


def test_the_roster_and_the_outputs_may_lie_among_the_submissions(run, write, marked_by_text):
    write("in/c.csv", CANVAS.format("", "", ""))
    for status in ("wrong", "correct", "correct"):
        write("in/ada.wb", status)
        run("in", "-o", "in/g.csv", "--roster", "in/c.csv")
    assert (len(table("in/g.csv")), text("in/c_graded.csv")) == (2, CANVAS.format("10", "", ""))
    assert "which this run reads" in run("in/ada.wb", "-o", "in/c.csv", "--roster", "in/c.csv", status=2)


@pytest.mark.parametrize("separator", ",;")
def test_names_stay_text_with_either_separator(separator):
    names = ["=1+1", " @a", "Zoë;=1+1", "a, -2", 'a;"+1', "a\t=1", "Smith-Jones"]
    marks = (Mark("c", "correct", "", points=1.0, worth=1.5),)
    graded = tuple(Graded(name, "", marks, notes=(name,)) for name in names)
    content = gradebook.content(gradebook.rows(Grades(("c",), graded)))
    assert content.startswith(codecs.BOM_UTF8) and content.endswith(b"Smith-Jones,1,1.5,1,Smith-Jones\r\n")
    rows = csv.reader(content.decode("utf-8-sig").splitlines(), delimiter=separator)
    assert [cell for row in rows for cell in row if cell.lstrip(' "').startswith(tuple("=+-@"))] == []


def test_feedback_has_every_bad_step_with_its_counterexample():
    numbers = Counterexample((("x", "2"),), (("x^2", "4"),))
    world = Counterexample((), table=(("point", "weight"), ("a", "1/2")), explanation="in this world")
    bad = (
        BadLine("a.wb", 5, "x^2 <= x", "false", numbers),
        BadLine("b.md", 7, "[bold]", "also false", world),
    )
    marks = (
        Mark("one", "wrong", "false", 5, "x^2 <= x", 0.5, 2.0, bad),
        Mark("two", "follows", "it rests on one", points=1.0),
    )
    assert feedback_text(Graded("ada", "b.md", marks, files=("a.wb", "b.md"))).splitlines() == [
        "ada: 1.5 of 3",
        "",
        "one: wrong (0.5 of 2)",
        "  a.wb, line 5: x^2 <= x",
        "  false",
        "    counterexample: x = 2",
        "                    x^2 = 4",
        "  b.md, line 7: [bold]",
        "  also false",
        "    counterexample: in this world",
        "    point  weight",
        "    a      1/2",
        "",
        "two: follows (1 of 1)",
        "  it rests on one",
    ]


def test_the_summary_counts_marks_and_bad_steps():
    def wrong(*steps):
        return Mark("c", "wrong", "no", 1, steps[0], 0, 2, tuple(BadLine("", 1, s, "no") for s in steps))

    marks = {
        "<script>a</script>": wrong("<img src=x>", "x <= 1"),
        "b": wrong("x<=1  # clearly", "x <= 1"),
        "c": Mark("c", "correct", "", points=2, worth=2),
        "d": Mark("c", "undecided", "slow", 1, "x <= 1", None, 2),
    }
    grades = Grades(("c",), tuple(Graded(name, "", (mark,)) for name, mark in marks.items()))
    page = BeautifulSoup(summary.page(grades), "html.parser")
    exercises, steps, students = ([list(r.stripped_strings) for r in t("tr")] for t in page("table"))
    assert exercises == [
        ["Exercise", "Points", "Mean", "correct", "wrong", "undecided"],
        ["c", "2", "0.67", "1", "2", "1"],
    ]
    assert [row[:2] for row in steps[1:]] == [["2", "x <= 1"], ["1", "<img src=x>"]]
    assert (students[1][0], students[-1]) == ("<script>a</script>", ["d", "undecided"])
    assert (page.aside.li.bdi.text, page(["script", "img"])) == ("d", [])


def test_how_points_are_written():
    assert read_points("a=2, b=0.5,c = 3") == {"a": 2, "b": 0.5, "c": 3}
    for values in ("a", "a=0,5", "a=1,a=2"):
        with pytest.raises(InputError, match="points"):
            read_points(values)
