"""The best value of a formula over an interval, as when Chernoff's bound is optimised."""

from __future__ import annotations

import math
from collections.abc import Callable

from .signs import COUNTS, EXTREMES, INDICES
from .trees import NOTHING, Tree, bound_by, written

# Each as the claim language writes it.
_INTERVALS = {
    "> 0": "(0, inf)",
    r"\ge 0": "[0, inf)",
    r"\in \mathbb R": "R",
    r"\in 0 , \infty": "(0, inf)",
    r"\in 0 , 1": "[0, 1]",
}
_WHOLE = COUNTS | {"i", "j"}
_ARITHMETIC = ("add", "neg", "mul", "div", "pow", "function")
_WIDEST, _STEPS, _ZOOMS = 18.0, 12, 12


def is_optimum(tree: Tree) -> bool:
    """An extreme whose variable is calculated with, and is not just an argument or an index."""

    def has(term: Tree) -> bool:
        return (
            term.text in letters
            if term.kind == "name"
            else term.kind != "apply" and any(map(has, term.parts))
        )

    letters = {*bound_by(tree.parts[0])} if tree.kind == "binder" and tree.text in EXTREMES else set()
    return bool(letters) and has(tree.parts[2])


def interval_of(tree: Tree) -> str:
    """Of an optimum over a real letter, on which nothing unknown depends. Else it is empty."""
    if not is_optimum(tree) or tree.parts[0].kind != "list" or tree.parts[1] is not NOTHING:
        return ""
    letter = tree.parts[0].parts[0]

    def is_known(term: Tree) -> bool:
        is_plain = term == letter or letter.text not in term.letters
        return is_plain or (term.kind in _ARITHMETIC and all(map(is_known, term.parts)))

    is_real = letter.parts == (NOTHING, NOTHING) and letter.text not in _WHOLE and is_known(tree.parts[2])
    said = written(tree.parts[0]).removeprefix(written(letter)).strip()
    may_be_a_round = letter.text in INDICES and said == r"\ge 0"
    return _INTERVALS.get(said, "") if is_real and not may_be_a_round else ""


def least_value(formula: Callable[[float], float], interval: str) -> float:
    """In floating point, on finer and finer grids. Far out, the formula may overflow."""

    def at(place: float) -> float:
        size = math.exp(place)
        try:
            return formula({"R": math.sinh(place), "[0, 1]": size / (1 + size)}.get(interval, size))
        except OverflowError:
            return math.inf

    best, step = 0.0, _WIDEST / _STEPS
    for zoom in range(_ZOOMS):
        reach = 3 if zoom else _STEPS
        best = min((best + step * n for n in range(-reach, reach + 1)), key=at)
        step /= 3
    return at(best)
