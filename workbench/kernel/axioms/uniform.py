"""The uniform distribution on a finite set, seen through a function."""

from __future__ import annotations

from ..build import (
    anything,
    conj,
    eq,
    fresh,
    function,
    implies,
    indicator,
    inhabited,
    integer_range,
    is_natural,
    some_in,
)
from ..sorts import REAL
from ..terms import Term, lam, op
from ..theorem import rule
from .probability import on_outcomes


def _is_drawable(members: Term) -> Term:
    return conj(op("finite", members), inhabited(members))


@rule
def uniform_probability(members: Term, mapping: Term, event: Term) -> Term:
    """An event's probability is the share of the members at which it happens."""
    hits = function("x", members.type.args[0], lambda x: indicator(event(mapping(x))), event, mapping)
    share = op("sum", members, hits) / op("card", members)
    return implies(_is_drawable(members), eq(op("prob", op("uniform", members, mapping), event), share))


@rule
def uniform_carrier(members: Term, mapping: Term, outcome: Term) -> Term:
    """The outcomes that can occur are the images of the members."""
    is_image = some_in(members, lambda x: eq(outcome, mapping(x)), mapping, outcome)
    return implies(
        _is_drawable(members), eq(op("carrier", op("uniform", members, mapping), outcome), is_image)
    )


@rule
def mapped_draws(members: Term, mapping: Term, relabel: Term, size: Term, event: Term) -> Term:
    """Independent draws, each passed through a function, are independent draws of its value."""
    whole = (members, mapping, relabel, size, event)
    both = function("x", members.type.args[0], lambda x: relabel(mapping(x)), *whole)
    plain, mapped = (op("iid", op("uniform", members, through), size) for through in (mapping, both))

    def passed(sample: Term) -> Term:
        i = fresh("i", REAL, sample, *whole)
        return lam(
            i, op("ite", integer_range(1, size)(i), relabel(sample(i)), anything(relabel.type.args[1]))
        )

    seen = on_outcomes(plain, lambda sample: event(passed(sample)), *whole)
    conditions = conj(_is_drawable(members), is_natural(size))
    return implies(conditions, eq(op("prob", mapped, event), op("prob", plain, seen)))
