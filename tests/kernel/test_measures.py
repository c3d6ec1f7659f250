"""The rules about means, limits and measurability in finite worlds, and what needs `measurable`."""

from random import Random

import pytest

from tests.kernel.finite_worlds import World, fault_of
from workbench.checking.claim import check_claim
from workbench.kernel.axiom import Axiom
from workbench.kernel.axioms import expectation, limits, measures, sampling
from workbench.kernel.axioms.notation import A, D, X, Y, a, b, c, f, k, u, x, z
from workbench.kernel.build import (
    TRUE,
    conjuncts,
    eq,
    exists,
    forall,
    gt,
    implies,
    indicator,
    integer_range,
    le,
    replaced,
    variables,
)
from workbench.kernel.registry import RULES
from workbench.kernel.sorts import REAL, KernelError, distribution_type, function_type, pair_type, set_type
from workbench.kernel.terms import Num, Op, Var, lam, op, subterms
from workbench.kernel.theorem import assume, detach
from workbench.language.documents.drafts import parse_document
from workbench.runtime.budget import time_limit

y, Q, J = Var("y", Y), Var("Q", distribution_type(Y)), Var("J", set_type(Y))
g, step = Var("g", f.type), Var("step", function_type(X, X))
F, G = Var("F", function_type(X, Y, REAL)), Var("G", function_type(X, X, REAL))
r, s = (Var(name, function_type(REAL, REAL)) for name in "rs")
S, both, h = Var("S", function_type(REAL, X)), Var("p", pair_type(X, Y)), Var("h", set_type(X))
OF_SAMPLE = Var("K", function_type(S.type, REAL))

# Each of these is measurable in some worlds and not in others.
FUNCTIONS = [
    lam(x, f(x) * g(x) + 1),
    lam(x, op("log", f(x)) / g(x)),
    lam(x, le(r(f(x)), c)),
    lam(x, op("ite", A(x), step(x), u)),
    lam(x, f(step(x))),
    lam(x, G(x, step(x))),
    lam(x, F(x, y)),
    lam(x, op("pair", f(x), x)),
    lam(both, F(op("fst", both), op("snd", both))),
    lam(S, f(S(1)) - f(S(2))),
    lam(x, OF_SAMPLE(replaced(S, Num(1), x))),
    lam(x, lam(y, F(x, y))),
    lam(x, op("mean", Q, lam(y, F(x, y)))),
    lam(x, op("prob", Q, lam(y, gt(F(x, y), 0)))),
    *(lam(x, op(name, J, lam(y, F(x, y)))) for name in ("sum", "prod", "inf", "least")),
    lam(S, op("sum", integer_range(1, 2), lam(k, f(S(k))))),
    lam(x, forall(y, implies(J(y), gt(F(x, y), 0)))),
    lam(x, exists(y, gt(F(x, y), 0))),
    lam(x, forall(y, implies(gt(f(x), 0), gt(F(x, y), 0)))),
]


def _limit(name):
    count = 1 if name in ("neg", "abs", "exp") else 2
    return op(name, *(a, b)[:count]), (lam(k, r(k)), lam(k, s(k)))[:count]


INSTANCES = {
    measures.measurable_parts: [(function,) for function in FUNCTIONS],
    limits.limit_of_operation: [_limit(name) for name in limits.CONTINUOUS],
    expectation.linearity: [
        (D, c, (), ()),
        (D, c, (a, b), (lam(z, f(z)), lam(z, g(z)))),
        (D, f(z), (g(z),), (lam(z, f(z)),)),  # a free z is not the outcome
    ],
    expectation.bounded_operation: [
        (D, lam(z, body)) for body in (c, f(z) * g(z), f(z) / c, f(z) ** c, c ** f(z), op("sqrt", f(z)))
    ],
}


def test_every_rule_that_is_no_closed_axiom_has_instances():
    modules = {module.__name__ for module in (expectation, limits, measures, sampling)}
    rules = {rule for rule in RULES.values() if rule.__module__ in modules and not isinstance(rule, Axiom)}
    assert rules == set(INSTANCES)


@pytest.mark.parametrize(
    ("rule", "arguments"), [(rule, arguments) for rule, cases in INSTANCES.items() for arguments in cases]
)
def test_the_rule_holds_in_random_worlds(rule, arguments):
    assert fault_of(rule(*arguments).formula, trials=40) is None


@pytest.mark.parametrize("function", FUNCTIONS)
def test_the_conditions_of_measurability_are_needed(function):
    assert fault_of(op("measurable", function)) == "false"


@pytest.mark.parametrize(
    "function",
    [
        lam(x, eq(x, u)),
        lam(x, indicator(eq(step(x), x))),
        lam(both := Var("p", pair_type(h.type, X)), op("fst", both)(op("snd", both))),
        lam(x, op("sum", lam(z, gt(G(x, z), 0)), lam(z, f(z)))),
        lam(x, op("mean", op("coin", f(x), u, z), lam(z, f(z)))),
        lam(x, op("choose", lam(z, gt(G(x, z), 0)))),
    ],
)
def test_what_need_not_be_measurable_is_refused(function):
    with pytest.raises(KernelError, match="not known to keep"):
        measures.measurable_parts(function)


def test_equality_of_points_is_not_measurable_in_every_world():
    assert fault_of(op("measurable", lam(x, eq(x, u)))) == "false"


def test_a_quantifier_over_all_numbers_asks_that_they_be_countable():
    """No finite world shows this: a projection of a Borel set need not be Borel."""
    asked = conjuncts(measures.measurable_parts(lam(a, exists(b, eq(r(b), a)))).formula.args[0])
    assert asked[0].args[0] == op("finite", lam(b, TRUE))


def test_a_bound_variable_does_not_capture_a_free_one_of_its_name():
    index = Var("y", Y)
    function = lam(x, op("sum", J, lam(index, F(x, index))) + F(x, y))
    condition = measures.measurable_parts(function).formula.args[0]
    assert x not in condition.free and condition.free <= function.free


def _is_about_measurability(formula):
    return any(isinstance(part, Op) and part.name == "measurable" for part in subterms(formula))


@pytest.mark.parametrize("axiom", [measures.swap, measures.continuity], ids=lambda axiom: axiom.__name__)
def test_the_axiom_needs_its_quantity_measurable(axiom):
    """It holds in finite worlds whatever is measurable, so only its form can show that."""
    law = axiom(*axiom.cases[0][0])
    conditions = conjuncts(law.formula.args[0])
    others = [part for part in conditions if not _is_about_measurability(part)]
    (guard,) = set(conditions).difference(others)
    with pytest.raises(KernelError):
        detach(law, *map(assume, others))
    assert guard in detach(law, *map(assume, conditions)).hypotheses

    def holds(trial, merged):
        world = World(2, Random(trial), merged)
        world.values = {variable: world.random(variable.type) for variable in variables([guard])}
        return world.value(guard)

    assert any(holds(trial, 1) and not holds(trial, 2) for trial in range(200))


@pytest.mark.slow
@pytest.mark.parametrize("rule", ["conditioning", "symmetry"])
def test_no_claim_swaps_the_means_of_an_unknown_function(rule):
    goal = "E[U: E[V: g(U)(V)]] = E[V: E[U: g(U)(V)]]"
    text = (
        "claim swapped\n  assume g in R -> R -> [0, 1]\n  random iid U, V in [0, 1]\n"
        f"  show {goal}\n  proof\n    {goal}    by {rule}\n"
    )
    with time_limit(2):
        assert check_claim(parse_document(text, "swap.wb").claims[0], {}).result.verdict in (
            "rejected",
            "unknown",
        )
