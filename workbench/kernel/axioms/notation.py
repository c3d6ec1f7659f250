"""The letters and symbols in which the axioms are written."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from ..build import for_all_in, function
from ..sorts import BINDERS, REAL, Type, distribution_type, function_type, set_type
from ..terms import Bound, Lam, Operand, Term, Var, op


def _apply(name: str, *args: Operand) -> Term:
    """What a binder ranges over must be a λ. One without a name stands for the function itself."""
    if name in BINDERS and isinstance(last := args[-1], Term) and not isinstance(last, Lam):
        kind = last.type.args[0]
        return op(name, *args[:-1], Lam(kind, last(Bound(0, kind)), ""))
    return op(name, *args)


def symbols(*names: str) -> list[Callable[..., Term]]:
    return [partial(_apply, name) for name in names]


finite, card, total, binom, exp = symbols("finite", "card", "sum", "binom", "exp")
prob, mean, bounded, integrable = symbols("prob", "mean", "bounded", "integrable")
carrier, iid, draws, coin = symbols("carrier", "iid", "draws", "coin")
measurable, limit, absolute = symbols("measurable", "limit", "abs")

X, Y = Type("X"), Type("Y")
a, b, c, i, k, m, n, t = map(Var, "abcikmnt")
u, x, z = (Var(name, X) for name in "uxz")
A, B = (Var(name, set_type(X)) for name in "AB")  # sets, or events
D = Var("D", distribution_type(X))
f = Var("f", function_type(X, REAL))
g = Var("g", function_type(X, Y))


def surely(distribution: Term, holds: Callable[[Var], Term], *avoid: Term) -> Term:
    """`holds` at every outcome of the carrier. `avoid` must list the terms that it builds from."""
    outcomes = function("z", distribution.type.args[0], lambda z: carrier(distribution, z), distribution)
    return for_all_in(outcomes, holds, *avoid)
