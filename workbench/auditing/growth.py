"""Bounds up to a constant, as bounds with one."""

from __future__ import annotations

import re

from .peeling import Pair
from .trees import Tree

_ORDER = re.compile(r"(?:\\mathcal |\\tilde )*(?:[Oo]|\\Theta|\\Omega)$")
_CONSTANT = Tree("number", "100")


def is_order(tree: Tree) -> bool:
    return tree.kind == "apply" and bool(_ORDER.match(tree.parts[0].text)) and tree.parts[1].kind != "list"


def as_bound(relation: str, left: Tree, right: Tree) -> Pair | None:
    """One that gives `f = O(g)`, `O(f) = O(g)` or `f \\lesssim g`."""
    if relation in ("=", r"\le") and _is_upper(right):
        left, right = left.parts[1] if _is_upper(left) else left, right.parts[1]
        if relation == "=":  # of its size; under `abs`, no sign of a letter would be guessed
            left = Tree("function", "max", (left, Tree("neg", "", (left,))))
    elif relation == r"\gtrsim":
        left, right = right, left
    elif relation != r"\lesssim":
        return None
    # Between numbers a constant says nothing.
    is_plain = bool(left.letters | right.letters) and not any(map(is_order, (*left.nodes, *right.nodes)))
    return Pair("<=", left, Tree("mul", "", (_CONSTANT, right))) if is_plain else None


def _is_upper(tree: Tree) -> bool:
    return is_order(tree) and tree.parts[0].letter == "O"
