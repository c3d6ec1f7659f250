"""That a quantity is measurable, from its form and from what is assumed of the class and the learner."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from ...kernel.axioms.counting import subset_size
from ...kernel.axioms.extremes import is_lower_bound
from ...kernel.axioms.limits import CONTINUOUS, limit_of_operation, limit_of_sum
from ...kernel.axioms.logic import extensionality, instance, witness, witness_of
from ...kernel.axioms.measures import continuity, measurable_parts
from ...kernel.build import (
    TRUE,
    conjuncts,
    eq,
    negate,
    open_function,
)
from ...kernel.smt import conclude
from ...kernel.sorts import REAL, KernelError
from ...kernel.terms import App, Lam, Num, Op, Term, Var, lam, op, replace
from ...kernel.theorem import Theorem, conjoin, detach, generalize, instantiate
from ...language.model.sequences import NATURALS
from ...language.model.setting import on
from ...language.model.standard_definitions import MEASURABLE_CLASS
from ..facts import Facts, across, apply, as_stated, first, introduce, scope, with_facts
from ..foundation.countable import (
    constant_limit,
    measurable_errors,
    measurable_for_all,
    measurable_infimum,
    naturals_are_countable,
    of_two_measurable,
)
from ..quantifiers.closing import close
from ..quantifiers.matching import match
from ..shapes import is_comparison, is_op, uses
from ..sums.set_shapes import guard_and_rest, set_of
from .ranges import bound_of, size
from .stated import clauses, given, inside, instances, once, side


def with_dense_parts(facts: Facts) -> Facts:
    """With what `measurable` says of each class, for a countable part that has a name."""
    found = []
    for fact in facts:
        if (members := _measurable_class(fact.formula)) is not None:
            found.append(across(witness(fact.formula), fact, forwards=True))
            if fact.formula == on(members.type.args[0].args[0], MEASURABLE_CLASS.body)(members):
                losses = detach(measurable_errors(members), fact)
                found += losses, across(witness(losses.formula), losses, forwards=True)
    return with_facts(facts, found)


def _measurable_class(formula: Term) -> Term | None:
    match formula:
        case Op(
            "exists",
            (
                Lam(
                    _,
                    Op(
                        "forall",
                        (Lam(kind, Op("implies", (within, Op("and", (Op("measurable"), Op("exists")))))),),
                    ),
                ),
            ),
        ):
            members = Lam(kind, within, "h")
            return None if members.loose else set_of(*open_function(members))
    return None


def by_form(goal: Term, facts: Facts) -> Theorem | None:
    """For a formula made of `measurable`, `countable` and `limit`, under `forall`s."""
    return introduce(goal, facts, _settle)


def _settle(goal: Term, facts: Facts) -> Theorem | None:
    match goal:
        case Op("measurable", (function,)):
            return once(by_form, goal, facts, lambda: first(_reasons(goal, function, facts)))
        case Op("or", (Op("finite", (members,)) as finite, countable)):
            found = first(_few(finite, countable, members, facts))
            return None if found is None else conclude(goal, [found])
        case Op("limit", (value, sequence)):
            return first(_limits(goal, value, sequence, facts))
        case Op("exists", (Lam(_, Op("and", (_, Op("limit")))),)):
            return first(_approaches(goal, facts))
    return side(goal, facts)


def _few(finite: Term, countable: Term, members: Term, facts: Facts) -> Iterator[Theorem | None]:
    yield side(finite, facts)
    yield as_stated(countable, facts)
    named = set_of(*open_function(members))
    if named != members and (few := side(op("finite", named), facts)) is not None:
        yield given(subset_size(members, named), with_facts(facts, [few]))
    if members.type.args[0] == REAL:
        yield given(naturals_are_countable(members), facts)


def _stated(goal: Term, facts: Facts) -> Iterator[Theorem]:
    return (one for one in instances(goal, facts, lambda whole: (whole,)) if one.formula == goal)


def _reasons(goal: Term, function: Term, facts: Facts) -> Iterator[Theorem | None]:
    yield from _stated(goal, facts)
    if not isinstance(function, Lam):
        return
    x, body = open_function(function, *scope(facts))
    yield from _composed(x, body, facts)
    with suppress(KernelError):
        law = _one_level(x, body)
        if goal not in conjuncts(law.formula.children[0]):
            yield apply(law, facts, by_form)
    yield from _over_a_class(x, body, facts)


def _one_level(x: Var, body: Term) -> Theorem:
    """The kernel's rule with an unknown function for each part, which may need another reason."""
    unknowns: dict[Var, Term] = {}

    def hidden(part: Term) -> Term:
        if x not in part.free or part == x:
            return part
        index, value = open_function(part, x, body) if isinstance(part, Lam) else (None, part)
        meaning = lam(x, value) if index is None else lam(index, lam(x, value))
        unknowns[name := Var(f"?part{len(unknowns)}", meaning.type)] = meaning
        return name(x) if index is None else lam(index, name(index, x))

    match body:
        case Op("forall" | "exists" as name, (predicate,)):
            index, inner = open_function(predicate, x, body)
            guard, rest = (
                (inner.children if is_op(inner, "implies") else (TRUE, inner))
                if name == "forall"
                else guard_and_rest(inner)
            )
            part = hidden(lam(index, rest))(index)
            body = op(
                name,
                lam(
                    index,
                    part
                    if rest == inner
                    else op(inner.name if isinstance(inner, Op) else "and", guard, part),
                ),
            )
        case Op(name, args) if name not in ("mean", "prob"):
            body = op(name, *map(hidden, args))
    return instantiate(measurable_parts(lam(x, body)), unknowns)


def _composed(x: Var, body: Term, facts: Facts) -> Iterator[Theorem | None]:
    """A function that is known to be measurable in two arguments together, such as a learner's loss."""
    for fact in facts:
        for clause in clauses(fact.formula):
            match clause.formula:
                case Op("measurable", (Lam(kind) as joint,)) if kind.name == "Pair":
                    both, a, b = Var("?both", kind), Var("?a", kind.args[0]), Var("?b", kind.args[1])
                    pattern = replace(joint(both), {op("fst", both): a, op("snd", both): b})
                    for values in match(pattern, body, {a, b, *clause.unknowns}, {}):
                        if {a, b} <= values.keys() and x not in (
                            table := replace(lam(a, lam(b, pattern)), values)
                        ).free:
                            law = of_two_measurable(table, lam(x, values[a]), lam(x, values[b]))
                            if law.formula.children[1] not in conjuncts(law.formula.children[0]):
                                yield apply(law, facts, by_form)


def _dense_parts(members: Term, facts: Facts) -> Iterator[Term]:
    for fact in facts:
        if _measurable_class(fact.formula) == members and uses(["limit"], fact.formula, under_binders=True):
            yield witness_of(fact.formula)
        elif _measurable_class(fact.formula) == members:
            yield witness_of(measurable_errors(members).formula.children[1])


def _over_a_class(x: Var, body: Term, facts: Facts) -> Iterator[Theorem | None]:
    """An extreme, or a strict inequality for some member, is settled by the class's countable part."""
    if is_op(body, "inf"):
        h, value = open_function(body.args[1], body, x)
        for part in _dense_parts(body.args[0], facts):
            yield apply(measurable_infimum(body.args[0], part, lam(h, lam(x, value))), facts, by_form)
    elif is_op(body, "exists", "forall"):
        h, inner = open_function(body.args[0], body, x, *scope(facts))
        guard, rest = inner.children if is_op(inner, "implies") else guard_and_rest(inner)
        if not is_comparison(rest) or rest.name not in (
            ("lt", "gt") if body.name == "exists" else ("le", "ge")
        ):
            return
        left, right = rest.args
        margin = left - right if rest.name in ("lt", "ge") else right - left
        for part in _dense_parts(members := set_of(h, guard), facts):
            every = apply(measurable_for_all(members, part, lam(h, lam(x, margin))), facts, by_form)
            other = is_lower_bound(Num(0), members, lam(h, margin))
            other = other if body.name == "forall" else negate(other)
            found = (
                None
                if every is None
                else by_form(op("measurable", lam(x, other)), with_facts(facts, [every]))
            )
            same = close(eq(body, other), (), lambda _: (), "linear")
            if found is not None and same is not None:
                law = extensionality(lam(x, body), lam(x, other))
                yield conclude(op("measurable", lam(x, body)), [found, law, generalize(same, x)])


def _approaches(goal: Term, facts: Facts) -> Iterator[Theorem | None]:
    """The members that come near one hypothesis in their losses do so in any continuous quantity."""
    from_part = goal.children[0].children[0].children[0]
    for fact in facts:
        for clause in clauses(fact.formula):
            if is_op(some := clause.formula, "exists") and some.args[0].children[0].children[:1] == (
                from_part,
            ):
                members = [
                    f.formula.argument
                    for f in facts
                    if isinstance(f.formula, App) and f.formula.argument in goal.free
                ]
                for member in (one for one in members for x in clause.unknowns if x.type == one.type):
                    for found in _stated(replace(some, dict.fromkeys(clause.unknowns, member)), facts):
                        known = with_facts(facts, [across(witness(found.formula), found, forwards=True)])
                        yield apply(instance(goal, witness_of(found.formula)), known, by_form)


def _limits(goal: Term, value: Term, sequence: Term, facts: Facts) -> Iterator[Theorem | None]:
    k, member = open_function(sequence, value, *scope(facts))
    if member == value:
        yield constant_limit(value)
    yield from _stated(goal, facts)
    if not isinstance(value, Op) or not is_op(member, value.name):
        return
    if value.name in CONTINUOUS:
        yield apply(limit_of_operation(value, tuple(lam(k, part) for part in member.args)), facts, by_form)
    elif value.name in ("sum", "mean") and value.args[0] == member.args[0]:
        over, function = value.args
        y, entry = open_function(member.args[1], goal, k, *scope(facts))
        if value.name == "sum":
            yield apply(limit_of_sum(over, function, lam(y, lam(k, entry))), facts, by_form)
            return
        late = inside(NATURALS, lam(k, lam(y, entry)), facts)
        here = inside(over, late.body, late.facts)
        if (small := size(here.body, frozenset([late.x, here.x]), here.facts)) is not None:
            each = by_form(op("measurable", late.body), late.facts)
            tame = [] if each is None else [late.closed(conjoin(each, here.closed(small)))]
            yield apply(
                continuity(over, lam(k, lam(y, entry)), function, bound_of(small)),
                with_facts(facts, tame),
                by_form,
            )
