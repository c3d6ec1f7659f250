"""A lower bound from random members: find points that they shatter in floating point, then check exactly."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from ...kernel.build import conj
from ...kernel.oracles.classes import FormulaClass, class_term
from ...kernel.terms import Term, Var
from ...runtime.budget import check_time
from ..approximation import float_value, has_float_value
from .candidates import scales_of
from .choices import choices_of
from .findings import Bound, Bounds, Sample, witnessed_bound
from .labeling_methods import bound_if_shattered

_MEMBERS = 12_000
_POINTS = 96
_MAX_POINTS = 9
_MAX_NODES = 400
_RESTARTS = 3
_SWEEPS = 3
_REASON = "Each labeling has parameters that give it, checked exactly."


def _draw(data: FormulaClass, names: Sequence[Var], parts: Sequence[Term], count: int, scale: float) -> Any:
    """Up to `count` distinct rows of values that meet the conditions. Each is a short binary fraction."""
    import numpy as np

    random, rows = np.random.default_rng(count), count * (8 if parts else 1)
    is_point, shape = names == data.coordinates, (rows, len(names))
    sizes = scale * 2.0 ** random.integers(-1, 2 if is_point else 4, (rows, 1))
    if not is_point:  # some parameters, such as slopes, do not grow with the points
        is_unscaled = random.random(shape) < 0.25
        sizes = np.where(is_unscaled, 2.0 ** random.integers(-2, 4, shape), sizes)
    steps = 4 if is_point else 32
    table = np.round(random.normal(size=shape) * steps) / steps * sizes
    for column, name in enumerate(names):
        if values := choices_of(data).get(name):
            table[:, column] = random.choice([float(value) for value in values], rows)
    allowed = np.broadcast_to(float_value(conj(*parts), dict(zip(names, table.T, strict=True))), rows)
    return table[allowed][:count]


def _best_points(labels: Any, size: int, start: Sequence[int]) -> tuple[list[int], Any]:
    """Rows of `labels` with many labelings, found by exchanging one at a time; and each member's labeling."""
    import numpy as np

    def best_addition(chosen: list[int]) -> int:
        codes = _codes(labels, chosen)
        order = np.argsort(codes, kind="stable")
        firsts = np.flatnonzero(np.diff(codes[order], prepend=-1))
        ones = np.add.reduceat(labels.take(order, axis=1), firsts, axis=1, dtype=np.int32)
        zeros = np.diff(firsts, append=len(codes)) - ones
        # A labeling counts for more when many members give it: it is then likelier to split again.
        worth = ones / (ones + 1) + zeros / (zeros + 1) + (ones > 0) + (zeros > 0)
        return int(np.argmax(worth.sum(axis=1)))

    chosen = list(start)
    while len(chosen) < size:
        chosen.append(best_addition(chosen))
    for _ in range(_SWEEPS):
        before = chosen
        for _ in range(size):
            if len(np.unique(codes := _codes(labels, chosen))) == 1 << size:
                return chosen, codes
            check_time()
            chosen = [*chosen[1:], best_addition(chosen[1:])]
        if chosen == before:
            break
    return chosen, _codes(labels, chosen)


def _codes(labels: Any, chosen: Sequence[int]) -> Any:
    """Each member's labeling of the chosen points, as bits."""
    zeros = 0 * labels[0].astype("int16")
    return sum((labels[row].astype("int16") << i for i, row in enumerate(chosen)), zeros)


def _at_scale(data: FormulaClass, scale: float, known: Bounds) -> Iterator[Bound]:
    import numpy as np

    drawn = _draw(data, data.coordinates, data.domain, _POINTS, scale).tolist()
    points = list(filter(data.contains, dict.fromkeys(tuple(map(Fraction, row)) for row in drawn)))
    members = _draw(data, data.parameters, data.conditions, _MEMBERS, scale)
    if not points or not len(members):
        return
    values = dict(zip(data.parameters, members.T, strict=True))
    values |= zip(data.coordinates, np.array(points, dtype=float).T[:, :, None], strict=True)
    labels = np.broadcast_to(float_value(data.body, values), (len(points), len(members)))
    while (size := max(known.next_size, 1)) <= min(_MAX_POINTS, len(points)):
        nearest: tuple[int, list[int]] = 0, []
        for start in range(min(_RESTARTS, len(points))):
            chosen, codes = _best_points(labels, size, [start])
            found, rows = np.unique(codes, return_index=True)
            nearest = max(nearest, (len(found), chosen))
            if len(found) == 1 << size:
                break
        sample = Sample.of(class_term(data), [points[row] for row in nearest[1]])
        parameters = (tuple(map(Fraction, member)) for member in members[rows].tolist())
        witnesses = zip(found.tolist(), parameters, strict=True)
        bound = witnessed_bound(sample, witnesses, _REASON) if len(found) == 1 << size else None
        # Z3 may find the few labelings that chance has missed.
        if bound is None and sample.size == size and nearest[0] >= sample.possible - size // 2:
            bound = bound_if_shattered(sample)
        if bound is None:
            return
        yield bound


def dimension(data: FormulaClass, known: Bounds) -> Iterator[Bound]:
    if data.formula.size <= _MAX_NODES and has_float_value(data.formula):
        for scale in scales_of(data):
            yield from _at_scale(data, float(scale), known)
