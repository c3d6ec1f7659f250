"""What the letters of a document stand for, as far as their use shows."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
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
    rf"|(?:(?!\\langle)[^(){{}}]|\{{[^{{}}]*\}})*,)"
)
_ARRAYS = [
    re.compile(pattern)
    for pattern in (
        rf"{_DECORATED} {_T}",
        rf"{_T}(?: _ {_SCRIPT})? {_STYLE}{_LETTER}",
        rf"{_DECORATED}(?=(?: , \S+)* \\in \\mathbb (?:\{{ )?R(?: \}})? \^)",
        rf"\\mathbf (?:\{{ )?{_LETTER}",
        rf"\\\|\(? {_STYLE}{_DECORATED} \\\|",
        rf"(?=[uvw]|\\theta){_DECORATED}(?= \\cdot {_STYLE}[uvwxzXZ](?!\S| \^ [0-9]))",
        rf"(?:\b[uvw]|\\theta)(?: _ {_SCRIPT})? \\cdot {_STYLE}(?=[uvwxz](?!\S| \^ [0-9])){_LETTER}",
        rf"\\langle {_STYLE}{_DECORATED} ,",
        rf", {_STYLE}{_DECORATED} \\rangle",
    )
]
_UP_TO_T = re.compile(rf"\\(?:sum|prod|int)(?: _ {_SCRIPT})? {_T}")  # no transpose
_INVERTED = re.compile(rf"{_DECORATED} \^ \{{ - 1 \}}")
# Only matrices are written as a product of capitals with an inverse.
_OF_MATRICES = re.compile(
    r"[A-Z] [A-Z] \^ \{ - 1 \}|[A-Z)] \^ \{ - 1 \} [A-Z]|\\text:(?:trace|[Tt]r|det)\b|\\det"
)
_KINDS = re.compile("matri[xc]|矩阵|vector|向量")
_MATRIX_WORDS = r"(?:matri(?:x|ces)|operators?|Hermitian|positive[ -](?:semi-?)?definite|矩阵)"
_CALLED_BEFORE = re.compile(rf"{_MATRIX_WORDS}[\s,]*$")
_CALLED_AFTER = re.compile(rf"\s*(?:(?:be|is|are|denotes?)\b|[是为]|均为)[^.,。，]{{0,50}}{_MATRIX_WORDS}")
# Few words may stand between such a word and its letter: "not", "skew" or "factor of" would change the sense.
_STRUCTURES = {
    "symmetric": r"symmetric|diagonal|covariance|Hessian|Gram|positive[ -](?:semi-?)?definite|PSD|对称|对角",
    "columns": r"orthogonal|orthonormal|unitary|正交",
}
_IDLE_WORDS = r"(?:(?:an?|the|any|both|also|real|square|invertible|sample|一个|实)(?:,? |(?=[^ -~])))*"
_SAID_AFTER = (
    r"\s*(?:(?:be|is|are|denotes?) |均?[是为]){idle}(?:{words})"
    r"(?: ?(?:matri(?:x|ces)|矩阵|and)|\s*(?:[.,;。，]|$))"
)
_SAID_BEFORE = r"\b(?:an?|the|any|every|for|real) (?:{words})(?: matri(?:x|ces))?\s*$"
_HAS_COLUMNS = r"\s*ha(?:s|ve) orthonormal columns"
# These words give the usual letters their meaning.
_DECOMPOSED = re.compile(
    r"\bSVD\b|singular.value decomp|spectral (?:decomp|theorem)|奇异值分解", re.IGNORECASE
)
_FACTORS = {("columns", "U"), ("columns", "V"), ("symmetric", r"\Lambda"), ("symmetric", r"\Gamma")}
_RANDOM = re.compile(r"\s*(?:be|is|are|denotes?) (?:(?!not|non)[\w-]+ ){0,3}(?:random|noise)\b")
_INDEPENDENT = r"(?:independent(?! of| given)|i\.?i\.?d\b\.?|Rademacher (?:random )?variables)"
_INDEPENDENT_BEFORE = re.compile(
    rf"{_INDEPENDENT}(?:,? (?!and|with|then|where)[\w-]+){{0,4}}\s*$|独立[^。，]{{0,12}}$"
)
_INDEPENDENT_AFTER = re.compile(
    rf"(?:'?s)?\s*(?:be|are) (?:[\w-]+,? ){{0,3}}{_INDEPENDENT}|\s*[是为]?[^。，不]{{0,6}}独立"
)
_DEPENDENT = re.compile(
    r"\b(?:not|non|pairwise|conditionally|no longer|without)\b[- ](?:\w+ ){0,2}(?:independen|i\.?i\.?d)"
    r"|\bdependent|\bcorrelated|martingale|不独立"
)
_JOINING = re.compile(r"[\s,]*(?:and|和|、)?\s*")
_SUBJECT = re.compile(rf"(?:^|, ){_STYLE}{_DECORATED}(?: \( \S+ \))?(?= ,| \\in| =| \\succ|$)")
_TWO_SIZES = re.compile(r"\\in \\mathbb (?:\{ )?R(?: \})? \^ \{ \S+ \\(?:times|cdot) ")
_LONGEST_LIST = 60  # symbols
_NO_LETTERS = re.compile(
    r"\\(?:frac|sqrt|sum|prod|log|exp|cdot|le|ge|in|nabla|langle|rangle|max|min|sup|inf|dots|int|top)$|e$"
)


class Usage(NamedTuple):
    """Letters without their accents."""

    functions: frozenset[str] = frozenset()
    arrays: frozenset[str] = frozenset()  # vectors and matrices
    matrices: frozenset[str] = frozenset()  # that the notes call so, and that no use makes numbers
    structures: frozenset[tuple[str, str]] = frozenset()  # a word of `arrays.drawn`, and a matrix
    draws: frozenset[str] = frozenset()  # that its section gives a law, or calls random
    independent: frozenset[tuple[str, ...]] = frozenset()  # groups that its section has so far called so

    def of(self, texts: Iterable[str]) -> Usage:
        own = frozenset(texts)
        structures = frozenset(one for one in self.structures if one[1] in own)
        independent = frozenset(group for group in self.independent if not own.isdisjoint(group))
        return Usage(
            self.functions & own,
            self.arrays & own,
            self.matrices & own,
            structures,
            self.draws & own,
            independent,
        )


def usage_of(formulas: Sequence[Formula], scanned: Sequence[Sequence[str]]) -> list[Usage]:
    """A letter is a vector throughout a section; a function or a matrix, throughout the file.

    One that is mostly a number is a function only in a formula that applies it.
    """
    applied, matrices = list[set[str]](), set[str]()
    arrays: defaultdict[int, set[str]] = defaultdict(set)
    draws: defaultdict[int, frozenset[str]] = defaultdict(frozenset)
    kind = ""  # what the words beside a formula call it
    for formula, texts in zip(formulas, scanned, strict=True):
        line = " ".join(texts)
        applied.append({m["letter"] for m in _APPLIED.finditer(line) if not _NO_LETTERS.match(m["letter"])})
        draws[formula.section] |= {first for first, second in pairwise(texts) if second == r"\sim"}
        draws[formula.section] |= {*texts[::2]} if len(texts) < 6 and _RANDOM.match(formula.after) else set()
        line = _UP_TO_T.sub(r"\\sum", line)
        found = {match["letter"] for pattern in _ARRAYS for match in pattern.finditer(line)}
        if found:
            found |= {m["letter"] for m in _INVERTED.finditer(line) if m["letter"].lstrip("\\")[0].isupper()}
        if not (kind and _JOINING.fullmatch(formula.before)):  # else it goes on a list
            kind = "".join(_KINDS.findall(formula.before[-80:] + formula.after[:40]))
        if "matri" in kind or "矩阵" in kind or _OF_MATRICES.search(line):
            found |= {text for text in texts if len(text) == 1 and text.isupper() and text not in "EPN"}
        if ("vector" in kind or "向量" in kind) and {*texts} <= {*"uvwxyz,"}:
            found |= {*texts} - {","}
        arrays[formula.section] |= {letter for letter in found if not _NO_LETTERS.match(letter)}
        matrices |= {letter for letter in arrays[formula.section] if letter.lstrip("\\")[0].isupper()}
    functions = OFTEN_FUNCTIONS.union(*applied) - OFTEN_NUMBERS
    matrices_at = list(_called(formulas, scanned, _CALLED_BEFORE, _CALLED_AFTER, _TWO_SIZES))
    called = frozenset[str]().union(*matrices_at)
    structures = _structures(formulas, scanned, matrices_at)
    everywhere = called.union(matrices - {"T", "N"})
    return [
        Usage(
            functions | own,
            everywhere | arrays[formula.section],
            called,
            said,
            draws[formula.section],
            groups,
        )
        for formula, own, said, groups in zip(
            formulas, applied, structures, _independent(formulas, scanned), strict=True
        )
    ]


def _independent(
    formulas: Sequence[Formula], scanned: Sequence[Sequence[str]]
) -> Iterator[frozenset[tuple[str, ...]]]:
    groups, section = frozenset[tuple[str, ...]](), 0
    called = _called(formulas, scanned, _INDEPENDENT_BEFORE, _INDEPENDENT_AFTER, only_capitals=False)
    for formula, letters in zip(formulas, called, strict=True):
        if formula.section != section or _DEPENDENT.search(formula.before):
            groups, section = frozenset(), formula.section
        yield (groups := groups.union([tuple(sorted(letters))] * bool(letters)))


def _structures(
    formulas: Sequence[Formula], scanned: Sequence[Sequence[str]], introduced: Sequence[set[str]]
) -> list[frozenset[tuple[str, str]]]:
    """At each formula, the matrices that its section has so far called symmetric or orthogonal."""
    said: list[set[tuple[str, str]]] = [set() for _ in formulas]
    for word, words in _STRUCTURES.items():
        before, after = (one.format(idle=_IDLE_WORDS, words=words) for one in (_SAID_BEFORE, _SAID_AFTER))
        after += f"|{_HAS_COLUMNS}" * (word == "columns")
        called = _called(formulas, scanned, re.compile(before), re.compile(after))
        for own, letters in zip(said, called, strict=True):
            own.update((word, letter) for letter in letters)
    found: list[frozenset[tuple[str, str]]] = []
    for index, formula in enumerate(formulas):
        kept = found[-1] if index and formulas[index - 1].section == formula.section else frozenset()
        kept = frozenset(one for one in kept if one[1] not in introduced[index] or one in _FACTORS)
        found.append(kept.union(said[index], _FACTORS if _DECOMPOSED.search(formula.before) else ()))
    for index in reversed(range(1, len(formulas))):  # the sentence after a display counts too
        later = formulas[index]
        goes_on = not (later.is_display or re.search("[.。]", later.before))
        if goes_on and later.section == formulas[index - 1].section:
            found[index - 1] |= found[index]
    return found


def _called(
    formulas: Sequence[Formula],
    scanned: Sequence[Sequence[str]],
    before: re.Pattern[str],
    after: re.Pattern[str],
    within: re.Pattern[str] | None = None,
    only_capitals: bool = True,
) -> Iterator[set[str]]:
    """At each formula, the capitals of "the matrices $A$ and $B$" or "let $A$ and $B$ be Hermitian"."""
    listed, is_called = set[str](), False
    for formula, texts in zip(formulas, scanned, strict=True):
        if formula.is_display or not _JOINING.fullmatch(formula.before):
            listed = set()
            is_called = not formula.is_display and bool(before.search(formula.before[-80:]))
        line = "" if formula.is_display else " ".join(texts[:_LONGEST_LIST])
        subjects = (match["letter"] for match in _SUBJECT.finditer(line.partition(" = ")[0]))
        listed |= {letter for letter in subjects if letter.lstrip("\\")[0].isupper() or not only_capitals}
        is_said = is_called or after.match(formula.after[:120]) or (within and within.search(line))
        yield set(listed) if is_said else set()
