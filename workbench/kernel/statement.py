"""A statement, and what must hold for every part of it to be defined."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from . import build
from .axioms.extremes import has_lower_bound, is_attained
from .build import conj, is_natural, negate
from .functions import FUNCTIONS
from .oracles.classes import FormulaClass
from .sorts import BOOL, OVER_OUTCOMES, KernelError
from .terms import App, Lam, Lit, Num, Op, Term, Var, op
from .theorem import Theorem

_TOTAL = {"and", "or", "not", "implies", "int", "add", "sub", "mul", "neg", "fst", "snd", *build.COMPARISONS}


@dataclass(frozen=True)
class Statement:
    """For all values of its variables at which the assumptions hold, so does the conclusion."""

    assumptions: tuple[Term, ...]
    conclusion: Term

    def __post_init__(self) -> None:
        if any(part.type != BOOL or part.loose for part in self.parts):
            raise KernelError("a statement consists of formulas")

    @property
    def parts(self) -> tuple[Term, ...]:
        return (*self.assumptions, self.conclusion)

    @property
    def failure(self) -> Term:
        """What holds at a counterexample."""
        return conj(*self.assumptions, negate(self.conclusion))

    def is_shown_by(self, theorem: Theorem) -> bool:
        return theorem.formula == self.conclusion and theorem.hypotheses <= set(self.assumptions)


@dataclass(frozen=True)
class Obligation:
    """`term` is defined where it stands if `statement` is true. The `bound` variables have become free."""

    term: Term
    statement: Statement
    bound: frozenset[Var]


def obligations(statement: Statement) -> list[Obligation]:
    parts = statement.parts
    return [duty for index, part in enumerate(parts) for duty in obligations_of(part, parts[:index])]


def obligations_of(term: Term, context: tuple[Term, ...]) -> list[Obligation]:
    """What makes `term` defined wherever `context` holds, read from left to right."""
    found: dict[object, Obligation] = {}
    for duty in _walk(term, context, frozenset(), set()):
        found.setdefault((duty.statement, duty.bound), duty)
    return list(found.values())


def _walk(
    term: Term, context: tuple[Term, ...], bound: frozenset[Var], seen: set[object]
) -> Iterator[Obligation]:
    if _is_total(term) or (term, context, bound) in seen:
        return
    seen.add((term, context, bound))
    if isinstance(term, Lit) and isinstance(term.data, FormulaClass):
        # Its variables are its own, so nothing around it is a guard.
        yield from _walk(term.data.formula, (), term.data.formula.free, seen)
    recursion = _recursion(term)
    if recursion in seen:  # met again in its own step, where only its index is new
        yield from _walk(term.children[3], context, bound, seen)
    else:
        inside = seen if recursion is None else seen | {recursion}
        for part, guards in _guarded_parts(term, context):
            opened = part.free.union(*(guard.free for guard in guards)) - term.free
            yield from _walk(part, (*context, *guards), bound | opened, inside)
    if isinstance(term, Op) and (condition := _domain(term)) is not None:
        yield Obligation(term, Statement(context, condition), bound)


@lru_cache(maxsize=1 << 14)
def _is_total(term: Term) -> bool:
    """Whether it is made of variables and numerals by operations that are defined everywhere."""
    if isinstance(term, App) or (isinstance(term, Op) and term.name in _TOTAL and _domain(term) is None):
        return all(map(_is_total, term.children))
    return isinstance(term, Var | Num)


def _recursion(term: Term) -> tuple[Term, ...] | None:
    return term.args[:3] if isinstance(term, Op) and term.name == "rec" else None


def _guarded_parts(term: Term, context: tuple[Term, ...]) -> list[tuple[Term, tuple[Term, ...]]]:
    match term:
        case Op("and" | "implies", args):
            return [(arg, args[:index]) for index, arg in enumerate(args)]
        case Op("or", args):
            return [(arg, tuple(map(negate, args[:index]))) for index, arg in enumerate(args)]
        case Op("ite", (condition, then, otherwise)):
            return [(condition, ()), (then, (condition,)), (otherwise, (negate(condition),))]
        case Op(name, (over, function)) if name in ("sum", "prod", "inf", "least", "uniform", *OVER_OUTCOMES):
            x, body = build.open_function(function, over, *context)
            return [(over, ()), (body, (op("carrier", over, x) if over.type.name == "Dist" else over(x),))]
        case Op("draws", (sources, size)):
            i, source = build.open_function(sources, size, *context)
            return [(size, ()), (source, (build.integer_range(1, size)(i),))]
        case Op("rec", (first, start, step, time)):
            # By induction, every member is defined if each step is at the members before it.
            t, _ = build.open_function(step, term, *context)
            guards = op("int", t), op("ge", t, first)
            return [(first, ()), (start, ()), (time, ()), (step(t, op("rec", first, start, step, t)), guards)]
        case Lam():
            return [(build.open_function(term, *context)[1], ())]
    if (meaning := build.unfolded(term)) is not None:
        return [(part, ()) for part in (*build.spine(term)[1], meaning)]
    return [(child, ()) for child in term.children]


def _domain(term: Op) -> Term | None:
    match term.name, term.args:
        case name, args if name in FUNCTIONS:
            return FUNCTIONS[name].domain(*args)
        case "sum" | "prod" | "card", (members, *_) if build.as_range(members) is None:
            return op("finite", members)
        case "labelings", (_, members) if not isinstance(members, Lit) and not build.as_listed_set(members):
            return op("finite", members)
        case "inf", (members, function):
            return conj(build.inhabited(members), has_lower_bound(members, function))
        case "least", (members, function):
            return is_attained(members, function)
        case "uniform", (members, _):
            return conj(op("finite", members), build.inhabited(members))
        case "choose", (predicate,):
            return op("exists", predicate)
        case "mean", args:
            return op("integrable", *args)
        case "coin", (chance, _, _):
            return conj(build.le(0, chance), build.le(chance, 1))
        case "iid" | "draws" | "growth", (_, size):
            return is_natural(size)
        case "rec", (first, _, _, time):
            return conj(op("int", first), op("int", time), op("ge", time, first))
        case "inverse", args:
            return op("invertible", *args)
        case "vc", (family,):
            return op("vc_finite", family)
    return None
