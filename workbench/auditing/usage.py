"""What the letters of a document stand for, as far as their use shows."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .descriptions import JOINING_WORDS, called_matrices, independent, kinds, structures
from .notes import Formula
from .signs import DECORATED, LETTER, OFTEN_FUNCTIONS, OFTEN_NUMBERS, SCRIPT, STYLE, is_capital

_T = r"\^ (?:\{ )?(?:- |\\cdot )?(?:T|\\top|\\text:T)(?: \})?"
_APPLIED = re.compile(
    rf"{DECORATED} \( (?:{STYLE}(?:[A-Za-z]|\\[A-Za-z]+)(?: \}})?(?: [_^] {SCRIPT})* \)"
    rf"|(?:(?!\\langle)[^(){{}}]|\{{[^{{}}]*\}})*,)"
)
_MENTIONED = re.compile(rf"(?![pqLR] \( [^\\]){LETTER} \( (?:\\cdot|[a-z]|\\tau) \)")
_ARRAYS = [
    re.compile(pattern)
    for pattern in (
        rf"{DECORATED} {_T}",
        rf"{_T}(?: _ {SCRIPT})? {STYLE}{LETTER}",
        rf"{DECORATED}(?=(?: , \S+)* \\in \\mathbb (?:\{{ )?R(?: \}})? \^)",
        rf"\\mathbf (?:\{{ )?{LETTER}",
        rf"\\\|\(? {STYLE}{DECORATED} \\\|",
        rf"(?=[uvw]|\\(?:theta|beta \\cdot x)){DECORATED}(?= \\cdot {STYLE}[uvwxzXZ](?!\S| \^ [0-9]))",
        rf"(?:\b[uvw]|\\theta|\\beta(?= \\cdot x))(?: _ {SCRIPT})?"
        rf" \\cdot {STYLE}(?=[uvwxz](?!\S| \^ [0-9])){LETTER}",
        rf"\\langle {STYLE}{DECORATED} ,",
        rf", {STYLE}{DECORATED} \\rangle",
    )
]
_UP_TO_T = re.compile(rf"\\(?:sum|prod|int)(?: _ {SCRIPT})? {_T}")  # no transpose
_INVERTED = re.compile(rf"{DECORATED} \^ \{{ - 1 \}}")
# Only matrices are written as a product of capitals with an inverse.
_OF_MATRICES = re.compile(
    r"[A-Z] [A-Z] \^ \{ - 1 \}|[A-Z)] \^ \{ - 1 \} [A-Z]|\\text:(?:trace|[Tt]r|det)\b|\\det"
)
_STRETCH = 300  # formulas; about a lecture. In a book, another chapter may give a capital another meaning.
_KINDS = re.compile("matri[xc]|矩阵|vector|向量")
_NO_LETTERS = re.compile(
    r"\\(?:frac|sqrt|sum|prod|log|exp|cdot|le|ge|in|nabla|langle|rangle|max|min|sup|inf|dots|int|top)$|e$"
)


class Usage(NamedTuple):
    """Letters without their accents."""

    functions: frozenset[str] = frozenset()
    arrays: frozenset[str] = frozenset()  # vectors and matrices
    matrices: frozenset[str] = frozenset()  # that the notes call so, and that no use makes numbers
    structures: frozenset[tuple[str, str]] = frozenset()  # a word of `arrays.drawn`, and a matrix
    kinds: frozenset[tuple[str, str]] = frozenset()  # a word of `called`, and a letter
    independent: frozenset[tuple[str, ...]] = frozenset()  # groups that its section has so far called so

    def called(self, word: str) -> set[str]:
        """Those that its section shows to be `random`, `normal`, a `dimension` or a `measure`.

        A measure, such as a radius, is no count. The bars of a norm may be `general`, and
        of some letters it gives a `moment`.
        """
        return {letter for kind, letter in self.kinds if kind == word}

    def of(self, texts: Iterable[str]) -> Usage:
        own = frozenset(texts)
        return Usage(
            self.functions & own,
            self.arrays & own,
            self.matrices & own,
            frozenset(one for one in self.structures if one[1] in own),
            frozenset(one for one in self.kinds if one[1] in own),
            frozenset(group for group in self.independent if not own.isdisjoint(group)),
        )


def usage_of(formulas: Sequence[Formula], scanned: Sequence[Sequence[str]]) -> list[Usage]:
    """A letter is a vector throughout a section, a matrix for a lecture's length, and a function for a file.

    One that is mostly a number is a function only in a formula that applies it, or in a section that
    speaks of it as one.
    """
    applied, matrices = list[set[str]](), list[set[str]]()
    arrays: defaultdict[int, set[str]] = defaultdict(set)
    mentioned: defaultdict[int, set[str]] = defaultdict(set)
    kind = ""  # what the words beside a formula call it
    for formula, texts in zip(formulas, scanned, strict=True):
        line = " ".join(texts)
        applied.append({m["letter"] for m in _APPLIED.finditer(line) if not _NO_LETTERS.match(m["letter"])})
        if not formula.is_display and (call := _MENTIONED.fullmatch(line)):
            mentioned[formula.section].add(call["letter"])
        line = _UP_TO_T.sub(r"\\sum", line)
        found = {match["letter"] for pattern in _ARRAYS for match in pattern.finditer(line)}
        if found:
            found |= {m["letter"] for m in _INVERTED.finditer(line) if is_capital(m["letter"])}
        if not (kind and JOINING_WORDS.fullmatch(formula.before)):  # else it goes on a list
            kind = "".join(_KINDS.findall(formula.before[-80:] + formula.after[:40]))
        if "matri" in kind or "矩阵" in kind or _OF_MATRICES.search(line):
            found |= {text for text in texts if len(text) == 1 and text.isupper() and text not in "EPN"}
        if ("vector" in kind or "向量" in kind) and {*texts} <= {*"abuvwxyz,"}:
            found |= {*texts} - {","}
        arrays[formula.section] |= {letter for letter in found if not _NO_LETTERS.match(letter)}
        matrices.append({letter for letter in found if is_capital(letter)} - {"T", "N"})
    functions = OFTEN_FUNCTIONS.union(*applied) - OFTEN_NUMBERS
    matrices_at, kinds_in = called_matrices(formulas, scanned), kinds(formulas, scanned)
    described = structures(formulas, scanned, matrices_at), independent(formulas, scanned)
    found_at = zip(formulas, applied, _spread(matrices), _spread(matrices_at), *described, strict=True)
    return [
        Usage(
            functions | own | mentioned[one.section],
            used | called | arrays[one.section],
            called,
            said,
            kinds_in[one.section],
            groups,
        )
        for one, own, used, called, said, groups in found_at
    ]


def _spread(letters: Sequence[set[str]]) -> list[frozenset[str]]:
    """At each formula, those of its own stretch of the file and of the stretches on either side."""
    stretches = [
        frozenset[str]().union(*letters[at : at + _STRETCH]) for at in range(0, len(letters), _STRETCH)
    ]
    near = [frozenset[str]().union(*stretches[max(at - 1, 0) : at + 2]) for at in range(len(stretches))]
    return [near[at // _STRETCH] for at in range(len(letters))]
