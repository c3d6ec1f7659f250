"""Guessing bounds on a term from its form and from the general facts. Each guess must still be proved."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache, reduce
from itertools import product

from ...kernel.build import conjuncts, open_function, rational
from ...kernel.terms import Num, Op, Term, Var, op, replace
from ...language.model.setting import RISK, TRAINING_ERROR, is_use_of
from ..facts import Facts
from ..quantifiers.matching import match
from ..shapes import is_comparison, is_op
from .linear_forms import ONE, ZERO, negated, simplified

Enclosure = tuple[Term | None, Term | None]  # None where no bound is known
Told = Callable[[Term], Iterable[tuple[bool, Term]]]
_RISING = ("exp", "sqrt", "log", "log2", "log10", "floor", "ceil", "sinh")
_DEEPEST = 3  # bounds that are bounded in turn


def enclosure(function: Term, facts: Facts) -> Enclosure:
    """Bounds on all values of a function, which do not mention its argument."""
    x, body = open_function(function, *(fact.formula for fact in facts))
    return _Encloser(facts).of(body, frozenset([x]), 0)


def enclosure_of(term: Term, varying: frozenset[Var], told: Told) -> Enclosure:
    """The same for a term in some variables. `told` gives its bounds, and whether each is an upper one."""
    return _Encloser((), told).of(term, varying, 0)


class _Encloser:
    def __init__(self, facts: Facts, told: Told = lambda _: ()) -> None:
        self._told, self.of = told, cache(self._of)
        self._formulas = [fact.formula for fact in facts]
        self._stated = [bound for fact in facts for bound in _stated_bounds(fact.formula, frozenset())]

    def _of(self, term: Term, varying: frozenset[Var], depth: int) -> Enclosure:
        if term.free.isdisjoint(varying):
            return term, term
        ends: list[Term | None] = [None, None]
        told = [] if is_op(term, "add", "sub", "neg") else list(self._told(term))
        for is_upper, bound in told:
            if ends[is_upper] is None and bound.free.isdisjoint(varying):
                ends[is_upper] = bound
        for pattern, is_upper, bound, unknowns in self._stated if depth < _DEEPEST else ():
            for found in match(pattern, term, unknowns, {}) if ends[is_upper] is None else ():
                if (value := replace(bound, found)).free.isdisjoint(unknowns):
                    ends[is_upper] = self.of(value, varying, depth + 1)[is_upper]
        low, high = self._by_form(term, varying, depth) if None in ends else ends
        ends = [low if ends[0] is None else ends[0], high if ends[1] is None else ends[1]]
        for is_upper, bound in told if depth < _DEEPEST - 1 else ():
            if ends[is_upper] is None:
                ends[is_upper] = self.of(bound, varying, depth + 1)[is_upper]
        return ends[0], ends[1]

    def _by_form(self, term: Term, varying: frozenset[Var], depth: int) -> Enclosure:
        def of(part: Term) -> Enclosure:
            return self.of(part, varying, depth)

        if is_op(term, "prob") or is_use_of(RISK, term) or is_use_of(TRAINING_ERROR, term):
            return ZERO, ONE
        match term:
            case Op("mean" | "inf" | "least" | "sum" as name, (over, function)):
                x, body = open_function(function, term, *varying, *self._formulas)
                inner = self.of(body, varying | {x}, depth)
                if name != "sum":
                    return inner
                return (
                    _each("mul", inner, (op("card", over),) * 2)
                    if over.free.isdisjoint(varying)
                    else (None, None)
                )
            case Op("neg", (inner,)):
                return _opposite(of(inner))
            case Op("add" | "sub" as name, (a, b)):
                return _each(name, of(a), of(b) if name == "add" else of(b)[::-1])
            case Op("min" | "max" as name, (a, b)):
                # Either argument bounds a minimum from above.
                ends, side = list(_each(name, of(a), of(b))), name == "min"
                ends[side] = next(
                    (end for end in (ends[side], of(a)[side], of(b)[side]) if end is not None), None
                )
                return ends[0], ends[1]
            case Op("ite", (_, a, b)):
                return _each("min", of(a), of(b))[0], _each("max", of(a), of(b))[1]
            case Op("abs", (inner,)):
                return ZERO, _each("max", of(inner), _opposite(of(inner)))[1]
            case Op("pow", (base, Num(power) as exponent)) if power > 0:
                is_even = power % 2 == 0
                return _each("pow", of(op("abs", base) if is_even else base), (exponent, exponent))
            case Op("pow", (base, exponent)) if rational(exponent) is None:
                return ZERO, _product("pow", of(base), of(exponent))[1]
            case Op("mul" | "div" as name, (a, b)):
                return _product(name, of(a), of(b))
            case Op(name, (inner,)) if name in _RISING:
                low, high = (None if end is None else op(name, end) for end in of(inner))
                return ZERO if low is None and name in ("exp", "sqrt") else low, high
            case Op("sin" | "cos" | "tanh", _):
                return Num(-1), ONE
        return None, None


@lru_cache(maxsize=1024)
def _stated_bounds(
    formula: Term, unknowns: frozenset[Var]
) -> tuple[tuple[Term, bool, Term, frozenset[Var]], ...]:
    """Each pattern that a general fact bounds, whether from above, and by what."""
    match formula:
        case Op("forall", (predicate,)):
            x = Var(f"?{len(unknowns)}", predicate.type.args[0])
            return _stated_bounds(predicate(x), unknowns | {x})
        case Op("implies", (_, consequence)):
            return _stated_bounds(consequence, unknowns)
        case Op("and", _):
            return tuple(bound for part in conjuncts(formula) for bound in _stated_bounds(part, unknowns))
        case Op("or", (Op("eq", (side, _)), *_) as options) if all(map(is_comparison, options)):
            values = [option.children[1] for option in options]
            ends = (reduce(lambda a, b: joined(name, a, b), values) for name in ("min", "max"))
            return tuple((side, bool(is_upper), end, unknowns) for is_upper, end in enumerate(ends))
    if not unknowns or not is_comparison(formula):
        return ()
    return tuple((*bound, unknowns) for bound in _sides(formula) if not bound[0].free.isdisjoint(unknowns))


def _sides(comparison: Op) -> Iterator[tuple[Term, bool, Term]]:
    left, right = comparison.args
    orders = {"le": [(left, right)], "lt": [(left, right)], "eq": [(left, right), (right, left)], "ne": []}
    for small, large in orders.get(comparison.name, [(right, left)]):
        yield from (
            (side, side is small, large if side is small else small)
            for side in (small, large)
            if side.children
        )
        if is_op(small, "abs"):
            yield from ((small.args[0], True, large), (small.args[0], False, negated(large)))


def joined(name: str, a: Term, b: Term) -> Term:
    if name not in ("min", "max"):
        return (
            simplified(name, a, b) if name != "pow" else Num(v) if (v := rational(a**b)) is not None else a**b
        )
    values = rational(a), rational(b)
    if values[0] is not None and values[1] is not None:
        return Num((min if name == "min" else max)(values[0], values[1]))
    return a if a == b else op(name, a, b)


def _each(name: str, a: Enclosure, b: Enclosure) -> Enclosure:
    low, high = (None if x is None or y is None else joined(name, x, y) for x, y in zip(a, b, strict=True))
    return low, high


def _opposite(ends: Enclosure) -> Enclosure:
    low, high = (None if end is None else negated(end) for end in ends[::-1])
    return low, high


def _product(name: str, a: Enclosure, b: Enclosure) -> Enclosure:
    for ends, (factor, same) in ((a, b), (b, a))[: 2 if name == "mul" else 1]:
        if factor is not None and factor == same and (value := rational(factor)) is not None:
            return _each(name, ends if value >= 0 else ends[::-1], (factor, factor))
    if name == "div" and a[0] == a[1] == ONE and b[1] is None and b[0] is not None:
        return ZERO, joined(name, ONE, b[0])
    corners = [None if x is None or y is None else joined(name, x, y) for x, y in product(a, b)]
    known = list(dict.fromkeys(corner for corner in corners if corner is not None))
    if None in corners:
        return ZERO if all(
            low is not None and (rational(low) or 0) >= 0 for low in (a[0], b[0])
        ) else None, None
    return reduce(lambda x, y: joined("min", x, y), known), reduce(lambda x, y: joined("max", x, y), known)
