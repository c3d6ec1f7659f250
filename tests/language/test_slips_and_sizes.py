"""Likely slips get advice, and input beyond a limit is refused."""

from fractions import Fraction
from pathlib import Path

import pytest

from workbench.checking.library import load
from workbench.datafiles.point_files import read_point_file
from workbench.faults import InputError
from workbench.language.documents.drafts import parse_document
from workbench.language.elaboration.standalone import read_class, read_formula, read_points
from workbench.language.model.class_terms import check_points
from workbench.simulation.options import atoms


@pytest.mark.parametrize(
    "text", ["1 2 3", "1 -2 -3", "1\n-2", "{1/2 1/3}", "(0,0) (1,1)", "(0,0)(1,1)", "(1 -2)"]
)
def test_points_need_commas(text):
    with pytest.raises(InputError, match="a comma is missing"):
        read_points(text)


def test_a_point_may_be_worked_out():
    assert read_points("3 - 2, 3-1, -3, 2(1 + 1)") == ((1,), (2,), (-3,), (4,))


@pytest.mark.parametrize(
    ("read", "text", "words"),
    [
        (read_class, "x >= a", "`x -> …`"),
        (read_class, "a*x + b*y >= c", "`(x, y) -> …`"),
        (read_class, "rectangle", "did you mean `rectangles`?"),
        (read_class, "halfspace(2)", "did you mean `halfspaces`?"),
        (read_class, "x -> sign(w*x)", "`x -> w*x + b >= 0`"),
        (read_formula, "VCDim(intervals) = 2", "did you mean `VCdim`?"),
        (read_formula, "VC(halfspaces(2)) = 3", "did you mean `VCdim`?"),
        (read_formula, "Log(x) <= x", "did you mean `log`?"),
        (read_class, "linear(10^9)", "from 1 to 256"),
        (read_class, "linear(9^9^9^9)", "whole number"),
        (read_points, "1, 9^9^9^9", "modest size"),
    ],
)
def test_the_message_says_what_to_write(read, text, words):
    with pytest.raises(InputError) as caught:
        read(text)
    assert words in caught.value.message


def test_the_points_are_limited():
    points = [(Fraction(k),) for k in range(10_001)]
    with pytest.raises(InputError, match="10,001 points, but the limit is 10,000"):
        check_points(read_class("intervals"), points)


def test_definitions_cannot_grow_without_bound():
    lines = [f"define g{i + 1}(x) = g{i}(g{i}(x))" for i in range(40)]
    text = "\n".join(["define g0(x) = x + x", *lines, "claim big\n  show g40(1) > 0"])
    first, *_, last = parse_document(text, "a.wb").claims
    assert "more than 100000 parts" in first.fault.message
    assert last.name == "big" and last.fault


def test_an_oversized_file_is_refused_and_leaves_the_others(write):
    write("big.wb", "claim a\n  show 1 < 2\n#".ljust(5_000_001, "x"))
    write("small.wb", "claim b\n  show 1 < 2\n")
    big, small = (entry.claim for entry in load([Path()]))
    assert "limit of 5 MB" in big.fault.message
    assert small.name == "b"


def test_an_oversized_csv_is_refused(tmp_path):
    (tmp_path / "a.csv").write_bytes(b"1\n" * 10_000_001)
    with pytest.raises(InputError, match=r"^a\.csv is larger than the limit of 20 MB"):
        read_point_file(tmp_path / "a.csv", 1)


@pytest.mark.parametrize(
    "text", ["x,weight\n0.2,3\n0.7,1", "Weight;x\n3;0,2\n1;0,7", "```csv\nmass,x\n3,0.2\n1,0.7\n```"]
)
def test_weights_are_found_by_their_heading(write, text):
    assert atoms(write("a.csv", text), 1, bool)[0] == {(Fraction(1, 5),): 3, (Fraction(7, 10),): 1}
