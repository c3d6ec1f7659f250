"""The inverse of a square matrix. A matrix is a table of numbers that is read on 1..n."""

from __future__ import annotations

from ..axiom import Axiom
from ..build import conj, eq, forall, implies, indicator, integer_range
from ..sorts import MATRIX
from ..terms import Term, Var, lam, op
from .notation import i, k, n

A, B, j = Var("A", MATRIX), Var("B", MATRIX), Var("j")
_places = integer_range(1, n)


def _undoes(left: Term, right: Term) -> Term:
    entry = eq(op("sum", _places, lam(k, left(i, k) * right(k, j))), indicator(eq(i, j)))
    return forall(i, implies(_places(i), forall(j, implies(_places(j), entry))))


_is_invertible, _inverse = op("invertible", n, A), op("inverse", n, A)
inverse_meaning = Axiom(
    "inverse_meaning", [n, A], implies(_is_invertible, conj(_undoes(A, _inverse), _undoes(_inverse, A)))
)
has_inverse = Axiom("has_inverse", [n, A, B], implies(_undoes(A, B), _is_invertible))
