"""Factorials, series, and the sequences that `iterate` defines."""

import math
from fractions import Fraction

from .arithmetic import compare, interval, is_integer, iv, rounded
from .kinds import integers_from, small_count
from .limits import NoOpinion, require
from .things import Function, key

TERMS_OF_A_SERIES, MOST_STEPS = 20, 12


def factorial(n):
    require(is_integer(n) and compare(">=", n, Fraction(0)))
    return Fraction(math.factorial(small_count(n, 200)))


def series(meaning, first, term):
    """Only a lower bound is known, and not that it converges. So no world may rest on one."""
    if meaning.is_assuming:
        raise NoOpinion
    total = Fraction(0)
    for k in range(TERMS_OF_A_SERIES):
        require(compare(">=", value := term(first + k), Fraction(0)))
        total = meaning.applied("+", total, value)
    return iv.mpf([interval(total).a, "inf"])


def remembered(domain, value_at):
    """A function that is defined only on its domain, and works out each value once."""
    values = {}

    def at(x):
        require(domain.has(x))
        if (wanted := key(x)) is None:
            return value_at(x)
        if wanted not in values:
            values[wanted] = None
            try:
                values[wanted] = value_at(x)
            finally:
                if values[wanted] is None:
                    del values[wanted]
        if values[wanted] is None:  # it is asked for while it is being worked out
            raise NoOpinion
        return values[wanted]

    return Function(at, domain)


def sequence(first, ahead, step, *starts):
    """`step` gives the member that is `ahead` of its argument."""
    require(is_integer(first))

    def member(t):
        place = small_count(rounded(math.floor, t) - rounded(math.floor, first), MOST_STEPS)
        return starts[place] if place < len(starts) else step.at(rounded(math.floor, t) - ahead)

    return remembered(integers_from(first), member)


def together(sequences_from):
    """The sequences of one line, from a function that makes them out of themselves."""
    sequences = sequences_from(own := Function(lambda place: sequences[int(place)], None))
    return own
