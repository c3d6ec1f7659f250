"""The `shatter`, `vcdim` and `growth` commands."""

from __future__ import annotations

import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..faults import InputError
from .common import DEFAULT_TIMEOUT, JsonOption, PlotOption, TimeoutOption, console, print_json, working

if TYPE_CHECKING:
    from ..classes.class_results import ClassResult

ClassArgument = Annotated[
    str, typer.Argument(metavar="CLASS", help="For example 'halfspaces(2)' or '(x) -> a <= x <= b'.")
]


def _answer(ask: Callable[[], ClassResult], as_json: bool, timeout: float, plot: Path | None) -> None:
    with working(as_json, plot) as outputs:
        result = ask()
    from ..report.classes_text import answer_json, write_answer

    if as_json:
        print_json(answer_json(result))
    else:
        write_answer(console(), result)
    if plot is not None:
        from ..report.figures import save_figure
        from ..report.pictures import picture_of

        # The answer stands even if there is no picture, so this fault is never given as JSON.
        with working(False):
            try:
                picture = picture_of(result, timeout)
            except InputError as fault:
                raise InputError(f"nothing was drawn: {fault.message}") from None
            save_figure(picture.draw(), plot, outputs)
    raise typer.Exit(0 if result.settled else 1)


def shatter(
    family: ClassArgument,
    points: Annotated[str, typer.Argument(metavar="POINTS", help="'1, 2, 3', '(0,0), (1,0)' or a CSV file.")],
    as_json: JsonOption = False,
    timeout: TimeoutOption = DEFAULT_TIMEOUT,
    plot: PlotOption = None,
) -> None:
    """Find the labelings that a class gives to some points."""
    from ..classes import api

    _answer(lambda: api.shatter(family, points, timeout=timeout), as_json, timeout, plot)


def vcdim(
    family: ClassArgument,
    as_json: JsonOption = False,
    timeout: TimeoutOption = DEFAULT_TIMEOUT,
    plot: PlotOption = None,
) -> None:
    """Prove bounds on the VC dimension of a class."""
    from ..classes import api

    _answer(lambda: api.vcdim(family, timeout=timeout), as_json, timeout, plot)


def growth(
    family: ClassArgument,
    n: Annotated[str, typer.Argument(metavar="N", help="The largest number of points, up to 200.")],
    as_json: JsonOption = False,
    timeout: TimeoutOption = DEFAULT_TIMEOUT,
    plot: PlotOption = None,
) -> None:
    """Prove bounds on the growth function of a class."""
    from ..classes import api

    # What is not a small whole number is refused as 0 is, and so in JSON too.
    size = int(n) if re.fullmatch("[0-9]{1,9}", n) else 0
    _answer(lambda: api.growth(family, size, timeout=timeout), as_json, timeout, plot)
