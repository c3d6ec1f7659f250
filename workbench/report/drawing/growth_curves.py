"""Growth against Sauer's bound, and sample sizes. Each series has its own marker or dashes."""

from __future__ import annotations

from collections.abc import Callable
from math import e, log10
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator

from ...classes.class_results import GrowthResult
from ...kernel.oracles.growth import binomial_sum
from ..figures import new_figure
from .style import BLUE, GREY, ORANGE, PALE_BLUE, clipped, title

# The sample size at arrays of ε and δ; nan where the assumptions fail.
SampleSize = Callable[[Any, Any], Any]
MARGINS, CONFIDENCES = np.geomspace(0.01, 0.5, 40), np.geomspace(0.0001, 0.5, 40)
_SERIES = ((BLUE, "-"), (ORANGE, "--"), ("black", ":"))
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def _count(value: float, _position: object = None) -> str:
    if value < 10**6:
        return f"{value:,g}"
    power = int(log10(value) + 1e-9)
    return f"{value / 10**power:.0f}·".removeprefix("1·") + "10" + str(power).translate(_RAISED)


def _finish(axes: Axes, across: str, up: str) -> None:
    axes.set_yscale("log")
    low, high = axes.get_ylim()
    if high < 300 * low:
        axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.yaxis.set_major_formatter(_count)
    axes.minorticks_off()
    axes.set_xlabel(across, fontsize=12, parse_math=False)
    axes.set_ylabel(up, fontsize=12)
    axes.tick_params(labelsize=11)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)
    axes.legend(fontsize=11, frameon=False, handlelength=2.6)


def _counts_axes(heading: str, largest: int) -> tuple[Figure, Axes]:
    figure = new_figure(7.5, 4.4)
    axes = figure.subplots()
    axes.set_title(title(heading), fontsize=13, parse_math=False)
    sizes = range(1, largest + 1)
    axes.plot(sizes, [2.0**n for n in sizes], ":", color=GREY, linewidth=2, label="all 2ⁿ labelings")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    return figure, axes


def growth_figure(result: GrowthResult) -> Figure:
    rows = result.rows
    figure, axes = _counts_axes(f"The growth function of {clipped(result.family)}", len(rows))
    sizes = [row.n for row in rows]
    dots: dict[str, Any] = {"markevery": len(rows) // 25 + 1, "linewidth": 2}
    lower, upper = [float(max(row.lower, 1)) for row in rows], [float(row.upper) for row in rows]
    sauer = [float(row.sauer) for row in rows if row.sauer is not None]
    if sauer:
        axes.plot(
            sizes, sauer, "--s", color=ORANGE, fillstyle="none", markersize=10, label="Sauer's bound", **dots
        )
    if not result.settled:
        axes.fill_between(sizes, lower, upper, color=PALE_BLUE)
        axes.plot(sizes, upper, "-.v", color=BLUE, label="growth is at most", **dots)
    name = "growth" if result.settled else "growth is at least"
    axes.plot(sizes, lower, "-o", color=BLUE, label=name, **dots)
    axes.set_yscale("log")
    # 2ⁿ leaves the figure, so that it does not flatten the others.
    axes.set_ylim(0.8, min(2.0 ** len(rows) * 1.5, 30 * max(*upper, *sauer, 1)))
    _finish(axes, "number of points n", "labelings")
    return figure


def sauer_figure(dimension: int) -> Figure:
    sizes = range(1, 3 * dimension + 8)
    figure, axes = _counts_axes(f"Bounds on the growth function at VC dimension d = {dimension}", len(sizes))
    sums = [float(binomial_sum(n, dimension)) for n in sizes]
    axes.plot(sizes, sums, "--s", color=ORANGE, fillstyle="none", linewidth=2, label="Sauer's bound")
    late = sizes[dimension - 1 :]
    powers = [(e * n / dimension) ** dimension for n in late]
    axes.plot(late, powers, color=BLUE, linewidth=2, label="(en/d)ᵈ, for n ≥ d")
    _finish(axes, "number of points n", "labelings")
    return figure


def sample_size_figure(size: SampleSize, margin: str, confidence: str, heading: str) -> Figure:
    figure = new_figure(7.5, 4)
    figure.suptitle(title(heading), fontsize=13, parse_math=False)
    left, right = figure.subplots(1, 2)
    for (colour, dashes), delta, eps in zip(_SERIES, (0.001, 0.01, 0.1), (0.02, 0.05, 0.1), strict=True):
        style: dict[str, Any] = {"color": colour, "linestyle": dashes, "linewidth": 2}
        left.plot(MARGINS, size(MARGINS, delta), label=f"{confidence} = {delta}", **style)
        right.plot(CONFIDENCES, size(eps, CONFIDENCES), label=f"{margin} = {eps}", **style)
    right.sharey(left)
    for axes, name, ticks in (
        (left, margin, (0.01, 0.03, 0.1, 0.3)),
        (right, confidence, (1e-4, 1e-3, 0.01, 0.1)),
    ):
        axes.set_xscale("log")
        axes.set_xticks(ticks, [f"{tick:g}" for tick in ticks])
        _finish(axes, name, "sample size m₀" if axes is left else "")
    return figure
