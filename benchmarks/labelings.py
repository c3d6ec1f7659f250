"""All labelings of given points."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from random import Random

import z3

from workbench.language.elaboration.standalone import read_class
from workbench.search.shattering.findings import Sample
from workbench.search.shattering.labeling_methods import find_labelings

from .measuring import compare, timed

Points = Sequence[tuple[int, ...]]


def random_points(count: int, dimension: int) -> Points:
    random = Random(0)
    return [tuple(random.randint(-1000, 1000) for _ in range(dimension)) for _ in range(count)]


def by_workbench(family: str, points: Points) -> set[int]:
    *_, finding = find_labelings(Sample.of(read_class(family), [tuple(map(Fraction, p)) for p in points]))
    finding.confirm()
    if not finding.exact:
        raise SystemExit(f"{family}: the labelings were not all counted")
    return set(finding.realised)


def by_incremental_z3(points: Points) -> set[int]:
    """One solver, a push and a pop for each label, and no branch that is already impossible."""
    solver, (*weights, bias) = z3.SimpleSolver(), z3.Reals("w1 w2 w3 b")
    holds = [z3.Sum([w * x for w, x in zip(weights, point, strict=True)]) + bias >= 0 for point in points]
    literals = [(z3.Not(atom), atom) for atom in holds]

    def extend(index: int, labeling: int) -> Iterator[int]:
        if index == len(points):
            yield labeling
            return
        for label, literal in enumerate(literals[index]):
            solver.push()
            solver.add(literal)
            if solver.check() == z3.sat:
                yield from extend(index + 1, labeling | label << index)
            solver.pop()

    return set(extend(0, 0))


def run() -> Iterator[str]:
    points = random_points(30, 3)
    ours, baseline = partial(by_workbench, "halfspaces(3)", points), partial(by_incremental_z3, points)
    yield compare("halfspaces(3) on 30 points", ours, baseline, 100)
    for family, dimension in (("rectangles", 2), ("interval_unions(3)", 1), ("discs", 2)):
        found, seconds = timed(partial(by_workbench, family, random_points(20, dimension)))
        yield f"{family} on 20 points: {len(found)} labelings in {seconds:.2f} s"
