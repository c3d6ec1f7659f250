"""Sequences and functions of a number have one type. Their declarations tell them apart."""

from __future__ import annotations

import re
from collections.abc import Iterable

from ...kernel.build import TRUE, conjuncts, open_function
from ...kernel.sorts import REAL
from ...kernel.terms import Lam, Op, Term
from ..model.claims import Formula
from ..model.sequences import as_recursion
from ..model.vectors import use_of

# `F in R -> R` leaves no trace in the terms.
_FROM_THE_REALS = re.compile(r"(?:\bR|ℝ|\\mathbb\s*\{R\})\s*(?:->|→|\\to)")


def sequences_in(formula: Term) -> dict[Term, bool]:
    """For each function of which the formula tells it, whether it is a sequence or a vector."""
    if (recursion := as_recursion(formula)) is not None:
        return dict.fromkeys(recursion.sequences, True)
    found = {}
    for part in conjuncts(formula):
        match use_of(part):
            case "space" | "vectors", (_, member):
                found[member] = True
            case "maps", (Lam() as source, _, member) if not source.loose:
                conditions = conjuncts(open_function(source)[1])
                found[member] = any(isinstance(c, Op) and c.name == "int" for c in conditions)
            case ("convex" | "lipschitz", (_, function, *_)) | ("subgradient", (_, _, function, _)):
                found[function] = False
    return found


def declared_sequences(assumptions: Iterable[Formula]) -> dict[Term, bool]:
    found: dict[Term, bool] = {}
    for formula in assumptions:
        variable, place = formula.declares, formula.place
        if formula.term == TRUE and variable is not None and variable.type.args[:1] == (REAL,):
            if _FROM_THE_REALS.search(place.text[place.column - 1 :][: place.width]):
                found[variable] = False
        else:
            found |= sequences_in(formula.term)
    return found
