"""Variables that a class's conditions allow only finitely many values."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from math import ceil, floor

from ...kernel.build import as_listed_set, as_range, conj, rational
from ...kernel.oracles.classes import FormulaClass
from ...kernel.terms import Term, Var, lam

_MAX_VALUES = 1000


def _values_of(name: Var, conditions: Sequence[Term]) -> tuple[Fraction, ...] | None:
    """The values that a condition `name in {…}` or `name in a..b` allows."""
    for index, condition in enumerate(conditions):
        if name not in condition.free:
            continue
        if listed := as_listed_set(lam(name, condition)):
            values = [value for member in listed if (value := rational(member)) is not None]
            if len(values) == len(listed):
                return tuple(dict.fromkeys(values))
        if ends := as_range(lam(name, conj(*conditions[index : index + 3]))):
            low, high = map(rational, ends)
            if low is not None and high is not None and high - low <= _MAX_VALUES:
                return tuple(map(Fraction, range(ceil(low), floor(high) + 1)))
    return None


@lru_cache(maxsize=8)
def choices_of(data: FormulaClass) -> Mapping[Var, tuple[Fraction, ...]]:
    """The values of each such parameter and coordinate."""
    found = {name: _values_of(name, data.conditions) for name in data.parameters}
    found |= {name: _values_of(name, data.domain) for name in data.coordinates}
    return {name: values for name, values in found.items() if values}


def choices_of_all_parameters(data: FormulaClass) -> tuple[tuple[Fraction, ...], ...] | None:
    """The values of each parameter in turn, if the class is finite for that reason."""
    choices = choices_of(data)
    return tuple(choices[name] for name in data.parameters) if choices.keys() >= {*data.parameters} else None
