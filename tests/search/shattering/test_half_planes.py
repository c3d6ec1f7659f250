"""The VC dimension of intersections and unions of half-planes."""

from itertools import combinations
from random import Random

import pytest

from workbench.classes import answers
from workbench.kernel.oracles.orientations import planar_orientations
from workbench.kernel.oracles.witnesses import Pattern
from workbench.kernel.sorts import KernelError
from workbench.language.elaboration.standalone import read_class
from workbench.search.shattering import half_planes
from workbench.search.shattering.findings import Bounds, family_of

WEDGES = "(x, y) -> a*x + b*y + c >= 0 and d*x + f*y + g >= 0"
TRIANGLES = WEDGES + " and h*x + i*y + j >= 0"


@pytest.mark.parametrize("family", [WEDGES, "(u, v) -> p*u + q*v < r or not (2*s*v + t <= w*u)"])
def test_two_half_planes_shatter_five_points(family):
    result = answers.vcdim(family)
    assert (result.lower, result.upper) == (5, 5)
    assert {"planar_orientations", "general_position"} <= set(result.rests_on)


def test_triangles_shatter_at_most_seven_points():
    assert next(half_planes.dimension(family_of(read_class(TRIANGLES)), Bounds())).value == 7


@pytest.mark.parametrize(
    ("family", "size"),
    [
        ("halfspaces(2)", 3),
        (WEDGES, 5),
        (WEDGES, 0),
        ("halfspaces(3)", 4),
        ("discs", 4),
        ("(x, y) -> a*x + b*y + c = 0", 4),
        ("(x, y) -> sin(a*x + b*y) >= 0", 4),
    ],
)
def test_forged_evidence_is_refused(family, size):
    everything = tuple(Pattern(2**size - 1, labels) for labels in range(2**size))
    with pytest.raises(KernelError):
        planar_orientations(read_class(family), size, everything)


def test_the_labelings_of_real_points_are_never_ruled_out():
    random, family = Random(0), read_class("halfspaces(2)")
    for _ in range(8):
        # The origin is a corner of the hull, and the others follow by their angle from it.
        slopes = sorted(random.sample(range(-9, 10), 4))
        points = [(0, 0), *((x := random.randint(1, 30), x * slope) for slope in slopes)]
        patterns = {
            Pattern(
                31,
                sum(1 << i for i, (x, y) in enumerate(points) if test((x - a) * (d - b), (y - b) * (c - a))),
            )
            for (a, b), (c, d) in combinations(points, 2)
            for test in (int.__lt__, int.__le__, int.__gt__, int.__ge__)
        }
        with pytest.raises(KernelError):
            planar_orientations(family, 5, tuple(sorted(patterns)))
