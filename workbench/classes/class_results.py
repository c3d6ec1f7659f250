"""What `shatter`, `vcdim` and `growth` give: plain text and numbers. A labeling is a string of 0 and 1."""

from __future__ import annotations

from dataclasses import dataclass, field

from ..datafiles.file_read import FileRead
from ..results import Displayed


@dataclass(frozen=True)
class ShatterResult(Displayed):
    """`shattered` and `count` are None when open. The lists are cut short when they are very long."""

    family: str
    points: tuple[str, ...]
    shattered: bool | None = None
    count: int | None = None
    missing: tuple[str, ...] = ()
    witnesses: dict[str, dict[str, str]] = field(default_factory=dict)
    obstacles: dict[str, str] = field(default_factory=dict)  # why each of the first missing labelings is
    reason: str | None = None
    rests_on: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    read: tuple[FileRead, ...] = field(default=(), compare=False)

    @property
    def settled(self) -> bool:
        return self.shattered is not None


@dataclass(frozen=True)
class DimensionResult(Displayed):
    """A bound is None when it is open, and `math.inf` when the dimension is infinite."""

    family: str
    lower: int | float | None = None
    upper: int | float | None = None
    shattered_set: tuple[tuple[str, ...], ...] | None = None  # the coordinates of each point
    point_names: tuple[str, ...] = ()  # the same points, as they are shown
    lower_reason: str | None = None
    upper_reason: str | None = None
    rests_on: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    read: tuple[FileRead, ...] = field(default=(), compare=False)

    @property
    def settled(self) -> bool:
        return self.lower is not None and self.lower == self.upper


@dataclass(frozen=True)
class GrowthRow:
    """The most labelings on `n` points lie from `lower` to `upper`."""

    n: int
    lower: int
    upper: int
    sauer: int | None  # None when the VC dimension has no proved upper bound
    lower_reason: str | None
    upper_reason: str


@dataclass(frozen=True)
class GrowthResult(Displayed):
    family: str
    rows: tuple[GrowthRow, ...] = ()
    rests_on: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    read: tuple[FileRead, ...] = field(default=(), compare=False)

    @property
    def settled(self) -> bool:
        return bool(self.rows) and all(row.lower == row.upper for row in self.rows)


ClassResult = ShatterResult | DimensionResult | GrowthResult
