"""Derivatives, intervals and binomial coefficients, held against Arb, and what the rules must refuse."""

from fractions import Fraction
from itertools import product
from random import Random

import pytest
from flint import arb, ctx, fmpq

from workbench.kernel.arithmetic import Undecided
from workbench.kernel.axioms import binomials
from workbench.kernel.axioms.calculus import derivative_sign, differentiate, subdivision
from workbench.kernel.build import conj, eq, ge, gt, integer_range, le, lt
from workbench.kernel.evaluate import Evaluator, decide
from workbench.kernel.sorts import REAL, KernelError, function_type
from workbench.kernel.terms import Num, Var, lam, op
from workbench.kernel.worlds import World

x, y = Var("x"), Var("y")
STEP = fmpq(1, 2**80)


def random_term(random, depth):
    if not depth or random.random() < 0.15:
        return random.choice([x, x, x, Num(random.choice([0, 1, 2, 3, -1, -2, Fraction(1, 2)]))])
    if random.random() < 0.4:
        return op(
            random.choice(["exp", "log", "log2", "log10", "sqrt", "neg"]), random_term(random, depth - 1)
        )
    name = random.choice(["add", "sub", "mul", "div", "pow"])
    return op(name, random_term(random, depth - 1), random_term(random, depth - 1))


def at(term, point):
    try:
        return Evaluator(World({x: point})).value(term)
    except Undecided:
        return None


def test_where_the_guards_hold_the_derivative_is_the_difference_quotient():
    random, compared = Random(0), 0
    with ctx.workprec(400):
        for _ in range(600):
            term = random_term(random, 3)
            slope, smooth, _ = differentiate(term, x)
            for point in (fmpq(0), fmpq(1), fmpq(-1), fmpq(2, 3), fmpq(-3, 2)):
                if at(conj(*smooth), point) is True and (value := at(term, point)) is not None:
                    for step in (STEP, -STEP):
                        quotient = (arb(at(term, point + step)) - arb(value)) / step
                        assert abs(quotient - at(slope, point)) < (1 + abs(quotient)) * 1e-12, (term, point)
                    compared += 1
    assert compared > 1000


@pytest.mark.parametrize("name", ["sin", "cos", "sinh", "cosh", "tanh"])
def test_a_smooth_function_has_its_derivative_everywhere(name):
    term = op(name, 3 * x - x**2)
    slope, *guards = differentiate(term, x)
    assert guards == [(), ()]
    with ctx.workprec(400):
        for point in (fmpq(0), fmpq(1), fmpq(-2, 3), fmpq(7, 2)):
            quotient = (arb(at(term, point + STEP)) - arb(at(term, point))) / STEP
            assert abs(quotient - at(slope, point)) < 1e-12


def test_where_its_guards_hold_on_a_grid_the_function_rises():
    random, applied = Random(1), 0
    for _ in range(500):
        low, strict = random.choice([-2, -1, 0, 1]), random.random() < 0.5
        law = derivative_sign(lam(x, random_term(random, 2)), Num(low), Num(low + 2), strict).formula
        guards = [guard.children[0](x) for guard in law.children[0].children[1:]]
        if all(at(conj(*guards), low + fmpq(i, 8)) is True for i in range(17)):
            assert at(law.children[1], fmpq(0)) is not False, law
            applied += 1
    assert applied > 80


@pytest.mark.parametrize(
    ("body", "low", "high", "guard"),
    [
        (-1 / x, -1, 1, 2),
        (-1 / x, 0, 1, 1),
        (-(x**-1), -1, 0, 1),
        (op("log", x), 0, 1, 1),
        (op("sqrt", x**2), -1, 1, 2),
        (-(Num(0) ** x), 0, 1, 1),
        (x**x, 0, 1, 1),
        (x / 0, 0, 1, 1),
    ],
)
def test_a_pole_a_jump_or_a_corner_at_zero_breaks_a_guard(body, low, high, guard):
    guards = derivative_sign(lam(x, body), Num(low), Num(high), False).formula.children[0].children
    assert decide(guards[guard].children[0](0), World()) is False


@pytest.mark.parametrize(
    "term",
    [
        *(op(name, x) for name in ("abs", "ceil", "floor")),
        *(op(name, x, 1) for name in ("min", "max", "binom")),
        op("ite", gt(x, 0), 1, 0),
        Var("f", function_type(REAL, REAL))(x),
        op("sum", integer_range(0, x), lam(y, y)),
    ],
)
def test_what_may_have_no_derivative_is_refused(term):
    with pytest.raises(KernelError):
        derivative_sign(lam(x, op("exp", 1 + term)), Num(0), Num(1), False)


def test_the_ends_are_not_confused_with_the_variable():
    law = derivative_sign(lam(x, x * y), x, x + 1, False).formula
    assert law.children[1] == le(x * y, (x + 1) * y)
    assert law.children[0].children[2].children[0](5).children[0] == conj(lt(x, 5), lt(5, x + 1))


def test_subdivision_shows_what_has_room_to_spare():
    cuts, formula = tuple(Fraction(i, 16) for i in range(33)), gt(op("exp", x), 2 * x)
    assert subdivision(formula, x, cuts).formula.children == (conj(le(0, x), le(x, 2)), formula)


@pytest.mark.parametrize(
    ("formula", "cuts"),
    [
        (gt(x * x, 0), (-1, 1)),
        (gt(x * x, 0), (-1, 0, 1)),
        (ge(1 / x**2, 0), (-1, 1)),
        (eq(op("floor", x), x), (0, 1, 2)),
        (op("int", x), (0, 1)),
        (gt(x + y, 0), (1, 2)),
        (gt(x, 5), (1,)),
    ],
)
def test_subdivision_refuses_what_fails_somewhere(formula, cuts):
    with pytest.raises(KernelError):
        subdivision(formula, x, tuple(map(Fraction, cuts)))


def test_binomial_rules_hold_at_all_small_values():
    values = [Num(v) for v in (-1, Fraction(1, 2), *range(7))]
    laws = (binomials.binomial_range, binomials.binomial_symmetry, binomials.pascal)
    instances = [law(n, k) for law in laws for n, k in product(values, values)]
    instances += [binomials.binomial_product(n, k) for n, k in product(values, values[2:])]
    assert all(decide(instance.formula, World()) is True for instance in instances)


def test_a_written_sum_has_the_value_of_the_sum():
    for low, high in product(range(-2, 4), repeat=2):
        total = op("sum", integer_range(low, high), lam(x, x**3 + 1))
        assert decide(binomials.written_sum(total).formula, World()) is True


@pytest.mark.parametrize("limit", [y, Num(Fraction(5, 2)), Num(10**9)])
def test_only_a_short_run_of_figures_is_written_out(limit):
    with pytest.raises(KernelError):
        binomials.written_sum(op("sum", integer_range(0, limit), lam(x, x)))
    with pytest.raises(KernelError):
        binomials.binomial_product(x, limit)
