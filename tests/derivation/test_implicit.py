import json
import math
import re

import pytest
from typer.testing import CliRunner

import workbench
from workbench.cli import app
from workbench.derivation import minimising, scanning
from workbench.derivation.deriving import derive_now
from workbench.language.elaboration.standalone import read_number


def derive(target, unknown=None, assume="", at=""):
    return derive_now(target, unknown, assume, at)


def run(*arguments):
    return CliRunner().invoke(app, list(arguments))


@pytest.mark.slow
def test_the_vc_bound_has_a_threshold_a_formula_and_a_claim_file(tmp_path):
    result = workbench.derive("vc", at="d=10, eps=0.05, delta=0.05", timeout=60)
    assert result.value == 452957 and "not at m = 452956" in result.at_values
    assert (result.theorem, result.source) == (
        "vc_guarantee",
        None,
    ) and "16*d/eps^2*log(16*d/eps^2)" in result.formula
    path = tmp_path / "derived.wb"
    path.write_text(result.claims, encoding="utf-8")
    assert [claim.verdict for claim in workbench.check(path, jobs=1, timeout=60).claims] == ["proved"] * 4


@pytest.mark.parametrize(
    ("arguments", "kind", "value", "intervals"),
    [
        (("m >= 10*log(m)", "m", "m >= 1"), "union", 36, ((None, 1), (36, None))),
        (("m^2*exp(-m/10) >= 5",), "interval", None, ((3, 68),)),
        (("x^2 - 3*x + 2 <= 0",), "interval", None, (("1.000000", "2.000000"),)),
        (("(x - 1)^2 >= 4",), "union", "3.000000", ((None, "-1.000000"), ("3.000000", None))),
        (("log(x) >= a*x", "x", "", "a=1"), "never", None, ()),
        (("exp(-eps*m) <= 0.1", "m", "", "eps=-1"), "never", None, ()),
    ],
)
def test_the_set_of_solutions(arguments, kind, value, intervals):
    result = derive(*arguments)
    assert (result.kind, result.value, result.intervals, result.settled) == (kind, value, intervals, True)


def test_both_branches_in_symbols():
    result = derive("abs(x - c) <= r", "x")
    assert result.formula == "x >= c - r and x <= c + r" and "only on an interval" in result.message


@pytest.mark.parametrize("threshold", [35, 37])
def test_a_wrong_scan_gives_no_value(monkeypatch, threshold):
    runs = [scanning.Run(False, 2, threshold - 1), scanning.Run(True, threshold, 1000)]
    monkeypatch.setattr(scanning.Scanner, "runs", lambda _: runs)
    result = derive("m >= 10*log(m)", assume="m >= 2")
    assert (result.value, result.settled) == (None, False)


@pytest.mark.parametrize(
    ("term", "assume", "place", "minimum"),
    [
        ("chernoff", "", "s = 4*eps*m", "exp(-2*eps^2*m)"),
        ("gradient_descent", "", "eta = B/(rho*sqrt(T))", "B*rho/sqrt(T)"),
        ("hedge", "", "eta = sqrt(8*log(K)/T)", "sqrt(T*log(K)/2)"),
        ("exp(s^2*sigma^2/2 - s*t)", "", "s = t/sigma^2", "exp(-t^2/(2*sigma^2))"),
        (
            "exp(mu*(exp(s) - 1) - s*(1 + t)*mu)",
            "s > 0",
            "s = log(t + 1)",
            "exp(mu*t - mu*(t + 1)*log(t + 1))",
        ),
    ],
)
def test_the_best_parameter(term, assume, place, minimum):
    result = derive(term, assume=assume)
    assert (result.formula, result.minimum, result.settled) == (place, minimum, True)


def test_a_maximum_or_a_value_that_is_not_reached_is_no_minimum(monkeypatch):
    assert not derive("-s^2").settled
    monkeypatch.setattr(minimising, "_stationary_points", lambda *_: [(read_number("0"), read_number("-1"))])
    assert not derive("s^2").settled


@pytest.mark.slow
def test_compare_agrees_with_floating_point():
    rows = json.loads(run("compare", "--at", "eps=0.1, delta=0.05, d=3, K=8", "--json").stdout)["bounds"]
    sizes = {row["name"]: row["value"] for row in rows}
    assert [row["status"] for row in rows] == ["proved"] * 6 + ["cited"] * 3
    assert sizes["realizable"] == math.ceil(10 * math.log(160))
    assert sizes["blumer"] == math.ceil(240 * math.log2(130))

    def radius(m):
        return math.sqrt(6 * math.log(math.e * m / 3) / m) + math.sqrt(math.log(20) / (2 * m))

    assert radius(sizes["mohri"]) <= 0.1 < radius(sizes["mohri"] - 1)


@pytest.mark.slow
def test_a_cited_bound_is_marked():
    result = derive("blumer", at="d=3, eps=0.1, delta=0.05")
    assert "Cited" in result.message and "Blumer" in result.source and result.theorem is None


@pytest.mark.parametrize(
    "at",
    [
        "",
        "eps=0.1, delta=0.1",
        "eps=0.1, delta=0.1, x=1",
        "eps=2, delta=0.1, d=1",
        "eps=0.1, m=9, delta=0.1, d=1",
    ],
)
def test_compare_refuses_bad_values(at):
    assert run("compare", "--at", at).exit_code == 2


def test_latex_keeps_formulas_in_math_mode():
    text = run("derive", "uniform", "--for", "eps", "--at", "K=2^20, m=5000, delta=0.05", "--format", "latex")
    last = text.stdout.splitlines()[-1]
    assert "2^{20}" in last and not re.search(r"[\d=^\\]|eps", re.sub(r"\$.*?\$", "", last))
