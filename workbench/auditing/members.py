"""Names such as `h^*` beside a supremum over `h`: they may stand for members of its range."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from .matching import matched
from .signs import EXTREMES
from .trees import NOTHING, Tree, bound_by, plain_name, rebuilt, written


class Member(NamedTuple):
    name: Tree
    below: Tree  # the subscript of the supremum

    @property
    def letter(self) -> str:
        """That stands for it in a reading. It is unlike any that the notes bind."""
        return rf"\mathord{{{written(self.name)}}}"

    @property
    def latex(self) -> str:
        """The condition that it is a member."""
        bound = Tree("name", next(bound_by(self.below)), (NOTHING, NOTHING))
        if self.below.kind != "list":
            return rf"{written(self.name)} \text{{ is a value of }} {written(bound)}"
        return written(_replaced(self.below, {bound: self.name}))


def members_in(sides: Sequence[Tree]) -> list[Member]:
    """None under a mean, where it may depend on the draw."""
    nodes = [node for side in sides for node in side.nodes]
    binders = [node for node in nodes if node.kind == "binder"]
    bound = {letter for node in binders for letter in bound_by(node.parts[0])}
    drawn = {part for node in nodes if node.kind == "mean" for part in node.nodes}
    found: list[Member] = []
    for below in dict.fromkeys(
        node.parts[0] for node in binders if node.text in EXTREMES and node.parts[1] is NOTHING
    ):
        letters = {*bound_by(below)}
        if len(letters) == 1 and all(
            b.parts[0] == below for b in binders if letters & {*bound_by(b.parts[0])}
        ):
            stand_ins = _in_its_place(below, binders, nodes)
            found += (
                Member(name, below)
                for name in dict.fromkeys(name for side in sides for name in _free_names(side))
                if (name.letter in letters or name in stand_ins)
                and name not in drawn
                and name not in below.nodes
                and (name.text, name.parts[1].text) != ("f", "'")  # a derivative
                and all(part.letters.isdisjoint(bound) for part in name.parts)
            )
    return found


def _in_its_place(below: Tree, binders: Sequence[Tree], nodes: Sequence[Tree]) -> list[Tree]:
    """As the x of g(x) beside the supremum of g(y)."""
    letter = plain_name(next(bound_by(below)))
    bodies = (one.parts[2] for one in binders if one.parts[0] == below and one.parts[2].kind == "apply")
    return [
        value for body in bodies for node in nodes for value in (matched(body, node, [letter]) or {}).values()
    ]


def with_letters(tree: Tree, members: Sequence[Member]) -> Tree:
    return _replaced(tree, {one.name: Tree("name", one.letter, (NOTHING, NOTHING)) for one in members})


def _free_names(tree: Tree) -> Iterator[Tree]:
    if tree.kind == "name":
        yield tree
    for part in tree.parts:
        yield from (name for name in _free_names(part) if not _binds(tree, name))


def _binds(tree: Tree, name: Tree) -> bool:
    return tree.kind == "binder" and name in tree.parts[0].nodes


def _replaced(tree: Tree, values: Mapping[Tree, Tree]) -> Tree:
    if not values:
        return tree
    if tree in values or not tree.parts:
        return values.get(tree, tree)
    free = {name: value for name, value in values.items() if not _binds(tree, name)}
    return rebuilt(tree, [_replaced(part, free) for part in tree.parts])
