"""A summand multiplied out: constant factors before products of the parts that vary."""

from __future__ import annotations

from collections import Counter
from functools import reduce
from itertools import product
from operator import mul

from ...kernel.build import rational
from ...kernel.terms import Num, Op, Term, Var, op
from .linear_forms import ONE, ZERO, negated, simplified

Monomial = tuple[tuple[Term, int], ...]
Polynomial = dict[Monomial, Term]
_MOST_MONOMIALS, _HIGHEST_POWER = 40, 4


def multiplied_out(body: Term, x: Var) -> dict[Term, Term]:
    """Each varying product with its constant factor. A guess: the identity is still to be proved."""
    found = {_as_term(monomial): weight for monomial, weight in _expand(body, x).items()}
    return {part: weight for part, weight in found.items() if rational(weight) != 0}


def _as_term(monomial: Monomial) -> Term:
    def power(base: Term, k: int) -> Term:
        if isinstance(base, Op) and base.name == "abs" and k % 2 == 0:
            base = base.args[0]
        return base if k == 1 else base**k

    above, below = (
        [power(base, abs(k)) for base, k in monomial if (k > 0) == side] for side in (True, False)
    )
    top = reduce(mul, above) if above else ONE
    return top / reduce(mul, below) if below else top


def _times(a: Polynomial, b: Polynomial) -> Polynomial:
    result: Polynomial = {}
    for (first, c), (second, d) in product(a.items(), b.items()):
        powers = Counter(dict(first))
        powers.update(dict(second))
        monomial = tuple(
            sorted(((base, k) for base, k in powers.items() if k), key=lambda pair: _order(pair[0]))
        )
        result[monomial] = simplified("add", result.get(monomial, ZERO), simplified("mul", c, d))
    return result


def _order(term: Term) -> tuple[int, str]:
    return term.size, repr(term)


def _expand(term: Term, x: Var) -> Polynomial:
    if x not in term.free:
        return {(): term}
    found = _by_form(term, x)
    return {((term, 1),): ONE} if found is None or len(found) > _MOST_MONOMIALS else found


def _by_form(term: Term, x: Var) -> Polynomial | None:
    match term:
        case Op("neg", (inner,)):
            return {monomial: negated(weight) for monomial, weight in _expand(inner, x).items()}
        case Op("add" | "sub" as name, (left, right)):
            a, b = _expand(left, x), _expand(right, x)
            return {key: simplified(name, a.get(key, ZERO), b.get(key, ZERO)) for key in (*a, *b)}
        case Op("mul", (left, right)):
            return _times(_expand(left, x), _expand(right, x))
        case Op("div", (left, right)):
            below = _expand(right, x)
            ((monomial, weight),) = below.items() if len(below) == 1 else [(((right, 1),), ONE)]
            inverse = {tuple((base, -k) for base, k in monomial): simplified("div", ONE, weight)}
            return _times(_expand(left, x), inverse)
        case Op("pow", (base, Num(power))) if power in range(1, _HIGHEST_POWER + 1):
            return reduce(_times, [_expand(base, x)] * int(power))
        case Op("abs", (inner,)) if len(parts := _expand(inner, x)) == 1:
            ((monomial, weight),) = parts.items()
            size = op("abs", weight) if (value := rational(weight)) is None else Num(abs(value))
            return _times({(): size}, {tuple((op("abs", base), k) for base, k in monomial): ONE})
    return None
