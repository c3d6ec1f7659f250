"""Counterexamples with random variables, draws and losses: that they are found, shown and replayed."""

from fractions import Fraction
from pathlib import Path

import pytest

import workbench
from workbench.checking.consistency import has_example
from workbench.language.documents.drafts import parse_document
from workbench.search.counterexamples.worlds import array_estimates
from workbench.search.refuting import find_counterexample, find_refutation

PATH = Path(__file__).with_name("false_draws.wb")
DRAFTS = {claim.name: claim for claim in parse_document(PATH.read_text(), PATH.name).claims}
CLAIMS = {name: claim.statement for name, claim in DRAFTS.items()}
QUICK = (
    "variances_add",
    "chebyshev_halved",
    "chernoff_upper_as_often_printed",
    "hoeffding_with_three_for_large_samples",
    "maximal_inequality_too_small",
    "massart_without_the_two",
    "occam_without_the_weights",
    "stability_halved",
    "pac_bayes_without_the_divergence",
)
CERTIFIED = (
    *QUICK,
    "a_large_class",
    "variance_proxies_add",
    "jensen_for_convex_reversed",
    "centred_but_dependent",
)


def statement(*lines):
    return parse_document("claim c\n" + "".join(f"  {line}\n" for line in lines), "c.wb").claims[0].statement


def refutation(claim):
    return next(
        filter(None, (find_refutation(claim, effort) for effort in ("quick", "medium", "full"))), None
    )


@pytest.mark.parametrize(
    "name", [name if name in QUICK else pytest.param(name, marks=pytest.mark.slow) for name in CLAIMS]
)
def test_a_false_claim_is_refuted(name):
    refuted, shown = refutation(CLAIMS[name])
    assert refuted.statement == CLAIMS[name]
    assert shown.sides


@pytest.mark.slow
@pytest.mark.parametrize("name", CLAIMS)
def test_its_assumptions_have_an_example(name):
    assert has_example(DRAFTS[name], None)


@pytest.mark.slow
def test_each_kind_is_certified(tmp_path, command):
    texts = {block.split()[1]: block for block in PATH.read_text().split("\n\n")}
    path = tmp_path / "false.wb"
    path.write_text("".join(f"{texts[name].rstrip()}\n  expect refuted\n" for name in CERTIFIED))
    assert command("check", path, "--certificates", tmp_path / "out", "--timeout", "60").returncode == 0
    done = command("recheck", tmp_path / "out")
    assert done.returncode == 0
    assert f"{len(CERTIFIED)} refuted" in done.stdout


def test_the_sides_can_be_recomputed_from_the_table():
    found = find_counterexample(statement("random U, V in [0, 1]", "show E[U*V] = E[U]*E[V]"), "quick")
    assert found.table[0] == ("U", "V", "probability")
    rows = [tuple(map(Fraction, row)) for row in found.table[1:]]
    means = (
        sum(u * v * p for u, v, p in rows),
        sum(u * p for u, _, p in rows) * sum(v * p for _, v, p in rows),
    )
    assert tuple(Fraction(value) for _, value in found.sides) == means


def test_a_loss_is_a_table_with_its_risks():
    claim = statement("given H, loss in [0, 10]", "assume h in H", "show Pr[R(h) - Rhat(h) > 1] = 0")
    head, *rows, risks = find_counterexample(claim, "quick").table
    assert head == ("z", "probability", "h1")
    assert sum(Fraction(p) * Fraction(loss) for _, p, loss in rows) == Fraction(risks[-1])


def test_a_false_step_shows_the_outcome(tmp_path):
    lines = "random U, V in [0, 1]", "show E[U*V] <= 1", "proof", "  have w: U*V >= U", "  E[U*V] <= 1"
    (path := tmp_path / "c.wb").write_text("claim c\n" + "".join(f"  {line}\n" for line in lines))
    (step, *_) = workbench.check(path).claims[0].failed_steps
    values = {name: Fraction(value) for name, value in step.counterexample.values}
    assert values["U"] * values["V"] < values["U"]


def test_a_wrong_estimate_refutes_nothing(monkeypatch):
    monkeypatch.setitem(array_estimates.FUNCTIONS, "exp", lambda x: 0 * x)
    claim = statement("random U in [0, 1]", "assume t > 0", "show Pr[U - E[U] >= t] <= exp(-2*t^2)")
    assert find_counterexample(claim, "medium") is None


def test_an_assumption_that_only_seems_to_hold_refutes_nothing():
    lines = "random U in [0, 1]", "assume forall s: (s - 7)^2 + 1/100 >= E[U]", "show E[U] <= 1/100"
    assert find_counterexample(statement(*lines), "quick") is None
