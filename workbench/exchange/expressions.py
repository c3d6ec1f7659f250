"""SymPy's own expressions as terms, and back, by walking the trees."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from functools import reduce

import sympy

from ..faults import InputError
from ..kernel import build
from ..kernel.sorts import KernelError
from ..kernel.terms import Num, Op, Term, Var, op
from ..language.elaboration.standalone import read_number
from ..language.printing.plain_text import to_text
from ..search.sympy_terms import NAMES, TWINS, Converter, Expr

_SIGNS = {
    "zero": build.eq,
    "positive": build.gt,
    "negative": build.lt,
    "nonnegative": build.ge,
    "nonpositive": build.le,
    "nonzero": build.ne,
}
_FLOAT_DIGITS = 1000


def variable_of(symbol: Expr) -> Var:
    """The name must be one that the claim language takes for a variable, as `eps`, `ε` and `x_1` are."""
    try:
        variable = read_number(symbol.name.removeprefix("\\"))
    except InputError:
        variable = None
    if not isinstance(variable, Var):
        raise InputError(f"{symbol.name!r} is not the name of a variable here; give the symbol another name")
    return variable


def assumptions_of(symbol: Expr) -> list[Term]:
    """What the symbol is declared to be, beyond real. What cannot be said is refused, not dropped."""
    variable = variable_of(symbol)
    facts: dict[str, Term] = {"integer": build.is_integer(variable)} if symbol.is_integer else {}
    if sign := next((sign for sign in _SIGNS if getattr(symbol, f"is_{sign}")), None):
        facts[sign] = _SIGNS[sign](variable, 0)
    if symbol.is_even and not symbol.is_zero:
        facts["even"] = build.is_integer(variable / 2)
    if symbol.is_odd:
        facts["odd"] = build.is_integer((variable + 1) / 2)
    implied = sympy.Symbol("x", real=True, **dict.fromkeys(facts, True)).assumptions0
    if lost := sorted(f"{key}={value}" for key, value in symbol.assumptions0.items() - implied.items()):
        raise InputError(f"the symbol {symbol.name} has {', '.join(lost)}, which a claim cannot assume")
    return list(facts.values())


class Translator(Converter):
    """Sums and products are the `Converter`'s work. Here functions, numbers and symbols are SymPy's own."""

    def __init__(self, symbols: Iterable[Expr] = ()) -> None:
        super().__init__(build.TRUE)
        self.symbols: dict[Var, Expr] = {}
        for symbol in symbols:
            self.read(symbol)

    def read(self, expression: Expr) -> Term:
        try:
            return self._read(expression)
        except KernelError:
            raise InputError("a SymPy expression mixes numbers and truth values") from None
        except RecursionError:
            raise InputError("a SymPy expression nests too deeply") from None

    def _read(self, expression: Expr) -> Term:
        if isinstance(expression, sympy.Symbol):
            variable = variable_of(expression)
            if self.symbols.setdefault(variable, expression) != expression:
                raise InputError(
                    f"two different symbols stand for {variable.name}; compare their assumptions"
                )
            return variable
        if expression.is_Rational:
            return self.to_term(expression)
        if expression.is_Float:
            return _as_printed(expression)
        if expression.is_Add or expression.is_Mul or _is_reciprocal(expression):
            return self.to_term(self._shape(expression))
        for word in ("pi", "e"):
            if expression is TWINS[word]():
                return op(word)
        if expression.is_Pow:
            base, exponent = map(self._read, expression.args)
            return op("sqrt", base) if expression.exp is sympy.S.Half else base**exponent
        name = NAMES.get(expression.func)
        if name is None:
            raise InputError(f"SymPy's {type(expression).__name__} has no counterpart in the claim language")
        parts = [self._read(part) for part in expression.args]
        if name == "log" and len(parts) == 2:
            return op("log", parts[0]) / op("log", parts[1])
        return reduce(lambda a, b: op(name, a, b), parts) if name in ("min", "max") else op(name, *parts)

    def _shape(self, expression: Expr, within: str = "") -> Expr:
        """One sum of products, with a new symbol for each factor, so that nothing can cancel."""
        if expression.is_Add and not within:
            return sympy.Add(*(self._shape(part, "sum") for part in expression.args))
        if expression.is_Mul and within != "product":
            first, *others = expression.args
            factor = first if first.is_Rational and first != 0 else self._shape(first, "product")
            return sympy.Mul(factor, *(self._shape(part, "product") for part in others))
        if _is_reciprocal(expression):
            base, power = expression.base, -expression.exp
            return 1 / self._hold(base if power == 1 else sympy.Pow(base, power, evaluate=False))
        if within == "sum" and expression.is_Number and expression.is_negative:
            return -self._hold(-expression)
        return self._hold(expression)

    def _hold(self, expression: Expr) -> Expr:
        term = self._read(expression)
        self._terms[symbol := sympy.Symbol(f"s{len(self._terms):06}")] = term
        return symbol

    def to_sympy(self, term: Term) -> Expr:
        match term:
            case Num(value):
                return sympy.Rational(value.numerator, value.denominator)
            case Var(name) if term == Var(name):
                return self.symbols.get(term, sympy.Symbol(name))
            case Op("pow", args):
                # A tower of numerals may be too large to work out.
                is_safe = bool(term.free) or build.rational(term) is not None
                return sympy.Pow(*map(self.to_sympy, args), evaluate=is_safe)
            case Op(name, args) if name in TWINS:
                return TWINS[name](*map(self.to_sympy, args))
        raise InputError(f"SymPy has no counterpart of {to_text(term)}")


def _is_reciprocal(expression: Expr) -> bool:
    return bool(expression.is_Pow and expression.exp.is_Rational and expression.exp.is_negative)


def _as_printed(number: Expr) -> Term:
    text = str(number)
    if abs(int(text.partition("e")[2] or 0)) > _FLOAT_DIGITS or len(text) > _FLOAT_DIGITS:
        raise InputError("a float is too long to be read exactly; use a Rational")
    value = Fraction(text)
    return Num(value) if value >= 0 else -Num(-value)
