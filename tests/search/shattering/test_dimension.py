"""The VC dimension of classes written as formulas, over their whole domains."""

import re
from fractions import Fraction
from itertools import combinations, product
from random import Random

import pytest

from workbench.faults import InputError
from workbench.kernel.build import FALSE, TRUE, ge
from workbench.kernel.evaluate import decide
from workbench.kernel.oracles.classes import FormulaClass, class_term, world_of
from workbench.kernel.oracles.comparisons import few_sign_patterns, scaled_dimension_bound
from workbench.kernel.oracles.symbolic import embedding, never_all_labelings, restatement, singled_out
from workbench.kernel.oracles.witnesses import at_most, labeler
from workbench.kernel.sorts import KernelError
from workbench.kernel.terms import Var
from workbench.language.elaboration.standalone import read_class, read_formula
from workbench.search.arithmetic.prover import prove
from workbench.search.facts import introduce
from workbench.search.shattering import extreme_points, ranks
from workbench.search.shattering.dimension_methods import find_bounds
from workbench.search.shattering.findings import Bounds, family_of
from workbench.search.shattering.rewriting import additive_form
from workbench.search.shattering.validity import is_defined

X, A, B = Var("x"), Var("a"), Var("b")
KNOWN = {
    "(x) -> s*(x - a)*(x - b) >= 0 where s in {-1, 1}": 3,
    "interval_unions(3)": 6,
    "(x, y, z) -> a <= x <= a + s and b <= y <= b + s and c <= z <= c + s": 5,
    "boxes(6)": 12,
    "(x, y) -> a <= x <= b and c <= y <= d and p <= x + y <= q and r <= x - y <= s": 8,
    "(x, y, z) -> x > a or y > b or z > c": 3,
    "(x, y) -> max(0, a*x + b*y + c) > 0": 3,
    "(x, y) -> max(a*x + b*y + c, p*x + q*y + r) >= 0": 5,
    "(x, y) -> 1/(1 + exp(-(a*x + b*y + c))) >= t where 0 < t < 1": 3,
    "(x, y) -> exp(-((x - a)^2 + (y - b)^2)) >= t where t > 0": 3,
    "(x) -> x >= a where a <= pi": 1,
    "(x) -> a <= x <= b where 0 <= a <= sqrt(2)": 2,
    "stumps(3)": 4,
    "coordinates(32)": 5,
    "(x) -> a <= x <= a + 1 or x >= a + 2": 3,
    "(x, y) -> abs(x - a) + abs(y - b) <= r": 3,
    "(x, y) -> (x-a)^2/p^2 + (y-b)^2/q^2 <= 1 where p > 0; q > 0": 4,
    "(x, y) -> a*x + b*y >= 0 where a > 0; b > 0": 1,
    "(x, y) -> a*x + b*y >= 0 where a >= 0; b >= 0": 2,
    "(x, y) -> a^2 <= x^2 + y^2 <= b^2": 2,
    "(x, y) -> (x-a)^2 + (y-b)^2 <= 1/1000000": 3,
    "(x, y) -> sqrt((x-a)^2 + (y-b)^2) <= r": 3,
    "(x) -> a*x^2 + b*x + c = 0": 3,
    "(x) -> a*x^2 + b*x + c = 0 where a != 0": 2,
    "(x) -> a^2*x + b^2 >= 0": 1,
    "(x) -> (x-a)^2 <= r^2 or (x-b)^2 <= s^2": 4,
    "(x) -> abs(a*x + b) <= 1": 2,
    "(x) -> a <= exp(x) <= b": 2,
    "(x) -> a <= x <= b or c <= x <= d where x in {1, 2, 3}": 3,
    "(x) -> x >= a*b where a^2 = 2": 1,
}


def bounds(text):
    known = Bounds()
    list(find_bounds(read_class(text), known))
    return known.lower.value, known.upper.value


@pytest.mark.parametrize(("text", "dimension"), KNOWN.items())
@pytest.mark.slow
def test_textbook_classes(text, dimension):
    assert bounds(text) == (dimension, dimension)


@pytest.mark.parametrize(
    ("atoms", "joint", "dimension"),
    [
        (["x - a", "a + r - x", "y - b", "b + r - y"], " and ", 3),
        (["a^2 - x^2 - y^2", "x^2 + y^2 - b^2"], " or ", 2),
        (["r - abs(x + y - a)", "x + y - b"], " or ", 3),
    ],
)
@pytest.mark.parametrize("seed", range(3))
def test_renaming_reordering_and_rescaling_change_nothing(atoms, joint, dimension, seed):
    random = Random(seed)
    forms = ["{k}*({t}) >= 0", "0 >= -({t})/{k}", "not ({t} + {k} < {k})"]
    parts = [f"({random.choice(forms).format(t=t, k=random.randint(2, 9))})" for t in atoms]
    random.shuffle(parts)
    text = f"({', '.join(random.sample('xy', 2))}) -> {joint.join(parts)}"
    names = dict(zip("xyabr", random.sample("uvwpqt", 5), strict=True))
    assert bounds(re.sub(r"\b[xyabr]\b", lambda name: names[name[0]], text)) == (dimension, dimension)


@pytest.mark.parametrize("seed", range(12))
def test_finite_classes_agree_with_brute_force(seed):
    random = Random(seed)
    terms = ["a*x - b", "abs(x - a) - b", "(x - a)*(x - b)", "max(x, a) - b", "x + a", "x^2 - a - b"]
    atoms = [f"{t} {random.choice(['>=', '<', '=', '!='])} 0" for t in random.sample(terms, 2)]
    text = f"(x) -> {random.choice([' and ', ' or ']).join(atoms)} where x in -1..2; a in -1..2; b in 0..2"
    data = family_of(read_class(text))
    ranges = {A: range(-1, 3), B: range(3)}
    members = list(product(*(map(Fraction, ranges[name]) for name in data.parameters)))
    domain = [(Fraction(x),) for x in range(-1, 3)]
    dimension = max(
        size
        for size in range(5)
        for points in combinations(domain, size)
        if len({labeler(data, tuple(points))(tuple(member)) for member in members}) == 2**size
    )
    assert bounds(text) == (dimension, dimension)


@pytest.mark.parametrize("relation", ["<", "<=", ">", ">=", "=", "!="])
@pytest.mark.parametrize("side", ["1 - abs(a*x + b)", "-(x - a)^2*(x - b)", "min(x - a, b*x) - max(x, b)"])
def test_rewriting_keeps_every_label(side, relation):
    data = family_of(read_class(f"(x) -> {side} {relation} 0"))
    rewritten = additive_form(data)
    for values in product(map(Fraction, range(-1, 3)), repeat=3):
        world = world_of(dict(zip((X, A, B), values, strict=True)))
        assert decide(rewritten, world) is decide(data.body, world)


def test_a_polynomial_class_has_a_finite_upper_bound():
    family = read_class("(x, y) -> r^2 <= (x-a)^2 + (y-b)^2 <= s^2 or abs(c*x*y - d) = 1")
    assert [bound.value >= 5 for bound in ranks.dimension(family_of(family), Bounds())] == [True]


@pytest.mark.parametrize(
    ("text", "body", "same"),
    [
        ("(x) -> exp(a*x) >= t where t > 0", "a*x >= log(t)", True),
        ("(x) -> exp(a*x) >= t", "a*x >= log(t)", False),
        ("(x) -> exp(a*x) >= t where t > 0", "a*x > log(t)", False),
        ("(x) -> x >= a where x > 0", "x >= a and x > 0", True),
        ("(x) -> x >= a", "x >= b", False),
    ],
)
def test_a_restatement_must_say_the_same_for_all_points_and_parameters(text, body, same):
    law = restatement(read_class(text), read_formula(body))
    assert (introduce(law.formula.children[0], (), prove) is not None) is same


def test_a_class_that_may_be_empty_is_not_defined():
    assert not is_defined(read_class("(x) -> x >= a where sin(a) + sin(a^2) + sin(a^3) > 2.999999999"))
    with pytest.raises(InputError, match="is empty"):
        is_defined(read_class("(x) -> x >= a where sin(a) > 2"))
    assert is_defined(read_class("(x) -> x >= a where sin(a) > 1/2"))


@pytest.mark.parametrize(
    ("text", "size", "labelings"),
    [
        ("intervals", 2, (0, 1, 2, 3)),
        ("intervals", 3, (2,)),
        ("intervals", 0, ()),
        ("intervals", 2, (5,)),
        ("(x, y) -> x + y >= a where x = 0", 2, (2,)),  # the points tie in their first coordinate
    ],
)
def test_labelings_that_can_be_had_are_refused(text, size, labelings):
    with pytest.raises(KernelError):
        never_all_labelings(read_class(text), size, labelings, "linear")


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ("rectangles", (1, 1, 1)),
        ("rectangles", (1, 1, 1, 0)),
        ("rectangles", (2, 1, 1, -1)),
        ("(x, y) -> abs(x - a) <= r and y >= b", (1, 1)),
        ("(x, y) -> a <= x <= b or y >= c", (2, 1)),
        ("(x, y) -> x >= a and (x >= b or y >= c)", (1, 1)),
    ],
)
def test_too_small_a_count_of_points_singled_out_is_refused(text, counts):
    with pytest.raises(KernelError):
        singled_out(read_class(text), counts, "linear")


@pytest.mark.parametrize("body", [TRUE, FALSE])
def test_a_formula_with_no_conditions_singles_out_no_point(body):
    family = class_term(FormulaClass("constant", (X,), body))
    assert singled_out(family, (), "linear").formula == at_most(family, 0)
    with pytest.raises(KernelError):
        singled_out(read_class("thresholds"), (), "linear")


@pytest.mark.parametrize(
    "body",
    [
        "x = a and x >= a and y != b",
        "x + y <= b or abs(x - y - b) <= 1 or y != b",
        "y != b and abs(x - y - b) <= 1 and y < a",
        "y >= c or abs(x - y - b) <= 1 or x = a",
    ],
)
def test_extreme_points_give_no_bound_if_a_condition_singles_out_any_point(body):
    assert list(extreme_points.dimension(family_of(read_class(f"(x, y) -> {body}")), Bounds())) == []


@pytest.mark.parametrize(
    "body",
    [
        "x > b or x >= a or x + y <= b",
        "y < a and x + y <= b and x >= a",
        "y < a and x >= a and x + y <= b",
        "x + y <= b and y >= c and x = a",
        "y != b or x > b or y >= c",
        "y >= c and x > b and x + y <= a",
        "y != b or x + y <= b or y < a",
        "x > b and abs(x - y - b) <= 1 and x = a",
        "x = a and x >= a and y < b",
        "x + y <= b or abs(x - y - a) > 1 or y != c",
        "y >= c and abs(x - y - b) <= 1 and y < a",
        "y >= c or abs(x - y - b) > 1 or x != a",
    ],
)
def test_the_bound_by_extreme_points_holds_on_a_grid(body):
    family = read_class(f"(x, y) -> {body}")
    data = family_of(family)
    grid = list(product(map(Fraction, range(3)), repeat=2))
    members = product(map(Fraction, range(-2, 4)), repeat=len(data.parameters))
    rows = {labeler(data, tuple(grid))(tuple(member)) for member in members}
    masks = [mask for mask in range(512) if len({row & mask for row in rows}) == 2 ** mask.bit_count()]
    (bound,) = (bound for bound in extreme_points.dimension(data, Bounds()) if bound.points is None)
    assert bound.value >= max(mask.bit_count() for mask in masks) > 0


@pytest.mark.parametrize(
    ("source", "image", "point", "member"),
    [
        ("intervals", "thresholds", X, A),
        ("(x) -> a*x >= b", "thresholds", A * X, B),
        ("(x) -> x >= a*x + b", "thresholds", X, A * X + B),
        ("thresholds", "(x) -> x >= a where a = 0", X, A),
        ("thresholds", "(x) -> x >= a where x = 0", X, A),
    ],
)
def test_a_false_embedding_is_refused(source, image, point, member):
    with pytest.raises(KernelError):
        embedding(read_class(source), read_class(image), (point,), (member,))


def test_false_counts_of_sign_patterns_are_refused():
    family = read_class("intervals")
    body = family_of(family).body
    few_sign_patterns(family, 6, ((TRUE, body),))
    for size, cases in [
        (2, ((TRUE, body),)),
        (2, ((TRUE, ge(X, A)),)),
        (1, ()),
        (1, ((read_formula("a > b"), FALSE),)),
        (2, ((body, TRUE), (read_formula("not (a <= x <= b)"), FALSE))),
    ]:
        with pytest.raises(KernelError):
            few_sign_patterns(family, size, cases)
    with pytest.raises(KernelError):
        few_sign_patterns(sine := read_class("sine"), 50, ((TRUE, family_of(sine).body),))


@pytest.mark.parametrize(
    ("condition", "power", "negative"), [("a >= 0", 1, False), ("a > 0", 1, True), ("a > 0", 2, False)]
)
def test_scaling_needs_a_coefficient_of_strict_sign(condition, power, negative):
    family = read_class(f"(x) -> a*x + b >= 0 where {condition}")
    with pytest.raises(KernelError):
        scaled_dimension_bound(family, frozenset([(X, power)]), negative)
