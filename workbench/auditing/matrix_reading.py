"""A link as one between matrices. A sum, a mean or a gradient is then an unknown number, vector or matrix."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from .links import Link
from .parsing import Unread, parsed
from .quantities import compared, names_in
from .reading import Reader
from .signs import INDICES
from .sizing import Misfit, Sized, is_identity, sizing
from .tokens import Texts
from .trees import NOTHING, Tree, is_euler
from .trials import Condition
from .unknowns import numbered

_TWO_SIZES = re.compile(r"\\mathbb\{?R\}?\^\{([^\\]+)\\cdot([^\\]+)\}")


class MatrixReader(Reader):
    """Raises `Misfit` if no shapes fit."""

    def __init__(self, comparisons: Sequence[tuple[str, Tree, Tree]], link: Link) -> None:
        super().__init__([side for _, *sides in comparisons for side in sides], link.usage)
        if (found := sizing(comparisons, link.usage, self._is_euclidean)) is None:
            raise Misfit
        self._sizing, sized = found
        self._sizes: dict[int, str] = {}
        self._reserved = {"R", "T"}
        atoms = {node for _, *sides in sized for side in sides for node in side.nodes}
        matrices = [one for one in self._sizing.atoms.values() if None not in one[1:] and one.tree in atoms]
        structures = [(one, word) for one in matrices for word in self._structures(one.tree.parts[0], link)]
        for matrix, word in structures:
            if word in ("symmetric", "idempotent"):
                self._sizing.unify(matrix.rows, matrix.columns)
        self._require_stated_sizes(matrices, link)
        self.parts = [compared(sign, self._read(left), self._read(right)) for sign, left, right in sized]
        # What is said of the only quantity of a link would restate it.
        has_others = len(set[str]().union(*map(names_in, self.parts))) > 1
        conditions = (self._condition(*one) for one in structures)
        self.structures = [one for one in conditions if has_others or one.is_needed]

    def _require_stated_sizes(self, matrices: Sequence[Sized], link: Link) -> None:
        """The products must not make equal two sizes that the notes name differently."""
        named = list(self._sizing.named)
        for matrix in matrices:
            texts = (
                "".join(chain[2]) for chain in link.nearby if _declares(chain, matrix.tree.parts[0], link)
            )
            if match := _TWO_SIZES.fullmatch(next(texts, "")):
                named += zip(matrix[1:], match.groups(), strict=True)
        names: dict[int, str] = {}
        for size, name in named:
            plain = re.sub(r"[\s(){}]", "", name)
            if size is not None and names.setdefault(self._sizing.size(size), plain) != plain:
                raise Misfit

    def _structures(self, source: Tree, link: Link) -> list[str]:
        """What the notes say of this matrix, in words or in a formula."""
        is_hessian = source.text == "operator" and source.parts[0].parts[1].text == "2"
        is_hessian = is_hessian and len(source.parts[0].parts[0].letters) < 2
        words = ["symmetric"] * (is_hessian or source in self._sizing.roots)
        name = source.parts[0] if source.kind == "apply" else source
        # A block such as S_{12} is not what its matrix is.
        if name.kind == "name" and (name.parts[0] is NOTHING or name.parts[0].text in INDICES):
            words += (
                word
                for word, letter in sorted(link.usage.structures)
                if name.text in (letter, rf"\mathbf {letter}")
            )
        words += (
            word for one in (*link.stated, *link.nearby, *link.earlier) for word in _stated(one, source, link)
        )
        return list(dict.fromkeys(words))

    def _condition(self, matrix: Sized, word: str) -> Condition:
        own = self._read(matrix.tree)
        turned = Tree("matrix", "transposed", (own,))
        if word == "symmetric":
            left, right = turned, own
        elif word == "idempotent":
            left, right = Tree("matrix", "product", (own, own)), own
        else:
            factors, size = (
                ((turned, own), matrix.columns) if word == "columns" else ((own, turned), matrix.rows)
            )
            left, right = Tree("matrix", "product", factors), Tree("matrix", "identity", (self._size(size),))
        is_needed = matrix.tree.parts[0] in self._sizing.roots
        return Condition(own.text, formula=compared("=", left, right), is_needed=is_needed, structure=word)

    def _size(self, size: int | None) -> Tree:
        assert size is not None
        unused = (name for name in numbered("dim") if name not in self._sizes.values())
        return Tree("size", self._sizes.setdefault(self._sizing.size(size), next(unused)))

    def _read(self, tree: Tree) -> Tree:
        if tree.kind == "size":
            return self._size(int(tree.text))
        if tree.kind != "atom":
            return replace(tree, parts=tuple(map(self._read, tree.parts)))
        (source,) = tree.parts
        _, rows, columns = self._sizing.atoms.get(source.key, Sized(tree))
        if rows is None and columns is None:
            return self._name(source) if source.kind == "name" or is_euler(source) else self.unknown(source)
        found = self.unknown(source if rows is not None else Tree("transposed", "T", (source,)), True)
        sizes = tuple(self._size(one).text for one in (rows, columns) if one is not None)
        self.quantities[found.text] = replace(self.quantities[found.text], sizes=sizes, sign="")
        return found if rows is not None else Tree("matrix", "transposed", (found,))


def _declares(chain: Sequence[Texts], matrix: Tree, link: Link) -> bool:
    with suppress(Unread):
        return chain[1] == (r"\in",) and parsed(chain[0], link.usage.functions) == matrix
    return False


def _stated(chain: Sequence[Texts], matrix: Tree, link: Link) -> Iterator[str]:
    """From A^T = A, A^2 = A, A^T A = I and A A^T = I."""
    if any(sign != ("=",) for sign in chain[1::2]) or sum(map(len, chain)) > 40:
        return
    with suppress(Unread):
        sides = [parsed(side, link.usage.functions) for side in chain[::2]]
        forms = {_form(side, matrix) for side in sides}
        for word, equation in {
            "symmetric": {"A", "T"},
            "idempotent": {"A", "AA"},
            "columns": {"TA", "I"},
            "rows": {"AT", "I"},
        }.items():
            yield from [word] * (equation <= forms)


def _form(tree: Tree, matrix: Tree) -> str:
    """With A for the matrix, T for its transpose and I for an identity."""
    if tree == matrix:
        return "A"
    if tree.kind == "mul":
        return "".join(_form(part, matrix) for part in tree.parts)
    if is_identity(tree):
        return "I"
    if tree.parts[:1] != (matrix,):
        return "?"
    if tree.kind == "transposed":
        return "T"
    return "AA" if (tree.kind, tree.parts[-1].text) == ("pow", "2") else "?"
