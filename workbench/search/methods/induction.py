"""The rule `induction`."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ...kernel.axioms.logic import induction, instance
from ...kernel.build import as_range, conj, eq, implies, is_integer, variables
from ...kernel.smt import conclude
from ...kernel.sorts import REAL
from ...kernel.terms import Op, Term, lam
from ...kernel.theorem import Theorem
from ..arithmetic.prover import prove_by_induction
from ..facts import Facts, apply, first, introduce, successes, with_facts
from ..probability.background import background
from ..quantifiers.closing import close
from ..shapes import uses
from ..sums.collapsing import antidifferences, collapsed
from ..sums.set_shapes import is_range
from .method import Search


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


def invites_induction(goal: Term) -> bool:
    """Whether it has a sum whose length is not known."""
    sets = (total.args[0] for total in uses(["sum"], goal, under_binders=True))
    return any(is_range(members) and (members.free or members.loose) for members in sets)
