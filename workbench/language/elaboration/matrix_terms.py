"""Matrices in a formula: their arithmetic with numbers and vectors, transposes, inverses and traces."""

from __future__ import annotations

from functools import reduce

from ...faults import InputError
from ...kernel.build import conj, integer_range, is_natural, negate, rational
from ...kernel.sorts import MATRIX, REAL
from ...kernel.terms import Num, Term, op
from ..model import matrices
from ..model.matrices import ARITHMETIC, Matrix, has_matrices, matrix_use
from ..model.strictness import needing, parted, requiring
from ..model.vectors import Vector
from ..syntax.tree import Node
from .reader import Reader, mismatch
from .vector_terms import as_term, as_vector, factor, is_zero

_ONE = Num(1)
_HIGHEST_POWER = 12


def as_matrix(term: Term) -> Matrix | None:
    if term.type != MATRIX:
        return None
    parts, value = parted(term)
    match matrix_use(value):
        case "matrix", (rows, columns, entries):
            return Matrix(rows, columns, needing(parts, entries))
    return None


def sizes_of(members: Term | None) -> tuple[Term, Term] | None:
    """m and n, for the set of the matrices with m rows and n columns."""
    match ("", ()) if members is None else matrix_use(parted(members)[1]):
        case "matrices", (rows, columns):
            return rows, columns
    return None


def refuse_matrix(term: Term, node: Node) -> Term:
    """Where a table is wanted: the entries beyond its sizes would be made up."""
    if as_matrix(term) is not None:
        raise InputError("a matrix cannot stand here", node.place)
    return term


def _lowered(matrix: Matrix) -> Term:
    if matrix.columns != _ONE:
        return matrices.SIZED(*matrix)
    if matrix.rows == _ONE:
        return matrices.FIRST_ENTRY(matrix.entries)
    return as_term(Vector(matrix.rows, matrices.FIRST_COLUMN(matrix.entries)))


def _array(term: Term) -> Matrix | None:
    if (vector := as_vector(term)) is not None:
        return Matrix(vector.dimension, _ONE, matrices.COLUMN(vector.entries))
    return as_matrix(term)


def _matrix(reader: Reader, node: Node, like: Matrix | None = None) -> Matrix:
    if like is not None and is_zero(node):
        return like._replace(entries=matrices.ZERO)
    if (found := _array(term := reader.term(node))) is None:
        advice = "; declare it, as in `assume A in matrices(m, n)`, or multiply it by `identity(n)`"
        raise mismatch(node, term.type, "a matrix", advice)
    if like is not None and found[:2] != like[:2]:
        raise InputError(f"this is {_shape(found)}, but what stands here must be {_shape(like)}", node.place)
    return found


def of_sizes(reader: Reader, node: Node, rows: Term, columns: Term) -> Matrix:
    return _matrix(reader, node, Matrix(rows, columns, matrices.ZERO))


def _shape(matrix: Matrix) -> str:
    sizes = (getattr(size, "name", "…") if rational(size) is None else rational(size) for size in matrix[:2])
    return " by ".join(str(size).partition("#")[0] for size in sizes)


def _square(reader: Reader, node: Node) -> Matrix:
    if (found := _matrix(reader, node)).rows != found.columns:
        raise InputError(f"this is {_shape(found)}, but a square matrix must stand here", node.place)
    return found


def _two(reader: Reader, left: Node, right: Node) -> tuple[Matrix, Matrix]:
    if is_zero(left) and not is_zero(right):
        return _two(reader, right, left)[::-1]
    first = _matrix(reader, left)
    return first, _matrix(reader, right, first)


def comparison(reader: Reader, left: Node, relation: str, right: Node) -> Term:
    first, second = _two(reader, left, right)
    same = matrices.SAME(*first, second.entries)
    return same if relation == "eq" else negate(same)


def _is_transpose(exponent: Node) -> bool:
    return exponent.is_name("T", "⊤")


def _has_row(reader: Reader, node: Node) -> bool:
    """Whether it is a product such as `u^T*v`."""
    if node.is_operation("pow"):
        return _is_transpose(node.children[1]) and as_vector(reader.term(node.children[0])) is not None
    return node.is_operation("mul") and any(_has_row(reader, child) for child in node.children)


def operation(reader: Reader, node: Node) -> Term | None:
    """Where an operand is a matrix, or a vector is transposed."""
    name, first, last = node.text, node.children[0], node.children[-1]
    if name == "pow":
        base = reader.term(first)
        if as_matrix(base) is not None or (_is_transpose(last) and as_vector(base) is not None):
            return _lowered(_power(reader, first, last))
        if _is_transpose(last) and (
            _has_row(reader, first) or (has_matrices(base) and not reader.scope.knows("T"))
        ):
            raise InputError("this has two readings, a power and the transpose of a number", node.place)
        is_entry = first.alias == "_" and first.place.column == node.place.column
        if (
            is_entry
            and first.children[0].kind == "apply"
            and as_matrix(reader.term(first.children[0].children[0]))
        ):
            raise InputError(
                "this has two readings, a power of an entry and an entry of a power; for the first, "
                "put the entry in brackets",
                node.place,
            )
        return None
    if all(as_matrix(reader.term(child)) is None for child in node.children):
        return None
    if node.alias == "[":
        raise InputError("these brackets have two readings, an entry and a factor; write `*`", last.place)
    if name == "plus":
        return reader.term(first)
    if name == "neg":
        left = _matrix(reader, first)
        return _lowered(left._replace(entries=ARITHMETIC[name](left.entries)))
    if name in ("add", "sub"):
        left, right = _two(reader, first, last)
        return _lowered(left._replace(entries=ARITHMETIC[name](left.entries, right.entries)))
    before, after = (_array(reader.term(child)) for child in node.children)
    if after is None and before is not None:
        operands = (before.entries, factor(reader, last))[:: 1 if name == "div" else -1]
        return _lowered(before._replace(entries=ARITHMETIC[name](*operands)))
    if name == "div" or after is None:
        raise InputError("nothing is divided by a matrix; multiply by `A^(-1)`", node.place)
    if before is None:
        return _lowered(after._replace(entries=ARITHMETIC[name](factor(reader, first), after.entries)))
    if before.columns != after.rows:
        raise InputError(f"{_shape(before)} cannot be multiplied with {_shape(after)}", node.place)
    return _lowered(_product(before, after))


def _product(left: Matrix, right: Matrix) -> Matrix:
    product = matrices.OUTER if left.columns == _ONE else matrices.PRODUCT(left.columns)
    return Matrix(left.rows, right.columns, product(left.entries, right.entries))


def _transposed(matrix: Matrix) -> Matrix:
    return Matrix(matrix.columns, matrix.rows, matrices.TRANSPOSED(matrix.entries))


def _power(reader: Reader, base: Node, exponent: Node) -> Matrix:
    last = exponent.children[0] if exponent.is_operation("neg") else exponent
    if last.is_name("T") and reader.scope.knows("T") and as_matrix(reader.term(base)) is not None:
        raise InputError("`T` has two readings here, the transpose and a number; write `⊤`", last.place)
    if _is_transpose(exponent):
        return _transposed(_matrix(reader, base))
    matrix = _square(reader, base)
    if exponent.is_operation("neg"):
        matrix, exponent = matrix._replace(entries=op("inverse", *matrix[1:])), exponent.children[0]
        if _is_transpose(exponent):
            return _transposed(matrix)
    if exponent.kind != "number" or exponent.text not in map(str, range(1, _HIGHEST_POWER + 1)):
        raise InputError(
            f"the exponent of a matrix is `T` or a numeral from 1 to {_HIGHEST_POWER}, with any sign",
            exponent.place,
        )
    return reduce(_product, [matrix] * int(exponent.text))


def entry(reader: Reader, matrix: Matrix, row: Node, column: Node) -> Term:
    i, j = reader.typed(row, REAL), reader.typed(column, REAL)
    inside = conj(integer_range(1, matrix.rows)(i), integer_range(1, matrix.columns)(j))
    parts, entries = parted(matrix.entries)
    if has_matrices(entries):
        raise InputError("only a matrix that is a variable has its entries written `A[i][j]`", row.place)
    return requiring(inside, needing(parts, entries(i, j)))


def identity(reader: Reader, node: Node) -> Term:
    if (size := reader.typed(node, REAL)) == _ONE:
        raise InputError("a matrix with one entry is a number; write `1`", node.place)
    reader.scope.doubts.has_matrices = True
    entries = matrices.IDENTITY(size)
    is_declared = size in reader.scope.dimensions
    return matrices.SIZED(size, size, entries if is_declared else requiring(is_natural(size), entries))


def of_square(reader: Reader, name: str, argument: Node) -> Term:
    """`trace(A)` and `invertible(A)`."""
    _, size, entries = _square(reader, argument)
    return matrices.TRACE(size, entries) if name == "trace" else op(name, size, entries)


def norm(matrix: Matrix, node: Node) -> Term:
    if len(node.children) != 2 or not node.children[1].is_name("F"):
        raise InputError("the only norm of a matrix is that of Frobenius, `norm(A, F)`", node.place)
    return matrices.FROBENIUS(*matrix)
