"""Each row of the operator table, held against the kernel's row of the same name."""

from fractions import Fraction
from itertools import product

import numpy as np
import pytest
import sympy
from flint import arb, fmpq

from workbench.exchange.expressions import Translator
from workbench.kernel.build import COMPARISONS
from workbench.kernel.functions import FUNCTIONS, calculate
from workbench.kernel.terms import Num, Var, op
from workbench.language.elaboration.standalone import read_formula, read_number
from workbench.language.operators import CONVERSE, OPERATORS, OPPOSITE, SIGNS_OF, UNARY_OPERATORS
from workbench.language.printing.latex_printing import to_latex
from workbench.language.printing.plain_text import to_text
from workbench.search.approximation import float_value
from workbench.search.arithmetic.sample_points import constant_value, estimate
from workbench.search.counterexamples.estimates import Estimator

x, y = Var("x"), Var("y")
ON_NUMBERS = [name for name in OPERATORS if name in FUNCTIONS and name not in COMPARISONS]


def test_every_function_of_the_kernel_has_a_row():
    assert FUNCTIONS.keys() - OPERATORS.keys() == {"pi", "e", "int"}


@pytest.mark.parametrize("name", ON_NUMBERS)
def test_what_is_printed_reads_back(name):
    term = 2 * op(name, *(x + 1, y)[: FUNCTIONS[name].arity])
    assert read_number(to_text(term)) == term
    assert read_number(f"${to_latex(term)}$") == term


@pytest.mark.parametrize("name", [name for name in ON_NUMBERS if name != "binom"])
def test_every_approximation_is_near_the_exact_value(name):
    values = (Fraction(7, 4), Fraction(3, 8))[: FUNCTIONS[name].arity]
    exact = float(arb(calculate(name, *(fmpq(v.numerator, v.denominator) for v in values))))
    closed, term = op(name, *values), op(name, *(x, y)[: len(values)])
    point = {x: 1.75, y: 0.375}
    found = [
        estimate(term, point),
        float_value(term, {variable: np.array([value]) for variable, value in point.items()})[0],
        float(Estimator(1).number(closed)()),
        float(Translator().to_sympy(closed)),
    ]
    assert found == pytest.approx([exact] * 4)


@pytest.mark.parametrize("name", [name for name, row in UNARY_OPERATORS.items() if row.sympy])
def test_a_sympy_twin_reads_back(name):
    assert Translator().read(getattr(sympy, OPERATORS[name].sympy)(sympy.Symbol("x"))) == op(name, x)


@pytest.mark.parametrize(("name", "sign"), list(product(COMPARISONS, (-1, 0, 1))))
def test_the_relations_between_comparisons(name, sign):
    truth = constant_value(op(name, Num(sign), 0))
    assert truth == (sign in SIGNS_OF[name]) == constant_value(op(CONVERSE[name], 0, Num(sign)))
    assert truth != constant_value(op(OPPOSITE[name], Num(sign), 0))


@pytest.mark.parametrize("name", COMPARISONS)
def test_every_spelling_of_a_comparison_is_read(name):
    for spelling in OPERATORS[name].spellings.split():
        assert read_formula(f"$x {spelling} y$" if spelling[0] == "\\" else f"x {spelling} y") == op(
            name, x, y
        )
