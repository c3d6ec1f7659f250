"""Derivatives, and formulas that hold on a whole interval."""

from __future__ import annotations

from fractions import Fraction
from itertools import pairwise

from flint import arb, ctx, fmpq

from ..build import conj, forall, ge, gt, implies, le, lt, open_function
from ..evaluate import PRECISIONS, Evaluator
from ..functions import FUNCTIONS, Derivative
from ..sorts import KernelError
from ..terms import Num, Op, Term, Var
from ..theorem import rule
from ..worlds import World


def differentiate(term: Term, x: Var) -> Derivative:
    if x not in term.free or term == x:
        return Derivative(Num(int(term == x)))
    if not isinstance(term, Op) or term.name not in FUNCTIONS:
        raise KernelError("this term has no known derivative")
    if (chain_rule := FUNCTIONS[term.name].derivative) is None:
        raise KernelError(f"{term.name} has no known derivative")
    inner = [differentiate(arg, x) for arg in term.args]
    own = chain_rule(*term.args, *(part.slope for part in inner))
    smooth = dict.fromkeys(guard for part in (*inner, own) for guard in part.smooth)
    continuous = dict.fromkeys(guard for part in (*inner, own) for guard in part.continuous)
    return Derivative(own.slope, tuple(smooth), tuple(continuous))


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
