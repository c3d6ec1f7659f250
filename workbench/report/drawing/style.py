"""What the figures share. The colours differ in lightness too, and none carries a meaning alone."""

from __future__ import annotations

import re
from textwrap import fill

from ...language.syntax.names import GREEK_LETTERS
from ..text import harmless

BLUE, PALE_BLUE, ORANGE, GREY = "#005A9C", "#C9E0F2", "#B84A00", "#555555"
_LONGEST_NAME = 110


def clipped(text: str, length: int = _LONGEST_NAME) -> str:
    text = harmless(text)
    return text if len(text) <= length else f"{text[: length - 1]}…"


def title(text: str) -> str:
    """Lines that fit the figure, not broken inside a point."""
    tied = re.sub(r"\([^()]{,30}\)", lambda point: point[0].replace(" ", "\0"), text)
    return fill(tied, 70, break_on_hyphens=False).replace("\0", " ")


def letter(name: str) -> str:
    return next((sign for sign, spelled in GREEK_LETTERS.items() if spelled == name), name)
