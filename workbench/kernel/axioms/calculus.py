"""Derivatives, and formulas that hold on a whole interval."""

from __future__ import annotations

from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from flint import arb, ctx, fmpq

from ..build import conj, disj, forall, ge, gt, implies, le, lt, ne, open_function, rational
from ..evaluate import PRECISIONS, Evaluator
from ..sorts import REAL, KernelError
from ..terms import Num, Op, Term, Var, op
from ..theorem import rule
from ..worlds import World


class Derivative(NamedTuple):
    """Where `smooth` holds the derivative is `slope`. On a set where `continuous` holds, so is the term."""

    slope: Term
    smooth: tuple[Term, ...] = ()
    continuous: tuple[Term, ...] = ()


def differentiate(term: Term, x: Var) -> Derivative:
    if x not in term.free or term == x:
        return Derivative(Num(int(term == x)))
    if not isinstance(term, Op) or any(part.type != REAL for part in (term, *term.args)):
        raise KernelError("this term has no known derivative")
    inner = [differentiate(arg, x) for arg in term.args]
    own = _chain_rule(term, inner[0].slope, inner[-1].slope)
    smooth = dict.fromkeys(guard for part in (*inner, own) for guard in part.smooth)
    continuous = dict.fromkeys(guard for part in (*inner, own) for guard in part.continuous)
    return Derivative(own.slope, tuple(smooth), tuple(continuous))


def _times(slope: Term, factor: Term) -> Term:
    return slope if slope == Num(0) else factor if slope == Num(1) else slope * factor


def _plus(a: Term, b: Term) -> Term:
    return b if a == Num(0) else a if b == Num(0) else a + b


def _chain_rule(term: Op, du: Term, dv: Term) -> Derivative:
    """One operation on `u`, or on `u` and `v`, whose derivatives are given."""
    u, v = term.args[0], term.args[-1]
    match term.name:
        case "neg":
            return Derivative(-du)
        case "add":
            return Derivative(_plus(du, dv))
        case "sub":
            return Derivative(_plus(du, _times(dv, Num(-1))))
        case "mul":
            return Derivative(_plus(_times(du, v), _times(dv, u)))
        case "div":
            return Derivative((du - _times(dv, term)) / v, (ne(v, 0),), (ne(v, 0),))
        case "exp":
            return Derivative(_times(du, term))
        case "log":
            return Derivative(du / u, (gt(u, 0),), (gt(u, 0),))
        case "log2" | "log10":
            base = 2 if term.name == "log2" else 10
            return Derivative(du / u / op("log", base), (gt(u, 0),), (gt(u, 0),))
        case "sqrt":
            return Derivative(du / (2 * term), (gt(u, 0),), (ge(u, 0),))
        case "pow" if (n := rational(v)) is not None and n.denominator == 1:
            guards = (ne(u, 0),) if n < 0 else ()
            return Derivative(_times(du, n * u ** Num(n - 1)) if n else Num(0), guards, guards)
        case "pow":
            slope = term * _plus(_times(dv, op("log", u)), _times(du, v / u))
            return Derivative(slope, (gt(u, 0),), (ge(u, 0), disj(gt(u, 0), gt(v, 0))))
    raise KernelError(f"{term.name} has no known derivative")


@rule
def derivative_sign(function: Term, a: Term, b: Term, strict: bool) -> Term:
    """A function that is continuous on [a, b], with a derivative >= 0 (or > 0) inside, rises from a to b."""
    x, body = open_function(function, a, b)
    slope, smooth, continuous = differentiate(body, x)
    closed = forall(x, implies(conj(le(a, x), le(x, b)), conj(*continuous)))
    inside = forall(x, implies(conj(lt(a, x), lt(x, b)), conj(*smooth, (gt if strict else ge)(slope, 0))))
    return implies(conj(lt(a, b), closed, inside), (lt if strict else le)(function(a), function(b)))


class _OnBall(Evaluator):
    def __init__(self, x: Var, ball: arb) -> None:
        super().__init__(World())
        self._known[x] = ball


def holds_between(formula: Term, x: Var, low: Fraction, high: Fraction) -> bool:
    """Whether the formula is true with one ball for `x` that covers both ends."""
    with ctx.workprec(PRECISIONS[0]):
        first, last = (arb(fmpq(end.numerator, end.denominator)) for end in (low, high))
        return _OnBall(x, first.union(last)).truth(formula) is True


@rule
def subdivision(formula: Term, x: Var, cuts: tuple[Fraction, ...]) -> Term:
    """What ball arithmetic finds true from each cut to the next holds from the first cut to the last."""
    if len(cuts) < 2 or not all(holds_between(formula, x, *piece) for piece in pairwise(cuts)):
        raise KernelError("ball arithmetic does not show this formula on every piece")
    return implies(conj(le(cuts[0], x), le(x, cuts[-1])), formula)
