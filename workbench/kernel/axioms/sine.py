"""The sign and the period of the sine."""

from __future__ import annotations

from ..build import conj, eq, gt, implies, is_integer, lt
from ..terms import Term, op
from ..theorem import rule


@rule
def sine_sign(turn: Term) -> Term:
    """sin(π·u) is positive for u in (0, 1) and negative for u in (1, 2)."""
    value = op("sin", op("pi") * turn)
    positive = implies(conj(lt(0, turn), lt(turn, 1)), gt(value, 0))
    return conj(positive, implies(conj(lt(1, turn), lt(turn, 2)), lt(value, 0)))


@rule
def sine_period(turn: Term, other: Term) -> Term:
    """sin(π·u) has period 2."""
    return implies(
        is_integer((turn - other) / 2), eq(op("sin", op("pi") * turn), op("sin", op("pi") * other))
    )
