"""The distributions of random variables and of draws. Each has finitely many outcomes."""

from fractions import Fraction
from itertools import product
from math import prod

from .arithmetic import compare, exact, is_integer, is_number
from .kinds import NATURALS, integer_range, small_count
from .learning import MOST_SAMPLES, Distribution, Sample, random_shares
from .limits import NoOpinion, all_of, known, require
from .things import Function, Set, Vector, all_members, same, those

ZERO, ONE = Fraction(0), Fraction(1)
LONGEST_FAMILY = 8


def _few(rng):
    return Fraction(rng.choice((0, 1, 1, 2, 2, 2, 3, 3)))


# For the size of a family. Only of an independent one is it implied that it is a natural number.
COUNTS, ENDS = Set(NATURALS.has, draw=_few), Set(lambda _: True, draw=_few)


def coin(chance, heads, tails):
    require(compare(">=", chance, ZERO) and compare("<=", chance, ONE))
    return Distribution([(heads, known(chance if exact(chance) else None)), (tails, 1 - chance)])


def laws(members):
    """The distributions on a set. Many are centred, since that is often assumed."""

    def draw(rng):
        shares = random_shares(rng)
        outcomes = [members.draw(rng) for _ in shares]
        if exact(*outcomes) and min(outcomes) < 0 < max(outcomes) and rng.random() < 0.6:
            low, high = min(outcomes), max(outcomes)
            return coin(high / (high - low), low, high)
        return Distribution(zip(outcomes, shares, strict=True))

    def has(law):
        return all_of(
            members.has, [x for x, _ in known(law if isinstance(law, Distribution) else None).chances]
        )

    return Set(has, draw=draw)


def _family(places, members):
    """From the members at these places: a vector, a sample, or else a function."""
    if places.listed == integer_range(ONE, Fraction(len(members))).listed:
        if all(map(is_number, members)):
            return Vector(members)
        if all(type(x) is tuple and type(x[-1]) is bool for x in members):
            return Sample(members)
    table = dict(zip(places.listed, members, strict=True))

    def at(i):
        require(places.has(i))
        return known(table.get(i))

    return Function(at, places, table)


def families(places, set_at):
    """Those with a member of its own set at each place."""
    small_count(Fraction(len(all_members(places))), LONGEST_FAMILY)
    sets = [set_at(i) for i in places.listed]
    rows = tuples_of(*sets)
    return Set(rows.has, draw=lambda rng: _family(places, rows.draw(rng)))


def tuples_of(*sets):
    def has(row):
        if not isinstance(row, tuple) or len(row) != len(sets):
            raise NoOpinion
        return all_of(lambda pair: pair[0].has(pair[1]), zip(sets, row, strict=True))

    return Set(has, draw=lambda rng: tuple(members.draw(rng) for members in sets))


def common(places, set_at):
    """What lies in the set of every place."""
    first, *others = [set_at(i) for i in all_members(places) or [ONE]]
    return those(first, lambda x: all(members.has(x) for members in others))


def independent(meaning, size, law_at):
    """The distribution of a family of independent members, numbered from 1."""
    require(is_integer(size) and compare(">=", size, ZERO))
    places = integer_range(ONE, Fraction(small_count(size, LONGEST_FAMILY)))
    each = [law_at(i).chances for i in places.listed]
    if (count := prod(map(len, each))) > MOST_SAMPLES:
        raise NoOpinion
    meaning.spend(count)
    return Distribution(
        (_family(places, [x for x, _ in row]), prod((p for _, p in row), start=ONE)) for row in product(*each)
    )


def outcomes(distribution):
    return Set(lambda _: known(None), draw=lambda rng: rng.choice(distribution.chances)[0])


def replaced(sequence, place, value):
    if isinstance(sequence, Function):
        require(sequence.domain.has(place))
        return Function(lambda i: value if same(i, place) else sequence.at(i), sequence.domain)
    require(is_integer(place) and compare(">=", place, ONE) and compare("<=", place, Fraction(len(sequence))))
    before = small_count(place, len(sequence)) - 1
    return type(sequence)((*sequence[:before], value, *sequence[before + 1 :]))
