"""The rules about functions, the sine, quantiles and VC dimension, where they can be evaluated."""

import random
from fractions import Fraction
from itertools import combinations, product

import pytest
from flint import fmpq

from workbench.kernel.axioms.logic import extensionality, induction, pairing
from workbench.kernel.axioms.quantiles import quantile
from workbench.kernel.axioms.shattering import growth_meaning, labelings_meaning, shatters_meaning, vc_meaning
from workbench.kernel.axioms.trigonometry import sine_period, sine_sign
from workbench.kernel.build import conj, eq, ge, le, lt, ne, point
from workbench.kernel.evaluate import decide
from workbench.kernel.oracles.meaning import class_members
from workbench.kernel.sorts import REAL, distribution_type
from workbench.kernel.terms import Num, Op, Var, lam, op, rebuild
from workbench.kernel.worlds import Distribution, FiniteSet, Table, World
from workbench.language.elaboration.standalone import read_class
from workbench.language.model.setting import HYPOTHESIS, H

x, n = Var("x"), Var("n")
g, h = Var("g", HYPOTHESIS), Var("h", HYPOTHESIS)
TABLES = [Table(row) for row in product((False, True), repeat=2)]


def test_extensionality_and_pairing():
    for one, other in product(TABLES, repeat=2):
        world = World({g: one, h: other}, 2)
        assert decide(conj(extensionality(g, h).formula, pairing(g, h).formula), world) is True


def test_induction_asks_for_the_base_and_for_every_step():
    base, step = induction(lam(n, le(n, 5))).formula.args[0].args
    assert base == le(0, 5)
    assert [decide(step.args[0](k), World()) for k in (-1, 4, 5)] == [True, True, False]


@pytest.mark.parametrize("turn", [Fraction(k, 7) for k in range(-15, 30)])
def test_the_sign_and_period_of_the_sine(turn):
    assert decide(sine_sign(Num(turn)).formula, World()) is True
    for shift in (-4, -1, Fraction(1, 2), 2, 3):
        condition, equation = sine_period(Num(turn), Num(turn + shift)).formula.args
        close = lt(op("abs", equation.args[0] - equation.args[1]), Fraction(1, 10**30))
        assert decide(op("implies", condition, close), World()) is True


def test_a_quantile_exists_among_the_atoms():
    dice, line = random.Random(5), Var("line", distribution_type(REAL))
    for _ in range(60):
        weights = {fmpq(atom): dice.randint(1, 4) for atom in dice.sample(range(-3, 4), dice.randint(1, 4))}
        total = sum(weights.values())
        world = World({line: Distribution(tuple((atom, fmpq(w, total)) for atom, w in weights.items()))})
        event, mass = lam(x, ne(x, dice.randint(-3, 3))), Num(Fraction(dice.randint(0, 6), 6))
        conditions, some = quantile(line, event, lam(x, x * x), mass).formula.args
        found = any(decide(some.args[0](t), world) for t in (0, 1, 4, 9))
        assert found or decide(conj(*conditions.args[2:]), world) is False


def test_the_members_of_a_class_are_what_its_formula_says():
    family = read_class("(x, y) -> a <= x and y <= b where b >= a; x >= 0")
    member = Var("a", family.type.args[0])
    condition, equation = class_members(family, member).formula.args[1].args[0](1).args[0](2).args
    assert condition == ge(2, 1)
    labels = [decide(equation.args[1](point(at)), World()) for at in ((1, 2), (0, 2), (1, 3), (-1, 0))]
    assert labels == [True, False, False, False]


def by_brute_force(term, world, rows):
    """The formula with `shatters` and the like replaced by tables that are worked out here."""
    sets = [Table(row) for row in product((False, True), repeat=world.points)]

    def count(points):
        return len({tuple(a and b for a, b in zip(row.outputs, points.outputs, strict=True)) for row in rows})

    shattered = [points for points in sets if count(points) == 2 ** sum(points.outputs)]
    names = {points: Var(f"T{index}", HYPOTHESIS) for index, points in enumerate(sets)}
    world.values.update({name: points for points, name in names.items()})

    def visit(part):
        match part:
            case Op("shatters", (_, points)):
                return op("or", *(eq(points, names[one]) for one in shattered))
            case Op("labelings", (_, points)):
                return sum((op("ite", eq(points, names[one]), count(one), 0) for one in sets), Num(0))
            case Op("vc", _):
                return Num(max((sum(points.outputs) for points in shattered), default=0))
            case Op("vc_finite", _):
                return op("and")
            case Op("growth", (_, Num(size))):
                return Num(max(count(points) for points in sets if sum(points.outputs) <= size))
        return rebuild(part, tuple(map(visit, part.children)))

    return visit(term)


@pytest.mark.parametrize("rows", [rows for size in range(5) for rows in combinations(TABLES, size)])
def test_the_words_about_classes_mean_what_brute_force_finds(rows):
    for points in TABLES:
        world = World({H: FiniteSet(rows), g: points}, 2)
        rules = [shatters_meaning(H, g), labelings_meaning(H, g), vc_meaning(H), growth_meaning(H, Num(1))]
        for theorem in rules:
            assert decide(by_brute_force(theorem.formula, world, rows), world) is True
