"""The `shatter`, `vcdim` and `growth` commands."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..faults import InputError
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

if TYPE_CHECKING:
    from ..classes.class_results import DimensionResult, GrowthResult, ShatterResult
    from ..runtime.outputs import Outputs

ClassArgument = Annotated[
    str, typer.Argument(metavar="CLASS", help="For example 'halfspaces(2)' or '(x) -> a <= x <= b'.")
]
PlotOption = Annotated[
    Path | None, typer.Option("--plot", metavar="FILE", help="Draw into an .svg, .png or .pdf file.")
]


def _draw(
    result: ShatterResult | DimensionResult | GrowthResult,
    plot: Path | None,
    outputs: Outputs,
    timeout: float,
) -> None:
    """It follows the answer, which stands even if there is no picture. So a fault is never given as JSON."""
    if plot is not None:
        from ..report.figures import save_figure
        from ..report.pictures import picture_of

        with reporting_faults(False):
            try:
                picture = picture_of(result, timeout)
            except InputError as fault:
                raise InputError(f"nothing was drawn: {fault.message}") from None
            save_figure(picture.draw(), plot, outputs)


def shatter(
    family: ClassArgument,
    points: Annotated[str, typer.Argument(metavar="POINTS", help="'1, 2, 3', '(0,0), (1,0)' or a CSV file.")],
    as_json: JsonOption = False,
    timeout: TimeoutOption = DEFAULT_TIMEOUT,
    plot: PlotOption = None,
) -> None:
    """Find the labelings that a class gives to some points."""
    from ..classes import api

    with reporting_faults(as_json), writing_files() as outputs:
        check_plot(plot, outputs)
        result = api.shatter(family, points, timeout=timeout)
    from ..report.classes_text import shatter_json, write_shatter

    if as_json:
        print_json(shatter_json(result))
    else:
        write_shatter(console(), result)
    _draw(result, plot, outputs, timeout)
    raise typer.Exit(1 if result.shattered is None else 0)


def vcdim(
    family: ClassArgument,
    as_json: JsonOption = False,
    timeout: TimeoutOption = DEFAULT_TIMEOUT,
    plot: PlotOption = None,
) -> None:
    """Prove bounds on the VC dimension of a class."""
    from ..classes import dimension

    with reporting_faults(as_json), writing_files() as outputs:
        check_plot(plot, outputs)
        result = dimension.vcdim(family, timeout=timeout)
    from ..report.classes_text import dimension_json, write_dimension

    if as_json:
        print_json(dimension_json(result))
    else:
        write_dimension(console(), result)
    _draw(result, plot, outputs, timeout)
    raise typer.Exit(0 if result.settled else 1)


def growth(
    family: ClassArgument,
    n: Annotated[str, typer.Argument(metavar="N", help="The largest number of points, up to 200.")],
    as_json: JsonOption = False,
    timeout: TimeoutOption = DEFAULT_TIMEOUT,
    plot: PlotOption = None,
) -> None:
    """Prove bounds on the growth function of a class."""
    from ..classes import api

    with reporting_faults(as_json), writing_files() as outputs:
        check_plot(plot, outputs)
        # What is not a small whole number is refused as 0 is, and so in JSON too.
        result = api.growth(family, int(n) if re.fullmatch("[0-9]{1,9}", n) else 0, timeout=timeout)
    from ..report.classes_text import growth_json, write_growth

    if as_json:
        print_json(growth_json(result))
    else:
        write_growth(console(), result)
    _draw(result, plot, outputs, timeout)
    raise typer.Exit(0 if result.settled else 1)
