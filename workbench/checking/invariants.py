"""What every member of a recursion plainly keeps: a sign, or being part of the first member.

They serve to show that a claim is defined, as where it divides by a sum of weights.
"""

from __future__ import annotations

from collections.abc import Iterator

from ..kernel.build import conj, forall, fresh, ge, gt, implies
from ..kernel.sorts import BOOL, REAL
from ..kernel.terms import Term, op, subterms
from ..kernel.theorem import Theorem, cut, instantiate
from ..language.model.sequences import Recursion, as_recursion, components, integers_from
from ..search.caching import per_job
from ..search.facts import assuming, first, successes, with_facts
from ..search.methods.written_out import written_out
from ..search.shapes import is_op
from ..search.steps import solve


def invariants(
    assumptions: tuple[Term, ...], condition: Term, context: tuple[Term, ...]
) -> Iterator[Theorem]:
    """Of the recursions that a condition speaks of: by their names or, inside a step, by their terms."""
    parts = set(subterms(condition))
    steps = {part.args[2] for part in parts if is_op(part, "rec")}
    for index, formula in enumerate(assumptions):
        if (one := as_recursion(formula)) is None:
            continue
        if formula in context and not parts.isdisjoint(one.sequences):
            yield from _kept(one, assumptions[:index])
        elif one.step in steps and set(assumptions[:index]) <= set(context):
            for theorem in _kept(one, assumptions[:index]):
                unnamed = instantiate(theorem, one.definitions)
                idle = unnamed.hypotheses.difference(context)
                yield cut(unnamed, *successes(solve(hypothesis, (), quick=True) for hypothesis in idle))


@per_job
def _kept(one: Recursion, before: tuple[Term, ...]) -> tuple[Theorem, ...]:
    facts, t = assuming((), *before, one.formula), one.time
    starts = components(one.start, len(one.places))
    guesses = [
        list(_guesses(sequence(t), start))
        for (sequence, delay), start in zip(one.places, starts, strict=True)
        if not delay
    ]

    def always(guess: Term) -> Theorem | None:
        return solve(forall(t, implies(integers_from(one.first)(t), guess)), facts, ["induction"], quick=True)

    if len(guesses) > 1 and (together := always(conj(*(own[0] for own in guesses if own)))) is not None:
        return (together,)
    kept: list[Theorem] = []
    for own in guesses:
        kept += successes([first(map(always, own))])
        facts = with_facts(facts, kept)
    return tuple(kept)


def _guesses(member: Term, start: Term) -> Iterator[Term]:
    """The strongest first."""
    if member.type == REAL:
        yield from (gt(member, 0), ge(member, 0))
    elif member.type.name == "Fun":
        i = fresh("i", member.type.args[0], member, start)
        if member.type.args[1] == BOOL:
            part = forall(i, implies(member(i), start(i)))
            yield from (conj(part, op("finite", member)), part)
        elif member.type.args[1] == REAL:
            entry = written_out(start(i))[0]
            inside = entry.args[0] if is_op(entry, "ite") else conj()
            yield from (forall(i, implies(inside, sign(member(i), 0))) for sign in (gt, ge))
