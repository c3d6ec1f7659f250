"""Which means of a link are read as means, and what is constant under them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from .events import has_compound_event, is_event
from .signs import IDENTITIES, NEVER_RANDOM, OFTEN_RANDOM, OPERATORS
from .trees import Tree, bound_by, conditioned, is_euler, written


class Means:
    """Those with the link's usual subscript and condition are read. The others are unknown quantities."""

    def __init__(self, sides: Sequence[Tree], with_events: bool) -> None:
        nodes, self._with_events = [node for side in sides for node in side.nodes], with_events
        self._with_names = any(map(has_compound_event, nodes))  # else P(A) is as good as unknown
        constants = (n for n in nodes if n.kind == "name" and n.text in NEVER_RANDOM and not n.parts[0].text)
        self.fixed = {node.key for node in (*constants, *(n for side in sides for n in _outside_means(side)))}
        self._over = self._usual([node for node in nodes if self._is_readable(node)], sides)

    def is_read(self, tree: Tree) -> bool:
        return self._is_readable(tree) and conditioned(tree)[1] == self._over

    def _is_readable(self, tree: Tree) -> bool:
        if tree.kind != "mean":
            return False
        body = conditioned(tree)[0]
        if tree.text == "Pr":
            return self._with_events and (self._with_names or is_event(body))
        return body.kind != "list"

    def _usual(self, means: Sequence[Tree], sides: Sequence[Tree]) -> Tree | None:
        """None if it is unclear what is random."""
        if len(means) < 2:  # one alone is as good as unknown
            return None
        ((over, _),) = Counter(conditioned(mean)[1] for mean in means).most_common(1)
        drawn = {*bound_by(over.parts[0])}
        if any(not drawn.isdisjoint(_range_letters(binder)) for binder in _taken_out_of_means(sides)):
            return None
        suspicious = OFTEN_RANDOM | drawn
        for body in (body for body, own in map(conditioned, means) if own == over):
            atoms = list(_atoms(body))
            fixed = [atom for atom in atoms if atom.key in self.fixed]
            if len(fixed) == len(atoms) or any(atom.letters & suspicious for atom in fixed):
                return None
        return over


def taken_as_constant(*sides: Tree) -> Iterator[str]:
    """The conditions that a reading rests on if a name stands both under a mean and outside all means."""
    means = [node for side in sides for node in side.nodes if node.kind == "mean"]
    inside = {node for mean in means for node in mean.parts[1].nodes}
    for name in dict.fromkeys(name for side in sides for name in _names_outside_means(side)):
        if (
            name in inside
            and written(name) not in {*NEVER_RANDOM, r"\pi"} - {"N", "k"}
            and name.text not in (*OPERATORS, *IDENTITIES)
            and not is_euler(name)
        ):
            yield f"{written(name)} is not random"
    for binder in _taken_out_of_means(sides):
        if _range_letters(binder) - (NEVER_RANDOM - {"N"}):
            yield f"the range of {', '.join(bound_by(binder.parts[0]))} is not random"


def _taken_out_of_means(sides: Sequence[Tree]) -> list[Tree]:
    """A binder for each range that stands both under a mean and outside all means."""
    nodes = [node for side in sides for node in side.nodes]
    inside = {part for node in nodes if node.kind == "mean" for part in node.nodes if part.kind == "binder"}
    ranges = {binder.parts[0] for binder in inside}
    outside = (node for node in nodes if node.kind == "binder" and node not in inside)
    return list({binder.parts[0]: binder for binder in outside if binder.parts[0] in ranges}.values())


def _range_letters(binder: Tree) -> frozenset[str]:
    return (binder.parts[0].letters | binder.parts[1].letters) - {*bound_by(binder.parts[0])}


def _names_outside_means(tree: Tree) -> Iterator[Tree]:
    if tree.kind in ("name", "apply"):
        yield tree
    elif tree.kind != "mean":
        for part in tree.parts[2 * (tree.kind == "binder") :]:
            yield from _names_outside_means(part)


def _atoms(tree: Tree) -> Iterator[Tree]:
    if tree.kind in ("add", "neg", "mul", "div", "pow", "function", "binder", "list", "connective"):
        yield from (atom for part in tree.parts[2 * (tree.kind == "binder") :] for atom in _atoms(part))
    elif tree.kind != "number" and not is_euler(tree):
        yield tree


def _outside_means(tree: Tree) -> Iterator[Tree]:
    """The quantities that stand outside every mean, and the limits of sums. These are not random."""
    yield from (atom for atom in _atoms(tree) if all(node.kind != "mean" for node in atom.nodes))
    limits = (node.parts[1] for node in tree.nodes if node.kind == "binder")
    yield from (atom for limit in limits for atom in _atoms(limit))
