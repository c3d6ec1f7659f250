"""Limits of sequences of numbers."""

from __future__ import annotations

from ..axiom import Axiom
from ..build import conj, eq, exists, for_all_in, forall, function, ge, gt, implies, is_natural, le, ne
from ..sorts import REAL, KernelError, function_type
from ..terms import Op, Term, Var, lam, op
from ..theorem import rule
from .notation import A, X, absolute, c, f, finite, k, limit, n, total, x

s, eps = Var("s", function_type(REAL, REAL)), Var("eps")
_near = exists(n, forall(k, implies(conj(is_natural(k), ge(k, n)), le(absolute(s(k) - c), eps))))
limit_meaning = Axiom("limit_meaning", [c, s], eq(limit(c, s), forall(eps, implies(gt(eps, 0), _near))))

F = Var("F", function_type(X, REAL, REAL))
_each = for_all_in(A, lambda x: limit(f(x), F(x)))
_summed = limit(total(A, f), lam(k, total(A, lam(x, F(x, k)))))
limit_of_sum = Axiom("limit_of_sum", [A, f, F], implies(conj(finite(A), _each), _summed))

CONTINUOUS = ("neg", "add", "sub", "mul", "div", "abs", "min", "max", "exp")


@rule
def limit_of_operation(value: Term, sequences: tuple[Term, ...]) -> Term:
    """Arithmetic, `abs`, `min`, `max` and `exp` commute with limits, where no divisor tends to 0."""
    if not isinstance(value, Op) or value.name not in CONTINUOUS:
        raise KernelError("this operation is not known to be continuous")
    whole = function("k", REAL, lambda k: op(value.name, *(one(k) for one in sequences)), *sequences)
    parts = [op("limit", part, one) for part, one in zip(value.args, sequences, strict=True)]
    return implies(conj(*parts, *[ne(value.args[-1], 0)] * (value.name == "div")), op("limit", value, whole))
