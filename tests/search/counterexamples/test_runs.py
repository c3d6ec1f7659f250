"""Counterexamples with vectors and with `iterate`."""

import pytest

from workbench.checking.claim import check_claim
from workbench.language.documents.drafts import parse_document
from workbench.search.refuting import find_counterexample


def claim(*lines):
    return parse_document("claim c\n" + "".join(f"  {line}\n" for line in lines), "c.wb").claims[0]


def found(*lines, effort="quick"):
    return find_counterexample(claim(*lines).statement, effort)


PERCEPTRON = (
    "assume T in N; gamma > 0; r > 0; s in R^d; norm(s) = 1; p in N -> R^d",
    "iterate w[0] = 0; w[t+1] = w[t] + p[t]",
    "assume forall t in 0..T-1: dot(s, p[t]) >= gamma and norm(p[t]) <= r and dot(w[t], p[t]) <= 0",
)


def test_the_perceptron_needs_its_square():
    example = found(*PERCEPTRON, "show T <= r/gamma")
    values = dict(example.values)
    assert example.steps == (("t", "w[t]"), ("0", "(0, 0)"), ("1", values["p[0]"]))
    assert found(*PERCEPTRON, "show T <= (r/gamma)^2") is None


def test_descent_with_a_wrong_rate():
    example = found(
        "assume F in R^d -> R; G in R^d -> R^d; u in R^d; T in N; T >= 1; B > 0; rho > 0; norm(u) <= B",
        "assume forall v in R^d: subgradient(G(v), F, v) and norm(G(v)) <= rho",
        "iterate w[1] = 0; w[t+1] = w[t] - B/(rho*sqrt(T))*G(w[t])",
        "show F(sum(t in 1..T: w[t])/T) - F(u) <= B*rho/T",
    )
    assert {"F(v)", "G(v)"} <= dict(example.values).keys()
    assert len(example.steps) == 3


def test_weights_with_a_step_size_that_an_equation_defines():
    example = found(
        "assume K in N; T in N; l in N -> N -> {0, 1}; a in N -> R",
        "iterate w[1][i] = 1 for i in 1..K; w[t+1][i] = w[t][i]*exp(-a[t]*l[t][i]) for i in 1..K",
        "assume forall t in 1..T: a[t] = log(t + 1)",
        "show sum(i in 1..K: w[T+1][i]) >= K",
    )
    assert dict(example.values)["a[1]"] == "log(2)"
    assert example.steps[1:] == (("1", "(1)"), ("2", "(≈ 0.5000)"))


def test_a_version_space_is_listed():
    example = found(
        "assume G in classes; finite(G); c in G; x in N -> X; T in N",
        "iterate V[1] = G; V[t+1] = {h in V[t]: h(x[t]) = c(x[t])}",
        "show |V[T+1]| >= |G|",
    )
    assert example.steps[:2] == (("t", "V[t]"), ("1", "{h1, h2}"))
    assert example.steps[2] in (("2", "{h1}"), ("2", "{h2}"))


@pytest.mark.parametrize(
    ("step", "show", "first"),
    [("a[t] + 1/(t + 1)", "a[T] <= 5", "83"), ("sqrt(a[t]^2 + 1)", "a[T] <= 10.01", "101")],
)
def test_a_long_run_ends_where_the_bound_breaks(step, show, first):
    example = found("assume T in N", f"iterate a[0] = 0; a[t+1] = {step}", f"show {show}", effort="medium")
    assert example.values == (("T", first),)
    assert ("…", "…") in example.steps
    assert example.steps[-1][0] == first


def test_an_undefined_step_is_an_error():
    result = check_claim(claim("iterate a[0] = 0; a[t+1] = 1/a[t]", "show a[0] = 0"), {}).result
    assert (result.verdict, result.message) == ("error", "1/a[t] is undefined at t = 0: it needs a[t] != 0")


@pytest.mark.parametrize(
    ("assume", "show", "names"),
    [
        ("u in R^d", "sum(i in 1..d: u[i]*u) = norm(u)^2*u", {"d", "u"}),
        ("g in N -> R^d", "norm(g[1]) = 0", {"d", "g[1]"}),
        (
            "F in R^d -> R; g in R^d; u in R^d; subgradient(g, F, u)",
            "F(u) <= F(0*u)",
            {"d", "F(v)", "g", "u"},
        ),
    ],
)
def test_only_the_claim_s_own_names_are_shown(assume, show, names):
    assert dict(found(f"assume {assume}", f"show {show}").values).keys() == names


@pytest.mark.parametrize(("score", "family"), [("dot(w, u) + b", "halfspaces"), ("dot(w, u)", "linear")])
def test_a_set_of_vectors_is_a_member(score, family):
    member = claim("assume w in R^d; b in R", f"show {{u in R^d: {score} >= 0}} in {family}(d)")
    assert check_claim(member, {}).result.verdict == "proved"
