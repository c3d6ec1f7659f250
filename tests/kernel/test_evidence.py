"""The kernel's checkers accept true evidence and refuse forged evidence."""

from fractions import Fraction as F

import pytest

from workbench.kernel.build import ge, gt, le, listed_set, negate
from workbench.kernel.oracles import linear, tables
from workbench.kernel.oracles import waves as sine
from workbench.kernel.oracles import witnesses as counting
from workbench.kernel.oracles.classes import FormulaClass, TableClass, class_data, set_term
from workbench.kernel.oracles.witnesses import Pattern, Root, at_most
from workbench.kernel.sorts import REAL, KernelError, set_type
from workbench.kernel.terms import Lit, Var, op
from workbench.language.elaboration.standalone import read_class

SQUARE = [(0, 0), (1, 0), (1, 1), (0, 1)]
ROOT_TWO = Root((F(-2), F(0), F(1)), F(1), F(2))


def terms(given):
    return given.family, given.members


def count(given):
    return op("labelings", *terms(given))


def test_witnesses_are_counted_once(sample):
    given = sample("thresholds", [1, 2])
    witnesses = ((0b11, (F(1),)), (0b11, (F(0),)), (0b10, (F(2),)))
    assert counting.witnessed_labelings(*terms(given), witnesses).formula == ge(count(given), 2)


def test_an_irrational_witness(sample):
    given = sample("(x) -> x >= a where a^2 = 2", [1, 2])
    theorem = counting.witnessed_labelings(*terms(given), ((0b10, (ROOT_TWO,)), (0b110, (ROOT_TWO,))))
    assert theorem.formula == ge(count(given), 1)


@pytest.mark.parametrize(
    ("text", "labeling", "value"),
    [
        ("thresholds", 0b01, F(3, 2)),
        ("thresholds", 0b10, F(1)),
        ("(x) -> x >= a where a > 5", 0b11, F(0)),
        ("(x) -> x >= 1/a", 0b11, F(0)),
        ("(x) -> x >= a where a^2 = 2", 0b11, ROOT_TWO),
        ("(x) -> x >= a where a^2 = -1", 0b11, Root((F(1), F(0), F(1)), F(-2), F(2))),
        ("(x) -> x >= a where a^2 = 2", 0b01, ROOT_TWO._replace(low=F(2), high=F(1))),
        ("(x) -> x >= a", 0b11, Root((F(0),), F(0), F(5))),
    ],
)
def test_forged_witnesses(sample, text, labeling, value):
    with pytest.raises(KernelError):
        counting.witnessed_labelings(*terms(sample(text, [1, 2])), ((labeling, (value,)),))


def test_only_impossible_patterns_are_ruled_out(sample):
    given = sample("intervals", [1, 2, 3, 4])
    gap = Pattern(0b0111, 0b0101)
    theorem = counting.unsatisfiable_labelings(*terms(given), (gap, gap), "linear")
    assert theorem.formula == le(count(given), 14)
    for possible in (Pattern(0b0101, 0b0101), Pattern(0, 0), Pattern(0b10000, 0)):
        with pytest.raises(KernelError):
            counting.unsatisfiable_labelings(*terms(given), (gap, possible), "linear")


@pytest.mark.parametrize("text", ["(x) -> (a - x)^2 <= a*b", "(x) -> x*a^2 > a^3", "(x) -> a*b*x > a*a"])
def test_multiplying_out_keeps_different_products_apart(sample, text):
    with pytest.raises(KernelError):
        counting.unsatisfiable_labelings(*terms(sample(text, [1, 2])), (Pattern(0b11, 0b10),), "real")


def test_few_members_needs_every_value():
    family = read_class("(x) -> x >= k where k in {1, 2, 3, 4}")
    assert counting.few_members(family, ((F(1), F(2), F(3), F(4)),)).formula == at_most(family, 2)
    for forged in (family, read_class("thresholds")):
        with pytest.raises(KernelError):
            counting.few_members(forged, ((F(1), F(2), F(3)),))


@pytest.mark.parametrize(
    ("text", "points"),
    [
        ("halfspaces(2)", SQUARE),
        ("linear(2)", [(0, 0)]),
        ("thresholds", [1, 2]),
        ("(x) -> a*x >= 0 where a > 0", [1]),
        ("(x) -> a^2*x >= 0", [1]),
        ("(x) -> abs(a)*x >= 0", [1]),
        ("(x) -> a*x >= 0 and a >= 0", [1]),
        ("(x) -> a*x >= 0 where x > 5", [1]),
        ("(x) -> a*(1/x) >= 0", [0]),
        ("parities(1)", [1]),
    ],
)
def test_full_rank_refuses(sample, text, points):
    with pytest.raises(KernelError):
        linear.full_rank(*terms(sample(text, points)))


def test_a_true_dependence(sample):
    given = sample("halfspaces(2)", SQUARE)
    theorem = linear.linear_dependence(*terms(given), 0b0101, (F(1), F(-1), F(1), F(-1)))
    assert theorem.formula == negate(op("shatters", *terms(given)))


@pytest.mark.parametrize(
    ("text", "points", "labeling", "weights"),
    [
        ("halfspaces(2)", SQUARE, 0b0101, (1, -1, 1, -2)),
        ("halfspaces(2)", SQUARE, 0b0011, (1, -1, 1, -1)),
        ("halfspaces(2)", SQUARE, 0b0101, (0, 0, 0, 0)),
        ("linear(1)", [1, -1], 0b11, (1, 1)),
        ("(x) -> w*x > 0", [1, -1], 0b00, (-1, -1)),
        ("thresholds", [1, 2], 0b10, (-1, 1)),
    ],
)
def test_forged_dependences(sample, text, points, labeling, weights):
    with pytest.raises(KernelError):
        linear.linear_dependence(*terms(sample(text, points)), labeling, tuple(map(F, weights)))


@pytest.mark.parametrize("text", ["sine", "intervals", "(x) -> abs(x - a) <= 1", "(x) -> x^a >= 2"])
def test_the_rank_bound_needs_a_sum_of_products(text):
    with pytest.raises(KernelError):
        linear.dimension_bound(read_class(text))


@pytest.mark.parametrize(
    "text",
    [
        "(x) -> sin(w*x) >= 1/2",
        "(x) -> sin(w*x + 1) >= 0",
        "(x) -> sin(w*x + b) >= 0",
        "(x) -> sin(w*x)^2 > 0",
        "(x) -> w*sin(w*x) > 0",
        "(x) -> sin(abs(w)*x) > 0",
        "(x) -> sin(w*(x + pi)) > 0",
        "(x) -> sin(w*sqrt(x)) > 0",
        "(x) -> sin(w*x) >= 0 where 0 < w < 1",
        "(x) -> sin(w*x) >= 0 where w in N",
    ],
)
def test_the_sweep_refuses_other_classes(sample, text):
    with pytest.raises(KernelError):
        sine.period_sweep(*terms(sample(text, [1, 2])))


def test_frequencies_count_only_what_they_give(sample):
    given = sample("sine", [1, 2])
    theorem = sine.witnessed_frequencies(*terms(given), (F(0), F(1), F(1, 4), F(3, 4)))
    assert theorem.formula == ge(count(given), 2)


@pytest.mark.parametrize("dimension", [-2, -1, 0, 2])
def test_a_table_refuses_too_low_a_bound(dimension):
    with pytest.raises(KernelError):
        [tables.table_search(read_class("conjunctions(3)"), dimension + 1, first) for first in (0, 1)]


def test_points_must_be_rational_and_in_the_domain():
    family = read_class("(x) -> x >= a where x > 0")
    wrong = [set_term(family, [point]) for point in ((F(0),), (F(1), F(1)))]
    wrong += [listed_set(REAL, [member]) for member in (Var("y"), op("pi"))]
    for members in wrong:
        with pytest.raises(KernelError):
            counting.shattering(family, members)


def test_malformed_class_data():
    x, a, one = Var("x"), Var("a"), (F(1),)
    for make in (
        lambda: FormulaClass("", (x,), ge(x, a), conditions=(gt(x, 0),)),
        lambda: FormulaClass("", (x,), ge(x, a), domain=(gt(a, 0),)),
        lambda: FormulaClass("", (x, x), ge(x, a)),
        lambda: TableClass("", (one, one), (0, 1), 1),
        lambda: TableClass("", (one,), (0b10,), 1),
        lambda: TableClass("", (one,), (0,), 0),
    ):
        with pytest.raises(KernelError):
            make()
    assert class_data(Lit(class_data(read_class("linear(2)")), set_type(set_type(REAL)))) is None
