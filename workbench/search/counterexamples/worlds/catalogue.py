"""The worlds that are tried: those in which textbook bounds are tight, and some random ones."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cache, lru_cache
from itertools import combinations, product
from random import Random

from .scenes import Scene, scene

_RISKS = [Fraction(n, 1000) for n in (250, 750, 100, 900, 400, 200, 10, 990, 1)] + [Fraction(1, 3)]
_BIASES = [Fraction(n, 100) for n in (50, 75, 60, 80, 90, 70, 55, 52, 95)] + [Fraction(2, 3)]
_RANDOM_SCENES = 60


@lru_cache(maxsize=64)
def scenes_for(numbers: tuple[Fraction, ...], thorough: bool) -> tuple[Scene, ...]:
    """`numbers` are those of the claim between 0 and 1. Risks are put at them and just beyond."""
    found = [*_fitted(numbers), *_common(), *(_rare() if thorough else ())]
    return tuple(dict.fromkeys(found))


def _fitted(numbers: Iterable[Fraction]) -> Iterator[Scene]:
    for number in numbers:
        above = number + min(number / 10, (1 - number) / 10, Fraction(1, 100))
        barely = number + (above - number) / 10
        for risk in (number, above, barely):
            yield from _one_risk(risk)
            yield _constants((1 + risk) / 2)
            yield _constants(risk).worst_first()
            yield from (_own_mistakes(count, risk, True) for count in (2, 3, 4) if count * risk <= 1)
    for a, b in combinations(numbers, 2):
        yield scene([a * b, a * (1 - b), (1 - a) * b, (1 - a) * (1 - b)], [[1, 1, 0, 0], [1, 0, 1, 0]])
        yield scene([min(a, b), abs(a - b), 1 - max(a, b)], [[1, 1, 0], [1, 0, 0]])


@cache
def _common() -> tuple[Scene, ...]:
    half = Fraction(1, 2)
    return (
        *(one for risk in (half, Fraction(0), Fraction(1)) for one in _one_risk(risk)),
        *(_constants(bias) for bias in (half, Fraction(9, 10))),
        _own_mistakes(2, half, True),
        _right_on(1, 3, False),
    )


@cache
def _rare() -> tuple[Scene, ...]:
    found = [one for risk in _RISKS for one in _one_risk(risk)]
    found += map(_constants, _BIASES)
    found += [one.reversed() for one in (_constants(Fraction(3, 4)), *_one_risk(Fraction(1, 2)))]
    for perfect in (True, False):
        found += [_own_mistakes(n, Fraction(1, n), perfect) for n in (2, 3, 4, 5, 6, 8)]
        found += [_own_mistakes(n, Fraction(1, k), perfect) for n in (2, 3) for k in (4, 10)]
        found += [_right_on(1, n, perfect) for n in (2, 3, 4, 5, 6, 8, 10, 16, 25, 50)]
        found += [_right_on(2, n, perfect) for n in (4, 5, 6, 8, 10, 13)]
        found += [_right_on(k, n, perfect) for k, n in ((3, 5), (3, 6), (3, 8), (4, 6), (4, 8))]
    for bias in _BIASES[:5]:
        # Every labeling of two or three points, whose labels are noisy.
        for points in (2, 3):
            rows = [[*row, *(1 - bit for bit in row)] for row in product((0, 1), repeat=points)]
            found.append(scene([bias] * points + [1 - bias] * points, rows).worst_first())
    return (*found, *_random_scenes())


def _one_risk(risk: Fraction) -> list[Scene]:
    """A hypothesis of this risk: alone, and as the rival of a perfect one."""
    weights = [risk, 1 - risk]
    return [scene(weights, [[1, 0]]), scene(weights, [[1, 0], [0, 0]])]


def _constants(bias: Fraction) -> Scene:
    """The two constant classifiers, where the label is 1 with this probability."""
    return scene([bias, 1 - bias], [[1, 0], [0, 1]])


def _own_mistakes(count: int, risk: Fraction, perfect: bool) -> Scene:
    """Hypotheses that are each wrong on one point of their own."""
    rows = [[point == own for point in range(count + 1)] for own in range(count)]
    return scene([*[risk] * count, 1 - count * risk], rows + [[False] * (count + 1)] * perfect)


def _right_on(known: int, points: int, perfect: bool) -> Scene:
    """For each set of `known` points, a hypothesis that is right just there."""
    rows = [[point not in own for point in range(points)] for own in combinations(range(points), known)]
    return scene([1] * points, rows + [[False] * points] * perfect)


def _random_scenes() -> Iterator[Scene]:
    random = Random(0)
    for index in range(_RANDOM_SCENES):
        examples, size = random.randint(3, 4), random.randint(2, 4)
        cuts = sorted(random.sample(range(1, 10), examples - 1))
        shares = [b - a for a, b in zip([0, *cuts], [*cuts, 10], strict=True)]
        rows = [tuple(random.random() < 0.5 for _ in shares) for _ in range(size)]
        found = scene(shares, dict.fromkeys(rows + [(False,) * examples] * (index % 3 == 0)))
        yield found.worst_first() if index % 2 else found
