"""A class whose members can be listed is measurable, if they are."""

from __future__ import annotations

from ...kernel.axioms.logic import definition, instance, witness, witness_of
from ...kernel.build import (
    as_listed_set,
    conj,
    eq,
    for_all_in,
    integer_range,
    open_function,
    some_in,
)
from ...kernel.smt import conclude
from ...kernel.sorts import REAL, function_type
from ...kernel.terms import Lam, Num, Term, Var, lam, op
from ...kernel.theorem import Theorem, assume, detach, discharge, generalize
from ...language.model.setting import HYPOTHESIS, H
from ...language.model.standard_definitions import MEASURABLE_CLASS, says_measurable
from ..caching import lemma
from ..facts import Facts, assuming, at_terms, introduce, sure, with_facts

_LIST, _LENGTH = Var("g", function_type(REAL, HYPOTHESIS)), Var("n")


def listed_class_is_measurable(goal: Term) -> Theorem | None:
    """Its one hypothesis can be evaluated in a finite world."""
    if not says_measurable(goal) or not (members := as_listed_set(goal.children[1])):
        return None
    if not members[0].type.args[0].is_variable:
        return None
    place, entry = Var("k"), members[0]
    for index, member in enumerate(members[1:], 2):
        entry = op("ite", eq(place, index), member, entry)
    return at_terms(
        _by_listing(), {H: goal.children[1], _LIST: lam(place, entry), _LENGTH: Num(len(members))}
    )


@lemma
def _by_listing() -> Theorem:
    """The list is the countable part, and each member is the limit of a constant sequence."""

    def has_place(h: Term) -> Term:
        return some_in(integer_range(1, _LENGTH), lambda k: eq(_LIST(k), h), _LIST, h)

    listed = assume(for_all_in(H, lambda h: conj(op("measurable", h), has_place(h)), _LIST, _LENGTH))
    meaning = definition(MEASURABLE_CLASS(H))
    some_part = instance(meaning.formula.children[1], _LIST)
    h, body = open_function(some_part.formula.children[0].children[0], listed.formula)
    here = detach(instance(listed.formula, h), listed)
    facts = with_facts(assuming((), H(h)), [here, witness(has_place(h))])
    some_sequence = instance(body.children[1].children[1], lam(Var("i"), witness_of(has_place(h))))

    def settle(goal: Term, known: Facts) -> Theorem | None:
        if goal.children[:1] and isinstance(goal.children[0], Lam):  # from which term on they agree
            start = instance(goal, Num(0))
            return detach(start, sure(introduce(start.formula.children[0], known, settle)))
        return conclude(goal, known)

    is_limit = detach(some_sequence, sure(introduce(some_sequence.formula.children[0], facts, settle)))
    each = generalize(discharge(sure(conclude(body.children[1], [*facts, is_limit])), H(h)), h)
    return sure(conclude(MEASURABLE_CLASS(H), [meaning, some_part, each]))
