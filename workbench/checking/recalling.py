"""The bundled theorems that every claim may use. A run that has proved one hands it to its later jobs."""

from __future__ import annotations

import pickle
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from pathlib import Path

from ..language.model.claims import Claim
from ..runtime.store import THEOREMS
from .outcome import Outcome

CLASSES, PRODUCTS, BINOMIALS, INEQUALITIES = "standard_facts", "products", "binomials", "inequalities"
MEANS = "means"
CHAPTERS = CLASSES, PRODUCTS, BINOMIALS, INEQUALITIES, MEANS

# By name. They stay pickled, since most jobs need none. They come without evidence, so not for a certificate.
_at_hand = ContextVar[Mapping[str, bytes]]("at hand")


def is_standard(claim: Claim) -> bool:
    """Such a claim is checked with no standard theorem at hand, lest it be its own reason."""
    path = Path(claim.place.file)
    return path.stem in CHAPTERS and path.resolve().parent == THEOREMS


def recalling(outcomes: Mapping[str, bytes], check: Callable[..., Outcome], *arguments: object) -> Outcome:
    _at_hand.set(outcomes)
    return check(*arguments)


def recalled(claim: Claim) -> Outcome | None:
    """The outcome that came with this job, if it proves this very statement outright."""
    if (data := _at_hand.get({}).get(claim.name)) is None:
        return None
    outcome: Outcome = pickle.loads(data)
    proved = outcome.proved
    return outcome if proved and proved.statement == claim.statement and not proved.theorem.cites else None
