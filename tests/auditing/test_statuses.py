"""What is said of single links. All formulas were written for these tests."""

import pytest

slow = pytest.mark.slow


def case(formula, prose="", *more, marks=()):
    return pytest.param(formula, prose, *more, marks=marks, id=formula[:40])


@pytest.mark.parametrize(
    ("formula", "prose", "reading"),
    [
        case(r"1 + x \le e^x", "", "1 + x <= exp(x)"),
        case(r"\frac12 ab \le \frac14 (a^2 + b^2)", "", "(1/2)*a*b <= (1/4)*(a^2 + b^2)"),
        case(
            r"\|u - v - g\|^2 = \|u - v\|^2 - 2(u - v)^\top g + \|g\|^2",
            "",
            "(norm(u - v - g))^2 = (norm(u - v))^2 - 2*dot(u - v, g) + (norm(g))^2",
        ),
        case(r"\log_2 8 = 3", "", "log(8)/log(2) = 3"),
        case(
            r"\frac{h^2}{8} = \frac{c^2(b-a)^2}{8}", "Put $h = c(b-a)$.", "(c*(b - a))^2/8 = c^2*(b - a)^2/8"
        ),
        case(r"2\int f\,dx - \int f\,dx = \int f\,dx", "", "2*q1 - q1 = q1"),
        case(r"0 \le \|Ax\|_1 + \Pr[B]", "", "0 <= q1 + q2"),
        case(r"w^\top (u + v) = w^\top u + v^\top w", "", "dot(w, u + v) = dot(w, u) + dot(v, w)"),
        case(
            r"\sum_{t=1}^T (a_t - a_{t+1}) = a_1 - a_{T+1}",
            "",
            "sum(t in 1..T: a[t] - a[t + 1]) = a[1] - a[T + 1]",
        ),
        case(r"\mathbb{E}[2X + c] = 2\mathbb{E}X + c", "", "E[2*X + c] = 2*E[X] + c"),
        case(r"\Pr[X \le t] = 1 - \Pr[X > t]", "", "Pr[X <= t] = 1 - Pr[X > t]"),
        case(
            r"\int (f + g)^2 dx \le \int 2f^2 + 2g^2 dx",
            "",
            "inside what both sides share: (f + g)^2 <= 2*f^2 + 2*g^2",
        ),
    ],
)
def test_a_link_holds_as_it_is_read(judged, formula, prose, reading):
    (found,) = judged(formula, prose)
    assert (found.status, found.reading) == ("holds", reading)


@slow
@pytest.mark.parametrize(
    ("formula", "prose"),
    [
        case(r"\Pr[|Z - \mathbb{E}Z| \ge t] \le \frac{\mathrm{Var}(Z)}{t^2}"),
        case(r"P(X \ge a) \le e^{-\lambda a}\, \mathbb{E}[e^{\lambda X}]", r"Let $\lambda > 0$."),
        case(r"\mathbb{E}[(Y + Z)^2 \mid F] = \mathbb{E}[Y^2 + Z^2 \mid F] + 2\mathbb{E}[YZ \mid F]"),
        case(r"\sup_{h \in H} (f(h) + g(h)) \le \sup_{h \in H} f(h) + \sup_{h \in H} g(h)"),
        case(r"\sum_{t=0}^T f_t(w_t) = f_0(w_0) + \sum_{t=1}^T f_t(w_t)"),
        case(r"\sum_{i=1}^n \sigma_i^2 x_i = \sum_{i=1}^n x_i", r"Here $\sigma_i \in \{\pm 1\}$."),
        case(r"\mathbb{E}\|w - \eta g\|^2 = \|w\|^2 - 2\eta \langle w, \E[g] \rangle + \eta^2 \E\|g\|^2"),
        case(r"\int_0^1 (f(x) + c)^2 dx = \int_0^1 (f(x)^2 + c^2) dx + 2c \int_0^1 f(x) dx"),
        case(r"\sum_{h \in H} e^{-m} = |H| e^{-m}"),
        case(r"a^2 + b^2 \le (a + b)^2", "For all positive real $a$ and $b$,"),
        case(r"e^{A + B} = e^A e^B"),
        case(r"\log \prod_{i=1}^n p_i = \sum_{i=1}^n \log p_i"),
        case(r"\mathbb{1}[z \le 0] \le \max(0, 1 - z)"),
        case(
            r"\nabla f(x)^\top (y - x) = -\eta \|\nabla f(x)\|^2",
            r"The step is $y = x - \eta \nabla f(x)$. So",
        ),
        case(r"\log(2/0.05) \approx 3.69"),
        case(r"\sum_{i=1}^n \|x_i\|^2 \le n R^2", r"All points have $\|x_i\| \le R$. So"),
        case(r"\|f + g\|_H^2 = \|f\|_H^2 + 2\langle f, g \rangle_H + \|g\|_H^2"),
        case(r"(u + v) \cdot w = u \cdot w + v \cdot w", r"For $u, v, w \in \mathbb{R}^d$,"),
        case(r"\mathbb{E}[Z^2] = \mathbb{E}[Z]", r"As $Z \in \{0, 1\}$,"),
        case(r"2 \log 8 = 6", "All logarithms are to base 2."),
        case(r"\int_1^\infty e^{-t^2} dt \le \int_1^\infty e^{-t} dt"),
        case(r"\sum_{t=1}^T (a^{(t)} - a^{(t+1)}) = a^{(1)} - a^{(T+1)}"),
        case(r"f(v) - f(u) = v^2 - u^2", "Let $f(w) = w^2$. Then"),
        case(r"10/\sqrt{n} + 1/n \le 2", r"Take $n \ge 100$. Then"),
        case(r"\sum_{a \in A} e^{\|a\|^2} \le |A| e^{r^2}", r"Each $a$ has $\|a\| \le r$. So"),
        case(r"\sum_{j=0}^\infty (b\lambda)^j = \frac{1}{1 - b\lambda}", r"Let $\lambda < 1/b$. Then"),
        case(r"a\,\mathbb{E}[X] + b = b", r"Recall that $\mathbb{E}[X] = 0$."),
    ],
)
def test_probabilities_extremes_and_sequences(judged, formula, prose):
    assert [found.status for found in judged(formula, prose)] == ["holds"]


def test_what_is_taken_out_of_a_mean_is_listed_as_not_random(judged):
    (found,) = judged(r"\mathbb{E}[wg] = w\,\mathbb{E}[g]")
    assert (found.status, found.conditions[-1]) == ("holds", "w is not random")


def test_an_inequality_between_integrals_lists_the_order_of_their_limits(judged):
    (found,) = judged(r"\int_0^x e^t dt \ge \int_0^x (1 + t) dt")
    assert (found.status, found.conditions) == ("holds", (r"0 \le x",))


def test_conditions_come_from_nearby_or_from_a_comment(judged):
    formula = r"x^2 + x \le 2x"
    assert judged(formula)[0].status != "holds"
    for prose in (r"Take $x \in (0, 1)$. Then", "<!-- workbench: assume 0 < x < 1 -->"):
        (found,) = judged(formula, prose)
        assert (found.status, found.conditions) == ("holds", ("x > 0", "x < 1"))


@pytest.mark.parametrize(
    ("formula", "prose"),
    [
        case(r"2a \le a", r"Take $a > 0$ and $a < 0$. Then"),
        case(r"2a + 1 \ge 1"),
        case(r"1 + a \le 1 + b", r"We know $a \le b$. So"),
        case(r"2ABx = 2BAx", "For matrices $A$ and $B$,"),
        case(r"2\mathbb{E}[XY] = 2X\,\mathbb{E}[Y]"),
        case(r"\mathbb{E}[XY] = \mathbb{E}[X]\mathbb{E}[Y]"),
        case(r"2\mathbb{E}[X \mid Y] = 2\mathbb{E}[X]"),
        case(r"\mathbb{E}_P[f] - \mathbb{E}_Q[f] = 0"),
        case(r"2\mathbb{E}[\hat R(h)] = 2\hat R(h)"),
        case(r"\int_0^2 (f(x) + 1) dx = \int_0^2 f(x) dx + 1"),
        case(r"\int_0^1 x f(x) dx = x \int_0^1 f(x) dx"),
        case(r"\int_0^1 f(x) dx = \int_0^2 f(x) dx"),
        case(r"\sum_{i,j} a_i a_j = \sum_{i,j} a_i^2"),
        case(r"\sum_{t=1}^T \sum_i c = T^2 c"),
        case(r"\Pr(|S_n| \ge t) = \Pr(S_n \ge t)"),
        case(r"\Pr(S_n^2 \ge t^2) = \Pr(S_n \ge t)"),
        case(r"|a + b| = |a| + |b|"),
        case(r"\log(1 + x) \ge x - x^2/2", "Let $x > -1$. Then"),
        case(r"\delta^2 + 1 \le \delta + 1", r"For every $\delta > 0$,"),
        case(r"2D^2/\eta \ge 2R", r"We saw that $R \le D^2/\eta$. So"),
        case(r"(w \cdot x)^2 = (w \cdot w)(x \cdot x)", r"For $w, x \in \mathbb{R}^d$,"),
        case(r"\log(1 + x) \le x", "All logarithms are to base 2."),
        case(r"\sum_{i=1}^n a_{2i} = \sum_{i=1}^n a_{2,i}"),
        case(r"v^\top \nabla^2 f(x) v = \|v\|^2 \nabla^2 f(x)"),
        case(r"\sigma(a + b) - \sigma(a - b) = \sigma(b + b)"),
        case(r"\sum_{i=1}^n \sigma_i a_i \le \sum_{i=1}^n \sigma_i |a_i|"),
        case(r"(x + y)^k = x^k + y^k", "We have seen the case $k = 1$. So"),
        case(r"\sqrt{xy} \ge \frac{x + y}{2}", "There is equality at $x = y$. So"),
        case(r"\int_1^\infty \epsilon^{-2} d\epsilon \le \int_1^\infty \epsilon^{-3} d\epsilon"),
        case(r"\int_{-1}^1 \sqrt{t^2} dt = \int_{-1}^1 t\,dt"),
        case(r"\int_1^0 x^2 dx \le \int_1^0 (x^2 + 1) dx"),
        case(r"\sum_{k=0}^n \sqrt{k + 1} \le \sum_{k=0}^n \sqrt{2k}"),
        case(r"(T \Delta e^{-x})^2 = T^2 \Delta e^{-2x}"),
        case(r"w_i^{t+1} w_i^{t-1} = (w_i^t)^2"),
        case(r"(x \cdot y)^2 = (x \cdot x)(y \cdot y)", "Let $x$ and $y$ be vectors."),
        case(r"f(x + y) = f(x) + f(y)"),
        case(r"e^{A + B} = e^A e^B", "For matrices $A$ and $B$,"),
        case(r"2\exp(tA) \exp(tB) = 2\exp(tB) \exp(tA)", "For matrices $A$ and $B$,"),
        case(r"e^{A} B = B e^{A}", "Let $A, B$ be symmetric matrices. Then"),
        case(r"e^{A(s) + A(t)} = e^{A(s)} e^{A(t)}", "Let $A(t)$ be a family of matrices. Then"),
        case(r"PQ - QP = 0", "Let $P$ and $Q$ be stochastic matrices. Then"),
        case(r"2\Sigma\Lambda = 2\Lambda\Sigma", r"Take $\Sigma, \Lambda \in \mathbb{R}^{d \times d}$. Then"),
        case(r"\exp(\sum_{i=1}^n X_i) = \prod_{i=1}^n \exp(X_i)", "Let $X_i$ be Hermitian. Then"),
        case(r"\log(AB) = \log A + \log B", "For positive definite matrices $A$ and $B$,"),
        case(r"|z|^2 = z^2", "For a complex number $z$,"),
        case(r"\int_0^5 t^2 dt \le \int_0^5 t\,dt", "Let $0 < t < 1$. Then"),
        case(r"\int_{-1}^1 \frac{|x|}{x} dx = \int_{-1}^1 1\,dx"),
        case(r"\int_0^{-1} x^2 dx \le \int_0^{-1} (x^2 + 1) dx"),
        case(r"\lambda a^2 \le \lambda (a^2 + 1)", r"Since $\lambda$ is negative,"),
        case(r"(a + b)^2 \ge b^2", "For all real $a$ and positive $b$,"),
        case(r"\frac{a}{b} + \frac{b}{a} \ge 2", "For all real $a, b$,"),
        case(r"e^{A + B} = e^A e^B", "Let $A, B$ be matrices.\n\n## Exponentials\n"),
        case(r"k^2 \ge k", "For all real $k$,"),
        case(r"a^2 + b^2 \le (a + b)^2", "For all real $a$ and $b$,"),
        case(r"\sum_{x \in S} x \ge 1"),
        case(r"\min_{x \in A} f(x) \le \max_{x \in B} f(x)"),
        case(r"\sup_{h} (A + B) = \sup_{h} A + \sup_{h} B"),
        case(r"\inf_{x} e^{f(x)} > 0"),
        case(r"\sqrt{-1 - x^2} \le \sqrt{-x^2 - 0.5}"),
        case(r"\sum_{i=1}^n \sum_{j=1}^n a_i M_{ij} = \sum_{i=1}^n \sum_{j=1}^n a_i M_{ji}"),
        case(r"\theta(1 - \theta) \le \frac18", r"Let $a < 0 < b$ and $\theta = -\frac{a}{b - a}$. Then"),
    ],
)
def test_no_guess_makes_a_wrong_link_hold(judged, formula, prose):
    assert judged(formula, prose)[0].status != "holds"


@pytest.mark.parametrize(
    ("formula", "prose", "repair"),
    [
        case(r"(a - b)^2 = a^2 + 2ab + b^2", "", "write - for a +"),
        case(r"1 + x \ge e^x", "", "turn the inequality round"),
        case(r"\exp(-2n(t/2)^2) = \exp(-nt^2/4)", "", "write 2 for a 4", marks=slow),
        case(r"\|u - v\|^2 = \|u\|^2 - 2u^\top v + \|v\|^3", "", "write 2 for a 3", marks=slow),
        case(r"\sum_{t=1}^T (a_t - a_{t+1}) = a_1 - a_{T-1}", "", "write + for a -", marks=slow),
    ],
)
def test_a_slip_has_a_counterexample_and_a_repair(judged, formula, prose, repair):
    (found,) = judged(formula, prose)
    assert found.status == "suspect"
    assert found.counterexample.values
    assert repair in found.repair


@pytest.mark.parametrize(
    ("formula", "prose", "words"),
    [
        case(r"\frac{3}{7} + \frac{1}{7} = \frac{5}{11}", "", "only numbers"),
        case(r"A = \log\log(ab) = \log\log a + \log\log b", "", "very same quantities", marks=slow),
        case(r"\log(2/0.05) \approx 9.36", "", "only numbers"),
        case(r"\mathbb{E}[\sqrt{X}] \ge \sqrt{\mathbb{E}[X]}", "", "small change", marks=slow),
        case(r"P(X \ge t) \ge e^{-\lambda t} \mathbb{E}[e^{\lambda X}]", "", "small change", marks=slow),
        case(r"S = \sum_{i=1}^n x_j", "", "is never used"),
        case(r"c \le y_i \sum_{i=1}^n x_i", "", "outside its sum"),
        case(r"c \le (a + b]", "", "brackets do not match"),
        case(r"g(x, y) \le 2 g(x)", "", "1 and then 2 arguments"),
    ],
)
def test_other_grounds_for_suspicion(judged, formula, prose, words):
    found = judged(formula, prose)[-1]
    assert found.status == "suspect"
    assert words in found.reason


@pytest.mark.parametrize(
    ("formula", "prose", "status"),
    [
        case(r"|R(h) - \hat R(h)| \le \sqrt{\frac{\log(2/\delta)}{2n}}", "", "open"),
        case(r"\frac{1}{3} + \frac{1}{3} = 0.667", "", "open"),
        case(r"\log 1024 + 1 = 11", "", "open"),
        case(r"\sqrt{n} + 1 = o(n)", "", "open"),
        case(r"(1 + x)^n \approx 1 + nx", "", "open"),
        case(r"(x_1 - x_2)(ax_1 + b) = 0", "", "open"),
        case(r"(a + b)^2 = a^2 + b^2", "It would be wrong to write", "open"),
        case(r"\hat R(h) = \frac1n \sum_{i=1}^n \ell(h, z_i)", "", "definition"),
        case(r"w(t+1) = w(t) + yx", "", "definition"),
        case(
            r"|f(x) - f(y)| \le L|x - y|", "We say that $f$ is smooth if, for all $x$ and $y$,", "definition"
        ),
        case(r"|f(x) - f(y)| \le L|x - y|", "If $f$ is smooth, then", "open"),
        case(r"f(w) = \mathbb{E}_z[f(w, z)]", "", "definition"),
        case(r"10\,000 \cdot 0.05 = 500", "", "holds"),
        case(r"2 \cdot 1e-3 = 0.002", "", "open"),
        case(r"2C\sqrt{d} = C\sqrt{d}", "Absorbing constants,", "open"),
        case(r"2\hat{} = \mathbf{} + \text{}", "", "unread"),
        case(r"\mathbb{E}[f(X)^2] \le \mathbb{E}[f(X)]", "", "open"),
        case(r"2\frac12 = 2.5", "", "open"),
        case(r"(2B/\epsilon + 1)^d \le (3B/\epsilon)^d", r"Let $\epsilon > 0$. Then", "open"),
        case(r"(a + 1) c < 2ac", "", "open"),
        case(r"|u(x) g(x)| \le u(x) |g(x)|", "", "open"),
        case(r"|f(z)| + g(z) \le g(z)", "", "open"),
        case(
            r"\sup_{w \in B} \langle w, x - y \rangle = \sup_{w \in B} \langle w, y - x \rangle", "", "open"
        ),
        case(r"\|w + x\|^2 \le \|w\|^2 + \|x\|^2", r"Here $\langle w, x \rangle \le 0$, so", "open"),
        case(r"\sum_{i \ne j} b_j \le c", "", "open"),
        case(r"T_0 + 2 \le 2T_0", r"Put $T_0 = \frac{20 \log T}{\Delta^2}$. Then", "open"),
        case(r"\ln(ta + (1-t)b) \ge t \ln a + (1-t) \ln b", "Put $t = 1/p$. Then", "holds"),
        case(r"\frac{200}{m} \le \frac{1}{\sqrt{m}}", "For $m$ large,", "open"),
        case(r"\frac{20}{m} \le \frac{1}{\sqrt{m}}", r"For all $m \ge m_0$,", "open"),
        case(r"d + 20\sqrt{d} \le 2d", "Eventually", "open"),
        case(r"\lambda (a^2 + 1) \le \lambda a^2", r"Since $\lambda$ is negative,", "open"),
        case(r"(1) \le (2)", "", "open"),
        case(r"(4) \le (3)", "", "open"),
        case(r"\sup_h (A - B) = \sup_h (A) - B", r"Let $A = u(h) - v(h)$. Then", "open"),
        case(r"\Pr[f(a) \ne c] \le \Pr[f(b) \ne c]", r"Look at the event $f(a) = f(b)$. Then", "open"),
        case(r"a + \le b", "", "unread"),
    ],
)
def test_no_accusation(judged, formula, prose, status):
    assert [found.status for found in judged(formula, prose)] == [status]
