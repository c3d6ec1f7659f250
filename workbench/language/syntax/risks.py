"""The books' names for risks and for the hypotheses of the learning setting."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ...faults import InputError
from .names import RISK
from .tokens import Token, stretch

_TRUE_RISK = re.compile(r"[RL]_(?:[DPp]|true)|E_out")
_TRAINING_ERROR = re.compile(r"[RL]_(?:S|emp)|[RL]hat_[Sm]|Lhat|E_in")
_OTHER_RISK = re.compile(r"[RL]hat_.+|[RL]_(?:[mnN]|S.+)")


def with_standard_names(tokens: Sequence[Token]) -> list[Token]:
    named: list[Token] = []
    for token in tokens:
        if token.means("*") and [before.text for before in named[-2:]] == ["h", "^"]:
            named[-2:] = [named[-2]._replace(text="best", place=stretch(named[-2].place, token.place))]
        else:
            named.append(token._replace(text="erm") if token.means("h_ERM", "h_erm") else token)
    return named


def names_risk(name: str) -> bool:
    return any(pattern.fullmatch(name) for pattern in (_TRUE_RISK, _TRAINING_ERROR))


def risk_named(token: Token) -> str | None:
    """The function that the books call so. A claim's own meaning for the name comes first."""
    if _TRUE_RISK.fullmatch(token.text):
        return RISK
    if _TRAINING_ERROR.fullmatch(token.text):
        return "Rhat"
    if token.text in ("R_m", "L_m"):
        raise InputError("this has two readings, the true risk `R(…)` and `Rhat(…)`; write one", token.place)
    if _OTHER_RISK.fullmatch(token.text):
        raise InputError(
            "this subscript names another sample or sample size; the sample is `S`, with `m` examples",
            token.place,
        )
    return None
