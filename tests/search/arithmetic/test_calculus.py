from pathlib import Path

import pytest

import workbench
from workbench.kernel.theorem import assume
from workbench.language.elaboration.standalone import read_claim
from workbench.search.arithmetic.prover import prove

LINES = Path(__file__).with_name("calculus_statements.txt").read_text(encoding="utf-8").splitlines()


def is_proved(line, effort="full"):
    assumptions, conclusion = line.split("|-")
    statement = read_claim(conclusion.strip(), assumptions.strip()).statement
    theorem = prove(statement.conclusion, [assume(part) for part in statement.assumptions], effort)
    return theorem is not None and statement.is_shown_by(theorem)


@pytest.mark.parametrize("line", [line for line in LINES if not line.startswith("#")])
def test_true_statements_are_proved(line):
    assert is_proved(line)


@pytest.mark.parametrize(
    "line",
    [
        "x >= 0 |- log(1+x) > x - x^2/2",
        "x > 0 |- log(x) < x/e",
        "n in N |- n*(n+1)/4 in N",
        "x > 0 |- binom(x, 2) = x*(x-1)/2",
    ],
)
def test_false_neighbours_are_not_proved(line):
    assert not is_proved(line)


def test_quick_effort_takes_no_derivative():
    assert not is_proved("x >= 0 |- log(1+x) >= x - x^2/2", "quick")


def test_powers_are_compared_quickly_among_many_facts():
    others = "K in N; K >= 1; 0 < delta < 1; m >= log(K/delta)/eps; 0 <= p <= K*(1-eps)^m; 0 <= s <= r + eps"
    line = f"eps < r; 0 <= r <= 1; 0 < eps < 1; m in N; m >= 1; {others} |- (1-r)^m <= (1-eps)^m"
    assert is_proved(line, "quick")


def checked(folder, assumptions, formula, by, before=""):
    path = folder / "steps.wb"
    proof = f"  proof\n{before}    have step: {formula} by {by}\n"
    path.write_text(f"claim c\n  assume {assumptions}\n  show {formula}\n{proof}", encoding="utf-8")
    return workbench.check(path, timeout=60).claims[0]


@pytest.mark.parametrize(
    ("assumptions", "formula", "by"),
    [
        ("x > 0", "log(x) <= x - 1", "derivative(x = 1)"),
        ("0 <= x <= 1", "log(1+x) >= x*log(2)", "convexity(x = 0, to = 1)"),
        ("m >= 1", "log(m) <= (m-1)/sqrt(m)", "substitution(m = u^2), derivative(u = 1)"),
        ("x >= 0", "log(1+x) >= x - x^2/2", "cases(x = 1)"),
    ],
)
def test_steps_that_the_user_asks_for(tmp_path, assumptions, formula, by):
    result = checked(tmp_path, assumptions, formula, by)
    assert result.verdict == "proved", result.message
    assert "derivative_sign" in result.rests_on


@pytest.mark.parametrize("by", ["derivative", "derivative(z = 0)", "convexity(x = 0)", "substitution(x = 2)"])
def test_a_move_written_wrongly_is_an_error_that_shows_its_form(tmp_path, by):
    result = checked(tmp_path, "x > 0", "log(x) <= x - 1", by)
    assert result.verdict == "error"
    assert f"write `{by.partition('(')[0]}(" in result.message


def test_a_have_hides_the_move_of_its_name(tmp_path):
    assert checked(tmp_path, "x > 1", "x > 0", "cases", "    have cases: x >= 1\n").verdict == "proved"
