"""Results in the store: the key of all that one depends on, and moving it to where its claim now stands."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import fields, replace
from fractions import Fraction
from functools import lru_cache
from hashlib import sha256
from typing import Any

from ..faults import Place
from ..kernel.sorts import Type
from ..kernel.terms import Term
from ..language.model.claims import Claim
from ..results import ClaimResult, StepState
from ..runtime.store import Store
from .outcome import Outcome

_LINE = re.compile(r"\b([Ll]ine )([0-9]+)\b")


class Digests:
    """Of terms and of records of them. A place counts only by the order of its line among those met."""

    def __init__(self) -> None:
        self.places: list[Place] = []
        self._lines: dict[tuple[str, int], int] = {}

    def of(self, value: Any) -> bytes:
        match value:
            case Term():
                return _term_digest(id(value), value)
            case Place():
                self.places.append(value)
                return self.of(self._lines.setdefault((value.file, value.line), len(self._lines)))
            case None | str() | float() | Type():
                parts = [ascii(value).encode()]
            case int():
                parts = [hex(value).encode()]
            case Fraction():
                parts = [*map(self.of, value.as_integer_ratio())]
            case tuple() | list():
                parts = [*map(self.of, value)]
            case frozenset():
                parts = sorted(map(self.of, value))
            case _:
                parts = [self.of(getattr(value, part.name)) for part in fields(value)]
        return sha256(type(value).__name__.encode() + b"\0" + b"".join(parts)).digest()


@lru_cache(maxsize=1 << 14)
def _term_digest(_id: int, term: Term) -> bytes:
    """The id keeps apart terms that are equal but name their bound variables differently."""
    parts = [getattr(term, name) for name in vars(type(term))["__match_args__"]]
    return Digests().of((type(term).__name__, *parts))


class StoredOutcome:
    """The store's entry for one claim, given the outcomes of those that it uses."""

    def __init__(self, store: Store, claim: Claim, earlier: Mapping[str, Outcome], timeout: float) -> None:
        digests, self._store = Digests(), store
        used = [(name, _as_used(outcome)) for name, outcome in earlier.items()]
        self._key = digests.of((replace(claim, warnings=()), used, float(timeout)))
        if (
            len({place.file for place in digests.places}) > 1
        ):  # then a line's number does not tell which it is
            self._key += digests.of([place.line for place in digests.places])
        self._claim, self._places = claim, digests.places

    def get(self) -> Outcome | None:
        if (found := self._store.get(self._key)) is None:
            return None
        outcome: Outcome = found[0]
        result = _moved(outcome.result, dict(zip(found[1], self._places, strict=True)))
        notes = (*self._claim.warnings, *result.notes)
        return replace(outcome, result=replace(result, file=self._claim.place.file, notes=notes, seconds=0.0))

    def put(self, outcome: Outcome) -> None:
        """Warnings and errors are left out: they quote text and other files that are not in the key."""
        if outcome.result.verdict == "error":
            return
        result = replace(outcome.result, notes=outcome.result.notes[len(self._claim.warnings) :])
        self._store.put(self._key, (replace(outcome, result=result), self._places))


def _as_used(outcome: Outcome) -> object:
    """All that another claim sees of this one."""
    if (proved := outcome.proved) is None:
        return outcome.result.verdict
    return proved.statement, proved.theorem.formula, proved.theorem.cites, proved.theorem.rests_on


def _moved(result: ClaimResult, places: Mapping[Place, Place]) -> ClaimResult:
    lines = {old.line: new.line for old, new in places.items()}

    def move(value: Any, name: str = "") -> Any:
        match value:
            case Place():
                return places[value]
            case int() if name == "line":
                return lines[value]
            case str() if name in ("message", "hint", "notes", "reason"):
                return _LINE.sub(lambda match: f"{match[1]}{lines.get(int(match[2]), match[2])}", value)
            case tuple():
                return tuple(move(item, name) for item in value)
            case ClaimResult() | StepState():
                return replace(value, **{f.name: move(getattr(value, f.name), f.name) for f in fields(value)})
        return value

    moved: ClaimResult = move(result)
    return moved
