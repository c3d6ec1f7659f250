"""What the searches do to save time must agree with the slow way."""

from random import Random

import pytest
from flint import fmpq

from workbench.kernel.build import eq, ge, gt, le, lt
from workbench.kernel.smt import conclude
from workbench.kernel.sorts import REAL, function_type
from workbench.kernel.terms import Num, Var, op
from workbench.kernel.theorem import assume
from workbench.search.arithmetic.prover import seems_false
from workbench.search.arithmetic.quotients import Quotient, Ring
from workbench.search.arithmetic.relevance import linear_parts
from workbench.search.solver import conclude_after_precheck

x, y, z = Var("x"), Var("y"), Var("z")
g = Var("g", function_type(REAL, REAL))


def random_term(random, depth=2):
    if not depth:
        return random.choice([x, y, g(x), x * y, Num(0), Num(1), Num(-2)])
    left, right = random_term(random, depth - 1), random_term(random, depth - 1)
    return random.choice([left + right, left - right, -left, 2 * left, left * 0, left / 2, left])


def random_comparison(random):
    return random.choice([le, lt, eq])(random_term(random), random_term(random))


def test_the_precheck_changes_no_answer_and_remembers_no_premise():
    random, answers = Random(0), []
    for _ in range(150):
        goal, premises = random_comparison(random), [assume(random_comparison(random)) for _ in range(3)]
        answers.append(conclude(goal, premises) is not None)
        assert (conclude_after_precheck(goal, premises) is not None) == answers[-1]
    assert 20 < sum(answers) < 130


def test_terms_have_the_same_linear_parts_just_if_linear_arithmetic_equates_them():
    random, answers = Random(1), []
    for _ in range(300):
        left, right = random_term(random), random_term(random)
        answers.append(linear_parts(left) == linear_parts(right))
        assert (conclude(eq(left, right), ()) is not None) == answers[-1]
    assert any(answers)


def test_a_linear_polynomial_is_factored_as_flint_would():
    random, ring = Random(2), Ring()
    generators = [ring.atom(atom).top for atom in (x, y, z)]
    for _ in range(100):
        weights = [fmpq(random.randint(-6, 6), random.randint(1, 6)) for _ in range(4)]
        polynomial = sum(w * atom for w, atom in zip(weights, [*generators, 1], strict=True))
        constant, factors = Quotient.of(polynomial).factors
        found = fmpq(constant.numerator, constant.denominator), [(factor.top, k) for factor, k in factors]
        assert found == tuple(polynomial.factor())


@pytest.mark.parametrize(
    ("goal", "expected"),
    [(le(1 + x, 1), True), (ge(op("exp", x), 1), False), (gt(g(x), 0), False)],
)
def test_only_plain_arithmetic_seems_false(goal, expected):
    assert seems_false(goal, [assume(gt(x, 0))]) == expected
