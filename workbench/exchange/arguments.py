"""The arguments of one call, in the claim language. SymPy is loaded only if the caller has loaded it."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from fractions import Fraction
from math import isfinite
from numbers import Rational, Real
from typing import Any

from ..classes.arrays import is_array
from ..faults import InputError
from ..kernel.sorts import BOOL, REAL
from ..kernel.terms import Term


def _is_sympy(value: object, kind: str = "Basic") -> bool:
    sympy = sys.modules.get("sympy")
    return sympy is not None and isinstance(value, getattr(sympy, kind))


def _is_decided(value: Any) -> bool:
    return _is_sympy(value) and bool(value.is_Boolean and value.is_Atom)


def _is_listing(value: object) -> bool:
    return (
        isinstance(value, list | tuple | range)
        or (is_array(value) and value.ndim > 0)
        or any(_is_sympy(value, kind) for kind in ("Tuple", "Point", "FiniteSet"))
    )


def _written(term: Term) -> str:
    """The term in the claim language, once it is known to read back as itself."""
    from ..language.elaboration.standalone import read_formula, read_number
    from ..language.printing.plain_text import to_text

    text = to_text(term)
    if (read_formula if term.type == BOOL else read_number)(text) != term:
        raise InputError(f"{text} would be read as something else; give its symbols other names")
    return text


class Arguments:
    """A value of a kind that a method does not know is passed on, for the function called to refuse."""

    def __init__(self) -> None:
        self.symbols: tuple[Any, ...] = ()
        self._from_sympy: list[str] = []

    def _read(self, expression: Any) -> Term:
        from .expressions import Translator

        translator = Translator(self.symbols)
        term = translator.read(expression)
        self.symbols = tuple(translator.symbols.values())
        return term

    def formula(self, value: Any) -> Any:
        if isinstance(value, bool) or _is_decided(value):
            raise InputError(
                f"a formula is given as strings or SymPy expressions, not as {value}: `==` and SymPy's own "
                "reasoning decide a comparison at once, which Eq(a, b) or Ge(a, b, evaluate=False) prevents"
            )
        if not _is_sympy(value):
            return value
        text = _written(self._read(value))
        if not value.is_Symbol:
            self._from_sympy.append(f"`{text}`")
        return text

    @property
    def notes(self) -> tuple[str, ...]:
        """SymPy simplifies as an expression is built, so what the caller typed never arrives here."""
        if not self._from_sympy:
            return ()
        return (
            f"This result is about what SymPy handed over: {', '.join(self._from_sympy)}. SymPy may have "
            "simplified what you typed, as it turns x/x into 1. A string is judged as it is written.",
        )

    def assumptions(self, value: Any) -> Any:
        """Those of the symbols met so far come first. An assumption that SymPy has found true is left out."""
        listed = value if isinstance(value, list | tuple) else [value]
        parts = [self.formula(part) for part in listed if not (_is_decided(part) and part)]
        if len(parts) < len(listed):
            self._from_sympy.append("`True` for an assumption")
        if not all(isinstance(part, str) for part in parts):
            return value
        return "; ".join(part for part in (*self._declared(), *parts) if part.strip())

    def _declared(self) -> list[str]:
        if not self.symbols:
            return []
        from .expressions import assumptions_of

        return [_written(fact) for symbol in self.symbols for fact in assumptions_of(symbol)]

    def number(self, value: Any) -> str:
        """A float is the decimal that it prints as."""
        if isinstance(value, str):
            return value
        if _is_sympy(value):
            if (term := self._read(value)).type == REAL:
                return _written(term)
        elif isinstance(value, Rational) and not isinstance(value, bool):
            from flint import fmpq

            return str(fmpq(int(value.numerator), int(value.denominator)))
        elif isinstance(value, Real) and not isinstance(value, bool) and isfinite(value):
            return self.number(Fraction(str(value)))
        raise InputError(f"expected a finite number, not {value!r}")

    def values(self, value: Any) -> Any:
        if not isinstance(value, Mapping):
            return value
        return ", ".join(f"{self.number(name)} = {self.number(number)}" for name, number in value.items())

    def family(self, value: Any) -> Any:
        if not _is_sympy(value, "Lambda"):
            return value
        names = ", ".join(map(self.number, value.variables))
        body, conditions = self.formula(value.expr), "; ".join(self._declared())
        return f"({names}) -> {body}" + (conditions and f" where {conditions}")

    def points(self, value: Any) -> Any:
        if _is_sympy(value, "MatrixBase") or (is_array(value) and value.dtype.kind == "O"):
            value = value.tolist()
        if is_array(value) or not _is_listing(value):
            return value
        return ", ".join(map(self._point, value))

    def _point(self, value: Any) -> str:
        return f"({', '.join(map(self.number, value))})" if _is_listing(value) else self.number(value)
