"""A guess at a plainer way to write a term with sums."""

from __future__ import annotations

from ...kernel.terms import Term
from ..facts import Facts
from ..shapes import uses
from ..sums.simplifying import Simplifier
from .stated import ground


def tidied(term: Term, facts: Facts) -> Term:
    chain = Simplifier(ground(facts)).chains([term])[0] if uses(["sum"], term) else []
    return chain[-1].formula.children[1] if chain else term
