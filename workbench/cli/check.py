"""The `check` and `prove` commands."""

from __future__ import annotations

from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .common import (
    DEFAULT_TIMEOUT,
    JsonOption,
    TimeoutOption,
    console,
    print_json,
    reporting_faults,
    writing_files,
)

if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..results import ClaimResult

StrictOption = Annotated[bool, typer.Option("--strict", help="Count a conditional claim as a failure.")]
VerboseOption = Annotated[
    bool, typer.Option("--verbose", "-v", help="Show each step, and what each claim rests on.")
]


def check(
    paths: Annotated[
        list[str] | None,
        typer.Argument(metavar="PATH", help="Files (.wb, .md, .tex) or folders.", show_default=False),
    ] = None,
    as_json: JsonOption = False,
    timeout: TimeoutOption = DEFAULT_TIMEOUT,
    strict: StrictOption = False,
    verbose: VerboseOption = False,
    jobs: Annotated[
        int | None,
        typer.Option(
            "--jobs", min=1, metavar="N", help="Claims checked at once: by default one a core, up to 4."
        ),
    ] = None,
    certificates: Annotated[
        str | None,
        typer.Option(
            "--certificates", metavar="DIR", help="Write each claim's evidence here, for `recheck`."
        ),
    ] = None,
    fresh: Annotated[bool, typer.Option("--fresh", help="Use no stored result.")] = False,
) -> None:
    """Check files or folders; with none, the bundled theorems."""
    from ..checking import api

    with reporting_faults(as_json), ExitStack() as stack:
        if certificates is not None:
            from ..certificates.writing import certifying

            outputs = stack.enter_context(writing_files())
            certifier = stack.enter_context(certifying(Path(certificates), outputs))
        checker = None if certificates is None else certifier
        total, arriving = api.start_check(paths or (), timeout, jobs, fresh or bool(checker), checker=checker)
        if as_json:
            results = list(arriving)
        else:
            from ..report.claims_text import write_run

            results = write_run(console(), arriving, total, strict, verbose)
        lacking = [] if certificates is None else certifier.publish(results, outputs)
    if lacking:
        from ..report.text import write

        write(console(stderr=True), f"no certificate was written for {', '.join(lacking)}", "error: ")
    _finish(results, as_json, strict, complete=not lacking)


def prove(
    formula: Annotated[str, typer.Argument(metavar="FORMULA", help="For example 'exp(x) >= 1 + x'.")],
    assume: Annotated[
        list[str] | None, typer.Option("--assume", metavar="'A; B'", help="Assumptions. May be repeated.")
    ] = None,
    given: Annotated[
        list[str] | None,
        typer.Option(
            "--given", metavar="SETTING", help="The learning setting, as in 'finite H, realizable'."
        ),
    ] = None,
    as_json: JsonOption = False,
    timeout: TimeoutOption = DEFAULT_TIMEOUT,
    strict: StrictOption = False,
    verbose: VerboseOption = False,
) -> None:
    """Prove or refute one formula."""
    from ..checking import api

    with reporting_faults(as_json):
        result = api.prove(formula, "; ".join(assume or ()), ", ".join(given or ()), timeout=timeout)
    if not as_json:
        from ..report.claims_text import write_claim

        write_claim(console(), result, strict, verbose, in_file=False)
    _finish([result], as_json, strict)


def _finish(results: Sequence[ClaimResult], as_json: bool, strict: bool, complete: bool = True) -> None:
    if as_json:
        from ..report.claims_json import claims_json

        print_json(claims_json(results))
    raise typer.Exit(0 if complete and all(result.as_expected(strict) for result in results) else 1)
