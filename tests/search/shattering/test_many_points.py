"""The methods for many points agree with brute force, on degenerate input too."""

from fractions import Fraction
from itertools import product
from math import comb
from random import Random

import pytest
from flint import fmpq

from workbench.kernel.build import conj
from workbench.kernel.evaluate import decide
from workbench.kernel.oracles.classes import class_data, world_of
from workbench.kernel.oracles.linear import Scores, linear_labelings
from workbench.kernel.oracles.witnesses import labeler, witnessed_labelings
from workbench.kernel.sorts import KernelError
from workbench.language.elaboration.standalone import read_class
from workbench.search.shattering import any_formula
from workbench.search.shattering.labeling_methods import find_labelings


def counted(given):
    *_, finding = find_labelings(given)
    finding.confirm()
    assert finding.exact
    return finding


@pytest.mark.parametrize("seed", range(60))
def test_the_sweep_in_the_plane_gives_the_signs_of_all_weights(seed):
    """The vectors are zero, parallel or opposite as often as not. The grid meets every face."""
    random = Random(seed)
    rows = [(random.randint(-2, 2), random.randint(-2, 2)) for _ in range(1 + seed % 9)]

    def signs(weights):
        return {sum(1 << i for i, (a, b) in enumerate(rows) if a * v + b * w >= 0) for v, w in weights}

    exact = [(fmpq(a), fmpq(b)) for a, b in rows]
    through_origin = Scores(tuple(exact), (fmpq(0),) * len(rows), False)
    assert linear_labelings(through_origin) == signs(product(range(-4, 5), repeat=2))
    one_parameter = Scores(tuple((a,) for a, _ in exact), tuple(b for _, b in exact), False)
    assert linear_labelings(one_parameter) == signs((v, 4) for v in range(-9, 10))


@pytest.mark.parametrize(
    "text",
    [
        "discs",
        "(x, y) -> not (x - a)^2 + (y - b)^2 >= r^2 where r > 0",
        "(x, y) -> x/a + abs(b)*y^2 > a*b",
        "(x, y) -> sqrt(a)*x <= y/3",
        "(x, y) -> a*exp(x) < y",
        "(x, y) -> a*x*y - x*a*y >= 0",
        "(x, y) -> x > y",
    ],
)
def test_labels_by_inner_products_are_those_of_the_formula(text):
    """Radius 0, points on the boundary, and parameters that are forbidden or divide by 0 are among them."""
    data, random = class_data(read_class(text)), Random(0)
    points = tuple((Fraction(x, 2), Fraction(y)) for x, y in product(range(-2, 3), range(-1, 2)))
    for _ in range(40):
        member = tuple(Fraction(random.randint(-2, 2), random.randint(1, 2)) for _ in data.parameters)
        values = dict(zip(data.parameters, member, strict=True))
        labels = [decide(data.body, world_of(values | data.place(point))) for point in points]
        is_told = decide(conj(*data.conditions), world_of(values)) and None not in labels
        expected = sum(label << i for i, label in enumerate(labels)) if is_told else None
        assert labeler(data, points)(member) == expected


def test_a_wrong_witness_is_refused(sample):
    given = sample("discs", [(0, 0), (1, 0)])
    for labeling, member in ((0b01, (0, 0, 1)), (0b11, (0, 0, -1)), (0b00, (0, 0, 0))):
        by_name = dict(zip(("c1", "c2", "r"), map(Fraction, member), strict=True))
        values = tuple(by_name[name.name] for name in given.data.parameters)
        with pytest.raises(KernelError):
            witnessed_labelings(given.family, given.members, ((labeling, values),))


CIRCLE = [(5, 0), (-5, 0), (0, 5), (0, -5), (3, 4), (-3, 4), (3, -4), (4, 3)]


@pytest.mark.parametrize(
    "points",
    [CIRCLE, [*CIRCLE, (0, 0), (5, 0)], [(t, 2 * t) for t in range(9)], list(product(range(4), range(3)))],
    ids=["cocircular", "with the centre and a repeat", "collinear", "grid"],
)
@pytest.mark.parametrize("relation", ["<=", "<", ">="])
def test_discs_on_degenerate_points_are_lifted_half_spaces(sample, points, relation):
    discs = counted(sample(f"(x, y) -> (x - a)^2 + (y - b)^2 {relation} r^2", points))
    lifted = counted(sample(f"(x, y) -> x^2 + y^2 {relation} a*x + b*y + c", points))
    assert set(discs.occurring()) == set(lifted.occurring())


@pytest.mark.parametrize(
    ("text", "dimension", "vc"),
    [("discs", 2, 3), ("balls(3)", 3, 4), ("(x, y) -> y >= a*(x - b)^2 + c", 2, 3), ("(x) -> x > a^3", 1, 1)],
)
def test_aiming_at_cells_leaves_little_to_the_solver(sample, monkeypatch, text, dimension, vc):
    random, solve, asked = Random(1), any_formula.solve, []
    monkeypatch.setattr(any_formula, "solve", lambda *given: asked.append(given) or solve(*given))
    monkeypatch.setattr("workbench.search.shattering.random_walk.sampled_members", None)
    points = [tuple(random.randint(-999, 999) for _ in range(dimension)) for _ in range(12)]
    assert counted(sample(text, points)).at_least == sum(comb(12, k) for k in range(vc + 1))
    assert len(asked) < 10


@pytest.mark.parametrize(
    ("text", "count"), [("thresholds", 601), ("halfspaces(1)", 1200), ("(x) -> x < a where a > 100", 500)]
)
def test_hundreds_of_points_on_a_line(sample, text, count):
    finding = counted(sample(text, Random(0).sample(range(600), 600)))
    assert finding.at_least == count
    assert finding.witness(sorted(finding.realised)[count // 2]) is not None
    assert finding.why_missing(next(finding.missing()))
