"""From a class, a distribution and a target to the task that they make."""

from __future__ import annotations

import re
from fractions import Fraction

import numpy as np

from ..datafiles.file_read import FileRead
from ..datafiles.table_files import source_of
from ..faults import InputError
from ..kernel.oracles.classes import Family, Point, TableClass, class_data
from ..language.elaboration.standalone import read_class
from ..language.model.class_terms import point_text
from . import options as reading
from .finite import cube_task, table_task
from .line import LineClass, line_task
from .tasks import Question, Task

_MAX_CELLS = 2**24
# The task, its distribution in words, and the files that were read.
Choice = tuple[Task, str, tuple[FileRead, ...]]


def _line_class(label: str, without_empty: bool) -> LineClass | None:
    if without_empty and label != "intervals":
        raise InputError("only `intervals` can be simulated without the empty interval")
    if label in ("thresholds", "intervals"):
        return LineClass(1, label == "thresholds", not without_empty)
    union = re.fullmatch(r"interval_unions(?:\((\d+)\))?", label)
    return LineClass(int(union[1]) if union[1] else None) if union else None


def _describe(weights: dict[Point, Fraction]) -> str:
    if len(weights) == 1:
        return "one atom"
    scaled = "" if sum(weights.values()) == 1 else ", their weights scaled to sum to 1"
    return f"{len(weights)} {'equal ' if len(set(weights.values())) == 1 else ''}atoms{scaled}"


def _in_unit_interval(point: Point) -> bool:
    return 0 <= point[0] <= 1


def _on_line(family: LineClass, question: Question) -> Choice:
    if question.noise:
        raise InputError("the tightest fit needs labels without noise; noise is for finite classes")
    weights, read = reading.atoms(question.distribution, 1, _in_unit_interval)
    for point in weights or ():
        if not _in_unit_interval(point):
            raise InputError(f"the atom {point_text(point)} is outside [0, 1]")
    masses = None if weights is None else {x: weight for (x,), weight in weights.items()}
    task = line_task(family, reading.stretches(family, question.target), masses, question)
    return task, _describe(weights) if weights else "uniform on [0, 1]", read


def _finite(data: Family, question: Question) -> Choice:
    weights, read = reading.atoms(question.distribution, data.dimension, data.contains)
    if isinstance(data, TableClass):
        names = data.member_names or tuple(f"row {index + 1}" for index in range(data.size))
        weights = weights or dict.fromkeys(data.points, Fraction(1, len(data.points)))
        if len(weights) * data.size > _MAX_CELLS:
            raise InputError(f"the hypotheses times the atoms may number at most {_MAX_CELLS:,}")
        for point in weights:
            if not data.contains(point):
                raise InputError(f"the atom {point_text(point)} is outside the domain of {data.label}")
        packed = (data.column_at[point].to_bytes(data.size // 8 + 1, "little") for point in weights)
        bits = [
            np.unpackbits(np.frombuffer(row, np.uint8), count=data.size, bitorder="little") for row in packed
        ]
        labels = np.array(bits, dtype=np.bool_)
    else:
        names = tuple(f"x{index + 1}" for index in range(data.dimension))
        labels = np.array([[x >= 0 for x in point] for point in weights or ()])
    target = reading.member(names, question.target)
    if weights is None:
        if question.noise:
            raise InputError("with label noise, give the distribution as atoms")
        task = cube_task(len(names), target, names[target], question.eps, question.delta)
        return task, f"uniform on [-1, 1]^{len(names)}", ()
    task = table_task(labels, target, names[target], list(weights.values()), question)
    return task, _describe(weights), source_of(data) + read


def choose_task(question: Question) -> Choice:
    # With no number, this is the lecture's class of all finite unions, which claims cannot name.
    data = None if question.family == "interval_unions" else class_data(read_class(question.family))
    if family := _line_class(data.label if data else question.family, question.without_empty):
        return _on_line(family, question)
    if data and (isinstance(data, TableClass) or re.fullmatch(r"coordinates\(\d+\)", data.label)):
        return _finite(data, question)
    raise InputError(
        "there is no ERM for this class; there is for thresholds, intervals, interval_unions, "
        'interval_unions(k), coordinates(d), parities(d), conjunctions(d) and table("file.csv")'
    )
