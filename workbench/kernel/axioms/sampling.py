"""Independent draws, and a coin.

The mean over several draws is defined by taking the mean over the last one first. So it needs no
measurability, but the draws cannot trade places without it.
"""

from ..axiom import Axiom
from ..build import (
    anything,
    conj,
    disj,
    eq,
    for_all_in,
    gt,
    implies,
    integer_range,
    is_natural,
    le,
    lt,
    replaced,
)
from ..sorts import REAL, function_type
from ..terms import Var, lam
from .notation import D, X, absolute, carrier, coin, draws, f, i, iid, integrable, m, mean, n, surely, u, x, z

P = Var("P", function_type(REAL, D.type))  # a distribution for each place
S = Var("S", function_type(REAL, X))
F, G = (Var(name, function_type(S.type, REAL)) for name in "FG")

identical_draws = Axiom("identical_draws", [D, m], eq(iid(D, m), draws(lam(i, D), m)))

_can_occur = eq(carrier(draws(P, n), S), for_all_in(integer_range(1, n), lambda i: carrier(P(i), S(i))))
draws_carrier = Axiom("draws_carrier", [P, n, S], implies(is_natural(n), _can_occur))

_none = draws(P, 0)
no_draws = Axiom("no_draws", [P, F], conj(integrable(_none, F), eq(mean(_none, F), F(lam(i, anything(X))))))

# F may be unbounded, if it is at most a quantity G of the earlier draws times a quantity f of the last.
_all, _earlier, _last = draws(P, n + 1), draws(P, n), P(n + 1)
_extended = lam(S, lam(z, F(replaced(S, n + 1, z))))
_at_most = surely(
    _earlier, lambda S: surely(_last, lambda z: le(absolute(_extended(S, z)), absolute(G(S) * f(z))), S)
)
_inner = lam(S, mean(_last, _extended(S)))
last_draw = Axiom(
    "last_draw",
    [P, n, F, G, f],
    implies(
        conj(is_natural(n), integrable(_earlier, G), integrable(_last, f), _at_most),
        conj(integrable(_all, F), integrable(_earlier, _inner), eq(mean(_all, F), mean(_earlier, _inner))),
    ),
)

p = Var("p")
_coin, _is_chance = coin(p, u, x), conj(le(0, p), le(p, 1))
_weighted = conj(integrable(_coin, f), eq(mean(_coin, f), p * f(u) + (1 - p) * f(x)))
coin_mean = Axiom("coin_mean", [_coin, f], implies(_is_chance, _weighted))

_sides = disj(conj(gt(p, 0), eq(z, u)), conj(lt(p, 1), eq(z, x)))
coin_carrier = Axiom("coin_carrier", [_coin, z], implies(_is_chance, eq(carrier(_coin, z), _sides)))
