"""Vectors, sequences and means are set as a book sets them."""

import pytest

from workbench.language.documents.drafts import parse_document
from workbench.language.elaboration.standalone import read_claim
from workbench.report.document import formulas, notation
from workbench.report.document.blackboard import Blackboard
from workbench.report.document.mathml import to_mathml
from workbench.report.document.model import code, plain
from workbench.report.document.rereading import Rereader

DECLARED = "g in R^d; ustar in R^d; l in N -> N -> R; a' in N -> R; sigma in R -> R; F in R^d -> R; h in H"


def tight(latex):
    assert formulas.read(latex) is not None
    return latex.replace(" ", "")


@pytest.mark.parametrize(
    ("formula", "latex"),
    [
        ("l[t][i]*g[i] < a'[1]^2", r"l_{t,i}g_{i}<a_{1}'^{2}"),
        ("sigma(ubar) < ustar[1]^2", r"\sigma(\bar{u})<({u^{*}_{1}})^{2}"),
        ("dot(g, g) < norm(g, inf)", r"\langleg,g\rangle<\lVertg\rVert_{\infty}"),
        ("E[indicator(h(x[1]))] < n!", r"\mathbb{E}[\mathbb{1}[h(x_{1})]]<n!"),
        ("P[u, v: h(u) != v] < 1", r"\Pr_{(u,v)\simD}[h(u)\nev]<1"),
        ("0 < 1 + 2*sum(k in N: g[k])", r"0<1+2\sum_{k=0}^{\infty}g_{k}"),
        ("2*prod(i in 1..n: i)*b < 1", r"\left(2\prod_{i=1}^{n}i\right)b<1"),
        ("-max(k in H: R(k))*b < 1", r"(-\max_{k\in\mathcal{H}}R(k))b<1"),
        ("subgradient(g, F, g)", r"g\in\partialF(g)"),
    ],
)
def test_a_formula(formula, latex):
    claim = read_claim(formula, DECLARED, "finite H")
    assert tight(Blackboard.of(claim).text(claim.show.term)) == latex


def test_a_head_shows_what_was_written():
    text = "claim c\n  assume p in N -> R^d\n  iterate w[0] = 0; w[t+1] = w[t] + p[t]\n  show w[1] = p[0]"
    (claim,) = parse_document(text, "c.wb").claims
    assert [(label, tight(plain(line))) for label, line in notation.statement(claim)] == [
        ("Assume", r"p\colon\mathbb{N}\to\mathbb{R}^{d}"),
        ("Iterate", "w_{0}=0;w_{t+1}=w_{t}+p_{t}"),
        ("Claim", "w_{1}=p_{0}"),
    ]


def test_random_variables_and_losses():
    lines = (
        "given measurable countable H, loss in [0, 1]",
        "draw V ~ D^n; sigma ~ signs(m)",
        "show Var[V: E[S, sigma: sigma[1]*loss(erm, S[1]) + Rhat(erm, V)]] <= sum(h in H: R(h))",
    )
    (claim,) = parse_document("\n  ".join(("claim c", *lines)), "c.wb").claims
    assert [
        tight(plain(line)) if label == "Claim" else plain(line).replace(" ", "")
        for label, line in notation.statement(claim)
    ] == [
        r"ameasurablecountableclass\mathcal{H},andaloss\ellwithvaluesin[0,1]",
        r"V\simD^{n};\sigma\sim\{-1,1\}^{m},independently",
        r"\operatorname{Var}_{V}[\mathbb{E}_{S,\sigma}[\sigma_{1}\ell(\mathrm{erm},S_{1})"
        r"+\hat{R}_{V}(\mathrm{erm})]]\le\sum_{h\in\mathcal{H}}R(h)",
    ]


def test_a_draw_is_a_row_of_its_proof():
    steps = (
        "have a: 1 > 0",
        "  draw V ~ D^m",
        "  E[Rhat(erm, V)] >= 0",
        "draw z ~ D",
        "E[loss(erm, z)] >= 0",
    )
    text = "\n    ".join(("claim c\n  given H\n  show 1 > 0\n  proof", *steps))
    (claim,) = parse_document(text, "c.wb").claims
    rows = notation.ProofSetter(claim, code, lambda _: False).rows(claim.proof)
    assert [(row.depth, plain(row.body).replace(" ", "")) for row in rows][1:] == [
        (1, r"DrawV\simD^{m}"),
        (1, r"\mathbb{E}[\hat{R}_{V}(\mathrm{erm})]\ge0"),
        (0, r"Drawz\simD"),
        (0, r"\mathbb{E}[\ell(\mathrm{erm},z)]\ge0"),
    ]


def test_a_mean_in_a_result_is_read_with_the_random_variables():
    (claim,) = parse_document("claim c\n  random U, V in [0, 1]\n  show E[U*V] = 0", "c.wb").claims
    assert tight(Rereader(claim)("E[U]*Var[V]").text) == r"\mathbb{E}[U]\operatorname{Var}[V]"


def test_a_counterexample_is_read_with_the_names_of_its_claim():
    reread = Rereader(read_claim("F(g) < l[1][1] + g[1]", DECLARED, "H"))
    assert tight(reread("F(g) + norm(g, 1)").text) == r"F(g)+\lVertg\rVert_{1}"
    assert tight(reread("any other g[i]").text) == r"\text{anyother}g_{i}"
    assert tight(reread("(1 -> -1/2, …)").text) == r"(1\mapsto-1/2,\ldots)"
    for text in (r"\input{x}", "norm(other)", "<b>", ""):
        assert reread(text) == code(text)


def test_a_browser_gets_the_indicator_and_bars_that_do_not_grow():
    markup = to_mathml(r"\frac{1}{2}\lVert u\rVert \mathbb{1}[a]")
    assert "𝟙" in markup
    assert markup.count('stretchy="false" lspace="0" rspace="0">‖') == 2
