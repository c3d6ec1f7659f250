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
        r"\Pr(U > 0 \;\&\; V > 0) \le \Pr(U > 0)",
        r"\mathbb{E}^2[U] \le \mathbb{E}[U^2]",
        r"(1 - \eta)^T \le e^{-\eta T}",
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
        (r"\Pr[\exists g \in G: u(g) > t] \le \sum_{g \in G} \Pr[u(g) > t]", "the range of g is not random"),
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
        r"\Pr(U_n > t \text{ i.o.}) + \Pr(U_n \le t \text{ i.o.}) = 1",
        r"\Pr(U_n > t \ \text{eventually}) + \Pr(U_n \le t \ \text{eventually}) = 1",
        r"\Pr(S_k > 0, 1 \le k \le n) \le \Pr(S_k > 0, 1 \le k \le n + 1)",
        # A kernel, an information, other laws, an outer product and a random range.
        r"P(x, y) = P(y, x)",
        r"P^2(x, y) \le P(x, y)",
        r"I(U, V)^2 \le I(U, V)",
        r"I(U \wedge V) + c \le 1 + c",
        r"\mathbb{P}'(U > t) = \mathbb{P}(U > t)",
        r"\mathbb{E}^\pi[U + V] = \mathbb{E}[U] + \mathbb{E}[V]",
        r"(x - \mu)(x - \mu)^\top = (x - \mu)^\top (x - \mu)",
        r"\Pr_S[\exists g \in V_S: u(g) > t] \le \sum_{g \in V_S} \Pr_S[u(g) > t]",
        r"\Pr(A \mid \mathcal F) \ge \Pr(A \cap \mathcal F)",
        r"|f'(x)| \le \sup_{f \in F} |f(x)|",
        # The member may depend on the draw, or on the round.
        r"\mathbb{E}[u(\hat g)] \ge \min_{g \in G} \mathbb{E}[u(g)]",
        r"\min_{u \in U} \sum_{t=1}^T f_t(u) \le \sum_{t=1}^T f_t(u_t)",
        # These are right for a minimiser, for disjoint events and for independent ones.
        r"u(\hat g) \le \min_{g \in G} u(g)",
        r"P(A \cup B) = P(A) + P(B)",
        r"\sum_{j=1}^k \Pr[A_j] \le \Pr[\cup_{j=1}^k A_j]",
        r"P(A \cup B) \ge P(A) + P(B)",
        r"P(A \cap B) = P(A) P(B)",
    ],
)
def test_it_stays_open(judged, formula):
    assert [found.status for found in judged(formula)] == ["open"]


@slow
@pytest.mark.parametrize(
    ("formula", "repair"),
    [
        (r"\Pr[U > t] \le \Pr[U > t, V > t]", "turn the inequality round"),
        (r"\mathbb{E}[\sup_g u(g)] \le \sup_g \mathbb{E}[u(g)]", "turn the inequality round"),
        (r"P(A \cup B) = P(A) + P(B) + P(A \cap B)", "write - for a +"),
    ],
)
def test_a_slip_is_found(judged, formula, repair):
    (found,) = judged(formula)
    assert (found.status, repair in found.repair) == ("suspect", True)


@pytest.mark.parametrize("prose", [r"Here $g^* \notin G$, and", "Let $g^*$ be the Bayes classifier."])
def test_the_prose_can_deny_a_member(judged, prose):
    (found,) = judged(r"u(g^*) \ge \inf_{g \in G} u(g)", prose)
    assert found.status == "open"


def test_a_case_in_the_prose_is_no_condition(judged):
    (found,) = judged(r"\mathbb{E}[c\, I(U \ge c)] \le \mathbb{E}[|U|]", r"Look at the case $U \ge c$. Then")
    assert (found.status, "U >= c" in found.conditions) == ("holds", False)
