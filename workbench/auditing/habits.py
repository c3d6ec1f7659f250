"""Notation that means different things in different notes. One plain use decides for the others."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from .tokens import Token


class _Habit(NamedTuple):
    """Patterns over signs with a space between them."""

    shown_by: str
    ruled_out_by: str
    use: str  # its first group is what gets another spelling
    spelling: tuple[str, ...]  # an empty sign stands for the last letter of the use
    is_local: bool = True  # to a section, and else it holds for the file


_LETTER = (
    r"(?:\\(?:hat|bar|tilde|mathbf) )*(?:\{ )?(?:[A-Za-z]|\\[A-Za-z]+)(?: \})?(?: _ (?:\{[^{}]*\}|\S+))?"
)
_PAIR = r"\( [A-DM] (?:\+ )?[A-DM] \)"
# What may be transposed stands before.
_ARRAY = r"(?:(?<=(?<!\S)[A-Zabeiju-z)}] )|(?<=\\mu )|(?<=\\beta )|(?<=\\alpha )"
_ARRAY += r"|(?<=\\theta )|(?<=\\Sigma )|(?<=epsilon )(?=' \S+epsilon))"
_TRANSPOSE = r"(?:\^ (?:\{ )?\\top|(?<=[A-Za-z)] )\^ (?:\{ )?T)(?: \})?"
_AT_T, _AT_I = r"\^ (?:t|\{ t \})", r"\^ (?:[ijn]|\{ [ijn] \})"
_HABITS = (
    # X'X
    _Habit(
        rf"(?<!\S)(?:(\\mathbf (?:\{{ )?)?([A-Z])(?: \}})? ' (?:\\mathbf (?:\{{ )?)?\2(?: \}})?(?! ['_])"
        rf"|({_LETTER}) ' (?:[A-Z]|\\Sigma)(?: \^ \{{ - 1 \}})? \3(?!\S)|{_PAIR} ')",
        rf"{_TRANSPOSE}|(?<!\S)(\w) [-,] \1 '(?! [\w\\(])",  # X' may be a copy of X
        rf"{_ARRAY}(')(?! '| \( \S+ \)|(?<=[a-z] ') =)",
        ("^", r"\top"),
    ),
    # X^t X
    _Habit(
        rf"(?<!\S)(?:([ABQUVX]) {_AT_T} \1(?! [_^])|([a-z]) {_AT_T} [A-Z] \2(?! [_^(])|{_PAIR} {_AT_T})",
        rf"{_TRANSPOSE}|\^ \{{ t [+-]",
        rf"{_ARRAY}({_AT_T})(?!\S)",
        ("^", r"\top"),
    ),
    # The sample (x^i, y^i)
    _Habit(
        rf"\( x {_AT_I} , y {_AT_I} \)|{_TRANSPOSE} x {_AT_I}"
        rf"|y {_AT_I} - \S+(?: _ \S+)? \( x {_AT_I} \)",
        r"\^ \{ \( [ijn] \)",
        r"(?<=\b[xy] )(\^ (?:[ij]|\{ [ij] \}))(?!\S)",
        ("^", "{", "(", "", ")", "}"),
        is_local=False,
    ),
)


def in_usual_notation(formulas: Sequence[list[Token]], sections: Sequence[int]) -> list[list[Token]]:
    """The formulas of one file, each in its section."""
    found, lines = list(formulas), list(map(_line, formulas))
    for habit in _HABITS:
        shown = {own for own, line in zip(sections, lines, strict=True) if re.search(habit.shown_by, line)}
        if shown and not any(re.search(habit.ruled_out_by, line) for line in lines):
            for index, section in enumerate(sections):
                if section in shown or not habit.is_local:
                    found[index] = _respelled(found[index], habit)
    return found


def _line(tokens: Sequence[Token]) -> str:
    return " ".join(re.sub(r"\s", "~", token.text) for token in tokens)


def _respelled(tokens: list[Token], habit: _Habit) -> list[Token]:
    line, found = _line(tokens), list(tokens)
    for use in reversed(list(re.finditer(habit.use, line))):
        first, last = (line.count(" ", 0, end) for end in use.span(1))
        signs = (sign or use[1].strip("^{} ") for sign in habit.spelling)
        found[first : last + 1] = (Token(sign, tokens[first].start, tokens[last].end) for sign in signs)
    return found
