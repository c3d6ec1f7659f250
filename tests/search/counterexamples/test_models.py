"""How a counterexample in the general language is shown, and where it is used."""

import pytest

import workbench
from workbench.checking.claim import check_claim
from workbench.language.documents.drafts import parse_document
from workbench.runtime.budget import time_limit


def checked(*lines):
    text = "claim c\n" + "".join(f"  {line}\n" for line in lines)
    return check_claim(parse_document(text, "c.wb").claims[0], {}).result


@pytest.mark.parametrize(
    ("assume", "show", "values"),
    [
        (
            "a in sequences; n in N",
            "sum(i in 1..n: a[i])^2 <= sum(i in 1..n: a[i]^2)",
            {"n": "2", "a": "(1, 1)"},
        ),
        ("g in R -> R; forall s, t: |g(s) - g(t)| <= |s - t|", "g(0) = 0", {"g(u)": "u + 1"}),
        ("A subset R; finite(A)", "|A| <= 1", {"A": "{1, 2}"}),
    ],
)
def test_it_is_small_and_round(assume, show, values):
    assert dict(checked(f"assume {assume}", f"show {show}").counterexample.values) == values


def test_a_learner_is_a_table():
    found = checked("given X", "assume A in learners", "show E[Rhat(A(S))] = E[R(A(S))]").counterexample
    (table,) = found.learners
    assert table[0] == ("sample", "A returns")
    assert {row[1] for row in table[1:]} == {name for name in found.table[0] if name.startswith("h")}


def test_a_step_and_a_cite_get_their_own():
    steps = "  cite one: a[1] <= a[2]", "  have two: a[1]^2 >= a[1]", "  a[1] < a[1] + 1"
    result = checked("assume a in sequences", "show a[1] < a[1] + 1", "proof", *steps)
    assert result.verdict == "rejected"
    assert [step.outcome for step in result.failed_steps] == ["false", "false"]


def test_no_claim_is_refuted_where_it_may_be_undefined(monkeypatch):
    monkeypatch.setattr("workbench.checking.definedness._defined", lambda *_: None)
    with time_limit(30):
        assert checked("assume n in 0..1", "show log(n - 1) < 5 and n < 1").verdict == "unknown"
        assert checked("assume n in 2..3", "show log(n - 1) < 0").verdict == "refuted"


@pytest.mark.slow
def test_each_kind_is_certified(tmp_path, command):
    claims = {
        "function": "assume g in R -> R; forall s, t: |g(s) - g(t)| <= |s - t|\n  show g(0) = 0",
        "learner": "given X\n  assume A in learners\n  show E[Rhat(A(S))] = E[R(A(S))]",
        "large": "given finite H\n  assume |H| >= 10^6\n  show Pr[R(erm) > Rhat(erm)] <= 1/2",
        "measurable": "given measurable H\n  show VCdim(H) <= 1",
        "growth": "show exists C: forall n >= 1: n^2 <= C*n",
    }
    path = tmp_path / "false.wb"
    path.write_text("".join(f"claim c_{name}\n  {text}\n  expect refuted\n" for name, text in claims.items()))
    assert all(result.as_expected() for result in workbench.check(path, timeout=60).claims)
    assert command("check", path, "--certificates", tmp_path / "out", "--timeout", "60").returncode == 0
    done = command("recheck", tmp_path / "out")
    assert done.returncode == 0
    assert done.stdout.count("refuted") >= len(claims)
