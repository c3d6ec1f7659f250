"""Checked claims, for a person at a terminal."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from time import monotonic

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

from ..language.model.claims import VERDICTS
from ..results import ClaimResult, Counterexample, Mark, StepState
from .text import harmless, write, write_line, write_place, write_table

_VERDICT_WIDTH = max(map(len, VERDICTS)) + 1
_INDENT = 4
_MIN_ROOM = 40
_BREAKS = re.compile(r" (?:and|or|implies|by|[<>]=?|[=+-]) |[:,] "), re.compile(r"[*/(\[]")
_LABEL_WIDTH = len("counterexample: ")


@contextmanager
def progress_bar(console: Console, total: int) -> Iterator[Callable[[], None]]:
    """Gives the function that moves it on. Only a terminal shows it."""
    columns = BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    bar = Progress(*columns, console=console, transient=True)
    task = bar.add_task("", total=total)
    with bar if console.is_interactive and console.file.isatty() else nullcontext():
        yield lambda: bar.advance(task)


def write_run(
    console: Console, results: Iterable[ClaimResult], total: int, strict: bool, verbose: bool
) -> list[ClaimResult]:
    """Show each result as it arrives, then a summary."""
    began = monotonic()
    shown: list[ClaimResult] = []
    with progress_bar(console, total) as advance:
        for result in results:
            if not shown or shown[-1].file != result.file:
                write_line(console, result.file, "bold")
            write_claim(console, result, strict, verbose)
            shown.append(result)
            advance()
    if shown[-1].as_expected(strict):  # a failure ends in a blank line of its own
        console.print()
    good = all(result.as_expected(strict) for result in shown)
    ending = f"{summary(shown, strict, errata_apart=True)} ({monotonic() - began:.1f} s)"
    write(console, ending, style="bold green" if good else "bold red")
    return shown


def summary(results: Collection[ClaimResult], strict: bool, errata_apart: bool = False) -> str:
    counts = Counter((result.verdict, errata_apart and _is_erratum(result)) for result in results)
    parts = [
        f"{counts[verdict, erratum]} {verdict}{' as expected' if erratum else ''}"
        for verdict in VERDICTS
        for erratum in (False, True)
        if counts[verdict, erratum]
    ]
    failures = sum(not result.as_expected(strict) for result in results)
    ending = f"{failures} failed." if failures else "All as expected."
    marked = [(result.file, result.mark) for result in results if result.mark is not None]
    if len({file for file, _ in marked}) == 1:
        ending += f" The mark is {_points([mark for _, mark in marked])}."
    return f"{len(results)} claim{'' if len(results) == 1 else 's'}: {', '.join(parts)}. {ending}"


def _points(marks: Collection[Mark]) -> str:
    earned, worth = sum(mark.points or 0 for mark in marks), sum(mark.worth for mark in marks)
    return f"{'at least ' * any(mark.points is None for mark in marks)}{earned:g} of {worth:g}"


def _is_erratum(result: ClaimResult) -> bool:
    return result.verdict == result.expect and result.verdict not in ("proved", "conditional")


def write_claim(
    console: Console, result: ClaimResult, strict: bool, verbose: bool, in_file: bool = True
) -> None:
    good, erratum, example = result.as_expected(strict), _is_erratum(result), result.counterexample
    colour = "red" if not good else "green" if result.verdict == "proved" else "yellow"
    label = result.verdict.ljust(_VERDICT_WIDTH)
    name = f"{result.name}{' (as expected)' if erratum else ''}: " if in_file else ""
    for line in _clauses(name + (result.statement or "not read"), console.width - _VERDICT_WIDTH):
        write(console, line, label, label_style=f"bold {colour}")
        label = " " * _VERDICT_WIDTH
    if not good or (erratum and verbose):
        _write_failure(console, result, in_file)
    elif erratum and example and example.values:
        _detail(console, "counterexample", "; ".join(_equations(example)))
    elif erratum:
        _detail(console, "why", (example and example.explanation) or result.message)
    if (mark := result.mark) is not None and mark.worth:
        _detail(console, "mark", f"{mark.status}, {_points([mark])}")
    for cited in result.cites:
        _detail(console, "cites", cited)
    for note in result.notes:
        _detail(console, "note", note)
    for line in (result.found_proof or "").splitlines():
        for row in _proof_rows(f"  {harmless(line)}", console.width):
            write_line(console, row)
    if verbose:
        _write_evidence(console, result)
    if not good and in_file:
        console.print()


def _clauses(statement: str, width: int) -> list[str]:
    """A long statement reads best when its lines break after semicolons."""
    lines: list[str] = []
    for clause in re.split(r"(?<=;) ", statement):
        if lines and len(lines[-1]) + 1 + len(clause) <= width:
            lines[-1] += f" {clause}"
        else:
            lines.append(clause)
    return lines


def _proof_rows(line: str, width: int) -> list[str]:
    """A long line is broken only where the reader goes on to the next, so that it can still be pasted."""
    margin = " " * (len(line) - len(line.lstrip()) + _INDENT)
    width = max(width, len(margin) + _MIN_ROOM)
    rows = []
    while len(line) > width:
        ends = ([found.end() for found in at.finditer(line, len(margin) + 1, width)] for at in _BREAKS)
        end = next((found[-1] for found in ends if found), width)
        rows.append(line[:end].rstrip())
        line = margin + line[end:].lstrip()
    return [*rows, line]


def _write_failure(console: Console, result: ClaimResult, in_file: bool) -> None:
    place = result.place
    if in_file:
        where = f"{place.file}:{place.line}:{place.column}" if place else f"{result.file}:{result.line}"
        write_line(console, " " * _INDENT + where, "cyan")
    if place and place.text and (in_file or result.verdict == "error"):
        write_place(console, place, _INDENT)
    if result.expect not in (None, result.verdict):
        _detail(console, "expected", f"{result.expect}, but the verdict is {result.verdict}")
    elif result.verdict == "conditional":
        _detail(console, "expected", "a proof that cites nothing, because of --strict")
    _detail(console, "why", result.message)
    write_counterexample(console, "counterexample", result.counterexample)
    steps = [step for step in result.failed_steps if step.outcome != "error"]
    for step in steps[:1]:
        _write_step(console, step, result)
    if result.hint:  # it is about the first bad step
        _detail(console, "try", result.hint)
    for step in steps[1:]:
        _write_step(console, step, result)


def _write_step(console: Console, step: StepState, result: ClaimResult) -> None:
    _detail(console, "failed step", f"line {step.line}: {step.formula}")
    if step is not result.failed_step or step.reason not in result.message:
        _detail(console, "", step.reason)
    if step.counterexample != result.counterexample:
        write_counterexample(console, "step fails at", step.counterexample)


def write_counterexample(console: Console, label: str, example: Counterexample | None) -> None:
    if example is None:
        return
    for line in filter(None, (*_equations(example), example.explanation)):
        _detail(console, label, line)
        label = ""
    for table in example.tables:
        write_table(console, table, _INDENT)


def _equations(example: Counterexample) -> list[str]:
    """The values on one line, then each side whose value is not already plain to see."""
    values = ", ".join(_equation(name, value) for name, value in example.values)
    sides = [side for side in example.sides if side[0] != side[1] and side not in example.values]
    return [values, *(_equation(formula, value) for formula, value in sides)]


def _equation(name: str, value: str) -> str:
    return f"{name} {value}" if value.startswith("≈") else f"{name} = {value}"


def _write_evidence(console: Console, result: ClaimResult) -> None:
    for step in result.steps:
        reasons = f"  by {', '.join(step.by)}" if step.by else ""
        _detail(console, f"line {step.line}", step.formula + reasons)
    for index, sentence in enumerate(result.argument):
        _detail(console, "" if index else "argument", sentence)
    if result.rests_on:
        _detail(console, "rests on", ", ".join(result.rests_on))
    _detail(console, "time", f"{result.seconds:.2f} s")


def _detail(console: Console, label: str, text: str) -> None:
    write(console, text, (label and f"{label}:").ljust(_LABEL_WIDTH), _INDENT)
