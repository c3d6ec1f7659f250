"""The status of one link. Trials in floating point choose what to ask, and the ordinary checker answers."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from ..runtime.budget import OutOfTime, check_time, seconds_left
from ..runtime.serving import report_progress
from .chains import mismatch
from .definitions import choices, is_named, is_repeated, written_out
from .derivatives import independences
from .findings import Finding
from .growth import as_bound, is_order
from .links import Link
from .means import leaves_a_mean
from .parsing import Parser, Unread
from .peeling import Pair
from .readings import Reading, is_proved, likely_readings
from .shapes import Shapes, swapped_capitals
from .signs import NAMING, OF_SETS, ORDERS
from .slips import fault_of_form
from .spellings import conditions_of_spelling, respelled
from .suspicion import Suspicion
from .trees import Tree, written
from .trials import Trial

_SHARE = 0.3  # of the time limit, for one question to the checker
_LAST_SHARE = 0.9  # of what is left then
_MOST_READINGS = 4
_REFERENCE = re.compile(r"\([0-9]+(?:\.[0-9]+)?\)")
_OUT_OF_TIME = "the time limit ended its check"


def judge(link: Link) -> Finding:
    """The finding so far is reported as progress, and stands if the time runs out."""
    if link.fault:
        return Finding("unread", link.fault)
    try:
        parsers = [Parser(side, link.usage.functions) for side in (link.left, link.right)]
        left, right = (parser.whole() for parser in parsers)
    except Unread as fault:
        if (slip := mismatch(link.left) if link.is_first else "") or (slip := mismatch(link.right)):
            return Finding("suspect", f"its brackets do not match: {slip}")
        return Finding("unread", str(fault))
    latex = f"{written(left)} {link.relation} {written(right)}"
    is_numeric = link.relation == r"\approx" and (left.letters | right.letters) <= {"e", r"\pi"}
    if (bound := as_bound(link.relation, left, right)) and (found := _of_growth(link, bound)):
        return replace(found, latex=latex)
    if link.relation not in ORDERS and not is_numeric:
        return replace(_not_compared(link, left), reading=latex, latex=latex)
    if any(_REFERENCE.fullmatch("".join(side)) for side in (link.left, link.right)):
        return Finding("open", "it speaks of another formula by its number", latex, latex=latex)
    if doubtful := swapped_capitals(respelled("=", left, right)) - link.usage.arrays:
        # They may be matrices, so it must hold for those. They may be numbers, so it is no suspect.
        link = replace(link, is_excused=True, usage=link.usage._replace(arrays=link.usage.arrays | doubtful))
    # A part of the link may not show by itself what its letters are.
    link = replace(link, usage=link.usage._replace(arrays=Shapes((left, right), link.usage).arrays))
    whole = Reading(link, [Pair(ORDERS.get(link.relation, "="), left, right)])
    report_progress(found := replace(whole.finding("open", _OUT_OF_TIME), latex=latex))
    try:
        return replace(_compared(whole, any(parser.is_ambiguous for parser in parsers)), latex=latex)
    except OutOfTime:
        return found


def _not_compared(link: Link, left: Tree) -> Finding:
    if link.relation == NAMING:
        return Finding("definition", "it defines a name")
    if link.relation == r"\propto" and link.is_first and is_named(left):
        return Finding("definition", "it gives a name its value, up to a factor")
    if link.relation not in (*OF_SETS, r"\sim"):
        return Finding("open", "it speaks of a limit or an approximation, which the audit does not judge")
    if link.is_alone and (left.kind in ("name", "list") or link.is_supposed):
        return Finding("definition", "it states a condition")
    return Finding("open", "it compares no numbers")


def _compared(whole: Reading, is_ambiguous: bool) -> Finding:
    link, (sign, left, right), seconds = whole.link, whole.pairs[0], seconds_left() * _SHARE
    if slip := fault_of_form(left, right, sign == "="):
        return whole.finding("suspect", slip)
    role = _role(link, sign, left, right)
    orders = [sorted(n.key for n in side.nodes if is_order(n)) for side in (left, right)]
    if orders[0] != orders[1]:
        if role and not is_order(right):
            return whole.finding("definition", role)
        return whole.finding("open", "it speaks of orders of growth, and no constant was found for them")
    if not role and leaves_a_mean((left, right), link.usage):
        return whole.finding("open", "something random stands both under a mean and outside it")
    unproved, first = None, None
    for reading in islice(_candidates(link, whole.pairs[0], bool(role)), _MOST_READINGS):
        assert reading.likely is not None
        fewest = reading.likely.with_fewest()
        if role and not all(one.is_needed for one in fewest.conditions):
            continue
        trial = (fewest if is_proved(fewest, seconds) else None) if role else reading.proved(seconds)
        if trial is not None:
            return _holding(reading, trial, whole.pairs[0])
        first = first or reading
        unproved = unproved or reading.finding(
            "open", "it may be true as it is read, but no proof was found", fewest
        )
    if role:
        return whole.finding("definition", role)
    rest = seconds_left() * _LAST_SHARE  # the first reading may only have needed longer
    if first and rest > seconds and (trial := first.proved(rest)):
        return _holding(first, trial, whole.pairs[0])
    other = unproved or (None if orders[0] else Suspicion(whole, is_ambiguous, seconds).finding())
    return other or whole.finding("open", "it needs a fact from elsewhere")


def _of_growth(link: Link, bound: Pair) -> Finding | None:
    """It holds or is open: a larger constant may do."""
    link = replace(link, relation=r"\le")
    with suppress(OutOfTime):
        for reading in islice(_candidates(link, bound, False), 1):
            trial = reading.proved(seconds_left() * _SHARE)
            if trial is not None and trial.ranges.get("p") != "fraction":  # here p is a dimension
                return _holding(reading, trial, bound)
    return None


def _holding(reading: Reading, trial: Trial, pair: Pair) -> Finding:
    """With the conditions of the audit's own steps."""
    found = reading.finding("holds", "", trial)
    sides = [written_out(side, reading.definitions) for side in pair[1:]]
    is_respelled = reading.outer != [Pair(pair.sign, *sides)]
    unseen = (
        *reading.conditions_of_means(),
        *(conditions_of_spelling(pair.sign, *sides) if is_respelled else ()),
        *independences(*sides),
    )
    return replace(found, conditions=(*found.conditions, *dict.fromkeys(unseen)))


def _candidates(link: Link, pair: Pair, has_role: bool) -> Iterator[Reading]:
    """What may itself be a definition or a condition takes no help from those nearby."""
    yield from likely_readings(
        replace(link, nearby=(), earlier=()) if has_role else link, *pair, with_members=not has_role
    )
    for chosen in () if has_role else choices(link, pair.left, pair.right):
        check_time()
        for reading in likely_readings(link, pair.sign, *(written_out(side, chosen) for side in pair[1:])):
            reading.definitions = chosen
            yield reading


def _role(link: Link, sign: str, left: Tree, right: Tree) -> str:
    """Why it may be no assertion at all."""
    is_new = link.follows_a_name and left.kind == "apply" and left.parts[1].kind in ("name", "list")
    is_new &= right.kind != "name"
    if (link.is_first or is_new) and link.relation == "=" and is_named(left):
        return "it gives a name its value"
    if is_repeated(link, left, right):
        return "it repeats a definition"
    if link.is_solved and link.relation == "=" and link.right == ("0",) and left.letters:
        return "it is an equation to be solved"
    subjects = [
        side.parts[0] if side.kind == "norm" or side.text == "abs" else side for side in (left, right)
    ]
    is_range = sign != "=" and any(
        subject.kind == "name" and (not other.letters or other.kind == "name")
        for subject, other in zip(subjects, (right, left), strict=True)
    )
    is_condition = (is_range and link.is_first) or (link.is_supposed and link.is_alone)
    is_condition |= link.is_constraint and sign != "="
    return "it states a condition" if is_condition and left.letters | right.letters else ""
