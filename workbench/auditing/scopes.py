"""How far a condition in the prose reaches: to the end of its case, its example, its proof or its theorem."""

from __future__ import annotations

import re
from collections.abc import Sequence

from .notes import Formula
from .signs import COEFFICIENTS
from .tokens import Texts

Statement = tuple[Texts, ...]  # sides, with the relations between them
_STATING = (
    r"\\begin\{(?:theorem|thm|lem(?:ma)?|prop(?:osition)?|cor(?:ollary)?|claim|fact|exercise|problem)\*?\}"
)
IN_GENERAL = r"(?i:\bin general|general case|\botherwise)"
_ASIDE = r"(?:example|remark|proof)\*?\}"
# The words that end each kind of scope. A theorem's conditions hold on through its proof.
_ENDINGS = {
    "theorem": re.compile(rf"{_STATING}|\\begin\{{example"),
    "aside": re.compile(rf"\\end\{{{_ASIDE}"),
    "value": re.compile(rf"{IN_GENERAL}|\.\s+(?:When|If|For)\b"),
    "item": re.compile(r"\\item\b"),
    "case": re.compile(IN_GENERAL),
}
_MARK = re.compile(
    rf"(?P<aside>\\begin\{{{_ASIDE})|(?P<theorem>{_STATING})|\\end\{{(?!equation|align|itemize|enum)"
)
_SUPPOSING = re.compile(r"\b(?:(when|if)|for|take|taking)\s*$", re.IGNORECASE)


def ends_of(
    formulas: Sequence[Formula], said: Sequence[Sequence[Statement]]
) -> dict[tuple[int, Statement], int]:
    """For a statement of the inline formula at some index, the index of the first formula past its scope."""
    ends: dict[tuple[int, Statement], int] = {}
    pending: dict[str, list[tuple[int, Statement]]] = {kind: [] for kind in _ENDINGS}
    within, is_in_item = "", False
    for index, formula in enumerate(formulas):
        for kind in (one for one, words in _ENDINGS.items() if words.search(formula.before)):
            ends |= dict.fromkeys(pending[kind], index)
            pending[kind] = []
        for mark in _MARK.finditer(formula.before):
            within = mark.lastgroup or ""
        for mark in re.finditer(r"(\\item\b)|\\end\{(?:itemize|enumerate)", formula.before):
            is_in_item = bool(mark[1])
        words = _SUPPOSING.search(formula.before)
        for chain in said[index] if not formula.is_display else ():
            if words and gives_a_numeral(chain):
                pending["value"].append((index, chain))
            elif words and words[1]:
                pending["case"].append((index, chain))
            elif gives_a_numeral(chain) and is_in_item:
                pending["item"].append((index, chain))
            elif within and _is_particular(chain):
                pending[within].append((index, chain))
    return ends


def is_numeral(side: Texts) -> bool:
    return re.fullmatch(r"(?:[-0-9./{}]|\\frac)+", "".join(side)) is not None


def gives_a_numeral(chain: Statement) -> bool:
    return chain[1] == ("=",) and is_numeral(chain[2])


def _is_particular(chain: Statement) -> bool:
    """A bound, a law or the value of a parameter. A sign and a definition mostly stay in force."""
    (sign,), is_bounded = chain[1], any(is_numeral(side) and side != ("0",) for side in chain[::2])
    is_value = gives_a_numeral(chain) or (sign == "=" and "".join(chain[0]) in COEFFICIENTS)
    return is_bounded or is_value or sign == r"\sim" or (sign == r"\in" and chain[2][:1] in (("(",), ("[",)))
