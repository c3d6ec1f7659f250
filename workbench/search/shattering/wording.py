"""Sentences about classes that the commands and the claim checker share."""

from __future__ import annotations

from ...kernel.oracles.classes import Family, FormulaClass
from ...kernel.oracles.expansion import as_inequality

UNDECIDED_DOMAIN = (
    "It could not be decided whether the class has a member and is defined on all of its domain."
)


def convention(data: Family) -> str | None:
    if not isinstance(data, FormulaClass):
        return None
    if (inequality := as_inequality(data.body)) is None:
        return "A point on a boundary satisfies >= and <= (so sign(0) = +1), but not > or <."
    if inequality.flipped:
        return "The inequality is strict, so sign(0) = -1: a point at which its sides are equal gets label 0."
    return "sign(0) = +1: a point at which the sides of the inequality are equal gets label 1."
