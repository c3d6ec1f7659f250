"""The sets that names range over, and how a random member of each is drawn."""

import math
from fractions import Fraction
from functools import cache, lru_cache
from itertools import combinations
from random import Random

from .arithmetic import compare, is_integer, rounded
from .limits import known
from .things import Function, Set, finite_set, is_subset, key, same, those

EDGES = "0 0 0 1 1 1 -1 -1 2 2 1/2 1/2 -1/2 3 -2 -3 4 5 1/3 2/3 1/4 3/2 1/10 9/10 1/1000 999/1000 10 100 -40"
NUMBERS = [Fraction(text) for text in EDGES.split()]
LONGEST_RANGE, MOST_SUBSETS = 300, 256


def kind(draw, is_finite=False, **details):
    found = Set(lambda _: True, draw=draw, is_finite=is_finite, **details)
    found.is_kind = True
    return found


def _numbers(has):
    members = [x for x in NUMBERS if has(x)]
    return Set(has, draw=lambda rng: rng.choice(members), is_finite=False, of_numbers=True)


REALS = kind(lambda rng: rng.choice(NUMBERS), of_numbers=True, name="R")
INTEGERS = _numbers(is_integer)
NATURALS = _numbers(lambda x: is_integer(x) and compare(">=", x, Fraction(0)))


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
    return kind(lambda rng: tuple(members.draw(rng) for _ in range(int(length))))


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
        # With few values, a function is often constant, or positive, or whole.
        values = [target.draw(rng) for _ in range(rng.choice([1, 2, 3, 5]))]
        own, table, by_key = Random(rng.random()), [], {}

        def at(x):
            if (wanted := key(x)) in by_key:
                return by_key[wanted]
            value = next((y for other, y in table if same(x, other)), None)
            if value is None:
                table.append((x, value := own.choice(values)))
            if wanted is not None:
                by_key[wanted] = value
            return value

        return Function(at, domain, table)

    return kind(draw, is_finite=None)


def small_count(number, most):
    """A natural number that is small enough to loop over."""
    return known(int(number) if type(number) is Fraction and number in range(most + 1) else None)
