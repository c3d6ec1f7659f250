import codecs
from pathlib import Path

import pytest

from workbench.faults import InputError
from workbench.results import Mark
from workbench.teaching.marks import Graded, Platform, Student
from workbench.teaching.rosters.filling import fill
from workbench.teaching.rosters.matching import match_all
from workbench.teaching.rosters.reading import read_roster

# Each {} is a cell that takes a mark.
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,HW 1 (51),HW 10 (60),Current Score
,,,,,Manual Posting,,
    Points Possible,,,,,10.00,5.00,(read only)
"Lovelace, Ada",11,007,alove,A,{},4.00,80.00
"Müller, Zoë",12,008,zoe@example.edu,A,{},EX,
"Li, Wei",13,009,wli1,A,{},,
"Li, Wei",14,010,wli2,=A,{},,
"""
WORKSHEET = """\
Identifier,Full name,Status,Group,Grade,Maximum Grade,Grade can be changed,Online text,Feedback comments
Participant 11,Ada Lovelace,Submitted,Team A,{},100.00,Yes,"two
lines, ""quoted"" too",
Participant 12,Zoë Müller,Submitted,Team A,{},100.00,Yes,,
Participant 13,Wei Li,Submitted,Team B,{},100.00,Yes,,
"Participant 14","Wei Li",Submitted,Team B,{},100.00,No,,
"""
MOODLE = """\
First name,Last name,ID number,Email address,Assignment HW 1 (Real),Course total (Real)
Ada,Lovelace,007,ada@example.edu,{},-
Zoë,Müller,008,zoe@example.edu,{},-
Wei,Li,009,wli1@example.edu,{},-
Wei,Li,010,wli2@example.edu,{},-
"""
BLANK = ("",) * 4


@pytest.fixture
def run(write):
    """Fill in a roster, for students with their points out of 3."""

    def filled(text, platform, points, column=None, encoding="utf-8", earlier=None, status="wrong"):
        Path("r.csv").write_bytes(text.encode(encoding))
        roster, students = read_roster(Path("r.csv"), column), [Student(*who) for who in points]
        graded = [
            Graded(who.name, "", (Mark("c", status, "", points=got, worth=3),), who.identifier, who.email)
            for who, got in zip(students, points.values(), strict=True)
        ]
        content, filling = fill(roster, graded, match_all(roster, students, platform), earlier)
        return content.decode(), filling

    return filled


def test_canvas_is_matched_by_number_and_scaled(run):
    points = {("lovelaceada", "11"): 2, ("liwei", "14"): 3, ("liwei", "13"): None, ("müllerzoë", "99"): 1}
    text, filling = run(CANVAS.format(*BLANK), Platform.CANVAS, points, "hw 1")
    assert text == CANVAS.format("6.67", "", "", "10")
    assert (filling.absent, filling.unmatched) == (["Müller, Zoë (12)"], ["müllerzoë (99)"])


@pytest.mark.parametrize(
    "book",
    [
        "ID,Student,HW (5)\n,Points\xa0Possible,10\n11,Ada,{}\n,Total,3\n",
        "Grade,Maximum grade,Identifier\n{},,Participant 11\n,10,Participant 12\n3,,Total\n",
    ],
)
def test_a_rearranged_roster_is_still_scaled(run, book):
    platform = Platform.MOODLE if "Participant" in book else Platform.CANVAS
    text, filling = run(book.format(""), platform, {("Ada", "11"): 3})
    assert (text, "Total" in filling.absent) == (book.format("10"), False)


def test_no_grade_gives_way_to_a_blank_and_none_changes_unsaid(run):
    points = {("a", "11"): None, ("b", "12"): 3, ("c", "13"): 3}
    text, filling = run(CANVAS.format("7.00", "EX", "1.00", "2.00"), Platform.CANVAS, points, "51")
    assert text == CANVAS.format("7.00", "EX", "10", "2.00")
    assert filling.kept == ["Lovelace, Ada (11): 7.00", "Müller, Zoë (12): EX"]
    assert filling.changed == ["Li, Wei (13): 1.00 to 10"]


def test_unreadable_work_keeps_a_grade_that_was_given_by_hand(run):
    points = {("a", "11"): 0, ("b", "12"): 0}
    text, _ = run(CANVAS.format("7", "", "", ""), Platform.CANVAS, points, "HW 1", status="unreadable")
    assert text == CANVAS.format("7", "0", "", "")


def test_a_late_student_joins_the_marks_of_the_class(run):
    earlier = CANVAS.format("10", "5", "", "")
    text, filling = run(
        CANVAS.format("", "6", "", ""), Platform.CANVAS, {("c", "13"): 3}, "51", earlier=earlier
    )
    assert (text, filling.absent) == (CANVAS.format("10", "6", "10", ""), [])


def test_a_worksheet_is_matched_by_participant(run):
    points = {("Team A-Ada Lovelace", "11"): 3, ("Wei Li", "13"): 1, ("Wei Li", "14"): 2}
    text, filling = run(WORKSHEET.format(*BLANK), Platform.MOODLE, points)
    assert text == WORKSHEET.format("100", "", "33.33", "")
    assert (filling.absent, filling.kept) == (["Zoë Müller (12)"], ["Wei Li (14): locked"])


def test_the_number_of_a_group_is_not_that_of_a_participant(run):
    text, filling = run(WORKSHEET.format(*BLANK), Platform.MOODLE, {("Team A", "13"): 3, ("Team C", "14"): 1})
    assert (text, filling.unmatched) == (WORKSHEET.format("100", "100", "", ""), ["Team C (14)"])


def test_the_worksheet_of_another_assignment_is_refused(run):
    with pytest.raises(InputError, match="no submission fits"):
        run(WORKSHEET.format(*BLANK), Platform.MOODLE, {("Ada Lovelace", "511"): 3})


def test_a_worksheet_in_another_language(run):
    sheet = "ID;Vollständiger Name;Status;Bewertung;Bestwertung;Zuletzt geändert\r\n"
    sheet += "Teilnehmer/in11;Ada Lovelace;Abgegeben;{};10,00;-\r\nTeilnehmer/in12;Bo;Abgegeben;;10,00;-"
    points = {("Ada Lovelace", "11"): 1}
    assert run(sheet.format(""), Platform.MOODLE, points, "Bewertung")[0] == sheet.format("3,33")
    with pytest.raises(InputError, match='--column from "Bewertung"'):
        run(sheet.format(""), Platform.MOODLE, points)


@pytest.mark.parametrize("separator", ",;\t:")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_moodles_gradebook_is_matched_by_name_and_comes_back_as_it_was(run, separator, encoding):
    book = ("Grades, spring\n\n" + MOODLE).replace(",", separator).replace("\n", "\r\n")
    points = {("Lovelace Ada", "008"): 1.5, ("Zoe Muller", "2"): 3, ("Wei Li", "3"): 3}
    text, filling = run(book.format(*"----"), Platform.MOODLE, points, encoding=encoding)
    assert text == codecs.BOM_UTF8.decode() * (encoding != "utf-8") + book.format("1.5", "3", "-", "-")
    assert (filling.unmatched, filling.absent, filling.maximum) == (["Wei Li (3): 2 rows fit"], [], None)


def test_gradescope_is_matched_by_student_id_then_address_then_name(run):
    points = {
        ("W. Li", "010", ""): 3,
        ("W. Li", "", "wli1@example.edu"): 0,
        ("Ada Lovelace", "12", "a@example.org"): 1.5,
    }
    text, filling = run(CANVAS.format(*BLANK), Platform.GRADESCOPE, points, "HW 1")
    assert (text, filling.by_name) == (CANVAS.format("5", "", "0", "10"), ["Ada Lovelace (12)"])


def test_plain_files_are_matched_by_any_key_but_never_two_to_a_row(run):
    points = {("zoe",): 1, ("009",): 2, ("ada",): 3, ("ada_lovelace",): 0}
    text, filling = run(MOODLE.format(*BLANK), None, points)
    assert (text, len(filling.unmatched)) == (MOODLE.format("", "1", "2", ""), 2)


@pytest.mark.parametrize(
    ("text", "column", "message"),
    [
        (CANVAS, None, r'choose with --column from "HW 1 \(51\)", "HW 10 \(60\)"'),
        (CANVAS, "HW", "several columns"),
        (CANVAS, "HW 2", 'no column "HW 2"'),
        (CANVAS, "Current Score", "no column"),
        (CANVAS, "SIS User ID", "no column"),
        (CANVAS.replace("10.00", '"1,000"'), "51", "the maximum must be a number"),
        (CANVAS.replace('"Li, Wei"', "Li, Wei"), "51", "line 6: this row"),
        (CANVAS + '"Open, Quote', "51", "line 8: the file cannot be read as CSV"),
        (WORKSHEET.replace("Maximum Grade", "Scale").replace("100.00", "Pass"), None, "not 'Pass'"),
        (MOODLE.splitlines()[0], None, "lists no students"),
        ("a,b\n1,2\n", None, "no column is headed"),
        ("PK\x03\x04", None, "save the sheet"),
    ],
)
def test_a_doubtful_roster_is_refused(run, text, column, message):
    with pytest.raises(InputError, match=message):
        run(text.format(*BLANK), None, {("Ada Lovelace",): 3}, column)
