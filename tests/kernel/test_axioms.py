"""The instances of axioms, and every closed axiom in random finite worlds."""

import pytest

from tests.kernel.finite_worlds import conclusions, fault_of
from workbench.kernel.axiom import Axiom
from workbench.kernel.axioms import expectation, inverses, logic, real, sampling, sums
from workbench.kernel.build import (
    TRUE,
    conj,
    eq,
    forall,
    ge,
    gt,
    implies,
    indicator,
    le,
    lt,
    negate,
    variables,
)
from workbench.kernel.registry import RULES
from workbench.kernel.sorts import REAL, KernelError, Type, distribution_type, function_type
from workbench.kernel.terms import Bound, Lam, Num, Op, Term, Var, lam, op, replace, subterms

AXIOMS = {name: axiom for name, axiom in RULES.items() if isinstance(axiom, Axiom)}
X, Y = Type("X"), Type("Y")
a, b, m, n = map(Var, "abmn")


def fault(axiom):
    return next(filter(None, (fault_of(body) for _, body in axiom.cases)), None)


@pytest.mark.parametrize("name", AXIOMS)
def test_the_axiom_is_closed_and_holds_in_random_worlds(name):
    formula = AXIOMS[name].formula
    assert not formula.free and not formula.loose
    assert fault(AXIOMS[name]) is None


def without_last_guard(body):
    return implies(conj(*body.args[0].args[:-1]), body.args[1])


def with_strict_bound(body):
    return implies(body.args[0], lt(*body.args[1].args))


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("half_power", lambda body: replace(body, {Num(2): Num(3)})),
        ("integer_gap", without_last_guard),
        ("single_term", with_strict_bound),
        ("only_term", without_last_guard),
        ("paired_terms", without_last_guard),
        ("recursion", lambda body: conj(body.args[0], without_last_guard(body.args[1]))),
        ("recursion", lambda body: replace(body, {Num(1): Num(2)})),
        ("last_factor", lambda body: conj(body.args[0], without_last_guard(body.args[1]))),
        ("last_factor", lambda body: replace(body, {gt(a, b): ge(a, b)})),
        ("coin_mean", lambda body: body.args[1]),
        ("coin_carrier", lambda body: replace(body, {gt(sampling.p, 0): ge(sampling.p, 0)})),
        ("same_distribution", lambda body: body.args[1]),
        ("same_infimum", lambda body: body.args[1]),
        ("continuity", without_last_guard),
        ("limit_of_sum", without_last_guard),
        ("limit_meaning", lambda body: replace(body, {Num(0): Num(1)})),
        ("last_draw", lambda body: replace(body, {sampling.P(n + 1): sampling.P(n)})),
        ("draws_carrier", lambda body: replace(body, {Num(1): Num(2)})),
        ("quantile", without_last_guard),
        ("has_inverse", lambda body: body.args[1]),
        ("inverse_meaning", lambda body: replace(body, {op("inverse", n, inverses.A): inverses.A})),
    ],
)
def test_a_planted_false_axiom_is_found(name, change, monkeypatch):
    patterns, body = AXIOMS[name].cases[0]
    monkeypatch.setattr(AXIOMS[name], "cases", ((patterns, change(body)),))
    assert fault(AXIOMS[name]) == "false"


@pytest.mark.parametrize("name", AXIOMS)
def test_the_opposite_of_each_conclusion_is_found_false(name, monkeypatch):
    for patterns, body in AXIOMS[name].cases:
        for guard, conclusion in conclusions(body):
            monkeypatch.setattr(AXIOMS[name], "cases", ((patterns, implies(guard, negate(conclusion))),))
            assert fault(AXIOMS[name]) == "false"


def test_an_axiom_whose_guard_never_holds_is_found(monkeypatch):
    monkeypatch.setattr(real.exp_positive, "cases", (([a], implies(lt(a, a), gt(a, a))),))
    assert fault(real.exp_positive) == "never exercised"


def written_out(term):
    """A function as a λ, which is what a binder takes."""
    if term.type.name != "Fun":
        return term
    x = Var(f"x{term.size}", term.type.args[0])
    return lam(x, written_out(term(x)))


def put(pattern, values):
    """As `replace`, but it takes loose and ill-typed terms too."""
    if isinstance(pattern, Op):
        return Op(pattern.name, tuple(put(part, values) for part in pattern.args))
    return values.get(pattern, pattern)


@pytest.mark.parametrize("name", AXIOMS)
def test_the_axiom_takes_arguments_that_fit_and_no_others(name):
    axiom, pair = AXIOMS[name], op("pair", 0, 0)
    for patterns, body in axiom.cases:
        names = variables(pattern for pattern in patterns if isinstance(pattern, Term))
        values = {v: written_out(Var(f"{v.name}1", v.type)) for v in names}
        fitting = [put(pattern, values) for pattern in patterns]
        assert axiom(*fitting).formula == replace(body, values)
        wrong = [[*fitting, a], *[fitting[:-1]] * bool(fitting)]
        for v in names:
            loose = [Bound(0, v.type)]
            loose += [Lam(v.type.args[0], Bound(1, v.type.args[1]), "x")] if v.type.name == "Fun" else []
            wrong += [[put(pattern, values | {v: term}) for pattern in patterns] for term in loose]
        for place, pattern in enumerate(patterns):
            # A pair fits a type variable, unless another argument has fixed that.
            is_free = isinstance(pattern, Var) and pattern.type.is_variable
            is_free = is_free and not any(pattern.type.name in str(v.type) for v in names if v != pattern)
            wrong += [[*fitting[:place], x, *fitting[place + 1 :]] for x in [0.5, *[pair] * (not is_free)]]
        for arguments in wrong:
            with pytest.raises(KernelError):
                axiom(*arguments)


def test_an_instance_records_its_name_and_arguments():
    theorem = real.log_of_exp(b + 1)
    assert theorem.formula == eq(op("log", op("exp", b + 1)), b + 1)
    assert (theorem.rests_on, theorem.origin) == ({"log_of_exp"}, ("log_of_exp", (b + 1,)))


def test_variables_and_types_are_set_all_at_once():
    assert real.power_of_positive(b, a).formula == implies(gt(b, 0), eq(b**a, op("exp", a * op("log", b))))
    g, h, y = Var("h", function_type(Y, X)), Var("g", function_type(Y, X)), Var("y", Y)
    assert logic.extensionality(g, h).formula == eq(eq(g, h), forall(y, eq(g(y), h(y))))


def test_an_argument_that_names_the_sample_is_not_captured():
    S, z = sampling.S, Var("z", X)
    quantity = lam(T := Var("T", S.type), indicator(conj(eq(T(1), S(1)), eq(T(1), z))))
    law = sampling.last_draw(sampling.P, m, quantity, sampling.G, sampling.f).formula
    assert all({S, z} <= side.free for side in law.args[1].args[-1].args)


def test_a_function_keeps_the_name_of_its_variable():
    summand = lam(Var("j"), Var("j") ** 2)
    law = sums.last_term(a, b, summand).formula
    totals = [part for part in subterms(law) if isinstance(part, Op) and part.name == "sum"]
    assert len(totals) == 2 and all(total.args[1] is summand for total in totals)


def test_a_bound_name_gives_way_to_that_of_an_argument():
    sample = Var("x", function_type(REAL, X))
    law = sampling.draws_carrier(sampling.P, m, sample).formula
    assert law.args[1].args[1].args[0].hint == "x'"


ON_LINE, POSITIVE = Var("D", distribution_type(REAL)), lam(a, ge(a, 0))


@pytest.mark.parametrize(
    ("axiom", "arguments"),
    [
        (expectation.mean_of_indicator, (Var("D", distribution_type(X)), POSITIVE)),
        (expectation.mean_of_indicator, (ON_LINE, POSITIVE, True)),
    ],
)
def test_arguments_that_do_not_fit_are_refused(axiom, arguments):
    with pytest.raises(KernelError):
        axiom(*arguments)


def test_only_the_kernel_states_an_axiom():
    with pytest.raises(KernelError, match="outside the kernel"):
        Axiom("absurd", [], negate(TRUE))
    assert "absurd" not in RULES


def test_an_axiom_has_no_variable_of_its_own_and_no_name_of_another(monkeypatch):
    with pytest.raises(KernelError, match="no argument sets"):
        Axiom("open", [a], le(a, b))
    monkeypatch.setitem(globals(), "__name__", real.__name__)
    with pytest.raises(KernelError, match="two rules"):
        Axiom("exp_positive", [a], le(a, a))
