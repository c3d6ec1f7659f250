"""Which letters of a link are numbers, vectors and matrices, and of which sizes, so that its products fit."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import count, islice, pairwise
from typing import NamedTuple

from .quadratic import COORDINATE
from .shapes import Shape, Shapes
from .signs import IDENTITIES, OFTEN_ENTRIES, OFTEN_NUMBERS, OFTEN_VECTORS, RANDOM_VECTORS, TRACES, is_capital
from .trees import NOTHING, ONE, TWO, ZERO, Tree, is_euler, written
from .usage import Usage

_MOST_TRIES, _MOST_CHANGES, _HIGHEST_POWER = 300, 4, 6
_HALF = (r"\frac{1}{2}", "0.5")
_TRANSPOSES = ("T", r"\top")


class Misfit(Exception):
    """The shapes do not fit."""


class Sized(NamedTuple):
    """A size is a number that stands for it. A vector lacks one, and a number both.

    The tree has `atom` for what is not looked into, `size`, and `matrix` for the operations on matrices.
    """

    tree: Tree
    rows: int | None = None
    columns: int | None = None

    @property
    def is_number(self) -> bool:
        return self.rows is None and self.columns is None


def is_trace(tree: Tree) -> bool:
    return (tree.kind, tree.text) == ("other", "operator") and tree.parts[0].text in TRACES


def has_matrices(sides: Sequence[Tree], usage: Usage) -> bool:
    shapes, nodes = Shapes(sides, usage), (node for side in sides for node in side.nodes)
    return any(is_trace(node) or (node.kind == "name" and shapes.of(node) == Shape.MATRIX) for node in nodes)


def has_arrays(sides: Sequence[Tree], usage: Usage) -> bool:
    nodes = [node for side in sides for node in side.nodes]
    in_norms = (letter for node in nodes if node.kind == "norm" for letter in node.parts[0].letters)
    is_bilinear = any(part.kind == "add" for node in nodes if node.kind == "dot" for part in node.parts)
    is_shown = (
        is_bilinear or any(node.kind == "transposed" for node in nodes) or any(map(str.isupper, in_norms))
    )
    return is_shown or has_matrices(sides, usage)


def sizing(
    comparisons: Sequence[tuple[str, Tree, Tree]], usage: Usage, is_euclidean: Callable[[Tree], bool]
) -> tuple[Sizing, list[tuple[str, Tree, Tree]]] | None:
    """The first choice of shapes that fits, from the likeliest on; and the comparisons under it."""
    sides = [side for _, *own in comparisons for side in own]
    shapes, atoms = Shapes(sides, usage), dict.fromkeys(atom for side in sides for atom in _atoms(side))
    turned = {node.parts[0] for side in sides for node in side.nodes if node.kind == "transposed"}
    options = {atom.key: _options(atom, shapes, usage, atom in turned) for atom in atoms}
    choices = (one for changes in range(_MOST_CHANGES + 1) for one in _choices([*options.values()], changes))
    for choice in islice(choices, _MOST_TRIES):
        found = Sizing(dict(zip(options, choice, strict=True)), sides, is_euclidean)
        try:
            return found, [found.comparison(*one) for one in comparisons]
        except Misfit:
            continue
    return None


def _choices(options: Sequence[Sequence[Shape]], changes: int) -> Iterator[tuple[Shape, ...]]:
    """Those that leave the likeliest shape at just so many atoms."""
    if not options:
        yield from [()] * (not changes)
    elif changes <= sum(len(own) > 1 for own in options):
        for rank, shape in enumerate(options[0][: None if changes else 1]):
            yield from ((shape, *rest) for rest in _choices(options[1:], changes - bool(rank)))


def _options(atom: Tree, shapes: Shapes, usage: Usage, is_turned: bool) -> list[Shape]:
    """A number commutes with everything, so it comes last wherever the atom may well be none."""
    guess, name = shapes.of(atom), atom.parts[0] if atom.kind == "apply" else atom
    if name.kind != "name":
        is_plain = atom.kind in ("mean", "binder") and guess == Shape.NUMBER and not is_turned
        if is_plain or atom.text in ("Pr", COORDINATE):
            return [Shape.NUMBER]
        return list(dict.fromkeys((guess if guess != Shape.NUMBER else Shape.MATRIX, *reversed(Shape))))
    is_bare = atom.kind == "name" and name.parts[0] is NOTHING
    if is_capital(name.letter):
        is_array = guess == Shape.MATRIX or is_turned
        if name.letter in ("N", "T") and not is_array:
            return [Shape.NUMBER]
        may_be_vector = name.letter not in usage.matrices and (name.letter in RANDOM_VECTORS or not is_bare)
        return [Shape.MATRIX, *[Shape.COLUMN] * may_be_vector, *[Shape.NUMBER] * (not is_array)]
    if is_turned or (is_bare and name.letter in OFTEN_VECTORS):
        return [Shape.COLUMN]
    if guess == Shape.NUMBER:
        return [Shape.NUMBER, Shape.COLUMN]
    may_be_number = name.letter in OFTEN_NUMBERS or (not is_bare and name.letter in OFTEN_ENTRIES)
    return [Shape.COLUMN, *[Shape.NUMBER] * may_be_number]


def is_identity(tree: Tree) -> bool:
    return tree.kind == "name" and tree.text in IDENTITIES and tree.parts[1] is NOTHING


def _inside(tree: Tree) -> Sequence[Tree] | None:
    """The parts that are looked into. None for an atom."""
    if any(part.kind in ("dots", "list") for part in tree.parts) and tree.kind != "function":
        return None
    if tree.kind == "pow" or (tree.kind, tree.text) == ("other", "^"):
        if is_trace(tree.parts[0]):  # the power may be of the trace or under it
            return None
        return tree.parts[:1] if _exponent(tree.parts[1]) else tree.parts if tree.kind == "pow" else None
    if tree.kind in ("number", "add", "neg", "mul", "div", "transposed", "dot", "function"):
        return tree.parts
    if is_trace(tree):
        return tree.parts[1:] if tree.parts[0].parts == (NOTHING, NOTHING) else None
    return () if is_identity(tree) or is_euler(tree) else tree.parts[:1] if tree.kind == "norm" else None


def _atoms(tree: Tree) -> Iterator[Tree]:
    parts = _inside(tree)
    yield from [tree] if parts is None else (atom for part in parts for atom in _atoms(part))


def _exponent(tree: Tree) -> str:
    """If a matrix may have it."""
    text = written(tree).replace(" ", "")
    return text if text.lstrip("-") in (*_HALF, *_TRANSPOSES, *map(str, range(1, _HIGHEST_POWER))) else ""


def _of(word: str, *parts: Tree) -> Tree:
    return Tree("matrix", word, parts)


class Sizing:
    def __init__(
        self, shapes: Mapping[str, Shape], sides: Sequence[Tree], is_euclidean: Callable[[Tree], bool]
    ) -> None:
        self._shapes, self._is_euclidean, self._new = shapes, is_euclidean, count()
        self._equal: dict[int, int] = {}
        self.atoms: dict[str, Sized] = {}
        powers = (node for side in sides for node in side.nodes if node.kind == "pow")
        self._rooted = {one.parts[0].key for one in powers if _exponent(one.parts[1]).lstrip("-") in _HALF}
        self.named: list[tuple[int | None, str]] = []  # sizes with the author's names, as in I_n
        self.roots: list[Tree] = []  # the atoms that stand for square roots of matrices

    def size(self, one: int) -> int:
        """The same for sizes that must be equal."""
        return self.size(self._equal[one]) if one in self._equal else one

    def unify(self, one: int | None, other: int | None) -> None:
        if one is None or other is None:
            if one != other:
                raise Misfit
        elif self.size(one) != self.size(other):
            self._equal[self.size(one)] = self.size(other)

    def comparison(self, sign: str, left: Tree, right: Tree) -> tuple[str, Tree, Tree]:
        sides = self._alike((left, right))
        if sign in ("iff", "implies") or (sign != "=" and not all(side.is_number for side in sides)):
            raise Misfit
        return sign, sides[0].tree, sides[1].tree

    def _alike(self, trees: Sequence[Tree], may_scale: bool = False) -> list[Sized]:
        """With `may_scale`, a lone \\lambda that is added to a matrix stands for \\lambda I."""
        found = [self._sized(tree) for tree in trees]
        if may_scale and any(None not in one[1:] for one in found):
            found = [
                self._product([one, self._identity()]) if one.is_number and tree.text == r"\lambda" else one
                for tree, one in zip(trees, found, strict=True)
            ]
        first, *others = [one for one in found if one.tree != ZERO] or found
        for other in others:
            self.unify(first.rows, other.rows)
            self.unify(first.columns, other.columns)
        return [first._replace(tree=one.tree) for one in found]

    def _number(self, tree: Tree) -> Tree:
        if not (found := self._sized(tree)).is_number:
            raise Misfit
        return found.tree

    def _square(self, matrix: Sized) -> Sized:
        if matrix.rows is None:
            raise Misfit
        self.unify(matrix.rows, matrix.columns)
        return matrix

    def _atom(self, tree: Tree, shape: Shape) -> Sized:
        if tree.key not in self.atoms:
            rows = next(self._new) if shape in (Shape.COLUMN, Shape.MATRIX) else None
            columns = next(self._new) if shape in (Shape.ROW, Shape.MATRIX) else None
            self.atoms[tree.key] = Sized(Tree("atom", "", (tree,)), rows, columns)
        return self.atoms[tree.key]

    def _identity(self) -> Sized:
        size = next(self._new)
        return Sized(_of("identity", Tree("size", str(size))), size, size)

    def _root(self, atom: Tree) -> Sized:
        root = Tree("pow", "", (atom, Tree("div", "", (ONE, TWO))))
        self.roots += [root] * (root not in self.roots)
        return self._square(self._atom(root, Shape.MATRIX))

    def _is_rooted(self, tree: Tree) -> bool:
        return tree.key in self._rooted and self._shapes.get(tree.key) == Shape.MATRIX

    def _sized(self, tree: Tree) -> Sized:
        parts = tree.parts
        if self._is_rooted(tree):
            return self._product([self._root(tree)] * 2)
        if _inside(tree) is None:
            return self._atom(tree, self._shapes[tree.key])
        match tree.kind:
            case "number":
                return Sized(tree)
            case "name" if is_identity(tree):
                identity = self._identity()
                is_sized = parts[0] is not NOTHING and parts[0].kind != "mul"
                self.named += [(identity.rows, written(parts[0]))] * is_sized
                return identity
            case "add" | "neg":
                terms = self._alike(parts, may_scale=True)
                return terms[0]._replace(tree=Tree(tree.kind, "", tuple(term.tree for term in terms)))
            case "mul":
                return self._product([self._sized(part) for part in parts])
            case "div":
                top = self._sized(parts[0])
                return top._replace(tree=Tree("div", "", (top.tree, self._number(parts[1]))))
            case "transposed":
                return _transposed(self._sized(parts[0]))
            case "dot":
                left, right = self._alike(parts)
                if left.rows is None or left.columns is not None:
                    raise Misfit
                is_zero = ZERO in (left.tree, right.tree)  # which has no shape to transpose
                return Sized(ZERO) if is_zero else self._product([_transposed(left), right])
            case "other" if is_trace(tree):
                inner = self._sized(parts[1])
                if inner.is_number and inner.tree.kind == "atom":
                    raise Misfit
                return inner if inner.is_number else Sized(_of("trace", self._square(inner).tree))
            case "pow" | "other":
                return self._power(tree)
            case "norm":
                inner = self._sized(parts[0])
                if inner.rows is not None and inner.columns is None and self._is_euclidean(parts[1]):
                    return Sized(_of("norm", inner.tree))
                if None not in inner[1:] and parts[1].text == "F":
                    return Sized(_of("frobenius", inner.tree))
                if inner.is_number and parts[1] is NOTHING:
                    return Sized(Tree("function", "abs", (inner.tree,)))
            case "function" if tree.text == "abs" and not (inner := self._sized(parts[0])).is_number:
                if None in inner[1:]:  # of a matrix, it is the determinant
                    return Sized(_of("norm", (inner if inner.columns is None else _transposed(inner)).tree))
            case "function":
                return Sized(Tree("function", tree.text, tuple(map(self._number, parts))))
        return self._atom(tree, Shape.NUMBER)

    def _power(self, tree: Tree) -> Sized:
        exponent, (below, above) = _exponent(tree.parts[1]), tree.parts
        plain = exponent.lstrip("-")
        if plain in _HALF and self._is_rooted(below):
            base, plain = self._root(below), "1"
        elif (base := self._sized(below)).is_number:
            if plain in _TRANSPOSES and not is_euler(below):
                raise Misfit
            power = Tree("atom", "", (above,)) if plain in _TRANSPOSES else self._number(above)
            is_exp = is_euler(below)
            return Sized(Tree("function", "exp", (power,)) if is_exp else Tree("pow", "", (base.tree, power)))
        if not exponent or plain in _HALF:
            raise Misfit
        self._square(base)
        base = base._replace(tree=_of("inverse", base.tree)) if exponent[0] == "-" else base
        return _transposed(base) if plain in _TRANSPOSES else self._product([base] * int(plain))

    def _product(self, factors: Sequence[Sized]) -> Sized:
        """What reaches from a row to the next column is a number."""
        numbers, arrays = [one.tree for one in factors if one.is_number], list[Sized]()
        for factor in (one for one in factors if not one.is_number):
            arrays.append(factor)
            rows = [at for at, one in enumerate(arrays) if one.rows is None]
            if rows and factor.columns is None:
                numbers.append(self._chained(arrays[rows[-1] :]).tree)
                del arrays[rows[-1] :]
        rest = self._chained(arrays) if arrays else Sized(NOTHING)
        parts = (*numbers, *[rest.tree] * bool(arrays))
        return rest._replace(tree=parts[0] if len(parts) == 1 else Tree("mul", "", parts))

    def _chained(self, arrays: Sequence[Sized]) -> Sized:
        for left, right in pairwise(arrays):
            self.unify(left.columns, right.rows)
        tree = _of("product", *(one.tree for one in arrays)) if arrays[1:] else arrays[0].tree
        return Sized(tree, arrays[0].rows, arrays[-1].columns)


def _transposed(array: Sized) -> Sized:
    if array.is_number:
        if all(node.kind != "matrix" for node in array.tree.nodes):  # then T may be an exponent
            raise Misfit
        return array
    return Sized(_of("transposed", array.tree), array.columns, array.rows)
