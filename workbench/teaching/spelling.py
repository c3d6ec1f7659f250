"""Formulas that say the same in other words. This decides marks, and never what is true."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from math import isclose, isfinite

from ..checking.outline import Context
from ..kernel.build import COMPARISONS, conj, conjuncts, eq, open_function, rational
from ..kernel.smt import conclude
from ..kernel.sorts import REAL
from ..kernel.terms import Num, Op, Term, op, rebuild
from ..language.operators import OPPOSITE
from ..search.arithmetic.relevance import comparison, leaves_of, literals, relevant
from ..search.arithmetic.sample_points import estimate, sample_points
from ..search.facts import assuming
from ..search.methods.written_out import written_out
from ..search.shapes import is_numeric, is_op

Monomial = frozenset[tuple[Term, int]]
Weights = Mapping[Monomial, Fraction]
_LEAST_POINTS = 3
_MOST_DEGREE = 32
_EFFORT = 50_000


@lru_cache(maxsize=4096)
def tidied(formula: Term) -> Term:
    """Equal for formulas that differ in the order of terms, factors or sides. Brackets stay closed."""
    return _tidy(written_out(formula)[0])


def is_idle(formula: Term) -> bool:
    """Whether its two sides are the same but for their spelling, or differ by a number."""
    weights = slack(formula)
    return weights is not None and not any(weights)


@lru_cache(maxsize=1 << 14)
def _tidy(term: Term) -> Term:
    match term:
        case Op("and" | "or" as name, args):
            parts = {
                part for arg in map(_tidy, args) for part in (arg.children if is_op(arg, name) else [arg])
            }
            return parts.pop() if len(parts) == 1 else op(name, *sorted(parts, key=hash))
        case Op(name, (left, right)) if name in COMPARISONS and left.type == REAL:
            weights = _weights(left - right if name in ("gt", "ge") else right - left)
            scale = _leading(weights) if name in ("eq", "ne") else abs(_leading(weights))
            return op({"gt": "lt", "ge": "le"}.get(name, name), 0, _total(weights, scale))
        case Op("not", (Op(name, sides),)) if name in OPPOSITE:
            return _tidy(op(OPPOSITE[name], *sides))
        case Op("eq" | "ne" | "min" | "max" as name, args):
            return op(name, *sorted(map(_tidy, args), key=hash))
        case Op("abs", (inner,)):
            weights = _weights(inner)
            return op("abs", _total(weights, 1 if _leading(weights) > 0 else -1))
        case Op("pow", (Op("e"), exponent)):
            return op("exp", _tidy(exponent))
        case _ if _is_ring_operation(term):
            return _total(_weights(term))
    return rebuild(term, tuple(map(_tidy, term.children))) if term.children else term


def _is_ring_operation(term: Term) -> bool:
    if is_op(term, "pow") and not is_op(term.args[0], "e"):
        return rational(term.args[1]) in range(1, _MOST_DEGREE)
    return is_op(term, "add", "sub", "neg", "mul", "div")


@lru_cache(maxsize=1 << 14)
def _weights(term: Term) -> Weights:
    """The term as a weighted sum of products."""
    if (value := rational(term)) is not None:
        return {frozenset(): value} if value else {}
    if not isinstance(term, Op) or not _is_ring_operation(term):
        return {frozenset([(_tidy(term), 1)]): Fraction(1)}
    if term.name in ("add", "sub", "neg"):
        total: dict[Monomial, Fraction] = {}
        for sign, part in zip((-1 if term.name != "add" else 1, 1), reversed(term.args), strict=False):
            for monomial, weight in _weights(part).items():
                total[monomial] = total.get(monomial, Fraction(0)) + sign * weight
        return {monomial: weight for monomial, weight in total.items() if weight}
    first, second = term.args
    if term.name == "pow":
        return _product((first, int(rational(second) or 0)))
    return _product((first, 1), (second, 1 if term.name == "mul" else -1))


def _product(*powers: tuple[Term, int]) -> Weights:
    scale, exponents = Fraction(1), Counter[Term]()
    for factor, exponent in powers:
        weights = _weights(factor)
        scale *= _leading(weights) ** exponent
        parts = next(iter(weights)) if len(weights) == 1 else [(_total(weights, _leading(weights)), 1)]
        exponents.update({part: degree * exponent for part, degree in parts})
    monomial = frozenset(pair for pair in exponents.items() if pair[1])
    match list(monomial):
        case [(bracket, 1)]:
            return {inner: scale * weight for inner, weight in _weights(bracket).items()}
    return {monomial: scale}


def _leading(weights: Weights) -> Fraction:
    return weights[min(weights, key=hash)] if weights else Fraction(1)


def _total(weights: Weights, scale: Fraction | int = 1) -> Term:
    summands = []
    for monomial in sorted(weights, key=hash):
        product: Term = Num(weights[monomial] / scale)
        for factor, degree in sorted(monomial, key=hash):
            for _ in range(abs(degree)):
                product = product * factor if degree > 0 else product / factor
        summands.append(product)
    return sum(summands[1:], summands[0]) if summands else Num(0)


def slack(formula: Term) -> Weights | None:
    """What a comparison of numbers says is not negative, up to a positive factor."""
    sides = comparison(tidied(formula))
    return _weights(sides[2]) if sides and sides[2].type == REAL else None


def is_a_sign(formula: Term) -> bool:
    """Whether it only tells the sign of a product with no bracket, as `K/delta > 0` and `x^2 >= 0` do."""
    weights = slack(formula) or {}
    return len(weights) == 1 and not any(is_op(factor, "add") for one in weights for factor, _ in one)


def cores(formula: Term) -> Iterator[Term]:
    """The formula, and what it says without its conditions and its leading `forall`s."""
    yield formula
    match formula:
        case Op("implies", (_, consequence)):
            yield from cores(consequence)
        case Op("forall", (predicate,)):
            yield from cores(open_function(predicate)[1])
        case Op("and" | "or", parts):
            for part in parts:
                yield from cores(part)


@lru_cache(maxsize=4096)
def restates(step: Term, goal: Term, context: Context) -> bool:
    """Whether the step is the goal, perhaps under a condition, or with both sides shifted or scaled."""
    wanted = list(cores(goal))
    if (whole := next((part for part in wanted if is_op(part, "and") and part.args), None)) is not None:
        return all(restates(step, part, context) for part in conjuncts(whole))
    return any(_is_multiple(tidied(own), tidied(other), context) for own in cores(step) for other in wanted)


@lru_cache(maxsize=4096)
def amounts_to(step: Term, goal: Term, context: Context) -> bool:
    """As `restates`, or each gives the other by polynomial algebra, which does not give either alone."""
    if restates(step, goal, context):
        return True
    own, other = (tidied(list(cores(formula))[-1]) for formula in (step, goal))
    if not (
        is_op(own, "le", "lt") and is_op(other, "le", "lt") and own.free <= other.free | conj(*context).free
    ):
        return False
    facts = assuming((), *(tidied(fact) for fact in context if is_numeric(fact)))
    return (
        conclude(eq(own, other), facts, "real", _EFFORT) is not None
        and conclude(other, facts, "real", _EFFORT) is None
    )


def _is_multiple(step: Term, goal: Term, context: Context) -> bool:
    if step == goal:
        return True
    if not (is_op(step, "le", "lt") and is_op(goal, "le", "lt")):
        return False
    given = relevant(conj(step, goal), [literal for fact in context for literal in literals(fact)])
    given = tuple(fact for fact in given if comparison(fact) or is_op(fact, "int"))
    ratios = []
    for point in sample_points(given, leaves_of((*given, step, goal))):
        own, other = estimate(step.args[1], point), estimate(goal.args[1], point)
        # Rounding swamps a slack that is tiny, or is a difference of huge values.
        if own is not None and other is not None and isfinite(own) and 1e-6 < abs(other) < 1e6:
            ratios.append(own / other)
    agreeing = max((sum(isclose(a, b, rel_tol=1e-6) for b in ratios) for a in ratios if a > 0), default=0)
    return agreeing >= max(_LEAST_POINTS, len(ratios) - 1)


def is_one_rule(formula: Term) -> bool:
    """Whether it is written as one use of monotonicity, of a tangent bound, or of a square's sign."""
    weights = slack(list(cores(formula))[-1])
    if not weights or not is_op(tidied(list(cores(formula))[-1]), "le", "lt"):
        return False
    if all(any(degree % 2 == 0 for _, degree in monomial) for monomial in weights if monomial):
        signs = {weight > 0 for weight in weights.values()}
        has_bracket = any(is_op(factor, "add") for monomial in weights for factor, _ in monomial)
        if len(signs) == 1 and has_bracket:
            return True
    if len(weights) == 2 and sum(weights.values()) == 0:
        first, second = weights
        match list(first - second), list(second - first):
            case [(Op(name), degree)], [(Op(other), same)] if (name, degree) == (other, same):
                return True
    for factor in {factor for monomial in weights for factor, _ in monomial}:
        if is_op(factor, "exp", "log"):
            inner = factor.args[0]
            tangent = op("le", 1 + inner, factor) if factor.name == "exp" else op("le", factor, inner - 1)
            if slack(tangent) == weights:
                return True
    return False
