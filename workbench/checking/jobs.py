"""What a worker does with a claim. The searches are loaded there, and not by the process that asks."""

from __future__ import annotations

from collections.abc import Mapping

from ..language.model.claims import Claim
from .outcome import Outcome, Progress


def check(claim: Claim, earlier: Mapping[str, Outcome], progress: Progress) -> Outcome:
    from .claim import check_claim

    return check_claim(claim, earlier, progress)


def check_afresh(claim: Claim, earlier: Mapping[str, Outcome], progress: Progress) -> Outcome:
    from .step_checker import forget_steps

    forget_steps()
    return check(claim, earlier, progress)


def check_steps_first(claim: Claim, earlier: Mapping[str, Outcome], progress: Progress) -> Outcome:
    from .claim import check_claim

    return check_claim(claim, earlier, progress, steps_first=True)


def prepare_hints() -> None:
    from .standard import bundled_statements

    bundled_statements()
