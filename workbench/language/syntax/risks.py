"""The books' names for risks and for the hypotheses of the learning setting."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ...faults import InputError, Place
from .names import RISK, accented, is_letter
from .tokens import Token, stretch

_TRUE_RISK = re.compile(r"[RL]_(?:[DPp]|true)|E_out")
_TRAINING_ERROR = re.compile(r"[RL]_(?:S|emp)|[RL]hat_[Sm]|Lhat|E_in")
_OTHER_RISK = re.compile(r"[RL]hat_.+|[RL]_(?:[mnN]|S.+)")


def with_standard_names(tokens: Sequence[Token]) -> list[Token]:
    named: list[Token] = []
    for token in tokens:
        if token.means("*") and len(named) > 1 and named[-1].means("^") and is_letter(named[-2].text):
            named[-2:] = [starred(named[-2], token.place)]
        else:
            named.append(token._replace(text="erm") if token.means("h_ERM", "h_erm") else token)
    return named


def starred(name: Token, star: Place) -> Token:
    """`h^*` is `best`, and `u^*` is a name of its own."""
    return name._replace(
        text="best" if name.means("h") else accented(name.text, "star"),
        place=stretch(name.place, star),
        base=name.base and accented(name.base, "star"),
    )


def names_risk(name: str) -> bool:
    return any(pattern.fullmatch(name) for pattern in (_TRUE_RISK, _TRAINING_ERROR))


def sample_below(token: Token) -> str:
    """The `V` of `L_V` or `\\hat R_V`, which may be a sample."""
    letter, _, below = token.text.partition("_")
    return below if letter in ("L", "R", "Lhat", "Rhat") else ""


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
            "this subscript names another sample or sample size; the sample is `S`, with `m` examples, "
            "and a further one is declared by `draw V ~ D^n`",
            token.place,
        )
    return None
