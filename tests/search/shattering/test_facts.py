"""The facts that the claim checker gets settle claims about classes."""

import pytest

import workbench
from workbench.faults import InputError
from workbench.kernel.build import negate
from workbench.kernel.smt import conclude
from workbench.language.elaboration.standalone import read_class, read_formula
from workbench.runtime.budget import OutOfTime, time_limit
from workbench.search.shattering.class_facts import class_facts, explain, validate_classes


def settle(formula):
    facts = []
    for fact in class_facts(formula):
        assert not fact.hypotheses
        facts.append(fact)
        for truth, goal in ((True, formula), (False, negate(formula))):
            if conclude(goal, facts) is not None:
                return truth
    return None


@pytest.mark.parametrize(
    ("text", "truth"),
    [
        ("shatters(linear(3), {(1,0,0), (0,1,0), (0,0,1)})", True),
        ("shatters(linear(2), {(1,0), (0,1), (1,1)})", False),
        ("shatters(linear(2), {(0,0)})", False),
        ("shatters(linear(1), {1, 1, 2/2})", True),
        ("labelings(linear(2), {(1,0), (-1,0)}) = 3", True),
        ("labelings(halfspaces(2), {(0,0), (1,1), (2,2)}) = 6", True),
        ("shatters(halfspaces(2), {(0,0), (1,1), (2, 2 + 1e-30)})", True),
        ("labelings(polynomials(2), {1, 2, 3, 4}) = 14", True),
        ("labelings(interval_unions(2), {1, 2, 3, 4, 5}) = 31", True),
        ("labelings(rectangles, {(1,0), (0,1), (-1,0), (0,-1), (0,0)}) = 21", True),
        ("labelings(discs, {(2,0), (0,1), (-2,0), (0,-1)}) = 15", True),
        ("labelings(parities(2), {(0,1), (1,0), (1,1)}) = 4", True),
        ("shatters(sine, {1, 2, 3, 4})", False),
        ("labelings(sine, {1, 2, 3, 4, 5, 6, 7, 8}) = 52", True),
        ("shatters(sine, {1, 2, 4, 8, 16, 32, 64, 128, 256, 512})", True),
        ("shatters(sine, {1e-1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7, 1e-8, 1e-9})", True),
        ("shatters(sine, {1, pi})", None),
        ("VCdim(linear(3)) = 4", False),
        ("VCdim(halfspaces(5)) = VCdim(linear(6))", True),
        ("VCdim(linear(200)) = 200", True),
        ("VCdim(polynomials(3)) = 4", True),
        ("VCdim(thresholds) = inf", False),
        ("VCdim(coordinates(7)) = 2 and VCdim(coordinates(8)) = 3", True),
        ("VCdim(parities(10)) = 10", True),
        ("VCdim(conjunctions(4)) = 4", True),
        ("VCdim(intervals) >= 2", True),
        ("VCdim(sine) <= 11", False),
        ("VCdim(sine) <= 100", None),
    ],
)
def test_claims(text, truth):
    assert settle(read_formula(text)) is truth


def test_a_search_goes_on_after_a_time_limit_has_ended_it():
    formula = read_formula("VCdim(interval_unions(2)) = 4")
    validate_classes(formula)
    with pytest.raises(OutOfTime), time_limit(0):
        list(class_facts(formula))
    assert settle(formula) is True
    assert next(class_facts(formula)) is next(class_facts(formula))


def test_the_explanation_names_what_is_missing():
    formula = read_formula("shatters(sine, {1, 2, 3, 4})")
    settle(formula)
    text = " ".join(explain(formula))
    for part in ("14 of the 16", "Missing: 0010, 1000.", "sign(0) = +1"):
        assert part in text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("(x) -> x >= a where a > 1; a < 0", "is empty"),
        ("(x) -> x >= k where k in Z; 0 < k < 1", "is empty"),
        ("(x) -> x >= a where x^2 < 0", "domain of the class"),
        ("(x) -> a/x >= 1", "undefined at x = 0"),
        ("(x) -> x >= a where a < x", "mixes"),
        ("(x, y) -> x >= a", "never used"),
        ("linear(1000000000)", "from 1 to 256"),
        ("parities(100)", "from 1 to 13"),
        ("linear(0)", "from 1 to 256"),
    ],
)
def test_what_is_not_a_class(text, cause):
    with pytest.raises(InputError, match=cause):
        validate_classes(read_class(text))


@pytest.mark.parametrize("text", ["shatters(parities(2), {(0, 2)})", "shatters(linear(2), {(1, 2, 3)})"])
def test_points_that_do_not_fit(text):
    with pytest.raises(InputError):
        validate_classes(read_formula(text))


def test_a_repeated_step_about_a_class_gives_its_reasons_again(write):
    proof = "  show VCdim(intervals) = 2\n  proof\n    VCdim(intervals) = 2\n"
    one, other = workbench.check(write("twice.wb", f"claim one\n{proof}claim other\n{proof}"), jobs=1).claims
    assert one.argument == other.argument
    assert any("<= 2" in sentence for sentence in other.argument)
