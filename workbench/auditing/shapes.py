"""Which parts of a link are numbers, and which are vectors or matrices, whose products keep their order."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from enum import Enum
from itertools import pairwise

from .signs import COUNTS, OFTEN_ENTRIES, OFTEN_NUMBERS, RANDOM_VECTORS, is_capital
from .trees import NOTHING, Tree
from .usage import Usage


class Shape(Enum):
    NUMBER = 0
    COLUMN = 1
    ROW = 2
    MATRIX = 3


_TURNED = {Shape.COLUMN: Shape.ROW, Shape.ROW: Shape.COLUMN}
_PRODUCTS = {
    (Shape.ROW, Shape.COLUMN): Shape.NUMBER,
    (Shape.COLUMN, Shape.COLUMN): Shape.NUMBER,
    (Shape.ROW, Shape.MATRIX): Shape.ROW,
    (Shape.MATRIX, Shape.COLUMN): Shape.COLUMN,
}


class Shapes:
    def __init__(self, sides: Sequence[Tree], usage: Usage) -> None:
        nodes = [node for side in sides for node in side.nodes]
        sums = (node.parts[0] for node in nodes if node.kind == "transposed" and node.parts[0].kind == "add")
        terms = (part.parts[0] if part.kind == "neg" else part for one in sums for part in one.parts)
        self.arrays = usage.arrays | {term.letter for term in terms if term.kind == "name"}
        self.arrays |= {letter for node in nodes for letter in _beside_a_transpose(node)}
        factors = [part for node in nodes if node.kind == "dot" for part in node.parts]
        self.arrays |= {part.parts[0].letter for part in factors if part.kind == "apply"}
        self._matrices = usage.matrices
        self._numbers = {
            name.key for node in nodes for part in _numeric_parts(node) for name in _alone(part, self.arrays)
        }
        entries = {
            n.key for n in nodes if n.kind == "name" and n.text in OFTEN_ENTRIES and n.parts[0].letters
        }
        vectors = {part.key for node in nodes if node.kind in ("norm", "dot") for part in node.parts}
        products = (pair for node in nodes if node.kind == "mul" for pair in pairwise(node.parts))
        vectors |= {second.key for first, second in products if first.kind == "transposed"}
        self._numbers |= entries - vectors
        calls = (node for node in nodes if node.kind == "apply" and node.parts[1].text in ("i", "j", "a"))
        self._numbers |= {call.key for call in calls if call.parts[0].key in vectors}  # as p_t(i) beside p_t
        self._numbers -= {node.parts[0].key for node in nodes if node.kind == "transposed"}
        self._numbers -= {node.key for node in nodes if self._is_called_a_matrix(node)}
        # Where nothing multiplies vectors, they add up just as numbers do.
        self._has_products = any(
            node.kind in ("transposed", "norm", "dot", "block")
            or (node.kind == "name" and self._is_matrix(node))
            or (node.kind == "mul" and self._is_dot(node))
            for node in nodes
        )

    def _is_dot(self, product: Tree) -> bool:
        """Two vectors side by side. With subscripts, both may be entries."""
        own = [part for part in product.parts if part.kind == "name" and part.letter in self.arrays]
        own = [part for part in own if part.key not in self._numbers]
        return len(own) > 1 and any(part.parts[0] is NOTHING for part in own)

    def _is_matrix(self, name: Tree) -> bool:
        below = name.parts[0]
        is_entry = below.kind in ("list", "mul") and len(below.parts) == 2 and below.letters.isdisjoint("gv")
        may_be_matrix = is_capital(name.letter) and name.key not in self._numbers
        return may_be_matrix and not is_entry and name.letter in self.arrays

    def _is_called_a_matrix(self, node: Tree) -> bool:
        return node.kind == "name" and node.letter in self._matrices

    def of(self, tree: Tree) -> Shape:
        match tree.kind:
            # The exponential, the logarithm and the root of a matrix obey few of the laws of numbers.
            case "function" | "pow" if (
                tree.text != "abs"
                and any(map(self._is_called_a_matrix, tree.parts[-1].nodes))
                and self.of(tree.parts[-1]) != Shape.NUMBER
            ):
                return Shape.MATRIX
            case "name" if self._is_matrix(tree):
                return Shape.MATRIX
            case "name" if tree.key not in self._numbers and tree.letter in self.arrays:
                is_vector = tree.letter.lstrip("\\")[:1].islower() and (
                    self._has_products or "bf" in tree.text
                )
                return Shape.COLUMN if is_vector else Shape.NUMBER
            # An entry, or a member of a space of functions at a point.
            case "apply" if tree.key in self._numbers or tree.parts[0].letter == "f":
                return Shape.NUMBER
            case "apply" | "neg":
                return self.of(tree.parts[0])
            case "transposed":
                return _TURNED.get(
                    inner := self.of(tree.parts[0]), inner if inner != Shape.NUMBER else Shape.ROW
                )
            case "add":
                return max(map(self.of, tree.parts), key=lambda shape: shape.value)
            case "mul":
                return self.of_product(tree.parts)
            case "div":
                return Shape.MATRIX if self.of(tree.parts[1]) == Shape.MATRIX else self.of(tree.parts[0])
            case "pow":
                return Shape.MATRIX if self.of(tree.parts[0]) == Shape.MATRIX else Shape.NUMBER
            case "binder" | "mean":
                return self.of(tree.parts[-1])
            case "block":
                return Shape.NUMBER if "cases" in tree.text else Shape.MATRIX
            case "other" if tree.text == "^":
                return Shape.MATRIX if self.of(tree.parts[0]) != Shape.NUMBER else Shape.NUMBER
            case "other" if tree.text == "operator" and tree.parts[0].text == r"\nabla":
                return Shape.COLUMN if tree.parts[0].parts[1] is NOTHING else Shape.MATRIX
        return Shape.NUMBER

    def of_product(self, factors: Iterable[Tree]) -> Shape:
        shape = Shape.NUMBER
        for other in (one for one in map(self.of, factors) if one != Shape.NUMBER):
            shape = other if shape == Shape.NUMBER else _PRODUCTS.get((shape, other), Shape.MATRIX)
        return shape


def swapped_capitals(sides: Sequence[Tree]) -> frozenset[str]:
    """Those that stand side by side in both orders. Of numbers, nobody would write that."""
    products = (node for side in sides for node in side.nodes if node.kind == "mul")
    pairs = {pair for product in products for pair in pairwise(product.parts)}
    numbers = OFTEN_NUMBERS | COUNTS
    swapped = (pair for pair in pairs if pair[::-1] in pairs and pair[0] != pair[1])
    return frozenset(
        name.letter
        for pair in swapped
        if all(one.kind == "name" and is_capital(one.letter) for one in pair)
        and not all(one.letter in numbers | RANDOM_VECTORS for one in pair)
        for name in pair
    )


def _beside_a_transpose(product: Tree) -> Iterator[str]:
    """The capitals in a product such as U S U^T, but for those that usually are numbers."""
    if product.kind == "mul" and any(part.kind == "transposed" for part in product.parts):
        for base in (part.parts[0] if part.kind == "pow" else part for part in product.parts):
            may_be_matrix = base.kind == "name" and is_capital(base.letter)
            yield from [base.letter] * (may_be_matrix and base.letter not in OFTEN_NUMBERS | {"T"})


def _numeric_parts(node: Tree) -> Sequence[Tree]:
    """Those that only a number can be."""
    if node.kind == "function" and node.text != "abs":
        return node.parts
    if node.kind == "pow":
        is_small = node.parts[0].kind == "name" and node.parts[0].letter.lstrip("\\")[:1].islower()
        return node.parts if is_small else node.parts[1:]
    return node.parts[1:] if node.kind == "div" else node.parts[1:2] if node.kind == "binder" else ()


def _alone(tree: Tree, arrays: frozenset[str]) -> Iterator[Tree]:
    """The names that are terms, or factors beside no transposed one and no other vector."""
    vectors = [
        one for one in tree.parts if one.kind == "name" and one.letter in arrays and one.parts[0] is NOTHING
    ]
    if tree.kind == "mul" and len([one for one in vectors if one.letter.lstrip("\\").islower()]) > 1:
        return
    if tree.kind == "name":
        yield tree
    elif tree.kind in ("add", "neg", "mul") and all(part.kind != "transposed" for part in tree.parts):
        yield from (name for part in tree.parts if part is not NOTHING for name in _alone(part, arrays))
