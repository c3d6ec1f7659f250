"""What every step may use without naming it: ranges, sizes and the definitions of the setting."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

from ...kernel.axioms.logic import pairing
from ...kernel.build import open_function, spine
from ...kernel.terms import Op, Term, subterms
from ...kernel.theorem import Theorem, generalize
from ...language.model.setting import RISK, TARGET, TRAINING_ERROR, D, M, S, is_use_of, on
from ..facts import at_terms
from ..foundation.events import probability_range
from . import setting_lemmas as lemmas
from .setting_lemmas import FIXED


@lru_cache(maxsize=4096)
def background(term: Term) -> tuple[Theorem, ...]:
    return (*lemmas.size_facts(term), *_facts(term))


def _facts(term: Term) -> Iterator[Theorem]:
    arguments = spine(term)[1]
    if is_use_of(RISK, term):
        values = dict(zip((D, FIXED), arguments, strict=True))
        yield at_terms(lemmas.risk_range(), values)
        if _is_target(values[FIXED]):
            yield at_terms(lemmas.target_risk(), values)
    elif is_use_of(TRAINING_ERROR, term):
        values = dict(zip((M, S, FIXED), arguments, strict=True))
        yield at_terms(lemmas.training_error_range(), values)
        if _is_target(values[FIXED]):
            yield at_terms(lemmas.target_training_error(), values)
    match term:
        case Op("pair", (first, second)):
            yield pairing(first, second)
        case Op("prob", (distribution, event)):
            yield probability_range(distribution, event)
        case Op("mean", (Op("iid", (source, size)), quantity)):
            sample, body = open_function(quantity)
            if (hypothesis := fixed_hypothesis(body, size, sample)) is not None:
                yield at_terms(lemmas.unbiased(), {D: source, M: size, FIXED: hypothesis})


def _is_target(hypothesis: Term) -> bool:
    return hypothesis == on(hypothesis.type.args[0], TARGET)


def fixed_hypothesis(term: Term, size: Term, sample: Term) -> Term | None:
    """h, if the term is the training error of h on this sample and h does not depend on the sample."""
    arguments = spine(term)[1]
    if not is_use_of(TRAINING_ERROR, term) or arguments[:2] != (size, sample):
        return None
    return None if sample in arguments[2].free or arguments[2].loose else arguments[2]


def error_gaps(sampling: Term, *events: Term) -> Iterator[Theorem]:
    """That a training error moves in steps of 1/m, where the events speak of so small a step."""
    if not isinstance(sampling, Op) or sampling.name != "iid":
        return
    size = sampling.args[1]
    sample, body = open_function(events[0], *events)
    parts = list(subterms(body, *(event(sample) for event in events[1:]), under_binders=False))
    if any(isinstance(part, Op) and part.name == "div" and part.args[1] == size for part in parts):
        for part in parts:
            if is_use_of(TRAINING_ERROR, part) and sample in part.free:
                values = dict(zip((M, S, FIXED), spine(part)[1], strict=True))
                yield generalize(at_terms(lemmas.error_gap(), values), sample)
