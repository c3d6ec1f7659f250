"""Goals that are settled by the form of a term: bounded, finite, measurable, attained, a sum rewritten."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import permutations

from ...kernel.axioms.counting import subset_size
from ...kernel.axioms.expectation import bounded_operation
from ...kernel.axioms.extremes import attained, has_lower_bound, is_attained
from ...kernel.axioms.logic import instance
from ...kernel.axioms.measures import measurable_parts
from ...kernel.axioms.real import integer_gap
from ...kernel.axioms.sums import integer_sum
from ...kernel.build import COMPARISONS, conjuncts, is_integer, is_subset, open_function, variables
from ...kernel.smt import conclude
from ...kernel.sorts import REAL, KernelError
from ...kernel.terms import Lam, Num, Op, Term, Var, lam, op, subterms
from ...kernel.theorem import Theorem
from ..facts import Facts, Prove, apply, as_stated, introduce, split, with_facts
from ..foundation.means import bounded_between, bounded_has_mean
from ..foundation.sizes import bounded_sum
from ..probability.background import background
from ..probability.generality import without_idle_erm
from ..probability.unfolding import meanings
from ..quantifiers.closing import close
from ..shapes import is_op
from ..sums.enclosures import enclosure
from ..sums.infima import finite_infimum
from ..sums.recurrences import recurrences
from ..sums.set_shapes import guard_and_rest, is_range, set_of, size_rules
from ..sums.sum_facts import only_terms
from .method import Search
from .rearranging import rearranged


def by_form(goal: Term, facts: Facts, search: Search) -> Theorem | None:
    return _by_form(goal, facts, search.aside.prove)


def _by_form(goal: Term, facts: Facts, prove: Prove) -> Theorem | None:
    if is_op(goal, "finite"):
        prove = by_logic
    elif (theorem := rearranged(goal, facts, prove)) is not None:
        return theorem
    for law in _instances(goal, facts):
        theorem = apply(law, facts, prove) if is_op(law.formula, "implies") else law
        if theorem is not None and theorem.formula != goal:
            stated = as_stated(goal, tuple(split(theorem)))
            theorem = conclude(goal, [theorem, *facts]) if stated is None else stated
        if theorem is not None:
            return theorem
    laws = [*recurrences(goal), *_gaps(goal, facts)]
    return close(goal, with_facts(facts, laws), background, "glance") if laws else None


def _gaps(goal: Term, facts: Facts) -> Iterator[Theorem]:
    """Cases on integers, such as `i <= d or i = d + 1`, cover more than the solver sees by itself."""
    if is_op(goal, "or"):
        known = {fact.formula for fact in facts}
        integers = [x for x in variables([goal]) if x.type == REAL and is_integer(x) in known]
        yield from (integer_gap(*pair) for pair in permutations(integers, 2))


def by_logic(goal: Term, facts: Facts) -> Theorem | None:
    """For conditions on sets, which are mostly guesses that fail, and so must fail quickly."""
    return introduce(goal, facts, _by_logic)


def _by_logic(goal: Term, facts: Facts) -> Theorem | None:
    if not is_op(goal, "finite"):
        return close(goal, without_idle_erm(goal, facts), background, "linear", meanings)
    if (theorem := _by_form(goal, facts, by_logic)) is not None:
        return theorem
    members = goal.children[0]
    about = tuple(fact for fact in facts if members in subterms(fact.formula))
    if not isinstance(members, Lam) or about or is_range(members):
        return close(goal, without_idle_erm(goal, facts), background, "glance", meanings)
    return None


def _instances(goal: Term, facts: Facts) -> Iterator[Theorem]:
    match goal:
        case Op("bounded", (distribution, quantity)):
            with suppress(KernelError):
                yield bounded_operation(distribution, quantity)
            x, body = open_function(quantity, goal)
            if is_op(body, "sum") and x not in body.args[0].free:
                y, entry = open_function(body.args[1], goal, x)
                yield bounded_sum(distribution, body.args[0], lam(y, lam(x, entry)))
            low, high = enclosure(quantity, facts)
            ends = (Num(0), Num(1)) if low is None or high is None else (low, high)
            yield bounded_between(distribution, quantity, *ends)
        case Op("integrable", args):
            yield bounded_has_mean(*args)
        case Op("finite", (members,)):
            for form in _forms(members, facts):
                yield from size_rules(form)
            yield from (subset_size(members, whole) for whole in _supersets(members, facts))
        case Op("measurable", (function,)):
            for form in _forms(function, facts):
                with suppress(KernelError):
                    yield measurable_parts(form)
        case Op("int", (Op("sum", (members, summand)),)):
            yield integer_sum(members, summand)
        case Op("eq", _):
            yield from only_terms(goal)
        case Op("exists", (predicate,)):
            x, body = open_function(predicate)
            match guard_and_rest(body):  # x in T and forall y in T: value <= …
                case guard, Op("forall", (Lam(_, Op("implies", (_, Op("le", (value, _))))),)):
                    if not value.loose and is_attained(set_of(x, guard), lam(x, value)) == goal:
                        yield attained(set_of(x, guard), lam(x, value))
            match body:  # forall y in T: x <= value
                case Op("forall", (Lam(kind, Op("implies", (within, Op("le", (bound, value))))),)) if (
                    bound == x
                ):
                    members, function = (
                        set_of(*open_function(Lam(kind, within, "y"), goal)),
                        Lam(kind, value, "y"),
                    )
                    if x not in function.free and has_lower_bound(members, function) == goal:
                        yield finite_infimum(members, function)
                        if (low := enclosure(function, facts)[0]) is not None:
                            yield instance(goal, low)
            yield from (instance(goal, value) for value in _evident_values(x, conjuncts(body)))


def _evident_values(x: Var, conditions: Sequence[Term]) -> Iterator[Term]:
    """What x is said to equal, or a natural number above all that it is to exceed."""
    relations = [part for part in conditions if is_op(part, *COMPARISONS)]
    floors = []
    for relation in relations:
        if x in relation.args and x not in (other := relation.args[relation.args[0] == x]).free:
            if relation.name == "eq":
                yield other
            elif relation.name in (("ge", "gt") if relation.args[0] == x else ("le", "lt")):
                floors.append(other)
    is_whole = x.type == REAL and is_integer(x) in conditions
    if floors and is_whole and sum(x in part.free for part in conditions) == len(floors) + 1:
        highest: Term = Num(0)
        for floor in floors:
            highest = op("max", highest, floor)
        yield op("floor", highest) + 1


def _forms(term: Term, facts: Facts) -> Iterator[Term]:
    """The term if it is written out, or what the facts say that it equals."""
    if isinstance(term, Lam):
        yield term
        return
    for formula in (fact.formula for fact in facts):
        if is_op(formula, "eq") and term in formula.args:
            yield from (side for side in formula.args if isinstance(side, Lam))


def _supersets(members: Term, facts: Facts) -> Iterator[Term]:
    """The sets of which a fact says that they hold all the members."""
    for formula in (fact.formula for fact in facts):
        if is_op(formula, "forall") and formula.args[0].type == members.type:
            x, body = open_function(formula.args[0], members)
            if is_op(body, "implies"):
                whole = set_of(x, body.args[1])
                if formula == is_subset(members, whole) and whole != members:
                    yield whole
