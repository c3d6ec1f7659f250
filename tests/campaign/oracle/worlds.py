"""A finite distribution and class, and every sample that can be drawn from it."""

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement
from math import comb, factorial, prod

from .syntax import NoOpinion

MOST_SAMPLES = 3000
TIE_RULES = ("first", "worst", "kindest", "by the sample")


@dataclass(frozen=True)
class World:
    probabilities: tuple  # of each example
    losses: tuple  # for each hypothesis, 0 or 1 on each example
    ties: str

    @property
    def risks(self):
        return _risks(self)


@cache
def _risks(world):
    return [sum(p * loss for p, loss in zip(world.probabilities, row, strict=True)) for row in world.losses]


@cache
def samples(world, m):
    """(Probability, training errors, erm) for each sample, up to the order of its examples."""
    examples, found = range(len(world.probabilities)), []
    if m > 200 or comb(m + len(examples) - 1, m) > MOST_SAMPLES:
        raise NoOpinion
    for drawn in combinations_with_replacement(examples, m):
        orders = factorial(m) // prod(factorial(drawn.count(example)) for example in examples)
        errors = [Fraction(sum(row[example] for example in drawn), m) for row in world.losses]
        tied = [h for h, error in enumerate(errors) if error == min(errors)]
        erm = {
            "first": tied[0],
            "worst": max(tied, key=world.risks.__getitem__),
            "kindest": min(tied, key=world.risks.__getitem__),
            "by the sample": tied[sum(drawn) % len(tied)],
        }[world.ties]
        found.append((orders * prod(world.probabilities[example] for example in drawn), errors, erm))
    return found


def random_world(rng, realizable):
    shares = [rng.choice([1, 1, 1, 2, 3, 9]) for _ in range(rng.choice([1, 2, 2, 2, 3, 3]))]
    losses = [tuple(rng.randrange(2) for _ in shares) for _ in range(rng.randint(1, 4))]
    if realizable:
        losses[rng.randrange(len(losses))] = (0,) * len(shares)
    probabilities = tuple(Fraction(share, sum(shares)) for share in shares)
    return World(probabilities, tuple(losses), rng.choice(TIE_RULES))


def reported_world(table, explanation):
    """The world that a counterexample prints, and which hypothesis each name stands for."""
    if not table:
        return World((Fraction(1),), ((0,),), "first"), {}
    rows = [row for row in table[1:] if row[0] != "R" and row[1] != "any"]
    labels = zip(*("".join(row[3:]) for row in rows), strict=True)
    losses = tuple(tuple(int(a != row[1]) for a, row in zip(h, rows, strict=True)) for h in labels)
    roles = {name: int(number) - 1 for name, number in re.findall(r"(\w+) is [a-z]+(\d+)", explanation)}
    return World(tuple(Fraction(row[2]) for row in rows), losses, "first"), roles
