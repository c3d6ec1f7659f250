"""The `compare` command."""

from __future__ import annotations

from dataclasses import asdict
from typing import Annotated

import typer

from .common import DEFAULT_TIMEOUT, JsonOption, TimeoutOption, console, print_json, reporting_faults


def compare(
    at: Annotated[
        list[str] | None,
        typer.Option(
            "--at",
            metavar="VALUES",
            help="As in 'eps=0.05, delta=0.05, d=10'. K is the size of a finite class.",
        ),
    ] = None,
    as_json: JsonOption = False,
    timeout: TimeoutOption = DEFAULT_TIMEOUT,
) -> None:
    """Set the sample sizes of the textbook bounds side by side."""
    from ..derivation import book_sizes as comparing
    from ..report import derivation as report

    with reporting_faults(as_json):
        rows = comparing.compare(", ".join(at or ()), timeout)
    if as_json:
        print_json({"bounds": [asdict(row) for row in rows]})
    else:
        report.write_comparison(console(), rows)
    raise typer.Exit(0 if all(row.value is not None for row in rows) else 1)
