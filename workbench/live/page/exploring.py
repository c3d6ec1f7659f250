"""The requests of the screens Shattering and Derivation."""

from __future__ import annotations

import re
from fractions import Fraction
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from starlette.routing import Route

from ...derivation.api import derive
from ...derivation.targets import TARGETS
from ...faults import InputError
from ...runtime.pool import run_limited
from .folder import Folder
from .jobs import streamed, without_files
from .requests import Fields, working

if TYPE_CHECKING:
    from .derivation import Asked, Bound

_COORDINATE = re.compile(r"-?([0-9]{1,9}(\.[0-9]{0,9}|/[1-9][0-9]{0,8})?|\.[0-9]{1,9})")


def routes(folder: Folder, timeout: float) -> list[Route]:
    @lru_cache(maxsize=32)
    def derived(target: str, unknown: str, assume: str) -> Bound:
        from .derivation import prepared, validate

        asked = _asked(target, unknown, assume)
        # `derive` reads these same texts, so it opens no file if this does not.
        run_limited(without_files, (validate, asked), timeout)
        if asked.stated is not None:
            _require_theorem(target, timeout)
        steps = derive(target, asked.unknown, assume, timeout=timeout)
        found: Bound = run_limited(without_files, (prepared, asked, steps), timeout)
        return found

    def bound(fields: Fields) -> Bound:
        return derived(*(fields(key, str, "").strip() for key in ("target", "unknown", "assume")))

    def size(fields: Fields) -> tuple[Any, ...]:
        from .derivation import sized

        return sized, bound(fields), _values(fields), fields("along", str, ""), _ends(fields)

    return [
        streamed("labelings", timeout, _labelings),
        working("bounds", folder, lambda _: {name: target.text for name, target in TARGETS.items()}),
        working("steps", folder, lambda fields: bound(fields).shown),
        streamed("size", timeout, size),
    ]


def _labelings(fields: Fields) -> tuple[Any, ...]:
    from .shattering import explore

    points, reach = fields("points", list), fields("reach", int)
    if not 0 < reach < 10**11 or not all(isinstance(point, list) for point in points):
        raise InputError("a board has a positive reach, and each of its points is a list of coordinates")
    return explore, fields("class", str), tuple(tuple(map(_coordinate, point)) for point in points), reach


def _coordinate(text: object) -> Fraction:
    if not isinstance(text, str) or not _COORDINATE.fullmatch(text):
        raise InputError(f"a coordinate is a number such as -2, 0.25 or 1/3, which {text!r:.40} is not")
    return Fraction(text)


def _asked(target: str, unknown: str, assume: str) -> Asked:
    from ...derivation.basis import Chapter
    from .derivation import Asked

    if not target:
        raise InputError("choose a bound or type one, such as 2*exp(-2*m*eps^2) <= delta")
    stated = Chapter().stated(target).target if target in TARGETS and TARGETS[target].theorem else None
    return Asked(target, unknown or None, assume, stated)


def _require_theorem(target: str, timeout: float) -> None:
    """Without it, a sample size would guarantee nothing."""
    from ...derivation.basis import Chapter, NoBasis

    try:
        Chapter().proved(target, timeout)
    except NoBasis as fault:
        raise InputError(f"nothing was derived: {fault}") from None


def _values(fields: Fields) -> str:
    values = fields("values", dict)
    for name, text in values.items():
        if not isinstance(text, str) or not text.strip():
            raise InputError(f"{name} needs a value")
        if re.search("[=#\n]", text) or re.fullmatch(r"[\d\s.]*,[\d\s.,]*", text):
            raise InputError(f"the value of {name} must be one number, such as 0.05, 1/3 or 2^64")
    return ", ".join(f"{name}={text}" for name, text in values.items())


def _ends(fields: Fields) -> tuple[float, float] | None:
    match fields("ends", list, []):
        case [int() | float() as low, int() | float() as high]:
            return low, high
    return None
