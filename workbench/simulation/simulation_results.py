"""What `simulate` and `no_free_lunch` give."""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction

from ..datafiles.file_read import FileRead
from ..results import Displayed


@dataclass(frozen=True)
class Evidence:
    """Failures among the trials, with a 95% Clopper–Pearson interval for their probability."""

    failures: int
    trials: int
    low: float
    high: float


@dataclass(frozen=True)
class Row:
    m: int
    probability: float | None  # the exact value, rounded; None if there are only trials
    fraction: Fraction | None  # the same unrounded, unless it is very long
    evidence: Evidence | None
    bound: float | None


@dataclass(frozen=True)
class Simulation(Displayed):
    family: str
    distribution: str
    target: str
    rule: str
    eps: Fraction
    delta: Fraction
    noise: Fraction
    seed: int
    exact: bool
    rows: tuple[Row, ...]
    bound: str | None
    m0: int | None
    # From here on the failure probability stays at most delta. Unless `exact`, among the sizes tried.
    least_m: int | None
    notes: tuple[str, ...]
    read: tuple[FileRead, ...] = field(default=(), compare=False)


@dataclass(frozen=True)
class HardTask:
    """`labeling` gives the labels of `points`. Both probabilities are those of a risk of at least 1/8."""

    m: int
    points: tuple[int, ...]
    labeling: tuple[int, ...]
    probability: Fraction
    average: Fraction  # over all labelings
