"""The one fact that needs countable additivity, and so measurable functions."""

from __future__ import annotations

from collections.abc import Iterator

from ..build import conj, exists, fresh, gt, implies, le, lt, open_function
from ..functions import REGULAR
from ..sorts import BOOL, REAL, KernelError
from ..terms import App, Op, Term, Var, lam, op
from ..theorem import rule

_BOREL = REGULAR | {"and", "or", "not", "implies", "ite", "pair", "fst", "snd"}


def _outer_functions(term: Term, outcome: Var) -> Iterator[Term]:
    match term:
        case _ if term == outcome or outcome not in term.free:
            return
        case App(function, argument) if outcome not in function.free:
            yield function
            parts: tuple[Term, ...] = (argument,)
        case Op(name, args) if name in _BOREL or (name in ("eq", "ne") and args[0].type in (REAL, BOOL)):
            parts = args
        case _:
            raise KernelError("this operation is not known to keep a function measurable")
    for part in parts:
        yield from _outer_functions(part, outcome)


@rule
def measurable_parts(function: Term) -> Term:
    """Arithmetic, comparisons, logic and composition keep functions measurable."""
    outcome, body = open_function(function)
    parts = [op("measurable", part) for part in _outer_functions(body, outcome)]
    return implies(conj(*parts), op("measurable", function))


@rule
def quantile(distribution: Term, event: Term, position: Term, mass: Term) -> Term:
    """An event of more than a given mass has at most that mass below some t, and at least that up to t."""
    t = fresh("t", REAL, distribution, event, position, mass)
    z = fresh("z", distribution.type.args[0], event, position, t)
    below, up_to = (
        op("prob", distribution, lam(z, conj(event(z), compare(position(z), t)))) for compare in (lt, le)
    )
    measurable = (op("measurable", event), op("measurable", position))
    conditions = conj(*measurable, gt(mass, 0), gt(op("prob", distribution, event), mass))
    return implies(conditions, exists(t, conj(le(below, mass), le(mass, up_to))))
