"""A rejected step says what is wrong with it."""

import pytest

import workbench
from workbench import check
from workbench.checking.claim import check_claim
from workbench.language.documents.drafts import parse_document


def checked(head, step):
    lines = ["claim c", *head.split(" | "), f"show {step.partition(' by ')[0]}", "proof", f"  {step}"]
    text = "\n  ".join(lines)
    return check_claim(parse_document(text, "c.wb").claims[0], {}).result


@pytest.mark.parametrize(
    ("head", "step", "words"),
    [
        (
            "given finite H | assume t > 0",
            "Pr[R(erm) - Rhat(erm) > t] <= exp(-2*m*t^2) by hoeffding",
            "fixed before the sample is drawn",
        ),
        ("given H | assume h in H", "Pr[R(h) - Rhat(h) > t] <= exp(-2*m*t^2) by hoeffding", "needs t >= 0"),
        (
            "given H | assume h in H; t > 0",
            "Pr[|R(h) - Rhat(h)| > t] <= exp(-2*m*t^2) by hoeffding",
            "Both sides together cost twice that",
        ),
        (
            "given H | assume t > 0",
            "Pr[exists h in H: R(h) - Rhat(h) > t] <= exp(-2*m*t^2) by union_bound, hoeffding",
            "needs a finite class",
        ),
        (
            "given H | assume h in H",
            "Pr[Rhat(h) - R(h) >= 1/4] <= 0 by markov",
            "<= E[Rhat(h)]/(R(h) + 0.25) here",
        ),
        (
            "given X | assume g in X -> R; forall u in X: -1 <= g(u) <= 1; t > 0",
            "P[u: g(u) >= t] <= E[u: g(u)]/t by markov",
            "needs g(u) >= 0 on every example",
        ),
        (
            "given X | assume g in X -> R; forall u in X: g(u) >= 0; t > 0",
            "Pr[sum(i in 1..m: g(x[i])) >= t] <= exp(-t) by hoeffding",
            "needs g(u) to be bounded",
        ),
        (
            "given X | assume g in X -> R; forall u in X: 0 <= g(u) <= 2; t > 0",
            "Pr[sum(i in 1..m: g(x[i]))/m - E[u: g(u)] >= t] <= exp(-2*m*t^2) by hoeffding",
            "gives the bound exp(-2*m*t^2/(2 - 0)^2)",
        ),
        ("assume n in N", "sum(i in 0..n: 1) = n by induction", "induction needs"),
        ("assume 0 < x < 1", "x < 2 by nothing", "nothing called nothing"),
        ("assume 0 < x < 1", "x^2 <= x/2", "false at x ="),
    ],
)
def test_the_cause_is_named(head, step, words):
    assert words in checked(head, step).failed_step.reason


def test_the_missing_rule_is_named():
    result = checked("given H | assume h in H", "Pr[Rhat(h) = 0] = (1 - R(h))^m")
    assert result.verdict == "rejected"
    assert "also name independence" in result.hint


def test_an_idle_name_is_a_note():
    result = checked("assume x > 1", "x < x^2 by hoeffding")
    assert (result.verdict, result.notes) == ("proved", ("Line 5 does not need hoeffding.",))


def test_a_wrong_witness_shows_what_is_left():
    text = "claim c\n  show forall t > 0: exists s: 0 < s < t\n  proof\n    fix t > 0\n    take s = 2*t\n"
    step = check_claim(parse_document(text, "c.wb").claims[0], {}).result.failed_step
    assert step.line == 5 and "0 < 2*t < t is left to be shown" in step.reason


def test_an_assumption_that_is_owed_keeps_its_own_bound_names(write):
    text = "".join(
        f"claim with_{x}\n  assume forall {x}: {x}^2 >= c\n  show 2*c <= 0\n"
        f"claim using_{x}\n  show 2*a <= 0\n  proof\n    2*a <= 0  by with_{x}(c = a)\n"
        for x in "uv"
    )
    users = check(write("a.wb", text), jobs=1).claims[1::2]
    assert [user.failed_step.reason.partition(" needs ")[2][:9] for user in users] == [
        "forall u:",
        "forall v:",
    ]


def test_an_assumption_that_follows_from_more_than_arithmetic_is_not_blamed(write):
    text = """
        claim both
          assume a >= 1; b >= 1
          show a + b >= 2
        claim user
          assume g in R -> R; n = g(0); g(0) >= 1
          show n + k >= 2
          proof
            n + k >= 2  by both(a = n, b = k)
    """
    assert "both needs k >= 1" in check(write("a.wb", text)).claims[1].failed_step.reason


def test_a_missing_union_bound_is_named(write):
    event = "R(h) > eps and Rhat(h) = 0"
    step = f"Pr[exists h in H: {event}] <= sum(h in H: Pr[{event}])"
    text = (
        f"claim c\n  given finite H, realizable\n  assume 0 < eps < 1\n  show {step}\n  proof\n    {step}\n"
    )
    (result,) = workbench.check(write("a.wb", text), timeout=60).claims
    assert result.hint == "It follows if you also name union_bound after `by`."
