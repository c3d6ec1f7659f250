"""R and Rhat for the 0/1 loss, written out as they are for any other loss."""

from __future__ import annotations

from functools import lru_cache

from ...kernel.axioms.expectation import mean_of_indicator
from ...kernel.axioms.logic import definition
from ...kernel.build import eq
from ...kernel.terms import Def, Term, Var, subterms
from ...kernel.theorem import Theorem, instantiate
from ...language.model.setting import (
    HYPOTHESIS,
    LOSS_RISK,
    POINT,
    RISK,
    TRAINING_ERROR,
    ZERO_ONE,
    D,
    on,
    point_of,
)
from ..caching import lemma
from ..facts import across
from ..foundation.deriving import Proof
from ..sums.simplifying import rewritten


@lemma
def _risk_as_mean() -> Theorem:
    p, h, general = Proof(), Var("h", HYPOTHESIS), LOSS_RISK.body(ZERO_ONE.body)
    with p.fixing(D) as law:
        with law.fixing(h) as member:
            member.show(
                eq(RISK(D, h), general(D, h)),
                definition(RISK(D, h)),
                mean_of_indicator(*RISK.body(D, h).children),
            )
        law.equal_functions(RISK(D), general(D))
    return p.equal_functions(RISK, general)


@lru_cache(maxsize=4096)
def opened(formula: Term) -> Theorem | None:
    """That the formula equals its form without R and Rhat. None if it has neither."""
    laws = []
    for name in (part for part in subterms(formula) if isinstance(part, Def)):
        for point in filter(
            None, map(point_of, (*name.type.args[:1], *name.type.args[-1].args[:1]) if name.type.args else ())
        ):
            if name == on(point, RISK):
                laws.append(instantiate(_risk_as_mean(), {}, {POINT: point}))
            elif name == on(point, TRAINING_ERROR):
                laws.append(definition(name))
    return rewritten(formula, laws) if laws else None


def opened_fact(fact: Theorem) -> Theorem:
    same = opened(fact.formula)
    return fact if same is None else across(same, fact, forwards=True)
