"""A member of a class, in floats, to be drawn."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import reduce
from typing import Any

import numpy as np
from contourpy import FillType, contour_generator

from ...faults import InputError
from ...kernel.build import conj
from ...kernel.oracles.classes import FormulaClass, Point
from ...kernel.oracles.witnesses import labeler
from ...kernel.sorts import REAL
from ...kernel.terms import Op, Term, Var
from ...language.elaboration.standalone import read_number
from ...language.operators import ORDERS
from ...search.approximation import float_value, has_float_value

_TIE, _FAR = 1e-12, 1e9
_ROUNDS, _TRIES = 24, 80
_MAX_CROSSINGS = 60
_RADII = np.linspace(0.012, 0.15, 10)  # as shares of the panel's width


def score(formula: Term, values: Mapping[Var, Any]) -> Any:
    """Positive just where the formula holds, and continuous where it can be, so that outlines are smooth."""
    match formula:
        case Op("and", parts):
            return reduce(np.minimum, (score(part, values) for part in parts), _FAR)
        case Op("or", parts):
            return reduce(np.maximum, (score(part, values) for part in parts), -_FAR)
        case Op("not", (part,)):
            return -score(part, values)
        case Op(name, (left, right)) if name in ORDERS and left.type == REAL:
            gap = float_value(left - right if name in ("gt", "ge") else right - left, values)
            if np.ndim(gap):
                return np.nan_to_num(gap + (_TIE if name in ("le", "ge") else -_TIE), nan=-_FAR)
    return np.where(float_value(formula, values), _FAR, -_FAR)


def witness_value(text: str) -> float:
    """nan for a value that is not written as a number, such as the root of a polynomial."""
    try:
        term = read_number(text)
    except InputError:
        return np.nan
    return np.nan if term.free or not has_float_value(term) else float(float_value(term, {}))


def member_to_draw(
    data: FormulaClass, points: tuple[Point, ...], labeling: str, witness: Mapping[str, str], width: float
) -> dict[Var, float] | None:
    """A member that gives the labeling. A witness often runs through the points, so it is moved clear."""
    if not has_float_value(data.formula):
        return None
    start = np.array([witness_value(witness.get(name.name, "")) for name in data.parameters])
    if not np.isfinite(start).all():
        return None
    labels = [label == "1" for label in labeling]
    rate = _room(data, np.array(points, dtype=float), np.array(labels), width)
    moved = _moved_clear(rate, start)
    for digits in (2, 3, 5):
        member = {name: Fraction(f"{x:.{digits}g}") for name, x in zip(data.parameters, moved, strict=True)}
        rounded = np.array([[float(value) for value in member.values()], moved])
        near, best = rate(rounded)
        if near >= 0.9 * best and labeler(data, points)(tuple(member.values())) == int(labeling[::-1], 2):
            return {name: float(value) for name, value in member.items()}
    return dict(zip(data.parameters, start, strict=True))


def _room(data: FormulaClass, points: Any, labels: Any, width: float) -> Callable[[Any], Any]:
    """A function that rates each row of parameters by the room round the points; -1 if it mislabels one."""
    angles = np.arange(12) * np.pi / 6
    ways = np.array([[-1.0], [1.0]]) if data.dimension == 1 else np.c_[np.cos(angles), np.sin(angles)]
    # The axes are: point, radius, direction, coordinate.
    rings = points[:, None, None] + width * np.r_[0, _RADII][:, None, None] * ways

    def rate(members: Any) -> Any:
        values = dict(zip(data.parameters, members.T[:, :, None, None, None], strict=True))
        allowed = np.broadcast_to(float_value(conj(*data.conditions), values), (len(members), 1, 1, 1))
        values |= dict(zip(data.coordinates, np.moveaxis(rings, -1, 0), strict=True))
        given = np.broadcast_to(float_value(data.body, values), (len(members), *rings.shape[:3]))
        clear = np.logical_and.accumulate(given == labels[:, None, None], axis=2)
        room = np.sqrt(clear.mean(axis=(2, 3))).mean(axis=1) + clear.all(axis=3).mean(axis=2).min(axis=1)
        return np.where(allowed.ravel() & clear[:, :, 0, 0].all(axis=1), room, -1)

    return rate


def _moved_clear(rate: Callable[[Any], Any], best: Any) -> Any:
    random = np.random.default_rng(0)
    for _ in range(_ROUNDS if len(best) else 0):
        shape = (_TRIES, len(best))
        sizes = (np.abs(best) + np.abs(best).mean() + 0.1) * 10 ** random.uniform(-2.5, 0, (_TRIES, 1))
        steps = random.normal(size=shape) * sizes * (random.random(shape) < random.random((_TRIES, 1)) + 0.2)
        members = np.vstack([best, best + steps])
        best = members[rate(members).argmax()]
    return best


def stretches(data: FormulaClass, member: Mapping[Var, float], low: float, span: float) -> Any | None:
    """The ends of each stretch of the line with label 1, as shares of the span. None if they are too many."""
    shares = np.linspace(0, 1, 4001)
    values = {**member, data.coordinates[0]: low + span * shares}
    inside = np.broadcast_to(score(conj(data.body, *data.domain), values) > 0, shares.shape)
    changes = np.flatnonzero(np.diff(np.r_[False, inside, False]))
    return None if len(changes) > _MAX_CROSSINGS else shares[changes.reshape(-1, 2) - (0, 1)]


def outlines(data: FormulaClass, member: Mapping[Var, float], low: Any, span: float) -> list[Any] | None:
    """The rings round the part of the plane with label 1, as shares of the span. None if too many."""
    shares = np.linspace(0, 1, 121)
    grid = np.meshgrid(*(start + span * shares for start in low))
    values = {**member, **dict(zip(data.coordinates, grid, strict=True))}
    heights = np.broadcast_to(score(conj(data.body, *data.domain), values), grid[0].shape)
    contours = contour_generator(shares, shares, heights, fill_type=FillType.OuterOffset)
    regions: Any = contours.filled(0, np.inf)
    rings = [ring for corners, ends in zip(*regions, strict=True) for ring in np.split(corners, ends[1:-1])]
    return None if len(rings) > _MAX_CROSSINGS else list(map(_corners, rings))


def _corners(ring: Any) -> Any:
    """The outline without the vertices at which it has hardly turned."""
    angles = np.unwrap(np.arctan2(*np.diff(ring, axis=0).T))
    return ring[np.r_[True, np.diff(np.round(angles / 0.1)) != 0, True]]
