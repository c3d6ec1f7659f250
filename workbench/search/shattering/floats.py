"""Formulas at arrays of floats, for searches whose proposals are then checked exactly."""

from __future__ import annotations

from collections.abc import Mapping
from functools import reduce
from math import e, pi
from typing import Any

import numpy as np

from ...kernel.terms import Num, Op, Term, Var, subterms

_FUNCTIONS: dict[str, Any] = {
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "div": np.divide,
    "neg": np.negative,
    "pow": np.power,
    "abs": np.abs,
    "min": np.minimum,
    "max": np.maximum,
    "sqrt": np.sqrt,
    "exp": np.exp,
    "log": np.log,
    "log2": np.log2,
    "log10": np.log10,
    "sin": np.sin,
    "floor": np.floor,
    "ceil": np.ceil,
    "pi": lambda: pi,
    "e": lambda: e,
    "int": lambda x: x % 1 == 0,
    "lt": np.less,
    "le": np.less_equal,
    "gt": np.greater,
    "ge": np.greater_equal,
    "eq": np.equal,
    "ne": np.not_equal,
    "not": np.logical_not,
    "ite": np.where,
    "implies": lambda a, b: np.logical_not(a) | b,
    "and": lambda *parts: reduce(np.logical_and, parts, np.True_),
    "or": lambda *parts: reduce(np.logical_or, parts, np.False_),
}
_MAX_NUMERAL = 10**300


def has_float_value(formula: Term) -> bool:
    return all(
        isinstance(term, Var)
        or (isinstance(term, Num) and abs(term.value) < _MAX_NUMERAL)
        or (isinstance(term, Op) and term.name in _FUNCTIONS)
        for term in subterms(formula)
    )


def float_value(formula: Term, values: Mapping[Any, Any]) -> Any:
    """The value of a formula that `has_float_value`, given an array for each variable."""

    def value(term: Term) -> Any:
        if isinstance(term, Op):
            return _FUNCTIONS[term.name](*map(value, term.args))
        return float(term.value) if isinstance(term, Num) else values[term]

    with np.errstate(all="ignore"):
        return value(formula)
