"""The `simulate` command."""

from __future__ import annotations

from typing import Annotated

import typer

from .common import (
    DEFAULT_TIMEOUT,
    JsonOption,
    PlotOption,
    TimeoutOption,
    console,
    option,
    print_json,
    working,
)


def simulate(
    family: Annotated[
        str, typer.Argument(metavar="CLASS", help="thresholds, intervals, interval_unions or a finite class.")
    ],
    eps: Annotated[str, option("--eps", "NUMBER", "ERM fails when its excess risk is above this.")],
    delta: Annotated[str, option("--delta", "NUMBER", "The failure probability to reach.")] = "0.05",
    distribution: Annotated[
        str, option("--distribution", "TEXT", "uniform, 'atoms(15)', '(point, weight), ...' or a CSV file.")
    ] = "uniform",
    target: Annotated[
        str | None,
        option("--target", "TEXT", "The true hypothesis: '0.3', '[0.2, 0.6]', a name or a number."),
    ] = None,
    noise: Annotated[
        str, option("--noise", "NUMBER", "The chance of a flipped label (finite classes).")
    ] = "0",
    without_empty: Annotated[
        bool, typer.Option("--without-empty", help="Leave the empty interval out, as the lecture does.")
    ] = False,
    m: Annotated[str | None, option("--m", "SIZES", "The sample sizes: '45', '10, 20' or '1..30'.")] = None,
    trials: Annotated[
        str | None, option("--trials", "N", "Run N trials for each size, even if exact.")
    ] = None,
    seed: Annotated[str, option("--seed", "N", "The seed of the trials.")] = "0",
    plot: PlotOption = None,
    as_json: JsonOption = False,
    timeout: TimeoutOption = DEFAULT_TIMEOUT,
) -> None:
    """Show how often ERM fails, beside the bound."""
    from ..report.figures import save_figure
    from ..report.simulation import simulation_figure, simulation_json, write_simulation
    from ..simulation import api

    with working(as_json, plot) as outputs:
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
