"""The `audit` command."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from ..faults import InputError
from .common import JsonOption, console, flag, option, print_json, working


def audit(
    paths: Annotated[list[str], typer.Argument(metavar="PATH", help="Notes (.tex, .md, .ipynb) or folders.")],
    output: Annotated[Path | None, option("--output -o", "PAGE", "Show every link in an .html file.")] = None,
    claims: Annotated[
        Path | None, option("--claims", "FILE", "Write the links as claims, to a .wb file.")
    ] = None,
    verbose: Annotated[bool, flag("--verbose -v", "List every link, and not only the suspects.")] = False,
    as_json: JsonOption = False,
    timeout: Annotated[float, option("--timeout", "SECONDS", "The time limit for each link.")] = 5,
    jobs: Annotated[
        int | None,
        typer.Option(
            "--jobs", min=1, metavar="N", help="Links checked at once: by default one a core, up to 4."
        ),
    ] = None,
    fresh: Annotated[bool, flag("--fresh", "Use no stored result.")] = False,
) -> None:
    """Check the displayed formulas of lecture notes as they are."""
    from ..auditing import api, showing
    from ..auditing.findings import Audit
    from ..report.claims_text import progress_bar

    with working(as_json) as outputs:
        wanted = [(output, ".html", showing.audit_page), (claims, ".wb", showing.audit_claims)]
        for path, suffix, _ in wanted:
            if path is not None and path.suffix.lower() != suffix:
                raise InputError(f"cannot write {path}: the name must end in {suffix}")
        links = api.links_in(paths)
        outputs.check(*(path for path, _, _ in wanted if path))
        with progress_bar(console(stderr=True), len(links)) as advance:
            done = Audit(tuple(api.findings(links, timeout, jobs, fresh, tell=lambda *_: advance())))
        outputs.write({path: show(done).encode(errors="replace") for path, _, show in wanted if path})
    if as_json:
        print_json(showing.audit_json(done))
    else:
        showing.write_audit(console(), done, verbose)
    raise typer.Exit(1 if done.suspects else 0)
