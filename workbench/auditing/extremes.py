"""A comparison of suprema and infima holds if it holds for each member of their range."""

from __future__ import annotations

from .signs import EXTREMES
from .trees import Tree, bound_by, plain_name, rebuilt
from .unknowns import free_letters

_SIZES = tuple(map(plain_name, "nmNT"))


def for_each_member(sign: str, left: Tree, right: Tree) -> tuple[Tree, Tree] | None:
    """The sides with one member in the place of the extremes over one range.

    One supremum may stand on the smaller side, since the member is any. Those on the larger side are
    at least that member.
    """
    if sign == "=":
        both = {for_each_member(one, left, right) for one in ("<=", ">=")}
        return both.pop() if len(both) == 1 else None
    if sign not in ("<=", ">="):
        return None
    way = 1 if sign == "<=" else -1
    extremes = (
        node for node in (*left.nodes, *right.nodes) if node.kind == "binder" and node.text in EXTREMES
    )
    for below, above in dict.fromkeys(node.parts[:2] for node in extremes):
        member = _Member(below, above)
        sides = member.put(left, way, True), member.put(right, -way, True)
        letters = {*bound_by(below)}
        is_shown = bool(letters) and all(letters <= free_letters(body) for body in member.bodies)
        if member.smaller == 1 and letters.isdisjoint(member.rest) and (is_shown or not member.rest):
            return sides
    return None


class _Member:
    def __init__(self, below: Tree, above: Tree) -> None:
        self._range = below, above
        self.smaller = 0  # extremes on the smaller side; more where one stands out of reach
        self.bodies: list[Tree] = []
        self.rest: set[str] = set()  # the letters outside them

    def put(self, tree: Tree, way: int, is_outer: bool) -> Tree:
        """`way` is 1 where a larger value works against the comparison, and -1 where it helps."""
        parts = tree.parts
        if tree.kind == "binder" and tree.text in EXTREMES and parts[:2] == self._range:
            is_smaller = (EXTREMES[tree.text] == "max") == (way == 1)
            self.smaller += is_smaller * (1 if is_outer else 2)
            self.bodies.append(parts[2])
            return parts[2]
        if tree.kind in ("add", "neg"):
            return rebuilt(
                tree, [self.put(part, -way if tree.kind == "neg" else way, is_outer) for part in parts]
            )
        is_scaled = (tree.kind == "mul" and all(map(is_positive, parts[:-1]))) or (
            tree.kind == "div" and is_positive(parts[1])
        )
        is_rising = (tree.kind, tree.text) == ("mean", "E") or (
            tree.kind == "binder" and tree.text in ("sum", *EXTREMES)
        )
        if not (is_scaled or is_rising) or (is_rising and self._depends_on(parts[0])):
            self.rest |= tree.letters
            return tree
        at = 0 if tree.kind == "div" else len(parts) - 1
        beside = {letter for part in (*parts[:at], *parts[at + 1 :]) for letter in part.letters}
        self.rest |= beside - {*bound_by(parts[0])} if is_rising else beside
        return rebuilt(
            tree, [*parts[:at], self.put(parts[at], way, is_outer and is_scaled), *parts[at + 1 :]]
        )

    def _depends_on(self, below: Tree) -> bool:
        """Then the range is not the same inside and outside."""
        return any(not end.letters.isdisjoint(bound_by(below)) for end in self._range)


def is_positive(tree: Tree) -> bool:
    """Numerals and sizes of samples."""
    is_product = tree.kind in ("mul", "div") and all(map(is_positive, tree.parts))
    return tree in _SIZES or tree.kind == "number" or is_product


def sizes_in(*sides: Tree) -> list[str]:
    """Those that multiply or divide a binder or a mean, and so may be taken as positive."""
    products = (node for side in sides for node in side.nodes if node.kind in ("mul", "div"))
    holders = (one for one in products if any(node.kind in ("binder", "mean") for node in one.nodes))
    factors = (part for one in holders for part in one.parts if is_positive(part))
    return sorted({letter for factor in factors for letter in factor.letters})
