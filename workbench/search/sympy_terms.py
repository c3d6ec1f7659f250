"""Terms to SymPy and back. No text is involved.

SymPy sees sums, products and integer powers. Other functions are opaque to it, so that it cannot turn
sqrt(x/2) into sqrt(2)*sqrt(x)/2, or try to work out 2^(64*1000).
"""

from __future__ import annotations

from functools import reduce
from operator import mul
from typing import Any

import sympy

from ..kernel.build import rational
from ..kernel.sorts import REAL
from ..kernel.terms import Num, Op, Term, op, subterms
from ..language.operators import FIELD_OPERATIONS, LOG_BASES, OPERATORS

Expr = Any
_LARGEST_DEGREE = 12
# What each operation is to SymPy, where it may see the meaning.
TWINS: dict[str, Any] = {
    **{name: getattr(sympy, row.sympy) if row.sympy else row.approximate for name, row in OPERATORS.items()},
    **{name: lambda x, base=base: sympy.log(x, base) for name, base in LOG_BASES.items()},
    "pi": lambda: sympy.pi,
    "e": lambda: sympy.E,
    "int": lambda x: sympy.Contains(x, sympy.Integers),
}
NAMES = {twin: name for name, twin in TWINS.items()}


def call(name: str, *arguments: Expr) -> Expr:
    """An operation of the kernel as an opaque function. SymPy's printer knows none of these names."""
    return sympy.Function(f"op_{name}")(*arguments)


def called(expression: Expr) -> str | None:
    """The kernel's name for the opaque function at the head."""
    return str(expression.func.__name__).removeprefix("op_") if expression.is_Function else None


class Converter:
    """Factors and summands come back in the order in which the `source` has them."""

    def __init__(self, source: Term) -> None:
        self._symbols: dict[Term, Expr] = {}
        self._terms: dict[Expr, Term] = {}
        self._position = {term: index for index, term in enumerate(subterms(source))}

    def to_sympy(self, term: Term) -> Expr:
        match term:
            case Num(value) if value.denominator == 1:
                return sympy.Integer(value.numerator)
            case Op("pow", (Op("e"), exponent)):
                return call("exp", self.to_sympy(exponent))
            case Op("pow", (base, exponent)) if rational(base) is None and (power := rational(exponent)):
                if power.denominator == 1 and abs(power) <= _LARGEST_DEGREE:
                    return self.to_sympy(base) ** power.numerator
        if not isinstance(term, Op) or not term.args or any(arg.type != REAL for arg in term.args):
            # Decimals stay as they were written, and so does whatever SymPy has no use for.
            if term not in self._symbols:
                self._symbols[term] = sympy.Symbol(f"s{len(self._symbols):04}")
                self._terms[self._symbols[term]] = term
            return self._symbols[term]
        args = [self.to_sympy(arg) for arg in term.args]
        return TWINS[term.name](*args) if term.name in FIELD_OPERATIONS else call(term.name, *args)

    def to_term(self, expression: Expr) -> Term:
        if expression.is_Symbol:
            return self._terms[expression]
        if (name := called(expression)) is not None:
            return op(name, *map(self.to_term, expression.args))
        if expression.is_Add:
            return self._sum(expression.args)
        return self._product(expression)

    def _sum(self, summands: tuple[Expr, ...]) -> Term:
        signed = [(bool(s.as_coeff_Mul()[0] < 0), s) for s in summands]
        parts = [(negative, self.to_term(-s if negative else s), s) for negative, s in signed]
        parts.sort(key=lambda part: (part[0], not part[1].free, self._place(part[1]), part[1].size))
        total = self.to_term(parts[0][2])
        for negative, term, _ in parts[1:]:
            total = total - term if negative else total + term
        return total

    def _product(self, expression: Expr) -> Term:
        coefficient, factors = expression.as_coeff_mul()
        above: list[Term] = []
        below: list[Term] = []
        for factor in factors:
            base, power = factor.as_base_exp()
            term = self.to_term(base)
            (above if power > 0 else below).append(term if abs(power) == 1 else term ** abs(int(power)))
        for terms, number in ((above, abs(int(coefficient.p))), (below, int(coefficient.q))):
            terms.sort(key=lambda term: (_is_call(term), bool(term.free), self._place(term)))
            if number != 1:
                terms.insert(0, Num(number))
        above = above or [Num(1)]
        if coefficient < 0:
            above[0] = -above[0]
        return reduce(mul, above) / reduce(mul, below) if below else reduce(mul, above)

    def _place(self, term: Term) -> int:
        return min((self._position.get(variable, 0) for variable in term.free), default=0)


def _is_call(term: Term) -> bool:
    if isinstance(term, Op) and term.name == "pow":
        return bool(term.args[1].free) or _is_call(term.args[0])
    return bool(term.children)
