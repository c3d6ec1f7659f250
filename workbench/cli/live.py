"""The commands that check a text while it is typed."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from ..faults import InputError
from .common import DEFAULT_TIMEOUT, TimeoutOption, reporting_faults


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


def lsp(
    timeout: TimeoutOption = DEFAULT_TIMEOUT,
    stdio: Annotated[bool, typer.Option("--stdio", hidden=True)] = False,  # some editors always pass it
) -> None:
    """Serve an editor as a language server, on standard input and output."""
    with needing_the_extra():
        from ..live.lsp.server import serve
    raise typer.Exit(serve(timeout))
