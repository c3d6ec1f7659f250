"""The `derive` and `compare` commands."""

from __future__ import annotations

from dataclasses import asdict
from enum import StrEnum
from typing import Annotated

import typer

from .common import (
    DEFAULT_TIMEOUT,
    AssumeOption,
    JsonOption,
    TimeoutOption,
    console,
    option,
    print_json,
    reporting_faults,
)


class Format(StrEnum):
    TEXT = "text"
    LATEX = "latex"
    WB = "wb"


def derive(
    target: Annotated[
        str,
        typer.Argument(
            metavar="TARGET",
            help="An inequality, a term to minimise, or a name such as realizable, uniform, chebyshev, "
            "hoeffding, bernstein, vc, rademacher, occam, holdout, chernoff, "
            "gradient_descent, hedge, adaboost or adaboost_consistent.",
        ),
    ],
    unknown: Annotated[
        str | None, option("--for", "NAME", "The variable to solve for: m, or a named target's own.")
    ] = None,
    assume: AssumeOption = None,
    at: Annotated[
        list[str] | None, option("--at", "VALUES", "The other variables, as in 'eps=0.05, delta=0.01'.")
    ] = None,
    given: Annotated[
        list[str] | None, option("--given", "SETTING", "For a bound on Pr[…], as in 'finite H, realizable'.")
    ] = None,
    form: Annotated[Format, typer.Option("--format", help="wb is a claim file for check.")] = Format.TEXT,
    as_json: JsonOption = False,
    timeout: TimeoutOption = DEFAULT_TIMEOUT,
) -> None:
    """Solve a bound for one variable, with every step checked."""
    from ..derivation import api
    from ..report import derivation as report

    with reporting_faults(as_json):
        result = api.derive(
            target,
            unknown,
            "; ".join(assume or ()),
            ", ".join(at or ()),
            given=", ".join(given or ()),
            timeout=timeout,
        )
    if as_json:
        print_json(report.derivation_json(result))
    elif form is Format.TEXT or not (result.claims if form is Format.WB else result.steps):
        report.write_derivation(console(stderr=form is not Format.TEXT), result)
    else:
        print(report.as_latex(result) if form is Format.LATEX else report.as_claims(result), end="")
    raise typer.Exit(0 if result.settled else 1)


def compare(
    at: Annotated[
        list[str] | None,
        option(
            "--at",
            "VALUES",
            "As in 'eps=0.05, delta=0.05, d=10'. With m in the place of eps, radii are compared. Each bound "
            "needs its measure: VC dimension d, class size K, variance v, range M, Rademacher complexity "
            "c/sqrt(m), b bits, k candidates.",
        ),
    ] = None,
    as_json: JsonOption = False,
    timeout: TimeoutOption = DEFAULT_TIMEOUT,
) -> None:
    """Set the sample sizes, or the radii, of the textbook bounds side by side."""
    from ..derivation import book_sizes
    from ..report import derivation as report

    with reporting_faults(as_json):
        rows = book_sizes.compare(", ".join(at or ()), timeout)
    if as_json:
        print_json({"bounds": [asdict(row) for row in rows]})
    else:
        report.write_comparison(console(), rows)
    raise typer.Exit(0 if all(row.value is not None for row in rows) else 1)
