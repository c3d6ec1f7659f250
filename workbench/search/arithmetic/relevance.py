"""Which parts of a formula are arithmetic, and which facts bear on a goal."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache

from ...kernel.build import COMPARISONS, as_range, negate, rational
from ...kernel.sorts import BOOL, REAL
from ...kernel.terms import Num, Op, Term, op
from ...language.operators import CONNECTIVES, OPPOSITE, TRANSCENDENTAL
from ..shapes import is_comparison

_BOUNDS_BOTH = (("lt", "max"), ("le", "max"), ("gt", "min"), ("ge", "min"))
_RING = ("add", "sub", "mul", "neg")
_UNDERSTOOD = {*CONNECTIVES, *COMPARISONS, *_RING, *TRANSCENDENTAL, "div", "pow", "sqrt"}
_UNDERSTOOD |= {"abs", "min", "max", "ite", "ceil", "floor", "int", "e", "pi"}


def is_leaf(term: Term) -> bool:
    """A variable, or a term of which arithmetic knows nothing."""
    if isinstance(term, Op) and term.name in _UNDERSTOOD:
        return any(arg.type not in (REAL, BOOL) for arg in term.args)
    return not isinstance(term, Num)


@lru_cache(maxsize=1 << 14)
def parts(term: Term) -> tuple[Term, ...]:
    """The subterms down to the leaves, each once, inner ones first."""
    inner = () if is_leaf(term) else (part for child in term.children for part in parts(child))
    return (*dict.fromkeys(inner), term)


@lru_cache(maxsize=1 << 14)
def leaves(term: Term) -> tuple[Term, ...]:
    return tuple(filter(is_leaf, parts(term)))


def leaves_of(terms: Iterable[Term]) -> tuple[Term, ...]:
    return tuple(dict.fromkeys(leaf for term in terms for leaf in leaves(term)))


def is_rational(formula: Term) -> bool:
    """Whether it is a polynomial formula but for its divisions."""
    return all(part.name == "div" or _is_polynomial_step(part) for part in _operations(formula))


@lru_cache(maxsize=4096)
def is_polynomial(formula: Term) -> bool:
    """Whether it can be read without knowing the sign of anything."""
    return all(map(_is_polynomial_step, _operations(formula)))


def _operations(formula: Term) -> Iterator[Op]:
    return (part for part in parts(formula) if isinstance(part, Op) and not is_leaf(part))


def _is_polynomial_step(part: Op) -> bool:
    if rational(part) is not None:
        return True
    if part.name in ("div", "pow"):
        second = rational(part.args[1]) or 0
        return second != 0 if part.name == "div" else second > 0 and second.denominator == 1
    return part.name in (*CONNECTIVES, *COMPARISONS, *_RING, "int")


@lru_cache(maxsize=1 << 14)
def linear_parts(term: Term) -> Mapping[Term, Fraction]:
    """The term as a weighted sum of 1 and of what is opaque to linear arithmetic."""
    if (value := rational(term)) is not None:
        return {Num(1): value} if value else {}
    summands: tuple[tuple[Term, Fraction | int], ...]
    match term:
        case Op("add" | "sub" as name, (a, b)):
            summands = (a, 1), (b, 1 if name == "add" else -1)
        case Op("neg", (a,)):
            summands = ((a, -1),)
        case Op("mul", (a, b)) if (factor := rational(a)) is not None:
            summands = ((b, factor),)
        case Op("mul", (a, b)) if (factor := rational(b)) is not None:
            summands = ((a, factor),)
        case Op("div", (a, b)) if factor := rational(b):
            summands = ((a, 1 / factor),)
        case _:
            return {term: Fraction(1)}
    weights: dict[Term, Fraction] = {}
    for summand, scale in summands:
        for part, weight in linear_parts(summand).items():
            scaled = weight if scale == 1 else weight * scale
            weights[part] = weights[part] + scaled if part in weights else scaled
    return {part: weight for part, weight in weights.items() if weight}


def comparison(formula: Term) -> tuple[str, Term, Term] | None:
    return (formula.name, formula.args[0], formula.args[1]) if is_comparison(formula) else None


def literals(formula: Term, holds: bool = True) -> Iterator[Term]:
    """Formulas that together say that `formula` holds (or fails), with negations pushed inwards."""
    match formula:
        case Op("not", (inner,)):
            yield from literals(inner, not holds)
        case Op(name, args) if name == ("and" if holds else "or"):
            for arg in args:
                yield from literals(arg, holds)
        case Op("implies", (condition, consequence)) if not holds:
            yield from literals(condition)
            yield from literals(consequence, False)
        case Op(name, args) if not holds and comparison(formula):
            yield from literals(op(OPPOSITE[name], *args))
        case Op(name, (Op(extreme, options), bound)) if (name, extreme) in _BOUNDS_BOTH:
            for option in options:
                yield from literals(op(name, option, bound))
        case Op(name, (bound, Op(extreme, options))) if (OPPOSITE.get(name), extreme) in _BOUNDS_BOTH:
            for option in options:
                yield from literals(op(name, bound, option))
        case _:
            yield formula if holds else negate(formula)


@lru_cache(maxsize=1 << 14)
def _ties(term: Term) -> frozenset[Term]:
    """The leaves, and those that writing out a binomial coefficient or a sum would bring up."""
    found = set(leaves(term))
    for leaf in leaves(term):
        match leaf:
            case Op("binom", args):
                found.update(*map(_ties, args))
            case Op("sum", (members, summand)) if as_range(members):
                found.update(_ties(summand(0)), summand.free, members.free)
    return frozenset(found)


def relevant(goal: Term, facts: Sequence[Term]) -> tuple[Term, ...]:
    """The facts that a chain of shared leaves ties to the goal. A goal without leaves keeps them all."""
    reached = set(_ties(goal))
    if not reached:
        return tuple(facts)
    size = 0
    while size < len(reached):
        size = len(reached)
        for fact in facts:
            if not reached.isdisjoint(_ties(fact)):
                reached.update(_ties(fact))
    return within_leaves(reached, facts)


def within_leaves(unknowns: Iterable[Term], facts: Sequence[Term]) -> tuple[Term, ...]:
    """The facts that speak of no other leaves."""
    reached = set(unknowns)
    return tuple(fact for fact in facts if reached.issuperset(leaves(fact)))
