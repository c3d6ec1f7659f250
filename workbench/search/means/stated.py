"""What the facts say of a term, and the side conditions that follow from them at once."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import lru_cache
from itertools import islice, product
from typing import NamedTuple, TypeVar

from ...kernel.axioms.logic import instance, witness
from ...kernel.axioms.sampling import coin_carrier
from ...kernel.axioms.sums import range_size, set_size, termwise
from ...kernel.build import as_range, conjuncts, disj, eq, fresh, integer_range, open_function
from ...kernel.smt import conclude
from ...kernel.sorts import REAL
from ...kernel.terms import App, Lam, Num, Op, Term, Var, op, replace, subterms
from ...kernel.theorem import Theorem, assume, conjunct, detach, discharge, generalize
from ...runtime.budget import check_time, remembered
from ..arithmetic.prover import prove
from ..caching import per_job
from ..facts import (
    Facts,
    across,
    apply,
    as_stated,
    assuming,
    fingerprint,
    first,
    integer_facts,
    introduce,
    scope,
    successes,
    with_facts,
)
from ..foundation.products import as_draws, each_can_occur, for_draws
from ..foundation.sizes import small_entries
from ..quantifiers.matching import Assignment, match
from ..shapes import is_comparison, is_op, uses
from ..solver import conclude_after_precheck

_T = TypeVar("_T")
_DEEPEST = 3  # guards that are settled by facts with guards of their own
_MOST_INSTANCES = 6


class Clause(NamedTuple):
    """A part of a fact, with the way to it: a variable for a `forall`, a place in an `and`, or a guard."""

    way: tuple[Term | int, ...]
    unknowns: frozenset[Var]
    formula: Term

    @property
    def guards(self) -> list[Term]:
        return [step for step in self.way if isinstance(step, Term) and step not in self.unknowns]


@lru_cache(maxsize=4096)
def clauses(
    formula: Term, way: tuple[Term | int, ...] = (), unknowns: frozenset[Var] = frozenset()
) -> tuple[Clause, ...]:
    match formula:
        case Op("forall", (predicate,)):
            x = Var(f"?{len(way)}", predicate.type.args[0])
            return clauses(predicate(x), (*way, x), unknowns | {x})
        case Op("implies", (guard, rest)):
            return clauses(rest, (*way, guard), unknowns)
        case Op("and", parts):
            return tuple(one for k, part in enumerate(parts) for one in clauses(part, (*way, k), unknowns))
    return (Clause(way, unknowns, formula),)


def _followed(
    fact: Theorem, way: Iterable[Term | int], values: Assignment, facts: Facts, depth: int
) -> Theorem | None:
    found: Theorem | None = fact
    for step in way:
        if found is None:
            break
        if isinstance(step, int):
            found = conjunct(found, step)
        elif is_op(found.formula, "forall"):
            found = detach(instance(found.formula, replace(step, values)), found)
        else:
            found = apply(found, facts, lambda guard, known: side(guard, known, depth + 1))
    return found


def _completed(clause: Clause, values: Assignment, facts: Facts) -> Iterator[Assignment]:
    """Values for the other unknowns too, at which a guard is among the facts."""
    unset = clause.unknowns - values.keys()
    if not unset:
        yield values
        return
    parts = [part for guard in clause.guards for part in conjuncts(guard) if part.free & unset]
    if not parts and all(x.type == REAL for x in unset):  # as the second point of a Lipschitz condition
        yield values | dict.fromkeys(unset, Num(0))
    for fact in facts if parts else ():
        for more in match(parts[0], fact.formula, clause.unknowns, values):
            if len(more) > len(values):
                yield from _completed(clause, more, facts)


def instances(
    term: Term, facts: Facts, patterns: Callable[[Term], Iterable[Term]], depth: int = 0
) -> Iterator[Theorem]:
    """The parts of the facts, at values for which one of their `patterns` is the term."""
    for fact in facts:
        for clause in clauses(fact.formula):
            for pattern in patterns(clause.formula):
                if pattern.type != term.type or pattern in clause.unknowns or not _is_alike(pattern, term):
                    continue
                matches = (
                    v
                    for one in match(pattern, term, clause.unknowns, {})
                    for v in _completed(clause, one, facts)
                )
                for values in islice(matches, _MOST_INSTANCES):
                    if (found := _followed(fact, clause.way, values, facts, depth)) is not None:
                        yield found


def _is_alike(pattern: Term, term: Term) -> bool:
    if isinstance(pattern, Op) and isinstance(term, Op):
        return pattern.name == term.name
    return type(pattern) is type(term)


@lru_cache(maxsize=4096)
def _numbers_in(formula: Term) -> tuple[Term, ...]:
    if not is_comparison(formula) and not is_op(formula, "or", "int"):
        return ()
    return tuple(part for part in subterms(formula, under_binders=False) if part.type == REAL)


def about(term: Term, facts: Facts) -> Facts:
    """The comparisons, among the facts and their instances, that speak of this number."""
    return kept(about, term, facts, lambda: with_facts((), instances(term, facts, _numbers_in)))


def kept(job: object, term: Term, facts: Facts, make: Callable[[], _T]) -> _T:
    check_time()
    return remembered((job, term, facts), make)


@per_job
def _shown(_job: object, _term: Term) -> list[Theorem]:
    return []


def once(job: object, term: Term, facts: Facts, make: Callable[[], Theorem | None]) -> Theorem | None:
    """For sizes and existence, which each step of a claim asks for again under the same assumptions."""
    earlier, assumed = _shown(job, term), frozenset[Term]().union(*(fact.hypotheses for fact in facts))
    if (theorem := next((one for one in earlier if one.hypotheses <= assumed), None)) is None:
        theorem = kept(job, term, facts, make)
        earlier += [theorem] if theorem is not None and not theorem.cites else []
    return theorem


def ground(facts: Facts) -> Facts:
    return tuple(fact for fact in facts if not is_op(fact.formula, "forall", "exists"))


def leaves(*terms: Term) -> list[Term]:
    """The numbers in them of which arithmetic knows nothing."""
    parts = (part for part in subterms(*terms, under_binders=False) if part.type == REAL)
    return [
        p
        for p in parts
        if isinstance(p, App) or is_op(p, "fst", "snd", "card", "mean", "prob", "inf", "least", "sum", "prod")
    ]


def with_instances(facts: Facts, *terms: Term) -> Facts:
    return with_facts(ground(facts), (fact for leaf in leaves(*terms) for fact in about(leaf, facts)))


def side(goal: Term, facts: Facts, depth: int = 0) -> Theorem | None:
    """For a condition on indices, members, signs and the like."""
    if (stated := as_stated(goal, facts)) is not None:
        return stated
    if is_op(goal, "forall", "implies", "and"):
        return introduce(goal, facts, lambda part, known: side(part, known, depth))
    return kept((side, depth), goal, facts, lambda: first(_sides(goal, facts, depth)))


def _sides(goal: Term, facts: Facts, depth: int) -> Iterator[Theorem | None]:
    if depth > _DEEPEST:
        return
    if is_op(goal, "finite") and (ends := as_range(goal.args[0])) is not None:
        yield conjunct(range_size(*ends), 0)
    general = tuple(fact for fact in facts if is_op(fact.formula, "forall"))
    if not is_comparison(goal) and not is_op(goal, "int"):
        yield from (
            one for one in instances(goal, general, lambda whole: (whole,), depth) if one.formula == goal
        )
    known = ground(facts) if depth or not is_comparison(goal) else with_instances(facts, goal)
    sizes = [set_size(members) for members in _sets_in(goal)]
    sizes += (range_size(*ends) for members in _sets_in(goal) if (ends := as_range(members)) is not None)
    squares = (total for total in uses(["sum"], goal) if total.args[1].children[0].children[1:] == (Num(2),))
    signs = (termwise(total.args[0], Num(0), (Num(1),), total.args[1:], False) for total in squares)
    sizes += successes(given(law, facts) for law in signs)
    known = with_facts(known, (*sizes, *(law for part in uses(["int"], goal) for law in integer_facts(part))))
    yield conclude_after_precheck(goal, known)
    if is_op(goal, "exists"):
        some = (fact for fact in facts if is_op(fact.formula, "exists") and fact.formula.free >= goal.free)
        facts = with_facts(facts, [across(witness(fact.formula), fact, forwards=True) for fact in some])
        for fact in ground(facts):
            for values in match(
                conjuncts(goal.args[0](x := Var("?", goal.args[0].type.args[0])))[0], fact.formula, {x}, {}
            ):
                yield apply(instance(goal, values[x]), facts, side) if x in values else None
        if (ends := as_range(goal.args[0])) is not None:
            yield apply(instance(goal, ends[0]), facts, side)
    elif not depth and (is_comparison(goal) or is_op(goal, "or")):
        yield prove(goal, known, "quick")


def _sets_in(goal: Term) -> list[Term]:
    found = [part.args[0] for part in uses(["card"], goal)]
    if is_op(goal, "exists"):
        x, body = open_function(goal.args[0])
        found.append(body.function if isinstance(body, App) and body.argument == x else goal.args[0])
    return found


def given(law: Theorem, facts: Facts) -> Theorem | None:
    return apply(law, facts, side)


class Inside(NamedTuple):
    """A binder's variable, its value there, and the facts with what its range adds."""

    x: Var
    body: Term
    guard: Term
    facts: Facts

    def closed(self, theorem: Theorem) -> Theorem:
        return generalize(discharge(theorem, self.guard), self.x)


def inside(over: Term, function: Term, facts: Facts, *avoid: Term) -> Inside:
    x, body = open_function(function, over, *avoid, *scope(facts))
    guard = op("carrier", over, x) if over.type.name == "Dist" else over(x)
    return Inside(x, body, guard, kept(inside, guard, facts, lambda: with_members(assuming(facts, guard))))


def within(binder: Op, facts: Facts) -> Inside:
    return inside(binder.args[0], binder.args[1], facts)


def with_members(facts: Facts) -> Facts:
    """With what holds of every member of a set, or every outcome, at those that are in hand."""
    stated, found = {fact.formula: fact for fact in facts}, []
    members = dict.fromkeys(one.argument for one in stated if isinstance(one, App))
    members |= dict.fromkeys(one.args[0] for one in stated if is_op(one, "int"))
    for fact, member in product(facts, members):
        if (
            is_op(fact.formula, "forall")
            and isinstance(member, Var)
            and fact.formula.args[0].type.args[0] == member.type
        ):
            there = fact.formula.args[0](member)
            guards = conjuncts(there.args[0]) if is_op(there, "implies") else []
            if len(guards) in (1, 3) and all(guard in stated for guard in guards):
                found.append(
                    detach(detach(instance(fact.formula, member), fact), *(stated[guard] for guard in guards))
                )
    facts = with_facts(facts, found)
    bounds = [fact.formula.args for fact in facts if is_op(fact.formula, "le")]
    return with_outcomes(with_facts(facts, [one for a, b in bounds for one in of_entries(a, b, facts)]))


def of_entries(norm: Term, bound: Term, facts: Facts) -> Iterator[Theorem]:
    """No entry of a vector is larger than its norm."""
    match norm:
        case Op("sqrt", (Op("sum", (over, Lam(kind, Op("pow", (entry, Num(2))), hint))),)):
            yield from successes([given(small_entries(over, Lam(kind, entry, hint), bound), facts)])


def with_outcomes(facts: Facts) -> Facts:
    """With what holds of every outcome, at the outcomes that are in hand."""
    for _ in range(2):
        occurring = [fact for fact in facts if is_op(fact.formula, "carrier")]
        more = with_facts(facts, [found for fact in occurring for found in _of_outcome(fact, facts)])
        if len(more) == len(facts):
            break
        facts = more
    return facts


def _of_outcome(occurs: Theorem, facts: Facts) -> Iterator[Theorem]:
    law = occurs.formula.children[0]
    for fact in facts:
        for way in _ways_to_outcomes(fact.formula):
            unknowns = [step for step in way if isinstance(step, Var)]
            matches = match(way[-1], occurs.formula, unknowns, {}) if isinstance(way[-1], Term) else ()
            for values in islice(matches, 1):
                for more in islice(
                    _completed(Clause(way, frozenset(unknowns), fact.formula), values, facts), 2
                ):
                    yield from successes([_followed(fact, way, more, with_facts(facts, [occurs]), 1)])
    if is_op(law, "coin") or as_draws(law) is not None:
        general = [fact for fact in facts if _ways_to_outcomes(fact.formula)]
        seen = law.free.union(*(fact.formula.free for fact in general))
        near = tuple(
            fact
            for fact in facts
            if fact in general
            or (fact.formula.free <= seen and not is_op(fact.formula, "forall", "exists", "carrier"))
            or (isinstance(fact.formula, App) and fact.formula.function.free <= seen)
        )
        if not (found := _drawn(fingerprint((occurs, *near)))):
            found.append(tuple(_of_draws(occurs, (occurs, *near))))
        yield from found[0]


@per_job
def _drawn(_facts: Hashable) -> list[Facts]:
    return []


def _of_draws(occurs: Theorem, facts: Facts) -> Iterator[Theorem]:
    law, outcome = occurs.formula.children
    if is_op(law, "coin") and (sides := given(coin_carrier(law, outcome), facts)) is not None:
        yield from successes(
            [conclude(disj(*(eq(outcome, value) for value in law.args[1:])), [sides, occurs])]
        )
    if (draws := as_draws(law)) is not None and (
        each := given(for_draws(each_can_occur, law, outcome), facts)
    ) is not None:
        yield each
        i = fresh("i", REAL, occurs.formula, *scope(facts))
        guard = integer_range(1, draws[1])(i)
        known = with_facts(facts, [assume(guard)])
        here = detach(detach(instance(each.formula, i), each), assume(guard))
        for found in _of_outcome(here, known):
            if outcome(i) in subterms(found.formula):
                yield generalize(discharge(found, guard), i)


@lru_cache(maxsize=4096)
def _ways_to_outcomes(formula: Term) -> tuple[tuple[Term | int, ...], ...]:
    return tuple(dict.fromkeys(filter(None, map(_up_to_outcome, clauses(formula)))))


def _up_to_outcome(clause: Clause) -> tuple[Term | int, ...]:
    """The way through the first guard that says that an unknown can occur."""
    for place, step in enumerate(clause.way):
        if isinstance(step, Term) and is_op(step, "carrier") and step.args[1] in clause.unknowns:
            return clause.way[: place + 1]
    return ()
