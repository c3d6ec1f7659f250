"""Other spellings of the same thing, in which more parts of a link are written alike."""

from __future__ import annotations

from collections.abc import Iterator

from .definitions import replaced
from .events import with_ratios
from .trees import NOTHING, ONE, Tree, bound_by, conditioned, rebuilt, written


def respelled(*sides: Tree) -> list[Tree]:
    fixed = frozenset(letter for side in sides for letter in _fixed_letters(side))
    return [_respelled(with_ratios(side), fixed) for side in sides]


def _fixed_letters(tree: Tree) -> set[str]:
    """Those that are free outside the sums which skip a term."""
    found = set() if _left_out(tree) else {tree.text}.union(*map(_fixed_letters, tree.parts))
    return found - {*bound_by(tree.parts[0])} if tree.kind == "binder" else found


def _respelled(tree: Tree, fixed: frozenset[str]) -> Tree:
    if not tree.parts or tree.kind == "name":
        return tree
    match tree:
        case Tree("other", "mean of a power", (below, Tree("add" | "mul") as base, power, Tree(_, "("))):
            tree = Tree("mean", "E", (below, Tree("pow", "", (base, power))))  # as in E(X - Y)^2
    inner = fixed.union(bound_by(tree.parts[0])) if tree.kind == "binder" else fixed
    tree = rebuilt(tree, [_respelled(part, inner) for part in tree.parts])
    return _joint_mean(tree) or _less_one_term(tree, fixed) or tree


def _drawn(tree: Tree) -> list[Tree]:
    """The letters of a mean whose subscript gives no law, and which has no condition."""
    if (tree.kind, tree.text) != ("mean", "E") or conditioned(tree)[0] != tree.parts[1]:
        return []
    below = tree.parts[0]
    names = below.parts if below.kind == "list" and {*below.text.split()} == {","} else [below]
    return list(names) if all(name.kind == "name" and name.letter not in "PQpq" for name in names) else []


def _joint_mean(tree: Tree) -> Tree | None:
    """E_x E_y and E_y E_x are both E_{x, y}."""
    if not (names := _drawn(tree)):
        return None
    body = tree.parts[1]
    if (inner := _drawn(body)) and {*inner}.isdisjoint(names):
        names, body = names + inner, body.parts[1]
    names.sort(key=lambda name: name.key)
    below = Tree("list", " ".join("," * len(names[1:])), tuple(names)) if names[1:] else names[0]
    return Tree("mean", "E", (below, body))


def _left_out(tree: Tree) -> tuple[Tree, Tree, Tree] | None:
    """The index, its first value and the value that it skips, of a sum such as that for j != i up to n."""
    if (tree.kind, tree.text) != ("binder", "sum") or tree.parts[1] is NOTHING:
        return None
    match tree.parts[0]:
        case Tree("list", r"\ne", (index, skipped)):
            first = ONE
        case Tree("list", r"= , \ne", (index, first, again, skipped)) if again == index:
            pass
        case _:
            return None
    inner = {x for node in tree.parts[2].nodes if node.kind == "binder" for x in bound_by(node.parts[0])}
    are_letters = all(one.kind == "name" and one.parts == (NOTHING, NOTHING) for one in (index, skipped))
    is_hidden = any(node.kind in ("label", "block") and index.text in node.text for node in tree.nodes)
    is_plain = are_letters and not is_hidden and inner.isdisjoint((index.text, skipped.text))
    return (index, first, skipped) if is_plain else None


def _less_one_term(tree: Tree, fixed: frozenset[str]) -> Tree | None:
    """Unless the skipped letter has a value from outside, the sum is over both."""
    if (found := _left_out(tree)) is None or (tree.parts[0].text == r"\ne" and found[2].text not in fixed):
        return None
    (index, first, skipped), (_, above, body) = found, tree.parts
    whole = Tree("binder", "sum", (Tree("list", "=", (index, first)), above, body))
    return Tree("add", "", (whole, Tree("neg", "", (replaced(body, {index.key: skipped}),))))


def conditions_of_spelling(*sides: Tree) -> Iterator[str]:
    """Those under which the other spelling means the same."""
    nodes = [node for side in sides for node in side.nodes]
    for total, found in dict.fromkeys((node.parts[1], found) for node in nodes if (found := _left_out(node))):
        yield rf"{written(found[1])} \le {written(found[2])} \le {written(total)}"
    orders = {
        tuple(_drawn(node) + _drawn(node.parts[1]))
        for node in nodes
        if _drawn(node) and _drawn(node.parts[1])
    }
    joint = {frozenset(_drawn(node)) for node in nodes if _drawn(node)[1:]}
    if len({*map(frozenset, orders)}) < len(orders) or not joint.isdisjoint(map(frozenset, orders)):
        yield "an inner mean is given the outer draws, or independent of them"
