"""What the prose calls a letter: a matrix, symmetric, random, independent."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from .notes import Formula
from .scopes import IN_GENERAL
from .signs import DECORATED, STYLE, is_capital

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
_INDEPENDENT = r"(?:independent(?! of| from| incr)|i\.?i\.?d\b\.?|Rademacher(?= random| variables| signs))"
_INDEPENDENT += r"(?!\.? given)"
_INDEPENDENT_BEFORE = re.compile(
    rf"(?<!of )(?<!linearly ){_INDEPENDENT},? (?:(?:[\w-]+ ){{0,3}}?"
    r"(?:variables|samples|draws|copies|signs|vectors))?\s*$|独立[^。，]{0,12}$"
)
_INDEPENDENT_AFTER = re.compile(
    rf"(?:'?s)?\s*(?:be|are) (?:(?!(?:an?|of|with|linearly)\b)[\w-]+,? ){{0,3}}{_INDEPENDENT}"
    r"|\s*[是为]?[^。，不]{0,6}独立"
)
_DEPENDENT = re.compile(
    r"\b(?:not|non|pairwise|conditionally|no longer|without)\b[- ](?:\w+ ){0,2}(?:independen|i\.?i\.?d)"
    rf"|\bdependent|\bcorrelated|martingale|不独立|{IN_GENERAL}"
)
_DENYING = re.compile(r"\bnot (?:assume|require|need)|\b[Gg]iven\s*$|[Cc]onditional(?:ly)? on")
_INTRODUCING = re.compile(r"\b(?:[Ll]et|variables?|process)\s*$")
_SAID_TO_BE = re.compile(r"\s*(?:be|follow)\b")
_MOST_GROUPS = 8
JOINING_WORDS = re.compile(r"[\s,]*(?:and|和|、)?\s*")
_SUBJECT = re.compile(rf"(?:^|, ){STYLE}{DECORATED}(?: \( \S+ \))?(?= ,| \\in| =| \\succ|$)")
_TWO_SIZES = re.compile(r"\\in \\mathbb (?:\{ )?R(?: \})? \^ \{ \S+ \\(?:times|cdot) ")
_LONGEST_LIST = 60  # symbols
_NORMAL = re.compile(r"\s*(?:be|is|are) (?:[\w-]+ ){0,2}(?:Gaussian|normal)\b")
_LAW = re.compile(
    r"(\S+)(?: _ (?:\{[^{}]*\}|\S+))? \\sim ((?:\\mathcal (?:\{ )?|\\text:)?N(?:ormal)?(?: \})? \()?"
)
_MOMENT = re.compile(rf"(?:E|Var)(?: \}})? (?:[(\[] )?{DECORATED}(?: \^ 2)?(?: [)\]])? =")
_DIMENSIONS = re.compile(r"\\mathbb (?:\{ )?R(?: \})? \^ (\{[^{}]*\}|\S+)")
_MEASURED = re.compile(
    r"\s*(?:be|is|denotes?) (?:an?|the) (?:[\w-]+ ){0,3}"
    r"(?:diameter|radius|temperature|power|variance|constant|parameter|bound on the (?!number))"
)
_GENERAL_NORM = re.compile(r"\b(?:any|arbitrary|general|dual|some|operator|spectral) norm|Banach|对偶范数")
_NORM = (r"\|", r"\|(")


def called_matrices(formulas: Sequence[Formula], scanned: Sequence[Sequence[str]]) -> list[set[str]]:
    return list(_called(formulas, scanned, _CALLED_BEFORE, _CALLED_AFTER, _TWO_SIZES))


def kinds(
    formulas: Sequence[Formula], scanned: Sequence[Sequence[str]]
) -> dict[int, frozenset[tuple[str, str]]]:
    """For each section, the words of `Usage.called` with their letters."""
    found: defaultdict[int, set[tuple[str, str]]] = defaultdict(set)
    for formula, texts in zip(formulas, scanned, strict=True):
        own, line = found[formula.section], " ".join(texts)
        for word, words in (("random", _RANDOM), ("normal", _NORMAL), ("measure", _MEASURED)):
            own.update(
                (word, letter) for letter in texts[::2] if len(texts) < 6 and words.match(formula.after)
            )
        for letter, is_normal in _LAW.findall(line) if r"\sim" in texts else ():
            own.update((word, letter) for word in ("random", *("normal", "moment") * bool(is_normal)))
        own.update(("moment", one["letter"]) for one in _MOMENT.finditer(line) if not formula.is_display)
        own.update(("dimension", letter) for sizes in _DIMENSIONS.findall(line) for letter in sizes.split())
        if _GENERAL_NORM.search(formula.before + formula.after):
            own.update(("general", bar) for bar in _NORM)
    return {section: frozenset(own) for section, own in found.items()}


def independent(
    formulas: Sequence[Formula], scanned: Sequence[Sequence[str]]
) -> Iterator[frozenset[tuple[str, ...]]]:
    """At each formula, the groups of letters that are so. A group ends when a letter is introduced anew."""
    groups, section, is_denied = list[tuple[str, ...]](), 0, False
    called = _called(formulas, scanned, _INDEPENDENT_BEFORE, _INDEPENDENT_AFTER, only_capitals=False)
    introduced = _called(formulas, scanned, _INTRODUCING, _SAID_TO_BE, only_capitals=False)
    for formula, letters, new in zip(formulas, called, introduced, strict=True):
        if formula.section != section or _DEPENDENT.search(formula.before):
            groups, section = [], formula.section
        *ended, sentence = re.split(r"\.\s+(?=[A-Z])|\n\s*\n", formula.before)
        is_denied = (is_denied and not ended) or bool(_DENYING.search(sentence))
        groups = [group for group in groups[-_MOST_GROUPS:] if new.isdisjoint(group)]
        groups += [tuple(sorted(letters))] * (bool(letters) and not is_denied)
        yield frozenset(groups)


def structures(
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
        if formula.is_display or not JOINING_WORDS.fullmatch(formula.before):
            listed = set()
            is_called = not formula.is_display and bool(before.search(formula.before[-80:]))
        line = "" if formula.is_display else " ".join(texts[:_LONGEST_LIST])
        subjects = (match["letter"] for match in _SUBJECT.finditer(line.partition(" = ")[0]))
        listed |= {letter for letter in subjects if is_capital(letter) or not only_capitals}
        is_said = is_called or after.match(formula.after[:120]) or (within and within.search(line))
        yield set(listed) if is_said else set()
