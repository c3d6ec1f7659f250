"""Sauer's lemma, derived from the axioms on counting.

The argument is that of `theorems/counting_step.md` and `growth.md`. Reading and checking those would take
longer than most questions about growth do, so here each step comes with the instances that it needs.
"""

from __future__ import annotations

from ...kernel.axioms.counting import (
    image_size,
    listed_size,
    number_of_subsets,
    small_subsets,
    subset_size,
    union_size,
)
from ...kernel.axioms.logic import (
    calculation,
    extensionality,
    induction,
    instance,
    rewrite,
    witness,
    witness_of,
)
from ...kernel.axioms.notation import B, X, card, finite, n, u
from ...kernel.axioms.shattering import (
    H,
    T,
    d,
    growth,
    growth_meaning,
    labelings,
    labelings_meaning,
    shatters,
    shatters_meaning,
    vc_meaning,
)
from ...kernel.axioms.sums import set_size
from ...kernel.build import (
    FALSE,
    TRUE,
    conj,
    disj,
    eq,
    exists,
    for_all_in,
    forall,
    function,
    image,
    implies,
    inhabited,
    intersection,
    is_natural,
    is_subset,
    le,
    listed_set,
    negate,
    subsets,
    union,
)
from ...kernel.oracles.growth import binomial_sum, growth_range
from ...kernel.oracles.witnesses import at_most
from ...kernel.smt import conclude
from ...kernel.sorts import KernelError
from ...kernel.terms import Lam, Num, Term, lam, op
from ...kernel.theorem import Theorem, assume, discharge, generalize, instantiate, named
from ...runtime.budget import off_the_clock
from ..caching import lemma
from ..facts import at_terms, sure
from ..quantifiers.closing import close

_IS_FINITE, _ON_T = assume(finite(T)), is_subset(H, subsets(T))


def sauer_lemma(family: Term, size: int, dimension: int) -> Theorem:
    """With VC dimension at most d, `growth(C, n)` is at most `sum(k in 0..d: binom(n, k))`."""
    if dimension < 0:
        raise KernelError("a dimension is not negative")
    facts, bound = [growth_range(family, size)], binomial_sum(size, dimension)
    if dimension < size:
        with off_the_clock():
            general = _in_general()
        general = at_terms(general, {H: family, n: Num(size), d: Num(dimension)})
        facts = [general, calculation(eq(general.formula.children[1].children[1], bound))]
    goal = implies(at_most(family, dimension), le(growth(family, size), bound))
    return named(_plainly(goal, *facts), "sauer_lemma")


def _plainly(goal: Term, *facts: Theorem) -> Theorem:
    return sure(conclude(goal, facts))


def _by_instances(goal: Term, *facts: Theorem) -> Theorem:
    return sure(close(goal, facts, lambda _: (), "linear"))


def _no_larger(part: Term, whole: Term, *facts: Theorem) -> Theorem:
    """That the part is finite and no larger, if the whole is finite."""
    goal = implies(finite(whole), conj(finite(part), le(card(part), card(whole))))
    return _plainly(goal, subset_size(part, whole), _by_instances(is_subset(part, whole), *facts))


def _side_by_side(left: Term, right: Term, whole: Term, *facts: Theorem) -> Theorem:
    """That two finite parts with no member in common are together no larger than the whole."""
    both = intersection(left, right)
    sizes = union_size(left, right), set_size(both), _no_larger(union(left, right), whole, *facts)
    goal = implies(conj(*map(finite, (left, right, whole))), le(card(left) + card(right), card(whole)))
    return _plainly(goal, *sizes, _by_instances(negate(inhabited(both)), *facts))


def _maps_into(members: Term, mapping: Term, whole: Term, *facts: Theorem) -> Theorem:
    values = image(members, mapping)
    value = witness_of(goal := is_subset(values, whole))
    source = witness_of(values(value))
    fits = _by_instances(implies(members(source), whole(mapping(source))), *facts)
    same = rewrite(whole(value), (value,), (mapping(source),))
    return _plainly(goal, witness(goal), witness(values(value)), same, fits)


def _asking(family: Term, points: Term, labels: Term) -> tuple[Term, Theorem]:
    """A member that gives these labels if the points are shattered, and the theorem that says so."""
    meaning = shatters_meaning(family, points)
    given = instance(meaning.formula.children[1].children[1], labels)
    chosen = witness(some := given.formula.children[1])
    goal = implies(shatters(family, points), conj(finite(points), chosen.formula.children[1]))
    return witness_of(some), _plainly(goal, meaning, given, chosen)


def _hardest(family: Term, points: Term) -> Term:
    """Labels that no member gives to the points, if there are such."""
    return witness_of(shatters_meaning(family, points).formula.children[1].children[1])


def _answering(family: Term, points: Term, member: Term) -> Theorem:
    """The points are shattered if this member gives them the hardest labels."""
    meaning = shatters_meaning(family, points)
    hardest = witness(meaning.formula.children[1].children[1])
    given = instance(hardest.formula.children[1], member)
    goal = implies(conj(finite(points), given.formula.children[0]), shatters(family, points))
    return _plainly(goal, meaning, hardest, given)


def _shattered(family: Term) -> Term:
    return lam(B, conj(is_subset(B, T), shatters(family, B)))


def _are_finite(*families: Term) -> list[Theorem]:
    """That each shatters finitely many subsets of T."""
    parts = (_no_larger(_shattered(family), subsets(T)) for family in families)
    return [_IS_FINITE, number_of_subsets(T), *parts]


def _enough(family: Term) -> Term:
    return le(card(family), card(_shattered(family)))


def _half(label: bool) -> Term:
    return function("h", B.type, lambda h: conj(H(h), h(u) if label else negate(h(u))))


def _by_one_half(label: bool) -> Theorem:
    """A half gives u only one label, so a set that it shatters lacks u."""
    member, gives = _asking(_half(label), B, _hardest(H, B))
    _, opposite = _asking(_half(label), B, Lam(X, FALSE if label else TRUE, "x"))
    goal = implies(shatters(_half(label), B), conj(shatters(H, B), negate(B(u))))
    return generalize(_by_instances(goal, gives, opposite, _answering(H, B, member)), B)


def _by_both_halves(larger: Term) -> Theorem:
    """With u added the set is still shattered: the label wanted for u says which half to ask."""
    facts = [_IS_FINITE, assume(T(u)), subset_size(larger, T)]
    for label in (True, False):
        member, gives = _asking(_half(label), B, _hardest(H, larger))
        facts += [gives, _answering(H, larger, member)]
    goal = implies(conj(_shattered(_half(True))(B), _shattered(_half(False))(B)), _shattered(H)(larger))
    return generalize(_by_instances(goal, *facts), B)


def _split_shattered() -> Theorem:
    """A set that is counted twice, once for each half, brings a second set with it."""
    ones, zeros, whole = _shattered(_half(True)), _shattered(_half(False)), _shattered(H)
    added = lam(B, union(B, listed_set(X, [u])))
    either, both = union(ones, zeros), intersection(ones, zeros)
    old = _by_one_half(True), _by_one_half(False)
    new = _maps_into(both, added, whole, _by_both_halves(added(B)))
    moved = image_size(both, added)
    one_to_one = moved.formula.children[1].children[1].children[0]
    first = witness_of(one_to_one)
    second = witness_of(one_to_one.children[0](first).children[1])
    same = extensionality(first, second), extensionality(added(first), added(second))
    return _plainly(
        implies(T(u), le(card(ones) + card(zeros), card(whole))),
        *_are_finite(H, _half(True), _half(False)),
        union_size(ones, zeros),
        moved,
        _by_instances(one_to_one, *same, old[0]),
        discharge(_side_by_side(either, image(both, added), whole, *old, new), T(u)),
    )


def _when_alike(alike: Term) -> Theorem:
    """A family whose members are all alike has at most one, and with it shatters the empty set."""
    member, empty = witness_of(inhabited(H)), listed_set(X, [])
    single = listed_set(B.type, [member])
    other = witness_of(is_subset(H, single))
    same = assume(alike), extensionality(other, member), witness(inhabited(H)), instance(inhabited(H), other)
    at_most_one = _no_larger(H, single, *same), listed_size(B.type, (member,))
    has_empty = instance(inhabited(_shattered(H)), empty), _answering(H, empty, member), listed_size(X, ())
    some = _by_instances(implies(inhabited(H), inhabited(_shattered(H))), *has_empty)
    sizes = set_size(H), set_size(_shattered(H)), *_are_finite(H)
    return discharge(_plainly(implies(finite(H), _enough(H)), *at_most_one, some, *sizes), alike)


def _up_to(size: Term) -> Term:
    """That the count holds for H, if it has at most so many members."""
    return implies(conj(finite(H), _ON_T, le(card(H), size)), _enough(H))


def _one_more() -> Theorem:
    """If the members differ at some u, each half has fewer than the whole, and the count holds for it."""
    known = assume(forall(H, _up_to(n)))
    ones, zeros = halves = _half(True), _half(False)
    facts = [union_size(ones, zeros), set_size(intersection(ones, zeros)), _no_larger(H, union(ones, zeros))]
    facts += [_side_by_side(ones, zeros, H), _split_shattered(), known]
    for half in halves:
        facts += [_no_larger(half, H), set_size(half), instance(known.formula, half)]
        facts.append(_by_instances(implies(_ON_T, is_subset(half, subsets(T)))))
    splits = conj(T(u), *map(inhabited, halves))
    differ, alike = exists(u, splits), for_all_in(H, lambda g: for_all_in(H, lambda h: is_subset(g, h), g))
    by_halves = instantiate(_plainly(implies(splits, _up_to(n + 1)), *facts), {u: witness_of(differ)})
    cases = _by_instances(implies(_ON_T, disj(alike, differ)))
    further = _plainly(_up_to(n + 1), cases, _when_alike(alike), witness(differ), by_halves)
    return discharge(generalize(further, H), known.formula)


def _counting_step() -> Theorem:
    """A family H of subsets of T shatters as many sets as it has members, by induction on their number."""
    holds = lam(n, forall(H, _up_to(n)))
    start = generalize(_plainly(_up_to(Num(0)), set_size(_shattered(H)), *_are_finite(H)), H)
    step = generalize(_plainly(implies(conj(is_natural(n), holds(n)), holds(n + 1)), _one_more()), n)
    every = induction(holds)
    at_size = instance(every.formula.children[1], card(H)), instance(holds(card(H)), H), set_size(H)
    return _plainly(implies(conj(finite(H), _ON_T), _enough(H)), every, start, step, *at_size)


@lemma
def _in_general() -> Theorem:
    """The labelings of T are a family of its subsets, and a set that they shatter has at most d points."""
    low_dimension = conj(op("vc_finite", H), le(op("vc", H), d))
    traces = image(H, cut := function("h", B.type, lambda h: intersection(T, h)))
    trace, gives = _asking(traces, B, _hardest(H, B))
    member = witness_of(traces(trace))
    lifted = gives, _answering(H, B, member), extensionality(trace, cut(member))
    by_class = _by_instances(implies(_shattered(traces)(B), shatters(H, B)), *lifted)
    dimension = vc_meaning(H), assume(low_dimension)
    is_small = _by_instances(implies(_shattered(traces)(B), le(card(B), d)), by_class, *dimension)
    few = small_subsets(T, n, d)
    small, bound = few.formula.children[1].children[1].children
    on_points = _plainly(
        implies(conj(le(card(T), n), is_natural(n)), le(labelings(H, T), bound)),
        labelings_meaning(H, T),
        _maps_into(H, cut, subsets(T)),
        subset_size(traces, subsets(T)),
        number_of_subsets(T),
        instantiate(_counting_step(), {H: traces}),
        _no_larger(_shattered(traces), small.children[0], generalize(is_small, B)),
        few,
        _IS_FINITE,
    )
    meaning = growth_meaning(H, n)
    attained = meaning.formula.children[1].children[1]
    at_best = instantiate(discharge(on_points, low_dimension, finite(T)), {T: witness_of(attained)})
    goal = implies(conj(is_natural(n), low_dimension), le(growth(H, n), bound))
    return _plainly(goal, meaning, witness(attained), at_best)
