"""Guesses at the tail of a series from k on, as a function of k. SymPy makes them, and proves nothing."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Any, NamedTuple

from ...kernel.build import open_function, rational
from ...kernel.terms import Num, Op, Term, Var, lam, op, subterms
from ..approximation import has_float_value
from ..shapes import is_op
from ..sums.collapsing import antidifferences
from ..sums.indices import tidy
from ..sums.linear_forms import ONE, linear_form, simplified

_LARGEST_SUMMAND, _LARGEST_EXPONENT = 60, 50


class Tail(NamedTuple):
    size: Term
    ratio: Term  # size(k)/(k*summand(k)), which is bounded if the size tends to 0 as it should
    limit: Term  # of the ratio


def factored(summand: Term) -> tuple[Term, Term]:
    """A constant factor, and the summand without it."""
    k, body = open_function(summand)

    def parts(term: Term) -> tuple[Term, Term]:
        if k not in term.free:
            return term, ONE
        if not is_op(term, "mul", "div"):
            return ONE, term
        left, right = map(parts, term.args)
        return simplified(term.name, left[0], right[0]), simplified(term.name, left[1], right[1])

    factor, rest = parts(body)
    return factor, lam(k, rest)


class _Summand:
    """A summand as SymPy sees it."""

    def __init__(self, summand: Term) -> None:
        import sympy  # slow to load

        self.k, self.term = open_function(summand)
        names = sorted(self.term.free | {self.k}, key=repr)
        self._symbols = {v: sympy.Symbol(f"s{n}", positive=True) for n, v in enumerate(names)}
        self.index, self.body = self._symbols[self.k], self.forth(self.term)

    def forth(self, term: Term) -> Any:
        import sympy

        from ..sympy_terms import TWINS

        if isinstance(term, Op):
            return TWINS[term.name](*map(self.forth, term.args))
        return self._symbols[term] if isinstance(term, Var) else sympy.Rational(rational(term))

    def back(self, expression: Any) -> Term:
        """Raises `LookupError` for what the kernel has no name for."""
        import sympy

        if expression.is_Rational:
            return Num(Fraction(expression.p, expression.q))
        if expression.is_Symbol:
            return {symbol: v for v, symbol in self._symbols.items()}[expression]
        above, below = sympy.fraction(expression)
        if below != 1:
            return self.back(above) / self.back(below)
        if expression in (sympy.E, sympy.pi):
            return op("exp", 1) if expression == sympy.E else op("pi")
        if expression.is_Pow and expression.exp == sympy.S.Half:
            return op("sqrt", self.back(expression.base))
        names = {sympy.Add: "add", sympy.Mul: "mul", sympy.Pow: "pow", sympy.exp: "exp", sympy.log: "log"}
        name, parts = names[expression.func], list(map(self.back, expression.args))
        return op(name, *parts) if len(parts) == 1 else reduce(lambda x, y: op(name, x, y), parts)

    def limit(self, expression: Any) -> Any:
        """Of a rational function that has one; else 0."""
        import sympy

        if not expression.is_rational_function(self.index):
            return sympy.S.Zero
        above, below = (sympy.Poly(part, self.index) for part in expression.as_numer_denom())
        return above.LC() / below.LC() if above.degree() == below.degree() else sympy.S.Zero

    def tails(self, multiple: Any, size: Term | None = None) -> Iterator[Tail]:
        """The tail that is this multiple of the summand, if it can be written."""
        import sympy

        ratio = sympy.factor(multiple / self.index)
        try:
            size = self.back(sympy.factor(multiple)) * self.term if size is None else size
            yield Tail(lam(self.k, size), lam(self.k, self.back(ratio)), self.back(self.limit(ratio)))
        except LookupError:
            return


def _is_tame(summand: Term) -> bool:
    body = open_function(summand)[1]
    names = ("neg", "add", "sub", "mul", "div", "pow", "exp", "log", "log2", "sqrt", "e", "pi")
    operations = [part for part in subterms(body) if isinstance(part, Op)]
    exponents = (rational(part.args[1]) or 0 for part in operations if part.name == "pow")
    return (
        body.size <= _LARGEST_SUMMAND
        and has_float_value(body)
        and all(part.name in names for part in operations)
        and all(-_LARGEST_EXPONENT <= exponent <= _LARGEST_EXPONENT for exponent in exponents)
    )


@lru_cache(maxsize=256)
def exact_tail(summand: Term) -> Tail | None:
    """Of a geometric series, or of one that telescopes."""
    if not _is_tame(summand):
        return None
    import sympy

    own = _Summand(summand)
    if own.body == 0 or not own.body.has(own.index):
        return None
    step = own.body.subs(own.index, own.index + 1) / own.body
    step = sympy.powsimp(sympy.powsimp(step).expand(multinomial=False))
    if not step.has(own.index):
        return next(own.tails(1 / (1 - step)), None) if step != 1 else None
    for found in antidifferences(summand):
        sums = own.forth(found(own.k))
        size = sympy.factor(own.limit(sums) - sums)
        written = own.back(size) if size.is_rational_function() else None
        return next(own.tails(sympy.powsimp(sympy.factor(size / own.body)), written), None)
    return None


@lru_cache(maxsize=256)
def integral_tail(summand: Term) -> Tail | None:
    """The integral from k on, where it is a multiple of u or u*log(u) times the summand, for a linear u."""
    if not _is_tame(summand):
        return None
    import sympy

    own = _Summand(summand)
    forms = ((part, linear_form(part, [own.k])) for part in subterms(own.term) if own.k in part.free)
    linear = [tidy(part) for part, form in forms if form is not None and own.body != 0]
    for u in (*linear, *(u * op("log", u) for u in linear if own.body.has(sympy.log))):
        factor = own.forth(u)
        slope = sympy.cancel(sympy.expand(sympy.diff(own.body * factor, own.index) / own.body))
        if slope != 0 and not slope.has(own.index):
            with suppress(LookupError):
                size = simplified("div", own.back(sympy.powsimp(own.body * factor)), own.back(-slope))
                return next(own.tails(-factor / slope, size), None)
    return None
