"""Sums of products of entries, read as products and traces of matrices."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import reduce
from typing import NamedTuple

from ..build import (
    as_range,
    conj,
    eq,
    fresh,
    implies,
    indicator,
    integer_range,
    open_function,
    range_ends,
    rational,
)
from ..sorts import REAL, KernelError
from ..terms import App, Num, Op, Term, Var, lam
from ..theorem import rule
from .words import MINUS_ONE, ONE, Algebra, Letter, Polynomial, Ratio, collected, constant, difference, scaled

_HIGHEST_POWER = 16


class Index(NamedTuple):
    variable: Var
    size: Term  # it runs over 1..size


Side = Index | None


class Equation(NamedTuple):
    left: Term
    right: Term
    row: Index
    column: Side


def as_equation(formula: Term) -> Equation | None:
    """One between vectors or between matrices, entry by entry."""
    indices: list[Index] = []
    while isinstance(formula, Op) and formula.name == "forall" and len(indices) < 2:
        variable, body = open_function(formula.args[0], *(part for index in indices for part in index))
        ends = range_ends(variable, body.args[0]) if isinstance(body, Op) and body.name == "implies" else None
        if ends is None or ends[0] != Num(1) or _mentions(ends[1], Index(variable, ends[1]), *indices):
            return None
        indices, formula = [*indices, Index(variable, ends[1])], body.children[1]
    if not (indices and isinstance(formula, Op) and formula.name == "eq" and formula.args[0].type == REAL):
        return None
    return Equation(formula.args[0], formula.args[1], indices[0], indices[1] if indices[1:] else None)


@rule
def matrix_algebra(
    subjects: tuple[Term, ...], equations: tuple[Term, ...], effort: int, may_divide: bool
) -> Term:
    """Products of matrices may be multiplied out, turned under a trace, and rewritten by equations.

    A subject is a number, which equals its normal form, or an equation, which holds if coefficients agree.
    """
    reader = _Reader()
    reader.complete(list(map(reader.gap, equations)), effort, may_divide)
    results = [
        eq(subject, reader.term(reader.number(subject)))
        if subject.type == REAL
        else implies(conj(*(eq(reader.term(one), 0) for one in reader.gap(subject).values())), subject)
        for subject in subjects
    ]
    return implies(conj(*equations, *dict.fromkeys(reader.guards)), conj(*results))


def _mentions(term: Term, *sides: Side) -> bool:
    return any(side is not None and side.variable in term.free for side in sides)


def _size(side: Side) -> Term | None:
    return None if side is None else side.size


def _opened(term: Term, *sides: Side) -> tuple[Index, Term] | None:
    """The index and the summand of a sum over 1..n, where n depends on no other index."""
    if not (isinstance(term, Op) and term.name == "sum" and (ends := as_range(term.args[0]))):
        return None
    if ends[0] != Num(1) or _mentions(term.args[0], *sides):
        return None
    variable, summand = open_function(term.args[1], term, *(side.variable for side in sides if side))
    return Index(variable, ends[1]), summand


def _factors(term: Term) -> Iterator[tuple[Term, Term]]:
    match term:
        case Op("mul", (a, b)):
            yield from ((a, b), (b, a))
        case Op("pow", (a, Num(2))):
            yield a, a


class _Reader(Algebra):
    """A term is read with up to two of its variables as indices. What is not understood becomes a letter."""

    def gap(self, formula: Term) -> Polynomial:
        if formula.loose or (equation := as_equation(formula)) is None:
            raise KernelError("this is no equation between matrices")
        left, right, row, column = equation
        return self.normal(difference(self._matrix(left, row, column), self._matrix(right, row, column)))

    def number(self, term: Term) -> Ratio:
        if term.loose:
            raise KernelError("a number must be a whole term")
        return self.trace(self._matrix(term, None, None), None)

    def _matrix(self, term: Term, row: Side, column: Side) -> Polynomial:
        self._spend(1)
        if (value := rational(term)) == 0:
            return {}
        if row is not None and not _mentions(term, row):
            return self.product(self._letter(Num(1), row, None), self._matrix(term, None, column))
        if column is not None and not _mentions(term, column):
            return self.product(self._matrix(term, row, None), self._letter(Num(1), None, column))
        if value is not None:
            return {(): constant(value)}
        found = self._linear(term, lambda part: self._matrix(part, row, column), row, column)
        found = self._product(term, row, column) if found is None else found
        if found is not None:
            return found
        return self._letter(term, row, column) if row or column else {(): self.unknown(term)}

    def _letter(self, entry: Term, row: Side, column: Side) -> Polynomial:
        taken = (entry, *(side.variable for side in (row, column) if side))
        i = row.variable if row else fresh("i", REAL, *taken)
        j = column.variable if column else fresh("j", REAL, *taken)
        return self.letter(Letter(lam(i, lam(j, entry)), _size(row), _size(column)))

    def _linear(self, term: Term, read: Callable[[Term], Polynomial], *sides: Side) -> Polynomial | None:
        """A sum, or a multiple by a number that depends on no index."""
        match term:
            case Op("add", (a, b)):
                return collected((*read(a).items(), *read(b).items()))
            case Op("sub", (a, b)):
                return difference(read(a), read(b))
            case Op("neg", (a,)):
                return scaled(MINUS_ONE, read(a))
            case Op("div", (a, b)) if not _mentions(b, *sides):
                return scaled(self.reciprocal(self.number(b), b), read(a))
        pairs = (pair for pair in _factors(term) if not _mentions(pair[0], *sides))
        return next((scaled(self.number(a), read(b)) for a, b in pairs), None)

    def _product(self, term: Term, row: Side, column: Side) -> Polynomial | None:
        if (total := _opened(term, row, column)) is not None:
            return self._sum(*total, row, column)
        if row and column:
            i, j = row.variable, column.variable
            if row.size == column.size and term in (indicator(eq(i, j)), indicator(eq(j, i))):
                return {(): ONE}
            return self._joined(term, row, None, column)
        match term:
            case Op("pow", (a, Num(n))) if not (row or column) and n in range(1, _HIGHEST_POWER):
                return reduce(self.product, [self._matrix(a, None, None)] * int(n))
        return None

    def _joined(self, term: Term, row: Side, middle: Side, column: Side) -> Polynomial | None:
        """If one factor has the row, and the other the column."""
        for a, b in _factors(term):
            if not (_mentions(a, column) or _mentions(b, row)):
                return self.product(self._matrix(a, row, middle), self._matrix(b, middle, column))
        return None

    def _sum(self, index: Index, summand: Term, row: Side, column: Side) -> Polynomial | None:
        def part(term: Term) -> Polynomial:
            whole = Op("sum", (integer_range(1, index.size), lam(index.variable, term)))
            return self._matrix(whole, row, column)

        if (found := self._linear(summand, part, row, index, column)) is not None:
            return found
        if (found := self._joined(summand, row, index, column)) is not None:
            return found
        if not (row or column) and (found := self._with_diagonal(index, summand)) is not None:
            return collected([((), self.trace(found, index.size))])
        if column is None:
            return self.product(self._matrix(summand, row, index), self._letter(Num(1), index, None))
        if row is None:
            return self.product(self._letter(Num(1), None, index), self._matrix(summand, index, column))
        return None

    def _with_diagonal(self, index: Index, entry: Term) -> Polynomial | None:
        """A square matrix that has this entry on its diagonal."""
        k = index.variable
        if entry == indicator(eq(k, k)):
            return {(): ONE}
        if (total := _opened(entry, index)) is not None:
            for a, b in _factors(total[1]):
                return self.product(self._matrix(a, index, total[0]), self._matrix(b, total[0], index))
        if isinstance(entry, App) and entry.argument == k:
            other = Index(fresh("j", REAL, entry), index.size)
            if k in entry.function.free:
                return self._matrix(entry.function(other.variable), index, other)
        return None
