"""Solving a statement about a probability: a chain is found down to a tail bound, which is solved."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace as amended

from ..faults import InputError
from ..kernel import build
from ..kernel.sorts import REAL
from ..kernel.terms import Op, Term, Var, op, replace, subterms
from ..language.elaboration.standalone import read_claim, read_values
from ..language.model.claims import Chain, Claim, Step
from ..language.model.setting import RISK, H, M, is_use_of
from ..language.printing.plain_text import to_text
from ..search.frames import Frame
from ..search.outlines.covers import Words
from ..search.outlines.pattern import Pattern
from ..search.outlines.proof_text import Writer, proof_text
from ..search.outlines.trials import Trials
from ..search.probability.events import probabilities
from ..search.probability.probability_pool import UPPER
from ..search.sums.linear_forms import polarities
from .claim_text import Unchecked, check_text
from .deriving import derive_now
from .result import Derivation, DerivationStep
from .showing import shown_chain

_SIZE = Var("K")


def derive_guarantee(text: str, unknown: str | None, assume: str, at: str, given: str) -> Derivation:
    at = re.sub(r"\|\s*H\s*\|(?=\s*=)", _SIZE.name, at)
    claim = read_claim(text, assume, given, numbers=read_values(at))
    goal, name = claim.show.term, unknown or M.name
    bounded = [part for part in dict.fromkeys(polarities(goal)) if part[0] in probabilities(goal)]
    if claim.setting is None or len(bounded) != 1 or not isinstance(goal, Op) or goal.args[0].type != REAL:
        raise InputError(
            "with --given, derive solves a bound on one probability, as in Pr[R(erm) > eps] <= delta"
        )
    (probability, side), words = bounded[0], Words(claim.setting)
    assumed = [formula.term for formula in claim.assumptions if formula.term != build.TRUE]
    assumed += _ranges(goal, assumed, claim.setting.realizable)
    frame = Frame((*claim.setting.assumptions, *assumed))
    found = Pattern(Trials(), Writer(claim.show.place), words, frame).bounded(probability, side)
    if found is None:
        return Derivation(name, f"Nothing was derived: no tail bound was found for {to_text(probability)}.")
    bound, steps = found
    size: dict[Term, Term] = {op("card", words(H)): _SIZE}
    inequality = replace(replace(goal, {probability: bound}), size)
    if risks := [part for part in subterms(inequality) if is_use_of(RISK, part)]:
        return Derivation(
            name, f"Nothing was derived: the bound {to_text(bound)} depends on {to_text(risks[0])}."
        )
    if _SIZE in inequality.free and all(_SIZE not in part.free for part in (goal, *assumed)):
        assumed.append(build.eq(_SIZE, op("card", words(H))))
    solved = derive_now(to_text(inequality), unknown, _in_numbers(inequality, assumed, size), at)
    tail = (build.le if side == UPPER else build.ge)(probability, bound)
    try:
        claims = check_text(_claims(claim, given, assumed, tail, steps, inequality, solved), tail).text
    except Unchecked as reason:
        return Derivation(name, f"A bound for {name} was found but could not be checked: {reason}.")
    message = solved.message.replace(to_text(inequality), to_text(goal)) if solved.formula else solved.message
    others = [to_text(part) for part in assumed if any(variable.type != REAL for variable in part.free)]
    note = "This is what the tail bound gives. The statement itself may hold more widely."
    return amended(
        solved,
        message=f"By the tail bound: {message}" if solved.formula is None else message,
        steps=(*_shown(steps), *solved.steps),
        assumptions=(*solved.assumptions, *others),
        notes=(*solved.notes, note),
        claims=claims,
    )


def _ranges(goal: Term, assumed: Sequence[Term], realizable: bool) -> list[Term]:
    """A number of which nothing is assumed is taken to be positive, and a level of risk to be at most 1."""
    numbers = [variable for variable in build.variables([goal]) if variable.type == REAL and variable != M]
    numbers = [number for number in numbers if all(number not in part.free for part in assumed)]
    levels = [number for number in numbers if realizable and number in probabilities(goal)[0].free]
    return [*(build.gt(number, 0) for number in numbers), *(build.le(level, 1) for level in levels)]


def _in_numbers(inequality: Term, assumed: Sequence[Term], size: dict[Term, Term]) -> str:
    counts = [count for count in (_SIZE, M) if count in inequality.free]
    parts = [part for count in counts for part in (build.is_natural(count), build.ge(count, 1))]
    parts += [replace(part, size) for part in assumed if _SIZE not in part.free]
    return "; ".join(to_text(part) for part in parts if all(variable.type == REAL for variable in part.free))


def _claims(
    claim: Claim,
    given: str,
    assumed: Sequence[Term],
    tail: Term,
    steps: Sequence[Step],
    inequality: Term,
    solved: Derivation,
) -> list[str]:
    """The tail bound, the solution of the inequality in numbers, and the statement from these two."""
    head = [f"  given {given}", *(f"  assume {to_text(part)}" for part in assumed)]
    proof = [f"  {line}" for line in proof_text(steps).splitlines()]
    lines = ["claim bound_tail", *head, f"  show {to_text(tail)}", *proof, "", solved.claims or ""]
    if solved.formula is None:
        return lines
    return [
        *lines,
        "claim bound_guarantee",
        *head,
        f"  assume {'; '.join((*solved.assumptions, *solved.conditions, solved.formula))}",
        f"  show {to_text(claim.show.term)}",
        "  proof",
        f"    have tail: {to_text(tail)}  by bound_tail",
        f"    have enough: {to_text(inequality)}  by bound_solved",
        f"    {to_text(claim.show.term)}  by tail, enough",
    ]


def _shown(steps: Sequence[Step]) -> Iterator[DerivationStep]:
    """Only the first chain is set as one; the others are given link by link."""
    for position, step in enumerate(steps):
        if isinstance(step, Chain):
            yield from shown_chain(step, is_joined=position == 0)
