"""Telling a step about R and Rhat alone from one that looks inside hypotheses, samples or sets.

The second kind needs the meaning of more words, which would only slow the first down.
"""

from __future__ import annotations

from functools import lru_cache

from ...kernel.build import as_listed_set, spine
from ...kernel.sorts import REAL
from ...kernel.terms import App, Def, Lam, Lit, Op, Term, subterms
from ...language.model.setting import LEARNER, is_given
from ..facts import Facts
from ..sums.set_shapes import is_range

_GENERAL = ("fst", "snd", "inf", "least", "uniform", "measurable", "sin", "choose")


def without_idle_erm(goal: Term, facts: Facts) -> Facts:
    """The facts, less those about `erm` if nothing else speaks of it."""
    own = [goal, *(fact.formula for fact in facts if not is_given(fact.formula))]
    if any(map(_has_learner, own)):
        return facts
    return tuple(fact for fact in facts if not _has_learner(fact.formula))


def _has_learner(formula: Term) -> bool:
    return any(variable.name == LEARNER.name and variable.type != REAL for variable in formula.free)


def is_general(goal: Term, facts: Facts) -> bool:
    return any(map(_looks_inside, (goal, *(fact.formula for fact in facts))))


@lru_cache(maxsize=4096)
def _looks_inside(formula: Term) -> bool:
    return not is_given(formula) and any(map(_is_general, subterms(formula)))


def _is_general(term: Term) -> bool:
    match term:
        case Op(name, _) if name in _GENERAL:
            return True
        case Op("eq" | "ne", (left, _)) if left.type.name == "Fun":
            return True
        case Op("prob" | "mean", (distribution, _)):
            return not isinstance(distribution, Op) or distribution.name != "iid"
        case Op("shatters" | "labelings", (family, members)):
            return not isinstance(family, Lit) or bool(members.loose) or as_listed_set(members) is None
        case Op("vc" | "vc_finite" | "growth", (family, *_)):
            return not isinstance(family, Lit)
        case Op("sum" | "card" | "finite", (members, *_)):
            return isinstance(members, Lam) and not is_range(members)
        case App(function, argument):
            return isinstance(argument, Lam) or isinstance(function, Lit) or _is_labelling(term)
    return False


def _is_labelling(term: App) -> bool:
    """Whether a function is applied to a point or a number, as in h(x) and a[i]."""
    head, arguments = spine(term)
    is_learner = len(arguments) == 1 and term.type.name == "Fun" and term.type.args[0].name == "Fun"
    kind = term.argument.type
    return not isinstance(head, Def) and not is_learner and (kind.name != "Fun" or kind.args[1] == REAL)
