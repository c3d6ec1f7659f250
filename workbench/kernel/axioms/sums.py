"""Finite sets, their sizes, and sums over them."""

from __future__ import annotations

from ..build import (
    combination,
    conj,
    eq,
    for_all_in,
    fresh,
    function,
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
from ..terms import Term, lam, op
from ..theorem import rule


@rule
def set_size(members: Term) -> Term:
    """A finite set's size is a natural number, and is at least 1 just if the set has a member."""
    size = op("card", members)
    some, positive = inhabited(members), ge(size, 1)
    facts = conj(is_natural(size), implies(some, positive), implies(positive, some))
    return implies(op("finite", members), facts)


@rule
def range_size(low: Term, high: Term) -> Term:
    """`low..high` is finite, and between integers it has high - low + 1 members, or none."""
    members = integer_range(low, high)
    size = eq(op("card", members), op("max", high - low + 1, 0))
    return conj(op("finite", members), implies(conj(is_integer(low), is_integer(high)), size))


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
    conditions = conj(op("finite", members), each, *([inhabited(members)] if strict else []))
    return implies(conditions, sign(combination(constant * op("card", members), weights, sums), 0))


@rule
def single_term(members: Term, summand: Term, member: Term) -> Term:
    """A sum of terms that are not negative is at least each of them."""
    signs = for_all_in(members, lambda x: ge(summand(x), 0), summand)
    conditions = conj(op("finite", members), signs, members(member))
    return implies(conditions, le(summand(member), op("sum", members, summand)))


@rule
def only_term(members: Term, summand: Term, member: Term) -> Term:
    """A sum whose other terms are all 0 equals the one term."""
    others = for_all_in(members, lambda x: implies(ne(x, member), eq(summand(x), 0)), summand, member)
    conditions = conj(op("finite", members), members(member), others)
    return implies(conditions, eq(op("sum", members, summand), summand(member)))


@rule
def last_term(low: Term, high: Term, summand: Term) -> Term:
    """A sum over `low..high` is 0 if there are no terms, and else its last term plus the others."""
    total, rest = (op("sum", integer_range(low, end), summand) for end in (high, high - 1))
    last = implies(conj(is_integer(high), le(low, high)), eq(total, rest + summand(high)))
    return conj(implies(gt(low, high), eq(total, 0)), last)


@rule
def more_terms(part: Term, whole: Term, summand: Term) -> Term:
    """Further terms that are not negative do not make a sum smaller."""
    signs = for_all_in(whole, lambda x: ge(summand(x), 0), summand)
    conditions = conj(op("finite", whole), is_subset(part, whole), signs)
    return implies(conditions, le(op("sum", part, summand), op("sum", whole, summand)))


@rule
def integer_sum(members: Term, summand: Term) -> Term:
    """A finite sum of integers is an integer."""
    each = for_all_in(members, lambda x: is_integer(summand(x)), summand)
    return implies(conj(op("finite", members), each), is_integer(op("sum", members, summand)))


@rule
def swapped_sums(rows: Term, columns: Term, entry: Term) -> Term:
    """A finite table may be summed by rows or by columns."""
    x = fresh("i", rows.type.args[0], rows, columns, entry)
    y = fresh("j", columns.type.args[0], rows, columns, entry)
    by_rows = op("sum", rows, lam(x, op("sum", columns, lam(y, entry(x, y)))))
    by_columns = op("sum", columns, lam(y, op("sum", rows, lam(x, entry(x, y)))))
    return implies(conj(op("finite", rows), op("finite", columns)), eq(by_rows, by_columns))


@rule
def paired_terms(members: Term, summand: Term, partner: Term) -> Term:
    """A sum does not change when its terms trade places in pairs."""
    paired = for_all_in(members, lambda x: conj(members(partner(x)), eq(partner(partner(x)), x)), partner)
    traded = function("x", members.type.args[0], lambda x: summand(partner(x)), summand, partner)
    conditions = conj(op("finite", members), paired)
    return implies(conditions, eq(op("sum", members, traded), op("sum", members, summand)))
