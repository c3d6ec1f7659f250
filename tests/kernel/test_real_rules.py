"""Each fact about real numbers, held against Arb at ordinary and boundary values."""

from fractions import Fraction
from itertools import product
from random import Random

import pytest
from flint import arb, ctx

from workbench.kernel.arithmetic import Undecided
from workbench.kernel.axioms import real
from workbench.kernel.axioms.field import field_identity
from workbench.kernel.build import TRUE, conj, eq, ge, gt, implies, lt, ne
from workbench.kernel.evaluate import Evaluator
from workbench.kernel.registry import RULES
from workbench.kernel.sorts import KernelError
from workbench.kernel.terms import Num, Op, Var, op, replace
from workbench.kernel.worlds import World

TINY, HUGE = Fraction(1, 10**30), 10**30
FEW = [Num(v) for v in (0, 1, -1, 2, -3, Fraction(1, 2), Fraction(-5, 2))]
VALUES = FEW + [Num(v) for v in (-2, 7, Fraction(7, 3), TINY, -TINY, 1 + TINY, 1 - TINY, HUGE, -HUGE)]
x, y, z = Var("x"), Var("y"), Var("z")


def stands(formula, evaluator):
    """Whether the formula is true as far as Arb can tell. What stands behind true guards must be defined."""
    match formula:
        case Op("implies", (guard, consequence)):
            return not evaluator.value(guard) or stands(consequence, evaluator)
        case Op("and", parts):
            return all(stands(part, evaluator) for part in parts)
        case Op("eq" | "le" | "ge", (left, right)) if left.type == x.type:
            a, b = evaluator.value(left), evaluator.value(right)
            if isinstance(a, arb) or isinstance(b, arb):
                return arb(a).overlaps(arb(b)) or evaluator.value(formula)
        case Op("eq", (Op("lt" | "gt") as plain, Op(_, (a, b)))) if a == b:
            return not evaluator.value(plain)
    return evaluator.value(formula)


def holds(formula):
    with ctx.workprec(512):
        try:
            return stands(formula, Evaluator(World()))
        except Undecided:
            return False


def applied(names, arity):
    return [(op(name, *args),) for name in names for args in product(VALUES, repeat=arity)]


SINGLES, PAIRS = list(product(VALUES)), list(product(VALUES, repeat=2))
POWERS = [(base, k) for base in VALUES[:12] for k in (-2, 0, 1, 3)]
ARGUMENTS = {
    real.euler_number: [()],
    real.exp_positive: SINGLES,
    real.log_of_exp: SINGLES,
    real.exp_of_log: SINGLES,
    real.log_increasing: PAIRS,
    real.log_tangent: PAIRS,
    real.log_of_product: [((),)] + [(tuple(Random(i).sample(POWERS, 1 + i % 3)),) for i in range(400)],
    real.change_of_base: applied(["log2", "log10"], 1),
    real.power_of_positive: PAIRS,
    real.power_at_zero: PAIRS,
    real.power_of_negative: PAIRS,
    real.power_of_sum: list(product(VALUES, FEW, FEW)),
    real.power_increasing: list(product(VALUES, VALUES, FEW)),
    real.square_root: SINGLES,
    real.half_power: SINGLES,
    real.rounding: applied(["floor", "ceil"], 1),
    real.integer_gap: PAIRS,
    real.integer_closure: [
        *applied(["add", "sub", "mul", "min", "max"], 2),
        *applied(["neg", "abs"], 1),
        *((base**exponent,) for base in VALUES for exponent in FEW),
    ],
}


def test_every_rule_is_tested():
    assert {rule for rule in RULES.values() if rule.__module__ == real.__name__} == set(ARGUMENTS)


@pytest.mark.parametrize("rule", ARGUMENTS, ids=lambda rule: rule.__name__)
def test_rule_holds(rule):
    for arguments in ARGUMENTS[rule]:
        theorem = rule(*arguments)
        assert not theorem.hypotheses
        assert holds(theorem.formula), arguments


@pytest.mark.parametrize(
    "wrong",
    [
        implies(ge(x, 0), eq(op("exp", op("log", x)), x)),
        implies(ge(x, 0), eq(x**y, op("exp", y * op("log", x)))),
        implies(eq(x, 0), eq(x**y, 0)),
        implies(gt(x, 0), lt(op("log", x), x - 1)),
        eq(op("sqrt", x**2), x),
    ],
)
def test_the_values_expose_a_wrong_rule(wrong):
    assert not all(holds(replace(wrong, {x: a, y: b})) for a, b in PAIRS)


@pytest.mark.parametrize(
    ("rule", "term"),
    [(real.change_of_base, op("log", x)), (real.rounding, op("abs", x)), (real.integer_closure, x / y)],
)
def test_rules_refuse_other_operations(rule, term):
    with pytest.raises(KernelError):
        rule(term)


def test_a_field_identity_is_guarded_by_every_divisor():
    assert field_identity(x / x, Num(1), (x,)).formula == implies(ne(x, 0), eq(x / x, 1))
    assert field_identity(x, 1 / x**-1, (x,)).formula.args[0] == conj(ne(x**-1, 0), ne(x, 0))
    assert field_identity(0 * (1 / y), Num(0), (y,)).formula.args[0] == ne(y, 0)
    assert field_identity(x**0, Num(1), (x,)).formula.args[0] == TRUE


def test_an_equation_that_is_used_becomes_a_guard():
    theorem = field_identity(z + z, 2 * x, (x,), ((z, x), (y, x)))
    assert theorem.formula == implies(eq(z, x), eq(z + z, 2 * x))


@pytest.mark.parametrize(
    ("left", "right", "equations"),
    [
        ((x + y) ** 2, x**2 + y**2, ()),
        ((x**2) ** Fraction(1, 2), x, ()),
        (op("exp", x), op("exp", y), ()),
        (z, x, ((z, z + 1),)),
    ],
)
def test_field_identity_refuses(left, right, equations):
    with pytest.raises(KernelError):
        field_identity(left, right, (x, y), equations)


def random_term(random, depth):
    if not depth:
        return random.choice([x, x, y, Num(0), Num(1), Num(-1)])
    name = random.choice(["add", "sub", "mul", "div", "pow", "neg"])
    first = random_term(random, depth - 1)
    if name in ("neg", "pow"):
        return -first if name == "neg" else first ** random.randint(-2, 2)
    return op(name, first, random_term(random, depth - 1))


def test_accepted_field_identities_hold_wherever_their_guards_do():
    random, confirmed = Random(0), 0
    for _ in range(1500):
        left, right = random_term(random, 2), random_term(random, random.randint(0, 2))
        try:
            guard, equation = field_identity(left, right, (x, y)).formula.args
        except KernelError:
            continue
        for a, b in product(FEW[:4], repeat=2):
            if holds(replace(guard, {x: a, y: b})):
                assert holds(replace(equation, {x: a, y: b}))
                confirmed += 1
    assert confirmed > 300
