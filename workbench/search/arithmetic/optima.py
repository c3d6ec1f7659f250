"""Guesses at where a function of one real number is least."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from ...kernel.axioms.calculus import differentiate
from ...kernel.sorts import KernelError
from ...kernel.terms import Num, Term, Var
from ...kernel.theorem import Theorem
from ...runtime.budget import Budget, Exhausted
from .context import Context
from .functions import simplify
from .quotients import product, total
from .ranges import solved_for
from .relevance import is_polynomial, leaves, literals, relevant

_WORK = 200


def stationary_points(term: Term, x: Var, facts: Sequence[Theorem]) -> Iterator[Term]:
    """The zeros of those factors of the derivative that have `x` in one form only, such as `x^2`."""
    with suppress(KernelError, Exhausted):
        slope = differentiate(term, x).slope
        stated = (literal for fact in facts for literal in literals(fact.formula))
        context = Context(
            slope, relevant(slope, list(filter(is_polynomial, stated))), Budget(_WORK), simplify
        )
        for factor, power in context.factors(context.normal(slope))[1]:
            groups: dict[Term, Term] = {}
            for number, powers in context.monomials(factor):
                own = tuple(pair for pair in powers if x in leaves(pair[0]))
                part, rest = product(own), tuple(pair for pair in powers if pair not in own)
                groups[part] = groups.get(part, Num(0)) + total([(number, rest)])
            constant = groups.pop(Num(1), Num(0))
            if power > 0 and len(groups) == 1:
                ((part, weight),) = groups.items()
                if (root := solved_for(x, part, context.normal(-constant / weight))) is not None:
                    yield root
