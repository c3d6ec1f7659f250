"""The labelings of the points on the board, with a classifier or a reason for each. It runs in a worker."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from ...classes.class_results import ShatterResult
from ...faults import InputError
from ...kernel.oracles.classes import FormulaClass, Point
from ...kernel.terms import Var
from ...language.elaboration.standalone import read_class
from ...language.model.class_terms import check_points, point_text
from ...language.printing.latex_printing import to_latex
from ...report.classes_text import shatter_headline
from ...report.document.mathml import to_mathml
from ...report.drawing.class_scenes import Scene, require_small, scenes
from ...report.drawing.classifiers import member_to_draw, outlines, stretches, witness_value
from ...report.drawing.style import letter
from ...runtime.budget import check_time
from ...runtime.pool import report_progress
from ...search.shattering.findings import Finding, family_of
from ...search.shattering.validity import notes_on
from .jobs import News

_SIDE = 100  # of the board, in the units of its picture


def explore(class_text: str, points: tuple[Point, ...], reach: int) -> News:
    """The board goes `reach` from 0. If the class has another dimension, the answer only says which."""
    if not class_text.strip():
        raise InputError("choose a class or type one, such as x -> a*x + b >= 0")
    family = read_class(class_text)
    data = family_of(family)
    require_small(1, data.dimension)
    notes = notes_on(family)
    report_progress({"dimension": data.dimension, "rule": _rule(data), "notes": notes})
    if points and len(points[0]) != data.dimension:
        return {}
    require_small(len(points), data.dimension)
    if repeated := next((point for point in points if points.count(point) > 1), None):
        raise InputError(f"two of the points are both at {point_text(repeated)}")
    check_points(family, points)
    scene = None
    for scene, finding in scenes(family, points):
        report_progress(_verdict(scene, finding))
    if scene is not None:
        for labeling in scene.members:
            check_time()
            report_progress({"drawn": {labeling: _classifier(scene, labeling, reach)}})
    return {}


def _rule(data: object) -> str:
    if not isinstance(data, FormulaClass):
        return ""
    where = "".join(rf",\ {to_latex(part)}" for part in (*data.conditions, *data.domain))
    return str(to_mathml(to_latex(data.body) + where))


def _verdict(scene: Scene, finding: Finding) -> News:
    count = finding.at_least if finding.exact else None
    labelings = {text: {"kind": "holds", "text": _listed(values)} for text, values in scene.members.items()}
    for labeling in finding.missing():
        labelings[finding.sample.text(labeling)] = {"kind": "false", "text": finding.why_missing(labeling)}
    return {
        "shattered": finding.shattered,
        "headline": shatter_headline(ShatterResult(scene.family, scene.names, finding.shattered, count)),
        "reason": finding.reason,
        "labelings": labelings,
        "claim": None if finding.shattered is None else _claim(scene, finding.shattered),
    }


def _claim(scene: Scene, shattered: bool) -> str:
    # Without brackets, a `where` could run on into the points.
    family = f"({scene.family})" if "where" in scene.family else scene.family
    name, negation = ("shattered", "") if shattered else ("not_shattered", "not ")
    return f"claim {name}\n  show {negation}shatters({family}, {{{', '.join(scene.names)}}})\n"


def _listed(values: Mapping[str, str]) -> str:
    return ", ".join(f"{letter(name)}\xa0=\xa0{value}" for name, value in values.items())


def _classifier(scene: Scene, labeling: str, reach: float) -> News | None:
    """The region with label 1 as an SVG path, and the exact parameters of the member that has it."""
    data, witness = scene.formula, scene.members[labeling]
    if data is None or (member := member_to_draw(data, scene.points, labeling, witness, 2 * reach)) is None:
        return None
    if (rings := _rings(data, member, reach)) is None:
        return None
    is_witness = all(value == witness_value(witness[name.name]) for name, value in member.items())
    # Any other member was rounded to a few digits before its labels were checked.
    rounded = {name.name: _decimal(value) for name, value in member.items()}
    path = "".join(
        "M" + "L".join(f"{_SIDE * x:.2f} {_SIDE * (1 - y):.2f}" for x, y in ring) + "Z" for ring in rings
    )
    return {"path": path, "text": _listed(witness if is_witness else rounded)}


def _decimal(value: float) -> str:
    text = f"{value:g}"
    return str(Fraction(text)) if "e" in text else text


def _rings(data: FormulaClass, member: Mapping[Var, float], reach: float) -> list[Any] | None:
    if data.dimension == 2:
        return outlines(data, member, (-reach, -reach), 2 * reach)
    found = stretches(data, member, -reach, 2 * reach)
    return None if found is None else [[(a, -1), (b, -1), (b, 2), (a, 2)] for a, b in found]
