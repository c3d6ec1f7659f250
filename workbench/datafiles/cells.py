"""What one cell of a data file means."""

from __future__ import annotations

import re
from fractions import Fraction

_NUMBER = re.compile(r"[+-]?(\d{1,999}/\d{1,999}|(\d{1,999}\.?\d{0,999}|\.\d{1,999})(e[+-]?\d{1,3})?)", re.I)
_SAVETXT = re.compile(r"-?\d\.\d{18}e[+-]\d+")
_CONSTANT = re.compile(r"pi|π|inf(inity)?|∞|#[a-z/0]+[!?]|[½⅓⅔¼¾]", re.I)
_FUNCTION = re.compile(r"(sqrt|exp|log|ln|abs|sin|cos|tan|frac)(?=\s*[({\d])", re.I)
_NAME = re.compile(r"(?![eE])[^\W\d]|^[eE]_?\d+$|^#\d+$|^\d{4}-\d\d-\d\d|^\d\d?([./])\d\d?\1\d\d")
_MISSING = re.compile(r"NA|na|<NA>|None|(?i:nan|null|missing|#?n/a|n\.a\.|#nv)|\\N|[?.]|[-–—]+")

SIGNS = {"+": 1, "-": -1, "−": -1, "–": -1}
_WORDS = {"true": 1, "false": 0, "yes": 1, "no": 0, **SIGNS}


def number(cell: str) -> Fraction | None:
    text = cell.replace("−", "-").replace(",", ".")
    # NumPy's savetxt writes 0.1 as 1.000000000000000056e-01. A float is the decimal that it prints as.
    if _SAVETXT.fullmatch(text) and f"{float(text):.18e}" == text:
        text = repr(float(text))
    try:
        return Fraction(text) if _NUMBER.fullmatch(text) else None
    except ZeroDivisionError:
        return None


def label(cell: str) -> int | None:
    value = _WORDS.get(cell.lower(), number(cell))
    return int(value) if value is not None and value in (-1, 0, 1) else None


def is_missing(cell: str) -> bool:
    return _MISSING.fullmatch(cell) is not None


def is_label_or_number(cell: str) -> bool:
    return cell.lower() in _WORDS or number(cell) is not None


def is_value(cell: str) -> bool:
    """Whether the cell is meant as a number, even one that is not read: `sqrt(2)`, `pi`, `5%`, `#DIV/0!`."""
    rest = _FUNCTION.sub("", _CONSTANT.sub("0", cell))
    return (any(map(str.isdigit, rest)) and not _NAME.search(rest)) or is_label_or_number(cell)


def word(cell: str) -> str:
    """A heading or a row's name, without its case, its unit and the marks around it."""
    return re.sub(r"(?<=\w) +[(\[].*", "", cell).lower().strip("#*:. ")
