"""What holds at given numbers, as the fields and sentences of a derivation."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace as amended
from fractions import Fraction

from flint import fmpz

from ..kernel import build
from ..kernel.evaluate import decide
from ..kernel.terms import Term, replace
from ..kernel.worlds import World
from ..runtime.pool import report_progress
from .claim_text import Unchecked
from .question import Question
from .regions import Regions, Stretch
from .result import Derivation
from .sentences import Math, Part, joined, math, with_remarks
from .side_conditions import SMALL_NAMES
from .threshold import Threshold, decimal_text, established, grid_near, numeral


def _text(question: Question, number: Fraction) -> str:
    return str(fmpz(int(number))) if question.whole else decimal_text(number)


def _field(question: Question, number: Fraction | None) -> int | str | None:
    return None if number is None else int(number) if question.whole else decimal_text(number)


def _lead(question: Question, subject: str = "the inequality") -> list[Part]:
    values = [math(variable, "=", value) for variable, value in question.values.items()]
    return ["At ", *joined(", ", values), f" {subject} "] if values else [f"{subject.capitalize()} "]


def without_value(derivation: Derivation, reason: object) -> Derivation:
    return with_remarks(amended(derivation, settled=False), [f"No value: {reason}."])


def with_value(
    derivation: Derivation, question: Question, threshold: Threshold, *more: list[Part]
) -> Derivation:
    x, values, lower = question.unknown, question.values, derivation.kind == "lower"
    capped = [name for name in SMALL_NAMES if name != "eps" or question.target.is_risk]
    small = [v for v, t in values.items() if v.name in capped and decide(build.ge(t, 1), World())]
    if lower and x.name in capped and threshold.value is not None and threshold.value >= 1:
        small.append(x)
    vacuous = "The bound is vacuous: "
    notes: list[list[Part]] = [
        [vacuous, math(name, ">=", "1"), ", and no risk or probability exceeds 1."] for name in small
    ]
    if threshold.everywhere:
        notes.append([vacuous, "it holds for every ", math(x), " that the assumptions allow."])
    sentence = _lead(question)
    if threshold.value is None:
        needed = [formula for formula in question.assumptions if x in formula.free] + [*threshold.limits]
        nowhere = "is vacuous, with no solution: it holds for no "
        sentence += ["holds for every " if threshold.everywhere else nowhere, math(x)]
        sentence += [" with ", *joined("; ", list(map(math, needed)))] if needed else []
        if not threshold.everywhere:
            derivation = amended(derivation, kind="never", intervals=())
    else:
        sentence += ["holds for ", math(x, ">=" if lower else "<=", _text(question, threshold.value))]
        if threshold.limits:
            sentence += [" as long as ", *joined(" and ", list(map(math, threshold.limits)))]
        if threshold.beyond is not None:
            sentence += [", and not at ", math(x, "=", _text(question, threshold.beyond))]
        number = _field(question, threshold.value)
        derivation = amended(derivation, value=number) if lower else amended(derivation, greatest=number)
    return with_remarks(amended(derivation, settled=True), [*sentence, "."], *notes, *more)


def with_minimum(derivation: Derivation, question: Question, place: Term, least: Term) -> Derivation:
    ends = []
    for term in (replace(place, question.values), replace(least, question.values)):
        above = (v for v in grid_near(term, False, 1) if established(build.le(term, numeral(v))) is not None)
        if (end := next(above, None)) is None:
            return without_value(derivation, "it could not be worked out")
        ends.append(decimal_text(end))
    sentence = [*_lead(question, "that is"), math(question.unknown, "=", ends[0]), " and a minimum of "]
    return with_remarks(amended(derivation, value=ends[0]), [*sentence, math(ends[1]), ", both rounded up."])


def with_regions(derivation: Derivation, question: Question) -> Derivation:
    """Solve at the given numbers alone, whatever formula the derivation has."""
    regions = Regions(question)
    runs = regions.runs
    if len(runs) == 1:
        only = regions.stretch(0)
        least = None
        if only.holds and question.whole and runs[0].first >= 0:
            with suppress(Unchecked):
                least = regions.least()
        kind = "always" if least is None else "lower"
        threshold = Threshold(least, everywhere=only.holds, limits=only.limits)
        return _with_claims(with_value(amended(derivation, kind=kind), question, threshold), [only])
    if not runs[-1].holds:
        stretches = [regions.stretch(index) for index in range(len(runs))]
        if len(runs) == 2:
            regions.confirm(runs[0].last, holds=True)
            threshold = Threshold(runs[0].last, runs[1].first, limits=stretches[0].limits)
            derivation = with_value(amended(derivation, kind="upper"), question, threshold)
            return _with_claims(derivation, stretches)
        return _with_intervals(derivation, question, stretches)
    last = regions.stretch(len(runs) - 1)
    regions.confirm(runs[-1].first, holds=True)
    regions.confirm(runs[-2].last, holds=False)
    threshold = Threshold(runs[-1].first, runs[-2].last, limits=last.limits)
    valued = with_value(amended(derivation, kind="lower"), question, threshold)
    if len(runs) == 2:
        return _with_claims(valued, [last])
    regions.confirm(runs[-3].last, holds=True)
    also: list[Part] = ["It also holds at ", math(question.unknown, "=", _text(question, runs[-3].last)), "."]
    partial = _with_claims(with_value(amended(derivation, kind="lower"), question, threshold, also), [last])
    report_progress(partial)
    try:
        return _with_intervals(valued, question, [*map(regions.stretch, range(len(runs) - 1)), last])
    except Unchecked:
        return partial


def _with_claims(derivation: Derivation, stretches: Sequence[Stretch]) -> Derivation:
    texts = [derivation.claims, *(stretch.claims for stretch in stretches)]
    return amended(derivation, claims="\n".join(filter(None, texts)))


def _with_intervals(derivation: Derivation, question: Question, stretches: Sequence[Stretch]) -> Derivation:
    def listed(holds: bool) -> list[Part]:
        parts: list[Part] = []
        for stretch in stretches:
            if stretch.holds == holds:
                limits = map(math, stretch.limits if holds else ())
                parts += [" and for ", *joined(" with ", [_ends(question, stretch), *limits])]
        return parts[1:]

    good = [stretch for stretch in stretches if stretch.holds]
    single = len(good) == 1
    sentence = [*_lead(question), "holds only on an interval: " if single else "holds for ", *listed(True)]
    sentence += [". It fails for ", *listed(False), "."]
    derivation = amended(
        derivation,
        kind="interval" if single else "union",
        intervals=tuple((_field(question, s.low), _field(question, s.high)) for s in good),
        settled=True,
    )
    return _with_claims(with_remarks(derivation, sentence), stretches)


def _ends(question: Question, stretch: Stretch) -> Math:
    x, low, high = question.unknown, stretch.low, stretch.high
    if low is not None and high is not None and low != high:
        return math(_text(question, low), "<=", x, "<=", _text(question, high))
    relation = "=" if low == high else "<=" if low is None else ">="
    return math(x, relation, _text(question, low or high or Fraction(0)))
