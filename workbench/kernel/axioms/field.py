"""Identities of + - * / and integer powers, checked by multiplying out."""

from __future__ import annotations

from typing import Any

from flint import fmpq, fmpq_mpoly_ctx

from ..build import conj, eq, implies, ne, rational
from ..sorts import KernelError
from ..terms import Op, Term
from ..theorem import rule

_Quotient = tuple[Any, Any]  # two polynomials; the second is not zero where the guards hold


@rule
def field_identity(
    left: Term, right: Term, unknowns: tuple[Term, ...], equations: tuple[tuple[Term, Term], ...] = ()
) -> Term:
    """Terms that are one rational function of some unknowns are equal where no divisor in them is zero.

    The first term of an equation is read as its second, and that equation becomes a guard too.
    """
    ring = fmpq_mpoly_ctx.get(("x", len(unknowns) + 1), "lex")
    one = ring.constant(1)
    known: dict[Term, _Quotient] = {term: (ring.gen(i), one) for i, term in enumerate(unknowns)}
    unused = dict(equations)
    guards: list[Term] = []

    def quotient(term: Term) -> _Quotient:
        if term not in known:
            known[term] = multiply_out(term)
        return known[term]

    def inverse(divisor: Term) -> _Quotient:
        guards.append(ne(divisor, 0))
        return quotient(divisor)[::-1]

    def multiply_out(term: Term) -> _Quotient:
        if (value := rational(term)) is not None:
            return ring.constant(fmpq(value.numerator, value.denominator)), one
        if term in unused:
            meaning = unused.pop(term)
            guards.append(eq(term, meaning))
            return quotient(meaning)
        match term:
            case Op("neg", (x,)):
                a, b = quotient(x)
                return -a, b
            case Op("add" | "sub" as name, (x, y)):
                (a, b), (c, d) = quotient(x), quotient(y)
                return (a * d + c * b if name == "add" else a * d - c * b), b * d
            case Op("mul" | "div" as name, (x, y)):
                (a, b), (c, d) = quotient(x), quotient(y) if name == "mul" else inverse(y)
                return a * c, b * d
            case Op("pow", (x, y)) if (n := rational(y)) is not None and n.denominator == 1:
                a, b = quotient(x) if n >= 0 else inverse(x)
                return a ** abs(int(n)), b ** abs(int(n))
        raise KernelError("a part of the identity is neither arithmetic nor one of its unknowns")

    (a, b), (c, d) = quotient(left), quotient(right)
    if a * d != c * b:
        raise KernelError("the two sides differ as rational functions")
    return implies(conj(*guards), eq(left, right))
