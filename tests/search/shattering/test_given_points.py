"""The fast ways to label given points agree with plain Z3, on degenerate input too."""

from fractions import Fraction
from math import comb
from random import Random

import pytest
import z3

import workbench
from workbench.kernel.oracles.combinations import combined_arrangements, relaxed_arrangements
from workbench.kernel.oracles.witnesses import Pattern
from workbench.kernel.sorts import KernelError
from workbench.search.shattering.labeling_methods import find_labelings

a, b, c, d = z3.Reals("a b c d")


def size(value):
    return z3.If(value >= 0, value, -value)


def plain_z3(holds, condition, points):
    solver, labels, found = z3.Solver(), [holds(*map(z3.RealVal, point)) for point in points], set()
    solver.add(condition)
    while (answer := solver.check()) == z3.sat:
        values = [z3.is_true(solver.model().eval(label, model_completion=True)) for label in labels]
        found.add(sum(value << i for i, value in enumerate(values)))
        solver.add(z3.Or([label != value for label, value in zip(labels, values, strict=True)]))
    assert answer == z3.unsat
    return found


def last_finding(given):
    *_, finding = find_labelings(given)
    assert finding.exact
    return finding


def grid_points(seed, count, dimension=2):
    """Distinct points with many ties and collinear triples, the origin among them."""
    random, points = Random(seed), {(0,) * dimension: None}
    while len(points) < count:
        points[tuple(random.randint(-1, 2) for _ in range(dimension))] = None
    return list(points)


COMBINED = {
    "a <= x <= b and c <= y <= d": (lambda x, y: z3.And(a <= x, x <= b, c <= y, y <= d), True),
    "a < x < a + 1 or not y > b": (lambda x, y: z3.Or(z3.And(a < x, x < a + 1), y <= b), True),
    "y = a*x + b": (lambda x, y: y == a * x + b, True),
    "x != a and y >= b where a > 0; b <= a": (lambda x, y: z3.And(x != a, y >= b), z3.And(a > 0, b <= a)),
    "a*x + b*y >= 0 where a in {-1, 1}": (lambda x, y: a * x + b * y >= 0, z3.Or(a == 1, a == -1)),
    "x >= a or y >= b where c > 1; b > 0": (lambda x, y: z3.Or(x >= a, y >= b), b > 0),
    "x >= a implies x*y < b": (lambda x, y: z3.Implies(x >= a, x * y < b), True),
    "x > 0 and y > 0": (lambda x, y: z3.And(x > 0, y > 0), True),
    "x + y >= a where 1 < 2": (lambda x, y: x + y >= a, True),
}
SEARCHED = {
    "x >= a^2 or y < -b^2": (lambda x, y: z3.Or(x >= a * a, y < -b * b), True),
    "(x - a)^2 + y^2 <= b": (lambda x, y: (x - a) * (x - a) + y * y <= b, True),
    "abs(x - a) + abs(y) <= b": (lambda x, y: size(x - a) + size(y) <= b, True),
    "y >= a*x + b where a^2 = 2": (lambda x, y: y >= a * x + b, a * a == 2),
    "2*x + y > 3*a where a in Z": (lambda x, y: 2 * x + y > 3 * a, z3.IsInt(a)),
}


@pytest.mark.parametrize("text", [*COMBINED, *SEARCHED])
@pytest.mark.parametrize("seed", range(2))
def test_formulas_agree_with_z3(sample, text, seed):
    points = grid_points(seed, 6 + seed)
    if seed and text in COMBINED:
        points[-1] = (10**30, Fraction(-1, 10**30))
    finding = last_finding(sample(f"(x, y) -> {text}", [*points, points[0]]))
    expected = plain_z3(*(COMBINED | SEARCHED)[text], points)
    assert set(finding.occurring()) == expected
    assert ("combined_arrangements" in finding.confirm().rests_on) == (text in COMBINED)
    assert finding.witness(max(expected)) is not None


@pytest.mark.parametrize("scale", [1, 20_000, 10**6, 10**40])
@pytest.mark.parametrize("seed", range(2))
def test_half_spaces_on_coordinates_that_overflow_machine_integers(sample, scale, seed):
    random = Random(seed)
    points = [tuple(x * scale + (random.random() < 0.2) for x in p) for p in grid_points(seed, 6, 3)]
    expected = plain_z3(lambda x, y, z: a * x + b * y + c * z + d >= 0, True, list(dict.fromkeys(points)))
    assert set(last_finding(sample("halfspaces(3)", points)).occurring()) == expected


def test_more_points_than_a_machine_integer_has_bits(sample):
    finding = last_finding(sample("halfspaces(2)", [(t, t * t) for t in range(70)]))
    assert finding.at_least == 70 * 69 + 2


def test_counts_that_are_known_in_closed_form(sample):
    unions = last_finding(sample("interval_unions(2)", range(20)))
    assert unions.at_least == sum(comb(20, k) for k in range(5))
    # No four points of a parabola's right half lie on a circle.
    discs = last_finding(sample("discs", [(t, t * t) for t in range(1, 8)]))
    assert discs.at_least == sum(comb(7, k) for k in range(4))


def test_the_kernel_takes_no_relaxation_for_the_class(sample):
    for text in (
        "(x) -> x >= a^2",
        "(x) -> x >= a where a in Z",
        "(x) -> x >= abs(a)",
        "(x) -> sin(a*x) > 0",
    ):
        given = sample(text, [-1, 0, 1])
        with pytest.raises(KernelError):
            combined_arrangements(given.family, given.members)
    given = sample("(x) -> x >= a^2", [-1, 0, 1])
    with pytest.raises(KernelError):
        relaxed_arrangements(given.family, given.members, (Pattern(0b100, 0b100),), "real")


def test_witnesses_are_irrational_where_they_must_be():
    result = workbench.shatter("(x) -> a*x >= 1 where a^2 = 2", "-3, -2, -1, 0, 1, 2, 3")
    assert result.witnesses == {"0000111": {"a": "sqrt(2)"}, "1110000": {"a": "-sqrt(2)"}}


def test_an_empty_class_is_an_error():
    with pytest.raises(workbench.InputError, match="empty"):
        workbench.shatter("(x) -> x >= a where a > 1; a < 0", "1, 2, 3, 4, 5, 6")


def test_thirty_points_give_a_short_answer():
    points = ", ".join(map(str, range(30)))
    result = workbench.shatter("intervals", points)
    assert result.count == 466
    assert len(result.missing) == 1024
    result = workbench.shatter("polynomials(29)", points)
    assert result.count == 2**30
    assert "full_rank" in result.rests_on
