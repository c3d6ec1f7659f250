"""The commands that check a text while it is typed."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from ..faults import InputError
from .common import DEFAULT_TIMEOUT, TimeoutOption, flag, reporting_faults


@contextmanager
def needing_the_extra() -> Iterator[None]:
    """Around the imports of what the extra `live` brings."""
    with reporting_faults():
        try:
            yield
        except ModuleNotFoundError as fault:
            package = (fault.name or "").partition(".")[0]
            if package == "workbench":
                raise
            raise InputError(
                f"this command needs {package}, which comes with the extra `live`. To get it, run\n"
                'pip install "pac-workbench[live]"\n'
                "or, in a checkout,\n"
                'pip install ".[live]"'
            ) from None


def edit(
    path: Annotated[
        Path | None, typer.Argument(metavar="PATH", help="A file or a folder; with none, a gallery.")
    ] = None,
    port: Annotated[
        int | None, typer.Option("--port", min=0, max=65535, metavar="N", help="With 0, any that is free.")
    ] = None,
    no_browser: Annotated[bool, flag("--no-browser", "Only print the address.")] = False,
    timeout: TimeoutOption = DEFAULT_TIMEOUT,
) -> None:
    """Open a page in the browser that checks each step as you type."""
    from ..runtime.pool import valid_limit

    with needing_the_extra():
        from ..live.page.server import serve

        serve(path, port, valid_limit(timeout), not no_browser, _announce)


def _announce(address: str) -> None:
    """On a line of its own, which no terminal's width breaks."""
    print(f"The workbench is at\n{address}\nPress Ctrl-C to stop it.", flush=True)


def lsp(
    timeout: TimeoutOption = DEFAULT_TIMEOUT,
    stdio: Annotated[bool, typer.Option("--stdio", hidden=True)] = False,  # some editors always pass it
) -> None:
    """Serve an editor as a language server, on standard input and output."""
    with needing_the_extra():
        from ..live.lsp.server import serve
    with reporting_faults():
        status = serve(timeout)
    raise typer.Exit(status)
