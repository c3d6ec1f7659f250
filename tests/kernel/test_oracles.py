"""Each fast method agrees with a plain oracle, on degenerate input too."""

from fractions import Fraction
from itertools import combinations, product
from math import comb, lcm
from random import Random

import pytest
import z3

from workbench.kernel.oracles.classes import TableClass, class_data, class_term
from workbench.kernel.oracles.witnesses import Pattern, count_avoiding
from workbench.language.elaboration.standalone import read_class
from workbench.search.shattering import any_formula as formulas
from workbench.search.shattering.dimension_methods import find_bounds
from workbench.search.shattering.findings import Bounds
from workbench.search.shattering.labeling_methods import find_labelings


def realised(findings):
    *_, finding = findings
    finding.confirm()
    assert finding.exact
    return finding, set(finding.occurring())


def mask(labels):
    return sum(1 << i for i, label in enumerate(labels) if label)


def z3_labelings(holds, points):
    solver, labels, found = z3.Solver(), [holds(*z3.Reals("a b c"), *point) for point in points], set()
    while solver.check() == z3.sat:
        values = [z3.is_true(solver.model().eval(label, model_completion=True)) for label in labels]
        found.add(mask(values))
        solver.add(z3.Or([label != value for label, value in zip(labels, values, strict=True)]))
    return found


LINEAR = {
    "linear(2)": lambda a, b, c, x, y: a * x + b * y >= 0,
    "halfspaces(2)": lambda a, b, c, x, y: a * x + b * y + c >= 0,
    "(x, y) -> a*x + b*y > 0": lambda a, b, c, x, y: a * x + b * y > 0,
    "(x, y) -> y < a*x + b": lambda a, b, c, x, y: y < a * x + b,
    "(x, y) -> not a*x + b*y <= 1": lambda a, b, c, x, y: a * x + b * y > 1,
    "(x, y) -> (a + b)*x*y + c*abs(x) <= y/2": lambda a, b, c, x, y: 2 * ((a + b) * x * y + c * abs(x)) <= y,
    "(x, y) -> x >= y": lambda a, b, c, x, y: z3.BoolVal(x >= y),
}


@pytest.mark.parametrize("text", LINEAR)
@pytest.mark.parametrize("seed", range(8))
def test_linear_labelings(sample, text, seed):
    random = Random(seed)
    points = [(random.randint(-2, 2), random.randint(-1, 1)) for _ in range(seed + 1)]
    finding, found = realised(find_labelings(sample(text, points)))
    assert found == z3_labelings(LINEAR[text], list(dict.fromkeys(points)))
    assert all(finding.witness(labeling) is not None for labeling in sorted(found)[:6])
    assert all("for all parameters" in finding.why_missing(k) for k in list(finding.missing())[:12])


@pytest.mark.parametrize("seed", range(4))
def test_the_arrangement_in_three_dimensions(sample, seed):
    random = Random(seed)
    given = sample("halfspaces(3)", [tuple(random.randint(-1, 1) for _ in range(3)) for _ in range(6)])
    assert realised(find_labelings(given))[1] == realised(formulas.labelings(given))[1]


@pytest.mark.parametrize("seed", range(3))
def test_balls_are_half_spaces_under_a_paraboloid(sample, seed):
    random = Random(seed)
    points = [tuple(random.randint(-2, 2) for _ in range(3)) for _ in range(6)]
    lifted = sample("(x, y, z) -> x^2 + y^2 + z^2 <= a*x + b*y + c*z + d", points)
    assert realised(find_labelings(sample("balls(3)", points)))[1] == realised(find_labelings(lifted))[1]


def test_covers_count_in_general_position(sample):
    *_, finding = find_labelings(sample("halfspaces(3)", [(t, t**2, t**3) for t in range(30)]))
    assert finding.at_least == finding.at_most == 2 * sum(comb(29, k) for k in range(4))


SINES = {
    "sine": (1, 0),
    "(x) -> sin(w*x) > 0": (1,),
    "(t) -> 0 > 3*sin(2*pi*f*t)": (-1,),
    "(x) -> -sin(x*w/3) >= 0 where w > 0": (-1, 0),
    "(x) -> not sin(pi*w*x) <= 0": (1,),
}


@pytest.mark.parametrize("text", SINES)
@pytest.mark.parametrize("seed", range(8))
def test_sine_labelings(sample, text, seed):
    random = Random(seed)
    points = list({Fraction(random.randint(-6, 6), random.choice((1, 2, 3))): 0 for _ in range(seed + 1)})
    rates = [int(6 * x) for x in points]
    half = 2 * lcm(*filter(None, rates))

    def sign(step):
        return 0 if step % half == 0 else 1 if step % (2 * half) < half else -1

    expected = {mask(sign(k * rate) in SINES[text] for rate in rates) for k in range(2 * half)}
    assert realised(find_labelings(sample(text, points)))[1] == expected


@pytest.mark.parametrize("seed", range(60))
def test_table_dimension(seed):
    random = Random(seed)
    width, density = random.randint(1, 8), random.random()
    rows = [[random.random() < density for _ in range(width)] for _ in range(random.randint(1, 40))]
    columns = tuple(mask(column) for column in zip(*rows, strict=True))
    table = TableClass("", tuple((Fraction(i),) for i in range(width)), columns, len(rows))
    subsets = (chosen for size in range(width + 1) for chosen in combinations(range(width), size))
    expected = max(len(s) for s in subsets if len({tuple(row[i] for i in s) for row in rows}) == 2 ** len(s))
    known = Bounds()
    list(find_bounds(class_term(table), known))
    assert known.lower.value == known.upper.value == expected


def rows_of(text):
    table = class_data(read_class(text))
    return table.points, {
        name: [column >> row & 1 for column in table.columns] for row, name in enumerate(table.member_names)
    }


def test_parities_are_what_their_names_say():
    points, rows = rows_of("parities(3)")
    assert len(rows) == len(set(points)) == 8
    for name, labels in rows.items():
        assert labels == [sum(x[i] for i in range(3) if f"x{i + 1}" in name) % 2 for x in points]


def test_conjunctions_are_what_their_names_say():
    points, rows = rows_of("conjunctions(3)")
    assert len({tuple(labels) for labels in rows.values()}) == 28
    for name, labels in rows.items():
        literals = [] if name == "always 1" else name.split(" and ")
        assert labels == [all(x[int(k[-1]) - 1] != k.startswith("not") for k in literals) for x in points]


GRID = [Fraction(k, 2) for k in range(-1, 6)]


@pytest.mark.parametrize(
    ("text", "members", "holds"),
    [
        (
            "rectangles",
            list(product(GRID, repeat=4)),
            lambda p, a, b, c, d: a <= p[0] <= b and c <= p[1] <= d,
        ),
        ("coordinates(2)", [(0,), (1,)], lambda p, i: p[i] >= 0),
        ("stumps(2)", list(product((0, 1), GRID, (0, 1))), lambda p, i, t, s: (p[i] >= t) == s),
    ],
)
@pytest.mark.parametrize("seed", range(3))
def test_formula_labelings(sample, text, members, holds, seed):
    random = Random(seed)
    points = list({(random.randint(0, 2), random.randint(0, 2)): 0 for _ in range(5)})
    expected = {mask(holds(point, *member) for point in points) for member in members}
    assert realised(find_labelings(sample(text, points)))[1] == expected


@pytest.mark.parametrize("seed", range(30))
def test_counting_what_avoids_patterns(seed):
    random = Random(seed)
    patterns = [Pattern(random.getrandbits(6), random.getrandbits(6)) for _ in range(seed % 6)]
    expected = sum(all((k ^ p.labels) & p.chosen for p in patterns) for k in range(64))
    assert count_avoiding(patterns, 6) == expected
