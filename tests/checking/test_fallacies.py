"""Each classic mistake with random variables is a bad step with its own explanation."""

import pytest

import workbench

DEPENDENT_FAMILY = """
claim dependent_family
  assume n in N; n >= 1; t > 0
  random Z[i] in [0, 1] for i in 1..n
  show Pr[sum(i in 1..n: Z[i] - E[Z[i]]) >= t] <= exp(-2*t^2/n)
  proof
    Pr[sum(i in 1..n: Z[i] - E[Z[i]]) >= t] <= exp(-2*t^2/n)  by hoeffding
"""
CHOSEN_AFTER = """
claim chosen_after
  given X, loss in [0, 1]
  assume A in learners; t > 0
  show Pr[R(A(S)) - Rhat(A(S)) > t] <= exp(-2*m*t^2)
  proof
    Pr[R(A(S)) - Rhat(A(S)) > t] <= exp(-2*m*t^2)  by hoeffding
"""
VALIDATES_ON_TRAINING = """
claim validates_on_training
  given finite H, loss in [0, 1]
  assume t > 0
  draw V ~ D^m
  show Pr[Rhat(erm, V) - Rhat(erm) > t] <= exp(-m*t^2)
  proof
    Pr[Rhat(erm, V) - Rhat(erm) > t] <= exp(-m*t^2)  by hoeffding
"""
SIGNED_MARKOV = """
claim signed_markov
  random U in [-1, 1]
  assume t > 0
  show Pr[U >= t] <= E[U]/t
  proof
    Pr[U >= t] <= E[U]/t  by markov
"""
COUNTABLE_UNION = """
claim countable_union
  given countable H
  assume w in hypotheses -> (0, 1]; sum(h in H: w(h)) <= 1; forall h in H: Pr[Rhat(h) = 0] <= w(h)
  show Pr[exists h in H: Rhat(h) = 0] <= sum(h in H: w(h))
  proof
    Pr[exists h in H: Rhat(h) = 0] <= sum(h in H: w(h))  by union_bound
"""
TRADE = """
claim trade
  given H
  draw V ~ D^m
  show E[sup(h in H: Rhat(h, V) - Rhat(h))] = E[sup(h in H: Rhat(h) - Rhat(h, V))]
  proof
    E[sup(h in H: Rhat(h, V) - Rhat(h))] = E[sup(h in H: Rhat(h) - Rhat(h, V))]  by symmetry
"""


@pytest.mark.parametrize(
    ("text", "verdict", "cause", "hint"),
    [
        pytest.param(
            DEPENDENT_FAMILY,
            "refuted",
            "nothing says that the members of Z are independent",
            "random independent",
            id="dependent_family",
        ),
        pytest.param(
            CHOSEN_AFTER,
            "refuted",
            "A(S) is picked by looking at the sample",
            "for every h in H",
            id="chosen_after",
        ),
        pytest.param(
            VALIDATES_ON_TRAINING,
            "refuted",
            "cannot validate it",
            "the other sample",
            id="validates_on_training",
        ),
        pytest.param(SIGNED_MARKOV, "refuted", "never negative", "a square", id="signed_markov"),
        pytest.param(
            COUNTABLE_UNION,
            "rejected",
            "holds only for a measurable quantity",
            "given measurable H",
            id="countable_union",
        ),
        pytest.param(
            TRADE, "rejected", "holds only for a measurable quantity", "given measurable H", id="trade"
        ),
    ],
)
def test_the_mistake_is_named(tmp_path, text, verdict, cause, hint):
    (tmp_path / "claim.wb").write_text(text)
    (result,) = workbench.check(tmp_path / "claim.wb", timeout=60).claims
    assert result.verdict == verdict
    assert cause in result.failed_step.reason
    assert hint in result.hint


def test_a_conditional_probability_is_told_how_to_write_it():
    text = "claim c\n  random U in [0, 1]\n  show Pr[U > 1/2 | U > 1/4] <= 1\n"
    (result,) = workbench.check(texts={"c.wb": text}).claims
    assert result.verdict == "error"
    assert "Pr[A and B]/Pr[B]" in result.message
