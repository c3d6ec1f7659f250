"""The targets that start from a theorem of the library."""

import json
import math
from dataclasses import replace

import pytest
from typer.testing import CliRunner

import workbench
from workbench.cli import app
from workbench.derivation import basis, from_theorems
from workbench.derivation.targets import TARGETS
from workbench.faults import InputError
from workbench.language.printing.plain_text import Printer

LOG = math.log(2 / 0.05)
# The radius at m = 2000 and delta = 0.05, in floating point.
RADII = {
    "chebyshev": ("v=0.04, m=2000", math.sqrt(0.04 / 100)),
    "hoeffding": ("M=2, m=2000", 2 * math.sqrt(LOG / 4000)),
    "bernstein": ("v=0.04, M=2, m=2000", LOG / 3000 + math.sqrt((LOG / 3000) ** 2 + 0.08 * LOG / 2000)),
    "rademacher": ("c=3, m=2000", 6 / math.sqrt(2000) + math.sqrt(math.log(20) / 4000)),
    "occam": ("b=10, m=2000", math.sqrt(math.log(1024 * 20) / 4000)),
    "holdout": ("k=5, n=2000", math.sqrt(math.log(200) / 1000)),
}
SMALL = """```workbench
claim chebyshev_guarantee
  assume m in N; m >= 1; eps > 0; 0 < delta < 1
  random U in [0, 1]
  assume E[U] <= 1/m; {}/(m*eps) <= delta
  show Pr[U < eps] >= 1 - delta
  proof
    have fails: Pr[U >= eps]
      <= E[U]/eps   by markov
      <= 1/(m*eps)
    Pr[U < eps] >= 1 - delta  by complement, fails
```
"""


@pytest.fixture
def library(tmp_path, monkeypatch):
    """Put a chapter of one small claim, with this constant in it, in the place of the bundled one."""
    monkeypatch.setattr(basis, "bundled_folder", lambda: tmp_path)
    return lambda constant: (tmp_path / "guarantees.md").write_text(SMALL.format(constant), encoding="utf-8")


def compare(at):
    return json.loads(CliRunner().invoke(app, ["compare", "--at", at, "--json"]).stdout)["bounds"]


def test_the_constants_are_those_of_the_claim(library):
    library(3)
    result = workbench.derive("chebyshev", at="eps=0.1, delta=0.1")
    assert (result.formula, result.value) == ("m >= ceil(3/(eps*delta))", 300)
    assert (result.theorem, result.guarantee) == ("chebyshev_guarantee", "Pr[U < eps] >= 1 - delta")
    assert result.setting == ("random U in [0, 1]",) and "E[U] <= 1/m" in result.assumptions
    assert result.steps[0].reason == "Markov's inequality" and "claim chebyshev_conclusion" in result.claims


def test_nothing_is_derived_from_a_claim_that_is_not_proved(library):
    library("0.1")
    result = workbench.derive("chebyshev", at="eps=0.1, delta=0.1")
    assert (result.settled, result.value, result.steps) == (False, None, ())
    assert "chebyshev_guarantee is re" in result.message


def test_a_solution_that_does_not_give_the_conclusion_is_not_shown(library, monkeypatch):
    library(1)
    proved, answer = basis.Chapter().proved("chebyshev", 10), from_theorems.answer
    monkeypatch.setattr(from_theorems, "answer", lambda asked: replace(answer(asked), formula="m >= 2"))
    result = from_theorems.derive_from("chebyshev", proved, None, "", "")
    assert (result.settled, result.formula) == (False, None) and "could not be checked" in result.message


def test_bad_values_are_refused_before_the_theorem_is_checked(library, monkeypatch):
    library(1)
    monkeypatch.delattr(basis.Chapter, "proved")
    with pytest.raises(InputError, match="breaks the assumption 0 < delta < 1"):
        workbench.derive("chebyshev", at="eps=0.1, delta=2")


def test_only_a_risk_is_vacuous_from_one_on(library):
    library(1)
    result = workbench.derive("chebyshev", "eps", at="m=1, delta=0.5")
    assert result.value == "2.000000" and "vacuous" not in " ".join(result.notes)


def test_each_theorem_bounds_a_probability_and_has_the_measures_of_its_target():
    chapter = basis.Chapter()
    for name in (name for name, target in TARGETS.items() if target.theorem):
        stated = chapter.stated(name)
        assert Printer.of(stated.claim).text(stated.claim.show.term) == f"Pr[{stated.guarantee}] >= 1 - delta"
        names = {variable.name for variable in stated.inequality.free} - {"m", "n"}
        assert names == {"eps", "delta", *TARGETS[name].measures}


@pytest.mark.slow
def test_radii_and_sample_sizes_agree_with_floating_point(tmp_path):
    rows = {row["name"]: row for row in compare("m=2000, delta=0.05, v=0.04, M=2, c=3, b=10, k=5")}
    assert rows.keys() == RADII.keys()
    for name, (at, radius) in RADII.items():
        row, result = rows[name], workbench.derive(name, "eps", at=f"{at}, delta=0.05")
        assert (row["status"], row["unknown"], row["value"]) == ("proved", "eps", result.value)
        assert row["theorem"] == result.theorem and float(result.value) == pytest.approx(radius, rel=2e-6)
        size = workbench.derive(name, at=f"{at.rpartition(',')[0]}, delta=0.05, eps={result.value}")
        assert size.value == 2000 and size.formula is not None
        path = tmp_path / f"{name}_derived.wb"
        path.write_text(size.claims, encoding="utf-8")
        assert [claim.verdict for claim in workbench.check(path, jobs=1).claims] == ["proved"] * 2
