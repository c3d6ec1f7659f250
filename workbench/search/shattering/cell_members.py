"""Parameters for given labelings, where the class is one inequality between sums of products.

With each product of parameters as a free weight, the points' hyperplanes cut the weights into cells, one for
each labeling. Take the scores at the middle of a cell, and solve for parameters that give those scores.
All this is in floating point, and only proposes.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from fractions import Fraction
from itertools import combinations
from math import comb
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat

from ...kernel.build import conj
from ...kernel.oracles.classes import FormulaClass, Point
from ...kernel.oracles.expansion import ONE, as_inequality, coefficients_at, integer_matrix
from ...kernel.oracles.linear import bit_sets, independent_columns, subsets
from ...runtime.budget import check_time
from ..approximation import float_value, has_float_value

_MAX_NUMBERS = 10_000_000
_MAX_ENTRY = 10**100  # which leaves floats room for products
_ZERO = 1e-11
_RESTARTS = 4
_NEWTON_STEPS = 40
_DIGITS = (0, 1, 2, 3, 4, 6, 9, 12, 15)


def _edges(vectors: Any) -> Any:
    """The scores along each direction that is orthogonal to all but one of a basis among the vectors."""
    size, rank = vectors.shape
    chosen = vectors[np.array(list(combinations(range(size), rank - 1)), dtype=int)]
    normals = np.stack([(-1) ** j * np.linalg.det(np.delete(chosen, j, axis=2)) for j in range(rank)], axis=1)
    lengths = np.linalg.norm(normals, axis=1, keepdims=True)
    scores = (normals / np.maximum(lengths, 1e-300))[lengths[:, 0] > _ZERO / 100] @ vectors.T
    scores[abs(scores) < _ZERO] = 0
    return np.vstack([scores, -scores])


def _middles(edges: Any, cells: Sequence[int]) -> Any:
    """The sum of a cell's edges lies inside it. A cell is given as the set of the scores that are >= 0."""
    place, pairs = {cell: k for k, cell in enumerate(cells)}, []
    signs = zip(bit_sets(edges > 0), bit_sets(edges == 0), strict=True)
    for (above, zeros), edge in {key: edge for edge, key in enumerate(signs)}.items():
        is_few = 1 << zeros.bit_count() <= len(cells)
        rests = subsets(zeros) if is_few else [cell & zeros for cell in cells if cell & ~zeros == above]
        pairs += [(place[above | rest], edge) for rest in rests if above | rest in place]
    which, added = np.array(pairs, dtype=int).reshape(-1, 2).T
    return np.stack([np.bincount(which, scores[added], len(cells)) for scores in edges.T], axis=1)


def _newton(scores: Callable[[Any], Any], targets: Any, members: Any) -> Any:
    """For each row of targets, parameters with those scores, by the Gauss–Newton method."""
    active, unit = np.arange(len(members)), np.eye(members.shape[1])
    for _ in range(_NEWTON_STEPS):
        check_time()
        now = members[active]
        nudges, errors = 1e-4 * (abs(now) + 1), targets[active] - scores(now)
        slopes = np.stack([scores(now + nudges * e) - scores(now - nudges * e) for e in unit], axis=1)
        lengths = np.linalg.norm(slopes, axis=2) + 1e-300
        slopes = np.nan_to_num(slopes / lengths[:, :, None])
        square = slopes @ slopes.transpose(0, 2, 1) + 1e-12 * unit
        steps = np.linalg.solve(square, slopes @ errors[:, :, None])[:, :, 0] * 2 * nudges / lengths
        members[active] += steps
        if not len(active := active[(abs(steps) > 1e-10 * (abs(now) + 1)).any(axis=1)]):
            break
    return members


def _target_scores(parts: dict[Any, list[fmpq]], cells: Sequence[int]) -> tuple[Any, list[int]] | None:
    """Scores at the points for each cell, and some points whose scores fix all the others."""
    offsets, size = parts.pop(ONE, []), len(next(iter(parts.values()), ()))
    if not parts or not (basis := independent_columns(integer_matrix(list(parts.values())))):
        return None
    # The offsets get a weight t of their own. One more score is t, and it must be positive.
    rows = [[*part, fmpq(0)] for part in parts.values()] + [[*offsets, fmpq(1)]] * any(offsets)
    echelon, rank = fmpq_mat(rows).rref()
    largest_array = max(len(cells), comb(size + 1, rank - 1)) * max(size, rank**2)
    if largest_array > _MAX_NUMBERS or max(map(abs, echelon.entries())) > _MAX_ENTRY:
        return None
    vectors = np.linalg.qr(np.array([list(map(float, row)) for row in echelon.tolist()[:rank]]).T)[0]
    lengths = np.linalg.norm(vectors, axis=1) * [*map(any, zip(*rows, strict=True))]
    edges = _edges(np.nan_to_num(vectors / lengths[:, None], posinf=0, neginf=0))
    middles = _middles(edges[edges[:, -1] >= 0], [cell | 1 << size for cell in cells]) * lengths
    return middles[:, :-1] / (middles[:, -1:] if any(offsets) else 1), basis


@np.errstate(all="ignore")
def fitted_members(
    data: FormulaClass, points: Sequence[Point], labelings: Collection[int]
) -> list[tuple[Fraction, ...]]:
    """Parameters that seem to give the labelings, with as few digits as will do."""
    inequality, allowed = as_inequality(data.body), conj(*data.conditions)
    if inequality is None or not has_float_value(conj(data.body, allowed)):
        return []
    parts = coefficients_at(data, inequality.score, points)
    flip = (1 << len(points)) - 1 if inequality.flipped else 0
    aim = _target_scores(parts, sorted(k ^ flip for k in labelings)) if parts else None
    if aim is None or any(abs(x) > _MAX_ENTRY for point in points for x in point):
        return []
    (targets, basis), places = aim, np.array(points, dtype=float)

    def value(term: Any, members: Any, at: Any) -> Any:
        values = dict(zip(data.parameters, members.T[:, :, None], strict=True))
        values.update(zip(data.coordinates, at.T, strict=True))
        return np.broadcast_to(float_value(term, values), (len(members), len(at)))

    def fit(members: Any, wanted: Any) -> Any:
        # The scores must stay clear of 0, where floats cannot tell the label.
        clear = value(inequality.score, members, places) * wanted >= wanted**2 / 100
        is_allowed = value(allowed, members, places[:1])[:, 0] & (abs(members) < _MAX_ENTRY).all(axis=1)
        return clear.all(axis=1) & is_allowed

    random, count = np.random.default_rng(0), len(data.parameters)
    found: list[tuple[Fraction, ...]] = []
    for _ in range(_RESTARTS):
        start = random.normal(size=(len(targets), count)) * (abs(places).max() or 1)
        members = _newton(lambda rows: value(inequality.score, rows, places[basis]), targets[:, basis], start)
        # A parameter that enters by its square, as a radius does, is found only up to its sign.
        for signs in 1 - 2 * np.eye(count + 1, count, -1):
            fits = fit(members * signs, targets)
            good, wanted = members[fits] * signs, targets[fits]
            members, targets = members[~fits], targets[~fits]
            for digits in _DIGITS:
                fits, scale = fit(good.round(digits), wanted), 10**digits
                rows = (good[fits] * scale).round().tolist()
                found += [tuple(Fraction(int(x), scale) for x in row) for row in rows]
                good, wanted = good[~fits], wanted[~fits]
    return found
