"""Definitions under `given …, loss in [a, b]`. Each takes the loss as its first argument."""

from __future__ import annotations

from functools import lru_cache

from ...kernel.sorts import Type
from ...kernel.terms import Def, Term, replace, subterms
from .claims import HIDDEN_MARK
from .kinds import function_of
from .setting import LOSS, LOSS_RISK, LOSS_TRAINING_ERROR, RISK, TRAINING_ERROR, ZERO_ONE, on
from .standard_definitions import MEASURABLE_CLASS, MEASURABLE_LOSSES

_COUNTERPARTS = {RISK: LOSS_RISK, TRAINING_ERROR: LOSS_TRAINING_ERROR, MEASURABLE_CLASS: MEASURABLE_LOSSES}


@lru_cache(maxsize=1024)
def with_any_loss(constant: Def, point: Type) -> Term:
    """What a definition that was read for the 0/1 loss stands for where the loss is the variable."""
    loss = on(point, LOSS)
    known = {on(point, old): on(point, new)(loss) for old, new in _COUNTERPARTS.items()}
    known[on(point, ZERO_ONE)] = loss
    if constant in known:
        return known[constant]
    inner = {part: with_any_loss(part, point) for part in subterms(constant.body) if isinstance(part, Def)}
    body = replace(constant.body, inner)
    if not body.free:
        return constant
    (variable,) = body.free
    return Def(constant.name, function_of(variable, body, LOSS.name + HIDDEN_MARK))(loss)
