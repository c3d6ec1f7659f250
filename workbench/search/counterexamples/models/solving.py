"""Values for the parameters of a ground formula: by Z3 where it is linear, else by the search on numbers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction

from flint import arb

from ....kernel.build import FALSE, TRUE, conj, is_integer, lt, negate, rational, variables
from ....kernel.functions import FUNCTIONS
from ....kernel.sorts import BOOL, REAL
from ....kernel.statement import Statement
from ....kernel.terms import Lam, Num, Op, Term, Var, replace, subterms
from ....runtime.budget import Budget
from ...arithmetic.sample_points import constant_value
from ...shapes import is_op
from ...solver import Constraint
from ..drawing_points import Sampler
from ..estimates import Unsupported
from ..numbers import refute
from ..proposals import Effort
from ..round_numbers import fraction
from ..space import Space
from .grounding import Grounder
from .walking import walk

Solution = dict[Var, Term]

_LINEAR = ("neg", "add", "sub", "abs", "min", "max", "int", "lt", "le", "gt", "ge")
_SIMPLE = [
    Fraction(text)
    for text in [
        "1",
        "0",
        "2",
        "-1",
        "1/2",
        "3",
        "-2",
        "1/4",
        "3/4",
        "1/3",
        "4",
        "5",
        "3/2",
        "-1/2",
        "1/10",
        "10",
    ]
]
_SOLVER_EFFORT = 300_000
_MOST_FLAGS = 24  # beyond these, drawing them at random is hopeless
_COMPLETIONS = {"quick": 3, "medium": 12, "full": 24}
# In the grounder's units, of about 30 microseconds.
_WORK = {"quick": 900, "medium": 5000, "full": 40_000}


def solutions(
    parts: Sequence[Term], effort: Effort, budget: Budget, to_show: bool, rounds: int = 0
) -> Iterator[Solution]:
    """Mere proposals. The last part is the likeliest to fail. With `rounds`, the search is a walk."""
    formula, terms = conj(*parts), list(subterms(*parts))
    budget.spend(100 + len(terms))
    curved = _curved(terms)
    if curved is not None and not curved:
        yield from _linear_solution(formula, to_show)
        return
    if Constraint(formula, "linear", _SOLVER_EFFORT).solution(()) == "impossible":
        return
    if rounds:
        yield from _by_walking(parts, rounds, budget)
        return
    flags = [variable for variable in variables(parts) if variable.type == BOOL]
    if curved and flags:
        for fixed in drawn(curved, parts, _COMPLETIONS[effort]):
            budget.spend(100)
            rest = Grounder((), budget, fixed).value(formula)
            yield from (found | fixed for found in _linear_solution(rest, to_show))
    if len(flags) <= _MOST_FLAGS:
        budget.spend(_WORK[effort])
        yield from _by_numbers(parts, flags, effort, to_show)


def _by_walking(parts: Sequence[Term], rounds: int, budget: Budget) -> Iterator[Solution]:
    """A parameter that an equation defines is not searched for: its value need not be round."""
    defined: Solution = {}
    for part in parts:
        sides = replace(part, defined).children if is_op(part, "eq") else ()
        for unknown, value in zip(sides, reversed(sides), strict=True):
            if isinstance(unknown, Var) and unknown not in value.free and is_integer(unknown) not in parts:
                defined = {v: replace(term, {unknown: value}) for v, term in defined.items()}
                defined[unknown] = value
                break
    for found in walk([replace(part, defined) for part in parts], rounds, budget):
        at = Grounder((), budget, found).value
        yield found | {variable: at(term) for variable, term in defined.items()}


def _curved(terms: Sequence[Term]) -> set[Var] | None:
    """Variables with whose values the formula would be linear. None if it has a sum or a quantifier left."""
    found: set[Var] = set()
    products: list[tuple[Term, ...]] = []
    for term in terms:
        if isinstance(term, Lam):
            return None
        if isinstance(term, Op) and term.name in FUNCTIONS and term.name not in _LINEAR:
            if term.name == "mul":
                products.append(term.args)
            else:
                found |= (term.args[1] if term.name == "div" else term).free
    for factors in products:
        found |= min((factor.free - found for factor in factors), key=len)
    return found


def _linear_solution(formula: Term, to_show: bool) -> Iterator[Solution]:
    constants = {
        term: approximation(term) for term in subterms(formula) if term.type == REAL and not term.free
    }
    formula = replace(formula, {term: near for term, near in constants.items() if near is not None})
    free = variables([formula])
    wishes = {v: [False] if v.type == BOOL else _SIMPLE for v in sorted(free, key=lambda v: v.type != BOOL)}
    constraint = Constraint(formula, "linear", _SOLVER_EFFORT)
    if (
        found := constraint.simplest({v: values if to_show else [] for v, values in wishes.items()})
    ) is not None:
        yield {v: Num(x) if isinstance(x, Fraction) else TRUE if x else FALSE for v, x in found.items()}


def approximation(constant: Term) -> Term | None:
    if rational(constant) is not None or not isinstance(ball := constant_value(constant), arb):
        return None
    return (
        None
        if (near := fraction(ball)) is None
        else Num(Fraction(f"{float(near):.12e}") if abs(near) < 1e300 else near)
    )


def _as_numbers(flags: Sequence[Var]) -> dict[Var, Term]:
    """A flag holds where a number is below 1, so that the roundest value makes it false."""
    return {flag: lt(Var(flag.name), 1) for flag in flags}


def _with_flags(terms: Solution, flags: Sequence[Var]) -> Solution:
    below = {flag: constant_value(replace(number, terms)) for flag, number in _as_numbers(flags).items()}
    return terms | {flag: TRUE if truth else FALSE for flag, truth in below.items()}


def _by_numbers(parts: Sequence[Term], flags: list[Var], effort: Effort, to_show: bool) -> Iterator[Solution]:
    *given, last = (replace(part, _as_numbers(flags)) for part in parts)
    if (refuted := refute(Statement(tuple(given), negate(last)), effort, to_show)) is not None:
        yield _with_flags(dict(refuted.terms), flags)


def drawn(chosen: set[Var], parts: Sequence[Term], count: int) -> Iterator[Solution]:
    """Round values for these variables, at which the parts that speak only of them hold."""
    ordered = [variable for variable in variables(parts) if variable in chosen]
    flags = [variable for variable in ordered if variable.type == BOOL]
    own = [replace(part, _as_numbers(flags)) for part in parts if part.free <= chosen]
    mention = conj(*(is_integer(Var(variable.name)) for variable in ordered), TRUE)
    seen: list[Solution] = []
    with suppress(Unsupported):
        space = Space([*own, mention])
        sampler = Sampler(space, irrational=False)
        for _ in range(8 * count):
            recipe = sampler.draw(0)
            is_new = not space.attempt(recipe).shortfall and (terms := space.terms(recipe)) not in seen
            if is_new and len(seen) < count:
                seen.append(terms)
                yield _with_flags(terms, flags)
