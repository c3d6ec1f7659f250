"""Finite sets, their sizes, and sums over them."""

from __future__ import annotations

from ..axiom import Axiom
from ..build import (
    combination,
    conj,
    eq,
    for_all_in,
    ge,
    gt,
    implies,
    inhabited,
    integer_range,
    is_integer,
    is_natural,
    is_subset,
    le,
    ne,
)
from ..sorts import REAL, function_type, set_type
from ..terms import Term, Var, lam, op
from ..theorem import rule
from .notation import A, B, X, Y, a, b, card, f, finite, total, u, x

_some, _positive = inhabited(A), ge(card(A), 1)
_counts = conj(is_natural(card(A)), implies(_some, _positive), implies(_positive, _some))
set_size = Axiom("set_size", [A], implies(finite(A), _counts))

_range = integer_range(a, b)
_length = implies(conj(is_integer(a), is_integer(b)), eq(card(_range), op("max", b - a + 1, 0)))
range_size = Axiom("range_size", [a, b], conj(finite(_range), _length))

# Terms that are not negative only add to a sum.
_signs = for_all_in(A, lambda x: ge(f(x), 0))
single_term = Axiom("single_term", [A, f, u], implies(conj(finite(A), _signs, A(u)), le(f(u), total(A, f))))
more_terms = Axiom(
    "more_terms", [B, A, f], implies(conj(finite(A), is_subset(B, A), _signs), le(total(B, f), total(A, f)))
)

_zeros = for_all_in(A, lambda x: implies(ne(x, u), eq(f(x), 0)))
only_term = Axiom("only_term", [A, f, u], implies(conj(finite(A), A(u), _zeros), eq(total(A, f), f(u))))

_whole = for_all_in(A, lambda x: is_integer(f(x)))
integer_sum = Axiom("integer_sum", [A, f], implies(conj(finite(A), _whole), is_integer(total(A, f))))

h = Var("h", function_type(REAL, REAL))
_last = implies(conj(is_integer(b), le(a, b)), eq(total(_range, h), total(integer_range(a, b - 1), h) + h(b)))
last_term = Axiom("last_term", [a, b, h], conj(implies(gt(a, b), eq(total(_range, h), 0)), _last))

# A finite table may be summed by rows or by columns.
i, j, J, F = Var("i", X), Var("j", Y), Var("J", set_type(Y)), Var("F", function_type(X, Y, REAL))
_swap = eq(total(A, lam(i, total(J, lam(j, F(i, j))))), total(J, lam(j, total(A, lam(i, F(i, j))))))
swapped_sums = Axiom("swapped_sums", [A, J, F], implies(conj(finite(A), finite(J)), _swap))

# The terms of a sum may trade places in pairs.
p = Var("p", function_type(X, X))
_paired = for_all_in(A, lambda x: conj(A(p(x)), eq(p(p(x)), x)))
_traded = eq(total(A, lam(x, f(p(x)))), total(A, f))
paired_terms = Axiom("paired_terms", [A, f, p], implies(conj(finite(A), _paired), _traded))


@rule
def termwise(
    members: Term, constant: Term, weights: tuple[Term, ...], summands: tuple[Term, ...], strict: bool
) -> Term:
    """A linear inequality that holds at each member of a finite set may be summed over the set."""
    sign = gt if strict else ge
    each = for_all_in(
        members,
        lambda x: sign(combination(constant, weights, [summand(x) for summand in summands]), 0),
        *(constant, *weights, *summands),
    )
    sums = [op("sum", members, summand) for summand in summands]
    conditions = conj(finite(members), each, *([inhabited(members)] if strict else []))
    return implies(conditions, sign(combination(constant * card(members), weights, sums), 0))
