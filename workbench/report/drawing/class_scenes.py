"""What a picture of a class shows. The searches here run in a worker, and report each result so far."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from ...faults import InputError
from ...kernel.oracles.classes import FormulaClass, Point
from ...kernel.terms import Term
from ...runtime.pool import report_progress
from ...search.shattering.dimension_methods import find_bounds
from ...search.shattering.findings import Bounds, Finding, Sample, family_of, point_name
from ...search.shattering.labeling_methods import find_labelings
from ...search.shattering.validity import is_defined

MAX_POINTS, _FEW_POINTS = 6, 4


@dataclass(frozen=True)
class Scene:
    """A labeling that is neither in `members` nor in `missing` is open."""

    family: str
    formula: FormulaClass | None
    points: tuple[Point, ...]
    names: tuple[str, ...]
    members: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # empty where none is known
    missing: tuple[str, ...] = ()


def require_small(count: int, dimension: int) -> None:
    if dimension > 2:
        raise InputError(f"only the line and the plane are drawn, and the points have dimension {dimension}")
    if not 1 <= count <= MAX_POINTS:
        raise InputError(f"the labelings of 1 to {MAX_POINTS} points are drawn, and there are {count}")


def scenes(family: Term, points: Sequence[Point]) -> Iterator[tuple[Scene, Finding]]:
    """Each is confirmed by the kernel, and says more than the one before."""
    sample = Sample.of(family, points)
    data = sample.data
    require_small(sample.size, data.dimension)
    formula = data if isinstance(data, FormulaClass) else None
    names = tuple(point_name(data, point) for point in sample.points)
    for finding in find_labelings(sample) if is_defined(family) else ():
        finding.confirm()
        members = {
            sample.text(labeling): dict((finding.witness and finding.witness(labeling)) or {})
            for labeling in finding.occurring()
        }
        missing = tuple(map(sample.text, finding.missing()))
        yield Scene(data.label, formula, sample.points, names, members, missing), finding


def labelings_scene(family: Term, points: Sequence[Point]) -> Scene | None:
    scene = None
    for scene, _ in scenes(family, points):
        report_progress(scene)
    return scene


def part_to_draw(shattered: Sequence[Point]) -> list[Point]:
    """A shattered set from left to right. Of one that is too large to draw, a few points."""
    return sorted(shattered)[: MAX_POINTS if len(shattered) <= MAX_POINTS else _FEW_POINTS]


def shattered_scene(family: Term) -> Scene | None:
    """The largest set that is found to be shattered."""
    require_small(1, family_of(family).dimension)
    scene = None
    for bound in find_bounds(family, Bounds()) if is_defined(family) else ():
        if bound.points:
            scene = labelings_scene(family, part_to_draw(bound.points))
            if len(bound.points) > MAX_POINTS:
                break
    return scene
