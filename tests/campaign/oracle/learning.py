"""Distributions on finitely many examples, the samples that they give, and risks."""

from collections import Counter
from fractions import Fraction
from functools import cached_property
from itertools import combinations_with_replacement, product
from math import comb, factorial, prod

from .arithmetic import compare, is_integer
from .kinds import functions, kind, small_count, subsets
from .limits import NoOpinion, known, require
from .things import Set, all_members, finite_set, same

MOST_SAMPLES, MOST_DRAWS = 3000, 200
TIE_RULES = finite_set(("first", "worst", "kindest", "by the sample"))
SIZES = Set(
    lambda m: is_integer(m) and compare(">=", m, Fraction(1)),
    draw=lambda rng: Fraction(rng.choice((1, 1, 1, 2, 2, 3, 4, 7))),
)


class Distribution:
    def __init__(self, chances):
        """(Outcome, probability) pairs. What has no chance need not be defined, so it is left out."""
        self.chances, self.repeated = [pair for pair in chances if pair[1]], {}

    def __repr__(self):
        return ", ".join(f"{outcome}: {chance}" for outcome, chance in self.chances)


class Sample(tuple):
    @cached_property
    def counts(self):
        return Counter(self)


def _label(rng):
    return rng.random() < 0.5


def random_shares(rng):
    shares = [rng.choice([1, 1, 1, 2, 3, 9]) for _ in range(rng.choice([1, 2, 2, 2, 3, 3]))]
    return [Fraction(share, sum(shares)) for share in shares]


def examples(points):
    found = kind(lambda rng: (points.draw(rng), _label(rng)), points.is_finite)
    found.listed = points.listed and tuple(product(points.listed, (False, True)))
    return found


def distributions(points, target=None):
    """All of them, or those whose examples `target` labels."""

    def draw(rng):
        shares = random_shares(rng)
        drawn = [points.draw(rng) for _ in shares]
        labelled = [(x, target.has(x) if target else _label(rng)) for x in drawn]
        return Distribution(zip(labelled, shares, strict=True))

    return Set(lambda d: not target or all(target.has(x) == y for (x, y), _ in d.chances), draw=draw)


def samples(points, m):
    def draw(rng):
        return Sample((points.draw(rng), _label(rng)) for _ in range(small_count(m, 8)))

    return kind(draw, is_finite=None)


def possible_samples(distribution, m):
    def draw(rng):
        return Sample(rng.choice(distribution.chances)[0] for _ in range(small_count(m, MOST_DRAWS)))

    return Set(lambda _: known(None), draw=draw)


def learners(points):
    return functions(samples(points, Fraction(2)), subsets(points))


def uniform(points, labels):
    members = all_members(points)
    require(members)
    return Distribution(((x, labels.has(x)), Fraction(1, len(members))) for x in members)


def relabelled(sample, labels):
    return Sample((x, labels.has(x)) for x, _ in sample)


def draws(meaning, distribution, size):
    """The distribution of samples. If the claim cannot see their order, one order stands for all."""
    require(is_integer(size) and compare(">=", size, Fraction(0)))
    m, chances = small_count(size, MOST_DRAWS), distribution.chances
    if m not in distribution.repeated:
        places = range(len(chances))
        count = len(places) ** m if meaning.sees_order else comb(m + len(places) - 1, m)
        if count > MOST_SAMPLES:
            raise NoOpinion
        meaning.spend(count * (1 + m // 4))
        found = []
        for row in (
            product(places, repeat=m) if meaning.sees_order else combinations_with_replacement(places, m)
        ):
            orders = (
                1 if meaning.sees_order else factorial(m) // prod(factorial(row.count(i)) for i in places)
            )
            chance = orders * prod(chances[i][1] ** row.count(i) for i in places)
            found.append((Sample(chances[i][0] for i in row), chance))
        distribution.repeated[m] = Distribution(found)
    return distribution.repeated[m]


def loss_at(loss, h, example):
    """`loss` is None for the 0/1 loss."""
    return Fraction(h.has(example[0]) != example[1]) if loss is None else loss.at(h).at(example)


def _weighted(loss, h, weights):
    if loss is None:
        return sum((weight for (x, y), weight in weights if h.has(x) != y), Fraction(0))
    return sum((weight * loss_at(loss, h, z) for z, weight in weights), Fraction(0))


def risk(loss, distribution, h):
    return _weighted(loss, h, distribution.chances)


def training_error(loss, sample, h):
    require(sample)
    return _weighted(loss, h, sample.counts.items()) / len(sample)


def _least(family, measure):
    values = [measure(h) for h in known(family.listed or None)]
    least = min(values)
    return [h for h, value in zip(family.listed, values, strict=True) if value == least]


def best_members(loss, family, distribution):
    best = _least(family, lambda h: risk(loss, distribution, h))
    return Set(lambda h: any(same(h, other) for other in best), tuple(best))


def erm(meaning, loss, family, distribution, ties, sample):
    tied = _least(family, lambda h: _weighted(loss, h, sample.counts.items()))
    meaning.spend(len(family.listed))
    if ties in ("worst", "kindest"):
        return (max if ties == "worst" else min)(tied, key=lambda h: risk(loss, distribution, h))
    return tied[0 if ties == "first" else sum(y for _, y in sample) % len(tied)]
