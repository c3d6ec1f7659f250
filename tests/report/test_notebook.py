import random
import subprocess
import sys
from fractions import Fraction
from html import escape

import numpy as np
import pytest
import sympy as sp

import workbench
from workbench import InputError
from workbench.exchange.arguments import Arguments
from workbench.exchange.expressions import Translator
from workbench.language.elaboration.standalone import read_number

x, y, a, b = sp.symbols("x y a b")
p = sp.Symbol("p", positive=True)


@pytest.mark.parametrize(
    ("ask", "expected"),
    [
        (lambda: workbench.prove("x/2 <= x", "x < 1"), ["refuted", "<mfrac>", "Counterexample"]),
        (lambda: workbench.prove("x >"), ["error"]),
        (lambda: workbench.derive("exp(-m*eps) <= delta"), ["<mfrac>", "take logs"]),
        (lambda: workbench.shatter("thresholds", "1, 2"), ["3 of the 4", "<svg", "impossible"]),
        (lambda: workbench.shatter(np.eye(2, dtype=int), "1, 2"), ["2 of the 4", "<svg"]),
        (lambda: workbench.vcdim("thresholds"), ["<math", "<svg"]),
        (lambda: workbench.growth("intervals", 3), ["<table", "<svg"]),
        (
            lambda: workbench.simulate("thresholds", sp.Rational(1, 4), m=np.array([5, 20])),
            ["<table", "<svg"],
        ),
    ],
)
def test_results_show_as_html(ask, expected):
    html = ask()._repr_html_()
    assert [part for part in expected if part not in html] == []


def test_text_from_files_stays_text(tmp_path):
    (tmp_path / "<i>.csv").write_text(",<script>,$b$\n<u>,0,1\nh2,1,1\n")
    (tmp_path / "a.wb").write_text('claim one\n  show VCdim(table("<i>.csv")) = 1\n')
    html = workbench.check(tmp_path / "a.wb")._repr_html_()
    assert "<math" in html and "<svg" in html and "&lt;script&gt;" in html
    assert not any(tag in html for tag in ("<script", "<i>", "<u>"))


def test_text_alone_loads_no_sympy():
    code = (
        "import sys, workbench; workbench.prove; print({'sympy', 'numpy', 'matplotlib'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


def test_a_symbols_assumptions_are_honoured_and_shown():
    n = sp.Symbol("n", integer=True)
    result = workbench.prove(n**2 >= n)
    assert (result.verdict, result.statement) == ("proved", "assume n in Z; show n^2 >= n")
    assert workbench.prove(x**2 >= x, [x >= 1, p > 0]).verdict == "proved"
    values = workbench.to_sympy(workbench.prove(p**2 >= p).counterexample)
    assert 0 < values[p] < 1


def test_a_derivation_comes_back_in_the_callers_symbols():
    m, eps, delta = sp.Symbol("m", integer=True, positive=True), *sp.symbols("epsilon delta", positive=True)
    result = workbench.derive(
        sp.exp(-m * eps) <= delta, m, delta < 1, {eps: 0.1, "delta": sp.Rational(1, 20)}
    )
    formula = workbench.to_sympy(result)
    assert formula.lhs == m
    assert result.value == formula.rhs.subs({eps: sp.Rational(1, 10), delta: sp.Rational(1, 20)}) == 30


def test_classes_and_points():
    assert workbench.vcdim(sp.Lambda(x, (a <= x) & (x <= b))).upper == 2
    assert workbench.growth(sp.Lambda(x, a * x >= 1), 2).rows[1].lower == 3
    result = workbench.shatter(sp.Lambda(x, p * x >= 1), [sp.Rational(-1, 3), np.float32(0.1)])
    assert (result.points, result.count) == (("-1/3", "1/10"), 2)
    for points in (sp.Matrix([[0, 1], [2, 3]]), [sp.Point(0, 1), (Fraction(2), 3.0)]):
        assert workbench.shatter("discs", points).points == ("(0, 1)", "(2, 3)")


def test_a_result_says_what_sympy_made_of_the_formula():
    result = workbench.prove(x / x + x**2 >= 1, p / p > 0)
    assert (result.verdict, result.statement) == ("proved", "x^2 + 1 >= 1")
    told = "what SymPy handed over: `x^2 + 1 >= 1`, `True` for an assumption."
    assert told in result.notes[0] and escape(told) in result._repr_html_()
    as_typed = workbench.prove("x/x + x^2 >= 1")
    assert (as_typed.verdict, as_typed.notes) == ("error", ())


def test_classes_and_derivations_say_it_too():
    rays = sp.Lambda(x, x * x / x >= a)
    for result in (workbench.vcdim(rays), workbench.growth(rays, 1), workbench.shatter(rays, [0])):
        assert "handed over: `x >= a`." in result.notes[0]
    assert "handed over: `2*x >= 1`." in workbench.derive(2 * x * a / a >= 1, x).notes[0]


def test_nothing_cancels_on_the_way_in():
    quotient = sp.Mul(x, 1 / x, evaluate=False)
    assert workbench.prove(sp.Eq(quotient, 1, evaluate=False)).verdict == "error"
    assert Arguments().formula(x <= 0.1) == "x <= 0.1"


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        (p > 0, "evaluate=False"),
        (sp.tan(x) <= 1, "tan"),
        (x < sp.oo, "Infinity"),
        (sp.Symbol("e") > 2, "another name"),
        (sp.Symbol("x + 1") > x, "another name"),
        (sp.Symbol("p") >= p, "two different symbols"),
        (sp.Symbol("eps") >= sp.Symbol("epsilon"), "two different symbols"),
        (sp.Symbol("q", prime=True) > x, "prime"),
        (sp.Symbol("q", rational=True) > x, "rational"),
        (x & y, "truth values"),
    ],
)
def test_what_cannot_be_said_is_refused(formula, message):
    with pytest.raises(InputError, match=message):
        workbench.prove(formula)


def expression(rng, depth):
    if not depth:
        return rng.choice([x, y, sp.pi, sp.Integer(-2), sp.Rational(2, 3), sp.Float(-0.25), sp.Integer(3)])
    u, v, plain = expression(rng, depth - 1), expression(rng, rng.randrange(depth)), rng.random() < 0.5
    return rng.choice(
        [
            lambda: sp.Add(u, v, evaluate=plain),
            lambda: sp.Mul(u, v, evaluate=plain),
            lambda: u - v,
            lambda: u / (v**2 + 1) ** rng.choice([1, 2, sp.S.Half]),
            lambda: sp.exp(-sp.Abs(u, evaluate=False)) + sp.sin(v * y, evaluate=False),
            lambda: sp.log(u**2 + 1, 2),
        ]
    )()


def test_expressions_keep_their_values():
    rng, at = random.Random(0), {x: sp.Rational(7, 5), y: sp.Rational(-3, 7)}
    for _ in range(60):
        before = expression(rng, 3)
        after = Translator().to_sympy(read_number(Arguments().number(before)))
        assert float(after.subs(at)) == pytest.approx(float(before.subs(at))), before
