"""The `recheck` command."""

from __future__ import annotations

from collections import Counter
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from .common import (
    DEFAULT_TIMEOUT,
    JsonOption,
    StrictOption,
    TimeoutOption,
    print_json,
    reporting_faults,
    say,
)

if TYPE_CHECKING:
    from ..certificates.rechecking import Rechecked

_INDENT = 13


class Solver(StrEnum):
    cvc5 = "cvc5"


def recheck(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="A folder that `check --certificates` wrote.")
    ],
    solver: Annotated[
        Solver | None, typer.Option("--solver", help="Also put Z3's obligations to this solver.")
    ] = None,
    as_json: JsonOption = False,
    timeout: TimeoutOption = DEFAULT_TIMEOUT,
    strict: StrictOption = False,
) -> None:
    """Replay certificates with the kernel alone."""
    from ..certificates import rechecking

    results: dict[str, Rechecked] = {}
    with reporting_faults(as_json):
        for name, result in rechecking.recheck(folder, timeout, solver is not None):
            results[name] = result
            if not as_json:
                _write(name, result)
    found = list(results.values())
    total = None if solver is None else {"name": solver.value, **_solver_json(found)}
    if as_json:
        claims = [_json(name, result, solver is not None) for name, result in results.items()]
        print_json({"claims": claims, "solver": total})
    else:
        _write_summary(found, total)
    raise typer.Exit(0 if all(result.as_expected(strict) for result in found) else 1)


def _solver_json(results: list[Rechecked]) -> dict[str, Any]:
    opinions = [asdict(result.opinion) for result in results if result.opinion is not None]
    counts = {key: sum(o[key] for o in opinions) for key in ("confirmed", "unsettled", "contradicted")}
    return {**counts, "not_covered": sorted({rule for result in results for rule in result.not_covered})}


def _json(name: str, result: Rechecked, with_solver: bool) -> dict[str, Any]:
    return {
        "certificate": name,
        "name": result.heading.name,
        "file": result.heading.file,
        "line": result.heading.line,
        "statement": result.statement,
        "where": result.where,
        "verdict": result.verdict,
        "message": result.message,
        "cites": result.cites,
        "solver": _solver_json([result]) if with_solver else None,
    }


def _write(name: str, result: Rechecked) -> None:
    say(result.heading.name, result.verdict.ljust(_INDENT), label_style="bold")
    say(result.statement or f"{name}: {result.message}", indent=_INDENT)
    for label, lines in (("where ", result.where), ("cites ", result.cites)):
        for line in lines:
            say(line, label, indent=_INDENT)
    if result.opinion is not None and (result.opinion.unsettled or result.opinion.contradicted):
        say(_counts(asdict(result.opinion)), "cvc5 ", indent=_INDENT)


def _counts(counts: dict[str, Any]) -> str:
    return "confirms {confirmed}, cannot settle {unsettled}, contradicts {contradicted}".format_map(counts)


def _write_summary(results: list[Rechecked], total: dict[str, Any] | None) -> None:
    verdicts = Counter(result.verdict for result in results)
    say("")
    say(", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common()))
    if total is not None:
        say(f"Of Z3's obligations, cvc5 {_counts(total)}.")
        if total["not_covered"]:
            say(f"It does not see the calls of Z3 inside these rules: {', '.join(total['not_covered'])}.")
