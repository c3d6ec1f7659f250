"""Matrices, as definitions. A matrix with m rows and n columns is a table that is read on 1..m and 1..n.

Within a product a vector is a column. What has one column is a vector again, and what has one entry a number.
"""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from ...kernel.build import TRUE, conj, eq, forall, implies, indicator, integer_range, spine
from ...kernel.sorts import MATRIX
from ...kernel.terms import Def, Num, Op, Term, Var, lam, op, subterms
from .kinds import SEQUENCE
from .vectors import defined

_m, _n, _c, _i, _j, _k = map(Var, "mncijk")
_A, _B, _u = Var("A", MATRIX), Var("B", MATRIX), Var("u", SEQUENCE)
_ROWS, _COLUMNS = integer_range(1, _m), integer_range(1, _n)


def _entrywise(name: str, parameters: tuple[Var, ...], entry: Term) -> Def:
    return defined(name, (*parameters, _i, _j), entry)


SIZED = _entrywise("matrix", (_m, _n, _A), op("ite", conj(_ROWS(_i), _COLUMNS(_j)), _A(_i, _j), 0))
MATRICES = defined("matrices", (_m, _n, _A), TRUE)
ZERO = _entrywise("zero_matrix", (), Num(0))
IDENTITY = _entrywise("identity", (_n,), indicator(eq(_i, _j)))
ARITHMETIC = {
    "add": _entrywise("matrix_plus", (_A, _B), _A(_i, _j) + _B(_i, _j)),
    "sub": _entrywise("matrix_minus", (_A, _B), _A(_i, _j) - _B(_i, _j)),
    "neg": _entrywise("matrix_opposite", (_A,), -_A(_i, _j)),
    "mul": _entrywise("matrix_times", (_c, _A), _c * _A(_i, _j)),
    "div": _entrywise("matrix_over", (_A, _c), _A(_i, _j) / _c),
}
TRANSPOSED = _entrywise("transposed", (_A,), _A(_j, _i))
PRODUCT = _entrywise("matrix_product", (_n, _A, _B), op("sum", _COLUMNS, lam(_k, _A(_i, _k) * _B(_k, _j))))
OUTER = _entrywise("outer_product", (_A, _B), _A(_i, 1) * _B(1, _j))
COLUMN = _entrywise("as_column", (_u,), _u(_i))
FIRST_COLUMN = defined("first_column", (_A, _i), _A(_i, 1))
FIRST_ENTRY = defined("first_entry", (_A,), _A(1, 1))
TRACE = defined("trace", (_n, _A), op("sum", _COLUMNS, lam(_k, _A(_k, _k))))
_squares = op("sum", _ROWS, lam(_i, op("sum", _COLUMNS, lam(_j, _A(_i, _j) ** 2))))
FROBENIUS = defined("frobenius", (_m, _n, _A), op("sqrt", _squares))
_in_a_row = forall(_j, implies(_COLUMNS(_j), eq(_A(_i, _j), _B(_i, _j))))
SAME = defined("same_matrix", (_m, _n, _A, _B), forall(_i, implies(_ROWS(_i), _in_a_row)))

_PRODUCTS = (TRANSPOSED, PRODUCT, OUTER, COLUMN, FIRST_COLUMN, FIRST_ENTRY, TRACE, FROBENIUS)
DEFINITIONS = frozenset((SIZED, MATRICES, ZERO, IDENTITY, SAME, *ARITHMETIC.values(), *_PRODUCTS))


class Matrix(NamedTuple):
    rows: Term
    columns: Term
    entries: Term


def matrix_use(term: Term) -> tuple[str, tuple[Term, ...]]:
    """The name of the definition or operation on matrices at the head, or an empty one; and the arguments."""
    head, arguments = spine(term)
    if isinstance(head, Op) and head.name in ("inverse", "invertible"):
        return head.name, (*head.args, *arguments)
    return head.name if isinstance(head, Def) and head in DEFINITIONS else "", arguments


def sizes_in(*terms: Term) -> list[Term]:
    """Of the matrices that these terms declare."""
    uses = map(matrix_use, subterms(*terms))
    return [size for name, arguments in uses if name == "matrices" for size in arguments[:2]]


@lru_cache(maxsize=4096)
def has_matrices(term: Term) -> bool:
    return any(
        part in DEFINITIONS or (isinstance(part, Op) and part.name in ("inverse", "invertible"))
        for part in subterms(term)
    )
