"""Links between numbers only, which may be rounded or have logarithms in another base."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal

from .findings import Finding
from .links import Link
from .parsing import Parser, Unread
from .peeling import Pair
from .quantities import UNDEFINED, Point, compared
from .readings import Reading, checked, is_proved
from .trees import Tree

_ROUGHLY = 0.25  # how far off an approximation may be, as a share of its size


def judge_numbers(whole: Reading, seconds: float) -> Finding | None:
    """For one that does not hold exactly."""
    link, trial = whole.link, whole.trials[0]
    left, right = trial.goal.parts
    try:
        values = _values(trial.goal)
    except UNDEFINED:
        return None
    if link.relation == r"\approx" and (unit := _last_place(right)) is not None:
        gap = Tree("function", "abs", (Tree("add", "", (left, Tree("neg", "", (right,)))),))
        near = replace(trial, goal=compared("<", gap, Tree("number", f"{unit:f}")))
        if abs(values[0] - values[1]) <= _ROUGHLY * abs(values[1]) and is_proved(near, seconds):
            return whole.finding("holds", "", near)
    if any(_is_rounded(pair[0], pair[1], trial.goal, link) for pair in (values, *_in_other_bases(link))):
        return whole.finding(
            "open", "its sides differ, but rounding or the base of a logarithm may explain that"
        )
    if left.kind == right.kind == "number" or (result := checked(trial, seconds)) is None:
        return None
    found = whole.finding("suspect", "it is false, and compares only numbers")
    return replace(found, counterexample=result.counterexample) if result.verdict == "refuted" else None


def _values(goal: Tree) -> list[float]:
    return list(map(Point({}, float).value, goal.parts))


def _last_place(numeral: Tree) -> Decimal | None:
    return Decimal(10) ** -len(numeral.text.partition(".")[2]) if numeral.kind == "number" else None


def _is_rounded(left: float, right: float, goal: Tree, link: Link) -> bool:
    """Whether the link may be right, to the digits that are written."""
    numerals = [node for node in goal.nodes if node.kind == "number"]
    units = [float(_last_place(one) or 0) for one in numerals if "." in one.text]
    share = 0.03 if units else 0.002 if any(len(one.text) > 2 for one in numerals) else 1e-9
    share, size = _ROUGHLY if link.relation == r"\approx" else share, max(abs(left), abs(right))
    is_ordered = {"<": left < right, ">": left > right}.get(goal.text[0], False)
    is_negligible = link.relation == r"\approx" and not left * right
    has_logarithms = any(node.text in ("log", "exp") for node in goal.nodes)
    is_whole_part = has_logarithms and goal.parts[1].text.isdigit() and abs(left - right) < min(1, size / 10)
    return (
        is_ordered
        or is_whole_part
        or is_negligible
        or abs(left - right) <= max(min(max(units, default=0), size / 4), size * share)
    )


def _in_other_bases(link: Link) -> Iterator[list[float]]:
    for base in ("2", "10") if r"\log" in link.left + link.right else ():
        sides = (
            [part for text in side for part in ((text, "_", "{", base, "}") if text == r"\log" else (text,))]
            for side in (link.left, link.right)
        )
        with suppress(Unread, *UNDEFINED):
            yield _values(
                Reading(link, [Pair("=", *(Parser(side).whole() for side in sides))]).trials[0].goal
            )
