"""Names that are probably mistyped, and what may have been meant."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from ...faults import InputError
from .tokens import Token


def nearest(name: str, known: Iterable[str]) -> str | None:
    others = {other.lower(): other for other in sorted(known) if other != name}
    swapped = [other for other in others if sorted(other) == sorted(name.lower())]
    close = swapped or get_close_matches(name.lower(), others, 1, 0.7)
    return others[close[0]] if close else None


def check_commas(tokens: Sequence[Token]) -> None:
    """Refuse points that only spaces part. As a formula, `1 -2 -3` would be the one point -4."""
    for before, token, after in zip(tokens, tokens[1:], [*tokens[2:], None], strict=False):
        is_apart = token.spaced or token.place.line != before.place.line
        is_signed = token.means("+", "-") and after is not None and not after.spaced
        starts = token.kind == "number" or token.means("(") or is_signed
        ends = before.kind == "number" or before.means(")")
        if ends and starts and (is_apart or (before.means(")") and token.means("("))):
            raise InputError(
                "a comma is missing here: write points as in `1, -2, 3` or `(0, 0), (1, 1/2)`", token.place
            )
