"""What declarations tell and types do not: which functions are sequences, and which variables are random."""

from __future__ import annotations

import re
from collections.abc import Iterable

from ...kernel.build import TRUE, conjuncts, open_function, spine
from ...kernel.sorts import REAL
from ...kernel.terms import Lam, Num, Op, Term, Var
from ..model.claims import Formula
from ..model.kinds import is_kind
from ..model.randomness import INLINE_MARK, LAW_MARK, is_law
from ..model.sequences import as_recursion
from ..model.vectors import use_of
from .layout import Writer

# `F in R -> R` leaves no trace in the terms.
_FROM_THE_REALS = re.compile(r"(?:\bR|ℝ|\\mathbb\s*\{R\})\s*(?:->|→|\\to)")


def declared_names(distribution: Term, hint: str) -> list[str]:
    """The variables of a mean, if they seem to come from a `random` or a `draw` line."""
    names = hint.partition("#")[0].rstrip("'").split(",")
    one = distribution
    while isinstance(one, Lam) or (isinstance(one, Op) and one.name in ("iid", "draws")):
        one = one.children[0]
    is_sample = one is not distribution and is_kind("distributions", one.type)
    is_coin = isinstance(one, Op) and one.name == "coin" and one.args[1] == Num(1)
    is_declared = (
        is_coin or is_law(spine(one)[0]) or (is_sample and names[0][:1].isupper() and names != ["S"])
    )
    return (
        names if is_declared and INLINE_MARK not in hint and all(name[:1].isalpha() for name in names) else []
    )


def law_names(out: Writer, distribution: Term) -> str:
    """The variables whose unknown distribution this is, if it is one."""
    head, indices = spine(distribution)
    if not isinstance(head, Var) or not is_law(head):
        return ""
    names = ", ".join(map(out.name, head.name.removeprefix(LAW_MARK).split(",")))
    return out.indexed(names, out.commas(indices)).text if indices else names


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
