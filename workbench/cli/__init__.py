"""The `workbench` command."""

from __future__ import annotations

import gc
import io
import os
import re
import sys
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from .. import __version__
from . import audit, axioms, check, derive, live, recheck, report, shatter, simulate, teaching
from .common import say


class _Command(TyperCommand):
    """A command whose arguments may start with a minus sign, as `-x^2 <= 0` and `-1, 1` do."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        known = [option for option in self.get_params(ctx) if option.param_type_name == "option"]
        flags = {name: getattr(option, "is_flag", False) for option in known for name in option.opts}
        options: list[str] = []
        arguments: list[str] = []
        words = iter(args)
        for word in words:
            if word == "--":
                arguments.extend(words)
            elif word in flags and not flags[word]:
                if (value := next(words, None)) is None:
                    return super().parse_args(ctx, [word])  # which says that the value is missing
                options += [word, value]
            elif word in flags or re.match(r"--[a-z][\w-]*(=|$)|-[a-zA-Z]$", word):
                options.append(word)
            else:
                arguments.append(word)
        return super().parse_args(ctx, [*options, "--", *arguments])


app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    check.check,
    check.prove,
    recheck.recheck,
    axioms.axioms,
    derive.derive,
    derive.compare,
    shatter.shatter,
    shatter.vcdim,
    shatter.growth,
    simulate.simulate,
    report.report,
    teaching.exercise,
    teaching.grade,
    audit.audit,
    live.edit,
    live.lsp,
):
    app.command(cls=_Command)(command)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"workbench {__version__}")
        raise typer.Exit


@app.callback()
def _workbench(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Check the claims of learning theory: a proof, a counterexample or an honest unknown."""


def main() -> None:
    # Reading makes many long-lived terms, and the collector would keep walking over them.
    gc.set_threshold(200_000, 20, 20)
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: SIM115
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        # On Windows the parser would otherwise expand the `*` of a formula as a file pattern.
        app(prog_name="workbench", windows_expand_args=False)
    except Exception as fault:
        from ..runtime.serving import describe_fault

        message = str(fault) if isinstance(fault, OSError) else describe_fault(fault)
        say(message, "error: ", stderr=True)
        sys.exit(1)
    finally:
        gc.freeze()  # or Python would walk over all terms once more as it ends
