"""Subscripts that say what a probability or an expectation is taken over."""

from __future__ import annotations

import re

from ...faults import InputError, Place

_TYPOGRAPHY = re.compile(r"\\(?:math(?:cal|bb|bf|scr|rm)|cal|otimes)(?![A-Za-z])|\\[,;:! ]|[\s{}⊗]")
_OVER_SAMPLE = re.compile(r"S|(?:S(?:\\sim|[~∼]))?(?P<distribution>[DPp𝒟])\^(?P<size>.+)")


def check_over_sample(subscript: str, place: Place) -> str:
    """The distribution that it names, if any. Any subscript but the sample of `m` examples is refused."""
    match = _OVER_SAMPLE.fullmatch(_TYPOGRAPHY.sub("", subscript).replace("ᵐ", "^m"))
    if match is None:
        raise InputError(
            r"probabilities and expectations are over the sample: write `_{S \sim D^m}`, or no subscript",
            place,
        )
    if match["size"] not in (None, "m"):
        raise InputError("this subscript names another sample size; the sample has `m` examples", place)
    return (match["distribution"] or "").replace("𝒟", "D")
