"""The growth function: textbook values, the trusted counts against oracles, and forged evidence."""

import json
from fractions import Fraction
from itertools import combinations, product
from random import Random

import pytest
from typer.testing import CliRunner

import workbench
from workbench.classes import answers
from workbench.cli import app
from workbench.kernel.build import le
from workbench.kernel.oracles import growth as rules
from workbench.kernel.oracles.classes import TableClass, class_data, class_term, set_term
from workbench.kernel.oracles.linear import linear_labelings, linear_scores
from workbench.kernel.sorts import KernelError
from workbench.kernel.terms import Var
from workbench.language.elaboration.standalone import read_class
from workbench.runtime.budget import time_limit
from workbench.search.shattering.growth_bounds import improve
from workbench.search.shattering.growth_rows import Rows

SIGNED_RAYS = "(x) -> (s = 1 and x >= a) or (s = -1 and x < a) where s in {-1, 1}"


def run(*arguments):
    return CliRunner().invoke(app, list(arguments))


@pytest.mark.parametrize(
    ("family", "values"),
    [
        ("thresholds", [2, 3, 4, 5, 6]),
        ("intervals", [2, 4, 7, 11, 16]),
        ("interval_unions(2)", [2, 4, 8, 16, 31]),
        ("polynomials(2)", [2, 4, 8, 14, 22]),
        ("halfspaces(1)", [2, 4, 6, 8, 10]),
        ("halfspaces(2)", [2, 4, 8, 14, 22, 32]),
        ("halfspaces(3)", [2, 4, 8, 16, 30, 52]),
        ("linear(1)", [2, 3, 3]),
        ("linear(2)", [2, 4, 7, 9, 11]),
        ("(x, y) -> a*x + b*y > 0", [2, 4, 7, 9]),
        ("discs", [2, 4, 8, 15]),
        (SIGNED_RAYS, [2, 4, 6, 8, 10]),
        ("(x) -> abs(x - a) <= 1", [2, 4, 6, 8, 10]),
        ("(x) -> x = a", [2, 3, 4, 5]),
        ("(x) -> x >= 0", [1, 1]),
        ("(x, y) -> x^2 + y^2 <= r^2", [2, 3, 4, 5]),
        ("(x, y) -> x <= a and y <= b", [2, 4, 7, 11]),
        ("coordinates(3)", [2, 3, 3]),
        ("parities(2)", [2, 4, 4, 4, 4]),
        ("conjunctions(2)", [2, 4, 7, 10, 10]),
        ("(x) -> a <= x <= b where x in {1, 2, 3}", [2, 4, 7, 7, 7]),
    ],
)
def test_textbook_values(family, values):
    rows = answers.growth(family, len(values)).rows
    assert [(row.lower, row.upper) for row in rows] == [(value, value) for value in values]


@pytest.mark.parametrize(
    "text", ["linear(2)", "linear(3)", "linear(4)", "halfspaces(2)", "(x, y) -> a*x + b*y > 1"]
)
def test_the_count_of_regions_holds_on_degenerate_points(text):
    data, random = class_data(read_class(text)), Random(0)
    for _ in range(60):
        draws = [[random.randint(-1, 1) for _ in range(data.dimension)] for _ in range(random.randint(1, 6))]
        draws += [[-x for x in point] for point in draws if random.random() < 0.5]
        points = tuple(dict.fromkeys(tuple(map(Fraction, point)) for point in draws))
        count = len(linear_labelings(linear_scores(data, points)))
        assert count <= rules.region_count(len(points), *rules.score_space(data))


def test_subsequences_are_counted_as_by_listing():
    random = Random(1)
    for _ in range(30):
        patterns = ["".join(random.choices("01", k=random.randint(1, 4))) for _ in range(2)]
        counts = [
            sum(
                all(tuple(pattern) not in combinations(labels, len(pattern)) for pattern in patterns)
                for labels in product("01", repeat=size)
            )
            for size in range(7)
        ]
        assert rules.count_without(patterns, 6) == max(counts)


def test_tables_agree_with_trying_every_subset():
    random = Random(2)
    for _ in range(12):
        height = random.randint(1, 14)
        columns = tuple(random.getrandbits(height) for _ in range(5))
        family = class_term(TableClass("t", tuple((Fraction(i),) for i in range(5)), columns, height))
        rows = Rows(family, range(7))
        list(improve(rows))
        for size in rows.sizes:
            subsets = combinations(columns, min(size, 5))
            most = max(len({tuple(c >> h & 1 for c in subset) for h in range(height)}) for subset in subsets)
            assert (rows.at_least(size), rows.upper[size].value) == (most, most)


def test_an_even_number_of_changes_saves_one_labeling():
    family = read_class("(x) -> a <= x <= a + 1")
    assert rules.growth_by_sweep(family, (9,), 2, "linear").formula == le(rules.growth(family, 9), 18)


ONE, TWO = (Fraction(1),), (Fraction(2),)
FORGERIES = [
    ("intervals", lambda c: rules.growth_range(c, -1)),
    ("intervals", lambda c: rules.growth_monotone(c, 3, 2, 7)),
    ("intervals", lambda c: rules.growth_below_dimension(c, -1)),
    ("intervals", lambda c: rules.growth_by_regions(c, 3)),
    ("sine", lambda c: rules.growth_by_regions(c, 3)),
    ("intervals", lambda c: rules.growth_by_order(c, (4,), Var("x"), ("010",), "linear")),
    ("intervals", lambda c: rules.growth_by_order(c, (4,), Var("x") ** 2, ("101",), "real")),
    ("intervals", lambda c: rules.growth_by_order(c, (4,), Var("x") - Var("a"), ("101",), "linear")),
    ("intervals", lambda c: rules.growth_by_order(c, (4,), Var("x"), ("1x1",), "linear")),
    ("intervals", lambda c: rules.growth_by_sweep(c, (4,), 2, "linear")),
    ("(x) -> a <= x <= a + 1", lambda c: rules.growth_by_sweep(c, (4,), 1, "linear")),
    ("(x) -> x < a or x > a + 1", lambda c: rules.growth_by_sweep(c, (4,), 1, "linear")),
    ("(x) -> x >= a where a in {1, 2}", lambda c: rules.growth_by_members(c, (4,), (ONE,))),
    ("(x) -> x >= a where x in {1}", lambda c: rules.growth_at_points(c, set_term(c, [TWO]))),
    (
        "(x) -> x >= a where x in {1, 2}",
        lambda c: rules.growth_on_finite_domain(c, 2, set_term(c, [ONE]), 2, "linear"),
    ),
    ("conjunctions(2)", lambda c: rules.growth_of_table(c, 3, 6)),
    ("conjunctions(2)", lambda c: rules.growth_of_table(c, 9, 9)),
    ("conjunctions(2)", lambda c: rules.growth_of_table(c, 0, 0)),
]


@pytest.mark.parametrize(("family", "forge"), FORGERIES)
def test_forged_evidence_is_refused(family, forge):
    with pytest.raises(KernelError):
        forge(read_class(family))


@pytest.mark.parametrize(
    ("formula", "verdict"),
    [
        ("growth(intervals, 0) = 1", "proved"),
        ("growth(intervals, 2 + 3) = 16", "proved"),
        ("growth(intervals, 5) = 21", "refuted"),
        ("growth(intervals, 1000) <= 500501", "proved"),
        ("growth(parities(2), 50) = 4", "proved"),
        ("growth(linear(2), 4) <= 8", "refuted"),
    ],
)
def test_claims(formula, verdict):
    assert workbench.prove(formula).verdict == verdict


def test_the_command_gives_rows_beside_sauers_bound():
    outcome = run("growth", "halfspaces(2)", "4", "--json")
    row = json.loads(outcome.stdout)["rows"][-1]
    assert (outcome.exit_code, row["n"], row["lower"], row["upper"], row["sauer"]) == (0, 4, 14, 14, 15)


def test_a_long_table_is_cut_short():
    outcome = run("growth", "parities(2)", "200")
    assert outcome.exit_code == 0 and "2^200" in outcome.stdout and outcome.stdout.count("\n") < 60


def test_rows_stay_open_when_time_runs_out():
    with time_limit(0):
        result = answers.growth("intervals", 9)
    assert not result.settled and result.rows[-1].lower <= 46 <= result.rows[-1].upper


@pytest.mark.parametrize("size", ["0", "-1", "2.5", "many", "201"])
def test_a_bad_size_is_an_input_error(size):
    outcome = run("growth", "intervals", size)
    assert outcome.exit_code == 2 and "whole number from 1 to 200" in outcome.output
