"""Whether a failing link holds in a special case, which the prose may well have meant."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from .quantities import compared, quantity
from .readings import Reading
from .signs import COUNTS, FRACTIONS, OFTEN_NUMBERS
from .trees import ONE, Tree
from .trials import Condition, Trial

_GENERAL_ARRAYS = frozenset("ABMXZbwxyz")


def _holds_under_one(trial: Trial, cases: Iterable[Sequence[Condition]]) -> bool:
    return any(own and replace(trial, conditions=(*trial.conditions, *own)).seems_true for own in cases)


def holds_with(reading: Reading, structure: str) -> bool:
    """If one of its square matrices is such, or all are."""
    trial = reading.trials[0]
    square = [name for name, one in trial.quantities.items() if one.sizes[1:] and len({*one.sizes}) == 1]
    groups = [*([name] for name in square), square]
    return _holds_under_one(trial, ([Condition(name, structure=structure) for name in own] for own in groups))


def holds_in_part(reading: Reading) -> bool:
    """For fractions, or for sizes above 1. Often only the prose says that the quantities are such."""
    trial = reading.trials[0]
    numbers = {name: one for name, one in trial.quantities.items() if not one.is_vector}
    small = [Condition(name, "fraction") for name, one in numbers.items() if one.source.text not in COUNTS]
    sizes = [
        name
        for name, one in numbers.items()
        if one.source.letter in (OFTEN_NUMBERS | COUNTS) - FRACTIONS and not one.indices
    ]
    large = [Condition(formula=compared(">", quantity(name), ONE)) for name in sizes]
    return _holds_under_one(trial, (small, large))


def holds_for_special_values(reading: Reading) -> bool:
    """Often only the prose says that a matrix is symmetric, a vector has length 1, or a label is a bit."""
    trial = reading.trials[0]
    special: list[list[Condition]] = []
    neighbours = {
        pair for node in trial.goal.nodes if node.text == "product" for pair in pairwise(node.parts)
    }
    for name, one in trial.quantities.items():
        if one.is_vector and one.source.letter == "1":
            return True
        own = quantity(name)
        may_be_unit = one.sizes[1:] or (own, Tree("matrix", "transposed", (own,))) in neighbours
        if may_be_unit and one.source.letter not in _GENERAL_ARRAYS:
            special.append([Condition(name, structure="columns")])
        elif one.source.letter == "y" and not one.is_vector:
            special += [Condition(name, "bit")], [Condition(name, "sign")]
    return holds_with(reading, "symmetric") or _holds_under_one(trial, special)
