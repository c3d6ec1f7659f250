"""What the commands share: options, the console, JSON, and how a fault ends a command."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..faults import InputError
from ..runtime.budget import OutOfTime
from ..runtime.channel import WorkerFailed

if TYPE_CHECKING:
    from rich.console import Console

    from ..runtime.outputs import Outputs

DEFAULT_TIMEOUT = 10.0


def option(names: str, value: str, meaning: str) -> Any:
    """An option that takes a value."""
    return typer.Option(*names.split(), metavar=value, help=meaning)


def flag(names: str, meaning: str) -> Any:
    return typer.Option(*names.split(), help=meaning)


PathsArgument = Annotated[
    list[str] | None,
    typer.Argument(metavar="PATH", help="Files (.wb, .md, .tex) or folders.", show_default=False),
]
AssumeOption = Annotated[list[str] | None, option("--assume", "'A; B'", "Assumptions. May be repeated.")]
JsonOption = Annotated[bool, flag("--json", "Print JSON, and nothing else.")]
StrictOption = Annotated[bool, flag("--strict", "Count a conditional claim as a failure.")]
TimeoutOption = Annotated[float, option("--timeout", "SECONDS", "The time limit for each claim or question.")]
PlotOption = Annotated[Path | None, option("--plot", "FILE", "Draw into an .svg, .png or .pdf file.")]


def console(stderr: bool = False) -> Console:
    """A console that reads no markup. Print what the user wrote through `report.text`."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def say(text: str, label: str = "", stderr: bool = False, **layout: Any) -> None:
    """`report.text.write`, which is loaded only if there is something to say."""
    from ..report.text import write

    write(console(stderr), text, label, **layout)


def print_json(data: object) -> None:
    # An answer may be a very long integer, which Python by default refuses to print.
    sys.set_int_max_str_digits(0)
    print(json.dumps(data, indent=2), flush=True)


def writing_files() -> AbstractContextManager[Outputs]:
    """Backups are told of on standard error, which leaves JSON alone."""
    from ..runtime.outputs import writing

    return writing(lambda message: say(message, "note: ", stderr=True))


@contextmanager
def working(as_json: bool, plot: Path | None = None) -> Iterator[Outputs]:
    """For work that may write files. A bad name for the plot is refused before it begins."""
    with reporting_faults(as_json), writing_files() as outputs:
        if plot is not None:
            from ..report.figures import figure_format

            figure_format(plot)
            outputs.check(plot)
        yield outputs


@contextmanager
def reporting_faults(as_json: bool = False) -> Iterator[None]:
    """End the command with a message: status 2 for bad input, 1 for a limit that ended the work."""
    try:
        yield
    except BrokenPipeError:
        raise
    except InputError as fault:
        raise _failure(fault, 2, as_json) from None
    except OSError as fault:
        message = f"cannot open {fault.filename}: {fault.strerror}" if fault.filename else str(fault)
        raise _failure(InputError(message), 2, as_json) from None
    except (OutOfTime, WorkerFailed) as fault:
        raise _failure(InputError(str(fault) or "the time limit ended the work"), 1, as_json) from None


def _failure(fault: InputError, status: int, as_json: bool) -> typer.Exit:
    from ..report.text import write_place

    say(fault.message, "error: ", stderr=True)
    if fault.place is not None:
        write_place(console(stderr=True), fault.place, 2)
    if as_json:
        print_json({"error": str(fault)})
    return typer.Exit(status)
