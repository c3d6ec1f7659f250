"""Other spellings of a mean: nested ones as one, and one of a constant as that constant."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import permutations

from .means import constancy, outermost_means
from .signs import NEVER_RANDOM, SAMPLES
from .trees import NOTHING, Tree, conditioned, drawn_by, product_of, rebuilt, written

_CONSTANTS = NEVER_RANDOM - {"N", "k", "p", "q"} | {r"\beta"}


def with_plain_means(sides: Sequence[Tree]) -> list[Tree]:
    sides = list(map(_without_covariances, sides))
    if not any(_is_mean(node) for side in sides for node in side.nodes):
        return list(sides)
    ghosts = {
        name.text for side in sides for node in side.nodes for name in drawn_by(node) if _is_primed(name)
    }
    sides = [_merged(_with_ghosts(side, ghosts)) for side in sides]
    sides = _with_shared_draws(sides)
    if idle := _idle(sides):
        sides = [_without_means(side, idle) for side in sides]
    if (below := _common_subscript(sides)) is None:
        return sides
    return [_over(side, below) for side in sides]


def conditions_of_means(*sides: Tree) -> Iterator[str]:
    """Those under which the other spelling means the same."""
    nodes = [node for side in sides for node in side.nodes]
    orders = {(*drawn_by(n), *drawn_by(n.parts[1])) for n in nodes if drawn_by(n) and drawn_by(n.parts[1])}
    joint = {frozenset(drawn_by(node)) for node in nodes if drawn_by(node)[1:]}
    if any(_without_covariances(side) != side for side in sides):
        yield "each covariance is of two numbers"
    merged = [_merged(side) for side in sides]
    is_split = _with_shared_draws(merged) != merged or not joint.isdisjoint(map(frozenset, orders))
    if is_split or len({*map(frozenset, orders)}) < len(orders):
        yield "an inner mean is given the outer draws, or independent of them"
    for mean in _idle(merged):
        yield from [constancy(mean.parts[1], conditioned(mean)[1])] * bool(mean.parts[1].letters)
    if _common_subscript(merged) is not None:
        yield "each mean is over all that is random in it"


def _without_covariances(tree: Tree) -> Tree:
    match tree := rebuilt(tree, list(map(_without_covariances, tree.parts))):
        case Tree("apply", _, (Tree(_, "Cov" | "cov" | r"\Cov", (below, _)), Tree("list", ",", pair))):
            if all(node.kind != "transposed" for node in tree.nodes):
                joint, *means = (Tree("mean", "E", (below, one)) for one in (product_of(pair), *pair))
                return Tree("add", "", (joint, Tree("neg", "", (product_of(means),))))
    return tree


def _is_primed(tree: Tree) -> bool:
    return tree.kind == "name" and tree.parts[1].text == "'"


def _with_ghosts(tree: Tree, ghosts: set[str]) -> Tree:
    """A mean over z' leaves z as it is, so z' becomes a letter of its own."""
    tree = rebuilt(tree, [_with_ghosts(part, ghosts) for part in tree.parts]) if ghosts else tree
    is_ghost = _is_primed(tree) and tree.text in ghosts
    return Tree("name", f"{tree.text}'", (tree.parts[0], NOTHING)) if is_ghost else tree


def _is_mean(tree: Tree) -> bool:
    return (tree.kind, tree.text) == ("mean", "E")


def _letters(mean: Tree) -> set[str]:
    return {name.text for name in drawn_by(mean)}


def _listing(names: Sequence[Tree]) -> Tree:
    names = sorted({*names}, key=lambda name: name.key)
    return Tree("list", " ".join("," * len(names[1:])), tuple(names)) if names[1:] else names[0]


def _merged(tree: Tree) -> Tree:
    """E_x E_y and E_x E_{y|x} are both E_{x, y}, and E[E[X | Y]] is E[X]."""
    if not tree.parts or tree.kind == "name":
        return tree
    tree = rebuilt(tree, list(map(_merged, tree.parts)))
    if not _is_mean(tree):
        return tree
    (below, inner), names = tree.parts, drawn_by(tree)
    if inner.kind == "mul" and _is_mean(last := inner.parts[-1]) and not product_of(inner.parts[:-1]).letters:
        scaled = rebuilt(inner, [*inner.parts[:-1], last.parts[1]])
        inner = inner if last.parts[1].kind == "list" else Tree("mean", "E", (last.parts[0], scaled))
    if _is_mean(inner):
        body, given = conditioned(inner)
        is_event = not {*given.text.split()} <= {"|", ","}  # then the inner mean is a number
        if (
            inner.parts[0] is NOTHING
            and not is_event
            and (below is NOTHING or (names and {*names} == {*given.parts[1:]}))
        ):
            return Tree("mean", "E", (NOTHING, body))
        if inner.parts[0].text == "|" and [inner.parts[0].parts[1]] == names:
            inner = Tree("mean", "E", (inner.parts[0].parts[0], inner.parts[1]))
        if names and (others := drawn_by(inner)) and {*others}.isdisjoint(names):
            return Tree("mean", "E", (_listing(names + others), inner.parts[1]))
    return Tree("mean", "E", (_listing(names), tree.parts[1])) if names else tree


def _with_shared_draws(sides: Sequence[Tree]) -> list[Tree]:
    """E_{S, S'} as E_S E_{S'}, where the other side is a mean over S that has one over S' inside."""
    for own, other in permutations(sides, 2):
        rest = next((node for node in other.nodes[1:] if drawn_by(node)), None)
        if rest and drawn_by(other) and Counter(drawn_by(own)) == Counter(drawn_by(other) + drawn_by(rest)):
            split = Tree("mean", "E", (other.parts[0], Tree("mean", "E", (rest.parts[0], own.parts[1]))))
            return [split if side is own else side for side in sides]
    return list(sides)


def _idle(sides: Sequence[Tree]) -> list[Tree]:
    """The means that do nothing. A subscript that no body shows may act on its body unseen."""
    means = [node for side in sides for node in side.nodes if _is_mean(node)]
    acting = {one.parts[0] for one in means if not _letters(one).isdisjoint(one.parts[1].letters)}
    has_draws = not all(map(_is_of_constants, means))  # else these letters must be the draws

    def is_idle(mean: Tree) -> bool:
        below, body = mean.parts
        is_constant = _is_of_constants(mean) and (has_draws or below is not NOTHING or not body.letters)
        is_apart = below in acting and _letters(mean).isdisjoint(SAMPLES)
        return (is_constant or is_apart) and body.kind != "list" and body.letters.isdisjoint(below.letters)

    return list(filter(is_idle, means))


def _is_of_constants(mean: Tree) -> bool:
    return all(written(node) in _CONSTANTS for node in mean.parts[1].nodes if node.kind == "name")


def _without_means(tree: Tree, idle: Sequence[Tree]) -> Tree:
    parts = [_without_means(part, idle) for part in tree.parts]
    return parts[1] if tree in idle else rebuilt(tree, parts)


def _common_subscript(sides: Sequence[Tree]) -> Tree | None:
    """Authors write E, E_S and E_{x, y} for one mean. A change of subscript alone is meant as a step."""
    means = [*dict.fromkeys(mean for side in sides for mean in outermost_means(side) if _is_mean(mean))]
    if len({mean.parts[0] for mean in means}) < 2 or len({mean.parts[1] for mean in means}) < len(means):
        return None
    names = [name for mean in means for name in drawn_by(mean)]
    if len({name for name in names if name.text in SAMPLES}) > 1:
        return None
    for mean in means:
        own, body = _letters(mean), mean.parts[1]
        is_whole = mean.parts[0] is NOTHING or not own.isdisjoint(SAMPLES)
        shown = {name.text for name in names} & body.letters
        if not (is_whole or (shown and shown <= own)) or body.kind == "list":
            return None
    return _listing(names)


def _over(tree: Tree, below: Tree) -> Tree:
    if tree.kind in ("mean", "name") or not tree.parts:
        return Tree("mean", "E", (below, tree.parts[1])) if _is_mean(tree) else tree
    return rebuilt(tree, [_over(part, below) for part in tree.parts])
