"""What a general proof may use of the terms in hand without naming it, and what `counting` adds."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from itertools import combinations, permutations
from typing import TypeGuard

from ...kernel.axioms.counting import listed_size, subset_size, union_size
from ...kernel.axioms.expectation import mean_of_indicator
from ...kernel.axioms.extremes import infimum, minimum
from ...kernel.axioms.logic import witness
from ...kernel.axioms.sums import set_size
from ...kernel.axioms.trigonometry import sine_period, sine_sign
from ...kernel.axioms.uniform import uniform_probability
from ...kernel.build import as_range, conjuncts, eq, implies, intersection, listed_set, open_function, union
from ...kernel.oracles.meaning import growth_meaning, labelings_meaning
from ...kernel.smt import conclude
from ...kernel.terms import Lam, Num, Op, Term, op, replace, subterms
from ...kernel.theorem import Theorem
from ..arithmetic.precheck import conclude_after_precheck
from ..facts import Facts, Prove, apply, split, with_facts
from ..probability.generality import is_given
from ..sums.linear_forms import linear_form, polarities
from ..sums.set_shapes import few_subsets, guard_and_rest, set_of, size_rules
from ..sums.sum_facts import same_sums
from .conditions import by_logic


def with_laws(goal: Term, facts: Facts, rules: Collection[str], prove: Prove) -> Facts:
    stated = [goal, *(fact.formula for fact in facts if not is_given(fact.formula))]
    terms = [term for term in subterms(*stated) if isinstance(term, Op) and not term.loose]
    if "counting" in rules:
        counts = [labelings_meaning(*term.args) for term in terms if term.name == "labelings"]
        facts = _with_instances(facts, counts, by_logic)
        parts = subterms(*(count.formula for count in counts), under_binders=False)
        terms += [part for part in parts if _is_size(part)]
    sets = list(dict.fromkeys(term.args[0] for term in terms if term.name in ("card", "sum")))
    shattered = [term.args[1] for term in terms if term.name == "shatters" and isinstance(term.args[1], Lam)]
    for members in (*sets, *shattered):
        if as_range(members) is None and (finite := by_logic(op("finite", members), facts)) is not None:
            facts = with_facts(facts, [finite])
    instances = [instance for term in terms for instance in _laws(term)]
    facts = with_facts(facts, _sine_laws([term for term in terms if term.name == "sin"], facts, prove))
    facts = with_facts(_with_instances(facts, instances, prove), same_sums(goal, facts))
    return _with_counts(goal, facts, sets, terms, prove) if "counting" in rules else facts


def _with_counts(goal: Term, facts: Facts, sets: list[Term], terms: list[Op], prove: Prove) -> Facts:
    """Counting facts, the likeliest first, until they give the goal."""

    def settle(condition: Term, known: Facts) -> Theorem | None:
        is_finiteness = isinstance(condition, Op) and condition.name == "finite"
        return (by_logic if is_finiteness else prove)(condition, known)

    for instance, is_guess in _counting(goal, sets, terms):
        before, facts = facts, _with_instances(facts, [instance], by_logic if is_guess else settle, goal)
        if len(facts) > len(before) and conclude_after_precheck(goal, facts) is not None:
            break
    return facts


def _with_instances(facts: Facts, instances: list[Theorem], prove: Prove, goal: Term | None = None) -> Facts:
    """Each instance without those of its conditions that can be proved. It is of no use with the others."""
    known = {fact.formula for fact in facts}
    for part in (part for instance in instances for part in split(instance)):
        if not isinstance(part.formula, Op) or part.formula.name != "implies":
            facts = with_facts(facts, [part])
        elif goal is not None and conclude_after_precheck(goal, facts) is not None:
            break
        elif (
            not known.issuperset(conjuncts(part.formula.args[1]))
            and (theorem := apply(part, facts, prove)) is not None
        ):
            facts = _with_instances(facts, [theorem], prove, goal)
    return facts


def _laws(term: Op) -> Iterator[Theorem]:
    match term:
        case Op("inf", args):
            yield infimum(*args)
        case Op("least", args):
            yield minimum(*args)
        case Op("choose", (predicate,)):
            some = op("exists", predicate)
            if (law := conclude(implies(some, predicate(term)), [witness(some)])) is not None:
                yield law
        case Op("growth", args):
            yield growth_meaning(*args)
        case Op("prob", (Op("uniform", (members, mapping)), event)):
            yield uniform_probability(members, mapping, event)
        case Op("mean", (distribution, Lam(kind, Op("ite", (event, Num(1), Num(0)))) as quantity)):
            yield mean_of_indicator(distribution, Lam(kind, event, quantity.hint))


def has_sines(goal: Term) -> bool:
    """Their laws have costly conditions, so such a goal is first tried without."""
    return any(isinstance(part, Op) and part.name == "sin" for part in subterms(goal))


def _sine_laws(sines: list[Op], facts: Facts, prove: Prove) -> Iterator[Theorem]:
    """The rules speak of sin(pi*u), so each angle is first shown to have that form."""
    pi, turns = op("pi"), []
    for sine in sines:
        form = linear_form(sine.args[0], [pi])
        if form is not None and pi in form.weights:
            same = prove(eq(sine.args[0], pi * form.weights[pi]), facts)
            if (
                same is not None
                and (equal := prove(eq(sine, op("sin", pi * form.weights[pi])), (same,))) is not None
            ):
                turns.append(form.weights[pi])
                yield from (equal, sine_sign(turns[-1]))
    for pair in combinations(turns, 2):
        if (theorem := apply(sine_period(*pair), facts, prove)) is not None:
            yield theorem


def _counting(goal: Term, sets: list[Term], terms: list[Op]) -> Iterator[tuple[Theorem, bool]]:
    """Each instance, and whether it is a mere guess."""
    sides = [(t.args[0], side) for t, side in polarities(goal) if _is_size(t)]
    yield from ((rule, False) for rule in _added_sizes(_in_sizes(goal)))
    for (part, low), (whole, high) in permutations(sides, 2):
        if low < high and part != whole and part.type == whole.type:
            yield subset_size(part, whole), False
    sizes = list(dict.fromkeys(term.children[0] for term in subterms(*terms) if _is_binomial(term)))
    wholes = (set_of(x, guard_and_rest(body)[0]) for x, body in map(open_function, sets))
    sets = list(dict.fromkeys((*sets, *wholes)))
    for members in sets:
        yield from ((rule, False) for rule in (*few_subsets(members, sizes), *size_rules(members)))
    for part, whole in permutations(sets, 2):
        if part.type == whole.type:
            yield subset_size(part, whole), True


def _in_sizes(goal: Term) -> Term:
    """The goal with each count of labelings as the size of a set."""
    counts = (part for part in subterms(goal, under_binders=False) if isinstance(part, Op))
    laws = (labelings_meaning(*part.args) for part in counts if part.name == "labelings")
    equations = (law.formula.children[1] for law in laws)
    return replace(goal, {equation.children[0]: equation.children[1] for equation in equations})


def _added_sizes(goal: Term) -> Iterator[Theorem]:
    """Where the goal adds two sizes: their union and common part, against the sets on its other side."""
    parts = list(dict.fromkeys(polarities(goal)))
    for total, side in parts:
        match total:
            case Op("add", (Op("card", (left,)), Op("card", (right,)))) if left.type == right.type:
                facing = (
                    size.children[0]
                    for size, polarities_of_parts in parts
                    if _is_size(size) and polarities_of_parts != side
                )
                others = [other for other in facing if other.type == left.type and other not in (left, right)]
                element = left.type.args[0]
                yield from (union_size(left, right), set_size(intersection(left, right)))
                if side < 0 and len(others) == 1:
                    # One set holds as much as two only if they are disjoint.
                    others.append(listed_set(element, ()))
                    yield listed_size(element, ())
                for own, other in zip((union(left, right), intersection(left, right)), others, strict=False):
                    yield subset_size(own, other) if side < 0 else subset_size(other, own)


def _is_size(term: Term) -> TypeGuard[Op]:
    return isinstance(term, Op) and term.name == "card"


def _is_binomial(term: Term) -> bool:
    return isinstance(term, Op) and term.name == "binom" and not term.args[0].loose
