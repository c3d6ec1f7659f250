"""Values other than numbers and truths, and when two are the same.

A point of an unknown space is a string. Vectors, examples and samples are tuples.
"""

from fractions import Fraction
from random import Random

from .arithmetic import compare, is_number
from .limits import NoOpinion, Undefined, all_of, any_of, known, maybe, require

DRAWS = 6


class Set:
    """`listed` has every member once, where that is possible. Otherwise `draw` may give some."""

    key = None
    is_kind = False  # whether it holds everything of its type
    first = None  # if it is all the integers from this one on
    dimension = None  # if it is R^d

    def __init__(self, has, listed=None, draw=None, is_finite=None, of_numbers=False, name="a set"):
        self.has, self.listed, self._draw, self.of_numbers, self.name = has, listed, draw, of_numbers, name
        self.is_finite = True if listed is not None else is_finite

    def draw(self, rng):
        return self._draw(rng) if self._draw else rng.choice(known(self.listed or None))

    def some_members(self, rng):
        if self.listed is not None:
            return list(self.listed)
        return [x for _ in range(DRAWS) if (x := maybe(self.draw, rng)) is not None]

    def __repr__(self):
        return self.name if self.listed is None else f"{{{', '.join(map(str, self.listed))}}}"


class Function:
    def __init__(self, at, domain, table="a function"):
        self.at, self.domain, self.table = at, domain, table

    def __repr__(self):
        return str(self.table)


class Vector(tuple):
    pass


class Row(Vector):
    """A transposed vector."""


class Matrix(Vector):
    """Its members are its rows."""


def is_zero(thing):
    return type(thing) is Fraction and thing == 0


def key(thing):
    """What to look it up by, or None if sameness is not that plain."""
    if isinstance(thing, (str, Fraction, bool)):
        return thing
    if isinstance(thing, Vector) and all(is_zero(key(x)) for x in thing):
        return Fraction(0)
    if isinstance(thing, tuple):
        keys = tuple(map(key, thing))
        return None if None in keys else keys
    return thing.key if isinstance(thing, Set) else None


def same(a, b):
    if a is b:
        return True
    if isinstance(a, str) != isinstance(b, str):
        raise NoOpinion  # a definition is used on other points than the claim's
    if (first := key(a)) is not None and (second := key(b)) is not None:
        return first == second
    if is_number(a) and is_number(b):
        return compare("=", a, b)
    if (is_zero(a) and isinstance(b, Vector)) or (is_zero(b) and isinstance(a, Vector)):
        return all_of(lambda x: same(x, Fraction(0)), b if is_zero(a) else a)
    if isinstance(a, tuple) and isinstance(b, tuple) and len(a) == len(b):
        return all_of(lambda pair: same(*pair), zip(a, b, strict=True))
    if isinstance(a, Set) and isinstance(b, Set):
        return all_of(lambda pair: is_subset(*pair), [(a, b), (b, a)])
    if isinstance(a, Function) and isinstance(b, Function):
        try:
            return holds_throughout(a.domain, lambda x: same(a.at(x), b.at(x)))
        except Undefined:  # a function need be defined only where it is applied
            pass
    raise NoOpinion


def holds_throughout(members, test):
    return all_of(test, members.some_members(Random(0))) and known(members.listed) is not None


def is_subset(part, whole):
    return whole.is_kind or part is whole or holds_throughout(part, whole.has)


def finite_set(items):
    items = list(items)
    keys = [key(item) for item in items]
    if None in keys:
        members = []
        for item in items:
            members += [] if any_of(lambda other, item=item: same(item, other), members) else [item]
        return Set(lambda x: any_of(lambda member: same(x, member), members), tuple(members))
    by_key = dict(zip(keys, items, strict=True))

    def has(x):
        if (wanted := key(x)) is not None and (not items or type(x) is type(items[0])):
            return wanted in by_key
        return any_of(lambda member: same(x, member), items)

    found = Set(has, tuple(by_key.values()))
    found.key = frozenset(keys)
    return found


def all_members(members):
    """Of a set that has to be finite."""
    require(known(members.is_finite))
    return known(members.listed)


def those(members, test):
    if members.listed is not None:
        return finite_set(x for x in members.listed if test(x))

    def draw(rng):
        return known(next((x for x in members.some_members(rng) if maybe(test, x)), None))

    return Set(lambda x: members.has(x) and test(x), draw=draw, of_numbers=members.of_numbers)


def union(left, right):
    if left.listed is not None and right.listed is not None:
        return finite_set([*left.listed, *right.listed])
    return Set(
        lambda x: any_of(lambda part: part.has(x), (left, right)),
        draw=lambda rng: rng.choice((left, right)).draw(rng),
        of_numbers=left.of_numbers or right.of_numbers,
    )


def intersection(left, right):
    return those(left, right.has) if right.listed is None else those(right, left.has)


def image(members, mapping):
    if members.listed is not None:
        return finite_set(map(mapping, members.listed))
    return Set(lambda _: known(None), draw=lambda rng: mapping(members.draw(rng)))
