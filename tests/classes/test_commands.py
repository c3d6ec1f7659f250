"""`shatter` and `vcdim`, as a user calls them."""

import json
import re
from fractions import Fraction
from itertools import product

import pytest
from typer.testing import CliRunner

import workbench
from workbench.classes import answers
from workbench.cli import app
from workbench.kernel.build import gt
from workbench.kernel.evaluate import decide
from workbench.kernel.terms import op
from workbench.kernel.worlds import World
from workbench.language.elaboration.standalone import read_number
from workbench.runtime.budget import OutOfTime, time_limit


def run(*arguments):
    return CliRunner().invoke(app, list(arguments))


def test_xor_is_missing_for_a_reason_that_can_be_checked():
    outcome = run("shatter", "halfspaces(2)", "(0,0), (1,0), (1,1), (0,1)", "--json")
    answer = json.loads(outcome.stdout)
    assert (outcome.exit_code, answer["shattered"], answer["count"]) == (0, False, 14)
    assert answer["missing"] == ["0101", "1010"]
    assert answer["obstacles"]["1010"].startswith("s(0,0) + s(1,1) = s(1,0) + s(0,1)")
    assert len(answer["witnesses"]) == 14


def test_both_sign_conventions_of_the_sine():
    assert workbench.shatter("sine", "1, 2, 3, 4").missing == ("0010", "1000")
    strict = workbench.shatter("(x) -> sin(w*x) > 0", "1, 2, 3, 4")
    assert strict.missing == ("0111", "1101")
    assert "sign(0) = -1" in strict.notes[0]


@pytest.mark.parametrize("angle", ["{w}*{x}", "-2*pi*{w}*{x}", "pi^2*{w}*{x}^2/3"])
def test_the_frequencies_shown_give_their_labelings(angle):
    points = ["1/3", "1", "-5/2"]
    result = answers.shatter(f"(x) -> sin({angle.format(w='w', x='x')}) >= 0", ", ".join(points))
    assert result.shattered
    for (labeling, values), i in product(result.witnesses.items(), range(3)):
        sine = op("sin", read_number(angle.format(w=f"({values['w']})", x=f"({points[i]})")))
        assert decide(gt(sine, Fraction(-1, 10**20)), World()) is (labeling[i] == "1")


def test_the_terminal_warns_and_states_the_convention():
    text = run("shatter", "thresholds", "-1, 2, -1").stdout
    for part in ("The point -1 is repeated", "3 of the 4 labelings", "s(-1) = s(2) - 3", "sign(0) = +1"):
        assert part in text


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (("vcdim", "linear(12)"), 0),
        (("vcdim", "(x) -> sin(w*x^3) > 0"), 1),
        (("vcdim", "linear(10^9)"), 2),
        (("vcdim", 'table("absent.csv")'), 2),
        (("shatter", "sine", "absent.csv"), 2),
        (("shatter", "linear(2)", "1, 2"), 2),
    ],
)
def test_exit_statuses(arguments, status):
    assert run(*arguments).exit_code == status


def test_an_open_bound_is_null():
    answer = json.loads(run("vcdim", "(x) -> sin(w*x^3) > 0", "--json", "--timeout", "60").stdout)
    assert (answer["lower"], answer["upper"], len(answer["shattered_set"])) == (12, None, 12)


def test_thirty_points_get_a_certificate_and_not_a_list():
    units = [str(tuple(int(i == j) for i in range(30))) for j in range(30)]
    result = answers.shatter("linear(30)", ", ".join(units))
    assert (result.count, result.missing) == (2**30, ())
    assert 0 < len(result.witnesses) <= 256
    result = answers.shatter("linear(30)", ", ".join([*units, str((1,) * 30)]))
    assert result.shattered is False
    assert list(result.obstacles) == list(result.missing) != []


def test_a_table_and_points_from_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pets.csv").write_text(",cat,dog,fish\nann,1,0,0\nbob,0,1,0\ncy,1,1,0\ndi,0,0,1\n")
    (tmp_path / "points.csv").write_text("x\n1\n3\n")
    assert workbench.vcdim('table("pets.csv")').point_names == ("cat", "dog")
    result = workbench.shatter('table("pets.csv")', tmp_path / "points.csv")
    assert result == workbench.shatter('table("pets.csv")', "cat, fish")
    assert (result.missing, result.witnesses["01"]) == (("11",), {"hypothesis": "di"})


def test_irrational_witnesses():
    result = answers.shatter("(x) -> x >= a where a^2 = 2", "0, 2")
    assert result.witnesses == {"01": {"a": "sqrt(2)"}, "11": {"a": "-sqrt(2)"}}
    result = answers.shatter("(x) -> x >= a where a^3 = a + 1", "2")
    assert result.witnesses == {"1": {"a": "the root of t^3 - t - 1 near 1.3247180"}}


def test_running_out_of_time_leaves_the_question_open():
    with time_limit(0):
        result = answers.shatter("intervals", "1, 2, 3")
    assert (result.shattered, result.count) == (None, None)
    assert "time limit" in result.notes[-1]


def test_a_missing_labeling_is_explained_even_if_the_count_runs_out_of_time(monkeypatch):
    def never_counted(_scores):
        raise OutOfTime

    monkeypatch.setattr("workbench.kernel.oracles.linear.arrangement_steps", never_counted)
    result = answers.shatter("thresholds", "1, 2")
    assert (result.shattered, result.count) == (False, None)
    assert result.obstacles["10"].startswith("s(1) = s(2) - 1")


def test_a_long_score_has_no_brackets_and_its_zeros_are_not_listed():
    text = " ".join(run("shatter", "linear(10)", str((1,) + (0,) * 9)).stdout.split())
    assert " + ".join(f"w{i}*x{i}" for i in range(1, 11)) in text
    assert "w1 = -1; the others are 0" in text


@pytest.mark.parametrize("relation", [">=", ">", "<", "<="])
@pytest.mark.parametrize("points", ["1, 2, 3, 4", "-1, 1, 2", "-2, 2, 4, 6", "-3, -1, 2, 4"])
def test_the_ranges_given_for_a_sine_are_exactly_what_the_other_labels_force(relation, points):
    def label(t, x):
        angle = t * int(x) % 2
        return {">=": angle <= 1, ">": 0 < angle < 1, "<": angle > 1, "<=": not 0 < angle < 1}[relation]

    def turns(text):
        return Fraction(text.replace("*pi", "").replace("pi", "1"))

    obstacles = answers.shatter(f"(x) -> sin(w*x) {relation} 0", points).obstacles
    assert obstacles
    for labeling, text in obstacles.items():
        wanted = dict(zip(points.split(", "), map(int, labeling), strict=True))
        pattern = r"Giving (.*) forces w into (.*), modulo (.*)\. There (.*) always gets label (.)\."
        demands, ranges, period, last, got = re.fullmatch(pattern, text).groups()
        others = re.findall(r"-?\d+", re.sub(r"label . to", "", demands))
        assert int(got) != wanted[last]
        for t in (Fraction(k, 24) for k in range(48)):
            inside, place = False, t % turns(period)
            for part in ranges.split(" or "):
                ends = list(map(turns, part[1:-1].split(", ")))
                inside |= ends[0] < place < ends[-1]
                inside |= (place == ends[0] and part[0] != "(") or (place == ends[-1] and part[-1] != ")")
            assert inside == all(label(t, x) == wanted[x] for x in others)
            assert not inside or label(t, last) == int(got)


def test_the_sine_at_zero_has_one_label():
    assert answers.shatter("sine", "0").obstacles == {
        "0": "At 0 the sine is 0 for every omega, so the label is 1."
    }
