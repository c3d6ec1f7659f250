"""Values at which a statement about series seems to fail. Only a proof of the failure refutes it."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from math import inf, isclose, isfinite, isnan, nan

from ...kernel.build import as_range, negate, variables
from ...kernel.evaluate import decide
from ...kernel.sorts import REAL, function_type
from ...kernel.statement import Statement
from ...kernel.terms import Num, Op, Term, Var, lam, replace
from ...kernel.worlds import World
from ...language.operators import SIGNS_OF
from ...runtime.budget import check_time
from ..shapes import is_comparison, uses
from .estimates import estimate, head, number
from .forms import Series, as_convergence, series_in

_k = Var("k")
_POWER = Num(2) ** _k
_NUMBERS = (
    "1",
    "1/2",
    "2",
    "0",
    "1/4",
    "3",
    "3/4",
    "3/2",
    "1/10",
    "9/10",
    "-1",
    "10",
    "1/100",
    "-1/2",
    "100",
)
_SEQUENCES = (
    1 / _POWER,
    4 / _POWER,
    1 / (4 * _POWER),
    Num(0),
    Num(1),
    1 / (_k + 1),
    1 / (_k + 1) ** 2,
    -1 / _POWER,
)
_VALUES: dict[object, list[Term]] = {
    REAL: [Num(Fraction(text)) for text in _NUMBERS],
    function_type(REAL, REAL): [lam(_k, member) for member in _SEQUENCES],
}
_INSTANCES = (0, 1, 2, 3, 10)
_MOST_TERMS, _TOLERANCE = 1500, 1e-6


def suspects(statement: Statement, most: int) -> Iterator[dict[Var, Term]]:
    """The plainest values first, of the `most` that are looked at."""
    unknowns = variables(statement.parts)
    if any(v.type not in _VALUES for v in unknowns):
        return
    parts = (*statement.assumptions, negate(statement.conclusion))
    tried = 0

    def extended(values: dict[Var, Term], room: int) -> Iterator[dict[Var, Term]]:
        """The places of the further values in their lists add up to the room."""
        nonlocal tried
        if len(values) == len(unknowns):
            yield values
            return
        v, options = unknowns[len(values)], _VALUES[unknowns[len(values)].type]
        for place in range(room if v == unknowns[-1] else 0, min(room + 1, len(options))):
            check_time()
            if (tried := tried + 1) > most:
                return
            more = {**values, v: options[place]}
            ready = (part for part in parts if v in part.free and part.free <= more.keys())
            if all(_seems(replace(part, more)) for part in ready):
                yield from extended(more, room - place)

    if all(_seems(part) for part in parts if not part.free):
        for room in range(len(_NUMBERS) * len(unknowns) or 1):
            yield from extended({}, room)


@lru_cache(maxsize=4096)
def _seems(formula: Term) -> bool | None:
    """None where floats cannot tell."""
    if (series := as_convergence(formula)) is not None:
        return None if isnan(estimate(series)) else estimate(series) < inf
    if is_comparison(formula) and series_in(formula):
        left, right = (approximately(side) for side in formula.args)
        sign = 0 if isclose(left, right, rel_tol=_TOLERANCE) else 1 if left > right else -1
        return sign in SIGNS_OF[formula.name] if isfinite(left - right) else None
    match formula:
        case Op("forall" | "exists" as name, (predicate,)) if predicate.type.args[0] == REAL:
            return _joined([predicate(Num(k)) for k in _INSTANCES], name == "exists")
        case Op("and" | "or" as name, parts):
            return _joined(list(parts), name == "or")
        case Op("implies", (condition, consequence)):
            return _seems(consequence) if (holds := _seems(condition)) else None if holds is None else True
        case Op("not", (inner,)):
            return None if (holds := _seems(inner)) is None else not holds
    return decide(formula, World())


def _joined(parts: list[Term], decisive: bool) -> bool | None:
    for part in parts:
        if (holds := _seems(part)) is not (not decisive):
            return holds
    return not decisive


def approximately(term: Term) -> float:
    """The value of a term without variables."""
    values = {series.value: estimate(series) for series in series_in(term)}
    for total in uses(["sum"], term):
        ends = as_range(total.args[0])
        count = number(ends[1] - ends[0] + 1) if ends else inf
        if ends and count <= _MOST_TERMS:
            values[total] = head(Series(ends[0], total.args[1]), int(count)) if count >= 1 else 0
    if not all(map(isfinite, values.values())):
        return nan
    return number(replace(term, {part: Num(Fraction(value)) for part, value in values.items()}))
