"""Theorems about the classes in a formula, for the claim checker."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from ...kernel.build import rational
from ...kernel.oracles.classes import class_data, listed_points
from ...kernel.oracles.growth import growth_range
from ...kernel.terms import Num, Op, Term, op, subterms
from ...kernel.theorem import Theorem
from ...language.model.class_terms import check_points
from ..caching import per_job
from .dimension_methods import find_bounds
from .findings import Bounds, Finding, Sample, family_of, point_name
from .growth_bounds import improve
from .growth_rows import Rows
from .labeling_methods import find_labelings
from .validity import is_defined, notes_on

_MISSING_SHOWN = 8
_MAX_SET_TEXT = 200
_MAX_GROWTH_SIZE = 10_000
_SMALLER_SIZES = (3, 6, 12, 24, 48, 96)
_MAX_WRITTEN_BITS = 128


@dataclass
class _Inquiry:
    """The search about one question. Whoever asks again gets what it has found, and then it goes on."""

    question: Term
    finding: Finding | None = None
    bounds: Bounds = field(default_factory=Bounds)
    rows: Rows | None = None
    _found: list[Theorem] = field(default_factory=list)
    _rest: Iterator[Theorem] | None = None

    def __iter__(self) -> Iterator[Theorem]:
        yield from self._found
        while True:
            # A search that the time limit ends cannot go on, and must start again.
            rest, self._rest = self._rest or self._search(), None
            theorem, self._rest = next(rest, None), rest
            if theorem is None:
                return
            self._found.append(theorem)
            yield theorem

    def _search(self) -> Iterator[Theorem]:
        match self.question:
            case Op("vc", (family,)) if is_defined(family):
                yield from (bound.theorem for bound in find_bounds(family, self.bounds))
            case Op("labelings", (family, members)) if is_defined(family):
                sample = Sample(family, members)
                yield sample.definitions
                for finding in find_labelings(sample):
                    self.finding = finding
                    yield finding.confirm()
            case Op("growth", (family, Num(size))) if is_defined(family):
                # Smaller sizes are cheap. They show which points to try, and may give enough labelings.
                self.rows = Rows(family, (*(n for n in _SMALLER_SIZES if 2 * n <= size), int(size)))
                yield from _growth_facts(self.rows)


# A claim asks twice, for a counterexample and for a proof, and then for the reasons.
_inquiry = per_job(_Inquiry)


def _questions(formula: Term) -> list[Term]:
    """A `vc`, `labelings` or `growth` term for each question that the formula asks about a class."""
    found: dict[Term, None] = {}
    for term in subterms(formula):
        match term:
            case Op("vc" | "vc_finite", (family,)) if class_data(family):
                found[op("vc", family)] = None
            case Op("shatters" | "labelings", (family, members)) if class_data(family):
                if not members.loose and listed_points(members) is not None:
                    found[op("labelings", family, members)] = None
            case Op("growth", (family, size)) if class_data(family) and (n := rational(size)) is not None:
                if n.denominator == 1 and 0 <= n <= _MAX_GROWTH_SIZE:
                    found[op("growth", family, n)] = None
    return list(found)


def validate_classes(formula: Term) -> None:
    """Raise InputError for an empty or undefined class, and for a point outside its class's domain."""
    for term in subterms(formula):
        if class_data(term):
            is_defined(term)
    for question in _questions(formula):
        match question:
            case Op("labelings", (family, members)):
                check_points(family, listed_points(members) or ())


def _growth_facts(rows: Rows) -> Iterator[Theorem]:
    size, given = rows.sizes[-1], set[Term]()
    yield growth_range(rows.family, size)
    for _ in improve(rows):
        for bound in filter(None, (rows.upper[size], rows.lower.get(size))):
            if bound.theorem.formula not in given:
                given.add(bound.theorem.formula)
                yield bound.theorem
        if rows.is_exact(size):
            return


def class_facts(formula: Term) -> Iterator[Theorem]:
    """Theorems without hypotheses, the cheapest first. The formula's questions take turns."""
    validate_classes(formula)
    searches = deque(iter(_inquiry(question)) for question in _questions(formula))
    while searches:
        search = searches.popleft()
        if (theorem := next(search, None)) is not None:
            searches.append(search)
            yield theorem


def _about_points(finding: Finding) -> Iterator[str]:
    sample = finding.sample
    missing = list(islice(finding.missing(), _MISSING_SHOWN))
    if finding.exact or not missing:
        count = finding.at_least if finding.exact else f"at least {finding.at_least}"
        yield f"{sample.data.label} gives these points {count} of the {sample.possible} labelings."
    if missing:
        complete = finding.exact and len(missing) == sample.possible - finding.at_most
        yield f"Missing{'' if complete else ', for example'}: {', '.join(map(sample.text, missing))}."
        yield f"Why {sample.text(missing[0])} is missing: {finding.why_missing(missing[0])}"
    yield finding.reason


def _about_dimension(family: Term, bounds: Bounds) -> Iterator[str]:
    data = family_of(family)
    if bounds.lower:
        yield f"VCdim({data.label}) >= {bounds.lower.value}. {bounds.lower.reason}"
        points = ", ".join(point_name(data, point) for point in bounds.lower.points or ())
        if 0 < len(points) <= _MAX_SET_TEXT:
            yield f"The shattered set is {{{points}}}."
    if bounds.upper:
        yield f"VCdim({data.label}) <= {bounds.upper.value}. {bounds.upper.reason}"
    else:
        yield f"No upper bound on VCdim({data.label}) was proved."


def _about_growth(rows: Rows) -> Iterator[str]:
    size = rows.sizes[-1]
    for sign, bound in ((">=", rows.lower.get(size)), ("<=", rows.upper[size])):
        if bound and bound.value.bit_length() <= _MAX_WRITTEN_BITS:
            yield f"growth({rows.data.label}, {size}) {sign} {bound.value}. {bound.reason}"


def explain(formula: Term) -> tuple[str, ...]:
    """Sentences about what `class_facts` has found. This starts no search."""
    sentences: list[str] = []
    for question in _questions(formula):
        (family, *sets), inquiry = question.children, _inquiry(question)
        if is_defined(family) and not sets:
            sentences += _about_dimension(family, inquiry.bounds)
            continue
        if inquiry.rows:
            sentences += _about_growth(inquiry.rows)
        elif inquiry.finding:
            sentences += _about_points(inquiry.finding)
        sentences += notes_on(family)
    return tuple(dict.fromkeys(sentences))
