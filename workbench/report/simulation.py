"""A simulation as a table, as JSON and as a figure."""

from __future__ import annotations

from dataclasses import asdict
from fractions import Fraction
from math import nan
from textwrap import shorten
from typing import TYPE_CHECKING

from rich.console import Console

from ..simulation.simulation_results import Row, Simulation
from .figures import new_figure
from .text import harmless, write, write_table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_TINY = 1e-300


def simulation_json(result: Simulation) -> dict[str, object]:
    return asdict(
        result, dict_factory=lambda pairs: {k: str(v) if isinstance(v, Fraction) else v for k, v in pairs}
    )


def _given(value: Fraction) -> str:
    return text if Fraction(text := f"{float(value):g}") == value else str(value)


def _rounded(value: float) -> str:
    return f"{value:.4g}" if value >= _TINY else f"< {_TINY}"


def _event(result: Simulation) -> str:
    return f"{'excess risk' if result.noise else 'risk'} > {_given(result.eps)}"


def row_cells(row: Row) -> dict[str, str]:
    cells = {"m": str(row.m)}
    if row.probability is not None:
        cells["exact"] = "0" if row.fraction == 0 else _rounded(row.probability)
    if seen := row.evidence:
        cells["in trials"] = f"{seen.failures / seen.trials:.4g}"
        cells["95% interval"] = f"{seen.low:.3g} to {seen.high:.3g}"
    if row.bound is not None:
        cells["bound"] = _rounded(row.bound)
    return cells


def least_size_text(result: Simulation) -> str:
    delta = f"delta = {_given(result.delta)}"
    if result.least_m is None:
        if result.exact:
            return f"none: the probability stays above {delta}"
        return f"not found: at the largest size tried, the interval reaches above {delta}"
    if result.exact:
        return f"{result.least_m}: from there on, the probability is at most {delta} on this task"
    return f"about {result.least_m}: from there on, the intervals of the sizes tried lie below {delta}"


def write_simulation(console: Console, result: Simulation) -> None:
    write(console, f"The probability that ERM on {result.family} has {_event(result)}")
    noise = f", each label flipped with probability {_given(result.noise)}" if result.noise else ""
    task = [("data", result.distribution), ("target", result.target + noise), ("ERM", result.rule)]
    for label, text in (*task, *(("read", str(read)) for read in result.read)):
        write(console, text, f"{label}:".ljust(9), 2)
    console.print()
    rows = [row_cells(row) for row in result.rows]
    write_table(console, [list(rows[0]), *(list(row.values()) for row in rows)], 2)
    console.print()
    write(console, least_size_text(result), "least m: ", 2)
    if result.m0 is not None:
        write(console, f"{result.m0}, from the bound {result.bound}", "m0:      ", 2)
    for note in result.notes:
        write(console, note, indent=2)
    if seen := result.rows[0].evidence:
        caution = f"Trials are evidence, not proof: {seen.trials:,} for each m, seed {result.seed}."
        write(console, caution, indent=2)


def simulation_figure(result: Simulation) -> Figure:
    """Each series has its own marker or dashes, so the figure reads in grey too."""
    from matplotlib.ticker import MaxNLocator

    figure = new_figure()
    axes = figure.subplots()
    sizes, delta = [row.m for row in result.rows], float(result.delta)
    exact = [row.probability for row in result.rows if row.probability is not None]
    trials = [row.evidence for row in result.rows if row.evidence]
    bounds = [row.bound for row in result.rows if row.bound is not None]
    visible = [value for value in (*exact, *bounds, *(seen.high for seen in trials)) if value > 0]
    floor = max(min([delta, *visible]) / 3, delta * 1e-6)
    axes.set(yscale="log", ylim=(floor, 1.6), xlabel="sample size m", ylabel=f"Pr[{_event(result)}]")
    if bounds:
        axes.plot(sizes, bounds, "--^", color="#D55E00", markersize=4, label=f"bound {result.bound}")
    shares = [seen.failures / seen.trials for seen in trials]
    if exact:
        values = [value if value >= floor else nan for value in exact]
        axes.plot(sizes, values, "-o", color="#0072B2", markersize=4, label="exact")
    if trials:
        label = f"evidence: {trials[0].trials:,} trials, 95% interval"
        axes.vlines(sizes, [max(seen.low, floor) for seen in trials], [seen.high for seen in trials], "black")
        axes.plot(sizes, [s or nan for s in shares], "s", color="black", fillstyle="none", label=label)
    if below := [m for m, value in zip(sizes, exact or shares, strict=True) if value < floor]:
        colour, label = ("#0072B2", "0, or below the axis") if exact else ("black", "no failure seen")
        axes.plot(below, [floor] * len(below), "v", color=colour, clip_on=False, label=label)
    axes.axhline(delta, color="dimgrey", linewidth=1, label=f"δ = {_given(result.delta)}")
    least = f"least m {'=' if result.exact else '≈'} {result.least_m}"
    for size, dashes, label in ((result.least_m, ":", least), (result.m0, "-.", f"m₀ = {result.m0}")):
        if size is not None:
            axes.axvline(size, color="dimgrey", linestyle=dashes, linewidth=1.2, label=label)
    if sizes[-1] > 5 * sizes[len(sizes) // 2]:
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter("{x:,.0f}")
    else:
        axes.set_xlim(left=0)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter("{x:g}")
    axes.grid(alpha=0.25)
    noise = f"noise {_given(result.noise)}; " if result.noise else ""
    lines = f"ERM on {result.family}", f"{result.distribution}; {noise}target {result.target}"
    axes.set_title("\n".join(shorten(harmless(line), 80) for line in lines), fontsize=11, parse_math=False)
    figure.legend(loc="outside lower center", ncols=3, frameon=False, fontsize=9)
    return figure
