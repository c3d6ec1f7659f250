"""What the letters of a document stand for, as far as their use shows."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .notes import Formula
from .signs import OFTEN_FUNCTIONS, OFTEN_NUMBERS

_STYLE = r"(?:\\(?:hat|bar|tilde|mathbf|mathcal) (?:\{ )?)*"
_LETTER = r"(?<![\w\\:])(?P<letter>[A-Za-z]|\\[A-Za-z]+)"
_SCRIPT = r"(?:\{(?:[^{}]|\{[^{}]*\})*\}|\S+)"
_DECORATED = rf"{_LETTER}(?: \}})*(?: ')?(?: \^ (?:\\cdot|\{{ \\cdot \}}))?(?: _ {_SCRIPT})?"
_T = r"\^ (?:\{ )?(?:- |\\cdot )?(?:T|\\top|\\text:T)(?: \})?"
_APPLIED = re.compile(
    rf"{_DECORATED} \( (?:{_STYLE}(?:[A-Za-z]|\\[A-Za-z]+)(?: \}})?(?: [_^] {_SCRIPT})* \)"
    rf"|(?:[^(){{}}]|\{{[^{{}}]*\}})*,)"
)
_ARRAYS = [
    re.compile(pattern)
    for pattern in (
        rf"{_DECORATED} {_T}",
        rf"{_T}(?: _ {_SCRIPT})? {_STYLE}{_LETTER}",
        rf"{_DECORATED}(?=(?: , \S+)* \\in \\mathbb (?:\{{ )?R(?: \}})? \^)",
        rf"\\mathbf (?:\{{ )?{_LETTER}",
        rf"\\\|\(? {_STYLE}{_DECORATED} \\\|",
        rf"\\langle {_STYLE}{_DECORATED} ,",
        rf", {_STYLE}{_DECORATED} \\rangle",
    )
]
_INVERTED = re.compile(rf"{_DECORATED} \^ \{{ - 1 \}}")
# Only matrices are written as a product of capitals with an inverse.
_OF_MATRICES = re.compile(
    r"[A-Z] [A-Z] \^ \{ - 1 \}|[A-Z)] \^ \{ - 1 \} [A-Z]|\\text:(?:trace|[Tt]r|det)\b|\\det"
)
_KINDS = re.compile("matri[xc]|矩阵|vector|向量")
_NO_LETTERS = re.compile(
    r"\\(?:frac|sqrt|sum|prod|log|exp|cdot|le|ge|in|nabla|langle|rangle|max|min|sup|inf|dots|int|top)$|e$"
)


class Usage(NamedTuple):
    """Letters without their accents."""

    functions: frozenset[str] = frozenset()
    arrays: frozenset[str] = frozenset()  # vectors and matrices

    def of(self, texts: Iterable[str]) -> Usage:
        own = frozenset(texts)
        return Usage(self.functions & own, self.arrays & own)


def usage_of(formulas: Sequence[Formula], scanned: Sequence[Sequence[str]]) -> list[Usage]:
    """A letter is a vector throughout a section; a function or a matrix, throughout the file.

    One that is mostly a number is a function only in a formula that applies it.
    """
    applied, matrices = list[set[str]](), set[str]()
    arrays: defaultdict[int, set[str]] = defaultdict(set)
    kind = ""  # what the words beside a formula call it
    for formula, texts in zip(formulas, scanned, strict=True):
        line = " ".join(texts)
        applied.append({m["letter"] for m in _APPLIED.finditer(line) if not _NO_LETTERS.match(m["letter"])})
        found = {match["letter"] for pattern in _ARRAYS for match in pattern.finditer(line)}
        if found:
            found |= {m["letter"] for m in _INVERTED.finditer(line) if m["letter"].lstrip("\\")[0].isupper()}
        if not (kind and re.fullmatch(r"[\s,]*(?:and|和|、)?\s*", formula.before)):  # else it goes on a list
            kind = "".join(_KINDS.findall(formula.before[-80:] + formula.after[:40]))
        if "matri" in kind or "矩阵" in kind or _OF_MATRICES.search(line):
            found |= {text for text in texts if len(text) == 1 and text.isupper() and text not in "EPN"}
        if ("vector" in kind or "向量" in kind) and {*texts} <= {*"uvwxyz,"}:
            found |= {*texts} - {","}
        arrays[formula.section] |= {letter for letter in found if not _NO_LETTERS.match(letter)}
        matrices |= {letter for letter in arrays[formula.section] if letter.lstrip("\\")[0].isupper()}
    functions = OFTEN_FUNCTIONS.union(*applied) - OFTEN_NUMBERS
    return [
        Usage(functions | own, frozenset(arrays[formula.section] | matrices - {"T", "N"}))
        for formula, own in zip(formulas, applied, strict=True)
    ]
