"""Sentences with formulas in them, for a terminal and for LaTeX."""

from __future__ import annotations

import re
from dataclasses import replace as amended

from ..kernel.terms import Term
from ..language.printing.latex_printing import LATEX, to_latex
from ..language.printing.plain_text import to_text
from ..language.syntax.latex_math import TEXT_ESCAPES
from .result import Derivation

_ESCAPES = str.maketrans(TEXT_ESCAPES | {character: f"${character}$" for character in "<>|"})


class Math(tuple[str, str]):
    """A formula as text and as LaTeX."""


Part = str | Math


def math(*pieces: Term | str) -> Math:
    """Terms, with relations and printed numbers between them."""
    texts = [piece if isinstance(piece, str) else to_text(piece) for piece in pieces]
    latex = [_latex_piece(piece) if isinstance(piece, str) else to_latex(piece) for piece in pieces]
    return Math((" ".join(texts), " ".join(latex)))


def _latex_piece(piece: str) -> str:
    return LATEX.signs.get(piece) or re.sub(r"e(-?\d+)$", r" \\cdot 10^{\1}", piece)


def escaped(words: str) -> str:
    """For LaTeX's text mode."""
    return words.translate(_ESCAPES)


def joined(separator: str, parts: list[Math]) -> list[Part]:
    return [piece for part in parts for piece in (separator, part)][1:]


def with_remarks(derivation: Derivation, at_values: list[Part], *notes: list[Part]) -> Derivation:
    """The derivation with this sentence on its values, and with these notes after its own."""

    def text(parts: list[Part]) -> str:
        return "".join(part if isinstance(part, str) else part[0] for part in parts)

    def latex(parts: list[Part]) -> str:
        return "".join(escaped(part) if isinstance(part, str) else f"${part[1]}$" for part in parts)

    return amended(
        derivation,
        at_values=text(at_values),
        notes=(*derivation.notes, *map(text, notes)),
        latex_remarks=(latex(at_values), *derivation.latex_remarks[1:], *map(latex, notes)),
    )
