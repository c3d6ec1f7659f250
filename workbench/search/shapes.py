"""Asking what form a term has."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import TypeGuard

from ..kernel.build import COMPARISONS, FALSE, TRUE, conj, disj
from ..kernel.sorts import REAL
from ..kernel.terms import Op, Term, subterms


def is_op(term: Term, *names: str) -> TypeGuard[Op]:
    return isinstance(term, Op) and term.name in names


def is_comparison(formula: Term) -> TypeGuard[Op]:
    return is_op(formula, *COMPARISONS) and formula.args[0].type == REAL


def is_numeric(formula: Term) -> bool:
    return all(variable.type == REAL for variable in formula.free)


def uses(names: Sequence[str], *formulas: Term, under_binders: bool = False) -> list[Op]:
    """The subterms that apply one of these operators, outer ones first."""
    found = [
        part for one in formulas for part in _operations(id(one), one, under_binders) if part.name in names
    ]
    return list(dict.fromkeys(found)) if len(formulas) > 1 else found


@lru_cache(maxsize=1 << 13)
def _operations(_id: int, formula: Term, under_binders: bool) -> list[Op]:
    """The id keeps apart terms that are equal but name their bound variables differently."""
    return [part for part in subterms(formula, under_binders=under_binders) if isinstance(part, Op)]


def joined(name: str, parts: Sequence[Term]) -> Term:
    """`and` or `or` of the parts, with `true` and `false` folded away."""
    neutral, decisive, join = (TRUE, FALSE, conj) if name == "and" else (FALSE, TRUE, disj)
    return decisive if decisive in parts else join(*(part for part in parts if part != neutral))


def says_nothing(formula: Term) -> bool:
    """As `w in N -> R^d` does not, once it is written out."""
    match formula:
        case Op("forall", (predicate,)):
            return says_nothing(predicate.children[0])
        case Op("implies", (_, consequence)):
            return says_nothing(consequence)
    return formula == TRUE
