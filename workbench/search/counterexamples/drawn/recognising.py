"""Which statements are for this search."""

from __future__ import annotations

from ....kernel.build import spine
from ....kernel.sorts import REAL, function_type, set_type
from ....kernel.terms import App, Def, Lam, Op, Term, subterms
from ....language.model.kinds import SEQUENCE
from ....language.model.randomness import LAW_MARK
from ....language.model.setting import COUNTABLE, HYPOTHESIS, LOSS, ZERO_ONE, H, S
from ....language.model.standard_definitions import MEASURABLE_CLASS, MEASURABLE_LEARNER, MEASURABLE_LOSSES
from ...shapes import uses

_OF_CLASSES = (function_type(HYPOTHESIS, REAL), function_type(REAL, H.type))  # weights, and a sequence
OF_MEASURE = (COUNTABLE, MEASURABLE_CLASS, MEASURABLE_LOSSES, MEASURABLE_LEARNER)


def is_about_measure(formula: Term) -> bool:
    """Whether it says that a class is countable, or that a class or a learner is measurable."""
    return spine(formula)[0] in OF_MEASURE


def has_own_randomness(formula: Term) -> bool:
    """Whether it has random variables, coins or a loss, of which the other searches know nothing."""
    is_unknown = any(v == LOSS or v.name.startswith(LAW_MARK) for v in formula.free)
    return is_unknown or bool(uses(("coin", "draws"), formula, under_binders=True))


def has_further_draws(formula: Term) -> bool:
    """Whether it has a second sample, looks at single losses, or has weights or a sequence of classes."""
    return any(map(_is_further, subterms(formula)))


def _is_further(term: Term) -> bool:
    match term:
        case Def(name):
            return term in (COUNTABLE, MEASURABLE_LEARNER, ZERO_ONE) or name == "replaced"
        case App(function, _) if term.loose:
            return function == MEASURABLE_CLASS
        case Op("prob" | "mean", (Op("iid"), Lam(_, _, hint))):
            is_second = hint.partition("#")[0] != S.name
            return is_second or any(v.type in _OF_CLASSES for v in term.free)
    return False


def has_sets_of_vectors(formula: Term) -> bool:
    return any(variable.type == set_type(SEQUENCE) for variable in formula.free)


def has_nested_means(formula: Term) -> bool:
    return any(part.loose for part in uses(("prob", "mean"), formula, under_binders=True))
