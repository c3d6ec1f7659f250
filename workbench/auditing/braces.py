"""Braces that do not show in print, and so must not change how a formula is read."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import accumulate

from ..language.syntax.names import GREEK_LETTERS
from .signs import BINDERS, KNOWN, RELATIONS, STYLES, nesting

_ARGUMENTS = {r"\frac": 2, r"\binom": 2, r"\sqrt": 1, "^": 1, "_": 1} | dict.fromkeys(STYLES, 1)
_LETTERS = {*GREEK_LETTERS.values(), "epsilon", "ell", "infty"}
_IN_A_STYLE = re.compile(r"\\(?:b[fm]?|v|vec|c|cal)[A-Za-z]")  # as \bx mostly is
_NAME = re.compile(r"[A-Za-z]|\\.+", re.DOTALL)
_LONGEST = 400  # symbols of a group that is looked into


def is_unknown_macro(text: str) -> bool:
    """Such as one from a package. What follows it in brackets is no factor."""
    is_letter = text.removeprefix("\\").removeprefix("var") in _LETTERS or _IN_A_STYLE.fullmatch(text)
    return bool(re.fullmatch(r"\\[A-Za-z]+", text)) and not (is_letter or text in KNOWN or text in _ARGUMENTS)


def idle_braces(texts: Sequence[str]) -> set[int]:
    """Their places. A macro often stands for {\\mathbb E}, and {} only makes TeX space a sign."""
    idle: set[int] = set()
    groups: list[tuple[int, int]] = []  # where each starts, and the arguments that were due before it
    due, is_guessed = 0, False
    for at, text in enumerate(texts):
        if text == "{":
            groups.append((at, due))
            due = 0
        elif text == "}" and groups:
            start, before = groups.pop()
            inside = [texts[n] for n in range(start + 1, min(at, start + _LONGEST)) if n not in idle]
            is_empty = not inside and {*texts[at + 1 : at + 2]}.isdisjoint("^_")
            is_apart = not start or texts[start - 1] in ("&", "\\\\", "{") or {*inside[:1]} <= RELATIONS
            if not before and (is_empty or _is_whole(inside) or (is_apart and _has_links(inside))):
                idle |= {start, at}
            due = max(before - 1, 0)
        elif text == "]" and texts[at - 3 : at - 1] == [r"\sqrt", "["]:
            due = 1
        elif text not in STYLES or not due or is_guessed:
            due = (0 if is_guessed else max(due - 1, 0)) + _ARGUMENTS.get(text, 2 * is_unknown_macro(text))
            is_guessed = is_unknown_macro(text)
    return idle


def _outermost(texts: Sequence[str]) -> list[str]:
    """What stands outside all brackets, and the brackets that close there."""
    return [text for text, depth in zip(texts, accumulate(map(nesting, texts)), strict=True) if not depth]


def ends_with_a_binder(texts: Sequence[str]) -> bool:
    """With the sign of a sum or a maximum and its limits, but no body yet."""
    outer = _outermost(texts)
    while outer[-2:-1] in (["_"], ["^"]):
        del outer[-2:]
    return bool(outer) and outer[-1] in BINDERS


def _is_whole(texts: Sequence[str]) -> bool:
    """A name, a fraction, one pair of brackets, or the sign of a sum with its limits."""
    signs = [text for text in texts if text not in (*STYLES, "{", "}")]
    outer = _outermost(texts)
    is_bracketed = len(outer) == 1 and outer != ["}"] and nesting(outer[0]) < 0
    is_norm = outer.count(r"\|") == 2 and outer[0] == outer[-1] == r"\|"
    is_sign = ends_with_a_binder(texts) and texts[0] in BINDERS
    is_name = len(signs) == 1 and _NAME.fullmatch(signs[0]) is not None
    return is_bracketed or is_norm or is_sign or is_name or outer == [r"\frac", "}", "}"]


def _has_links(texts: Sequence[str]) -> bool:
    return not RELATIONS.isdisjoint(_outermost(texts))
