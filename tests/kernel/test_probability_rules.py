"""The rules about means and sums, and the laws of probability, hold exactly in the kernel's finite worlds."""

import random
from fractions import Fraction
from itertools import product

import pytest
from flint import fmpq

from workbench.kernel.axioms import counting, expectation, extremes, sums, uniform
from workbench.kernel.build import (
    conj,
    disj,
    eq,
    ge,
    gt,
    indicator,
    integer_range,
    intersection,
    le,
    listed_set,
    lt,
    negate,
)
from workbench.kernel.evaluate import decide
from workbench.kernel.registry import RULES
from workbench.kernel.terms import Num, Op, Var, lam, op, replace, subterms
from workbench.kernel.worlds import Distribution, FiniteSet, Table, World
from workbench.language.model.setting import (
    BEST,
    EXAMPLE,
    HYPOTHESIS,
    SAMPLING,
    D,
    H,
    M,
    S,
    errs,
    risk,
    training_error,
)
from workbench.search.foundation import events, means, samples

g, h = Var("g", HYPOTHESIS), Var("h", HYPOTHESIS)
z, first = Var("z", EXAMPLE), Var("first", EXAMPLE)
k, u = Var("k"), Var("u", HYPOTHESIS.args[0])
TRIALS = 60


class Dice(random.Random):
    def world(self):
        points = self.randint(1, 2)
        tables = [Table(row) for row in product((False, True), repeat=points)]
        outcomes = list(product(range(points), (False, True)))
        weights = {
            outcome: self.randint(1, 5) for outcome in self.sample(outcomes, self.randint(1, 2 + points // 2))
        }
        total = sum(weights.values())
        values = {
            D: Distribution(tuple((outcome, fmpq(weight, total)) for outcome, weight in weights.items())),
            H: FiniteSet(tuple(self.sample(tables, self.randint(0, len(tables))))),
            M: fmpq(self.randint(0, 3)) if self.random() < 0.2 else fmpq(self.randint(1, 3)),
            first: self.choice(outcomes),
            **{name: self.choice(tables) for name in (g, h, BEST)},
        }
        return World(values, points, ordered=True)

    def number(self, low=-2, high=6):
        return Num(Fraction(self.randint(low, high), 5))

    def hypothesis(self):
        return self.choice((g, h, BEST))

    def on_example(self):
        one, other = errs(self.hypothesis(), z), op("snd", z)
        return lam(z, self.choice((one, negate(one), conj(one, other), disj(one, other))))

    def loss(self):
        return lam(z, op("ite", self.on_example()(z), self.number(-1, 6), self.number(0, 5)))

    def statistic(self):
        # The count, unlike the training error, is defined for an empty sample too.
        i, name = Var("i"), self.hypothesis()
        count = op("sum", integer_range(1, M), lam(i, indicator(errs(name, S(i)))))
        return self.choice((count / 3, count / 3 - risk(name), op("abs", count - 1)))

    def event(self):
        return lam(S, self.choice((le, lt, ge, gt, eq))(self.statistic(), self.number()))

    def quantity(self):
        return lam(S, self.statistic())

    def summand(self):
        return lam(h, risk(h) * self.number() + self.number())

    def subclass(self):
        return self.choice((H, lam(h, le(risk(h), self.number())), lam(h, conj(H(h), gt(risk(h), 0)))))

    def mapping(self):
        return lam(h, lam(u, self.choice((h(u), negate(h(u)), conj(h(u), g(u)), eq(h(u), g(u))))))

    def labelled(self):
        return lam(u, op("pair", u, self.hypothesis()(u)))

    def flag(self):
        return self.random() < 0.5


def operation(dice):
    a, b = dice.statistic(), dice.statistic()
    return lam(S, dice.choice((a + b, a * b, a / 2, a**2, Num(2) ** a, op("exp", a), op("sqrt", a), Num(1))))


INSTANCES = {
    events.probability_range: lambda d: (SAMPLING, d.event()),
    events.certainty: lambda d: (SAMPLING, d.event(), d.flag()),
    events.inclusion: lambda d: (SAMPLING, d.event(), d.event()),
    events.complement: lambda d: (SAMPLING, d.event()),
    events.union_bound: lambda d: (SAMPLING, tuple(d.event() for _ in range(d.randint(0, 3)))),
    events.union_bound_over_set: lambda d: (SAMPLING, H, lam(h, d.event())),
    means.bounded_between: lambda d: (SAMPLING, d.quantity(), d.number(-5, 0), d.number(3, 10)),
    expectation.bounded_operation: lambda d: (SAMPLING, operation(d)),
    expectation.dominated: lambda d: (SAMPLING, d.quantity(), d.quantity(), d.quantity(), d.number()),
    expectation.mean_of_indicator: lambda d: (SAMPLING, d.event()),
    expectation.linearity: lambda d: (
        SAMPLING,
        d.number(),
        (d.number(), d.number()),
        (d.quantity(), d.quantity()),
    ),
    events.markov: lambda d: (SAMPLING, d.quantity(), d.number()),
    samples.sample_carrier: lambda d: (D, M, lam(Var("i"), first)),
    samples.independence: lambda d: (D, M, d.on_example()),
    samples.sample_mean: lambda d: (D, M, d.loss()),
    samples.hoeffding: lambda d: (D, M, d.loss(), d.number(-2, 3), d.flag()),
    sums.set_size: lambda d: (H,),
    sums.range_size: lambda d: (
        (d.number(-5, 10), d.number(-5, 15)) if d.flag() else (M, Num(d.randint(-1, 4)))
    ),
    sums.termwise: lambda d: (H, d.number(), (d.number(), d.number()), (d.summand(), d.summand()), d.flag()),
    sums.single_term: lambda d: (H, d.summand(), g),
    sums.only_term: lambda d: (H, lam(h, op("ite", eq(h, d.hypothesis()), risk(h), 0)), g),
    sums.last_term: lambda d: (d.number(), d.choice((M, d.number())), lam(k, k * k + 1)),
    sums.more_terms: lambda d: (d.subclass(), d.subclass(), d.summand()),
    sums.integer_sum: lambda d: (H, lam(h, d.choice((risk(h), op("ceil", 3 * risk(h)))))),
    sums.swapped_sums: lambda d: (H, integer_range(1, M), lam(h, lam(k, (risk(h) + k) ** 2))),
    sums.paired_terms: lambda d: (d.subclass(), d.summand(), d.mapping()),
    expectation.mean_of_sum: lambda d: (SAMPLING, H, lam(h, d.quantity())),
    samples.independent_product: lambda d: (D, M, lam(z, op("log", 2 + d.loss()(z)))),
    counting.listed_size: lambda d: (HYPOTHESIS, tuple(d.hypothesis() for _ in range(d.randint(0, 3)))),
    counting.subset_size: lambda d: (d.subclass(), d.subclass()),
    counting.union_size: lambda d: (d.subclass(), d.subclass()),
    counting.image_size: lambda d: (d.subclass(), d.mapping()),
    counting.number_of_subsets: lambda d: (d.hypothesis(),),
    counting.small_subsets: lambda d: (d.hypothesis(), M, d.number(-2, 12)),
    extremes.infimum: lambda d: (d.subclass(), d.summand()),
    extremes.minimum: lambda d: (d.subclass(), d.summand()),
    extremes.attained: lambda d: (d.subclass(), d.summand()),
    uniform.uniform_probability: lambda d: (d.hypothesis(), d.labelled(), d.on_example()),
    uniform.uniform_carrier: lambda d: (d.hypothesis(), d.labelled(), first),
    uniform.mapped_draws: lambda d: (d.hypothesis(), lam(u, u), d.labelled(), M, d.event()),
}


def test_every_rule_has_instances():
    """No world of the kernel settles the guards of those left out. The tests of axioms have them."""
    modules = (expectation, sums, counting, extremes, uniform)
    rules = {rule for rule in RULES.values() for module in modules if rule.__module__ == module.__name__}
    assert rules - set(INSTANCES) == {
        extremes.same_infimum,
        expectation.same_distribution,
        expectation.bounded_meaning,
    }


def decidable(formula, dice):
    """Balls never show an equality with exp in it, and no world settles a quantifier over all numbers."""
    easier = {}
    for part in subterms(formula, under_binders=False):
        if not isinstance(part, Op):
            continue
        if part.name == "eq" and any(isinstance(t, Op) and t.name == "exp" for t in subterms(part)):
            easier[part] = lt(op("abs", part.args[0] - part.args[1]), Fraction(1, 10**20))
        elif part.name in ("forall", "exists") and part.args[0].hint == "c":
            easier[part] = part.args[0](dice.number() if part.name == "forall" else Num(-9))
    return replace(formula, easier)


def truths(formula_of, seed, trials=TRIALS):
    dice = Dice(seed)
    return [decide(formula_of(dice), dice.world()) for _ in range(trials)]


@pytest.mark.parametrize("rule", INSTANCES, ids=lambda rule: rule.__name__)
def test_rule_holds_in_random_worlds(rule):
    def formula(dice):
        return decidable(rule(*INSTANCES[rule](dice)).formula, dice)

    outcomes = truths(formula, rule.__name__)
    assert False not in outcomes
    assert outcomes.count(True) > TRIALS * 0.8

    def conditions(dice):
        whole = formula(dice)
        return whole.args[0] if whole.name == "implies" else whole

    assert True in truths(conditions, rule.__name__), "the conditions were never met"


def test_a_lost_factor_of_two_is_caught():
    def two_sided(dice):
        deviation = dice.number(1, 3)
        strays = lam(S, ge(op("abs", training_error(h) - risk(h)), deviation))
        return le(op("prob", SAMPLING, strays), op("exp", -2 * M * deviation**2))

    assert False in truths(two_sided, "factor", 200)


def test_a_union_that_forgets_the_common_members_is_caught():
    def as_if_disjoint(dice):
        left, right = dice.subclass(), dice.subclass()
        return replace(
            counting.union_size(left, right).formula, {op("card", intersection(left, right)): Num(0)}
        )

    assert False in truths(as_if_disjoint, "union", 200)


def test_the_size_of_a_union_holds_for_empty_sets_and_needs_finite_ones():
    nothing = listed_set(HYPOTHESIS, ())
    for left, right in ((nothing, nothing), (nothing, H), (H, H)):
        law = counting.union_size(left, right).formula
        assert law.args[0].args == (op("finite", left), op("finite", right))
        assert set(truths(lambda _, law=law: law.args[1], "empty")) == {True}


def test_a_lost_guard_is_caught():
    def unguarded(dice):
        return samples.hoeffding(*INSTANCES[samples.hoeffding](dice)).formula.args[1]

    assert False in truths(unguarded, "guard", 200)


@pytest.mark.parametrize("rule", [samples.hoeffding, samples.independence], ids=lambda rule: rule.__name__)
def test_letting_the_hypothesis_depend_on_the_sample_is_caught(rule):
    """The fault that the rules rule out by binding the sample themselves, put back by hand."""

    def captured(dice):
        mistake = errs(h, z)
        arguments = (
            (lam(z, indicator(mistake)), dice.number(1, 3), False) if rule is samples.hoeffding else ()
        )
        formula = rule(D, M, *(arguments or (lam(z, negate(mistake)),))).formula
        chance = next(t for t in subterms(formula) if isinstance(t, Op) and t.args[:1] == (SAMPLING,))
        copies_first_label = lam(Var("x", HYPOTHESIS.args[0]), op("snd", S(1)))
        trained = replace(chance.args[1](S), {h: copies_first_label})
        return replace(formula, {chance: op("prob", SAMPLING, lam(S, trained))})

    assert False in truths(captured, "capture", 200)
