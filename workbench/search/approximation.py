"""Approximate values of terms, in floats, arrays or balls. They steer a search and prove nothing."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Mapping
from functools import cache, lru_cache, reduce
from typing import Any

from ..kernel.terms import Num, Op, Term, Var, subterms
from ..language.operators import OPERATORS

Functions = dict[str, Callable[..., Any]]
Compiled = Callable[[Any], Any]  # from the values of the unknowns
_MAX_NUMERAL = 10**300


def functions_of(library: Any, own: Functions) -> Functions:
    """Each operator's function in `math`, NumPy or Arb, unless the caller has its own."""
    listed = {name: row.approximate for name, row in OPERATORS.items() if row.approximate and name not in own}
    found = {name: getattr(library, twin) if isinstance(twin, str) else twin for name, twin in listed.items()}
    return {"pi": lambda: math.pi, "e": lambda: math.e} | found | own


def compiler(functions: Functions, special: Callable[[Term], Compiled | None]) -> Callable[[Term], Compiled]:
    """The walk that turns terms into closures. `special` is asked first; any other leaf is looked up."""

    @lru_cache(maxsize=1 << 14)
    def compiled(term: Term) -> Compiled:
        if (own := special(term)) is not None or not isinstance(term, Op):
            return own or operator.itemgetter(term)
        function, parts = functions[term.name], [compiled(arg) for arg in term.args]
        match parts:
            case [only]:
                return lambda values: function(only(values))
            case [first, second]:
                return lambda values: function(first(values), second(values))
        return lambda values: function(*[part(values) for part in parts])

    return compiled


@cache
def array_functions() -> Functions:
    import numpy as np  # slow to load, and most claims never need it

    own: Functions = {"div": np.divide, "pow": np.power, "min": np.minimum, "max": np.maximum}
    own |= {"not": np.logical_not, "ite": np.where, "int": lambda x: x % 1 == 0}
    own["and"] = lambda *parts: reduce(np.logical_and, parts, np.True_)
    own["or"] = lambda *parts: reduce(np.logical_or, parts, np.False_)
    own["implies"] = lambda a, b: np.logical_or(np.logical_not(a), b)
    return functions_of(np, own)


def has_float_value(formula: Term) -> bool:
    return all(
        isinstance(term, Var)
        or (isinstance(term, Num) and abs(term.value) < _MAX_NUMERAL)
        or (isinstance(term, Op) and term.name in array_functions())
        for term in subterms(formula)
    )


def float_value(formula: Term, values: Mapping[Any, Any]) -> Any:
    """The value of a formula that `has_float_value`, given an array for each variable."""
    import numpy as np

    def numeral(term: Term) -> Compiled | None:
        return (lambda _: np.float64(term.value)) if isinstance(term, Num) else None

    with np.errstate(all="ignore"):
        return compiler(array_functions(), numeral)(formula)(values)
