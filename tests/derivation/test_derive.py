import dataclasses
import json
from fractions import Fraction

import pytest
from typer.testing import CliRunner

import workbench
from workbench.cli import app
from workbench.derivation import deriving, targets
from workbench.derivation.isolating import Line
from workbench.faults import InputError
from workbench.language.elaboration.standalone import read_formula


def derive(target, unknown=None, assume="", at=""):
    return deriving.derive_now(target, unknown, assume, at)


def run(*arguments):
    return CliRunner().invoke(app, ["derive", *arguments])


@pytest.mark.parametrize(
    ("target", "at", "formula", "value"),
    [
        ("realizable", "K=973, eps=0.1, delta=0.05", "m >= ceil((log(K) + log(1/delta))/eps)", 99),
        ("uniform", "K=100, eps=0.05, delta=0.03", "m >= ceil((log(K) + log(2/delta))/(2*eps^2))", 1761),
        ("agnostic", "K=3, eps=0.05, delta=0.05", "m >= ceil(2*(log(K) + log(2/delta))/eps^2)", 3830),
        ("coordinates", "d=100, delta=0.05", "m >= ceil(log2((d - 1)/delta))", 11),
        ("adaboost", "gamma=0.1, eps=0.01", "T >= ceil(log(1/eps)/(2*gamma^2))", 231),
        ("adaboost_consistent", "gamma=0.1, m=1000", "T >= floor(log(m)/(2*gamma^2)) + 1", 346),
        ("gradient_descent", "B=1, rho=2, T=100", "eta = B/(rho*sqrt(T))", "0.05000000"),
        ("hedge", "K=10, T=1000", "eta = sqrt(8*log(K)/T)", "0.1357229"),
    ],
)
@pytest.mark.slow
def test_the_named_targets(target, at, formula, value):
    result = derive(target, at=at)
    assert (result.formula, result.value, result.settled, result.notes) == (formula, value, True, ())


@pytest.mark.parametrize(
    ("target", "at", "value"),
    [
        ("coordinates", "d=2, delta=2^(-29)", 29),
        ("K*exp(-eps*m) <= delta", "K=2^(64*1000), eps=0.01, delta=0.01", 4436603),
        ("K*exp(-eps*m) <= delta", "K=1, eps=1/2, delta=exp(-1)", 2),
        ("2*M*exp(-2*eps^2*N) <= 0.03", "M=10000, eps=0.05", 2683),
        ("(1 - eps)^m <= delta", "eps=1/2, delta=1/8", 3),
        ("(1 - eps)^m < delta", "eps=1/2, delta=1/8", 4),
        ("1/(4*m*eps^2) <= delta", "eps=0.1, delta=0.05", 500),
        ("sqrt(log(2/delta)/(2*m)) <= eps", "eps=0.1, delta=0.05", 185),
        ("1 - 2*exp(-2*n*t^2) >= 0.95", "t=0.03", 2050),
        ("m/(m + 1) >= 0.99", "", 99),
        ("ceil(m/3) >= 5", "", 13),
        ("2^m*exp(-m) <= 0.01", "", 16),
    ],
)
def test_the_least_integer(target, at, value):
    result = derive(target, at=at)
    assert result.value == value
    assert f"not at {result.unknown} = {value - 1}" in result.at_values


@pytest.mark.parametrize(
    ("target", "unknown", "at", "value"),
    [
        ("2*M*exp(-2*eps^2*N) <= delta", "ε", "M=1000, N=400, delta=0.05", "0.1150904"),
        ("exp(-m) <= delta", "delta", "m=100", "3.720076e-44"),
        ("3*x >= 1", None, "", "0.3333334"),
        ("3*x >= -1", None, "", "-0.3333333"),
        ("2*x > 1", None, "", "0.5000001"),
    ],
)
def test_a_real_value_is_rounded_the_safe_way(target, unknown, at, value):
    assert derive(target, unknown, at=at).value == value


def test_a_named_target_can_be_solved_for_another_variable():
    assert derive("adaboost", "gamma").formula == "gamma >= sqrt(log(1/eps)/(2*T))"


def test_side_conditions_are_found():
    assert set(derive("K*exp(-eps*m) <= delta").conditions) == {"K > 0", "delta > 0", "eps > 0"}
    assert derive("a*m <= b", assume="a < 0").formula == "m >= ceil(b/a)"


def test_an_upper_bound_is_not_given_as_a_least_value():
    result = derive("log(x) <= 2")
    assert (result.kind, result.value) == ("upper", None)
    assert Fraction("7.389055") < Fraction(result.greatest) <= Fraction("7.3890560989")
    assert "upper bound" in result.message and "as long as x > 0" in result.at_values


@pytest.mark.parametrize(
    ("target", "unknown", "assume", "at"),
    [
        ("K*exp(-eps*m) <= delta", "m", "", "K=5, eps=0.1, delta=2"),
        ("exp(-m*eps) <= delta", "eps", "", "m=1, delta=0.05"),
        ("exp(-m) <= 2", "m", "", ""),
        ("exp(-m) <= delta", "m", "m >= 10", "delta=0.01"),
        ("exp(-m) <= delta", "m", "m <= 3", "delta=0.01"),
        ("x - 1 > a", "x", "x > 0", "a=-5"),
    ],
)
def test_a_vacuous_bound_is_called_so(target, unknown, assume, at):
    result = derive(target, unknown, assume, at)
    assert "vacuous" in " ".join((result.message, result.at_values or "", *result.notes))


def test_the_sign_of_a_divisor_is_one_that_leaves_solutions():
    assert derive("1/x <= -2").conditions == ("x < 0",)


def test_the_least_value_meets_the_assumptions():
    assert derive("exp(-m) <= 0.01", assume="m/2 in N").value == 6


def test_no_solution():
    result = derive("exp(-m) <= 0")
    assert (result.kind, result.value, result.settled) == ("never", None, True)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("realisable",), "Did you mean realizable"),
        (("boosting",), "gradient_descent, hedge, adaboost, adaboost_consistent"),
        (("hedge", None, "", "K=1, T=10"), "breaks the assumption K >= 2"),
        (("m = 3",), "one inequality"),
        (("a*x >= b",), "--for"),
        (("realizable", "x"), "no such variable"),
        (("realizable", "m", "", "K=3, eps=0.1"), "needs a value for delta"),
        (("realizable", "m", "", "K=3, eps=0.1, delta=0.1, d=2"), "names d"),
        (("realizable", "m", "", "K=3, eps=0.1, delta=0.1, m=2"), "being solved for"),
        (("realizable", "m", "", "K=2.5, eps=0.1, delta=0.1"), "breaks the assumption K in N"),
        (("realizable", "m", "", "K=3, eps=1/0, delta=0.1"), "undefined"),
        (("exp(-s*t + s^2*v)", "s", "", "t=1, v=-1"), "breaks the side condition v > 0"),
        (("a*m >= 1", "m", "a > 1; a < 0"), "contradict"),
        (("a*m >= 1", "m", "log(a) > 1"), "undefined unless a > 0"),
    ],
)
def test_bad_input_names_its_cause(arguments, words):
    with pytest.raises(InputError, match=words):
        derive(*arguments)


def test_a_wrong_step_of_the_solver_is_not_shown(monkeypatch):
    def careless(inequality, *_):
        return [Line(inequality, "start"), Line(read_formula("m >= 4"), "guess")]

    monkeypatch.setattr(deriving, "solve", careless)
    result = derive("exp(-m) <= 0.01")
    assert (result.formula, result.steps, result.value, result.settled) == (None, (), 5, True)


def test_a_bound_that_is_not_the_best_does_not_give_the_value(monkeypatch):
    def generous(inequality, *_):
        return [Line(inequality, "start"), Line(read_formula("m >= 9"), "guess")]

    monkeypatch.setattr(deriving, "solve", generous)
    result = derive("2*m >= 6")
    assert (result.formula, result.value, result.settled) == ("m >= 9", 3, True)


def test_a_wrong_probability_proof_is_not_shown(monkeypatch):
    link = targets.Link("<= 2*K*exp(-2*m*eps^2)", "complement", "wishful")
    wrong = dataclasses.replace(targets.TARGETS["uniform"], links=(link,))
    monkeypatch.setitem(targets.TARGETS, "uniform", wrong)
    assert derive("uniform").steps == ()


def test_the_claim_file_checks(tmp_path):
    path = tmp_path / "derived.wb"
    path.write_text(run("uniform", "--format", "wb").stdout, encoding="utf-8")
    assert [claim.verdict for claim in workbench.check(path, jobs=1).claims] == ["proved"] * 3


def test_latex_has_a_row_for_each_step():
    text = run("coordinates", "--format", "latex").stdout
    assert text.count(r"\begin{align*}") == text.count(r"\end{align*}") == 1
    assert text.count(r"&& \text{") == 5 and r"\lceil" in text


def test_without_a_closed_form_or_values_the_command_fails():
    outcome = run("m >= a*log(m)^2", "--assume", "m >= 1", "--json")
    answer = json.loads(outcome.stdout)
    assert (outcome.exit_code, answer["formula"], answer["value"], answer["steps"]) == (1, None, None, [])


def test_the_other_branch_counts_towards_the_least_value():
    result = derive("(m-10)^2 >= 1", assume="m != 10")
    assert result.value == 0 and "every m" in result.notes[0]
    assert derive("(m-10)^2 >= 1", assume="m != 10; m >= 3").value == 3
    assert "fails for m = 9" in derive("(m-10)^2 >= 4", assume="m != 10; m != 11").at_values


def test_a_solution_on_the_other_branch_is_not_denied():
    result = derive("abs(x-1) >= a", "x", "0 <= x <= 1.2", "a=0.5")
    assert (result.value, result.greatest) == (None, "0.5000000")


@pytest.mark.parametrize("target", ["1/x > 0", "1/x > -1"])
def test_a_chosen_sign_does_not_make_a_bound_vacuous(target):
    assert derive(target).kind not in ("always", "never")


def test_a_name_with_a_value_is_a_factor():
    assert derive("K(2*m) >= 12", at="K=2").value == 3
