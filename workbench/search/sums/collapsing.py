"""Sums of differences collapse. SymPy finds the differences where the summand does not show them."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from ...kernel.axioms.logic import induction, instance, rewrite
from ...kernel.axioms.notation import a, b, i, n
from ...kernel.axioms.real import integer_closure
from ...kernel.axioms.sums import h, last_term
from ...kernel.build import (
    conj,
    eq,
    ge,
    implies,
    integer_range,
    is_integer,
    is_natural,
    open_function,
    rational,
)
from ...kernel.smt import conclude
from ...kernel.terms import Num, Op, Term, Var, lam, op, subterms
from ...kernel.theorem import Theorem, detach, generalize
from ..caching import lemma
from ..facts import at_terms, sure
from ..shapes import is_numeric, is_op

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


def antidifferences(summand: Term) -> Iterator[Term]:
    """A guess at G with G(k + 1) - G(k) = summand(k), by Gosper's algorithm."""
    k, body = open_function(summand)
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

    if k in symbols and (ratio := gosper_term(forth(body), symbols[k])) is not None:
        found = sympy.factor(ratio * forth(body))
        if all(
            p.is_Add or p.is_Mul or p.is_Pow or p.is_Rational or p in back
            for p in sympy.preorder_traversal(found)
        ):
            yield lam(k, as_term(found))


def _is_algebraic(term: Term) -> bool:
    if is_op(term, "pow"):
        return -12 <= (rational(term.args[1]) or 0) <= 12
    return not term.children or is_op(term, "add", "sub", "mul", "div", "neg")
