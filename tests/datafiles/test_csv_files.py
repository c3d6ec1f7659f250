"""CSV files give the clean result, or a message that names the ambiguity."""

import json
from fractions import Fraction as F

import numpy as np
import pytest
from typer.testing import CliRunner

import workbench
from workbench.cli import app
from workbench.datafiles.point_files import read_point_file
from workbench.datafiles.table_files import read_table, source_of
from workbench.faults import InputError
from workbench.simulation.options import atoms


def points(path, dimension=2, coordinates=()):
    return read_point_file(path, dimension, coordinates)[0]


def weights(path):
    return atoms(path, 1, lambda point: 0 <= point[0] <= 1)[0]


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "data.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.mark.parametrize(
    "content",
    [
        "0,1.5\n-2,0.25\n",
        "x,y\r\n0,3/2\r\n-2,1/4",
        "\ufeffMy points, week 3\n\nx,y\n0, 1.5\n,\n−2, 2.5e-1\n\n",
        "x;y\n0;1,5\n-2;0,25\n",
        "sep=;\nPoints;\n0;1,5;\n-2;0,25;\n",
        'x,y\n0,"1,5"\n-2,"0,25"\n',
        "name,x,y\nA,0,1.5\nB,-2,.25\n",
        "A,0,1.5\nB,-2,.25\n",
        "x,y\nA,0,1.5\nB,-2,.25\n",
        ",x,y\n0,0,1.5\n1,-2,0.25\n",
        ",0,1\n0,0,1.5\n1,-2,0.25\n",
        "# two points\n0 1.5\n-2 0.25\n",
        "x\ty\n0\t1.5\n-2\t0.25\n".encode("utf-16"),
        "Größe,Höhe\n0,1.5\n-2,0.25\n".encode("cp1252"),
        "0,1\n0.0,1.5\n-2.0,0.25\n",
        "id,0,1\n7,0,1.5\n8,-2,0.25\n",
        "0,1,label\n0,1.5,1\n-2,0.25,0\n",
        ",Unnamed: 0,x,y\n0,0,0,1.5\n1,1,-2,0.25\n",
        '"","x","y"\n"1",0,1.5\n"2",-2,0.25\n',
        '"x" "y" "kind"\n"1" 0 1.5 "a b"\n"2" -2 0.25 "c"\n',
        '"x","y"\n"1",0,1.5\n"2",-2,0.25\n',
        "name,x,y\nA,0,1.5\nB,-2,0.25\nTotal,-2,1.75\n",
        "x,y\n0,1.5\n-2,0.25\nTotal:,1.75\n",
        "x,y,source\n0,1.5,a;b\n-2,0.25,NA\n",
        "x,day,y,Notes\n0,2024-01-31,1.5,7\n-2,2024-02-01,0.25,\n",
        "x,y,label\n0,1.5,1\n-2,0.25,0\n",
        "0,1.5,+\n-2,0.25,-\n",
        "x,y\n0,1.5\nx,y\n-2,0.25\n\nSource: the lecture\n",
        "| x | y |\n|---|---|\n| 0 | 1.5 |\n| -2 | 0.25 |\n",
        "A 0 1.5\nB  -2 0.25 \n",
    ],
)
def test_points(saved, content):
    assert points(saved(content)) == ((0, F(3, 2)), (-2, F(1, 4)))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no rows"),
        ("x,y\n", "no rows"),
        ("1,2\n3\n", "line 2: a coordinate is missing"),
        ("1,two\n3,4\n", "line 1: 'two' is not a number"),
        ("1,1/0\n", "not a number"),
        ("1,1e999999999\n", "not a number"),
        ('x,y\n"1,234",5\n', "decimals or thousands"),
        ("#DIV/0!,1\n2,3\n", "line 1: '#DIV/0!' is not a number"),
        ("x,y\n1,\n2,\n", "fewer cells"),
        ("x;y\n1.234;5\n", "decimals or thousands"),
        ("A;1.500,5;2,5\n", "'1.500,5' is not a number .* thousands"),
        ("x,y\n1,5,2,5\n", "decimal commas"),
        ("x,label\n2,1\n", "'label' a coordinate"),
        ("x,y,z\n1,2,3\n", "3 columns of numbers.*dimension 2.*head it `note`"),
        ("x,y\n1,two\n3,four\n", "column 'y' holds text"),
        ("0,1\n2,5\n4,2\n", "line 1: is '0,1' a point, or the column numbers"),
        ("0,1\n0.5,2.5\n", "line 1: is '0,1' a point, or the column numbers"),
        ("x,y\nNA,NA\n1,2\n", "line 2: 'NA' is not a number but a missing value"),
        ("NA,1\nNA,2\n", "line 1: 'NA'"),
        ("A,null,null\nB,1,2\n", "line 1: 'null'"),
        ("x,y\nten,two\n1,2\n", "line 2: 'ten,two' stands under the heading"),
        ("x,y,z\n,0,1\n1,2,3\n", "line 2: a coordinate is missing"),
        ("A,1,2\nB,3,4\nTotal,5,5\n", "line 3: .* a point or a summary"),
        ("A,1,2\nB,3,4\nMean,2,3\n", "line 3: .* a point or a summary"),
        ("A,1,2\nSubtotal,1,2\nB,3,4\n", "line 2: .* a point or a summary"),
        ("A,1,2\nB,3,4\n,4,6\n", "line 3: .* a point or the sum"),
        (b"PK\x03\x04\0\0", "not a text file"),
    ],
)
def test_unusable_points(saved, content, cause):
    with pytest.raises(InputError, match=cause):
        points(saved(content))


@pytest.mark.parametrize(
    "content",
    [
        "0,1,1\n1,0,1\n",
        "0,1,1\n1,0,1\n0,1,1\n",
        "a,b,c\n-1,+1,1\n1,-1,1\n",
        "A class\n\n;a;b;c\nh1;FALSE;TRUE;TRUE\nh2;true;false;true\n",
        "1,2,3\n0,1,1\n1,0,1\n",
        "h,1,2,3\nf,0.0,1.0,1.0\ng,1.0,0.0,1.0\n",
        "id,a,b,c\n1,0,1,1\n2,1,0,1\n",
        ",a,b,c\nh1,-,+,+\nh2,+,−,+\n",
        ",column,row,cell\nf,0,1,1\ng,1,0,1\nh,1,0,1\n",
        "point (a),point (b),point (c)\n0,1,1\n1,0,1\n",
        "- + +\n+ - +\n",
        "a,b,c,why\n0,1,1,checked\n1,0,1,\n",
        "1,2,3,name\n0,1,1,f\n1,0,1,g\n",
        ",a,b,c\nh1,0,1,1\nh2,1,0,1\nTotal,1,1,2\n",
        ",a,b,c\nnone,0,1,1\nsum,1,0,1\n",
        '"V1" "V2" "V3"\n"1" FALSE TRUE TRUE\n"2" TRUE FALSE TRUE\n',
    ],
)
def test_tables(saved, content):
    table = read_table(saved(content), "")
    assert (table.points, table.columns, table.size) == (((1,), (2,), (3,)), (0b10, 0b01, 0b11), 2)


def test_columns_named_as_the_coordinates_take_their_order(saved):
    assert points(saved("y,x\n1,2\n"), 2, ["x", "y"]) == ((2, 1),)
    assert points(saved("Y,X\n1,2\n"), 2, ["x", "y"]) == ((2, 1),)


def test_numbers_in_the_heading_are_the_points(saved):
    assert read_table(saved("0.5,7\n0,1\n"), "").points == ((F(1, 2),), (7,))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("1,0\n1,2\n", "line 2: '2' is not a label"),
        ("0,1,1\n1,,1\n", "line 2: a label is missing"),
        ("1,0\n-1,1\n", "both 0 and -1"),
        ("0,1\n1,1\n0,0\n", "line 1: is '0,1' a hypothesis, or the column numbers"),
        ("0,1\n-1,1\n", "line 1: is '0,1' a hypothesis, or the column numbers"),
        ("a,b\nNA,NA\n0,1\n", "line 2: 'NA' is not a label"),
        ("a,b\n1,-\n1,1\n", "line 2: is '-' a label or a missing value"),
        ("a,b\n1,T\n0,F\n", "line 2: 'T' is not a label"),
        ("a,b,c\n0,1,2\n1,1,0\n", "line 2: '2' is not a label"),
        ("h1,1,2\nh2,0,1\n", "line 1: '2' is not a label"),
        (",a,b,Total\nh1,1,0,1\nh2,0,1,1\n", "'Total' a point or a total"),
        ("-1,0,1\n1,1,0\n0,-1,0\n", "both 0 and -1"),
    ],
)
def test_unusable_tables(saved, content, cause):
    with pytest.raises(InputError, match=cause):
        read_table(saved(content), "")


def test_a_heading_of_zero_and_one_is_no_hypothesis(saved):
    table = read_table(saved("hypothesis,0,1\nh1,0,0\nh2,1,0\nh3,1,1\n"), "")
    assert (table.points, table.size) == (((0,), (1,)), 3)


@pytest.mark.parametrize(
    ("content", "cause"),
    [("h,0,1\nh1,0,0\nh2,1,0\n", "hypothesis or a heading"), ("1.000;2.000\n0;1\n", "decimals or thousands")],
)
def test_a_heading_with_two_readings(saved, content, cause):
    with pytest.raises(InputError, match=cause):
        read_table(saved(content), "")


@pytest.mark.parametrize("first", ["sqrt(2),sqrt(3)", "pi,e", "1/0,2/0", "5%,6%", "NaN,NaN", "A,2^3"])
def test_unread_values_are_no_heading(saved, first):
    with pytest.raises(InputError, match=r"line 1: .* is not a number"):
        points(saved(f"{first}\n1,2\n"))


def test_unread_values_are_no_names(saved):
    with pytest.raises(InputError, match="is not a number"):
        points(saved("sqrt(2),1\nsqrt(3),2\n"))


@pytest.mark.parametrize("heading", ["x1,x2", "log(x),log(y)", "e1,e2", "d,e", "min,max"])
def test_names_are_a_heading(saved, heading):
    assert points(saved(f"{heading}\n1,2\n")) == ((1, 2),)


@pytest.mark.parametrize("content", ["x\n0,2\n1\n0,55\n", "sep=;\n0,2\n1\n0,55\n", 'a\n"0,2"\n1\n"0,55"\n'])
def test_one_column_of_decimal_commas(saved, content):
    assert points(saved(content), 1) == ((F(1, 5),), (1,), (F(11, 20),))
    assert weights(saved(content)) == dict.fromkeys(points(saved(content), 1), F(1, 3))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("x\nNA\n1\n2\n", "line 2: 'NA'"),
        ('x\n1\n""\n2\n', "line 3: a value is missing"),
        ("0\n0.5\n1.0\n", "a point, or the column numbers"),
        ("0,2\n0,55\n", "line 1: is '0,2' one number with a decimal comma"),
        ("Values\n0,2\n0,55\n", "line 2: is '0,2' one number with a decimal comma"),
    ],
)
@pytest.mark.parametrize("read", [weights, lambda path: points(path, 1)])
def test_one_column_with_two_readings(saved, read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(saved(content))


@pytest.mark.parametrize(
    "content",
    [
        "0.2,3\n0.7,1\n",
        "x,share\n0.2,3.0\n0.7,1\n0.9,0\n",
        "point,weight\n0.2,3\n0.7,1\n",
        "# weights given\n0.2 3\n0.7 1\n",
        "p,x\n3,0.2\n1,0.7\n",
        "# weight x\n3 0.2\n1 0.7\n",
        "x,Weight (kg),label,who\n0.2,3,0,Ann\n0.7,1,1,Bo\nTotal,4,,\n",
        ",x,count\n0,0.2,3\n1,0.7,1\n",
    ],
)
def test_weights(saved, content):
    assert weights(saved(content)) == {(F(1, 5),): 3, (F(7, 10),): 1}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("x,y\n0.2,0\n0.7,1\n", "column 'y' may be labels, not weights"),
        ("0.2,-1\n0.7,1\n", "column 2 may be labels, not weights"),
        ("x,y\n0.2,1\n0.7,2\n", "may be labels"),
        ("y,x\n0,0.2\n1,0.7\n", "'x' a coordinate or the weights"),
        ("x,weight\n0.2,heavy\n0.7,light\n", "'heavy' is not a number"),
        ("x,count,prob\n0.2,1,1\n", "may each be the weights"),
        ("weight\n0.2\n0.7\n", "0 columns of numbers besides the weights"),
    ],
)
def test_unusable_weights(saved, content, cause):
    with pytest.raises(InputError, match=cause):
        weights(saved(content))


def test_a_heading_settles_each_doubt(saved):
    assert points(saved("x,y\n0,1\n2,5\n")) == ((0, 1), (2, 5))
    assert points(saved(",x,y\n0,1,2\n1,3,4\n")) == ((1, 2), (3, 4))
    assert points(saved('"x"\n"1" 5\n"2" 7\n'), 1) == ((5,), (7,))
    assert read_table(saved(",a,b\nh,0,1\nh1,1,1\n"), "").size == 2
    assert points(saved("x\n0\n1\n"), 1) == ((0,), (1,))
    assert points(saved("x,note,y\n1,2,3\n")) == ((1, 3),)
    assert read_table(saved("a,b\n0,1\n1,1\n"), "").size == 2
    assert read_table(saved("name,a,b\nh,0,1\nh1,0,0\nh2,1,0\n"), "").size == 3
    assert weights(saved("x,weight\n0.2,0\n0.7,1\n")) == {(F(7, 10),): 1}
    assert weights(saved("x,label\n0.2,0\n0.7,1\n")) == {(F(1, 5),): F(1, 2), (F(7, 10),): F(1, 2)}
    assert weights(saved("x,weight\n0,2\n0,5\n")) == {(0,): 7}


def test_whole_weights_are_no_decimals_outside_the_domain(saved):
    assert weights(saved("0,2\n1,3\n")) == {(0,): 2, (1,): 3}


@pytest.mark.parametrize("rows", ["True,False\nTrue,True", "1.0,0.0\n1.0,1.0", "+,-\n+,+"])
def test_the_column_numbers_of_pandas_are_no_hypothesis(saved, rows):
    table = read_table(saved(f"0,1\n{rows}\n"), "")
    assert (table.points, table.columns) == (((0,), (1,)), (0b11, 0b10))


def test_savetxt_gives_the_floats_as_they_print(tmp_path):
    np.savetxt(tmp_path / "a.txt", [[0.3, 0.1], [0.6, 0.2]], header="y x")
    assert points(tmp_path / "a.txt", 2, ["x", "y"]) == ((F(1, 10), F(3, 10)), (F(1, 5), F(3, 5)))


def test_too_many_points_are_refused_before_the_rest_is_parsed(saved):
    path = saved("1,2\n" * 2_000_000 + '"unclosed')
    with pytest.raises(InputError, match="the limit is 10,000"):
        points(path)
    assert len(points(saved("x,y\n" + "1,2\n" * 10_000))) == 10_000
    with pytest.raises(InputError, match="2,000,000 points, but the limit is 10,000"):
        workbench.shatter("thresholds", np.zeros(2_000_000))


def test_an_array_is_read_in_either_order(tmp_path):
    np.save(tmp_path / "a.npy", np.asfortranarray([[0, 1, 1], [1, 0, 1]]))
    table = read_table(tmp_path / "a.npy", "a")
    assert table.columns == (0b10, 0b01, 0b11)
    assert list(map(str, source_of(table))) == ["2 rows and 3 columns of a.npy"]


def test_every_answer_says_what_was_read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "t.csv").write_text("Pets\n,cat,dog,why\nh1,+,+,ok\nh2,+,-,ok\nh3,+,-,ok\n")
    (tmp_path / "p.csv").write_text("name,x\nA,1\nB,2\nTotal,3\n")
    skipped = ["line 1 (title)", "column 1 (names)", "column 'why' (text)", "1 repeated row"]
    table = {"file": "t.csv", "rows": 3, "columns": 2, "headings": ["cat", "dog"], "skipped": skipped}
    listed = {"file": "p.csv", "rows": 2, "columns": 1, "headings": ["x"]}
    listed["skipped"] = ["line 4 (total)", "column 'name' (names)"]
    text = f"3 rows and 2 columns (cat, dog) of t.csv; skipped {', '.join(skipped)}"
    for command, rest, read in [
        ("vcdim", [], [table]),
        ("growth", ["2"], [table]),
        ("shatter", ["p.csv"], [table, listed]),
        ("simulate", ["--eps", "0.4", "--distribution", "p.csv"], [table, listed]),
    ]:
        arguments = [command, 'table("t.csv")', *rest]
        assert json.loads(CliRunner().invoke(app, [*arguments, "--json"]).stdout)["read"] == read
        assert f"read: {text}" in " ".join(CliRunner().invoke(app, arguments).stdout.split())
    claim = workbench.prove('VCdim(table("t.csv")) = 1')
    assert (claim.verdict, claim.notes) == ("proved", (f"Read {text}.",))
