"""Classes that take the sign of one score, offset(x) + ⟨w, features(x)⟩."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from fractions import Fraction
from functools import cache, lru_cache
from itertools import combinations, groupby, islice
from math import comb, factorial, prod
from operator import itemgetter
from typing import Any, NamedTuple

from flint import fmpq, fmpz_mat

from ..build import eq, negate
from ..sorts import KernelError
from ..terms import Term, op
from ..theorem import rule
from .classes import FormulaClass, Point, data_of, exact, points_of
from .expansion import ONE, as_inequality, coefficients_at, integer_matrix, score_parts, varying_rank
from .witnesses import at_most

_BATCH_CELLS = 1 << 18


class Scores(NamedTuple):
    """Point i has label 1 when offsets[i] + ⟨w, features[i]⟩ >= 0; or, if `flipped`, when it is not."""

    features: tuple[tuple[fmpq, ...], ...]
    offsets: tuple[fmpq, ...]
    flipped: bool


@lru_cache(maxsize=4)
def linear_scores(data: FormulaClass, points: tuple[Point, ...]) -> Scores | None:
    """The scores, if the class is one inequality that is linear in parameters which are free to vary."""
    inequality = as_inequality(data.body)
    parts = coefficients_at(data, inequality.score, points) if inequality and not data.conditions else None
    weights, zeros = [ONE, *(frozenset([(w, 1)]) for w in data.parameters)], [fmpq(0)] * len(points)
    if inequality is None or parts is None or parts.keys() - weights:
        return None
    rows = list(zip(*(parts.get(weight, zeros) for weight in weights), strict=True))
    return Scores(tuple(row[1:] for row in rows), tuple(row[0] for row in rows), inequality.flipped)


def _scores(family: Term, members: Term) -> Scores:
    scores = linear_scores(data_of(family, FormulaClass), points_of(family, members))
    if scores is None:
        raise KernelError("the class is not one inequality that is linear in free parameters")
    return scores


@rule
def full_rank(family: Term, members: Term) -> Term:
    """If the points' feature vectors are independent, the scores can be given any values."""
    features = _scores(family, members).features
    if integer_matrix(features).rank() != len(features):
        raise KernelError("the feature vectors are linearly dependent")
    return op("shatters", family, members)


@rule
def linear_dependence(family: Term, members: Term, labeling: int, weights: tuple[Fraction, ...]) -> Term:
    """A labeling is missing if it forces the sign of a weighted sum of scores that is a constant."""
    features, offsets, flipped = _scores(family, members)
    factors = [exact(weight) for weight in weights]
    sums = [
        sum(a * b for a, b in zip(factors, column, strict=True)) for column in zip(*features, strict=True)
    ]
    constant = sum(a * b for a, b in zip(factors, offsets, strict=True))
    # With these signs every term of the sum is >= 0, and it is > 0 where the weight is negative.
    agree = all((weight > 0) == (labeling >> i & 1 != flipped) for i, weight in enumerate(weights) if weight)
    if any(sums) or not agree or not (constant < 0 or (constant == 0 and any(w < 0 for w in weights))):
        raise KernelError("the weights do not rule out this labeling")
    return negate(op("shatters", family, members))


def independent_columns(matrix: fmpz_mat) -> list[int]:
    echelon, _, rank = matrix.rref()
    return [next(j for j, entry in enumerate(row) if entry) for row in echelon.tolist()[:rank]]


def bit_sets(table: Any) -> list[int]:
    """Each row of an array of truth values as a number, in which column i is bit i."""
    import numpy as np

    return [int.from_bytes(row, "little") for row in np.packbits(table, axis=1, bitorder="little")]


def _edges(rows: list[list[int]], among: list[int]) -> Iterator[tuple[int, int]]:
    """For each r - 1 independent rows of length r, and a w != 0 orthogonal to them: the signs of ⟨w, row⟩.

    They are two sets, for > 0 and < 0, in which row k has the bit `among[k]`.
    """
    import numpy as np

    rank = len(rows[0])
    # No minor, and no sum on the way to one, exceeds this. Python's own integers cannot overflow.
    largest = factorial(rank) * prod(max(1, *map(abs, column)) for column in zip(*rows, strict=True))
    matrix = np.array(rows, dtype=np.int64 if largest < 2**63 else object)
    bits = np.array(among, dtype=np.int64 if sum(among) < 2**63 else object)
    subsets = combinations(range(len(rows)), rank - 1)
    while batch := list(islice(subsets, _BATCH_CELLS // (len(rows) + 2**rank) + 1)):
        # Laplace's expansion, a row at a time. With one more row, the last minor is ⟨w, row⟩.
        minors: dict[tuple[int, ...], Any] = {(): np.ones((len(batch), 1), dtype=matrix.dtype)}
        chosen = [matrix[list(indices), None] for indices in zip(*batch, strict=True)]
        for size, row in enumerate([*chosen, matrix[None]], 1):
            minors = {
                js: sum((-1) ** k * row[..., j] * minors[js[:k] + js[k + 1 :]] for k, j in enumerate(js))
                for js in combinations(range(rank), size)
            }
        (values,) = minors.values()
        values = values[(values != 0).any(axis=1)]
        yield from zip(((values > 0) @ bits).tolist(), ((values < 0) @ bits).tolist(), strict=True)


def _planar_edges(rows: list[list[int]], among: list[int]) -> Iterator[tuple[int, int]]:
    """As `_edges` for r = 2, by sorting: as t rises, ⟨(t, 1), row⟩ changes its sign at most once."""
    roots = [(fmpq(-height, slope), bit) for (slope, height), bit in zip(rows, among, strict=True) if slope]
    rising = falling = above = below = 0
    for (slope, height), bit in zip(rows, among, strict=True):
        rising, falling = rising | bit * (slope > 0), falling | bit * (slope < 0)
        above, below = above | bit * (slope == 0 < height), below | bit * (slope == 0 > height)
    if above | below:
        yield rising, falling  # at w = (1, 0), which is orthogonal to the rows without a slope
    above, below = above | falling, below | rising
    for _, tied in groupby(sorted(roots, key=itemgetter(0)), key=itemgetter(0)):
        zeros = sum(bit for _, bit in tied)
        yield above & ~zeros, below & ~zeros
        above, below = above ^ zeros, below ^ zeros


def _members(chosen: int) -> list[int]:
    """The powers of two that add up to the number."""
    bits = []
    while chosen:
        bits.append(chosen & -chosen)
        chosen &= chosen - 1
    return bits


def subsets(chosen: int) -> list[int]:
    found = [0]
    for bit in _members(chosen):
        found += [pattern | bit for pattern in found]
    return found


def _sign_patterns(vectors: fmpz_mat) -> set[int]:
    """Every set {i: ⟨w, vectors[i]⟩ >= 0}.

    Within the span of the vectors, of dimension r, the w with given signs form a pointed cone. Unless it is
    {0}, it has an edge, orthogonal to r - 1 independent vectors. So w has the signs of that edge, but for
    the vectors orthogonal to it, which a small step from the edge gives any signs that they can have alone.
    """
    table = [[int(entry) for entry in row] for row in vectors.tolist()]

    @cache
    def patterns(chosen: int) -> Collection[int]:
        bits = _members(chosen)
        rows = [table[bit.bit_length() - 1] for bit in bits]
        basis = independent_columns(fmpz_mat(rows))
        if len(basis) == chosen.bit_count():
            return subsets(chosen)
        found, edges = {chosen}, _planar_edges if len(basis) == 2 else _edges
        for above, below in set(edges([[row[j] for j in basis] for row in rows], bits)) if basis else ():
            zeros = chosen ^ above ^ below
            rests = subsets(zeros) if zeros.bit_count() < len(basis) else patterns(zeros)
            found.update([side | rest for rest in rests for side in (above, below)])
        return found

    return set(patterns((1 << len(table)) - 1))


def arrangement_steps(scores: Scores) -> int:
    """About how much work `linear_labelings` has to do."""
    extra = any(scores.offsets)
    size, rank = len(scores.features) + extra, int(integer_matrix(scores.features).rank()) + extra
    per_edge = (size // 64 if rank == 2 else size) + (4 << rank)  # a sweep copies the signs as whole words
    return (1 << size) if rank == size else comb(size, max(rank - 1, 0)) * per_edge


@lru_cache(maxsize=1)
def linear_labelings(scores: Scores) -> frozenset[int]:
    size, rows = len(scores.features), list(scores.features)
    if any(scores.offsets):
        # The offsets get a weight t of their own, and one more vector, whose label must be 0, keeps t > 0.
        rows = [(*row, offset) for row, offset in zip(rows, scores.offsets, strict=True)]
        rows.append((*(fmpq(0) for _ in scores.features[0]), fmpq(-1)))
    flip = (1 << size) - 1 if scores.flipped else 0
    return frozenset(
        pattern ^ flip for pattern in _sign_patterns(integer_matrix(rows)) if not pattern >> size
    )


@rule
def arrangement(family: Term, members: Term) -> Term:
    """The labelings are those of the faces into which the points' hyperplanes cut the parameter space."""
    return eq(op("labelings", family, members), len(linear_labelings(_scores(family, members))))


@rule
def dimension_bound(family: Term) -> Term:
    """More points than the score's varying rank have dependent feature vectors, and so lack a labeling."""
    if (parts := score_parts(data_of(family, FormulaClass))) is None:
        raise KernelError("the class is not one inequality between sums of products")
    return at_most(family, varying_rank(parts))
