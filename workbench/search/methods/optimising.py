"""The best value of a real parameter: infima and suprema over an interval, and an `exists` that needs it."""

from __future__ import annotations

from ...kernel.axioms.extremes import has_lower_bound, infimum, is_attained, is_lower_bound, minimum
from ...kernel.axioms.logic import instance, witness, witness_of
from ...kernel.axioms.notation import A, f, u
from ...kernel.build import conj, conjuncts, eq, implies, inhabited, open_function
from ...kernel.smt import conclude
from ...kernel.sorts import REAL
from ...kernel.statement import obligations_of
from ...kernel.terms import Lam, Op, Term, lam, op, replace
from ...kernel.theorem import Theorem
from ...runtime.budget import remembered, spend
from ..arithmetic.forms import excess
from ..arithmetic.optima import stationary_points
from ..arithmetic.prover import fails_somewhere, prove_counting
from ..arithmetic.relevance import leaves
from ..caching import lemma
from ..counterexamples.boundaries import boundaries
from ..facts import (
    Facts,
    across,
    apply,
    assuming,
    at_terms,
    fingerprint,
    first,
    introduce,
    scope,
    successes,
    sure,
)
from ..shapes import is_op, uses
from ..sums.simplifying import rewritten
from .method import Search

EXTREMES = ("inf", "least")
_ORDER = ("le", "lt", "ge", "gt")


def by_optimum(goal: Term, facts: Facts, search: Search) -> Theorem | None:
    """Each infimum or minimum over an interval is replaced by the least value."""
    found = uses(EXTREMES, goal, *(fact.formula for fact in facts))
    laws = list(successes(_least(one, facts) for one in found if _is_on_an_interval(*one.args)))
    if not laws or search.is_deepest:
        return None
    known = tuple(across(rewritten(fact.formula, laws), fact, forwards=True) for fact in facts)
    same = rewritten(goal, laws)
    theorem = search.deeper.prove(same.formula.children[1], known)
    return None if theorem is None else across(same, theorem, forwards=False)


def by_best_witness(goal: Term, facts: Facts, search: Search) -> Theorem | None:
    """That a function on an interval is bounded or has a least value, or meets an inequality somewhere."""
    if not is_op(goal, "exists") or goal.args[0].type.args[0] != REAL:
        return None
    x, body = open_function(goal.args[0], *scope(facts))
    values: list[Term] = []
    match conjuncts(body):
        case [*_, Op("forall", (Lam(kind, Op("implies", (within, Op("le", (bound, value))))),))]:
            members, function = Lam(kind, within, "y"), Lam(kind, value, "y")
            places = places_of(members, function, facts) if x not in members.free | function.free else []
            values += map(function, places) if bound == x else places
        case [*guards, last] if (margin := excess(last)) is not None:
            values += places_of(lam(x, conj(*guards)), lam(x, -margin[0]), facts)
    return first(apply(instance(goal, value), facts, _by_arithmetic) for value in values)


def places_of(members: Term, function: Term, facts: Facts) -> list[Term]:
    """Where a function may be least on an interval: its stationary points, and the ends."""
    if not _is_on_an_interval(members, function):
        return []
    x, body = open_function(function, members, *scope(facts))
    spend(5)
    places = (*stationary_points(body, x, assuming(facts, members(x))), *boundaries(x, [members(x)]))
    return [place for place in dict.fromkeys(places) if _may_be_defined(function(place), facts)]


def with_least_values(term: Term) -> Term:
    """A term without variables, with the value of each extreme that can be proved in its place."""
    laws = successes(_least(one, ()) for one in uses(EXTREMES, term))
    return replace(term, {law.formula.children[0]: law.formula.children[1] for law in laws})


def _is_on_an_interval(members: Term, function: Term) -> bool:
    """And whether the function is a formula in its argument, with no sum, mean or unknown function of it."""
    if not isinstance(members, Lam) or members.type.args[0] != REAL:
        return False
    x, body = open_function(function, members)
    is_interval = all(is_op(guard, *_ORDER) and x in guard.args for guard in conjuncts(members(x)))
    return is_interval and [leaf for leaf in leaves(body) if x in leaf.free] == [x]


def _may_be_defined(term: Term, facts: Facts) -> bool:
    return not any(fails_somewhere(duty.statement.conclusion, facts) for duty in obligations_of(term, ()))


def _least(extreme: Op, facts: Facts) -> Theorem | None:
    members, function = extreme.args

    def at(place: Term) -> Theorem | None:
        return apply(
            at_terms(_least_value(extreme.name), {A: members, f: function, u: place}), facts, _by_arithmetic
        )

    key = (_least, extreme, fingerprint(facts))
    return remembered(key, lambda: first(map(at, places_of(members, function, facts))))


def _by_arithmetic(goal: Term, facts: Facts) -> Theorem | None:
    def prove(part: Term, known: Facts) -> Theorem | None:
        theorem, units = (None, 0) if fails_somewhere(part, known) else prove_counting(part, known, "full")
        spend(units // 10)
        return theorem

    return introduce(goal, facts, prove)


@lemma
def _least_value(name: str) -> Theorem:
    law, lowest = (infimum if name == "inf" else minimum)(A, f), is_lower_bound(f(u), A, f)
    one, other = law.formula.children[1].children
    if name == "inf":
        steps = [instance(inhabited(A), u), instance(has_lower_bound(A, f), f(u))]
        steps += [instance(one, u), instance(other, f(u))]
    else:
        steps = [instance(is_attained(A, f), u), instance(other, u)]
        steps += [witness(one), instance(lowest, witness_of(one))]
    return sure(conclude(implies(conj(A(u), lowest), eq(op(name, A, lam(u, f(u))), f(u))), [law, *steps]))
