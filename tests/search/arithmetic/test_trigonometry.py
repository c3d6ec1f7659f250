"""The circular and the hyperbolic functions, from their axioms to verdicts."""

from fractions import Fraction
from itertools import product

import pytest
import sympy

import workbench
from workbench.faults import InputError
from workbench.kernel.axiom import Axiom
from workbench.kernel.axioms import trigonometry
from workbench.kernel.terms import Num, Var, op, replace
from workbench.kernel.theorem import assume
from workbench.language.elaboration.standalone import read_claim, read_number
from workbench.search.arithmetic.prover import prove
from workbench.search.arithmetic.sample_points import constant_value

AXIOMS = [member for member in vars(trigonometry).values() if isinstance(member, Axiom)]
VALUES = [Num(0), Num(1), Num(Fraction(-7, 3)), Num(12), op("pi"), -op("pi") / 2]


@pytest.mark.parametrize("axiom", AXIOMS, ids=lambda axiom: axiom.__name__)
def test_both_sides_of_an_axiom_agree(axiom):
    for (_, equation), a, b in product(axiom.cases, VALUES, VALUES):
        left, right = replace(equation, {Var("a"): a, Var("b"): b}).args
        assert constant_value(op("lt", op("abs", left - right), Fraction(1, 10**25))) is True


def is_proved(line):
    assumptions, _, conclusion = line.rpartition("|-")
    statement = read_claim(conclusion.strip(), assumptions.strip()).statement
    theorem = prove(statement.conclusion, [assume(part) for part in statement.assumptions])
    return theorem is not None and statement.is_shown_by(theorem)


@pytest.mark.parametrize(
    "line",
    [
        "cosh(x) >= 1",
        "cosh(x) <= exp(x^2/2)",
        "|tanh(x)| < 1",
        "x >= 0 |- sinh(x) >= x",
        "x < y |- tanh(x) < tanh(y)",
        "cosh(x)^2 - sinh(x)^2 = 1",
        "cosh(x) = (exp(x) + exp(-x))/2",
        "|cos(x)| <= 1",
        "sin(x)^2 + cos(x)^2 = 1",
        "cos(0) = 1",
        "sin(pi) = 0",
        "cos(-x) = cos(x)",
        "sin(2*x) = 2*sin(x)*cos(x)",
        "cos(x - y) = cos(y - x)",
        "cos(x) >= 1 - x^2/2",
        "cos > 0; tanh = 2 |- cos*tanh > cos",
    ],
)
def test_ordinary_facts_are_proved(line):
    assert is_proved(line)


@pytest.mark.parametrize("text", ["cosh(x) > 1", "sinh(x) >= x", "tanh(x) < 0.999", "cos(x) > -1/2"])
def test_false_neighbours_are_refuted(text):
    assert not is_proved(text)
    assert workbench.prove(text).verdict == "refuted"


def test_sympy_expressions_are_taken():
    x = sympy.Symbol("x")
    assert workbench.prove(sympy.cosh(x) >= sympy.tanh(x)).verdict == "proved"


@pytest.mark.parametrize("text", ["cosh x", r"$\cosh x$", r"${\cosh(x)}$", r"$\operatorname{cosh}(x)$"])
def test_the_ways_to_write_an_application(text):
    assert read_number(text) == op("cosh", Var("x"))


@pytest.mark.parametrize("assumed", ["cos > 0", "cos in R -> R"])
def test_a_name_of_ones_own_is_not_taken_for_the_function(assumed):
    with pytest.raises(InputError, match="two readings"):
        read_claim("cos(0) = 1", assumed)
