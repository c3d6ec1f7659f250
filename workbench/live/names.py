"""The names that may be written at a place in a text, and where a name was defined."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from ..faults import Place
from ..language.model.claims import FURTHER_RULES, INEQUALITIES, RULES
from ..language.syntax import names as words
from ..language.syntax.lines import SourceLine, logical_lines
from ..teaching.passages import Passage, joined, passages_in
from .catalogue import Catalogue
from .fixes import Edit, use_line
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
_FUNCTIONS = {*words.FUNCTIONS, *words.BINDING_FUNCTIONS, *words.VECTOR_FUNCTIONS, *words.RANDOM_FUNCTIONS}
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
    row = next((row for row in _own_lines(snapshot) if row.number == line), None)
    before = "" if row is None else row.text[row.start : column]
    if row is None or "#" in before:
        return []
    if re.match(r"\s*use\s", before):
        return [Name(name, "chapter", title) for name, title in catalogue.chapters.items()]
    reasons = re.search(r"(?<![\w'])by\s(.*)", before)
    if reasons and reasons[1].count("(") == reasons[1].count(")"):
        found = _reasons(snapshot, catalogue, line)
    else:
        found = _terms(snapshot, line, starts_line=bool(re.fullmatch(r"\s*[\w']*", before)))
    unique: dict[str, Name] = {}
    for name in found:
        unique.setdefault(name.text, name)
    return list(unique.values())


def name_at(snapshot: Snapshot, catalogue: Catalogue, line: int, column: int) -> Name | None:
    """What the word at this place stands for."""
    row = next((row for row in _own_lines(snapshot) if row.number == line), None)
    word = row and next((m for m in _NAME.finditer(row.text) if m.start() <= column <= m.end()), None)
    if not word:
        return None
    for use, used in snapshot.source.used.items():
        if use.place.line == line and use.name == word[0]:
            return Name(use.name, "chapter", catalogue.chapters.get(use.name, ""), _start_of(used.path, 1))
    return next((n for n in completions(snapshot, catalogue, line, word.start()) if n.text == word[0]), None)


def _own_lines(snapshot: Snapshot) -> list[SourceLine]:
    return [row for row in snapshot.source.extract.lines if row.file == str(snapshot.source.path)]


def _start_of(path: Path, line: int) -> Place:
    return Place(str(path), line, 1, 0, "")


def _named(part: Passage, kind: Kind) -> Name:
    rows = part.head[1:] if part.kind == "claim" else part.head
    return Name(part.name, kind, re.sub(r"(?m)^  ", "", joined(rows)), part.head[0].line.place)


def _lines_before(snapshot: Snapshot, line: int) -> list[SourceLine]:
    view = snapshot.claim_at(line)
    return [row for row in view.lines if row.number < line] if view else []


def _reasons(snapshot: Snapshot, catalogue: Catalogue, line: int) -> Iterator[Name]:
    source, view = snapshot.source, snapshot.claim_at(line)
    for row in reversed(list(logical_lines(_lines_before(snapshot, line)))):
        if step := re.match(r"\s*(?:have|cite)\s+([\w']+)\s*:\s*(.*?)(?:\s+by\s.*)?$", row.place.text):
            yield Name(step[1], "step", step[2], row.place)
    for part in reversed(passages_in(source.extract.lines)):
        place = part.head[0].line.place
        if part.kind == "claim" and (
            place.file != str(source.path) or place.line < (view.first if view else line)
        ):
            yield _named(part, "claim")
    yield from (Name(name, "rule", _RULES[name]) for name in RULE_NAMES)
    for used in dict.fromkeys(source.used.values()):
        if not source.is_sheet:
            yield from (
                _named(part, "theorem") for part in passages_in(used.extract.lines) if part.kind == "claim"
            )
    header = (re.match(r"\s*# allowed theorems:(.*)", row.code) for row in source.extract.lines)
    allowed = {name for match in header if match for name in _NAME.findall(match[1])}
    for theorem in catalogue.theorems:
        if view is not None and (not source.is_sheet or theorem.name in allowed):
            edits = use_line(snapshot, view, theorem.chapter)
            yield Name(
                theorem.name, "theorem", theorem.statement, _start_of(theorem.path, theorem.line), edits
            )


def _terms(snapshot: Snapshot, line: int, starts_line: bool) -> Iterator[Name]:
    source = snapshot.source
    if starts_line:
        yield from (Name(word, "keyword") for word in KEYWORDS)
    for other in (source, *dict.fromkeys(source.used.values())):
        parts = passages_in(
            [row for row in other.extract.lines if re.match(r"\s*(?:define|class)\s", row.code)]
        )
        yield from (_named(part, "function") for part in parts)
    yield from (Name(name, "function") for name in FUNCTIONS)
    for row in logical_lines(_lines_before(snapshot, line)[1:]):
        for token in row.scanned[row.word in KEYWORDS :]:
            if token.means("by"):
                break
            if token.kind == "name" and token.text not in words.RESERVED:
                yield Name(token.text, "variable", row.place.text.strip(), token.place)
    yield from (Name(word, "keyword") for word in ("by", "and", "or", "not", "implies", "forall", "exists"))
