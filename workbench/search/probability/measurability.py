"""In a finite world every class is countable and measurable, and so is a learner that compares totals.

The hypotheses of these theorems can be evaluated there.
"""

from __future__ import annotations

from functools import partial

from ...kernel.axioms.logic import definition, instance
from ...kernel.axioms.measures import measurable_parts
from ...kernel.axioms.sums import range_size
from ...kernel.build import (
    as_listed_set,
    as_range,
    conj,
    eq,
    for_all_in,
    forall,
    integer_range,
    open_function,
    some_in,
    spine,
    variables,
)
from ...kernel.smt import conclude
from ...kernel.sorts import REAL, KernelError, function_type
from ...kernel.terms import Def, Num, Term, Var, lam, op
from ...kernel.theorem import Theorem, assume, detach, generalize, instantiate
from ...language.model.setting import COUNTABLE, HYPOTHESIS, LOSS, H, on
from ...language.model.standard_definitions import MEASURABLE_CLASS, MEASURABLE_LEARNER, MEASURABLE_LOSSES
from ..caching import lemma
from ..facts import Facts, across, apply, at_terms, introduce, sure
from ..foundation.countable import constant_limit
from ..foundation.deriving import Proof
from ..shapes import is_op

_LIST, _LENGTH = Var("g", function_type(REAL, HYPOTHESIS)), Var("n")


def measurable_in_a_finite_world(goal: Term) -> Theorem | None:
    head, (*loss, subject) = spine(goal)
    if head == MEASURABLE_LEARNER:
        return _of_learner(loss[0], subject)
    if not (members := as_listed_set(subject)) or not (point := members[0].type.args[0]).is_variable:
        return None
    place, entry = Var("k"), members[0]
    for index, member in enumerate(members[1:], 2):
        entry = op("ite", eq(place, index), member, entry)
    values = {H: subject, _LIST: lam(place, entry), _LENGTH: Num(len(members))}
    name = next(one for one in (COUNTABLE, MEASURABLE_CLASS, MEASURABLE_LOSSES) if on(point, one) == head)
    return at_terms(_by_listing(name), values | dict(zip([LOSS], loss, strict=False)))


@lemma
def _by_listing(name: Def) -> Theorem:
    """The list is the countable part, and each member is the limit of a constant sequence."""

    def has_place(h: Term) -> Term:
        return some_in(integer_range(1, _LENGTH), lambda k: eq(_LIST(k), h), _LIST, h)

    def is_listed(h: Term) -> Term:
        return conj(op("measurable", LOSS(h) if name == MEASURABLE_LOSSES else h), has_place(h))

    goal = name(LOSS, H) if name == MEASURABLE_LOSSES else name(H)
    p, meaning = Proof(for_all_in(H, is_listed, _LIST, _LENGTH)), definition(goal)
    some_list = meaning.formula.children[1]
    h, body = open_function(some_list.children[0](_LIST).children[0], *p.assumptions)
    with p.fixing(h, H(h)) as member:
        place, wanted = member.obtain(has_place(h)), body.children[1]
        if name == COUNTABLE:
            member.take(wanted, place)
        else:
            constant = lam(Var("i"), place)
            x, converges = open_function(wanted.children[1].children[0](constant).children[1].children[0], h)
            with member.fixing(x) as there:
                if name == MEASURABLE_CLASS:
                    there.take(converges, 0)
                else:
                    there.show(converges, constant_limit(LOSS(_LIST(place), x)))
            member.take(wanted.children[1], constant)
            member.show(wanted)
    return across(meaning, p.take(some_list, _LIST), forwards=False)


def _of_learner(loss: Term, learner: Term) -> Theorem | None:
    """The loss is put in last, since its formula compares hypotheses."""
    meaning = definition(MEASURABLE_LEARNER(LOSS, learner))
    size, wanted = open_function(meaning.formula.children[1].children[0])
    try:
        rule = measurable_parts(wanted.children[0])
    except KernelError:
        return None
    if (theorem := apply(rule, (), partial(introduce, prove=partial(_condition, size)))) is None:
        return None
    return instantiate(across(meaning, generalize(theorem, size), forwards=False), {LOSS: loss})


def _condition(size: Var, goal: Term, _: Facts) -> Theorem | None:
    if is_op(goal, "or") and (ends := as_range(goal.args[0].children[0])) is not None:
        return conclude(goal, [range_size(*ends)])
    if size in goal.free:
        return None
    # It is assumed for every hypothesis, so that it says nothing of one that is bound further out.
    for h in (v for v in variables([goal]) if v.type == HYPOTHESIS and " " not in v.name):
        return detach(instance(forall(h, goal), h), assume(forall(h, goal)))
    return sure(conclude(goal, [assume(goal.args[0] if is_op(goal, "or") else goal)]))
