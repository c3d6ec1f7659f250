"""The sets that names range over, and how a random member of each is drawn."""

import math
from fractions import Fraction
from functools import cache, lru_cache
from itertools import combinations
from random import Random

from .arithmetic import apply, compare, is_integer, rounded
from .limits import known, require
from .things import Function, Set, Vector, finite_set, holds_throughout, is_subset, is_zero, key, same, those
from .vectors import Ridge

EDGES = "0 0 0 1 1 1 -1 -1 2 2 1/2 1/2 -1/2 3 -2 -3 4 5 1/3 2/3 1/4 3/2 1/10 9/10 1/1000 999/1000 10 100 -40"
NUMBERS = [Fraction(text) for text in EDGES.split()]
LONGEST_RANGE, MOST_SUBSETS, MOST_COORDINATES = 300, 256, 10


def kind(draw, is_finite=False, **details):
    found = Set(lambda _: True, draw=draw, is_finite=is_finite, **details)
    found.is_kind = True
    return found


def _numbers(has):
    members = [x for x in NUMBERS if has(x)]
    return Set(has, draw=lambda rng: rng.choice(members), is_finite=False, of_numbers=True)


REALS = kind(lambda rng: rng.choice(NUMBERS), of_numbers=True, name="R")
INTEGERS = _numbers(is_integer)


def integers_from(low):
    first = rounded(math.ceil, low)
    found = Set(
        lambda x: is_integer(x) and compare(">=", x, first),
        draw=lambda rng: first + rng.choice(NEAR_THE_START),
        is_finite=False,
        of_numbers=True,
    )
    found.first = first
    return found


NEAR_THE_START = [x for x in NUMBERS if x.denominator == 1 and x >= 0]
NATURALS = integers_from(Fraction(0))
DIMENSIONS = Set(integers_from(Fraction(1)).has, draw=lambda rng: Fraction(rng.choice((1, 2, 2, 3))))


@cache
def space(size):
    points = finite_set(f"p{number + 1}" for number in range(size))
    points.is_kind = True
    return points


SPACES = kind(lambda rng: space(rng.choice([1, 2, 2, 2, 3, 3, 3, 4])))


def integer_range(low, high):
    first, last = int(rounded(math.ceil, low)), int(rounded(math.floor, high))
    if last - first <= LONGEST_RANGE:
        return finite_set(map(Fraction, range(first, last + 1)))
    return those(INTEGERS, lambda x: compare("<=", low, x) and compare("<=", x, high))


def tuples(members, length):
    size = known(small_count(length, MOST_COORDINATES) or None)
    found = kind(lambda rng: Vector(members.draw(rng) for _ in range(size)))
    found.has, found.dimension = lambda x: len(x) == size if isinstance(x, tuple) else is_zero(x), size
    return found


@lru_cache(maxsize=64)
def subsets(whole):
    def draw(rng):
        if whole.listed is None and rng.random() < 0.1:
            return whole
        members, share = whole.some_members(rng), rng.choice([0.2, 0.5, 0.5, 0.8])
        return finite_set(x for x in members if rng.random() < share)

    listed = None
    if whole.listed is not None and 2 ** len(whole.listed) <= MOST_SUBSETS:
        sizes = range(len(whole.listed) + 1)
        listed = tuple(finite_set(part) for size in sizes for part in combinations(whole.listed, size))
    found = Set(lambda part: is_subset(part, whole), listed, draw, whole.is_finite)
    found.is_kind = whole.is_kind
    return found


def functions(domain, target):
    """A drawn function picks each value when it is first asked for it, so any domain will do."""

    def draw(rng):
        if target is REALS and (domain is REALS or domain.dimension) and rng.random() < 0.3:
            pieces = [(domain.draw(rng), target.draw(rng)) for _ in range(rng.choice([1, 2, 3]))]
            return Ridge(apply, domain, pieces)
        # With few values, a function is often constant, or positive, or whole.
        values = [target.draw(rng) for _ in range(rng.choice([1, 2, 3, 5]))]
        own, table, by_key = Random(rng.random()), [], {}

        def at(x):
            require(domain.is_kind or domain.has(x))
            if (wanted := key(x)) in by_key:
                return by_key[wanted]
            value = next((y for other, y in table if same(x, other)), None)
            if value is None:
                table.append((x, value := own.choice(values)))
            if wanted is not None:
                by_key[wanted] = value
            return value

        return Function(at, domain, table)

    def has(function):
        at = known(function if isinstance(function, Function) else None).at
        return holds_throughout(domain, lambda x: function.domain.has(x) and target.has(at(x)))

    return kind(draw, is_finite=None) if domain.is_kind and target.is_kind else Set(has, draw=draw)


def small_count(number, most):
    """A natural number that is small enough to loop over."""
    return known(int(number) if type(number) is Fraction and number in range(most + 1) else None)
