"""Sums of differences collapse. SymPy finds the differences where the summand does not show them."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from ...kernel.axioms.logic import induction, instance, rewrite
from ...kernel.axioms.notation import a, b, c, i, k, n
from ...kernel.axioms.real import integer_closure
from ...kernel.axioms.sums import h, last_term, range_size
from ...kernel.build import (
    conj,
    eq,
    ge,
    implies,
    integer_range,
    is_integer,
    is_natural,
    le,
    open_function,
    rational,
)
from ...kernel.smt import conclude
from ...kernel.terms import Num, Op, Term, Var, lam, op, subterms
from ...kernel.theorem import Theorem, detach, discharge, generalize
from ..caching import lemma
from ..facts import apply, assuming, at_terms, sure
from ..shapes import is_numeric, is_op
from .termwise import summed_equation

_LARGEST_SUMMAND = 60


def collapsed(low: Term, high: Term, partial_sums: Term) -> Theorem:
    """For integer ends with `high >= low - 1`, the sum of h(i + 1) - h(i) is h(high + 1) - h(low)."""
    return at_terms(_collapsing(), {a: low, b: high, h: partial_sums})


@lemma
def _collapsing() -> Theorem:
    step = lam(i, h(i + 1) - h(i))

    def collapses(last: Term) -> Term:
        return eq(op("sum", integer_range(a, last), step), h(last + 1) - h(a))

    def same(old: Term, new: Term) -> Theorem:
        end = Var("end")
        return at_terms(rewrite(collapses(end), (end,), (new,)), {end: old})

    holds, following = lam(n, implies(is_integer(a), collapses(a + n - 1))), a + (n + 1) - 1
    base = conclude(holds(0), [last_term(a, a + 0 - 1, step)])
    wholes = map(integer_closure, (n + 1, a + (n + 1), following))
    laws = [last_term(a, following, step), same(following - 1, a + n - 1), *wholes]
    passes = sure(conclude(implies(conj(is_natural(n), holds(n)), holds(n + 1)), laws))
    always, length = detach(induction(holds), sure(base), generalize(passes, n)), b - a + 1
    laws = [
        always,
        instance(always.formula, length),
        same(a + length - 1, b),
        *map(integer_closure, (b - a, length)),
    ]
    return sure(conclude(implies(conj(is_integer(a), is_integer(b), ge(b, a - 1)), collapses(b)), laws))


def by_partial_sums(summand: Term, base: Term, low: Term, high: Term, shift: Term) -> Theorem:
    """The sum of summand(i + shift) from low to high, as a difference of two sums that start at the base."""
    return at_terms(_by_partial_sums(), {h: summand, n: base, a: low, b: high, c: shift})


@lemma
def _by_partial_sums() -> Theorem:
    def up_to(end: Term) -> Term:
        return op("sum", integer_range(n, end), lam(k, h(k)))

    conditions = (*map(is_integer, (n, a, b, c)), le(n, a + c), ge(b, a - 1))
    facts, total = assuming((), *conditions), op("sum", integer_range(a, b), lam(i, h(i + c)))
    law = sure(apply(collapsed(a, b, lam(i, up_to(i + c - 1))), facts, conclude))
    step, inside = law.formula.children[0].children[1](i), assuming(facts, integer_range(a, b)(i))
    laws = [*inside, last_term(n, i + c, lam(k, h(k))), integer_closure(i + c)]
    pointwise = sure(conclude(eq(h(i + c), step), laws))
    same = sure(summed_equation(total, i, pointwise, Num(0), {step: Num(1)}, (range_size(a, b),), conclude))
    return discharge(sure(conclude(eq(total, up_to(b + c) - up_to(a + c - 1)), [same, law])), *conditions)


def antidifferences(summand: Term) -> Iterator[Term]:
    """A guess at G with G(k + 1) - G(k) = summand(k), by Gosper's algorithm."""
    index, body = open_function(summand)
    if not is_numeric(body) or body.size > _LARGEST_SUMMAND or not all(map(_is_algebraic, subterms(body))):
        return
    import sympy  # slow to load
    from sympy.concrete.gosper import gosper_term

    from ..sympy_terms import TWINS

    symbols: dict[Term, Any] = {v: sympy.Symbol(f"s{n}") for n, v in enumerate(sorted(body.free, key=repr))}
    back = {symbol: term for term, symbol in symbols.items()}

    def forth(term: Term) -> Any:
        if isinstance(term, Op):
            return TWINS[term.name](*map(forth, term.args))
        return sympy.Rational(*term.value.as_integer_ratio()) if isinstance(term, Num) else symbols[term]

    def as_term(expression: Any) -> Term:
        if expression.is_Rational or expression.is_Symbol:
            return back[expression] if expression.is_Symbol else Num(Fraction(expression.p, expression.q))
        first, *rest = map(as_term, expression.args)
        for part in rest:
            first = op("add" if expression.is_Add else "mul" if expression.is_Mul else "pow", first, part)
        return first

    if index in symbols and (ratio := gosper_term(forth(body), symbols[index])) is not None:
        found = sympy.factor(ratio * forth(body))
        if all(
            p.is_Add or p.is_Mul or p.is_Pow or p.is_Rational or p in back
            for p in sympy.preorder_traversal(found)
        ):
            yield lam(index, as_term(found))


def _is_algebraic(term: Term) -> bool:
    if is_op(term, "pow"):
        return -12 <= (rational(term.args[1]) or 0) <= 12
    return not term.children or is_op(term, "add", "sub", "mul", "div", "neg")
