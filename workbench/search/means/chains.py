"""Means of means: what `E[…]` and `Pr[…]` over several independent things stand for."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from ...kernel.build import forall, implies, open_function
from ...kernel.terms import Term
from ...kernel.theorem import Theorem, assume, discharge, generalize
from ...language.model.randomness import Source, averaged
from ..facts import Facts, with_facts
from ..shapes import is_op
from .stated import with_outcomes


class Chain(NamedTuple):
    sources: tuple[Source, ...]  # the outermost first
    body: Term  # a number, or for a probability a formula

    def varies(self, term: Term) -> bool:
        return any(source.outcome in term.free for source in self.sources)

    def mean(self, quantity: Term) -> Term:
        return averaged(self.sources, quantity)

    def body_of(self, mean: Term) -> Term | None:
        """What a mean over the same sources is the mean of."""
        for source in self.sources:
            if not is_op(mean, "mean") or mean.args[0] != source.distribution:
                return None
            mean = mean.args[1](source.outcome)
        return mean

    def surely(self, formula: Term) -> Term:
        for source in reversed(self.sources):
            formula = forall(source.outcome, implies(source.can_occur, formula))
        return formula

    def pointwise(self, facts: Facts, show: Callable[[Facts], Theorem | None]) -> Theorem | None:
        """What is shown for any outcomes that can occur holds for all."""
        theorem = show(with_outcomes(with_facts(facts, (assume(one.can_occur) for one in self.sources))))
        for source in reversed(self.sources) if theorem is not None else ():
            theorem = (
                None if theorem is None else generalize(discharge(theorem, source.can_occur), source.outcome)
            )
        return theorem


def chain_of(term: Term, *avoid: Term) -> Chain:
    sources: list[Source] = []
    body = term
    while is_op(body, "mean", "prob"):
        law, (x, inner) = (
            body.args[0],
            open_function(body.args[1], term, *avoid, *(one.outcome for one in sources)),
        )
        if sources and (
            body.free.isdisjoint(one.outcome for one in sources)
            or any(one.outcome in law.free for one in sources)
        ):
            break
        sources.append(Source(x, law))
        body = inner
    return Chain(tuple(sources), body)


def laws_of(term: Term) -> list[Term]:
    return [source.distribution for source in chain_of(term).sources]
