"""Ask the solver, add the rule instances that its model violates, and ask again."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from itertools import combinations, islice, permutations
from math import log
from typing import Any

from flint import arb, fmpq

from ...kernel import smt
from ...kernel.axioms import real
from ...kernel.build import FALSE, TRUE, conj, implies
from ...kernel.terms import Num, Term
from ...kernel.theorem import Theorem
from ...runtime.budget import Budget
from ..solver import attempt
from .context import Context
from .functions import enclose
from .relevance import comparison, leaves, leaves_of, parts
from .sample_points import Valuation, constant_value

Instance = tuple[Callable[..., Theorem], Term, Term]
_SMALL = 2  # cuts this near to 0 are the ones that settle general statements


class Hopeless(Exception):
    """The goal fails at a point where the facts hold."""


@dataclass(frozen=True)
class Refiner:
    effort: int  # of one call of Z3
    rounds: int  # for a goal; a side condition gets fewer
    workspace: smt.Workspace = field(default_factory=smt.Workspace)

    def entails(self, context: Context, formula: Term, rounds: int) -> bool:
        """Whether the ledger can be made to show a formula in normal form."""
        for _ in range(rounds):
            if formula == TRUE or FALSE in context.known:
                return True
            question = implies(conj(*context.known), formula)
            outcome = self._ask(question, "real", context.budget)
            if outcome is None and isinstance(other := self._ask(question, "mixed", context.budget), Theorem):
                outcome = other
            if isinstance(outcome, Theorem):
                context.ledger.add(outcome)
                return True
            if outcome is None or not _refine(context, outcome):
                return False
        return False

    def _ask(self, question: Term, theory: smt.Theory, budget: Budget) -> Theorem | smt.Model | None:
        budget.spend(2 + question.size // 100)
        if (outcome := attempt(question, theory, self.effort, self.workspace)) is None:
            budget.spend(self.effort // 1000)
        return outcome


def _refine(context: Context, model: smt.Model) -> bool:
    """Learn something that rules the model out, if there is anything."""
    unknowns = leaves_of((*context.facts, context.goal))
    values = {
        x: _exact(value) for x in (*context.ring.atoms, *unknowns) if (value := model.value(x)) is not None
    }
    free = {x: values[x] for x in unknowns if x in values and constant_value(x) is None}
    if Valuation(free).breaks(context.goal, context.facts):
        raise Hopeless
    valuation, size = Valuation(values), len(context.known)
    for kind, most in _KINDS:
        fresh = (instance for instance in kind(context, valuation) if instance not in context.tried)
        for instance in list(islice(fresh, most)):
            context.tried.add(instance)
            context.learn(instance[0](*instance[1:]))
        if len(context.known) > size + 1 or (len(context.known) > size and kind is not _integer_gaps):
            return True
    for atom in list(context.ring.atoms):
        ball = constant_value(atom)
        if isinstance(ball, arb) and atom in values and not ball.contains(values[atom]):
            enclose(context, atom, fine=True)
    if len(context.known) == size:
        context.models.append(valuation)
    return len(context.known) > size


def _exact(value: Fraction | bool) -> Any:
    return value if isinstance(value, bool) else fmpq(value.numerator, value.denominator)


def _graph(context: Context, valuation: Valuation) -> list[tuple[Term, Any, Any]]:
    """The positive terms, each with the model's values for it and for its logarithm. The first is 1."""
    pairs = {Num(1): Num(0), **context.logarithms}
    points = [(x, valuation.number(x), valuation.number(y)) for x, y in pairs.items()]
    return [(x, a, b) for x, a, b in points if isinstance(a, fmpq) and isinstance(b, fmpq) and a > 0]


def _orderings(context: Context, valuation: Valuation) -> Iterator[Instance]:
    for (a, x, log_x), (b, y, log_y) in combinations(_graph(context, valuation), 2):
        if ((x < y) != (log_x < log_y) or (x > y) != (log_x > log_y)) and leaves_of((a, b)):
            yield real.log_increasing, a, b


def _tangents(context: Context, valuation: Valuation, at_one: bool) -> Iterator[Instance]:
    for (a, x, log_x), (b, y, log_y) in permutations(_graph(context, valuation), 2):
        if (Num(1) in (a, b)) == at_one and x != y and y * (log_x - log_y) >= x - y and leaves_of((a, b)):
            yield real.log_tangent, a, b


def _scaled_tangents(context: Context, valuation: Valuation) -> Iterator[Instance]:
    """Tangents and comparisons at a round multiple of another point, the roundest first."""
    graph = _graph(context, valuation)
    for steps in (1, 4, 64):
        for (a, x, log_x), (b, y, log_y) in permutations(graph, 2):
            ratio, rise = float(arb(x / y).log()), float(arb(log_x - log_y))
            if not all(term == Num(1) or leaves(term) for term in (a, b)) or not abs(ratio) < 100:
                continue
            if rise > ratio + 1e-12:
                multiple = _round_number(ratio, steps)
                if rise - log(multiple) > float(arb(x / y)) / multiple - 1:
                    yield real.log_tangent, a, multiple * b
            elif rise < ratio - 1e-12 and b == Num(1):
                multiple = _round_number(max((ratio + rise) / 2, ratio - 3), steps)
                if rise < log(multiple) < ratio:
                    yield real.log_increasing, a, Num(multiple)


def _round_number(logarithm: float, steps: int) -> Fraction:
    """A number near exp(logarithm): a power of two times a fraction with denominator `steps`."""
    doublings = round(logarithm / log(2))
    rest = 2 ** (logarithm / log(2) - doublings)
    return Fraction(2) ** doublings * Fraction(round(rest * steps), steps)


def _integer_gaps(context: Context, valuation: Valuation) -> Iterator[Instance]:
    compared = [sides[1] for known in list(context.known) for p in parts(known) if (sides := comparison(p))]
    wholes = [x for x in dict.fromkeys([*context.integers, *context.ring.atoms]) if context.is_whole(x)]
    differences = (a - b for a, b in combinations(wholes, 2))
    for term in (*wholes, *differences, *compared):
        value = valuation.number(term)
        if isinstance(value, fmpq) and value.q != 1 and abs(value) < _SMALL and context.is_whole(term):
            yield real.integer_gap, term, Num(int(value.floor()))


def _wide_integer_gaps(context: Context, valuation: Valuation) -> Iterator[Instance]:
    for term in list(context.integers):
        if isinstance(value := valuation.number(term), fmpq) and value.q != 1:
            yield real.integer_gap, term, Num(int(value.floor()))


# Each kind of instance, the plainest first, with the number that one round may add.
_KINDS: tuple[tuple[Callable[[Context, Valuation], Iterator[Instance]], int], ...] = (
    (_integer_gaps, 3),
    (_orderings, 6),
    (partial(_tangents, at_one=True), 4),
    (partial(_tangents, at_one=False), 2),
    (_wide_integer_gaps, 2),
    (_scaled_tangents, 2),
)
