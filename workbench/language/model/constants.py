"""Walks that go on into the bodies of definitions and the formulas of classes."""

from __future__ import annotations

from collections.abc import Callable

from ...kernel.oracles.classes import FormulaClass, class_term
from ...kernel.terms import Def, Lit, Term, Var, rebuild, subterms


def inside(term: Term) -> tuple[Term, ...]:
    """The terms that a constant carries."""
    if isinstance(term, Lit) and isinstance(term.data, FormulaClass):
        return (*term.data.coordinates, term.data.formula)
    return (term.body,) if isinstance(term, Def) else ()


def constants(*terms: Term) -> list[Def | Lit]:
    """Each definition and class in the terms, after those that it uses."""
    found: dict[Def | Lit, None] = {}

    def visit(parts: tuple[Term, ...]) -> None:
        for part in subterms(*parts):
            if isinstance(part, Def | Lit) and part not in found:
                visit(inside(part))
                found[part] = None

    visit(terms)
    return list(found)


def transformer(change: Callable[[Term, Term], Term]) -> Callable[[Term], Term]:
    """Rebuilds terms from the leaves up. `change` gets each part as it was, and with its parts changed."""
    done: dict[int, tuple[Term, Term]] = {}

    def visit(term: Term) -> Term:
        if id(term) not in done:
            done[id(term)] = term, change(term, with_new_parts(term))
        return done[id(term)][1]

    def with_new_parts(term: Term) -> Term:
        match term:
            case Def(name, body):
                return Def(name, visit(body))
            case Lit(FormulaClass() as data):
                coordinates = tuple(x for x in map(visit, data.coordinates) if isinstance(x, Var))
                conditions, domain = (tuple(map(visit, parts)) for parts in (data.conditions, data.domain))
                return class_term(FormulaClass(data.label, coordinates, visit(data.body), conditions, domain))
        return rebuild(term, tuple(map(visit, term.children)))

    return visit
