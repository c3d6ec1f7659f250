"""What the evaluator says of coins and draws, against sums over all outcomes that are written out here."""

from fractions import Fraction
from itertools import product
from math import comb, prod

import pytest

from workbench.kernel.axioms.logic import calculation
from workbench.kernel.build import (
    FALSE,
    conj,
    eq,
    exists,
    for_all_in,
    forall,
    ge,
    gt,
    indicator,
    integer_range,
    le,
    listed_set,
    replaced,
)
from workbench.kernel.evaluate import decide
from workbench.kernel.sorts import REAL, KernelError, set_type
from workbench.kernel.statement import Statement, obligations
from workbench.kernel.terms import Num, Var, lam, op
from workbench.kernel.verdict import holds_at, refute_at
from workbench.kernel.worlds import World
from workbench.language.model.kinds import SEQUENCE
from workbench.language.model.sequences import series_over
from workbench.language.model.setting import SAMPLE
from workbench.language.model.vectors import VECTOR

i, u, Y, Z = Var("i"), Var("u"), Var("Y", SEQUENCE), Var("Z", SEQUENCE)
THIRD = Fraction(1, 3)
COIN = op("coin", THIRD, 1, 0)
RISING = op("draws", lam(i, op("coin", i / 4, i, -1)), 3)


def total(n, summand):
    return op("sum", integer_range(1, n), lam(i, summand))


def holds(formula, **world):
    return decide(formula, World(**world))


@pytest.mark.parametrize("chance", [0, THIRD, 1])
def test_a_coin_carries_only_what_can_occur(chance):
    coin = op("coin", chance, 5, 7)
    assert holds(eq(op("mean", coin, lam(u, u)), 7 - 2 * chance))
    assert [holds(op("carrier", coin, x)) for x in (5, 7, 6)] == [chance > 0, chance < 1, False]


def test_a_coin_needs_a_probability():
    assert holds(ge(op("mean", op("coin", 2, 1, 0), lam(u, u)), 0)) is None


@pytest.mark.parametrize(
    "quantity", [lambda z: z(2), lambda z: z(1) * z(3) + z(2), lambda z: z(3) * z(3), lambda z: z(1) - z(2)]
)
def test_draws_that_differ(quantity):
    sides = [((k, Fraction(k, 4)), (-1, 1 - Fraction(k, 4))) for k in (1, 2, 3)]
    mean = sum(
        prod(p for _, p in picks) * quantity(lambda k, picks=picks: picks[k - 1][0])
        for picks in product(*sides)
    )
    assert holds(eq(op("mean", RISING, lam(Z, quantity(Z))), mean))


def test_the_carrier_of_draws_goes_by_place():
    assert holds(op("carrier", RISING, lam(i, i)))
    assert holds(op("carrier", RISING, lam(i, Num(1)))) is False


@pytest.mark.parametrize("law", [op("iid", COIN, 200), op("draws", lam(i, COIN), 200)])
def test_a_centred_binomial_tail_is_exact(law):
    tail = sum(comb(200, k) * THIRD**k * (1 - THIRD) ** (200 - k) for k in range(77, 201))
    centred = total(200, Z(i) - op("mean", law, lam(Y, Y(i))))
    assert holds(eq(op("prob", law, lam(Z, ge(centred, 10))), tail))


@pytest.mark.parametrize("place", [0, 4, Fraction(3, 2)])
def test_nothing_is_known_of_a_place_that_is_not_drawn(place):
    assert holds(le(op("mean", op("iid", COIN, 3), lam(Z, Z(place))), 9)) is None


def test_a_place_in_a_longer_sample_is_not_one_in_a_shorter():
    inner = op("mean", op("iid", COIN, 2), lam(Y, Y(i)))
    assert holds(le(op("mean", op("iid", COIN, 3), lam(Z, total(3, Z(i) * inner))), 9)) is None


def test_two_samples_are_paired_only_in_order():
    law = op("iid", COIN, 3)
    paired = eq(op("mean", law, lam(Y, op("mean", law, lam(Z, total(3, Y(i) * Z(i)))))), THIRD)
    assert (holds(paired), holds(paired, ordered=True)) == (None, True)


def test_a_joint_distribution_of_vectors():
    rising, level = VECTOR(2, lam(i, i)), VECTOR(2, lam(i, Num(1)))
    law = op("coin", THIRD, lam(i, rising(i)), lam(i, level(i)))
    written = lam(i, VECTOR.body(2, lam(u, u), i))
    other = lam(i, VECTOR.body(3, lam(u, u), i))
    assert holds(eq(op("mean", law, lam(Z, Z(1) * Z(2))), 1 + THIRD))
    assert [holds(op("carrier", op("coin", THIRD, written, written), z)) for z in (written, other)] == [
        True,
        False,
    ]
    assert holds(eq(written, lam(i, i))) is None


def test_all_samples_are_covered_by_their_beginnings():
    T, z = Var("T", SAMPLE), Var("z", SAMPLE.args[1])

    def ones(sample, n):
        return total(n, indicator(op("snd", sample(i))))

    def changes_by(step):
        near = lambda k: forall(z, le(ones(replaced(T, k, z), 2) - ones(T, 2), step))  # noqa: E731
        return forall(T, for_all_in(integer_range(1, 2), near))

    assert [holds(changes_by(step), points=1, reach=2) for step in (1, THIRD)] == [True, False]
    assert holds(changes_by(1), points=1) is None
    assert holds(forall(T, le(ones(T, 3), 2)), points=1, reach=2) is None
    assert holds(exists(T, conj(op("snd", T(1)), op("snd", T(3)))), points=1, reach=2) is None


def test_a_series_over_a_finite_set_leaves_out_negative_terms():
    members = listed_set(REAL, [Num(-1), Num(2), Num(3)])
    assert holds(eq(series_over(members, lam(u, u)), 5))


def test_a_sample_of_one_value_has_one_order():
    constant, law = op("iid", op("coin", 1, 3, 0), 50), op("iid", COIN, 50)
    for outer, inner in ((constant, law), (law, constant)):
        assert holds(eq(op("mean", outer, lam(Y, op("mean", inner, lam(Z, total(50, Y(i) * Z(i)))))), 50))
    assert holds(le(op("mean", constant, lam(Y, Y(1) + Y(51))), 9)) is None


@pytest.mark.parametrize(("members", "is_defined"), [([Num(1), Num(2)], True), ([], False)])
def test_an_infimum_is_defined_on_a_finite_set_with_a_member(members, is_defined):
    A = Var("A", set_type(REAL))
    statement = Statement((), conj(FALSE, le(op("inf", A, lam(u, u)), 0)))
    (duty,) = obligations(Statement((), statement.conclusion.args[1]))
    assert holds_at(duty, refute_at(statement, {A: listed_set(REAL, members)})) is is_defined


def test_one_fair_coin_beats_another_a_quarter_of_the_time():
    beats = op("prob", op("iid", op("coin", Fraction(1, 2), 1, 0), 2), lam(Z, gt(Z(1), Z(2))))
    assert calculation(eq(beats, Fraction(1, 4))).formula == eq(beats, Fraction(1, 4))
    for wrong in (Fraction(1, 2), 0):
        with pytest.raises(KernelError):
            calculation(eq(beats, wrong))
