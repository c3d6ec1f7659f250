"""A comparison of inner products and squared norms is the sum of the same comparison in each coordinate."""

from __future__ import annotations

import re

from .signs import COEFFICIENTS, COUNTS, RANDOM_SIGNS, RANDOM_VECTORS
from .trees import NOTHING, TWO, ZERO, Tree, bound_by, conditioned, product_of, rebuilt, written

COORDINATE = "coordinate"
# Of a Hilbert space, or weighted by a matrix. Then the coordinates are those of an orthonormal basis.
_OF_A_PRODUCT = re.compile(r"(?:[AHKMQVW]|\\Sigma|\\Lambda|\\mathcal H|\\mathbf [A-Z])(?![A-Za-z]).*")
_SCALARS = (COEFFICIENTS - {"a", "b"}) | COUNTS - {"D", "K", "M"} | {"L", "t"}


class _NotQuadratic(Exception):
    pass


def in_one_coordinate(left: Tree, right: Tree) -> tuple[Tree, Tree] | None:
    """Only where that shows more: a sum or a mean stands within a product, or a product within a mean."""
    forms = _Forms()
    try:
        sides = forms.of(left, False), forms.of(right, False)
    except _NotQuadratic:
        return None
    below, *others = forms.subscripts or [NOTHING]
    nodes = (*left.nodes, *right.nodes)
    # A weight such as H_t may change with the index of a sum, or be random.
    bound = {letter for node in nodes if node.kind == "binder" for letter in bound_by(node.parts[0])}
    may_vary = below.letters & bound or (len(below.letters) > 1 and any(n.kind == "mean" for n in nodes))
    is_one_product = not (others or may_vary) and _OF_A_PRODUCT.fullmatch(written(below))
    is_euclidean = forms.subscripts <= {NOTHING, TWO}
    return sides if is_one_product or (is_euclidean and forms.shows_more) else None


def vector_of(tree: Tree) -> Tree:
    """Of a coordinate. Anything else stays as it is."""
    return tree.parts[0] if (tree.kind, tree.text) == ("other", COORDINATE) else tree


class _Forms:
    def __init__(self) -> None:
        self.subscripts: set[Tree] = set()
        self.shows_more = False

    def of(self, tree: Tree, is_vector: bool) -> Tree:
        """Of a vector, or of a number that is linear in inner products."""
        parts = tree.parts
        match tree:
            case Tree("add" | "neg"):
                return rebuilt(tree, [self.of(part, is_vector) for part in parts])
            case Tree("div") if not is_vector or _is_scalar(parts[1]):
                return rebuilt(tree, [self.of(parts[0], is_vector), parts[1]])
            case Tree("binder", "sum") if r"\infty" not in parts[1].letters and parts[0] is not NOTHING:
                self.shows_more |= is_vector
                return rebuilt(tree, [*parts[:2], self.of(parts[2], is_vector)])
            case Tree("mean", "E"):
                self.shows_more, body = True, conditioned(tree)[0]
                own = self.of(body, is_vector)
                inside = own if body is parts[1] else rebuilt(parts[1], [own, *parts[1].parts[1:]])
                return rebuilt(tree, [parts[0], inside])
        if tree == ZERO:
            return tree
        return self._of_vector(tree) if is_vector else self._of_number(tree)

    def _of_vector(self, tree: Tree) -> Tree:
        if tree.kind == "mul" and _is_scalar(tree.parts[0]):
            return product_of([tree.parts[0], self.of(product_of(tree.parts[1:]), True)])
        # The norm of a matrix is another.
        is_matrix = (
            tree.kind == "name" and tree.letter.isupper() and tree.letter not in RANDOM_VECTORS | {"S"}
        )
        if is_matrix or tree.kind in ("list", "nothing", "dots", "number"):
            raise _NotQuadratic
        return Tree("other", COORDINATE, (tree,))

    def _of_number(self, tree: Tree) -> Tree:
        match tree:
            case Tree("pow", _, (Tree("norm", _, (vector, below)), Tree("number", "2"))):
                self.subscripts.add(below)
                return Tree("pow", "", (self.of(vector, True), TWO))
            case Tree("dot"):
                return self._product(tree, NOTHING)
            case Tree("other", "_", (Tree("dot") as product, below)):
                return self._product(product, below)
            case Tree("mul", _, (*numbers, Tree("transposed", _, (left,)), right)) if all(
                map(_is_scalar, numbers)
            ):
                return product_of([*numbers, self._product(Tree("dot", "", (left, right)), NOTHING)])
            case Tree("mul", _, (*numbers, last)) if all(map(_is_scalar, numbers)):
                return product_of([*numbers, self.of(last, False)])
        raise _NotQuadratic

    def _product(self, product: Tree, below: Tree) -> Tree:
        self.subscripts.add(below)
        return product_of([self.of(part, True) for part in product.parts])


def _is_scalar(tree: Tree) -> bool:
    """As far as its letters show."""
    if tree.kind == "name":
        is_entry = tree.parts[0] is not NOTHING and tree.text in RANDOM_SIGNS | {"y", "p", "a"}
        return is_entry or tree.text in _SCALARS
    is_formula = tree.kind in ("number", "add", "neg", "mul", "div", "pow", "function")
    return is_formula and all(map(_is_scalar, tree.parts))
