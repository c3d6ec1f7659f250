"""No search shows that a VC dimension is infinite, but a bundled theorem may. It is checked afresh here."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, permutations, product
from typing import TYPE_CHECKING

from ..kernel.build import negate
from ..kernel.oracles.classes import FormulaClass
from ..kernel.oracles.symbolic import embedding
from ..kernel.smt import conclude
from ..kernel.sorts import KernelError
from ..kernel.terms import Lit, Num, Op, Term, Var, op, subterms
from ..kernel.theorem import Theorem, named
from ..language.model.claims import Claim
from ..runtime.budget import check_time
from ..search.shattering.periodic import may_oscillate
from .standard import Standard

if TYPE_CHECKING:
    from .library import Entry

_MAX_MAPS = 36
_DIMENSION = ("vc", "vc_finite")


def infinite_dimensions(formula: Term, standard: Standard) -> list[Theorem]:
    """`not vc_finite(C)`, for those classes C of the formula for which a bundled theorem gives it."""
    asked = (part.args[0] for part in subterms(formula) if isinstance(part, Op) and part.name in _DIMENSION)
    found = (infinite_dimension(family, standard) for family in dict.fromkeys(asked))
    return [theorem for theorem in found if theorem is not None]


def infinite_dimension(family: Term, standard: Standard) -> Theorem | None:
    if not may_oscillate(family):
        return None
    from .library import load  # few workers need the reader

    for entry in load([]):
        known = _infinite_class(entry)
        links = None if known is None else _links(known, family)
        outcome = None if links is None else standard.checked(entry)
        if links is not None and outcome is not None and outcome.proved is not None:
            theorem = named(outcome.proved.theorem, entry.claim.name)
            if not theorem.cites and not theorem.hypotheses:
                return conclude(negate(op("vc_finite", family)), [theorem, *links])
    return None


def _infinite_class(entry: Entry) -> Term | None:
    if isinstance(entry.claim, Claim) and not entry.claim.statement.assumptions:
        match entry.claim.statement.conclusion:
            case Op("not", (Op("vc_finite", (family,)),)):
                return family
    return None


def _links(known: Term, family: Term) -> list[Theorem] | None:
    """What carries an infinite dimension over from the known class, if the other holds a copy of it."""
    if known == family:
        return []
    match known, family:
        case Lit(FormulaClass() as small), Lit(FormulaClass() as large):
            points = list(islice(_maps(small.coordinates, large.coordinates), _MAX_MAPS))
            members = list(islice(_maps(small.parameters, large.parameters), _MAX_MAPS))
            for point, member in islice(product(points, members), _MAX_MAPS):
                check_time()
                with suppress(KernelError):
                    return [embedding(known, family, point, member)]
    return None


def _maps(own: Sequence[Var], other: Sequence[Var]) -> Iterator[tuple[Term, ...]]:
    """Ways to put each own variable in one of the other places, with all the rest 0, or all 1."""
    for places in permutations(range(len(other)), len(own)):
        placed = dict(zip(places, own, strict=True))
        for rest in (0, 1) if len(other) > len(own) else (0,):
            yield tuple(placed.get(place, Num(rest)) for place in range(len(other)))
