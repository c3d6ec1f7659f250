"""The comments that make a sheet: its rules at the top, and at the end a copy of it as it was set."""

from __future__ import annotations

import re
import zlib
from base64 import b64decode, b64encode
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from math import isfinite
from textwrap import wrap

from ..faults import InputError
from .marks import Scheme

_VERSION = "1"
_HEADER = re.compile(
    r"# exercises:(?P<exercises>.*)\n# allowed theorems:(?P<allowed>.*)\n"
    r"# large steps: *(?P<large>yes|no) *$(?P<more>(?:\n#.*)*)",
    re.MULTILINE,
)
_COPY = "# `workbench check` takes the exercises, as they were set, from the lines below. Leave them in."
_COPY_LINE = "#: "
_MOST_BYTES = 1_000_000
_MOST_POINTS = 10_000


@dataclass(frozen=True)
class Rules:
    exercises: tuple[str, ...]
    allowed: tuple[str, ...]
    large_steps: bool
    points: Mapping[str, float] = field(default_factory=dict)
    gap_credit: bool = False
    follow_through: bool = False

    @property
    def header(self) -> str:
        lines = [
            f"# workbench sheet {_VERSION}",
            f"# exercises: {', '.join(self.exercises)}",
            f"# allowed theorems: {', '.join(self.allowed)}".rstrip(),
            f"# large steps: {'yes' if self.large_steps else 'no'}",
        ]
        if self.points:
            lines.append(
                f"# points: {', '.join(f'{name} = {worth:g}' for name, worth in self.points.items())}"
            )
        lines += ["# gap credit: yes"] * self.gap_credit + ["# follow-through: yes"] * self.follow_through
        return "\n".join(lines)

    def under(self, scheme: Scheme) -> Rules:
        if not isinstance(scheme.points, Mapping):
            raise InputError("`points` maps the names of exercises to numbers")
        for name, worth in scheme.points.items():
            if name not in self.exercises:
                raise InputError(
                    f"{name} has points, but is no exercise; those are {', '.join(self.exercises)}"
                )
            is_number = isinstance(worth, int | float) and not isinstance(worth, bool) and isfinite(worth)
            if not (is_number and 0 <= worth <= _MOST_POINTS):
                raise InputError(
                    f"the points of {name} must be a number from 0 to {_MOST_POINTS}, not {worth!r}"
                )
        points = {name: int(n) if n == int(n) else n for name, n in {**self.points, **scheme.points}.items()}
        return replace(
            self,
            points=points,
            gap_credit=self.gap_credit if scheme.gap_credit is None else scheme.gap_credit,
            follow_through=self.follow_through if scheme.follow_through is None else scheme.follow_through,
        )


def read_rules(text: str, file: str) -> Rules:
    first, _, rest = "\n".join(text.splitlines()).partition("\n")
    version = re.fullmatch(r"# workbench sheet (\S+)", first.strip())
    if version is None:
        raise InputError(f"{file} is not a sheet; make one with `workbench exercise`")
    if version[1] != _VERSION:
        raise InputError(
            f"{file} is a sheet of version {version[1]}; this workbench reads version {_VERSION}"
        )
    header = _HEADER.match(rest)
    if header is None or not _names(header["exercises"]):
        raise InputError(
            f"lines 2 to 4 of {file} must be `# exercises: NAMES`, `# allowed theorems: NAMES` "
            "and `# large steps: yes` or `no`"
        )
    found = re.findall(r"^# *(points|gap credit|follow-through) *:(.*)", header["more"], re.MULTILINE | re.I)
    more = {key.lower(): value.strip() for key, value in found}
    for key in more.keys() - {"points"}:
        if more[key].lower() not in ("yes", "no"):
            raise InputError(f"`# {key}:` in {file} takes `yes` or `no`")
    choices = (more.get(key, "").lower() == "yes" for key in ("gap credit", "follow-through"))
    rules = Rules(_names(header["exercises"]), _names(header["allowed"]), header["large"] == "yes")
    return rules.under(Scheme(read_points(more.get("points", "")), *choices))


def _names(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(text.replace(",", " ").split()))


def read_points(text: str) -> dict[str, float]:
    points = {}
    for part in filter(str.strip, text.split(",")):
        if (match := re.fullmatch(r"\s*([\w']+)\s*=\s*([0-9]+(?:\.[0-9]*)?|\.[0-9]+)\s*", part)) is None:
            raise InputError(f"points are written as `decay = 2, tail = 1.5`, not as `{text.strip()}`")
        if match[1] in points:
            raise InputError(f"the points of {match[1]} are given twice")
        points[match[1]] = float(match[2])
    return points


def copy_of(sheet: str) -> str:
    """The lines that end a sheet. They are packed, so that an edit of the exercises leaves them alone."""
    packed = b64encode(zlib.compress(below_the_rules(sheet).encode(), 9)).decode()
    return "\n".join(["", _COPY, *(_COPY_LINE + line for line in wrap(packed, 96)), ""])


def copy_in(text: str) -> str | None:
    """What stood below the rules when the sheet was set. None if there is no copy, or it is damaged."""
    lines = re.search(rf"(?:^\s*{_COPY_LINE}.*\n?)+", "\n".join(text.splitlines()), re.MULTILINE)
    try:
        unpacker = zlib.decompressobj()
        copy = unpacker.decompress(b64decode(lines[0] if lines else ""), _MOST_BYTES).decode()
    except (ValueError, zlib.error):
        return None
    return copy if unpacker.eof else None


def below_the_rules(sheet: str) -> str:
    """Without any line that is only a comment."""
    lines = (line.rstrip() for line in sheet.splitlines() if not line.lstrip().startswith("#"))
    return "\n".join(lines).strip() + "\n"
