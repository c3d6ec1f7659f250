"""What a general proof may use of the terms in hand without naming it, and what `counting` adds."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace as changed
from itertools import combinations, permutations

from ...kernel.axioms.counting import image_size, listed_size, subset_size, union_size
from ...kernel.axioms.expectation import mean_of_indicator
from ...kernel.axioms.extremes import infimum, minimum
from ...kernel.axioms.logic import witness
from ...kernel.axioms.shattering import growth_meaning, labelings_meaning
from ...kernel.axioms.sums import set_size
from ...kernel.axioms.trigonometry import sine_period, sine_sign
from ...kernel.axioms.uniform import uniform_probability
from ...kernel.build import as_range, conjuncts, eq, implies, intersection, listed_set, open_function, union
from ...kernel.smt import conclude
from ...kernel.terms import Lam, Num, Op, Term, op, replace, subterms
from ...kernel.theorem import Theorem
from ...language.model.sequences import as_series, as_series_over
from ...language.model.setting import is_given
from ..arithmetic.ranges import solved_for
from ..facts import Facts, Prove, apply, split, successes, sure, with_facts
from ..probability.generality import is_general
from ..shapes import is_comparison, is_op, uses
from ..solver import conclude_after_precheck
from ..sums.infima import below_infimum, finite_infimum
from ..sums.linear_forms import linear_form, polarities
from ..sums.set_shapes import as_image, few_subsets, guard_and_rest, set_of, size_rules
from ..sums.sum_facts import same_sums
from .conditions import by_logic
from .method import Search


def by_laws(goal: Term, facts: Facts, search: Search) -> Theorem | Facts | None:
    rules, prove = search.rules, changed(search.aside, uses_laws=False).prove
    if not search.uses_laws or not ("counting" in rules or is_general(goal, facts)):
        return None
    # The laws of sines have costly conditions, so such a goal is first tried without.
    has_sines = uses(["sin"], goal, under_binders=True)
    if has_sines and (theorem := search.close(goal, facts, "linear")) is not None:
        return theorem
    stated = [goal, *(fact.formula for fact in facts if not is_given(fact.formula))]
    terms = [term for term in subterms(*stated) if isinstance(term, Op) and not term.loose]
    if "counting" in rules:
        counts = [labelings_meaning(*term.args) for term in terms if term.name == "labelings"]
        facts = _with_instances(facts, counts, by_logic)
        terms += uses(["card"], *(count.formula for count in counts))
    sets = list(dict.fromkeys(term.args[0] for term in terms if term.name in ("card", "sum")))
    shattered = [term.args[1] for term in terms if term.name == "shatters" and isinstance(term.args[1], Lam)]
    for members in (*sets, *shattered):
        if as_range(members) is None and (finite := by_logic(op("finite", members), facts)) is not None:
            facts = with_facts(facts, [finite])
    instances = [instance for term in terms for instance in _laws(term)]
    for term in uses(["inf"], goal) if is_comparison(goal) else ():
        limits = (solved_for(term, *sides) for sides in permutations(goal.children))
        if (term, 1) in polarities(goal):
            instances += (
                below_infimum(term.args[0], term.args[1], limit) for limit in limits if limit is not None
            )
    facts = with_facts(facts, _sine_laws([term for term in terms if term.name == "sin"], facts, prove))
    facts = with_facts(_with_instances(facts, instances, prove), same_sums(goal, facts))
    return _with_counts(goal, facts, sets, terms, prove) if "counting" in rules else facts


def _with_counts(goal: Term, facts: Facts, sets: list[Term], terms: list[Op], prove: Prove) -> Facts:
    """Counting facts, the likeliest first, until they give the goal."""

    def settle(condition: Term, known: Facts) -> Theorem | None:
        return (by_logic if is_op(condition, "finite") else prove)(condition, known)

    for instance, is_guess in _counting(goal, sets, terms):
        before, facts = facts, _with_instances(facts, [instance], by_logic if is_guess else settle, goal)
        if len(facts) > len(before) and conclude_after_precheck(goal, facts) is not None:
            break
    else:
        # Where the goal is about members, the sizes may show that one set is no part of another.
        pairs = permutations(sets, 2) if not uses(["card"], goal) else ()
        facts = with_facts(facts, (subset_size(*pair) for pair in pairs if pair[0].type == pair[1].type))
    return facts


def _with_instances(facts: Facts, instances: list[Theorem], prove: Prove, goal: Term | None = None) -> Facts:
    """Each instance without those of its conditions that can be proved. It is of no use with the others."""
    known = {fact.formula for fact in facts}
    for part in (part for instance in instances for part in split(instance)):
        if not is_op(part.formula, "implies"):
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
            if as_series(term) is None and as_series_over(term) is None:
                yield finite_infimum(*args)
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


def _sine_laws(sines: list[Op], facts: Facts, prove: Prove) -> Iterator[Theorem]:
    """The rules speak of sin(pi*u), so each angle is first shown to have that form."""
    pi, turns = op("pi"), []
    for sine in sines:
        form = linear_form(sine.args[0], [pi])
        if form is not None and pi in form.weights:
            angle = pi * form.weights[pi]
            same = prove(eq(sine.args[0], angle), facts)
            if same is not None and (equal := prove(eq(sine, op("sin", angle)), (same,))) is not None:
                turns.append(form.weights[pi])
                yield from (equal, sine_sign(turns[-1]))
    yield from successes(apply(sine_period(*pair), facts, prove) for pair in combinations(turns, 2))


def _counting(goal: Term, sets: list[Term], terms: list[Op]) -> Iterator[tuple[Theorem, bool]]:
    """Each instance, and whether it is a mere guess."""
    sides = [(t.args[0], side) for t, side in polarities(goal) if is_op(t, "card")]
    yield from ((rule, False) for rule in _added_sizes(_in_sizes(goal)))
    for members, _ in sides:  # an image against the set that it is made from
        if isinstance(members, Lam) and (found := as_image(members)) is not None and found[0] in dict(sides):
            yield image_size(*found), False
    for (part, low), (whole, high) in permutations(sides, 2):
        if low < high and part != whole and part.type == whole.type:
            yield subset_size(part, whole), False
    tops = (binomial.args[0] for binomial in uses(["binom"], *terms, under_binders=True))
    sizes = list(dict.fromkeys(top for top in tops if not top.loose))
    wholes = (set_of(x, guard_and_rest(body)[0]) for x, body in map(open_function, sets))
    sets = list(dict.fromkeys((*sets, *wholes)))
    for members in sets:
        yield from ((rule, False) for rule in (*few_subsets(members, sizes), *size_rules(members)))
    for part, whole in permutations(sets, 2):
        if part.type == whole.type:
            yield subset_size(part, whole), True


def _in_sizes(goal: Term) -> Term:
    """The goal with each count of labelings as the size of a set."""
    laws = (labelings_meaning(*part.args) for part in uses(["labelings"], goal))
    equations = (law.formula.children[1] for law in laws)
    return replace(goal, {equation.children[0]: equation.children[1] for equation in equations})


def _added_sizes(goal: Term) -> Iterator[Theorem]:
    """Where the goal adds two sizes: their union and common part, against the sets on its other side."""
    parts = list(dict.fromkeys(polarities(goal)))
    for total, side in parts:
        match total:
            case Op("add", (Op("card", (left,)), Op("card", (right,)))) if left.type == right.type:
                facing = (size.args[0] for size, sign in parts if is_op(size, "card") and sign != side)
                others = [other for other in facing if other.type == left.type and other not in (left, right)]
                element = left.type.args[0]
                yield from (union_size(left, right), _counted(intersection(left, right)))
                if side < 0 and len(others) == 1:
                    # One set holds as much as two only if they are disjoint.
                    others.append(listed_set(element, ()))
                    yield listed_size(element, ())
                for own, other in zip((union(left, right), intersection(left, right)), others, strict=False):
                    yield subset_size(own, other) if side < 0 else subset_size(other, own)


def _counted(members: Term) -> Theorem:
    """That a size is not negative. Whether the set is empty is costly to ask."""
    return sure(
        conclude(implies(op("finite", members), op("ge", op("card", members), 0)), [set_size(members)])
    )
