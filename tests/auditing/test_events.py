"""Events, and the members of a supremum's range. All formulas were written for these tests."""

import pytest

slow = pytest.mark.slow


@pytest.mark.parametrize(
    "spelling", [r"\text{ or }", r"\textrm{or}", " or ", r"\vee", r"\lor", r"\cup", r"\text{ 或 }"]
)
def test_a_connective_is_no_factor(judged, spelling):
    (found,) = judged(rf"\Pr[U > 1 {spelling} V > 2] \le \Pr[U > 1] + \Pr[V > 2]")
    assert (found.status, found.reading) == ("holds", "Pr[U > 1 or V > 2] <= Pr[U > 1] + Pr[V > 2]")


@slow
@pytest.mark.parametrize(
    "formula",
    [
        r"\Pr[U > t, V > t] \ge \Pr[U > t] - \Pr[V \le t]",
        r"P(A \cup B) + P(B \cap A) = P(A) + P(B)",
        r"P(A^c \cap \overline{B}) = 1 - P(A \cup B)",
        r"P(A \mid B) P(B) = P(B \mid A) P(A)",
        r"\Pr[\bigcup_{j=1}^k A_j] \le \sum_{j=1}^k \Pr[A_j]",
        r"\Pr[\exists g \in G \text{ s.t. } u(g) > t \wedge v(g) = 0] \le \sum_{g \in G} \Pr[u(g) > t]",
        r"\Pr[\forall g \in G, u(g) \le t] = 1 - \Pr[\exists g \in G: u(g) > t]",
        r"\Pr[\max_{g \in G} u(g) > t] \le \sum_{g \in G} \Pr[u(g) > t]",
        r"\mathbb{E}[\min_{g \in G} u(g)] \le \min_{g \in G} \mathbb{E}[u(g)]",
        r"\mathbb{1}_{\{a > 0 \text{ or } b > 0\}} \le I(a > 0) + \mathbf{1}[b > 0]",
        r"\min_{u \in U} \sum_{t=1}^T f_t(u) \le \sum_{t=1}^T f_t(u^*)",
    ],
)
def test_it_holds(judged, formula):
    assert [found.status for found in judged(formula)] == ["holds"]


@pytest.mark.parametrize(
    ("formula", "condition"),
    [
        (r"u(\hat g) - v(\hat g) \le \sup_{g \in G} |u(g) - v(g)|", r"\hat g \in G"),
        (
            r"\Pr[\sup_{g \in G} u(g) \ge t] = \Pr[\exists g \in G: u(g) \ge t]",
            "each supremum and infimum is attained",
        ),
        (r"(s a + (1 - s) b)^2 \le s a^2 + (1 - s) b^2", "0 < s < 1"),
    ],
)
def test_what_it_takes_for_granted_is_listed(judged, formula, condition):
    (found,) = judged(formula)
    assert (found.status, condition in found.conditions) == ("holds", True)


@pytest.mark.parametrize(
    "formula",
    [
        # These are wrong, though they hold if the event is read as one comparison.
        r"\Pr[U_i > t \text{ for some } i] + \Pr[U_i \le t \text{ for some } i] = 1",
        r"\Pr[U, V > t] + \Pr[U, V \le t] = 1",
        r"\Pr[U \wedge n > t] \le \Pr[U]",
        # The member may depend on the draw, or on the round.
        r"\mathbb{E}[u(\hat g)] \ge \min_{g \in G} \mathbb{E}[u(g)]",
        r"\min_{u \in U} \sum_{t=1}^T f_t(u) \le \sum_{t=1}^T f_t(u_t)",
        # These are right for a minimiser, for disjoint events and for independent ones.
        r"u(\hat g) \le \min_{g \in G} u(g)",
        r"P(A \cup B) = P(A) + P(B)",
        r"P(A \cap B) = P(A) P(B)",
    ],
)
def test_it_stays_open(judged, formula):
    assert [found.status for found in judged(formula)] == ["open"]


@slow
@pytest.mark.parametrize(
    ("formula", "repair"),
    [
        (r"\Pr[\exists g \in G: u(g) > t] \ge \sum_{g \in G} \Pr[u(g) > t]", "turn the inequality round"),
        (r"\mathbb{E}[\sup_g u(g)] \le \sup_g \mathbb{E}[u(g)]", "turn the inequality round"),
        (r"P(A \cup B) = P(A) + P(B) + P(A \cap B)", "write - for a +"),
    ],
)
def test_a_slip_is_found(judged, formula, repair):
    (found,) = judged(formula)
    assert (found.status, repair in found.repair) == ("suspect", True)
