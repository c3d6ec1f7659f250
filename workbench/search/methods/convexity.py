"""Functions of vectors: when two arguments are one vector, and when one lies between two others."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, permutations

from ...kernel.axioms.logic import extensionality, instance
from ...kernel.build import eq, fresh, le, rational
from ...kernel.smt import conclude
from ...kernel.sorts import REAL
from ...kernel.terms import App, Lam, Op, Term, Var, lam, subterms
from ...kernel.theorem import Theorem, assume, detach
from ..arithmetic.prover import fails_somewhere, normal_form
from ..facts import Facts, apply, scope, successes, with_facts
from ..shapes import is_op
from ..sums.expanding import multiplied_out
from ..sums.linear_forms import ZERO
from ..sums.single_terms import seems_false_here
from .method import Search

_MOST_ARGUMENTS = 7


def _values(stated: list[Term]) -> dict[Term, list[Term]]:
    """The arguments at which each unknown function is taken."""
    found: dict[Term, list[Term]] = {}
    for part in subterms(*stated):
        if isinstance(part, App) and isinstance(part.function, Var) and not part.loose:
            found.setdefault(part.function, []).append(part.argument)
    return {function: arguments[:_MOST_ARGUMENTS] for function, arguments in found.items()}


def _entry(argument: Term, place: Var) -> Term:
    """Of a vector at a place inside its dimension. A number is its own."""
    value = argument(place) if argument.type != REAL else argument
    return value.args[1] if is_op(value, "ite") and argument.type != REAL else value


def _places(vector: Term, place: Var) -> tuple[Term, ...]:
    return vector(place).children[:1] if vector.type != REAL and is_op(vector(place), "ite") else ()


def same_arguments(stated: list[Term], facts: Facts, search: Search) -> Iterator[Theorem]:
    """That a function has one value at two spellings of a vector or a number."""
    for function, arguments in _values(stated).items():
        for a, b in combinations(arguments, 2):
            is_spelled = (isinstance(a, Lam) and isinstance(b, Lam)) or (
                a.type == REAL and a.children and b.children
            )
            place = fresh("i", REAL, a, b)
            if is_spelled and not seems_false_here(
                eq(_entry(a, place), _entry(b, place)), with_facts(facts, map(assume, _places(a, place)))
            ):
                law = extensionality(a, b) if a.type != REAL else None
                same = (
                    search.close(eq(a, b), facts, "quick")
                    if law is None
                    else search.prove(law.formula.children[1], facts)
                )
                if same is not None:
                    yield from successes(
                        [conclude(eq(function(a), function(b)), list(successes([same, law])))]
                    )


def convex_instances(goal: Term, known: Facts, general: Facts, search: Search) -> Iterator[Theorem]:
    """For each fact that says that F is convex: at each argument of F that lies between two others."""
    for fact in general:
        kinds, body = [], fact.formula
        while is_op(body, "forall") and isinstance(binder := body.args[0], Lam):
            kinds.append(binder.parameter)
            body = binder.body
        match kinds, body:
            case [kind, other, step], Op("implies", (_, Op("le", (App(Var() as function, _), _)))):
                if (kind, step) != (other, REAL):
                    continue
                arguments = _values([goal, *(one.formula for one in known)]).get(function, [])
                for u, v, t in _between(arguments, kind, (*known, *general)):
                    if any(fails_somewhere(side, known) for side in (le(0, t), le(t, 1))):
                        continue
                    found = fact
                    for value in (u, v, t):
                        found = detach(instance(found.formula, value), found)
                    yield from successes([apply(found, known, search.prove)])


def _between(arguments: list[Term], kind: object, facts: Facts) -> Iterator[tuple[Term, Term, Term]]:
    """Each u, v and t for which `t*u + (1 - t)*v` seems to be one of the arguments."""
    place = fresh("i", REAL, *arguments, *scope(facts))
    if kind == REAL:
        for middle, u, v in permutations(arguments, 3):
            if arguments.index(u) < arguments.index(v):
                yield u, v, normal_form((middle - v) / (u - v), facts) if rational(u - v) != 0 else ZERO
        return
    forms = [
        multiplied_out(_entry(argument, place), place) for argument in arguments if isinstance(argument, Lam)
    ]
    vectors = [lam(place, _entry(argument, place)) for argument in arguments if isinstance(argument, Lam)]
    for (inner, _), (first, u), (last, v) in permutations(zip(forms, vectors, strict=True), 3):
        if vectors.index(u) < vectors.index(v):
            for part in (*first, *last):
                width = normal_form(first.get(part, ZERO) - last.get(part, ZERO), facts)
                if rational(width) != 0:
                    yield u, v, normal_form((inner.get(part, ZERO) - last.get(part, ZERO)) / width, facts)
                    break
