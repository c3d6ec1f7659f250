"""Parameters for many labelings at once, by a random walk in floating point. They are only proposals."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from ...kernel.build import conj
from ...kernel.oracles.classes import FormulaClass, Point
from ...kernel.terms import Term
from ...runtime.budget import check_time
from ..approximation import float_value, has_float_value

_BATCH = 4096
_MAX_ROUNDS = 120
_BARREN_ROUNDS = 6
_MAX_LABELINGS = 20_000
_DIGITS = (0, 1, 2, 3, 4, 6, 9, 12)


def _labelings(data: FormulaClass, points: Any, members: Any) -> list[bytes | None]:
    """For each row of parameters its labels, or None if it is not allowed."""
    values: dict[Term, Any] = dict(zip(data.parameters, members.T[:, :, None], strict=True))
    values.update(zip(data.coordinates, points.T, strict=True))
    allowed = float_value(conj(*data.conditions), values) & np.isfinite(members).all(axis=1, keepdims=True)
    labels = np.packbits(np.broadcast_to(float_value(data.body, values), (len(members), len(points))), axis=1)
    keys = np.ascontiguousarray(labels).view(f"V{labels.shape[1]}").ravel().tolist()
    return [key if fits else None for key, fits in zip(keys, allowed.ravel().tolist(), strict=True)]


def _walk(data: FormulaClass, points: Any) -> dict[bytes | None, Any]:
    """Each step starts where a labeling was found, so small cells are found from their neighbours."""
    random, shape = np.random.default_rng(0), (_BATCH, len(data.parameters))
    reach = np.abs(points).max() or 1.0
    members = random.normal(size=shape) * random.choice([1, reach], size=shape)
    members = np.where(random.random(shape) < 0.5, members.round(), members)
    found: dict[bytes | None, Any] = {}
    barren = 0
    for _ in range(_MAX_ROUNDS):
        check_time()
        before = len(found)
        found.update(zip(_labelings(data, points, members), members.tolist(), strict=True))
        found.pop(None, None)
        barren = barren + 1 if len(found) == before else 0
        if not 0 < len(found) < min(2 ** len(points), _MAX_LABELINGS) or barren == _BARREN_ROUNDS:
            break
        known = np.array(list(found.values()))
        start, other = known[random.integers(len(known), size=(2, _BATCH))]
        noise = random.normal(size=shape) * (random.random(shape) < 0.7) * np.minimum(abs(start) + 1, reach)
        direction = np.where(random.random((_BATCH, 1)) < 0.5, other - start, noise)
        lengths = random.normal(size=(_BATCH, 1)) * 10 ** random.uniform(-3, 0.5, (_BATCH, 1))
        members = start + direction * lengths
    return found


def sampled_members(data: FormulaClass, points: Sequence[Point]) -> Iterator[tuple[Fraction, ...]]:
    """Parameters that seem to give distinct labelings, with as few digits as will do."""
    if not has_float_value(conj(data.body, *data.conditions)):
        return
    rounded: dict[bytes | None, tuple[int, list[float]]] = {}
    try:
        with np.errstate(all="ignore"):
            places = np.array(points, dtype=float)
            found = np.array(list(_walk(data, places).values()))
            for digits in reversed(_DIGITS) if found.size else ():
                members = found.round(digits)
                pairs = ((digits, member) for member in members.tolist())
                rounded.update(zip(_labelings(data, places, members), pairs, strict=True))
    except OverflowError:
        return
    rounded.pop(None, None)
    for digits, member in rounded.values():
        yield tuple(round(Fraction(value), digits) for value in member)
