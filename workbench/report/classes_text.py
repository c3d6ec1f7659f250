"""The answers of `shatter`, `vcdim` and `growth`, for a terminal and as JSON."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from itertools import groupby, islice
from math import inf

from rich.console import Console

from ..classes.class_results import ClassResult, DimensionResult, GrowthResult, GrowthRow, ShatterResult
from .text import write, write_table

_WITNESSES_SHOWN = 32
_MISSING_SHOWN = 32
_ZEROS_SHOWN = 3
_MAX_LIST_TEXT = 400
_MAX_WRITTEN_POWER = 20
_FIRST_ROWS_SHOWN = 30
_LAST_ROWS_SHOWN = 3


def answer_json(result: ClassResult) -> dict[str, object]:
    values = {key: "inf" if value == inf else value for key, value in asdict(result).items()}
    values.pop("point_names", None)
    return {"class": values.pop("family"), **values}


def _listing(items: Sequence[str]) -> str:
    """The items, or as many of the first as fit in a few lines."""
    shown, room = 0, _MAX_LIST_TEXT
    while shown < len(items) and room > 0:
        shown, room = shown + 1, room - len(items[shown]) - 2
    return ", ".join(items[:shown]) + (f", and {len(items) - shown} more" if shown < len(items) else "")


def shatter_headline(result: ShatterResult) -> str:
    size = len(result.points)
    points = "this point" if size == 1 else f"these {size} points"
    possible = 2**size if size <= _MAX_WRITTEN_POWER else f"2^{size}"
    if result.shattered is None:
        return f"It is open whether {result.family} shatters {points}."
    if result.shattered:
        return f"{result.family} shatters {points}: it gives all {possible} labelings."
    count = "fewer than" if result.count is None else f"{result.count} of"
    return f"{result.family} does not shatter {points}: it gives {count} the {possible} labelings."


def _write_missing(console: Console, result: ShatterResult) -> None:
    console.print()
    total = None if result.count is None else 2 ** len(result.points) - result.count
    few = total and total <= _MISSING_SHOWN
    shown = result.missing if few else tuple(result.obstacles) or result.missing[:1]
    write(console, "Missing:" if len(shown) == total else "Missing, for example:", style="bold")
    for labeling in shown:
        if labeling in result.obstacles:
            write(console, result.obstacles[labeling], f"{labeling}  ", 2, label_style="red")
    if others := [labeling for labeling in shown if labeling not in result.obstacles]:
        write(console, ", ".join(others), indent=2, style="red")


def _member_text(values: Mapping[str, str]) -> str:
    nonzero = {name: value for name, value in values.items() if value != "0"}
    brief = len(values) - len(nonzero) > _ZEROS_SHOWN
    text = _listing([f"{name} = {value}" for name, value in (nonzero if brief else values).items()])
    if not brief:
        return text
    return f"{text}; the others are 0" if nonzero else "all parameters are 0"


def _write_witnesses(console: Console, result: ShatterResult) -> None:
    console.print()
    shown = min(len(result.witnesses), _WITNESSES_SHOWN)
    write(console, "Realised:" if shown == result.count else "Realised, for example:", style="bold")
    for labeling, values in islice(result.witnesses.items(), shown):
        write(console, _member_text(values), f"{labeling}  ", 2, label_style="green")


def _write_shatter(console: Console, result: ShatterResult) -> None:
    for warning in result.warnings:
        write(console, warning, "warning: ", label_style="yellow")
    write(console, shatter_headline(result), style="bold")
    write(console, _listing(result.points), "points: ")
    if result.reason:
        write(console, result.reason, "reason: ")
    if result.missing:
        _write_missing(console, result)
    if result.witnesses:
        _write_witnesses(console, result)


def _write_dimension(console: Console, result: DimensionResult) -> None:
    name = f"VCdim({result.family})"
    if result.settled:
        headline = f"{name} = {result.lower}"
    elif result.upper is not None:
        headline = f"{result.lower or 0} <= {name} <= {result.upper}"
    else:
        headline = f"{name} is open" if result.lower is None else f"{name} >= {result.lower}"
    write(console, headline, style="bold")
    write(console, result.lower_reason or "None was proved.", "lower bound: ")
    if result.point_names:
        write(console, _listing(result.point_names), "  shattered: ")
    write(console, result.upper_reason or "None was proved.", "upper bound: ")


def _count_text(count: int) -> str:
    power = count.bit_length() - 1
    return f"2^{power}" if power > _MAX_WRITTEN_POWER and count == 1 << power else str(count)


def growth_cells(row: GrowthRow) -> list[str]:
    value = " to ".join(map(_count_text, dict.fromkeys((row.lower, row.upper))))
    return [str(row.n), value, "-" if row.sauer is None else _count_text(row.sauer), _count_text(2**row.n)]


def _write_reasons(console: Console, label: str, reasons: Sequence[str | None]) -> None:
    """Each reason once, with the rows that it is for."""
    spans: dict[str | None, list[str]] = {}
    for reason, run in groupby(enumerate(reasons, 1), key=lambda pair: pair[1]):
        first, *rest = (n for n, _ in run)
        spans.setdefault(reason, []).append(f"{first}..{rest[-1]}" if rest else str(first))
    for reason, sizes in spans.items():
        write(console, f"n = {_listing(sizes)}: {reason or 'None was proved.'}", label)


def _write_growth(console: Console, result: GrowthResult) -> tuple[str, ...]:
    """It gives the notes, with one more if rows were left out."""
    rows, notes = result.rows, result.notes
    exact = sum(row.lower == row.upper for row in rows)
    extent = "exact" if result.settled else f"exact in {exact} of {len(rows)} rows" if exact else "open"
    write(console, f"The growth function of {result.family} is {extent}.", style="bold")
    if rows:
        cells = list(map(growth_cells, rows))
        if len(cells) > _FIRST_ROWS_SHOWN + _LAST_ROWS_SHOWN + 1:
            cells[_FIRST_ROWS_SHOWN:-_LAST_ROWS_SHOWN] = [["..."]]
            notes = (*notes, "--json gives every row.")
        write_table(console, [["n", "growth", "Sauer", "2^n"], *cells], 2)
        _write_reasons(console, "lower bound: ", [row.lower_reason for row in rows])
        _write_reasons(console, "upper bound: ", [row.upper_reason for row in rows])
    return notes


def write_answer(console: Console, result: ClassResult) -> None:
    notes = result.notes
    if isinstance(result, ShatterResult):
        _write_shatter(console, result)
    elif isinstance(result, DimensionResult):
        _write_dimension(console, result)
    else:
        notes = _write_growth(console, result)
    console.print()
    for label, texts in (("read: ", result.read), ("note: ", notes)):
        for text in texts:
            write(console, str(text), label)
    if result.rests_on:
        write(console, ", ".join(result.rests_on), "rests on: ")
