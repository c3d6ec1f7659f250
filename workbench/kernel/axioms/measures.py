"""What is measurable, and the two facts about means that hold only for measurable quantities."""

from __future__ import annotations

from collections.abc import Iterator

from ..axiom import Axiom
from ..build import (
    TRUE,
    conj,
    disj,
    eq,
    forall,
    fresh,
    implies,
    is_countable,
    is_natural,
    le,
    open_function,
)
from ..functions import FUNCTIONS
from ..sorts import BOOL, REAL, KernelError, distribution_type, function_type, pair_type
from ..terms import App, Lam, Op, Term, Var, lam, op
from ..theorem import rule
from .notation import D, X, Y, absolute, c, f, integrable, k, limit, mean, measurable, surely, x

_BOREL = {*FUNCTIONS, "and", "or", "not", "implies", "ite", "pair", "fst", "snd"}


def jointly_measurable(function: Term) -> Term:
    """A function of two arguments is measurable in both together."""
    first, second = function.type.args[0], function.type.args[1].args[0]
    both = fresh("p", pair_type(first, second), function)
    return measurable(lam(both, function(op("fst", both), op("snd", both))))


def _conditions(term: Term, outcome: Var) -> Iterator[Term]:
    """What makes the term a measurable function of the outcome."""
    parts: tuple[Term, ...] = ()
    match term:
        case _ if term == outcome or outcome not in term.free:
            pass
        case App(function, argument) if outcome not in function.free:
            yield measurable(function)
            parts = (argument,)
        case App(function, argument) if outcome not in argument.free:  # a coordinate
            parts = (function,)
        case App(App(function, first), second) if outcome not in function.free:
            yield jointly_measurable(function)
            parts = first, second
        case Lam():  # all coordinates
            index, value = open_function(term, outcome)
            yield from (forall(index, condition) for condition in _conditions(value, outcome))
        case Op(name, args) if name in _BOREL or (name in ("eq", "ne") and args[0].type in (REAL, BOOL)):
            parts = args
        case Op("mean" | "prob", (distribution, function)) if outcome not in distribution.free:
            yield jointly_measurable(lam(outcome, function))
        case Op("sum" | "prod" | "inf" | "least", (members, function)) if outcome not in members.free:
            yield from _for_countably_many(members, function, outcome)
        case Op("forall" | "exists" as name, (predicate,)):
            index, body = open_function(predicate, outcome)
            guard, rest = TRUE, body
            if isinstance(body, Op) and body.name == ("implies" if name == "forall" else "and"):
                fixed = len(body.args) > 1 and outcome not in body.args[0].free
                guard, rest = (body.args[0], conj(*body.args[1:])) if fixed else (guard, rest)
            yield from _for_countably_many(lam(index, guard), lam(index, rest), outcome)
        case _:
            raise KernelError("this operation is not known to keep a function measurable")
    for part in parts:
        yield from _conditions(part, outcome)


def _for_countably_many(members: Term, function: Term, outcome: Var) -> Iterator[Term]:
    index, value = open_function(function, members, outcome)
    yield disj(op("finite", members), is_countable(members))
    yield from (
        forall(index, implies(members(index), condition)) for condition in _conditions(value, outcome)
    )


@rule
def measurable_parts(function: Term) -> Term:
    """Arithmetic, logic, composition, coordinates, partial means and countable sums, extremes and
    quantifiers keep functions measurable."""
    outcome, body = open_function(function)
    return implies(conj(*_conditions(body, outcome)), measurable(function))


# Fubini's theorem.
y, Q, F = Var("y", Y), Var("Q", distribution_type(Y)), Var("F", function_type(X, Y, REAL))
_rows = surely(D, lambda x: integrable(Q, F(x)))
_absolute = integrable(D, lam(x, mean(Q, lam(y, absolute(F(x, y))))))
_columns = lam(y, mean(D, lam(x, F(x, y))))
_commute = conj(integrable(Q, _columns), eq(mean(D, lam(x, mean(Q, F(x)))), mean(Q, _columns)))
swap = Axiom("swap", [D, Q, F], implies(conj(jointly_measurable(F), _rows, _absolute), _commute))

# Bounded convergence. For indicators of events that increase, it is the continuity of probability.
G = Var("G", function_type(REAL, X, REAL))
_tame = forall(
    k, implies(is_natural(k), conj(measurable(G(k)), surely(D, lambda z: le(absolute(G(k, z)), c))))
)
_converges = surely(D, lambda z: limit(f(z), lam(k, G(k, z))))
continuity = Axiom(
    "continuity", [D, G, f, c], implies(conj(_tame, _converges), limit(mean(D, f), lam(k, mean(D, G(k)))))
)
