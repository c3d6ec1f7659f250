"""The `simulate` command."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

import typer

from .common import (
    DEFAULT_TIMEOUT,
    JsonOption,
    TimeoutOption,
    check_plot,
    console,
    print_json,
    reporting_faults,
    writing_files,
)


def _option(name: str, value: str, meaning: str) -> Any:
    return typer.Option(f"--{name}", metavar=value, help=meaning)


def simulate(
    family: Annotated[
        str, typer.Argument(metavar="CLASS", help="thresholds, intervals, interval_unions or a finite class.")
    ],
    eps: Annotated[str, _option("eps", "NUMBER", "ERM fails when its excess risk is above this.")],
    delta: Annotated[str, _option("delta", "NUMBER", "The failure probability to reach.")] = "0.05",
    distribution: Annotated[
        str, _option("distribution", "TEXT", "uniform, 'atoms(15)', '(point, weight), ...' or a CSV file.")
    ] = "uniform",
    target: Annotated[
        str | None, _option("target", "TEXT", "The true hypothesis: '0.3', '[0.2, 0.6]', a name or a number.")
    ] = None,
    noise: Annotated[
        str, _option("noise", "NUMBER", "The chance of a flipped label (finite classes).")
    ] = "0",
    without_empty: Annotated[
        bool, typer.Option("--without-empty", help="Leave the empty interval out, as the lecture does.")
    ] = False,
    m: Annotated[str | None, _option("m", "SIZES", "The sample sizes: '45', '10, 20' or '1..30'.")] = None,
    trials: Annotated[
        str | None, _option("trials", "N", "Run N trials for each size, even if exact.")
    ] = None,
    seed: Annotated[str, _option("seed", "N", "The seed of the trials.")] = "0",
    plot: Annotated[Path | None, _option("plot", "FILE", "Draw into an .svg, .png or .pdf file.")] = None,
    as_json: JsonOption = False,
    timeout: TimeoutOption = DEFAULT_TIMEOUT,
) -> None:
    """Show how often ERM fails, beside the bound."""
    from ..report.figures import save_figure
    from ..report.simulation import simulation_figure, simulation_json, write_simulation
    from ..simulation import api

    with reporting_faults(as_json), writing_files() as outputs:
        check_plot(plot, outputs)
        result = api.simulate(
            family,
            eps,
            delta,
            distribution=distribution,
            target=target,
            noise=noise,
            without_empty=without_empty,
            m=m,
            trials=trials,
            seed=seed,
            timeout=timeout,
        )
        if plot is not None:
            save_figure(simulation_figure(result), plot, outputs)
    if as_json:
        print_json(simulation_json(result))
    else:
        write_simulation(console(), result)
