"""What the kernel must refuse. Each test is one way in which a checker has proved something false."""

import pickle
from fractions import Fraction

import pytest
from flint import fmpq

from workbench.kernel import theorem as kernel
from workbench.kernel.axioms.logic import calculation, instance, rewrite
from workbench.kernel.build import (
    FALSE,
    TRUE,
    conj,
    eq,
    exists,
    forall,
    ge,
    gt,
    implies,
    is_integer,
    le,
    lt,
    ne,
)
from workbench.kernel.evaluate import decide
from workbench.kernel.smt import conclude
from workbench.kernel.sorts import BOOL, REAL, KernelError
from workbench.kernel.statement import Statement, obligations
from workbench.kernel.terms import Bound, Def, Lam, Num, Var, lam, op, replace
from workbench.kernel.theorem import Theorem, assume, cite, cut, detach, discharge, generalize, instantiate
from workbench.kernel.verdict import Proved, Refuted, accept, refute_at, refute_by
from workbench.kernel.worlds import Distribution, FiniteSet, Table, World
from workbench.language.model.setting import (
    ERM,
    EXAMPLE,
    HYPOTHESIS,
    D,
    H,
    M,
    S,
    errs,
    probability,
    risk,
    training_error,
)
from workbench.search.foundation.samples import hoeffding

x, y, n = Var("x"), Var("y"), Var("n")
h = Var("h", HYPOTHESIS)
THEORIES = ("linear", "real", "mixed")


@pytest.mark.parametrize("kind", [Theorem, Proved, Refuted])
def test_verdicts_cannot_be_constructed(kind):
    with pytest.raises(KernelError):
        kind()


def test_theorems_and_terms_cannot_be_changed():
    with pytest.raises(AttributeError):
        assume(TRUE).formula = FALSE
    with pytest.raises(AttributeError):
        x.name = "y"


@pytest.mark.parametrize("value", [eq(x, x), assume(TRUE)])
def test_nothing_is_a_python_truth_value(value):
    with pytest.raises(TypeError):
        bool(value)


def test_a_rule_must_live_in_the_kernel():
    with pytest.raises(KernelError):
        kernel.rule(lambda: FALSE)


@pytest.mark.parametrize(
    "build",
    [
        lambda: Num(0.1),
        lambda: Num(True),
        lambda: x + TRUE,
        lambda: eq(x, h),
        lambda: op("arctan", x),
        lambda: op("forall", H),
        lambda: h(x),
        lambda: Lam(BOOL, Bound(0, REAL), "b"),
        lambda: Def("c", x),
        lambda: replace(x, {x: TRUE}),
        lambda: assume(x),
        lambda: assume(eq(Bound(0, REAL), 0)),
        lambda: instantiate(assume(eq(x, 0)), {x: Bound(0, REAL)}),
        lambda: instantiate(conclude(lt(0, 1), []), {Num(0): Num(2)}),
    ],
)
def test_ill_formed_terms_are_refused(build):
    with pytest.raises(KernelError):
        build()


def test_a_variable_of_a_hypothesis_is_not_arbitrary():
    with pytest.raises(KernelError):
        generalize(assume(gt(x, 0)), x)


def test_substitution_captures_nothing():
    larger = instance(forall(x, exists(y, gt(y, x))), y).formula.args[1]
    assert larger != exists(y, gt(y, y))
    assert y in larger.free


def test_instantiating_changes_the_hypotheses_too():
    assert instantiate(assume(gt(x, 0)), {x: Num(-1)}).hypotheses == {gt(-1, 0)}


def test_detach_needs_every_condition():
    rule = assume(implies(conj(gt(x, 0), gt(y, 0)), FALSE))
    with pytest.raises(KernelError):
        detach(rule, assume(gt(x, 0)))
    assert detach(rule, assume(gt(x, 0)), assume(gt(y, 0))).hypotheses == {rule.formula, gt(x, 0), gt(y, 0)}


def test_a_citation_stays_marked_through_every_inference():
    cited = cite("hearsay", gt(x, 0), [gt(y, 0)])
    later = conclude(ge(x, 0), [cited])
    later = cut(assume(ge(x, 0)), later)
    later = generalize(discharge(later, gt(y, 0)), y)
    later = pickle.loads(pickle.dumps(instantiate(later, {x: n})))
    assert {citation.name for citation in later.cites} == {"hearsay"}
    assert accept(Statement((), later.formula), later, []).verdict == "conditional"


@pytest.mark.parametrize("theory", THEORIES)
@pytest.mark.parametrize(
    "falsehood",
    [
        eq(Num(1) / 0, 0),
        eq(x / x, 1),
        eq(x / 0, y / 0),
        implies(conj(is_integer(n), ge(n, 2)), eq(1 / n, 0)),
        eq(x**0, 0),
        eq(Num(0) ** -1, 0),
        gt(x**2, 0),
        eq(op("sqrt", x) ** 2, x),
        eq(op("exp", x), op("exp", y)),
        eq(probability(gt(training_error(h), x)), probability(gt(training_error(h), y))),
        eq(op("sum", H, lam(h, risk(h))), op("sum", H, lam(h, 1 - risk(h)))),
        eq(forall(x, exists(y, lt(x, y))), exists(y, forall(x, lt(x, y)))),
        eq(Def("c", Num(1)), Def("c", Num(2))),
    ],
)
def test_the_solver_proves_no_falsehood(falsehood, theory):
    assert conclude(falsehood, [], theory) is None


def test_three_probabilities_may_all_differ():
    a, b, c = (probability(gt(training_error(h), level)) for level in (x, y, n))
    assert conclude(op("or", eq(a, b), eq(b, c), eq(a, c)), []) is None


def test_rewriting_leaves_a_bound_variable_of_the_same_name_alone():
    claim = forall(x, gt(x, 0))
    assert rewrite(claim, (x,), (Num(1),)).formula.args[1] == eq(claim, claim)


def test_hoeffding_does_not_bind_the_sample_inside_erm():
    z = Var("z", EXAMPLE)
    formula = hoeffding(D, M, lam(z, op("ite", errs(ERM, z), 1, 0)), x, True).formula
    assert S in formula.free, "erm stays trained on some other sample"


def test_a_proof_of_something_else_is_not_accepted():
    with pytest.raises(KernelError):
        accept(Statement((), gt(x, 0)), conclude(lt(x, x + 1), []), [])
    with pytest.raises(KernelError):
        accept(Statement((ge(x, 0),), gt(x, 0)), assume(gt(x, 0)), [])


def test_a_true_looking_statement_needs_its_parts_defined():
    statement = Statement((), eq(1 / x, 1 / x))
    proof = conclude(statement.conclusion, [])
    for evidence in ([], [assume(ne(x, 0))]):
        with pytest.raises(KernelError):
            accept(statement, proof, evidence)


def test_definedness_is_read_from_left_to_right():
    guarded, unguarded = conj(gt(x, 0), gt(1 / x, 0)), conj(gt(1 / x, 0), gt(x, 0))
    assert obligations(Statement((), guarded))[0].statement.assumptions == (gt(x, 0),)
    assert obligations(Statement((), unguarded))[0].statement.assumptions == ()


@pytest.mark.parametrize(
    ("statement", "point"),
    [
        (Statement((gt(x, 1),), gt(x, 0)), {x: Num(0)}),
        (Statement((), gt(x, y)), {x: Num(0)}),
        (Statement((), eq(1 / x, 7)), {x: Num(0)}),
        (Statement((), eq(op("log", op("exp", x)), x)), {x: Num(Fraction(1, 3))}),
        (Statement((), le(op("ceil", op("log", 8) / op("log", 2)), 3)), {}),
    ],
)
def test_a_point_that_does_not_refute_is_refused(statement, point):
    assert refute_at(statement, point) is None


def test_a_refutation_may_assume_only_what_is_true_in_its_world():
    statement = Statement((), gt(x, 0))
    theorem = assume(statement.failure)
    assert refute_by(statement, {}, theorem, World({x: fmpq(0)})).theorem is theorem
    for world in (World({x: fmpq(1)}), World()):
        with pytest.raises(KernelError):
            refute_by(statement, {}, theorem, world)


def test_a_refutation_may_neither_assume_nor_cite():
    statement = Statement((), eq(1, 1))
    for theorem in (assume(statement.failure), cite("c", statement.failure, [])):
        with pytest.raises(KernelError):
            refute_by(statement, {}, theorem)


@pytest.mark.parametrize("formula", [eq(x, x + 0), eq(Num(1) / 0, Num(1) / 0), forall(x, ge(x, 0)), lt(2, 1)])
def test_calculation_settles_only_what_it_can_calculate(formula):
    with pytest.raises(KernelError):
        calculation(formula)


@pytest.mark.parametrize(
    "values",
    [
        {D: Distribution((((0, True), fmpq(1, 2)),))},
        {D: Distribution((((0, True), fmpq(2)), ((0, False), fmpq(-1))))},
        {D: Distribution((((0, True), fmpq(1, 2)), ((0, True), fmpq(1, 2))))},
        {D: Distribution((((5, True), fmpq(1)),))},
        {H: FiniteSet((Table((True,)), Table((True,))))},
        {h: Table((True, False))},
        {x: 0.5},
    ],
)
def test_a_world_must_be_well_formed(values):
    with pytest.raises(KernelError):
        World(values, points=1)


def test_one_world_does_not_settle_a_quantifier_over_distributions():
    world = World({D: Distribution((((0, True), fmpq(1)),)), h: Table((True,))}, points=1)
    assert decide(eq(risk(h), 0), world) is True
    assert decide(forall(D, eq(risk(h), 0)), world) is None
