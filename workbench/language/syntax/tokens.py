"""Tokens, and the scanner for plain and Unicode text."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple

from ...faults import InputError, Place
from ..operators import OPERATORS, SPELLINGS
from .names import GREEK_LETTERS, canonical

Kind = Literal["number", "name", "symbol", "string", "end"]
Locate = Callable[[int, int], Place]  # where in the source a slice of the scanned text stands


class Token(NamedTuple):
    kind: Kind
    text: str
    place: Place
    spaced: bool = False  # white space stands before it
    over: str = ""  # the distribution that the subscript of `Pr` or `E` names
    base: str = ""  # in LaTeX, the name without its subscript
    below: tuple[Token, ...] = ()  # and that subscript, which may be an index
    drawn: tuple[Token, ...] = ()  # what the subscript of `Pr`, `E` or `Var` says that it is over

    def means(self, *texts: str) -> bool:
        return self.kind != "string" and self.text in texts

    @property
    def written(self) -> str:
        return self.place.text[self.place.column - 1 :][: self.place.width]


# These two enclose what is one unit by its layout alone: an exponent, or a fraction and its parts.
UNIT, END_UNIT = "⟦", "⟧"
# Bars that are known to open or to close, as `\left|` and `\right|` are.
LEFT_BAR, RIGHT_BAR = "|(", "|)"
LEFT_NORM, RIGHT_NORM = "‖(", "‖)"
CLOSERS = {
    "⟨": "⟩",
    LEFT_NORM: RIGHT_NORM,
    "(": ")",
    "[": "]",
    "{": "}",
    "⌈": "⌉",
    "⌊": "⌋",
    UNIT: END_UNIT,
    LEFT_BAR: RIGHT_BAR,
}
RELATIONS = {row.text: name for name, row in OPERATORS.items() if row.signs}
COMMA_IN_NUMBER = (
    "this comma has two readings, in one number and between two; write 1000 or 0.5, or a plain list `1, 5`"
)

_SPELLINGS = {
    "|": "∣",
    "~": "∼",
    "->": "→ ↦",
    "in": "∈",
    "subset": "⊆",
    "iff": "<=> ⇔ ⟺",
    "forall": "∀",
    "exists": "∃",
    "sum": "∑",
    "prod": "∏",
    "union": "∪",
    "intersect": "∩",
    "indicator": "𝟙",
    "‖": "∥",
    "⟨": "〈",
    "⟩": "〉",
    "inf": "∞",
    "Pr": "ℙ",
    "H": "ℋ",
    "Rhat": "R̂",
    "ell": "ℓ",
}
_MEANINGS = {spelling: meaning for meaning, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_MEANINGS |= {spelling: sign for spelling, sign in SPELLINGS.items() if spelling[0] != "\\"}
_NAME_SIGNS = ("√", "ℕ", "ℤ", "ℝ", "𝔼", "𝕍", "⊤")
_SIGNS = [*_MEANINGS, *_NAME_SIGNS, *RELATIONS, "->", "..", *"+-*/^()[]{}⌈⌉⌊⌋|,;:⟨⟩‖!~±"]
_RAISED, _LOWERED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺ⁿᵐᵈᵏⁱˣᵀᵗ", "₀₁₂₃₄₅₆₇₈₉"
_ON_THE_LINE = str.maketrans(_RAISED + _LOWERED + "′’", "0123456789-+nmdkixTt" + "0123456789" + "''")
_GREEK = "".join(GREEK_LETTERS)
_TOKEN = re.compile(
    r"(?P<space>[\s\ufeff]+)"
    r"|(?P<number>(?:[0-9]+(?:\.[0-9]+)?|(?<![\w.)])\.[0-9]+)(?:[eE][-+−–]?[0-9]+)?)"
    rf"|(?P<over>(?:Pr|ℙ|𝔼|𝕍|(?:E|Var)(?=_[{{{_GREEK}])|E(?=_S\[))"
    r"_(?:\{(?:[^{}]|\{[^{}]*\})*\}|\w+['′’]*)(?=\s*[(\[{𝔼ℙ]))"
    r"|(?P<largest>(?<=[‖∥])∞)"
    r"|(?P<hatted>R̂_[A-Za-z0-9]+'*)"
    rf"|(?P<sign>{'|'.join(map(re.escape, sorted(_SIGNS, key=len, reverse=True)))})"
    rf"|(?P<name>(?:[A-Za-z][A-Za-z0-9_]*|[{_GREEK}](?:[0-9]+|_[A-Za-z0-9_]+)?)[{_LOWERED}]*['′’]*)"
    rf"|(?P<raised>[{_RAISED}]+)"
    rf"|(?P<lowered>(?<=[‖∥|])(?:[{_LOWERED}]+|_∞|_[A-Za-z0-9]+))"
    r'|(?P<string>"[^"]*"|“[^”]*”)'
)
_TYPOGRAPHY = re.compile(r"\\(?:math(?:cal|bb|bf|scr|rm)|cal|otimes)(?![A-Za-z])|\\[,;:! ]|[\s{}⊗]")
_OVER_SAMPLE = re.compile(r"S|(?:S(?:\\sim|[~∼]))?(?P<distribution>[DPp𝒟])\^m")
_AVERAGES = {"P": "Pr", "ℙ": "Pr", "E": "𝔼", "Var": "𝕍"}
_ADVICE = {
    "\\": "LaTeX goes between $ and $",
    '"': "this quotation mark is never closed",
    "%": "write 0.05 for 5%; a comment starts with #",
    "&": "write `and`",
    ".": "a decimal point needs a digit after it, and a formula ends without a full stop",
}


def scan(text: str, start: int, place: Locate, spaced: bool) -> tuple[list[Token], int]:
    """The tokens from `start` up to a `$`, a `#` or the end, and where they stop."""
    found: list[Token] = []
    while start < len(text) and text[start] not in "$#":
        match = _TOKEN.match(text, start)
        if match is None:
            raise unexpected(text[start], place(start, start + 1))
        if match.lastgroup != "space":
            found.extend(_tokens_of(match, place(*match.span()), spaced))
        spaced, start = match.lastgroup == "space", match.end()
    return found, start


def _tokens_of(match: re.Match[str], place: Place, spaced: bool) -> Iterator[Token]:
    text = match.group()
    match match.lastgroup:
        case "number":
            yield Token("number", re.sub("[−–]", "-", text), place, spaced)
        case "string":
            yield Token("string", text[1:-1], place, spaced)
        case "name":
            name = re.sub(f"[{_LOWERED}]+", r"_\g<0>", text).translate(_ON_THE_LINE)
            yield Token("name", canonical(GREEK_LETTERS.get(name[0], name[0]) + name[1:]), place, spaced)
        case "over":
            word, _, lower = text.partition("_")
            sign = Token("name", word, place, spaced)
            yield over_sample(sign, lower, place) or averaging(sign, _plain_subscript(lower, place), place)
        case "hatted":
            yield symbol(text.replace("R̂", "Rhat"), place, spaced)
        case "lowered" | "largest":
            below, _ = scan(text.lstrip("_").translate(_ON_THE_LINE), 0, lambda *_: place, False)
            yield from (symbol("_", place), symbol(UNIT, place), *below, symbol(END_UNIT, place))
        case "raised":
            lowered = " ".join(re.findall(r"\d+|.", text.translate(_ON_THE_LINE)))
            exponent, _ = scan(lowered, 0, lambda *_: place, False)
            yield from (symbol("^", place), symbol(UNIT, place), *exponent, symbol(END_UNIT, place))
        case _:
            yield symbol(_MEANINGS.get(text, text), place, spaced)


def over_sample(name: Token, subscript: str, place: Place) -> Token | None:
    """`Pr` or `E`, if its subscript is one of the books' ways to say `S`, `S ~ D^m` or `D^m`."""
    match = _OVER_SAMPLE.fullmatch(_TYPOGRAPHY.sub("", subscript).replace("ᵐ", "^m"))
    if match is None:
        return None
    drawn = symbol("S" if match.group()[0] == "S" else "~", place)
    return averaging(name, [drawn], place)._replace(over=(match["distribution"] or "").replace("𝒟", "D"))


def averaging(name: Token, subscript: Sequence[Token], place: Place) -> Token:
    """`Pr`, `E` or `Var` over what its subscript names."""
    if not subscript:
        raise InputError("this subscript is empty", place)
    drawn = tuple(token._replace(place=place) for token in subscript)
    return name._replace(text=_AVERAGES.get(name.text, name.text), drawn=drawn, base="", below=())


def _plain_subscript(text: str, place: Place) -> list[Token]:
    inside = re.sub(r"\^\{([^{}]*)\}", r"^(\1)", text[1:-1] if text[0] == "{" else text)
    tokens, end = scan(inside := inside.replace("𝒟", "D").replace("⊗", ""), 0, lambda *_: place, False)
    if end < len(inside):
        raise unexpected(inside[end], place)
    return tokens


def symbol(text: str, place: Place, spaced: bool = False) -> Token:
    """The token for a sign, or for the word that a sign stands for."""
    is_name = text[0].isalpha() or text in _NAME_SIGNS
    return Token("name" if is_name else "symbol", text, place, spaced)


def unexpected(character: str, place: Place) -> InputError:
    label = f"U+{ord(character):04X} {unicodedata.name(character, '')}".strip()
    if character.isprintable():
        label = f"`{character}`" if character.isascii() else f"`{character}` ({label})"
    advice = f": {_ADVICE[character]}" if character in _ADVICE else ""
    return InputError(f"the character {label} has no meaning here{advice}", place)


def nesting(token: Token) -> int:
    """1 for an opening bracket, -1 for a closing one, else 0."""
    return (token.text in CLOSERS) - (token.text in CLOSERS.values()) if token.kind == "symbol" else 0


def stretch(first: Place, last: Place) -> Place:
    """From one place to another, or to the end of the line if the other is on a later one."""
    end = last.column + last.width if last.line == first.line else len(first.text.rstrip()) + 1
    return Place(first.file, first.line, first.column, max(end - first.column, first.width), first.text)


_SPELLED = {UNIT: "(", END_UNIT: ")", LEFT_BAR: " abs(", RIGHT_BAR: ")", LEFT_NORM: " ‖", RIGHT_NORM: "‖"}


def spell(tokens: Sequence[Token]) -> str:
    """The tokens as plain text."""
    text = ""
    for token in tokens:
        word = f'"{token.text}"' if token.kind == "string" else _SPELLED.get(token.text, token.text)
        runs_together = token.kind == "name" and text[-1:].isalpha()
        is_tight = text.endswith("(") or (token.kind == "name" and re.search(r"\S[-+*/^]$", text[-2:]))
        text += " " * ((token.spaced or runs_together) and not is_tight) + word
    return text.strip()
