from fractions import Fraction
from pathlib import Path

import pytest

from workbench.kernel.build import FALSE, rational
from workbench.kernel.statement import Statement, obligations
from workbench.kernel.terms import Var
from workbench.language.elaboration.standalone import read_assumptions, read_claim, read_number
from workbench.language.printing.plain_text import to_text
from workbench.search.counterexamples.describing import describe, value_text
from workbench.search.counterexamples.numbers import refute

LINES = Path(__file__).with_name("false_statements.txt").read_text(encoding="utf-8").splitlines()


def statement(line):
    assumptions, conclusion = line.split("|-")
    return read_claim(conclusion.strip(), assumptions.strip()).statement


def shown(line):
    return describe(refute(statement(line)))


@pytest.mark.parametrize("line", [line for line in LINES if not line.startswith("#")])
def test_a_false_statement_is_refuted_at_the_values_that_are_shown(line):
    claim = statement(line)
    refuted = refute(claim)
    assert refuted.statement == claim
    for name, text in describe(refuted).values:
        value, read = refuted.terms[Var(name)], read_number(text)
        assert value_text(read - value) == "0" or text == to_text(value)


@pytest.mark.parametrize(
    "line",
    [
        "|- 1 - x <= exp(-x)",
        "x > 0 |- log(x) <= x/e",
        "x > 0 |- 1 + x < exp(x)",
        "x^2 = 2; x > 0 |- x = sqrt(2)",
        "n in N |- sum(i in 0..n: binom(n, i)) = 2^n",
        "|- exists y: y > x + 5000",
        "x > 1; x < 1 |- x = 7",
    ],
)
def test_a_true_statement_is_not_refuted(line):
    assert refute(statement(line), "quick") is None


def test_the_full_search_does_not_take_a_near_tie_for_a_failure():
    assert refute(statement("x > 0 |- 1 + x < exp(x)")) is None


@pytest.mark.parametrize(
    ("line", "values"),
    [
        ("|- 1 - x < exp(-x)", {"x": "0"}),
        ("m in N; m >= 3 |- log(log(m)) <= 5", {"m": "10^65"}),
        ("m in N; m >= 2 |- m^2 <= 2^m", {"m": "3"}),
        ("x > 0 |- log(x) < x/e", {"x": "e"}),
        ("|- forall t > 0: t != 3/7", {"t": "3/7"}),
        ("exists k in N: n = 2*k + 1 |- n != 9", {"n": "9", "k": "4"}),
    ],
)
def test_the_point_is_round(line, values):
    assert dict(shown(line).values) == values


def test_the_sides_have_enough_digits_to_differ():
    sides = shown("|- (exp(x) + exp(-x))/2 <= exp(0.499999*x^2)").sides
    left, right = (Fraction(text.removeprefix("≈ ")) for _, text in sides)
    assert left > right


def test_equal_sides_are_explained():
    assert "equal" in shown("|- 1 - x < exp(-x)").explanation


def test_only_the_failing_comparison_is_shown():
    assert [name for name, _ in shown("x > 0 |- exp(x) > 0 and sqrt(x) <= 2").sides] == ["sqrt(x)"]


def test_the_search_repeats_itself():
    line = "0 < p < 1; 0 < q < 1 |- p*log(p/q) + (1-p)*log((1-p)/(1-q)) >= 2.0001*(p-q)^2"
    assert shown(line) == shown(line)


@pytest.mark.parametrize(
    ("line", "value"), [("|- x/(3*x - 1) = 1", "1/3"), ("d in N; d >= 1 |- log(d - 1) < d", "1")]
)
def test_an_undefined_part_is_found(line, value):
    (duty,) = obligations(statement(line))
    assert describe(refute(duty.statement, "quick")).values[0][1] == value


def test_a_statement_about_hypotheses_is_left_to_others():
    assert refute(read_claim("R(h) < 0", "h in H", "H").statement) is None


def test_an_example_meets_the_formulas():
    example = refute(Statement(tuple(read_assumptions("n in N; n > 1000; 0 < x < 1/n")), FALSE)).terms
    n, x = rational(example[Var("n")]), rational(example[Var("x")])
    assert n.denominator == 1 and n > 1000 and 0 < x < 1 / n
    assert refute(Statement((), FALSE)).terms == {}


@pytest.mark.parametrize(
    ("term", "text"),
    [
        ("1/10", "1/10"),
        ("10^65", "10^65"),
        ("-3/10^20", "-3/10^20"),
        ("2.718", "2.718"),
        ("pi", "≈ 3.142"),
        ("1 - exp(-30)", "≈ 1.000"),
        ("exp(-1000)", "≈ 5.076*10^(-435)"),
        ("3^100000", "≈ 1.335*10^47712"),
        ("log(0)", None),
        ("x", None),
    ],
)
def test_value_text(term, text):
    assert value_text(read_number(term)) == text
