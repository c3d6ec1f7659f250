"""The `check` and `prove` commands."""

from __future__ import annotations

from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .common import (
    DEFAULT_TIMEOUT,
    AssumeOption,
    JsonOption,
    PathsArgument,
    StrictOption,
    TimeoutOption,
    console,
    flag,
    option,
    print_json,
    reporting_faults,
    say,
    writing_files,
)

if TYPE_CHECKING:
    from ..results import ClaimResult

VerboseOption = Annotated[bool, flag("--verbose -v", "Show each step, and what each claim rests on.")]


def check(
    paths: PathsArgument = None,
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
        str | None, option("--certificates", "DIR", "Write each claim's evidence here, for `recheck`.")
    ] = None,
    fresh: Annotated[bool, flag("--fresh", "Use no stored result.")] = False,
) -> None:
    """Check files or folders; with none, the bundled theorems."""
    from ..api import check_sheet
    from ..checking import api

    with reporting_faults(as_json), ExitStack() as stack:
        certifier = None
        if certificates is not None:
            from ..certificates.writing import certifying

            outputs = stack.enter_context(writing_files())
            certifier = stack.enter_context(certifying(Path(certificates), outputs))
            fresh = True  # a stored result has no evidence
        on_sheet = check_sheet if certifier is None else None
        total, arriving = api.start_check(
            paths or (), timeout, jobs, fresh, checker=certifier, on_sheet=on_sheet
        )
        if as_json:
            results = list(arriving)
        else:
            from ..report.claims_text import write_run

            results = write_run(console(), arriving, total, strict, verbose)
        lacking = [] if certifier is None else certifier.publish(results, outputs)
    if lacking:
        say(f"no certificate was written for {', '.join(lacking)}", "error: ", stderr=True)
    _finish(results, as_json, strict, complete=not lacking)


def prove(
    formula: Annotated[str, typer.Argument(metavar="FORMULA", help="For example 'exp(x) >= 1 + x'.")],
    assume: AssumeOption = None,
    given: Annotated[
        list[str] | None, option("--given", "SETTING", "The learning setting, as in 'finite H, realizable'.")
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


def _finish(results: list[ClaimResult], as_json: bool, strict: bool, complete: bool = True) -> None:
    if as_json:
        from ..report.claims_json import claims_json

        print_json(claims_json(results))
    raise typer.Exit(0 if complete and all(result.as_expected(strict) for result in results) else 1)
