"""Every labeling of a few points, one to a panel. All panels share one axes, measured in inches."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, PathPatch, Rectangle
from matplotlib.path import Path

from ...faults import InputError
from ...kernel.build import COMPARISONS
from ...kernel.oracles.classes import FormulaClass
from ...kernel.terms import Op, Var
from .class_scenes import Scene
from .classifiers import member_to_draw, outlines, score, stretches, witness_value
from .style import BLUE, GREY, ORANGE, PALE_BLUE, clipped, letter, title

_WIDTH, _GAP, _HEADING, _LEGEND = 7.6, 0.12, 0.26, 0.45
_MARKS: dict[str, dict[str, Any]] = {
    "1": {"marker": "o", "color": BLUE, "markerfacecolor": BLUE, "linestyle": ""},
    "0": {"marker": "s", "color": "black", "markerfacecolor": "white", "linestyle": ""},
}
_IMPOSSIBLE: dict[str, Any] = {
    "edgecolor": ORANGE,
    "facecolor": "#FDF1E7",
    "linestyle": "--",
    "linewidth": 1.6,
}


def summary(scene: Scene) -> str:
    total, family = 2 ** len(scene.points), clipped(scene.family)
    points = "{" + clipped(", ".join(scene.names)) + "}"
    if len(scene.members) == total:
        return f"{family} gives all {total} labelings of {points}"
    settled = len(scene.members) + len(scene.missing) == total
    count = f"{'' if settled else 'at least '}{len(scene.members)}"
    return f"{family} gives {count} of the {total} labelings of {points}"


@dataclass(frozen=True)
class _Panel:
    """A box on the page, and the part of the line or the plane that it shows."""

    axes: Axes
    corner: Any
    size: Any
    low: Any
    span: float

    def place(self, points: Any) -> Any:
        shares = (points - self.low) / self.span
        return self.corner + self.size * (shares if shares.shape[1] == 2 else np.c_[shares, 0 * shares + 0.5])

    def line(self, shares: Any, **style: Any) -> None:
        self.axes.add_artist(Line2D(*(self.corner + self.size * np.array(shares)).T, clip_on=False, **style))

    def box(self, start: float = 0, end: float = 1, **style: Any) -> None:
        corner = self.corner[0] + start * self.size[0], self.corner[1]
        self.axes.add_artist(
            Rectangle(corner, (end - start) * self.size[0], self.size[1], clip_on=False, **style)
        )

    def write(self, x: float, y: float, text: str, **style: Any) -> None:
        across, up = self.corner + self.size * (x, y)
        self.axes.text(across, up, text, parse_math=False, **style)


def window(scene: Scene) -> tuple[Any, float]:
    """The lowest corner and the width of what a panel shows. InputError if the points cannot be shown."""
    if any(abs(x) > 10**100 for point in scene.points for x in point):
        raise InputError("the points are too far out to draw")
    points = np.array(scene.points, dtype=float)
    span = float(np.ptp(points, axis=0).max() or 1) * (1.4 if points.shape[1] == 1 else 1.8)
    if len(np.unique(np.round((points - points[0]) / span * 200), axis=0)) < len(points):
        raise InputError("some of the points are too close together to tell apart in a picture")
    return (points.min(axis=0) + points.max(axis=0) - span) / 2, span


def labelings_figure(scene: Scene) -> Figure:
    low, span = window(scene)
    points, count = np.array(scene.points, dtype=float), 2 ** len(scene.points)
    flat = points.shape[1] == 1
    columns = min(count, 4 if flat or count <= 16 else 8)
    width = min((_WIDTH - _GAP) / columns - _GAP, 3 if flat else 1.5)
    size = np.array([width, 0.72 if flat else width])
    step, heading = size + np.array([_GAP, _HEADING + _GAP]), title(summary(scene))
    top = _LEGEND + count // columns * step[1]
    height = top + 0.15 + 0.25 * len(heading.splitlines())
    figure = Figure(figsize=(_WIDTH, height))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, _WIDTH), ylim=(0, height))
    axes.set_axis_off()
    axes.text(_WIDTH / 2, top + 0.04, heading, ha="center", va="bottom", fontsize=13, parse_math=False)
    left = (_WIDTH - columns * step[0] + _GAP) / 2
    for index, labels in enumerate(product("01", repeat=len(points))):
        corner = np.array([left + index % columns * step[0], top - (index // columns + 1) * step[1]])
        _draw_panel(_Panel(axes, corner, size, low, span), scene, points, "".join(labels))
    keys: list[Any] = [
        Line2D([], [], label=f"label {label}", markersize=8, **_MARKS[label]) for label in "10"
    ]
    if scene.formula:
        keys.append(Patch(facecolor=PALE_BLUE, edgecolor=BLUE, label="the classifier says 1"))
    if scene.missing:
        keys.append(Patch(label="impossible", **_IMPOSSIBLE))
    figure.legend(handles=keys, loc="lower center", ncols=4, frameon=False, fontsize=11, borderaxespad=0.1)
    return figure


def _draw_panel(panel: _Panel, scene: Scene, points: Any, labeling: str) -> None:
    narrow, note, colour = panel.size[0] < 1, "open", GREY
    if labeling in scene.missing:
        note, colour = "impossible", ORANGE
        panel.box(**_IMPOSSIBLE)
        for ends in ([(0, 0), (1, 1)], [(0, 1), (1, 0)]):
            panel.line(ends, color=ORANGE, linewidth=0.8, alpha=0.6)
    else:
        if labeling in scene.members:
            note = _draw_member(panel, scene, labeling)
        panel.box(fill=False, edgecolor=GREY, linewidth=0.6, zorder=2)
    above = 1 + 0.05 / panel.size[1]
    panel.write(0, above, labeling, fontsize=9 if narrow else 11, family="monospace", weight="bold")
    if not narrow:
        panel.write(1, above, note, ha="right", fontsize=10, color=colour)
    elif note in ("open", "not drawn"):
        panel.write(0.04, 0.04, note, fontsize=8, color=colour)
    places = panel.place(points)
    if points.shape[1] == 1:
        panel.line([(0, 0.5), (1, 0.5)], color="black", linewidth=0.7)
        _name_points(panel, scene, (points[:, 0] - panel.low[0]) / panel.span)
    for label, mark in _MARKS.items():
        if chosen := [place for place, given in zip(places, labeling, strict=True) if given == label]:
            dots = Line2D(
                *np.array(chosen).T, markersize=5.5 if narrow else 7, zorder=4, clip_on=False, **mark
            )
            panel.axes.add_artist(dots)


def _name_points(panel: _Panel, scene: Scene, shares: Any) -> None:
    """From the left, leaving out a name that would touch the one before."""
    free = 0.0
    for share, name in sorted(zip(shares, scene.names, strict=True)):
        half = 0.036 * len(name := clipped(name, 8)) / panel.size[0]
        if share - half >= free:
            panel.write(share, 0.05, name, ha="center", fontsize=8.5, zorder=5)
            free = share + half + 0.01


def _draw_member(panel: _Panel, scene: Scene, labeling: str) -> str:
    """Draw a classifier that gives the labeling, and return the few words that stand above it."""
    data, witness = scene.formula, scene.members[labeling]
    if data is None:
        return clipped(", ".join(witness.values()), 14)
    member = member_to_draw(data, scene.points, labeling, witness, panel.span)
    if member is None or not (_draw_on_line if data.dimension == 1 else _draw_in_plane)(panel, data, member):
        return "not drawn"
    if len(member) != 1:
        return ""
    ((name, value),) = member.items()
    shown, exact = f"{value:.4g}", witness[name.name].replace("*pi", "pi").replace("pi", "π")
    sign = "=" if float(shown) == value else "≈"
    # A labeling may need exactly the witness, such as a multiple of π.
    if sign == "≈" and len(exact) < 8 and value == witness_value(witness[name.name]):
        sign, shown = "=", exact
    return f"{clipped(letter(name.name), 5)} {sign} {shown}"


def _draw_on_line(panel: _Panel, data: FormulaClass, member: Mapping[Var, float]) -> bool:
    if (found := stretches(data, member, panel.low[0], panel.span)) is None:
        return False
    for start, end in found:
        panel.box(start, end, facecolor=PALE_BLUE, linewidth=0)
        panel.line([(start, 0.5), (end, 0.5)], color=BLUE, linewidth=2.2, solid_capstyle="butt")
    if isinstance(data.body, Op) and data.body.name in COMPARISONS[2:] and data.body.size > 3:
        shares = np.linspace(0, 1, 4001)
        values = {**member, data.coordinates[0]: panel.low[0] + panel.span * shares}
        heights = np.broadcast_to(score(data.body, values), shares.shape)
        # The ends may run off the panel, so that they do not flatten the curve among the points.
        heights = 0.5 + 0.27 * heights / max(np.abs(heights[570:-570]).max(), 1e-6)
        visible = np.where(np.abs(heights - 0.5) <= 0.5, heights, np.nan)
        panel.line(np.c_[shares, visible], color=BLUE, linewidth=1.1)
    return True


def _draw_in_plane(panel: _Panel, data: FormulaClass, member: Mapping[Var, float]) -> bool:
    if (rings := outlines(data, member, panel.low, panel.span)) is None:
        return False
    if rings:
        paths = (Path(panel.corner + panel.size * ring, closed=True) for ring in rings)
        region = Path.make_compound_path(*paths)
        panel.axes.add_artist(
            PathPatch(region, facecolor=PALE_BLUE, edgecolor=BLUE, linewidth=1.3, clip_on=False)
        )
    return True
