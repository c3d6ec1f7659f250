"""Norms, inner products and traces as sums, in a link that also sums over the coordinates."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise

from .matching import signed_terms
from .signs import OFTEN_FUNCTIONS, OFTEN_VECTORS
from .sizing import is_trace
from .trees import NOTHING, ONE, TWO, Tree, bound_by, plain_name, product_of, rebuilt, written

_BESIDE_NORMS = frozenset(("d", r"\lambda", r"\eta", r"\infty"))
# Of a function, a matrix or a random variable, the same norms obey other laws.
_VECTORS = OFTEN_VECTORS - {"u"} | {*"ab", r"\beta"}


class _NoCoordinates(Exception):
    """A part is no vector whose coordinates the link shows."""


class Coordinates:
    def __init__(self, sides: Sequence[Tree]) -> None:
        nodes = [node for side in sides for node in side.nodes]
        self._totals = [node for node in nodes if (node.kind, node.text) == ("binder", "sum")]
        # In x_i^T x, the x_i is one of several vectors.
        products = {n for node in nodes if node.kind in ("norm", "dot", "transposed") for n in node.nodes}
        indices = {letter for total in self._totals for letter in bound_by(total.parts[0])}
        indexed = [
            n for total in self._totals for n in total.nodes if n.kind == "name" and n.parts[0].letters
        ]
        entries = [name for name in indexed if name.parts[0].letters <= indices]
        self._entries = {_bare(one): one for one in entries}
        for name in products.intersection(entries):
            self._entries.pop(_bare(name), None)
        calls = (n for total in self._totals for n in total.nodes if n.kind == "apply" and n not in products)
        calls = (one for one in calls if written(one.parts[0]) not in OFTEN_FUNCTIONS)
        self._entries |= {one.parts[0]: one for one in calls if one.parts[1] in map(plain_name, indices)}
        self._index = plain_name(min(indices, default=""))
        self._is_clear = len({_range(total) for total in self._totals}) == 1 and _is_whole(self._totals[0])
        self.used: dict[Tree, Tree] = {}
        if not self._totals:
            self._give_entries(nodes)

    def _give_entries(self, nodes: Sequence[Tree]) -> None:
        """To the vectors of a link that has no sum, but a norm that only coordinates explain."""
        norms = [node for node in nodes if node.kind == "norm"]
        letters = {node.text for node in nodes if node.kind == "name"}
        vectors = {vector for node in nodes for part in _multiplied(node) for _, vector in signed_terms(part)}
        orders = {one.parts[1].text for one in norms}
        are_vectors = all(
            one.kind == "name" and one.letter in _VECTORS.union("u" * ("d" in letters)) for one in vectors
        )
        # Another letter may be the dimension, or the number of entries that are not 0.
        is_plain = letters <= _BESIDE_NORMS.union(*(one.letters for one in vectors))
        if are_vectors and is_plain and "" not in orders and orders & {"1", r"\infty"}:
            self._index = plain_name(min({*"ijk"} - letters, default="l"))
            below = Tree("list", "=", (self._index, ONE))
            self._totals = [Tree("binder", "sum", (below, plain_name("d"), ONE))]
            self._entries = {one: Tree("apply", "", (one, self._index)) for one in vectors}
            self._is_clear = True

    def spelled(self, tree: Tree) -> Tree:
        if not (self._is_clear and self._entries and tree.parts) or tree.kind in ("name", "binder"):
            return tree
        with suppress(_NoCoordinates):
            return self._as_sum(tree)
        return rebuilt(tree, list(map(self.spelled, tree.parts)))

    @property
    def conditions(self) -> Iterator[str]:
        size = self._totals[0].parts[1]
        for vector, entry in self.used.items():
            count = "" if size is NOTHING else rf" \text{{ up to }} {written(size)}"
            yield rf"{written(vector)} \text{{ has just the entries }} {written(entry)}{count}"

    def _as_sum(self, tree: Tree) -> Tree:
        match tree:
            case Tree(
                "pow",
                _,
                (Tree("norm", _, (vector, Tree("nothing") | Tree("number", "2"))), Tree("number", "2")),
            ):
                return self._over(Tree("pow", "", (self._entry(vector), TWO)))
            case Tree("norm", _, (vector, Tree("nothing") | Tree("number", "2"))):
                return Tree("function", "sqrt", (self._as_sum(Tree("pow", "", (tree, TWO))),))
            case Tree("norm", _, (vector, Tree("number", "1") | Tree("name", r"\infty") as order)):
                size = Tree("function", "abs", (self._entry(vector),))
                return self._over(size, "sum" if order.text == "1" else "max")
            case Tree("dot", _, (left, right)):
                return self._over(product_of([self._entry(left), self._entry(right)]))
            case Tree("mul", _, (*numbers, Tree("transposed", _, (left,)), right)):
                return product_of([*map(self.spelled, numbers), self._as_sum(Tree("dot", "", (left, right)))])
            case Tree("other", _, (_, matrix)) if is_trace(tree) and matrix in self._entries:
                below = self._entries[matrix].parts[0]
                if len(below.parts) == 2:
                    self.used[matrix] = self._entries[matrix]
                    return self._over(_at(matrix, rebuilt(below, [self._index] * 2)))
        raise _NoCoordinates

    def _entry(self, vector: Tree) -> Tree:
        if vector.kind in ("add", "neg"):
            return rebuilt(vector, list(map(self._entry, vector.parts)))
        if vector not in self._entries or self._entries[vector].parts[0].kind != "name":
            raise _NoCoordinates
        self.used[vector] = self._entries[vector]
        entry = self._entries[vector]
        return rebuilt(entry, [vector, self._index]) if entry.kind == "apply" else _at(vector, self._index)

    def _over(self, body: Tree, operator: str = "sum") -> Tree:
        model = next(total for total in self._totals if self._index.text in bound_by(total.parts[0]))
        return Tree("binder", operator, (*model.parts[:2], body))


def _multiplied(tree: Tree) -> Sequence[Tree]:
    """The vectors of a norm or an inner product."""
    if tree.kind == "mul":
        return [second for first, second in pairwise(tree.parts) if first.kind == "transposed"]
    return tree.parts[: {"dot": 2, "norm": 1, "transposed": 1}.get(tree.kind, 0)]


def _is_whole(total: Tree) -> bool:
    """Whether it may well be over all coordinates."""
    below, above = total.parts[:2]
    if below.text == "=":
        return below.parts[1] == ONE and above.kind == "name" and above.text != r"\infty"
    return below.kind == "name" or (below.text == r"\in" and below.parts[1].text.startswith(r"\mathcal"))


def _range(total: Tree) -> tuple[Tree, ...]:
    return *total.parts[0].parts[1:], total.parts[1]


def _at(name: Tree, below: Tree) -> Tree:
    return Tree("name", name.text, (below, name.parts[1]))


def _bare(name: Tree) -> Tree:
    return _at(name, NOTHING)
