"""The arguments of `simulate`, read and checked."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable
from fractions import Fraction
from itertools import islice, pairwise
from numbers import Integral, Real
from pathlib import Path

from ..datafiles.file_read import FileRead
from ..datafiles.point_files import read_atom_file
from ..faults import InputError
from ..kernel.build import rational
from ..kernel.oracles.classes import Point
from ..language.elaboration.standalone import read_number, read_points
from ..language.model.class_terms import number_text, point_text
from .line import LineClass, Stretch

Number = str | float | Fraction
MAX_ATOMS = 2000
_MAX_SIZES = 200
_MAX_M = 10**9


def fraction(value: object, name: str) -> Fraction:
    """A float counts as the decimal that it prints as."""
    if isinstance(value, Fraction):
        found: Fraction | None = value
    elif isinstance(value, str | Real) and not isinstance(value, bool):
        found = rational(read_number(str(value)))
    else:
        found = None
    if found is None or found.denominator > 10**100:
        raise InputError(f"{name} is a rational number such as 0.05 or 1/16, with at most 100 decimals")
    return found


def whole(value: object, name: str, least: int, most: int) -> int:
    if isinstance(value, str) and re.fullmatch("[0-9]{1,20}", value.strip()):
        value = int(value)
    if isinstance(value, bool) or not isinstance(value, Integral) or not least <= int(value) <= most:
        raise InputError(f"{name} is a whole number from {least} to {most:,}")
    return int(value)


def sample_sizes(value: object) -> list[int]:
    """One size, several, or text such as "10, 20" and "1..30"."""
    if isinstance(value, str):
        sizes: list[int] = []
        for part in value.split(","):
            if re.fullmatch("0[0-9]+", part):
                raise InputError("commas separate the values of m: write 1000, not 1,000")
            ends = [whole(end, "m", 1, _MAX_M) for end in part.split("..", 1)]
            if ends[0] > ends[-1]:
                raise InputError("a range of sizes rises, as in 1..30")
            sizes += range(ends[0], ends[-1] + 1)[: _MAX_SIZES + 1]
    else:
        listed = islice(value, _MAX_SIZES + 1) if isinstance(value, Iterable) else [value]
        sizes = [whole(size, "m", 1, _MAX_M) for size in listed]
    if not 1 <= len(sizes) <= _MAX_SIZES:
        raise InputError(f"m takes from 1 to {_MAX_SIZES} sample sizes")
    return sorted(set(sizes))


def atoms(
    distribution: object, dimension: int, contains: Callable[[Point], bool]
) -> tuple[dict[Point, Fraction] | None, tuple[FileRead, ...]]:
    """The weight of each point, or None for the uniform distribution; and the file, if one was read."""
    if not isinstance(distribution, str | os.PathLike):
        raise InputError(f"the distribution is a string or a path, not a {type(distribution).__name__}")
    text = os.fspath(distribution).strip()
    if isinstance(distribution, os.PathLike) or text.lower().endswith((".csv", ".tsv", ".txt")):
        rows, read = read_atom_file(Path(text), dimension, contains)
        return _weights(rows, dimension), (read,)
    if text == "uniform":
        return None, ()
    if spaced := re.fullmatch(r"atoms\((.*)\)", text):
        count = whole(spaced[1], "the number of atoms", 1, MAX_ATOMS)
        rows = tuple((Fraction(index, count + 1),) for index in range(1, count + 1))
    elif not text or text[0].isalpha() or ":" in text:
        raise InputError('a distribution is uniform, atoms(N), a CSV file or "(point, weight), ..."')
    else:
        rows = read_points(text)
    return _weights(rows, dimension), ()


def _weights(rows: tuple[Point, ...], dimension: int) -> dict[Point, Fraction]:
    """Repeated points add up."""
    if {len(row) for row in rows} not in ({dimension}, {dimension + 1}):
        raise InputError(f"each atom has {dimension} coordinate(s) and then a weight, or none has a weight")
    weights: dict[Point, Fraction] = {}
    for row in rows:
        point, (weight,) = row[:dimension], row[dimension:] or (Fraction(1, len(rows)),)
        if weight < 0:
            raise InputError(f"the atom {point_text(point)} has the negative weight {number_text(weight)}")
        if weight:
            weights[point] = weights.get(point, 0) + weight
        if len(weights) > MAX_ATOMS:
            break
    if not 1 <= len(weights) <= MAX_ATOMS:
        raise InputError(f"a distribution has from 1 to {MAX_ATOMS:,} atoms of positive weight")
    return weights


def stretches(family: LineClass, target: Number | None) -> list[Stretch]:
    """The region that the target labels 1."""
    if family.is_threshold:
        found = [(Fraction(1, 2) if target is None else fraction(target, "the threshold"), Fraction(1))]
    elif target is None and family.pieces is not None:
        steps = 4 * family.pieces
        found = [(Fraction(i + 1, steps), Fraction(i + 3, steps)) for i in range(0, steps, 4)]
    elif target is None:
        found = [(Fraction(0), Fraction(1))]
    elif target == "empty":
        if not family.has_empty:
            raise InputError('the target must be in the class; a point without mass will do, as in "0, 0"')
        found = []
    else:
        points = read_points(str(target).replace("[", "(").replace("]", ")"))
        ends = [end for point in points for end in point]
        if len(ends) % 2 or {len(point) for point in points} not in ({1}, {2}):
            raise InputError('the target lists the ends of its intervals, as in "[0.2, 0.6]", or is "empty"')
        found = sorted(zip(ends[::2], ends[1::2], strict=True))
    if not all(0 <= low <= high <= 1 for low, high in found):
        raise InputError("the target lies in [0, 1], and each interval has its lower end first")
    if any(first[1] >= second[0] for first, second in pairwise(found)):
        raise InputError("the intervals of the target overlap; join those that do")
    if family.pieces is not None and len(found) > family.pieces:
        raise InputError(f"the target has {len(found)} intervals, but the class allows {family.pieces}")
    return found


def member(names: tuple[str, ...], target: Number | None) -> int:
    """The index of a hypothesis, given by its name or its number."""
    text = "1" if target is None else str(target).strip()
    if target is not None and text in names:
        return names.index(text)
    # A file's repeated rows are dropped, so a row's number is not its index.
    numbered = names[0] == "row 1"
    if numbered and f"row {text}" in names:
        return names.index(f"row {text}")
    if not numbered and re.fullmatch("[0-9]{1,9}", text) and 1 <= int(text) <= len(names):
        return int(text) - 1
    raise InputError(f"the class has no hypothesis {text!r}; name one, such as {names[-1]!r}")
