"""Groups that print nothing, and the refusal of those that would matter as brackets."""

from __future__ import annotations

from collections.abc import Sequence

from ...faults import InputError, Place
from .names import FUNCTIONS, UNARY, VECTOR_FUNCTIONS
from .risks import names_risk
from .tokens import END_UNIT, RELATIONS, UNIT, Token, nesting, spell, stretch, symbol

# Braces and dollar signs leave no trace in print. These mark them until their neighbours are known.
HIDDEN, END_HIDDEN = "hidden(", "hidden)"

# How loosely each sign binds.
_LOOSENESS = {
    "^": 1,
    **dict.fromkeys(("*", "/"), 2),
    **dict.fromkeys(("+", "-"), 3),
    **dict.fromkeys(("..", "~", "in", "subset", "union", "intersect", *RELATIONS), 4),
    "not": 5,
    "and": 6,
    "or": 7,
    "implies": 8,
    "iff": 9,
    **dict.fromkeys((",", ";", ":", "->", "by", "where", "show", "assume"), 10),
}
# The words of the lines `random …` and `draw …`. Elsewhere they may be numbers.
_DECLARING = ("random", "draw", "independent", "iid", "for")


def unit(tokens: Sequence[Token], place: Place) -> list[Token]:
    return [symbol(UNIT, place), *tokens, symbol(END_UNIT, tokens[-1].place if tokens else place)]


def drop_braces(tokens: Sequence[Token]) -> list[Token]:
    """Remove the braces and dollar signs that print nothing. Where they would matter as brackets, refuse."""
    kept: list[Token] = []
    opened: list[tuple[int, Token]] = []
    declares = bool(tokens) and tokens[0].means(*_DECLARING[:2]) and any(t.means("in", "~") for t in tokens)
    for index, token in enumerate(tokens):
        if token.means(HIDDEN):
            opened.append((len(kept), token))
        elif token.means(END_HIDDEN):
            start, opening = opened.pop()
            later = (tokens[i] for i in range(index + 1, len(tokens)))
            after = next((t for t in later if not t.means(HIDDEN, END_HIDDEN)), None)
            before = kept[start - 1] if start else None
            if declares:
                before, after = (None if t and t.means(*_DECLARING) else t for t in (before, after))
            kept[start:] = _ungrouped(kept[start:], before, after, stretch(opening.place, token.place))
        else:
            kept.append(token)
    return kept


def _ungrouped(inside: list[Token], before: Token | None, after: Token | None, place: Place) -> list[Token]:
    depth, in_bars, outer = 0, False, []
    for token in inside:
        in_bars ^= token.means("|", "‖") and not depth
        if depth == 0 and not in_bars:
            outer.append(token)
        depth += nesting(token)
    is_raised_argument = before and before.text in UNARY and after and after.means("^")
    if before and is_raised_argument and outer and not (len(outer) == 1 and outer[0].means("(", "[")):
        raise InputError(
            f"this has two readings, `{before.text}(({spell(inside)})^…)` and "
            f"`{before.text}({spell(inside)})^…`, since braces do not show in print; write round brackets",
            place,
        )
    if depth or len(outer) <= 1 or outer[-1].text in _LOOSENESS or outer[0].means(*RELATIONS):
        return inside
    is_call = (
        outer[0].text in FUNCTIONS.union(UNARY, VECTOR_FUNCTIONS) or names_risk(outer[0].text)
    ) and len(outer) == 2
    if is_call:
        return inside
    is_power = len(outer) == 3 and outer[1].means("^")
    inner = max(1 if is_power else 2, *(_LOOSENESS.get(token.text, 0) for token in outer[1:]))
    if before and before.text in UNARY and inner <= 2 and not any(token.means("/") for token in outer):
        return unit(inside, place)
    left, right = _pull(before, -1), _pull(after, 1)
    regroups = before is not None and before.means("/", "-") and left == inner
    if left < inner or right < inner or regroups or (after is not None and after.means("^")):
        start = f"{spell([before])} " if before and left <= inner else ""
        end = f" {spell([after])} …" if after and right <= inner else ""
        raise InputError(
            f"this has two readings, `{start}({spell(inside)}){end}` and `{start}{spell(inside)}{end}`, "
            "since braces and dollar signs do not show in print; write ( ) round what belongs together",
            place,
        )
    return inside


def _pull(neighbour: Token | None, facing: int) -> int:
    """How loosely a neighbour binds. An operand binds as a factor does."""
    if neighbour is None or nesting(neighbour) == -facing or neighbour.means("|", "‖"):
        return max(_LOOSENESS.values())
    return _LOOSENESS.get(neighbour.text, _LOOSENESS["*"])
