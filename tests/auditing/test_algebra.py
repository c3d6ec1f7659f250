"""Matrices, derivatives, definitions and other spellings. All formulas were written for these tests."""

import pytest

slow = pytest.mark.slow
MATRICES = "Let $A$, $B$ and $M$ be matrices, and let $u$, $w$ be vectors."


def test_a_reading_with_matrices_lists_their_sizes(judged):
    (found,) = judged(r"(M^\top M)^{-1} M^\top M w = w", MATRICES)
    assert (found.status, found.reading) == ("holds", "(M^T*M)^(-1)*M^T*M*w = w")
    assert set(found.conditions) == {"M in matrices(dim, dim2)", "w in R^dim2", "invertible(M^T*M)"}


@slow
@pytest.mark.parametrize(
    "formula",
    [
        r"\|Mw - u\|^2 = w^T M^T M w - 2 u^T M w + u^T u",
        r"(AB)^{-T} = A^{-T} B^{-T}",
        r"\operatorname{tr}(A u u^T) = u^T A u",
        r"\|M\|_F^2 = \mathrm{tr}(M M^T)",
        r"A^{-1/2} A A^{-1/2} = I",
        r"(M^T M + \lambda)^{-1} M^T M = I - \lambda (M^T M + \lambda I)^{-1}",
        r"(M w^{*} + u) - M w^* = u",
        r"\mathbb{E}[\mathrm{tr}(A M)] = \mathrm{tr}(\mathbb{E}[M A])",
        r"\sum_{k=1}^n c_k A u_k = A \sum_{k=1}^n c_k u_k",
        r"w^T(t-1) w(t-1) = \|w(t-1)\|^2",
        r"\nabla_w \|Mw - u\|^2 = 2 M^T (Mw - u)",
        r"\frac{d}{ds} (s^2 \sin s) = \frac{d}{ds} (s^2) \sin s + s^2 \frac{d}{ds} (\sin s)",
        r"\sum_{j=0, j \ne i}^n c = n c",
        r"\nabla_A \, \mathrm{tr}(A^T B) = B",
    ],
)
def test_matrix_algebra_holds(judged, formula):
    assert [found.status for found in judged(formula, MATRICES)] == ["holds"]


@pytest.mark.parametrize(
    "formula",
    [
        r"AB = BA",
        r"U \Sigma U^T = \Sigma U U^T",
        r"(Aw)^T = w A^T",
        r"w^T A w = A w^T w",
        r"\mathrm{tr}(A) = A",
        r"u^T A w = w^T A u",
        r"M (M^T M)^{-1} M^T = I",
        r"\nabla_w (w^T A w) = 2 A w",
        r"\frac{d}{dt} e^{tA + B} = A e^{tA + B}",
        r"\frac{d}{dt} e^{A + tB} = e^{A + tB} B",
        r"\frac{d}{ds}(s^2) \cdot s = 3 s^2",
        r"\frac{\partial}{\partial x_i} (x_i - \bar x)^2 = 2 (x_i - \bar x)",
        r"E[(X + Y)^2] - E[X + Y]^2 = 0",
        r"\sum_{i \ne j}^n c = (n - 1) c",
    ],
)
def test_no_shape_makes_a_wrong_link_hold(judged, formula):
    assert [found.status for found in judged(formula, MATRICES)] != ["holds"]


@slow
@pytest.mark.parametrize(
    ("prose", "formula", "condition"),
    [
        ("Let $A$ be a symmetric matrix.", r"u^T A w = w^T A u", "A^T = A"),
        ("We have $Q^T Q = I$.", r"w^T Q^T Q w = w^T w", "Q^T*Q = identity(dim)"),
        ("Recall that $H^2 = H$.", r"u^T (I - H)(I - H) u = u^T (I - H) u", "H*H = H"),
        ("", r"\sum_{j \ne i}^n a_j + a_i = \sum_{j=1}^n a_j", r"1 \le i \le n"),
        ("", r"\frac{d}{ds} \log(c + s^2) = \frac{2s}{c + s^2}", r"\text{no other letter depends on } s"),
        ("Put $g(w) = w^T w$.", r"\nabla g(w) = 2w", "g(w) = w^{T} w"),
        ("Put $V_k = c + 2 b_k$.", r"V_{k+1} - c = 2 b_{k+1}", "V_{k} = c + 2 b_{k}"),
        ("Put $z = a + b^2$.\n\n# Later\n", r"3 z = 3 a + 3 b^2", "z = a + b^{2}"),
    ],
)
def test_what_it_rests_on_is_listed(judged, prose, formula, condition):
    (found,) = judged(formula, prose)
    assert found.status == "holds" and condition in found.conditions


@slow
@pytest.mark.parametrize(
    ("formula", "repair"),
    [
        (r"\|Mw - u\|^2 = w^T M^T M w + 2 u^T M w + u^T u", "on the right, write - for a +"),
        (r"(AB)^{-1} u = A^{-1} B^{-1} u", "on the right, swap A and B"),
        (r"\nabla_w \|Mw - u\|^2 = M^T (Mw - u)", "on the right, double it"),
        (r"\frac{d}{ds} (s^3 + c s) = 2 s^2 + c", "on the right, write 3 for a 2"),
    ],
)
def test_a_slip_is_mended(judged, formula, repair):
    (found,) = judged(formula, MATRICES)
    assert (found.status, found.repair) == ("suspect", repair)


@pytest.mark.parametrize(
    ("prose", "formula"),
    [
        (MATRICES, r"u^T (I - A)(I - A) u = u^T (I - A) u"),  # of a projection
        ("Recall that the matrix $H$ has $H^2 = H$.", r"I - 2H + H^2 = I - H"),  # that would restate it
        ("Put $a = 0 b$.\n\n# Later\n", r"2 a c = 0"),  # the letter may mean something else by now
        ("Put $q = 1 - p$.", r"\frac{d}{dp} (c p q) = c q"),
        ("Put $w_{t+1} = w_t - c g_t$.\n\n# Ascent\n", r"c w_{t+1} - c w_t = c^2 g_t"),
        ("Suppose that the matrices $A$ and $B$ have $AB = BA$. Then", r"(AB)^{-1} = A^{-1} B^{-1}"),
        ("", r"(I - u u^T)^2 = I - u u^T"),
        ("", r"(I - \frac{1}{n} \mathbf{1} \mathbf{1}^T)^2 = I - \frac{1}{n} \mathbf{1} \mathbf{1}^T"),
        ("", r"\sum_{i=1}^n c y_i^2 = c \sum_{i=1}^n y_i"),
        ("By independence,", r"E(X - Y)^2 = E(X + Y)^2"),
        ("By independence,", r"\mathbb{E}(X - Y)^2 = \mathbb{E}(X + Y)^2"),
        (r"Let $X \in \mathbb{R}^{n \times d}$.", r"(X^T X)^{-1} X^T y = X^{-1} y"),
        (r"Let $X \in \mathbb{R}^{n \times d}$.", r"X^T X I_n = X^T X"),
        ("Let $P$ be an orthogonal projection matrix.", r"\|P x\|^2 = x^T x"),
        ("Let $L$ be the Cholesky factor of the covariance matrix.", r"\|L z\|^2 = z^T L L^T z"),
        ("Let $A$ be a skew symmetric matrix.", r"u^T A w = w^T A u"),
        ("Let $A$ be an arbitrary (not necessarily symmetric) matrix.", r"u^T A w = w^T A u"),
        ("If $A$ is symmetric, all is well. For a general matrix $A$,", r"u^T A w = w^T A u"),
        ("Let $S$ be the covariance matrix.", r"S_{12}^T u = S_{12} u"),
        ("", r"\frac{d}{dx} (x f(x)) = f(x)"),
        ("", r"\frac{\partial}{\partial w_j} \sum_{i=1}^n w_i w_j = \sum_{i=1}^n w_i"),
        ("", r"\nabla_\theta \mathbb{E}_{x \sim p_\theta}[\theta x] = \mathbb{E}_{x \sim p_\theta}[x]"),
    ],
)
def test_it_stays_open(judged, prose, formula):
    assert [found.status for found in judged(formula, prose)] == ["open"]


def test_a_trace_is_no_condition(judged):
    (found,) = judged(r"\mathbb{E}[\mathrm{tr}(I - A)] = \mathrm{tr}(I - \mathbb{E}[A])", MATRICES)
    assert (found.status, found.conditions) == ("holds", ("A in matrices(dim, dim)",))


def test_means_over_letters_may_be_taken_in_any_order(judged):
    (found,) = judged(r"E_x E_y[g(x, y)] = E_{y, x}[g(x, y)]")
    assert found.status == "holds"


def test_an_equation_that_is_to_be_solved_states_a_condition(judged):
    (found,) = judged(r"2 a w - b = 0", "Setting the derivative to zero gives")
    assert (found.status, found.reason) == ("definition", "it is an equation to be solved")
