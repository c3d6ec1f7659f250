"""The rule `induction`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from math import inf

from ...kernel.axioms.logic import induction, instance
from ...kernel.axioms.real import integer_closure, integer_gap
from ...kernel.build import (
    as_range,
    conj,
    conjuncts,
    eq,
    fresh,
    implies,
    integer_range,
    is_integer,
    open_function,
    rational,
    variables,
)
from ...kernel.smt import conclude
from ...kernel.sorts import REAL
from ...kernel.terms import Num, Op, Term, lam, replace, subterms
from ...kernel.theorem import Theorem, detach, generalize
from ...language.model.sequences import FACTORIAL
from ...language.model.vectors import use_of
from ..arithmetic.prover import prove_by_induction
from ..facts import Facts, apply, first, introduce, scope, successes, with_facts
from ..probability.background import background
from ..quantifiers.closing import close
from ..shapes import is_numeric, is_op, uses
from ..sums.collapsing import antidifferences, collapsed
from ..sums.indices import indices_in
from ..sums.recursions import induction_from, recursions
from ..sums.set_shapes import is_range
from ..sums.simplifying import linearly
from .method import Search
from .written_out import written_out


def by_telescoping(goal: Term, facts: Facts, search: Search) -> Theorem | None:
    return introduce(goal, facts, prove_by_induction) if search.quick else None


def by_closed_forms(goal: Term, facts: Facts, search: Search) -> Theorem | None:
    """Each sum is replaced by a formula in its ends, where it has one."""
    plain = search.without("induction").without("telescoping")

    def settle(part: Term, known: Facts) -> Theorem | None:
        sums = [total for total in uses(["sum"], part) if (ends := as_range(total.args[0])) and ends[1].free]
        forms = list(successes(first(_closed_forms(total, known, plain)) for total in sums))
        return plain.settle(part, with_facts(known, forms)) if forms else None

    return introduce(goal, facts, settle) if search.quick and plain.rules != search.rules else None


def _closed_forms(total: Op, facts: Facts, search: Search) -> Iterator[Theorem | None]:
    low, high = as_range(total.args[0]) or total.args
    for partial_sums in antidifferences(total.args[1]):
        if (law := apply(collapsed(low, high, partial_sums), facts, search.aside.prove)) is not None:
            differences, value = law.formula.children
            same = search.aside.prove(eq(total, differences), facts)
            yield None if same is None else conclude(eq(total, value), [law, same])


def by_stepping(goal: Term, facts: Facts, search: Search) -> Theorem | None:
    """Along a recursion, a product or a sum of unknown terms: from the least value that is allowed."""
    totals = uses(("sum", "prod"), written_out(goal)[0], under_binders=True)
    if not recursions(facts) and all(total.name == "sum" and is_numeric(total) for total in totals):
        return None
    for attempt in search.without("induction").passes():
        for predicate, value in _predicates(goal, facts):
            if (always := stepped(predicate, facts, attempt)) is not None:
                if value is None:
                    return always
                return apply(detach(instance(always.formula, value), always), facts, linearly)
    return None


def _predicates(goal: Term, facts: Facts) -> Iterator[tuple[Term, Term | None]]:
    """The goal's own; or for each integer in it, that the goal holds from the least up to that."""
    if is_op(goal, "forall") and goal.args[0].type.args[0] == REAL:
        yield goal.args[0], None
        return
    known = [fact.formula for fact in facts]
    ends = {v for index in indices_in(written_out(goal)[0]) for v in index.free}
    dimensions = {arguments[0] for name, arguments in map(use_of, subterms(goal)) if name and arguments}
    starts = {v for part in subterms(written_out(goal)[0]) if (span := as_range(part)) for v in span[0].free}
    for n in sorted(variables([goal]), key=lambda v: v in starts):
        if n in ends - dimensions and is_integer(n) in known and (low := _lower_end(n, known)) is not None:
            t = fresh("t", REAL, goal, *scope(facts))
            yield lam(t, implies(integer_range(low, n)(t), replace(goal, {n: t}))), n


def _lower_end(n: Term, conditions: Sequence[Term]) -> Term | None:
    ends: list[Term] = []
    for condition in conditions:
        match condition:
            case Op("ge", (x, low)) | Op("le", (low, x)) if x == n and n not in low.free:
                ends.append(low)
            case Op("gt", (x, Num(value))) | Op("lt", (Num(value), x)) if x == n:
                ends.append(Num(value // 1 + 1))
    return max(ends, key=lambda low: -inf if (value := rational(low)) is None else value, default=None)


def with_plain_conditions(facts: Facts) -> Facts:
    """The induction hypothesis without its guard, which that of the next step implies."""
    conditional = [fact for fact in facts if is_op(fact.formula, "implies")]
    return with_facts(facts, successes(apply(fact, facts, linearly) for fact in conditional))


def stepped(predicate: Term, facts: Facts, search: Search) -> Theorem | None:
    """`forall t: guard implies …`, where the guard makes t an integer and gives it a lower end."""
    t, body = open_function(predicate, *scope(facts))
    guards: list[Term] = []
    while is_op(body, "implies") and all(v.type == REAL for v in body.args[0].free):
        guards, body = [*guards, *conjuncts(body.args[0])], body.args[1]
    if is_integer(t) not in guards or (low := _lower_end(t, guards)) is None:
        return None
    claim = lam(t, implies(conj(*guards), body))
    law = induction_from(claim, low)

    def prove(part: Term, known: Facts) -> Theorem | None:
        if not is_op(part, "forall", "implies"):
            return linearly(part, known)
        return introduce(part, known, lambda rest, inner: search.prove(rest, with_plain_conditions(inner)))

    integer_gaps = [integer_gap(t, low - 1), integer_closure(low - 1)]
    always = search.apply("induction", law, facts, prove)
    own = (
        None
        if always is None
        else conclude(predicate(t), [always, instance(always.formula, t), *integer_gaps])
    )
    return None if own is None else generalize(own, t)


def by_induction(goal: Term, facts: Facts, search: Search) -> Theorem | None:
    passes = search.without("induction").passes()
    return first(_by_induction(goal, facts, attempt) for attempt in passes)


def _prove(search: Search, goal: Term, facts: Facts) -> Theorem | None:
    """A quantified goal is often an instance of a fact as it stands."""
    theorem = close(goal, facts, background, "linear")
    return search.prove(goal, facts) if theorem is None else theorem


def _by_induction(goal: Term, facts: Facts, search: Search) -> Theorem | None:
    """On the goal's first quantifier, or else on a variable that is assumed to be an integer."""
    prove = partial(_prove, search)
    if isinstance(goal, Op) and goal.name == "forall" and goal.args[0].type.args[0] == REAL:
        general = search.apply("induction", induction(goal.args[0]), facts, prove)
        return None if general is None else prove(goal, with_facts(facts, [general]))
    known = [fact.formula for fact in facts]
    for n in variables([goal]):
        if n.type == REAL and is_integer(n) in known:
            claim = implies(conj(*(formula for formula in known if n in formula.free)), goal)
            others = tuple(fact for fact in facts if n not in fact.formula.free)
            if (general := search.apply("induction", induction(lam(n, claim)), others, prove)) is not None:
                return prove(goal, with_facts(facts, [general, instance(general.formula, n)]))
    return None


def invites_induction(goal: Term, facts: Facts) -> bool:
    """Whether it has a member of a recursion, or a sum or product whose length is not known."""
    if any(sequence in goal.free for _, one in recursions(facts) for sequence in one.sequences):
        return True
    written = replace(goal, {FACTORIAL: FACTORIAL.body})
    sets = (total.args[0] for total in uses(("sum", "prod"), written, under_binders=True))
    return any(is_range(members) and (members.free or members.loose) for members in sets)
