"""A derivation as text for a terminal, as LaTeX, as a claim file and as JSON."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING

from rich.console import Console
from rich.text import Text

from ..derivation.result import Derivation
from .text import harmless, write, write_line, write_table

if TYPE_CHECKING:
    from ..derivation.book_sizes import SampleSize

_NOT_IN_JSON = ("latex_premises", "latex_remarks", "claims", "symbols")
_WIDEST = 72  # a longer formula does not push the other reasons out
_ORDER = "Each inequality follows from the one below it."


def derivation_json(result: Derivation) -> dict[str, object]:
    data = {key: value for key, value in asdict(result).items() if key not in _NOT_IN_JSON}
    return {**data, "steps": [{"formula": step.formula, "reason": step.reason} for step in result.steps]}


def write_derivation(console: Console, result: Derivation) -> None:
    for setting in result.setting:
        word, _, rest = setting.partition(" ")
        write(console, rest, f"{word.title()}: ")
    for label, parts in (("Assume: ", result.assumptions), ("Side conditions: ", result.conditions)):
        if parts:
            write(console, "; ".join(parts), label)
    rows: list[tuple[str, str]] = []
    continued = sum(step.continues for step in result.steps)
    chain = result.steps[: continued + 1] if continued else ()
    if chain:
        links = [(f"  {step.text[1]} {step.text[2]}", step.reason) for step in chain]
        rows += [(chain[0].text[0], ""), *links, ("", "")]
    rows += [(step.formula, step.reason) for step in result.steps[len(chain) :]]
    width = max((len(formula) for formula, reason in rows if reason and len(formula) <= _WIDEST), default=0)
    if rows and (result.assumptions or result.conditions):
        console.print()
    for formula, reason in rows:
        line = f"  {formula.ljust(width) + '  ' if reason else formula}" if formula else ""
        console.print(Text.assemble(harmless(line), (harmless(reason), "dim")), soft_wrap=True)
    if rows:
        console.print()
    write_line(console, result.message, "bold")
    for sentence in _remarks(result):
        write_line(console, sentence)


def _remarks(result: Derivation) -> list[str]:
    return [*([result.at_values] if result.at_values else []), *result.notes]


def write_comparison(console: Console, rows: Sequence[SampleSize]) -> None:
    from flint import fmpz

    heading = ("bound", rows[0].unknown, "status", "with probability at least 1 - delta")
    values = [str(fmpz(row.value)) if isinstance(row.value, int) else row.value or "?" for row in rows]
    cells = [(r.name, value, r.status or "open", r.guarantee) for r, value in zip(rows, values, strict=True)]
    write_table(console, [heading, *cells])
    for row in rows:
        console.print()
        write(console, row.inequality, f"{row.name}: ")
        if row.theorem is not None:
            write(console, row.assumptions, "  Assume: ")
            write(console, row.theorem, "  Claim: ")
        if row.source:
            write(console, row.source, "  Source: ")
        if row.value is None or "vacuous" in row.message:
            write(console, row.message, "  ")


def as_latex(result: Derivation) -> str:
    """A fragment for a document that loads amsmath and amssymb."""
    lines = []
    if result.latex_premises:
        lines.append(f"Let {', '.join(f'${premise}$' for premise in result.latex_premises)}.")
    blocks: list[list[str]] = [[]]
    has_chain = any(step.continues for step in result.steps)
    for before, step in zip((None, *result.steps), result.steps, strict=False):
        if before is not None and before.continues and not step.continues:
            blocks.append([])
        left, relation, right = step.latex
        row = f"  {'' if step.continues else left} &{relation} {right}"
        if before is None and has_chain and len(step.formula) > _WIDEST:
            row = f"  &{left} \\\\\n  &{relation} {right}"
        blocks[-1].append(rf"{row} && \text{{{step.latex_reason}}}")
    for block in blocks:
        if block is blocks[-1] and len(block) > 1 and result.kind != "minimum":
            lines.append(_ORDER)
        lines += [r"\begin{align*}", " \\\\\n".join(block), r"\end{align*}"]
    return "\n".join([*lines, *result.latex_remarks]) + "\n"


def as_claims(result: Derivation) -> str:
    return "".join(f"# {line}\n" for line in (result.message, *_remarks(result))) + f"\n{result.claims}"
