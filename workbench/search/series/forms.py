"""Finding series, and statements that they converge, in formulas."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from ...kernel.axioms.extremes import has_lower_bound
from ...kernel.build import for_all_in, ge, integer_range, open_function
from ...kernel.terms import Lam, Op, Term, lam, op, subterms
from ...language.model.sequences import NATURALS, as_series, integers_from, series


class Series(NamedTuple):
    first: Term
    summand: Term

    @property
    def value(self) -> Term:
        return series(self.first, self.summand)

    @property
    def converges(self) -> Term:
        return has_lower_bound(*self.value.children[0].children)

    @property
    def has_no_negative_term(self) -> Term:
        return for_all_in(integers_from(self.first), lambda k: ge(self.summand(k), 0), self.summand)

    def up_to(self, last: Term) -> Term:
        return op("sum", integer_range(self.first, last), self.summand)


def as_convergence(formula: Term) -> Series | None:
    """The series of which the formula says that it converges."""
    match formula:
        case Op("exists", (Lam(_, Op("forall", (Lam(_, Op("implies", (_, Op("le", (_, Op("neg")))))),))),)):
            if not formula.loose:
                n, body = open_function(open_function(formula.args[0])[1].children[0])
                below = lam(n, body.children[1].children[1])
                found = as_series(op("inf", NATURALS, below)) if n.type == below.type.args[1] else None
                if found is not None and Series(*found).converges == formula:
                    return Series(*found)
    return None


@lru_cache(maxsize=4096)
def series_in(formula: Term) -> tuple[Series, ...]:
    """Those outside binders, whose value or convergence it speaks of."""
    found = (
        as_series(part) or as_convergence(part)
        for part in subterms(formula, under_binders=False)
        if isinstance(part, Op) and part.name in ("inf", "exists")
    )
    return tuple(dict.fromkeys(Series(*one) for one in found if one is not None))
