"""Bounds on powers whose base may be zero, which spare a case split for each of them."""

from __future__ import annotations

from ...kernel.axioms import real
from ...kernel.terms import Num, op
from .context import Context
from .log_sides import is_exp
from .signs import NONNEGATIVE


def bound_powers(context: Context) -> None:
    """Compare each such power with 1, with powers of the same exponent, and with an exponential."""
    powers = list(context.powers)
    among_exponentials = any(map(is_exp, context.ring.atoms))
    for base, exponent in powers:
        if base**exponent not in context.ring.atoms:
            continue
        if not context.signs(base, deep=False) | context.signs(exponent, deep=False) <= NONNEGATIVE:
            continue
        others = [other for other, same in powers if same == exponent and other != base]
        for other in (Num(1), *others):
            context.learn(real.power_increasing(base, other, exponent))
            context.learn(real.power_increasing(other, base, exponent))
        if among_exponentials:
            above = op("exp", base - 1)
            context.learn(real.log_tangent(above, Num(1)))
            context.learn(real.power_increasing(base, above, exponent))
