"""The words about classes, by counting labelings. A class is a formula's, or a list of hypotheses."""

from fractions import Fraction
from itertools import combinations

from .arithmetic import compare, is_integer, iv
from .classes import Family
from .limits import NoOpinion, known, require
from .things import all_members, finite_set

MOST_POINTS = 8


def _rows(meaning, family, points):
    if isinstance(family, Family):
        return family.labelings(points)
    meaning.spend(len(known(family.listed)))
    return {tuple(h.has(x) for x in points) for h in family.listed}


def _most_labelings(meaning, family):
    """On 0, 1, 2, … points, and whether these are exact or only lower bounds."""
    if isinstance(family, Family):
        points, is_exact = family.ground()
    else:  # a point that no member labels 1 adds no labeling
        points, is_exact = finite_set(x for h in known(family.listed) for x in known(h.listed)).listed, True
    if len(points) > MOST_POINTS:
        raise NoOpinion
    rows, places = _rows(meaning, family, points), range(len(points))
    meaning.spend(2 ** len(points))
    return [
        max(len({tuple(row[i] for i in part) for row in rows}) for part in combinations(places, size))
        for size in range(len(points) + 1)
    ], is_exact


def labelings(meaning, family, points):
    return Fraction(len(_rows(meaning, family, all_members(points))))


def shatters(meaning, family, points):
    return known(points.is_finite) and labelings(meaning, family, points) == 2 ** len(points.listed)


def growth(meaning, family, n):
    require(is_integer(n) and compare(">=", n, Fraction(0)))
    if type(n) is not Fraction or n > 100:
        raise NoOpinion
    most, is_exact = _most_labelings(meaning, family)
    least = most[min(int(n), len(most) - 1)]
    return Fraction(least) if is_exact else iv.mpf([least, 2 ** int(n)])


def dimension(meaning, family):
    most, is_exact = _most_labelings(meaning, family)
    least = max((size for size, count in enumerate(most) if count == 2**size), default=0)
    return Fraction(least) if is_exact else iv.mpf([least, "inf"])
