"""The rule that multiplies out matrices, against an evaluator that shares no code with the kernel."""

from fractions import Fraction
from random import Random

import pytest

from tests.kernel.finite_worlds import World
from workbench.kernel.axioms.inverses import inverse_meaning
from workbench.kernel.build import TRUE, conjuncts, eq, forall, implies, integer_range, ne
from workbench.kernel.oracles import words
from workbench.kernel.oracles.matrices import matrix_algebra
from workbench.kernel.sorts import MATRIX, KernelError
from workbench.kernel.terms import Num, Var, lam, op
from workbench.language.model import matrices
from workbench.language.model.kinds import SEQUENCE
from workbench.search.methods.written_out import written_out

m, n, c, i, k = map(Var, "mncik")
A, B, C, u = Var("A", MATRIX), Var("B", MATRIX), Var("C", MATRIX), Var("u", SEQUENCE)


def matrix(rng, rows, columns, depth):
    """Any table may be read at any sizes, so letters are shared among them."""
    if not depth:
        square = [matrices.IDENTITY(rows)] + [op("inverse", n, A)] * (rows == n)
        column = matrices.COLUMN(u)
        return rng.choice(
            [A, B, C, matrices.OUTER(column, matrices.TRANSPOSED(column)), *square * (rows == columns)]
        )
    middle, part = rng.choice((m, n)), lambda a, b: matrix(rng, a, b, depth - 1)
    return rng.choice(
        [
            lambda: matrices.PRODUCT(middle, part(rows, middle), part(middle, columns)),
            lambda: matrices.PRODUCT(middle, part(rows, middle), part(middle, columns)),
            lambda: matrices.TRANSPOSED(part(columns, rows)),
            lambda: matrices.ARITHMETIC[rng.choice(("add", "sub"))](part(rows, columns), part(rows, columns)),
            lambda: matrices.ARITHMETIC["mul"](c, part(rows, columns)),
        ]
    )()


def is_true_at_random(seed, sizes=None):
    rng = Random(seed)
    size = rng.choice((m, n))
    subject = written_out(matrices.TRACE(size, matrix(rng, size, size, 2)))[0]
    equations = tuple(conjuncts(inverse_meaning(n, A).formula.args[1]))
    law = matrix_algebra((subject,), equations, 40, True).formula
    world = World(1, rng)
    world.values = {m: Fraction(rng.randint(1, 2)), n: Fraction(2), c: Fraction(3)}
    world.values |= dict(zip((m, n), map(Fraction, sizes), strict=True)) if sizes else {}
    for variable in (A, B, C):
        rows = [[Fraction(rng.randint(-3, 3)) for _ in range(2)] for _ in range(2)]
        rows[0] = [Fraction(1), Fraction(2)] if variable == A else rows[0]
        rows[1] = [Fraction(3), Fraction(-1)] if variable == A else rows[1]
        world.values[variable] = lambda i, rows=rows: lambda j: rows[int(i) - 1][int(j) - 1]
    world.values[u] = lambda i: i + 1
    assert world.value(law.args[0])
    return world.value(law.args[1])


def test_a_trace_equals_its_normal_form():
    assert [seed for seed in range(60) if not is_true_at_random(seed)] == []


@pytest.mark.parametrize("sizes", [(0, 2), (2, 0), (0, 0), (-1, 1), (1, 1), ("3/2", "5/2"), (2, "1/2")])
def test_it_holds_at_sizes_that_are_empty_or_not_whole(sizes):
    assert [seed for seed in range(30) if not is_true_at_random(seed, sizes)] == []


def test_a_divisor_that_is_zero_is_refused():
    with pytest.raises(KernelError, match="a divisor is 0"):
        matrix_algebra((1 / (c - c),), (), 0, True)


def test_a_planted_wrong_sign_is_found(monkeypatch):
    monkeypatch.setattr(words, "MINUS_ONE", words.ONE)
    assert not all(map(is_true_at_random, range(60)))


def coefficients(left, right, *equations, may_divide=False):
    """The guards of the law, and what it needs of the coefficients."""
    goal, *given = (written_out(matrices.SAME(n, n, *sides))[0] for sides in ((left, right), *equations))
    guards, law = matrix_algebra((goal,), tuple(given), 40, may_divide).formula.args
    return [one for one in conjuncts(guards) if one not in given], law.args[0]


def test_a_division_by_a_coefficient_is_guarded():
    product = matrices.PRODUCT(n, A, B)
    given = matrices.ARITHMETIC["mul"](c, product), matrices.ZERO
    assert coefficients(product, matrices.ZERO, given) == ([], eq(1, 0))
    assert coefficients(product, matrices.ZERO, given, may_divide=True) == ([ne(c, 0)], TRUE)


def test_products_over_other_ranges_differ():
    assert coefficients(matrices.PRODUCT(n, A, B), matrices.PRODUCT(m, A, B))[1] != TRUE
    assert coefficients(matrices.PRODUCT(m, matrices.IDENTITY(m), B), B)[1] != TRUE


def test_a_sum_up_to_an_index_is_no_product():
    places = integer_range(1, n)
    part, whole = (op("sum", over, lam(k, A(i, k) * u(k))) for over in (integer_range(1, i), places))
    law = matrix_algebra((forall(i, implies(places(i), eq(part, whole))),), (), 0, False)
    assert law.formula.args[1].args[0] != TRUE


@pytest.mark.parametrize("formula", [eq(c, 0), forall(i, eq(u(i), 0)), TRUE])
def test_only_equations_over_ranges_are_taken(formula):
    with pytest.raises(KernelError):
        matrix_algebra((Num(1),), (formula,), 1, False)
