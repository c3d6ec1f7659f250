"""Notation that means different things in different notes. One plain use decides for a whole file."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from .signs import OFTEN_FUNCTIONS
from .tokens import Token


class _Habit(NamedTuple):
    """Patterns over signs with a space between them."""

    shown_by: str
    ruled_out_by: str
    use: str  # its first group is what gets another spelling
    spelling: tuple[str, ...]  # an empty sign stands for the last letter of the use


_LETTER = (
    r"(?:\\(?:hat|bar|tilde|mathbf) )*(?:\{ )?(?:[A-Za-z]|\\[A-Za-z]+)(?: \})?(?: _ (?:\{[^{}]*\}|\S+))?"
)
_PAIR = r"\( [A-DM] (?:\+ )?[A-DM] \)"
_NO_FUNCTION = "".join(rf"(?<!{re.escape(name)} )" for name in sorted(OFTEN_FUNCTIONS - {"F", "G"}))
_TRANSPOSE = r"(?:\^ (?:\{ )?\\top|(?<=[A-Za-z)] )\^ (?:\{ )?T)(?: \})?"
_AT_T, _AT_I = r"\^ (?:t|\{ t \})", r"\^ (?:[ijn]|\{ [ijn] \})"
_HABITS = (
    # X'X
    _Habit(
        rf"(?<!\S)(?:(\\mathbf (?:\{{ )?)?([A-Z])(?: \}})? ' (?:\\mathbf (?:\{{ )?)?\2(?: \}})?(?! ['_])"
        rf"|({_LETTER}) ' (?:[A-Z]|\\Sigma)(?: \^ \{{ - 1 \}})? \3(?!\S)|{_PAIR} ')",
        rf"{_TRANSPOSE}|(?<!\S)(\w) [-,] \1 '(?! [\w\\(])",  # X' may be a copy of X
        rf"{_NO_FUNCTION}(?<!\S)(')",
        ("^", r"\top"),
    ),
    # X^t X
    _Habit(
        rf"(?<!\S)(?:([A-Z]) {_AT_T} \1(?! [_^])|([a-z]) {_AT_T} [A-Z] \2(?! [_^(])|{_PAIR} {_AT_T})",
        rf"{_TRANSPOSE}|\^ \{{ t [+-]",
        rf"(?<!\be )(?<![0-9] )({_AT_T})(?!\S)",
        ("^", r"\top"),
    ),
    # The sample (x^i, y^i)
    _Habit(
        rf"\( x {_AT_I} , y {_AT_I} \)|{_TRANSPOSE} x {_AT_I}"
        rf"|y {_AT_I} - \S+(?: _ \S+)? \( x {_AT_I} \)",
        r"\^ \{ \( [ijn] \)",
        r"(?<=\b[xy] )(\^ (?:[ij]|\{ [ij] \}))(?!\S)",
        ("^", "{", "(", "", ")", "}"),
    ),
)


def in_usual_notation(formulas: Sequence[list[Token]]) -> list[list[Token]]:
    """The formulas of one file."""
    found = list(formulas)
    whole = "\n".join(map(_line, formulas))
    for habit in _HABITS:
        if re.search(habit.shown_by, whole) and not re.search(habit.ruled_out_by, whole):
            found = [_respelled(tokens, habit) for tokens in found]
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
