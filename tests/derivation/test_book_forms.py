"""Results are written as a book writes them."""

import subprocess

import pytest
from typer.testing import CliRunner

from workbench.cli import app
from workbench.derivation.deriving import derive_now
from workbench.derivation.showing import shown_step
from workbench.language.elaboration.standalone import read_formula


@pytest.mark.parametrize(
    ("target", "assume", "bound"),
    [
        ("m >= -log(delta)", "0 < delta < 1", "log(1/delta)"),
        ("m*eps >= log(K) - log(delta)", "0 < delta < 1", "log(K/delta)/eps"),
        ("exp(d - m*eps) <= delta", "", "(d + log(1/delta))/eps"),
        ("2^(d - m) <= p", "0 < p < 1", "d + log2(1/p)"),
        ("m + log(delta) + d >= log(K)", "", "log(K/delta) - d"),
        ("m + log(delta) + log(eps) >= 0", "", "log(1/(delta*eps))"),
        ("m >= -1/log(p)", "0 < p < 1", "1/log(1/p)"),
        ("(1 - eps)^m <= delta", "", "log(1/delta)/log(1/(1 - eps))"),
        ("d + m*log(p) <= log(delta)", "0 < p < 1", "(d + log(1/delta))/log(1/p)"),
        ("m >= -p*log(p) - (1 - p)*log(1 - p)", "0 < p < 1", "p*log(1/p) + (1 - p)*log(1/(1 - p))"),
        ("m >= a*log(m) + log(4) - log(delta)", "m >= 1", "2*a*log(2*a) + 2*log(4/delta)"),
        ("m >= d - log(1/delta)", "delta > 2", "d + log(delta)"),
        ("m + log(delta) >= log(delta)^2", "", "log(1/delta) + log(1/delta)^2"),
        ("m + log(x) >= d", "", "d - log(x)"),
        ("m >= d - log(delta)", "delta > 2", "d - log(delta)"),
        ("m >= log2(K) - log(delta)", "", "log2(K) + log(1/delta)"),
    ],
)
def test_the_log_of_a_small_number_takes_the_minus_sign(target, assume, bound):
    assert derive_now(target, None, assume, "").formula == f"m >= ceil({bound})"


@pytest.mark.parametrize(
    ("term", "place", "minimum"),
    [
        ("log(1/delta)/s + s*m/8", "sqrt(8*log(1/delta)/m)", "sqrt(m*log(1/delta)/2)"),
        ("(log(2) - log(delta))/s + s", "sqrt(log(2/delta))", "2*sqrt(log(2/delta))"),
        ("exp(-s) + delta*s", "log(1/delta)", "delta + delta*log(1/delta)"),
        ("1/(s*T) + 2*s", "1/sqrt(2*T)", "sqrt(8/T)"),
        ("a/s + b*s", "sqrt(a/b)", "2*sqrt(a*b)"),
    ],
)
def test_logs_and_roots_in_a_minimum(term, place, minimum):
    result = derive_now(term, None, "0 < delta < 1", "")
    assert (result.formula, result.minimum) == (f"s = {place}", minimum)


def test_a_reason_is_escaped_for_latex():
    step = shown_step(read_formula("x >= 1"), "some_rule")
    assert (step.reason, step.latex_reason) == ("some_rule", r"some\_rule")


@pytest.mark.slow
def test_the_latex_compiles(program, tmp_path):
    pdflatex = program("pdflatex")
    questions = [
        ("Pr[R(erm) > eps] <= delta", "--given", "finite H, realizable"),
        ("bernstein", "--for", "eps", "--at", "v=0.01, M=1, m=1000, delta=0.05"),
        ("occam",),
        ("holdout",),
        ("hedge", "--at", "K=10, T=1000"),
        ("adaboost_consistent", "--at", "gamma=0.1, m=1000"),
    ]
    body = "".join(CliRunner().invoke(app, ["derive", *q, "--format", "latex"]).stdout for q in questions)
    assert r"\text{union bound}" in body and r"\sqrt{\frac{8 \log(K)}{T}}" in body
    assert r"occam\_guarantee" in body and " eps" not in body
    head = r"\documentclass{article}\usepackage{amsmath,amssymb}\begin{document}"
    (tmp_path / "main.tex").write_text(rf"{head}{body}\end{{document}}", encoding="utf-8")
    arguments = [pdflatex, "-interaction=nonstopmode", "-no-shell-escape", "main.tex"]
    assert subprocess.run(arguments, cwd=tmp_path, capture_output=True, timeout=300).returncode == 0
