"""The names that may be written at a place in a text, and where a name was defined.

They need only the lines of the text, so a snapshot from `Service.scan` will do.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path
from typing import Literal, NamedTuple

from ..checking.library import Source
from ..faults import Place
from ..language.model.claims import FURTHER_RULES, INEQUALITIES, RULES
from ..language.syntax import names as words
from ..language.syntax.lines import SourceLine, logical_lines
from .catalogue import Catalogue
from .fixes import Edit, use_above
from .sections import Section, code_of, code_span, sections
from .snapshots import Snapshot

Kind = Literal["step", "claim", "rule", "theorem", "chapter", "keyword", "function", "variable"]

_RULES = {
    "inclusion": "An event that implies another is at most as likely.",
    "complement": "Pr[not A] = 1 - Pr[A]",
    "union_bound": "Pr[A or B] <= Pr[A] + Pr[B], and likewise for a class.",
    "independence": "Probabilities and means of independent things multiply.",
    "markov": "Pr[U >= t] <= E[U]/t, for U >= 0 and t > 0.",
    "hoeffding": "An average of independent bounded terms is close to its mean.",
    "linearity": "A probability is the mean of an indicator, and means are linear.",
    "induction": "Over a natural number of the step.",
    "counting": "The sizes of unions, images and sets of subsets.",
    "quantile": "A distribution on the line has a point with a given weight beyond it.",
    "relabelling": "Labels that the sample does not show may be changed.",
    "telescoping": "A sum of differences collapses.",
    "conditioning": "Independent things may be averaged over one after another.",
    "symmetry": "Like draws may trade places, and random signs may be flipped.",
    "chebyshev": "Pr[|U - E[U]| >= t] <= Var[U]/t^2",
    "hoeffding_lemma": "E[exp(s*(U - E[U]))] <= exp(s^2*(b - a)^2/8), for U in [a, b].",
    "mcdiarmid": "A function that no single draw changes much is close to its mean.",
    "cauchy_schwarz": "dot(u, v) <= norm(u)*norm(v), and likewise for sums.",
    "triangle": "norm(u + v) <= norm(u) + norm(v), and likewise for sums.",
    "jensen": "A convex function of an average is at most the average of its values.",
    "derivative": "A function rises where its derivative is positive.",
    "convexity": "A convex function lies below its chords.",
    "substitution": "Name a part of the formula, as in substitution(t = exp(x)).",
    "cases": "Split on a condition, as in cases(x >= 0).",
}
KEYWORDS = (
    *sorted(words.FILE_WORDS | words.CLAIM_WORDS),
    *("fix", "suppose", "take", "obtain", "case", "random", "draw", "iterate"),
)
_FUNCTIONS = {*words.FUNCTIONS, *words.BINDING_FUNCTIONS, *words.VECTOR_FUNCTIONS, *words.NEWER_FUNCTIONS}
FUNCTIONS = tuple(sorted(name for name in _FUNCTIONS.union(words.FURTHER_FUNCTIONS) if name.isascii()))
RULE_NAMES = tuple(dict.fromkeys((*RULES, *FURTHER_RULES, *INEQUALITIES, *_RULES)))
_NAME = re.compile(r"[^\W\d][\w']*")


class Name(NamedTuple):
    text: str
    kind: Kind
    detail: str = ""  # its statement, or what it says
    place: Place | None = None
    edits: tuple[Edit, ...] = ()  # that it needs elsewhere in the text


def completions(snapshot: Snapshot, catalogue: Catalogue, line: int, column: int) -> list[Name]:
    """The nearest first. Nothing in the prose of a document, or in a comment."""
    source, row = snapshot.source, _row_at(snapshot, line, column)
    if row is None:
        return []
    before = row.text[row.start : column]
    if re.match(r"\s*use\s", before):
        return list(_chapters(source, catalogue))
    if re.fullmatch(r"\s*(?:claim|have|cite|define|class)\s+[\w']*", before):
        return []  # a new name
    parts = _up_to(source, row)
    above = (
        [other for other in parts[-1].lines if other.number < line or other.file != row.file] if parts else []
    )
    if _is_after_by(above, before):
        indent = len(before.expandtabs()) - len(before.expandtabs().lstrip())
        found = _reasons(source, catalogue, parts, above, indent)
    else:
        found = _terms(source, above, starts_line=bool(re.fullmatch(r"\s*[\w']*", before)))
    unique: dict[str, Name] = {}
    for name in found:
        unique.setdefault(name.text, name)
    return list(unique.values())


def name_at(snapshot: Snapshot, catalogue: Catalogue, line: int, column: int) -> Name | None:
    """What the word at this place stands for."""
    row = _row_at(snapshot, line, column)
    word = row and next((m for m in _NAME.finditer(row.text) if m.start() <= column <= m.end()), None)
    if not word:
        return None
    for use, used in snapshot.source.used.items():
        if (use.place.file, use.place.line, use.name) == (str(snapshot.source.path), line, word[0]):
            return Name(use.name, "chapter", catalogue.chapters.get(use.name, ""), _start_of(used.path, 1))
    return next((n for n in completions(snapshot, catalogue, line, word.start()) if n.text == word[0]), None)


def _row_at(snapshot: Snapshot, line: int, column: int) -> SourceLine | None:
    file = str(snapshot.source.path)
    for row in snapshot.source.extract.lines:
        if row.number == line and row.file == file and row.start <= column <= row.start + len(row.code):
            return None if "#" in row.text[code_span(row)[1] : column] else row
    return None


def _up_to(source: Source, row: SourceLine) -> list[Section]:
    """The last one holds the row."""
    return sections([*takewhile(lambda other: other is not row, source.extract.lines), row])


def _is_after_by(above: list[SourceLine], before: str) -> bool:
    """Where a name is due, and not a value for it. The names may go on over several lines."""
    for row in reversed(above):
        if not re.search(r"(?:,|\bby)$", code_of(row)):
            break
        before = f"{code_of(row)} {before}"
    reasons = re.search(r"(?<![\w'])by\s(.*)", before)
    return reasons is not None and reasons[1].count("(") == reasons[1].count(")")


def _start_of(path: Path, line: int) -> Place:
    return Place(str(path), line, 1, 0, "")


def _named(part: Section, kind: Kind) -> Name:
    return Name(part.name, kind, part.statement, part.place)


def _chapters(source: Source, catalogue: Catalogue) -> Iterator[Name]:
    return (
        Name(name, "chapter", title) for name, title in catalogue.chapters.items() if name != source.path.stem
    )


def _steps(above: list[SourceLine], depth: int) -> Iterator[Name]:
    """A step inside a block that has ended is out of reach."""
    for row in reversed(list(logical_lines(above))):
        if row.indent <= depth:
            depth = row.indent
            if step := re.match(
                r"(?:have|cite)\s+([\w']+)\s*:\s*(.*?)(?:\s+by\s.*)?$", f"{row.word} {row.rest}"
            ):
                yield Name(step[1], "step", step[2], row.place)


def _reasons(
    source: Source, catalogue: Catalogue, parts: list[Section], above: list[SourceLine], indent: int
) -> Iterator[Name]:
    yield from _steps(above, indent)
    yield from (_named(part, "claim") for part in reversed(parts[:-1]) if part.word == "claim" and part.name)
    hidden = {part.name for part in sections(source.extract.lines) if part.word == "claim"}
    yield from (Name(name, "rule", _RULES.get(name, "")) for name in RULE_NAMES)
    yield from (name for name in _theorems(source, catalogue, parts) if name.text not in hidden)


def _theorems(source: Source, catalogue: Catalogue, parts: list[Section]) -> Iterator[Name]:
    is_sheet = source.is_sheet
    header = (re.match(r"\s*# allowed theorems:(.*)", row.code) for row in source.extract.lines if is_sheet)
    allowed = {name for match in header if match for name in _NAME.findall(match[1])}
    for used in dict.fromkeys(source.used.values()):
        for part in sections(used.extract.lines):
            if part.word == "claim" and (not is_sheet or part.name in allowed):
                yield _named(part, "theorem")
    if parts:
        uses = {
            name.text: use_above(source, parts[-1].lines[0], name.text)
            for name in _chapters(source, catalogue)
        }
        for theorem in catalogue.theorems:
            if theorem.chapter in uses and (not is_sheet or theorem.name in allowed):
                place = _start_of(theorem.path, theorem.line)
                yield Name(theorem.name, "theorem", theorem.statement, place, uses[theorem.chapter])


def _terms(source: Source, above: list[SourceLine], starts_line: bool) -> Iterator[Name]:
    if starts_line:
        yield from (Name(word, "keyword") for word in KEYWORDS)
    for other in (source, *dict.fromkeys(source.used.values())):
        parts = sections(other.extract.lines)
        yield from (
            _named(part, "function") for part in parts if part.word in ("define", "class") and part.name
        )
    yield from (Name(name, "function") for name in FUNCTIONS)
    for row in logical_lines(above[1:]):
        for token in row.scanned[2 if row.word in ("have", "cite") else row.word in KEYWORDS :]:
            if token.means("by"):
                break
            if token.kind == "name" and token.text not in words.RESERVED:
                yield Name(token.text, "variable", f"{row.word} {row.rest}".strip(), token.place)
    yield from (Name(word, "keyword") for word in ("by", "and", "or", "not", "implies", "forall", "exists"))
