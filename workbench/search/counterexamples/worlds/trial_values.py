"""The values tried for a real variable, the roundest first."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction

from ....kernel.build import rational
from ....kernel.sorts import REAL
from ....kernel.terms import Op, Term, subterms

_ROUND = "1/2 1 0 1/10 1/4 3/4 9/10 2 -1 2/5 1/100 49/100 99/100 1/5 3/10 3/5 7/10 4/5 1/20 1/1000"
_OTHERS = "3 4 5 10 -1/2 -1/10 3/2 1/3 2/3 24/100 33/100 66/100 74/100 19/100 9/100 6 8 20 100 1000 -10"
# Events change just below the risks and deviations that round probabilities give.
_JUST_BELOW = "0.499 0.999 0.333 0.666 0.249 0.749 0.199 0.099 0.166 0.124 0.399 0.599 0.799 0.899 0.039"
_VALUES = (
    *map(Fraction, f"{_ROUND} {_OTHERS}".split()),
    *(Fraction(n, 20) for n in range(1, 20)),
    *(Fraction(1, 10**power) for power in range(4, 10)),
    *(Fraction(n, 100) for n in range(1, 100)),
    *(Fraction(n, 10**power) for power in range(3, 8) for n in (5, 2, 3)),
    *map(Fraction, _JUST_BELOW.split()),
)


def numbers_in(formulas: Iterable[Term]) -> tuple[Fraction, ...]:
    """The numbers of modest length that something is compared with or shifted by."""
    found = (
        rational(arg)
        for term in subterms(*formulas)
        if isinstance(term, Op) and term.name not in ("mul", "div", "pow")
        for arg in term.args
        if arg.type == REAL and not arg.free and not arg.loose
    )
    return tuple(dict.fromkeys(n for n in found if n and max(abs(n.numerator), n.denominator) <= 10**9))


def trial_values(numbers: tuple[Fraction, ...]) -> tuple[Fraction, ...]:
    near = [number * factor for factor in (Fraction(99, 100), Fraction(101, 100)) for number in numbers]
    return tuple(dict.fromkeys([*_VALUES[:7], *numbers, *_VALUES[7:], *near]))
