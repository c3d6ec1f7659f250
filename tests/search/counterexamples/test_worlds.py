"""Finite worlds: false bounds are refuted, true ones are not, and what is shown can be recomputed."""

from fractions import Fraction
from itertools import product
from math import prod
from pathlib import Path

import pytest

from workbench.checking.claim import check_claim
from workbench.kernel.build import FALSE, forall, ge, le
from workbench.kernel.sorts import REAL, Type, distribution_type, function_type
from workbench.kernel.statement import Statement
from workbench.kernel.terms import Var, lam, op
from workbench.language.documents.drafts import parse_document
from workbench.language.elaboration.standalone import read_claim
from workbench.language.model import setting
from workbench.search.counterexamples.worlds import array_estimates as estimates
from workbench.search.refuting import find_counterexample

LINES = (Path(__file__).parent / "false_bounds.txt").read_text(encoding="utf-8").splitlines()
FALSE_BOUNDS = [line for line in LINES if line and not line.startswith("#")]
TRUE_BOUNDS = [
    "finite H, realizable | 0 < eps < 1 | Pr[R(erm) > eps] <= (|H| - 1)*(1 - eps)^m",
    "H | h in H; eps > 0 | Pr[R(h) - Rhat(h) >= eps] < exp(-2*m*eps^2)",
    "H | h in H | E[(Rhat(h) - R(h))^2] = R(h)*(1 - R(h))/m",
]


def statement(line):
    given, assume, show = line.split(" | ")
    return read_claim(show, assume, given).statement


def checked(*lines):
    (claim,) = parse_document("claim c\n  " + "\n  ".join(lines), "c.wb").claims
    return check_claim(claim, {}).result


@pytest.mark.parametrize("line", FALSE_BOUNDS)
@pytest.mark.slow
def test_a_false_bound_is_refuted(line):
    found = find_counterexample(statement(line), "full")
    assert found is not None
    assert found.table


@pytest.mark.parametrize("line", TRUE_BOUNDS)
def test_a_tight_true_bound_is_not_refuted(line):
    assert find_counterexample(statement(line), "full") is None


def test_a_wrong_estimate_refutes_nothing(monkeypatch):
    monkeypatch.setitem(estimates.FUNCTIONS, "exp", lambda x: 0 * x)
    assert find_counterexample(statement(TRUE_BOUNDS[1]), "full") is None


@pytest.mark.parametrize(
    "line",
    [
        "finite H, realizable | 0 < eps < 1 | Pr[R(erm) > R(f) + eps] <= |H|*exp(-2*eps*m)",
        "finite H | eps > 0 | Pr[R(erm) > R(best) + eps] <= 2*|H|*exp(-2*m*eps^2)",
        "finite H | |H| = 5; m >= 3; eps > 0 | Pr[R(erm) > R(best) + eps] <= 1/10",
    ],
)
def test_the_table_gives_the_probability_that_is_shown(line):
    found = find_counterexample(statement(line), "full")
    values, (head, *rows, risk_row) = dict(found.values), found.table
    columns, rows = range(3, len(head)), [row for row in rows if row[2] != "0"]
    assert len({tuple(row[c] for row in found.table[1:-1]) for c in columns}) == int(values["|H|"])
    risks = {c: sum(Fraction(row[2]) for row in rows if row[c] != row[1]) for c in columns}
    assert list(risks.values()) == [Fraction(risk_row[c]) for c in columns]
    failure = 0
    for sample in product(rows, repeat=int(values["m"])):
        erm = min(columns, key=lambda c: sum(row[c] != row[1] for row in sample))
        if risks[erm] > min(risks.values()) + Fraction(values["eps"]):
            failure += prod(Fraction(row[2]) for row in sample)
    assert float(Fraction(found.sides[0][1].lstrip("≈ "))) == pytest.approx(float(failure), rel=1e-3)
    assert "erm is the first" in found.explanation


def test_a_large_class_has_one_column_and_its_risks_in_words():
    found = find_counterexample(statement("finite H, realizable | |H| = 12 | E[R(erm)] <= 0.4"), "full")
    assert found.table[0][3:] == ("h1 … h12",)
    assert {len(row[3]) for row in found.table[1:]} == {12}
    assert "The risk is 1/2 for h1 … h2, 0 for h3 … h12." in found.explanation


def test_the_world_is_small_and_round():
    found = find_counterexample(statement("H | h in H | E[Rhat(h)^2] = R(h)^2"), "quick")
    assert found.values == (("m", "1"),)
    assert [row[2] for row in found.table] == ["probability", "1/2", "1/2", ""]
    assert "h is h1" in found.explanation


def test_a_step_about_every_sample_shows_the_one_that_fails():
    result = checked("given finite H", "show R(best) <= 1", "proof", "  have a: Rhat(erm) <= R(best)")
    assert result.verdict == "rejected"
    head, *rows, _ = result.failed_step.counterexample.table
    assert head[3:] == ("h1", "times in S")
    assert [row[4] for row in rows if row[3] != row[1]] == ["1"]


def test_a_false_cite_is_a_bad_step_of_a_true_claim():
    cite = "  cite c: Pr[|R(h) - Rhat(h)| >= 1/2] <= 1/(2*m)"
    result = checked("given H", "assume h in H", "show R(h) <= 1", "proof", cite, "  R(h) <= 1")
    assert result.verdict == "rejected"
    assert result.failed_step.reason == "the cited fact is false at m = 1"


def test_a_true_step_without_its_rule_is_only_not_established():
    bound = "Pr[R(h) - Rhat(h) > 0.1] <= exp(-m/50)"
    result = checked("given H", "assume h in H", f"show {bound}", "proof", f"  {bound}")
    assert (result.verdict, result.failed_step.counterexample) == ("rejected", None)


def test_plain_arithmetic_may_need_a_large_sample_or_class():
    found = find_counterexample(statement("finite H | |H| >= 200 | m <= 400*|H|"), "full")
    values = dict(found.values)
    assert int(values["m"]) > 400 * int(values["|H|"]) >= 80_000


@pytest.mark.parametrize(
    "assume", ["m >= 3830; |H| = 3", "h in H; R(h) = 0.3", "g in H; h in H; R(g) > R(h) + eps; eps > 0"]
)
def test_assumptions_that_can_be_met_are_met_quickly(assume):
    assumptions = statement(f"finite H | {assume} | m > 0").assumptions
    assert find_counterexample(Statement(assumptions, FALSE), "quick") is not None


def test_a_setting_without_a_class():
    h = Var("h", setting.HYPOTHESIS)
    claim = le(setting.expectation(setting.training_error(h)), Fraction(1, 2))
    found = find_counterexample(Statement((ge(setting.M, 1),), claim), "quick")
    assert found.table[-1] == ("R", "", "", "1")


def test_what_the_search_does_not_know_ends_it_quietly():
    x, z, g = Var("x"), Var("z", Type("Y")), Var("g", function_type(REAL, REAL))
    chance = setting.probability(ge(setting.training_error(setting.ERM), 0))
    for conclusion in [
        le(chance, g(x) * g(x) + 1),
        le(op("prob", Var("D", distribution_type(z.type)), lam(z, ge(x, 0))), 1),
        le(op("mean", op("iid", setting.D, 2 * setting.M), lam(setting.S, x)), x),
        op("exists", lam(x, le(chance, x))),
        forall(g, le(chance, g(1) * g(1) + 1)),
        le(chance, 10**400),
    ]:
        assumptions = setting.Setting(finite=True).assumptions
        assert find_counterexample(Statement(assumptions, conclusion), "full") is None
