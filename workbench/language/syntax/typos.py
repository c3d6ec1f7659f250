"""Names that are probably mistyped, and what may have been meant."""

from __future__ import annotations

from collections.abc import Iterable
from difflib import get_close_matches


def nearest(name: str, known: Iterable[str]) -> str | None:
    others = {other.lower(): other for other in sorted(known) if other != name}
    swapped = [other for other in others if sorted(other) == sorted(name.lower())]
    close = swapped or get_close_matches(name.lower(), others, 1, 0.7)
    return others[close[0]] if close else None
