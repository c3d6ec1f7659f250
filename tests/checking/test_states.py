"""What is kept of each step of a proof, and what becomes of the steps after a bad one."""

from textwrap import dedent, indent

import pytest

import workbench
from workbench.checking.claim import check_claim
from workbench.language.documents.drafts import parse_document
from workbench.language.model.claims import Claim


def checked(head, steps):
    text = f"claim c\n{indent(head, '  ')}\n  proof\n{indent(dedent(steps).strip(), '    ')}\n"
    (claim,) = parse_document(text, "c.wb").claims
    return check_claim(claim if isinstance(claim, Claim) else claim.readable_part, {})


def outcomes(outcome):
    return [(state.line, state.outcome) for state in outcome.result.states]


def test_each_step_has_its_goal_and_the_facts_in_force():
    steps = """
        fix y > x
        have a: y > 1
        y^2 > y
          > 1  by a
    """
    states = checked("assume x > 1\nshow forall y > x: y^2 > 1", steps).result.states
    assert [(state.line, state.outcome, state.goal, state.facts) for state in states] == [
        (5, "opens", "y^2 > 1", ("x > 1", "y > x")),
        (6, "holds", "y^2 > 1", ("x > 1", "y > x")),
        (7, "holds", "y^2 > 1", ("x > 1", "y > x", "a: y > 1")),
        (8, "holds", "y^2 > 1", ("x > 1", "y > x", "a: y > 1")),
    ]


def test_every_bad_step_is_reported_and_none_reaches_a_verdict():
    steps = """
        have a: x > 2
        have b: x > 3/2  by a
        have c: x < 5
        x > 0  by b
    """
    outcome = checked("assume x > 1\nshow x > 0", steps)
    assert outcomes(outcome) == [(5, "false"), (6, "holds"), (7, "false"), (8, "holds")]
    result = outcome.result
    assert (result.verdict, outcome.proved, result.cites) == ("rejected", None, ())
    assert [step.line for step in result.failed_steps] == [5, 7]
    assert result.failed_step == result.failed_steps[0]
    assert all(step.counterexample.values for step in result.failed_steps)


@pytest.mark.parametrize(
    "first",
    ["fix y", "take y = 1", "suppose x > 9", "obtain y: y^2 < 0", "cite a: x > 2", "x > 0  by nothing"],
)
def test_the_check_goes_on_after_any_kind_of_bad_step(first):
    outcome = checked(
        "assume x > 1\nshow exp(x) > 2", f"{first}\nhave z: 2 < 1 + 0*x  by nowhere\nexp(x) > 2"
    )
    assert (outcome.result.verdict, outcome.proved) == ("rejected", None)
    assert [step.line for step in outcome.result.failed_steps][:2] == [5, 6]


@pytest.mark.parametrize("bad", ["have b: x >", "have b: x ? 2", "have b: log(-x) > 0", "x + 1"])
def test_the_steps_before_a_faulty_line_are_checked(bad):
    steps = f"have a: x > 0\nhave whole: x > 1/2\n  have w: x > 2\n  {bad}\nhave last: x > 0"
    outcome = checked("assume x > 1\nshow x > 0", steps)
    assert outcomes(outcome) == [(5, "holds"), (6, "opens"), (7, "false"), (8, "error")]
    assert (outcome.result.verdict, outcome.result.place.line, outcome.proved) == ("error", 8, None)


def test_the_links_before_a_faulty_one_are_checked():
    outcome = checked("assume x > 1\nshow x^3 > 1", "x^3\n  > x^2\n  > x x 2 2")
    assert outcomes(outcome) == [(6, "holds"), (7, "error")]


def test_a_contradiction_in_a_step_that_is_not_needed_is_noticed():
    steps = """
        have g: forall k in N: sum(i in 1..k: i) = k*(k + 1)/2  by induction
        have bad: 1 = 2  by g
        n >= 0
    """
    result = checked("assume n in N; sum(i in 1..n: i) < 0\nshow n >= 0", steps).result
    assert (result.verdict, "contradict" in result.message) == ("error", True)


def test_a_misplaced_step_is_blamed_alone():
    outcome = checked("show forall x: forall y: x^2 + y^2 >= 0", "take z = 1\nfix x\nfix y\nx^2 + y^2 >= 0")
    assert [step.line for step in outcome.result.failed_steps] == [4]


def test_a_last_line_may_conclude_from_the_one_before_and_from_no_other(write):
    left, right = "Pr[|R(h) - Rhat(h)| > t]", "2*exp(-2*m*t^2)"
    head = f"  given H\n  assume h in H; t > 0\n  show {left} <= {right}\n  proof\n"
    tail = f"    {left} <= {right}  by hoeffding\n"
    endings = f"    {right} >= {left}\n", f"    t > 0\n    {right} >= {left}\n", f"    {left} <= {right}/2\n"
    text = "".join(f"claim c{n}\n{head}{tail}{ending}" for n, ending in enumerate(endings))
    claims = workbench.check(write("a.wb", text), timeout=60).claims
    assert [claim.verdict for claim in claims] == ["proved", "rejected", "rejected"]
