"""Finding the number for an `exists`, such as the constant behind O(·), or the size at which one fails."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import reduce
from itertools import combinations, islice, product

from ...kernel.axioms.logic import witness, witness_of
from ...kernel.axioms.real import rounding
from ...kernel.build import conj, fresh, ge, gt, is_integer, lt, negate, open_function, variables
from ...kernel.evaluate import decide
from ...kernel.smt import conclude
from ...kernel.sorts import REAL
from ...kernel.statement import Statement
from ...kernel.terms import Num, Op, Term, Var, op, replace
from ...kernel.theorem import Theorem, discharge, instantiate
from ...kernel.worlds import World
from ...runtime.budget import remembered, spend
from ..arithmetic.prover import prove_by_induction, prove_counting
from ..counterexamples.boundaries import boundaries
from ..counterexamples.confirming import from_parts
from ..counterexamples.numbers import refute
from ..counterexamples.opening import open_failure
from ..facts import Facts, all_proved, assuming, first, introduce, scope, with_facts
from ..shapes import is_numeric, uses
from ..sums.linear_forms import polarities
from .method import Search

_CONSTANTS = [
    Num(Fraction(text))
    for text in [
        "1",
        "2",
        "4",
        "1/2",
        "10",
        "0",
        "1/10",
        "100",
        "-1",
        "1000",
        "1/1000",
        "1e6",
        "1e-6",
        "-1000",
    ]
]
_MOST_TRIED, _MOST_PROVED = 250, 4


def by_denial(goal: Term, facts: Facts, search: Search) -> Theorem | None:
    """That there is no such number: fix any, suppose its conditions, and deny the rest."""
    match goal:
        case Op("not", (Op("exists", (predicate,)) as some,)) if _is_about_numbers(goal):
            x, body = open_function(predicate, *scope(facts))
            if (general := search.prove(negate(body), facts)) is not None:
                return conclude(goal, [instantiate(general, {x: witness_of(some)}), witness(some)])
        case Op("not", (Op("and", (*conditions, last)),)) if _denied_conditions(goal):
            if (denied := search.prove(negate(last), assuming(facts, *conditions))) is not None:
                return conclude(goal, [discharge(denied, *conditions)])
    return None


def _denied_conditions(goal: Term) -> bool:
    match goal:
        case Op("not", (Op("and", (_, *_, last)),)):
            return _is_about_numbers(last)
    return False


def _is_about_numbers(formula: Term) -> bool:
    return is_numeric(formula) and bool(uses(("forall", "exists"), formula))


def by_witness(goal: Term, facts: Facts, search: Search) -> Theorem | None:
    if search.is_deepest or not _is_about_numbers(goal) or _denied_conditions(goal):
        return None
    opened = open_failure(Statement((), negate(goal)), (REAL,), scope(facts))
    if not opened.witnesses:
        return None
    # One number stands above all those of the goal, and above the reciprocals of the positive ones.
    large = fresh("B", REAL, *opened.parts, *scope(facts))
    floors = [Num(100), *_floors(goal, facts)]
    conditions = (is_integer(large), *(ge(large, floor) for floor in floors))
    value = op("ceil", reduce(lambda a, b: op("max", a, b), floors))
    known = assuming(facts, *conditions) if goal.free else facts
    unknowns = [x for _, x in opened.witnesses]
    context = tuple(fact.formula for fact in known if is_numeric(fact.formula))
    options = [_candidates(x, opened.parts, unknowns, large if goal.free else None) for x in unknowns]

    def prove(part: Term) -> Theorem | None:
        if (theorem := introduce(part, known, prove_by_induction)) is not None:
            return theorem
        if (theorem := search.deeper.prove(part, known)) is not None or large not in part.free:
            return theorem
        # With the other numbers at their worst only one variable is left, and calculus can work on that.
        worst = replace(part, _worst_values(part, large, facts))
        lemma, units = prove_counting(worst, assuming((), *conditions[:2]), "full")
        spend(units // 10)
        return None if lemma is None else search.deeper.prove(part, with_facts(known, [lemma]))

    def attempt(terms: dict[Var, Term]) -> Theorem | None:
        proofs = all_proved(prove(replace(part, terms)) for part in opened.parts)
        theorem = None if proofs is None else from_parts(goal, opened, terms, proofs)
        if theorem is None or not goal.free:
            return theorem
        return conclude(goal, [instantiate(discharge(theorem, *conditions), {large: value}), rounding(value)])

    def likely() -> list[dict[Var, Term]]:
        return list(islice(_unrefuted(opened.parts, unknowns, options, context), _MOST_PROVED))

    return first(map(attempt, remembered((by_witness, goal, context), likely)))


def _floors(goal: Term, facts: Facts) -> Iterator[Term]:
    for x in variables([goal]):
        yield from (2 * x, 2 / x if _is_positive(x, facts) else -2 * x)


def _is_positive(x: Var, facts: Facts) -> bool:
    return any(fact.formula in (gt(x, 0), lt(0, x)) for fact in facts)


def _worst_values(formula: Term, large: Var, facts: Facts) -> dict[Var, Term]:
    signs = {part: sign for part, sign in polarities(formula) if isinstance(part, Var) and part != large}
    return {
        x: large if sign < 0 else 1 / large if _is_positive(x, facts) else -large for x, sign in signs.items()
    }


def _candidates(x: Var, parts: Sequence[Term], unknowns: Sequence[Var], large: Var | None) -> list[Term]:
    edges = [edge for edge in boundaries(x, parts) if edge.free.isdisjoint(unknowns)][:3]
    near = [*edges, *((a + b) / 2 for a, b in combinations(edges, 2)), *(edge + 1 for edge in edges)]
    if is_integer(x) in parts:
        near = [op("ceil", edge) if edge.free else edge for edge in near]
    if large is None:
        return list(dict.fromkeys([*_CONSTANTS, *near]))
    powers = [large, large**2, large**4, Num(3) ** large]
    powers = [*powers, *(1 / power for power in powers), -large, 100 * large**4, Num(3) ** large**2]
    return list(dict.fromkeys([*_CONSTANTS[:2], *powers, *near, *_CONSTANTS[2:]]))


def _unrefuted(
    parts: Sequence[Term], unknowns: Sequence[Var], options: Sequence[list[Term]], context: tuple[Term, ...]
) -> Iterator[dict[Var, Term]]:
    """Choices against which no counterexample is found, the plainest first."""
    places = islice(product(*(range(len(each)) for each in options)), 20_000)
    seen: list[dict[Var, Term]] = []
    for choice in sorted(places, key=lambda place: (max(place), sum(place)))[:_MOST_TRIED]:
        terms = {x: each[place] for x, each, place in zip(unknowns, options, choice, strict=True)}
        statement = Statement(context, replace(conj(*parts), terms))
        failure = conj(*open_failure(statement).parts)
        spend(1)
        if any(decide(replace(failure, point), World()) for point in seen):
            continue
        spend(5)
        if (refuted := refute(statement, "quick", to_show=False)) is None:
            yield terms
        else:
            seen.insert(0, dict(refuted.terms))
