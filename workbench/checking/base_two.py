"""Whether a refuted claim only has the wrong base: many books write log for the logarithm to base 2."""

from __future__ import annotations

from dataclasses import replace

from ..faults import InputError
from ..kernel.terms import Op, op
from ..kernel.verdict import accept
from ..language.model.claims import RULES, Claim
from ..language.model.constants import transformer
from ..search.facts import assuming
from ..search.refuting import find_counterexample
from ..search.steps import solve
from .definedness import examine

_NOTE = "It is proved with every logarithm to base 2. Here log is natural: write log2 if base 2 is meant."


def base_two_notes(claim: Claim) -> tuple[str, ...]:
    """A note, if the kernel accepts a proof of the claim with log2 for log."""
    variant = _in_base_two(claim)
    statement = variant.statement
    if statement == claim.statement or find_counterexample(statement, "quick") is not None:
        return ()
    try:
        meaning = examine(variant)
    except InputError:
        return ()
    theorem = solve(statement.conclusion, assuming((), *statement.assumptions), RULES)
    if theorem is None or meaning.doubt is not None:
        return ()
    return (_NOTE,) if accept(statement, theorem, meaning.definedness).verdict == "proved" else ()


def _in_base_two(claim: Claim) -> Claim:
    changed = transformer(lambda _, t: op("log2", *t.args) if isinstance(t, Op) and t.name == "log" else t)
    show, *assumptions = (replace(part, term=changed(part.term)) for part in (claim.show, *claim.assumptions))
    return replace(claim, show=show, assumptions=tuple(assumptions), proof=None, marked=None)
