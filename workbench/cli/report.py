"""The `report` command."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from .common import (
    DEFAULT_TIMEOUT,
    JsonOption,
    PathsArgument,
    StrictOption,
    TimeoutOption,
    flag,
    option,
    print_json,
    say,
    working,
)


def report(
    output: Annotated[
        str, option("--output -o", "FILE", "A name that ends in .html or .tex, or workbench.sty.")
    ],
    paths: PathsArgument = None,
    title: Annotated[str | None, option("--title", "TEXT", "The report's title.")] = None,
    fragment: Annotated[bool, flag("--fragment", "LaTeX to \\input in your own document.")] = False,
    beamer: Annotated[bool, flag("--beamer", "LaTeX slides.")] = False,
    as_json: JsonOption = False,
    timeout: TimeoutOption = DEFAULT_TIMEOUT,
    strict: StrictOption = False,
) -> None:
    """Check files, and write them out as a web page or as LaTeX."""
    from ..datafiles.file_read import count_text
    from ..report.claims_json import claims_json
    from ..report.document.publishing import publish

    with working(as_json) as outputs:
        done = publish(
            paths or (),
            Path(output),
            outputs,
            timeout,
            title=title,
            fragment=fragment,
            beamer=beamer,
            strict=strict,
        )
    if as_json:
        print_json({"files": [str(file) for file in done.files], **claims_json(done.results)})
    else:
        pictures = len(done.files) - 1
        beside = f", and {count_text(pictures, 'picture')} beside it" if pictures else ""
        say(f"Wrote {output}{beside}. {done.summary}")
    raise typer.Exit(0 if all(result.as_expected(strict) for result in done.results) else 1)
