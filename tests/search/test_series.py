"""Series: convergence, values, bounds, divergence and counterexamples."""

import pytest

from workbench.checking.claim import check_claim
from workbench.language.elaboration.standalone import read_claim
from workbench.search.series import laws

WEIGHTS = "a in N -> R; forall k in N: a[k] >= 0; sum(k in N: a[k]) <= 1"


def checked(formula, assumptions=""):
    return check_claim(read_claim(formula, assumptions), {}).result


def test_the_laws_have_no_hidden_hypotheses():
    derived = (laws.tail_below(), laws.scaling(), laws.addition(), laws.diverging(2))
    assert not any(law.hypotheses for law in derived)


@pytest.mark.parametrize(
    ("assumptions", "formula", "verdict"),
    [
        ("", "sum(k in 1..inf: 1/(k*(k + 1))) = 1", "proved"),
        ("0 <= q < 1", "sum(k in N: q^k) = 1/(1 - q)", "proved"),
        ("delta > 0", "sum(k in 1..inf: delta/(2*k^2)) <= delta", "proved"),
        (WEIGHTS, "a[3] <= 1", "proved"),
        ("", "sum(k in 1..inf: 1/k^2) <= 3/2", "refuted"),
        ("", "sum(k in 1..inf: 1/2^k) < 1", "refuted"),
        ("0 < q < 1", "sum(k in N: q^k) = q/(1 - q)", "refuted"),
        (WEIGHTS, "sum(k in N: a[k]) <= 1/4", "refuted"),
    ],
)
def test_verdicts(assumptions, formula, verdict):
    assert checked(formula, assumptions).verdict == verdict


@pytest.mark.parametrize(
    ("assumptions", "formula", "message"),
    [
        ("", "sum(k in 1..inf: 1/k) >= 0", "sum(k in 1..inf: 1/k) is undefined: the series diverges"),
        (
            "0 < q <= 1",
            "sum(k in N: q^k) >= 1",
            "sum(k in N: q^k) is undefined at q = 1: the series diverges",
        ),
    ],
)
def test_a_divergent_series_is_an_error(assumptions, formula, message):
    result = checked(formula, assumptions)
    assert (result.verdict, result.message) == ("error", message)
