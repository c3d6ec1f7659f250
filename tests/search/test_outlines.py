from io import StringIO
from pathlib import Path

import pytest
from rich.console import Console

import workbench
from workbench.checking.claim import check_claim
from workbench.faults import InputError
from workbench.language.documents.drafts import parse_document
from workbench.report.claims_json import claims_json
from workbench.report.claims_text import write_claim

VARIANTS = (Path(__file__).parents[1] / "cases" / "unaided_variants.wb").read_text(encoding="utf-8")
TEXTS = {text.split()[1]: text.strip() for text in VARIANTS.split("\n\n")[1:]}
SHAPES = "excess_one_more capped for_every_member two_bounds"
CHEBYSHEV = """
claim chebyshev
  given H
  assume h in H; t > 0
  show Pr[|R(h) - Rhat(h)| > t] <= 1/(4*m*t^2)
  proof
    cite variance: Pr[|R(h) - Rhat(h)| > t] <= 1/(4*m*t^2)

claim user
  given H
  assume h in H; m >= 50
  show Pr[|R(h) - Rhat(h)| > 0.1] <= BOUND
"""


def checked(text):
    return check_claim(parse_document(text, "search.wb").claims[0], {}).result


def last_of(text, folder):
    (folder / "search.wb").write_text(text, encoding="utf-8")
    return workbench.check(folder / "search.wb", timeout=120).claims[-1]


@pytest.mark.parametrize("name", SHAPES.split())
def test_a_found_proof_can_be_pasted(name):
    found = checked(TEXTS[name])
    assert claims_json([found])["claims"][0]["found_proof"] == found.found_proof
    console = Console(file=StringIO(), width=60)
    write_claim(console, found, strict=False, verbose=False)
    shown = console.file.getvalue()
    pasted = checked(TEXTS[name] + shown[shown.index("\n  proof\n") :])
    assert (found.verdict, pasted.verdict, pasted.notes, pasted.found_proof) == ("proved", "proved", (), None)


def test_a_single_step_names_only_what_it_needs():
    found = checked("claim a\n  given finite H\n  show Pr[R(erm) > eps] + Pr[R(erm) <= eps] = 1")
    assert found.found_proof == "proof\n  Pr[R(erm) > eps] + Pr[R(erm) <= eps] = 1  by complement"


def test_a_false_claim_gets_no_proof():
    found = checked(TEXTS["realizable_power"].replace("|H|*", ""))
    assert found.verdict in ("refuted", "unknown") and found.found_proof is None


@pytest.mark.parametrize(
    ("bound", "verdict", "name"), [("0.5", "conditional", "chebyshev"), ("0.8", "proved", "hoeffding")]
)
@pytest.mark.slow
def test_an_earlier_claim_serves_where_the_rules_do_not(bound, verdict, name, tmp_path):
    result = last_of(CHEBYSHEV.replace("BOUND", bound), tmp_path)
    assert result.verdict == verdict and f"by {name}" in result.found_proof


@pytest.mark.slow
def test_the_hint_names_an_earlier_claim(tmp_path):
    step = "  proof\n    Pr[|R(h) - Rhat(h)| > 0.1] <= 1/(4*m*0.1^2)\n      <= 0.5\n"
    assert "name chebyshev after" in last_of(CHEBYSHEV.replace("BOUND", "0.5") + step, tmp_path).hint


def test_the_hint_names_two_rules():
    goal = "Pr[R(h) - Rhat(h) <= eps] >= 1 - exp(-2*m*eps^2)"
    result = checked(f"claim a\n  given H\n  assume h in H; eps > 0\n  show {goal}\n  proof\n    {goal}")
    assert "name complement and hoeffding after" in result.hint


def test_derive_solves_a_probability_statement():
    goal = "Pr[R(erm) <= R(best) + 0.05] >= 0.95"
    result = workbench.derive(goal, at="|H|=3", given="finite H", timeout=60)
    assert result.value == 3830 and f"show {goal}" in result.claims


def test_derive_needs_a_probability_with_given():
    with pytest.raises(InputError, match="one probability"):
        workbench.derive("exp(-m) <= 0.1", given="finite H")


def test_inclusion_and_exclusion_is_found_by_linearity():
    step = "Pr[U > 0 or V > 0] = Pr[U > 0] + Pr[V > 0] - Pr[U > 0 and V > 0]"
    found = checked(f"claim a\n  random U in [-1, 1]; V in [-1, 1]\n  show {step}\n")
    assert (found.verdict, found.found_proof.split()[-2:]) == ("proved", ["by", "linearity"])
