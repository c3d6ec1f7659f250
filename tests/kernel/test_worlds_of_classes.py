"""What the evaluator says of classes in a finite world, against the definitions written out here."""

from itertools import combinations, product
from random import Random

import pytest
from flint import fmpq

from workbench.kernel.build import (
    as_term,
    conj,
    disj,
    eq,
    exists,
    forall,
    ge,
    implies,
    integer_range,
    listed_set,
    lt,
    ne,
    subsets,
)
from workbench.kernel.evaluate import Evaluator, decide
from workbench.kernel.sorts import REAL, KernelError, Type, set_type
from workbench.kernel.statement import Statement, obligations
from workbench.kernel.terms import Num, Var, lam, op
from workbench.kernel.verdict import holds_at, refute_at
from workbench.kernel.worlds import FiniteSet, LargeClass, Member, Table, World
from workbench.language.model.setting import HYPOTHESIS, POINT, H

h, g, T, u = Var("h", HYPOTHESIS), Var("g", HYPOTHESIS), Var("T", HYPOTHESIS), Var("u", POINT)
ROWS = list(product((False, True), repeat=4))


def traces(rows, points):
    return {tuple(row[x] for x in points) for row in rows}


@pytest.mark.parametrize("seed", range(30))
def test_the_measures_of_a_class(seed):
    random = Random(seed)
    rows, chosen = random.sample(ROWS, random.randint(0, 12)), random.choice(ROWS)
    value = Evaluator(World({H: FiniteSet(tuple(map(Table, rows))), T: Table(chosen)}, 4)).value
    points, sets = (
        [x for x in range(4) if chosen[x]],
        [s for n in range(5) for s in combinations(range(4), n)],
    )
    assert value(op("labelings", H, T)) == len(traces(rows, points))
    assert value(op("shatters", H, T)) == (len(traces(rows, points)) == 2 ** len(points))
    assert value(op("vc", H)) == max((len(s) for s in sets if len(traces(rows, s)) == 2 ** len(s)), default=0)
    for n in range(6):
        assert value(op("growth", H, n)) == max(len(traces(rows, s)) for s in sets if len(s) <= n)


def test_sets_of_numbers_are_compared_by_their_members():
    def numbers(*members):
        return listed_set(REAL, [Num(member) for member in members])

    family = listed_set(numbers().type, [numbers(1, 2), numbers(2, 1, 1), numbers()])
    assert decide(conj(eq(op("card", family), 2), eq(op("vc", family), 1)), World()) is True
    assert decide(eq(op("card", subsets(numbers(1, 2, 3))), 8), World()) is True
    assert decide(eq(numbers(1), lam(Var("x"), ge(Var("x"), 1))), World()) is None


FEW, MANY = Member((False,), 1), Member((True,), 999)
LARGE = World({H: LargeClass((FEW, MANY)), g: MANY, u: 0}, 1)


@pytest.mark.parametrize(
    ("formula", "truth"),
    [
        (eq(op("card", H), 1000), True),
        (eq(op("card", lam(h, conj(H(h), h(u)))), 999), True),
        (exists(h, conj(H(h), ne(h, g))), True),
        # Each of these turns on how the copies differ, which the world does not say.
        (forall(h, implies(conj(H(h), h(u)), eq(h, g))), None),
        (eq(op("card", listed_set(HYPOTHESIS, [g])), 999), None),
        (forall(u, g(u)), None),
        (eq(op("vc", H), 1), None),
        (H(lam(u, eq(u, u))), None),
        (
            exists(Var("B", H.type), conj(subsets(H)(Var("B", H.type)), eq(op("card", Var("B", H.type)), 2))),
            None,
        ),
    ],
)
def test_a_large_class_tells_only_what_its_copies_share(formula, truth):
    assert decide(formula, LARGE) is truth


@pytest.mark.parametrize(
    "values",
    [
        {H: LargeClass((MANY, Member((True,), 5)))},
        {H: LargeClass((Member((True,), 0),))},
        {H: LargeClass((Member((True, True), 2),))},
        {H: LargeClass((MANY,)), g: FEW},
        {H: LargeClass((MANY,)), g: Table((True,))},
        {H: LargeClass((MANY,)), Var("G", H.type): LargeClass((FEW,))},
        {H: LargeClass((MANY,)), Var("x"): MANY},
        {g: MANY},
        {H: LargeClass((Member((fmpq(1),), 2),))},
    ],
)
def test_a_faulty_large_class_is_no_world(values):
    with pytest.raises(KernelError):
        World(values, 1)


@pytest.mark.parametrize("name", ["x", "y"])
def test_a_bound_name_does_not_take_the_value_of_a_free_one(name):
    x, free = Var("x"), Var(name)
    undefined_at_zero = forall(x, implies(integer_range(0, 1)(x), disj(ge(1 / x, 0), ge(x, 0))))
    statement = Statement((undefined_at_zero,), lt(free, 0))
    refuted = refute_at(statement, {free: as_term(1)})
    assert [holds_at(duty, refuted) for duty in obligations(statement)] == [False]


def test_a_member_with_copies_is_not_counted_as_one_point():
    classes = set_type(set_type(Type("X")))
    large = Var("H", classes)
    world = World({large: LargeClass((Member((True,), 2),))}, 1)
    both = listed_set(classes, [listed_set(classes.args[0], []), large])
    assert decide(op("shatters", both, large), world) is None


def test_the_outputs_of_a_member_are_truth_values():
    hypotheses = set_type(Type("X"))
    large = {Var("H", set_type(hypotheses)): LargeClass((Member((True,), 2),))}
    with pytest.raises(KernelError):
        World({**large, Var("h", hypotheses): Member((1,), 2)}, 1)
