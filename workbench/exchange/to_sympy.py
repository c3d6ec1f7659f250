"""Results as SymPy expressions."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

import sympy

from ..derivation.result import Derivation
from ..faults import InputError
from ..kernel.terms import Var
from ..language.elaboration.standalone import read_formula, read_number
from ..results import Counterexample
from .expressions import Translator


def to_sympy(result: Derivation | Counterexample) -> Any:
    """A derivation's formula, or a dictionary of a counterexample's numbers, in the caller's own symbols."""
    if not isinstance(result, Derivation | Counterexample):
        raise InputError(f"to_sympy takes a derivation or a counterexample, not a {type(result).__name__}")
    translator = Translator(result.symbols)
    if isinstance(result, Derivation):
        if result.formula is None:
            raise InputError(f"the derivation has no formula: {result.message}")
        return translator.to_sympy(read_formula(result.formula))
    values = {}
    for name, text in result.values:
        # A finite world also has sets and functions, which are left out.
        with suppress(InputError):
            variable, number = read_number(name), read_number(text.removeprefix("≈"))
            if isinstance(variable, Var) and not number.free:
                value = translator.to_sympy(number)
                values[translator.to_sympy(variable)] = sympy.N(value) if text.startswith("≈") else value
    return values
