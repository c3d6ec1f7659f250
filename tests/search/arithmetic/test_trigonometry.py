"""The circular and the hyperbolic functions, from their spellings to verdicts."""

import pytest
import sympy

import workbench
from workbench.faults import InputError
from workbench.kernel.terms import Var, op
from workbench.kernel.theorem import assume
from workbench.language.elaboration.standalone import read_claim, read_number
from workbench.search.arithmetic.prover import prove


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
