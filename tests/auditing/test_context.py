"""What the rest of the notes changes about a link. All formulas were written for these tests."""

from pathlib import Path

import pytest

from workbench.auditing.links import links_of
from workbench.auditing.notes import read_notes
from workbench.faults import InputError

slow = pytest.mark.slow
FAMILY = r"Let $Y_1, \dots, Y_m$ be independent."
FACTORISED = r"E[e^{s \sum_{i=1}^m Y_i}] = \prod_{i=1}^m E[e^{s Y_i}]"
SPREAD = r"Let $E[Y] = \mu$ and $\mathrm{Var}(Y) = \sigma^2$."


def case(formula, prose="", *more, marks=()):
    return pytest.param(formula, prose, *more, marks=marks, id=f"{prose[:25]} {formula[:30]}")


def links(text):
    return links_of(read_notes(Path("notes.tex"), text).formulas)


@pytest.mark.parametrize(
    ("formula", "prose", "condition"),
    [
        case(FACTORISED, FAMILY, "the members of Yi are independent"),
        case(
            r"E[(U - V)^2] = E[U^2] - 2E[U]E[V] + E[V^2]",
            "$U$ and $V$ are independent.",
            "U and V are independent",
        ),
        case(
            r"E_\sigma \exp(\sum_{j=1}^m \sigma_j u_j) = \prod_{j=1}^m E_{\sigma_j} \exp(\sigma_j u_j)",
            r"The $\sigma_j$ are Rademacher variables.",
            "the members of sigmaj are independent",
            marks=slow,
        ),
        case(r"E[(Y - c)^2] = \sigma^2 + (\mu - c)^2", SPREAD, "Var[Y] = sigma^2"),
        case(r"P(|Y - \mu| \ge t) \le \sigma^2/t^2", SPREAD, "E[Y] = mu", marks=slow),
        case(r"E[(3 + Y)^2] = 9 + v", r"Let $Y \sim N(0, v)$.", "Var[Y] = v"),
        case(
            r"\mathrm{Var}(\frac1m \sum_{i=1}^m Y_i) = v/m",
            r"Let the $Y_i$ be i.i.d. with $\mathrm{Var}(Y_i) = v$.",
            "(forall i in 1..m: Var[Yi[i]] = v)",
            marks=slow,
        ),
        case(r"E\|g - Eg\|^2 = E\|g\|^2 - \|Eg\|^2", "", "the norm is Euclidean"),
        case(r"\|u - v\|_M^2 \le 2\|u\|_M^2 + 2\|v\|_M^2", "", "the norm is that of a fixed inner product"),
        case(r"E[\log Y] \le \log E[Y]", "", "Y is random, in [1/bound, bound]", marks=slow),
        case(r"(s_i + s_j)^2 = 2 + 2 s_i s_j", r"Let $s \in \{-1, 1\}^n$.", "sj in {-1, 1}"),
        case(r"q(1 - q) = \frac14", "When $q = 1/2$ we get", r"q = \frac{1}{2}"),
    ],
)
def test_it_holds_by_what_the_notes_say(judged, formula, prose, condition):
    (found,) = judged(formula, prose)
    assert found.status == "holds"
    assert condition in found.conditions


@pytest.mark.parametrize(
    ("formula", "prose"),
    [
        case(FACTORISED),
        case(FACTORISED, r"Let $Y_1, \dots, Y_m$ be pairwise independent."),
        case(FACTORISED, r"Let $X_1, \dots, X_m$ be independent."),
        case(FACTORISED, FAMILY + " Now let them be dependent."),
        case(r"\sum_{i=1}^m \sum_{j=1}^m E[Y_i Y_j] = \sum_{i=1}^m \sum_{j=1}^m E[Y_i] E[Y_j]", FAMILY),
        case(r"E[UV] = E[U] E[V]", r"The $U_i$ are independent. The $V_i$ are independent too."),
        case(r"E[Y] = \mu", r"Let $Y \sim N(\mu, 1)$."),
        case(r"E\|g - Eg\|_1^2 = E\|g\|_1^2 - \|Eg\|_1^2"),
        case(r"E\|g - Eg\|^2 = E\|g\|^2 - \|Eg\|^2", "Take any norm."),
        case(r"\langle g, w \rangle \le \|g\| \|w\|", r"Write $\|\cdot\|_*$ for the dual norm."),
        case(r"E[mY] = m E[Y]", "Let $m$ be a random variable."),
        case(r"E[\sum_{i=1}^N Y_i] = \sum_{i=1}^N E[Y_i]", r"Let $N \sim \mathrm{Poisson}(3)$."),
        case(r"P(Y \ge t) \le E[Y]/t", r"Let $Y \sim N(0, 1)$."),
        case(r"\delta^2/(1 + \delta) \ge \delta^2/2", r"Let $\delta \in (0, \infty)$."),
        case(r"p \sigma^2/n \le \sigma^2/n", r"Let $\beta \in \mathbb{R}^p$."),
        case(r"D/\sqrt T \le D^2/\sqrt T", "Let $D$ be the diameter."),
        case(r"k(u - v) + k(v) = k(u)", r"Let $k(\cdot)$ be a kernel."),
        case(r"\frac{d}{dp}(p^2 + q^2) = 2p", "Let $p + q = 1$."),
        case(r"q(1 - q) = \frac14", "When $q = 1/2$ it is largest. In general,"),
        case(r"q(1 - q) = \frac14", r"\begin{example} Let $q = 1/2$. \end{example} Now"),
        case(r"x^3 \le x", r"Let $x \in [0, 1]$. For all real $x$,"),
        case(r"(u \cdot v)(w \cdot x) = (u \cdot w)(v \cdot x)"),
        case(r"(AB)^t = A^t B^t"),
        case(r"u \times v = v \times u", "The cross product obeys"),
        case(r"E[UV] = E[U] E[V]", "Take the independent variable $U$ and $V$, the response."),
        case(r"q(1 - q) = \frac14", r"\item Fair: $q = 1/2$. \item Biased:"),
        case(r"\eta^2 L = \eta", r"\begin{lemma} Let $\eta = 1/L$. \end{lemma} \begin{lemma} Now"),
        case(FACTORISED, FAMILY + " In general,"),
        case(FACTORISED, FAMILY + r" Now let $Y_1, \dots, Y_m$ be a Markov chain."),
        case(FACTORISED, r"Given $\theta$, let $Y_1, \dots, Y_m$ be i.i.d."),
        case(r"E[UV] = E[U] E[V]", "We do not assume that $U$ and $V$ are independent."),
        case(r"E[UV] = E[U] E[V]", "Let $U$ and $V$ be linearly independent."),
        case(r"E[UV \mid W] = E[U \mid W] E[V \mid W]", "$U$ and $V$ are independent."),
        case(r"Var(U + V) = Var(U) + Var(V) + Cov(U, V)", "$U$ and $V$ are independent."),
        case(r"E[Y_{(1)} Y_{(2)}] = E[Y_{(1)}] E[Y_{(2)}]", FAMILY),
        case(r"Var(Y) = E[Y^2] + E[Y]^2", r"Let $Y \sim N(0, 1)$. For any random variable $Y$,"),
        case(r"\sum_{k \le n} \binom nk = 2^n - 1"),
        case(r"\frac{w \cdot x}{w \cdot w} w = x"),
        case(r"\sum_{t=1}^T \|u_{t+1}\|_{A_t}^2 = \sum_{t=2}^{T+1} \|u_t\|_{A_t}^2"),
        case(r"E\|X - EX\|_2^2 = E\|X\|_2^2 - \|EX\|_2^2", "Let $X$ be a random matrix."),
        case(r"g''(0) + M'(0) = g''(0)", "Take $X'X$."),
        case(r"\max(z, 0) = z", "If $z > 0$ it is kept. Otherwise,"),
        case(r"\frac{RSS}{TSS} = \frac{R}{T}"),
    ],
)
def test_no_guess_overrules_the_notes(judged, formula, prose):
    assert "holds" not in [one.status for one in judged(formula, prose)]


@pytest.mark.parametrize(
    ("formula", "prose"),
    [
        case(r"\mathrm{Var}(U - V) = \mathrm{Var}(U) - \mathrm{Var}(V)", "$U$ and $V$ are independent."),
        case(r"E\|g - Eg\|^2 = E\|g\|^2 + \|Eg\|^2", marks=slow),
        case(r"\|E g\|^2 \ge E \|g\|^2"),
        case(r"\sum_{i=1}^n b_i \sum_{j=1}^n b_j = (\sum_{i=1}^n b_i) (\sum_{i=j}^n b_j)"),
        case(r"\begin{cases} (a - b)^2 = a^2 + 2ab + b^2 \\ c = 1 \end{cases}"),
        case(r"a/s + bs \le 2\sqrt{ab} $$ with equality for $s = \sqrt{a/b}$. $$ c = 1"),
    ],
)
def test_a_slip_is_seen(judged, formula, prose):
    assert judged(formula, prose)[0].status == "suspect"


@pytest.mark.parametrize(
    ("formula", "prose"),
    [
        case(r"P(Y \ge t) = P(Y \le -t)", r"Let $Y \sim N(0, 1)$."),
        case(r"\gamma(s - t) = \gamma(t - s)", r"Let $\gamma(h)$ be the autocovariance."),
        case(r"(y - \theta)^2 = \theta^2 - 2 y \theta", r"Up to terms that are free of $\theta$,"),
        case(r"(y - \theta)^2 \stackrel{c}{=} \theta^2 - 2 y \theta"),
        case(r"(a + it)^2 = a^2 + 2iat - t^2"),
        case(r"qa + (1 - q)b = qb + (1 - q)a", "The player is indifferent when"),
        case(r"\frac{\kappa - 1}{\kappa + 1} \le 1 - \frac1\kappa"),
        case(r"\frac{30}{40} \times 100 = 75\%"),
        case(r"\sum_{k \le n} 3^k = (3^{n+1} - 1)/2"),
        case(r"\sum_{k \ge 0} k q_k = \sum_{k \ge 1} k q_k"),
        case(r"3 c' n = cn", "Take $X'X$, and put $c' = c/3$."),
        case(r"v = 2ab $$ and after dividing by $2$, $$ = ab"),
        case(r"30 \ln 50 = 118"),
        case(r"2 + 2 = 1 \pmod 3"),
        case(r"\frac13 = 0.\overline{3}"),
        case(r"\frac{10}{4} = 2\tfrac12"),
        case(r"u^2 + \cancelto{0}{2uv} + c = u^2 + c"),
        case(r"\frac{n(n+1)}{2} = 10", "For $n = 3$ we get six. For four points,"),
    ],
)
def test_no_accusation(judged, formula, prose):
    assert "suspect" not in [one.status for one in judged(formula, prose)]


@pytest.mark.parametrize(
    "formula",
    [
        r"(y - Xw)'(y - Xw) = y'y - 2w'X'y + w'X'Xw",
        r"(AB)^t = B^t A^t",
        r"(AB)' = B'A'",
        pytest.param(r"P(\max_{i \le n} Y_i > t) \le \sum_{i \le n} P(Y_i > t)", marks=slow),
        r"\sum_{i=1}^n (y^i - w^T x^i)^2 = \sum_{i=1}^n (w^T x^i - y^i)^2",
        r"\eta^2 (w_j^*)^2 = (\eta w_j^*)^2",
        r"\binom{20}{10} = 184~756",
        pytest.param(r"C_m^j = C_m^{m-j}", marks=slow),
        pytest.param(r"\|\sum_{i=1}^n Z_i\| \le \sum_{i=1}^n \|Z_i\|", marks=slow),
        pytest.param(r"|\sum_{i=1}^n R_i| \le \sum_{i=1}^n |R_i|", marks=slow),
        pytest.param(r"\max_{i \le n} e^{a_i} \le \sum_{i=1}^n e^{a_i}", marks=slow),
        pytest.param(r"\sum_{k \ge 0} \gamma^k = \frac{1}{1 - \gamma}", marks=slow),
    ],
)
def test_the_habits_of_other_authors(judged, formula):
    assert [one.status for one in judged(formula)] == ["holds"]


def test_a_prime_is_no_transpose_where_it_marks_a_copy():
    (link,) = links(r"Compare $X - X'$. \[ E[X' X] = E[X']E[X] \]")
    assert "'" in link.left


@pytest.mark.parametrize(
    "between",
    ["", r"Since $b \le 1$, this is", r"\item By convexity, where $a = 2$:"],
    ids=["none", "prose", "item"],
)
def test_a_chain_goes_on_after_prose(between):
    *_, last = links(rf"\[ u = a b, \quad b > 0 \] {between} \[ \le a \]")
    assert (last.left, last.relation, last.right) == (("a", "b"), r"\le", ("a",))


def test_a_chain_does_not_go_on_from_another_section():
    *_, last = links(r"\[ u = a b \] \section{Next} \[ \le a \]")
    assert last.fault == "its left side is in the prose, or missing"


def test_a_sum_goes_on_in_the_next_display():
    (link,) = links("\\[ u = a \\]\n\\[ + b \\]")
    assert link.right == ("a", "+", "b")


def test_each_case_has_its_own_condition(judged):
    found = judged(
        r"\label{c} \begin{cases} \max(z, 0) = z & z > 0 \\ \max(z, 0) = 0 & z < 0 \\"
        r" \max(z, 0) = z & \text{else} \end{cases}"
    )
    assert [one.status == "holds" for one in found] == [True, True, False]


def test_braces_that_nest_too_deeply_are_refused():
    with pytest.raises(InputError, match="nest too deeply"):
        links(r"\[ a = " + "{" * 3000 + "1" + "}" * 3000 + r" \]")


@pytest.mark.parametrize(("between", "is_matrix"), [(200, True), (1000, False)])
def test_a_matrix_of_a_distant_chapter_is_forgotten(between, is_matrix):
    (link,) = links(r"Take the matrix $L$. \section{Next}" + " $x$" * between + r"\[ L(h) \le 1 \]")
    assert ("L" in link.usage.arrays) == is_matrix


def test_an_inner_product_with_zero(judged):
    (found,) = judged(r"\langle 0, Av \rangle + 1 = \langle Av, v - v \rangle + 1", "Let $A$ be a matrix.")
    assert found.status == "holds"


def test_a_sign_given_nearby_excuses_no_comparison_of_numbers(judged):
    assert judged(r"\log 3 < 0", r"Note that $\log 1 + 1 > 0$.")[-1].status == "suspect"


@pytest.mark.parametrize("space", ["~", "\u00a0", "\n  ", " % a remark\n"])
def test_the_spaces_of_the_prose_do_not_matter(space):
    (link,) = links(rf"Let $U, V$ be{space}independent. \[ E[UV] = E[U] E[V] \]")
    assert link.usage.independent == {("U", "V")}
