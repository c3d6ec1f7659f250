"""The value of a checked bound at given numbers, with a proof that it suffices and that the next does not."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Literal

from flint import arb, ctx, fmpq, fmpz

from ..kernel import build, smt
from ..kernel.arithmetic import Undecided
from ..kernel.axioms.logic import calculation
from ..kernel.evaluate import PRECISIONS, Evaluator, decide
from ..kernel.terms import Num, Op, Term, Var, op, replace
from ..kernel.theorem import Theorem, assume, cut, instantiate
from ..kernel.verdict import Proved
from ..kernel.worlds import World
from ..search.arithmetic.prover import prove
from ..search.counterexamples.boundaries import boundaries
from ..search.counterexamples.round_numbers import magnitude
from .claim_text import Unchecked
from .question import Question, domain, limits_on, undefined_part

_DIGITS = 7
_NEXT_INTEGERS = 20
_LARGEST_BITS = 1 << 18


@dataclass(frozen=True)
class Threshold:
    """The inequality holds from `value` on, or up to it, wherever the `limits` on the unknown do."""

    value: Fraction | None  # None if it holds nowhere, or if what is allowed has an open end
    beyond: Fraction | None = None  # the next value outside, where the inequality was shown not to hold
    everywhere: bool = False  # it holds wherever the assumptions do
    limits: tuple[Term, ...] = ()


def numeral(value: Fraction) -> Term:
    return -Num(-value) if value < 0 else Num(value)


def established(formula: Term) -> Theorem | None:
    """A formula without variables, by calculation or, at an exact tie, by proof."""
    truth = decide(formula, World())
    return calculation(formula) if truth else prove(formula, []) if truth is None else None


def decimal_text(value: Fraction) -> str:
    """A value that `find_threshold` gave for a real unknown, with all its digits."""
    if not value:
        return "0." + "0" * _DIGITS
    power = magnitude(value)
    digits = str(fmpz(int(abs(value) / Fraction(10) ** (power - _DIGITS + 1))))
    number = Decimal(f"{'-' * (value < 0)}{digits[0]}.{digits[1:]}e{power}")
    return f"{number:f}" if -8 < power < _DIGITS else f"{number:e}".replace("e+", "e")


def find_threshold(question: Question, solution: Proved) -> Threshold:
    """`solution` has the bound as its last assumption."""
    question, x, values = question.at_values(), question.unknown, question.values
    inequality, assumptions, whole = question.inequality, question.assumptions, question.whole
    *premises, bound = (replace(formula, values) for formula in solution.statement.assumptions)
    if not isinstance(bound, Op):
        raise Unchecked("the last assumption is not a bound")
    limits = limits_on(x, premises)
    sign = 1 if bound.name in ("ge", "gt") else -1
    nearby = list(grid_near(bound.args[1], whole, sign))
    first = next((value for value in nearby if meets([bound], x, value)), None)
    if first is None:
        raise Unchecked("the bound could not be evaluated closely enough at these values")
    value = first
    if not meets(limits, x, first):
        ends = boundaries(x, limits)
        later = {v for end in ends for v in grid_near(end, whole, sign) if sign * v > sign * first}
        later |= {first + sign * step for step in range(1, _NEXT_INTEGERS) if whole}
        allowed = [v for v in sorted(later, reverse=sign < 0) if meets(limits, x, v)]
        if not allowed:
            return _all_or_nothing(question, sign)
        value = allowed[0]
    reached = op("ge" if sign > 0 else "le", x, numeral(value))
    _prove_sufficient(solution, values, bound, reached, limits)
    beyond = nearby[nearby.index(value) - 1] if value in nearby[1:] else value - sign * unit(value, whole)
    excluded = not meets(assumptions, x, beyond)
    if excluded or value != first:
        if _follows(build.conj(reached, *limits), assumptions):
            return Threshold(value, everywhere=True)
        if _follows(build.conj(bound, *limits), assumptions):
            return Threshold(None, everywhere=True)
    binding = tuple(dict.fromkeys(limit for limit in limits if limit != build.is_integer(x)))
    for limit in binding:
        others = tuple(other for other in binding if other != limit)
        binding = others if _follows(limit, [reached, *others]) else binding
    if excluded:
        # The assumptions leave a gap here, and the inequality may hold again on its other side.
        last = _last_allowed(question, value, sign)
        if last is None or not fails_at(inequality, x, last):
            outside = [*assumptions, *domain(inequality), build.negate(reached)]
            if last is None and _follows(build.negate(inequality), outside, "full"):
                return Threshold(value, limits=binding)
            return _all_or_nothing(question, sign)
        beyond = last
    elif not fails_at(inequality, x, beyond):
        raise Unchecked("the bound suffices at these values, but was not shown to be the best one")
    return Threshold(value, beyond, limits=binding)


def meets(formulas: Sequence[Term], x: Var, value: Fraction) -> bool:
    return all(established(replace(formula, {x: Num(value)})) is not None for formula in formulas)


def fails_at(inequality: Term, x: Var, value: Fraction) -> bool:
    there = replace(inequality, {x: Num(value)})
    return undefined_part(there) is not None or established(build.negate(there)) is not None


def _allowed_ends(question: Question, sign: int) -> set[Fraction]:
    x, assumptions = question.unknown, question.assumptions
    ends = boundaries(x, limits_on(x, assumptions))
    near = {value for end in ends for value in grid_near(end, question.whole, sign)}
    return {value for value in near if meets(assumptions, x, value)}


def _last_allowed(question: Question, value: Fraction, sign: int) -> Fraction | None:
    """The allowed value next to `value` on the unsafe side, if it is shown that none lies between."""
    x, assumptions, whole = question.unknown, question.assumptions, question.whole
    near = _allowed_ends(question, sign)
    near |= {value - sign * step for step in range(1, _NEXT_INTEGERS) if whole}
    before = [v for v in sorted(near, reverse=sign > 0) if sign * v < sign * value]
    last = next((v for v in before if meets(assumptions, x, v)), None)
    if last is None:
        return None
    low, high = sorted((last, value))
    if whole and high - low < _NEXT_INTEGERS:
        between = [replace(build.conj(*assumptions), {x: Num(low + k)}) for k in range(1, int(high - low))]
        return last if all(established(build.negate(point)) is not None for point in between) else None
    gap = build.disj(build.le(x, Num(low)), build.ge(x, Num(high)))
    return last if _follows(gap, assumptions) else None


def _all_or_nothing(question: Question, sign: int) -> Threshold:
    """Where the bound does not settle it: it speaks of one branch, and the assumptions allow others."""
    x, inequality, assumptions = question.unknown, question.inequality, question.assumptions
    ends = sorted(_allowed_ends(question, sign), reverse=sign < 0)
    fails = [fails_at(inequality, x, end) for end in ends]
    if all(fails) and _follows(build.negate(inequality), [*assumptions, *domain(inequality)], "full"):
        return Threshold(None)
    if not any(fails) and _follows(build.conj(*domain(inequality), inequality), assumptions, "full"):
        has_end = bool(ends) and _follows(op("ge" if sign > 0 else "le", x, Num(ends[0])), assumptions)
        return Threshold(ends[0] if has_end else None, everywhere=True)
    raise Unchecked(f"the bound leaves out values of {x.name} that are allowed, and some of those may do too")


def _follows(goal: Term, premises: Sequence[Term], effort: Literal["quick", "full"] = "quick") -> bool:
    facts = [assume(part) for premise in premises for part in build.conjuncts(premise) if part.free]
    return smt.conclude(goal, facts) is not None or prove(goal, facts, effort) is not None


def _prove_sufficient(
    solution: Proved, values: Mapping[Var, Term], bound: Op, reached: Term, limits: Sequence[Term]
) -> None:
    """Derive the inequality at the given numbers from `reached` and the limits on the unknown alone."""
    theorem = instantiate(solution.theorem, values)
    facts = [assume(formula) for formula in (reached, *limits)]
    closed: list[Term] = [Op(bound.name, (reached.children[1], bound.args[1]))]
    for premise in solution.statement.assumptions[:-1]:
        closed += [part for part in build.conjuncts(replace(premise, values)) if not part.free]
    facts += [fact for fact in map(established, closed) if fact is not None]
    lemmas = [smt.conclude(hypothesis, facts) for hypothesis in theorem.hypotheses]
    theorem = cut(theorem, *(lemma for lemma in lemmas if lemma is not None))
    if not theorem.hypotheses <= {reached, *limits}:
        raise Unchecked("the side conditions could not be shown at these values")


def unit(value: Fraction, whole: bool) -> Fraction:
    return Fraction(1) if whole else Fraction(10) ** ((magnitude(value) if value else 0) - _DIGITS + 1)


def grid_near(term: Term, whole: bool, sign: int) -> Iterator[Fraction]:
    """The integers, or short decimals, on each side of a closed term's value, the unsafe side first."""
    match term:
        case Op("ceil" | "floor", (inner,)) | Op("add" | "sub", (Op("ceil" | "floor", (inner,)), Num())):
            term = inner if whole else term  # `inner` is known even at a tie, where its ceiling is not
    middle = centre(term, whole)
    if middle is not None:
        size = unit(middle, whole)
        nearest = round(middle / size)
        for step in (-1, 0, 1, 2):
            value = (nearest + sign * step) * size
            if value % unit(value, whole) == 0 and (middle or step >= 0 or whole):
                yield value


def centre(term: Term, whole: bool) -> Fraction | None:
    for precision in PRECISIONS:
        try:
            with ctx.workprec(precision):
                value = Evaluator(World()).value(term)
        except Undecided:
            continue
        if isinstance(value, fmpq):
            return Fraction(int(value.p), int(value.q))
        if value.contains(0) and value.rad() < arb(2) ** -10_000 and precision == PRECISIONS[-1]:
            return Fraction(0)
        if value.rad() < 0.01 if whole else value.rel_accuracy_bits() > 64:
            mantissa, exponent = map(int, value.mid().man_exp())
            if abs(exponent) < _LARGEST_BITS:
                return mantissa * Fraction(2) ** exponent
            return Fraction(0) if whole and exponent < 0 else None
    return None
