"""Other ways to write the same thing. All formulas were written for these tests."""

import pytest

slow = pytest.mark.slow
RAMP = (
    r"\begin{cases} 1 & \text{if } u \le 0 \\ 1 - u & \text{if } 0 < u < 1 \\"
    r" 0 & \text{otherwise} \end{cases}"
)


def case(formula, prose="", *more, marks=()):
    return pytest.param(formula, prose, *more, marks=marks, id=formula[:40])


def column(*entries):
    return r"\begin{pmatrix} " + r" \\ ".join(entries) + r" \end{pmatrix}"


@pytest.mark.parametrize(
    ("formula", "prose"),
    [
        case(r"2(b_1 + b_2 + \dots + b_m) = \sum_{i=1}^m 2 b_i"),
        case(r"{\mathbb E}[Z^2] \ge ({\mathbb E}[Z])^2"),
        case(r"\frac{1}{n}{\rm Var}(nZ) = n\,\mathbf{Var}[Z]"),
        case(r"\sum_{i=1}^n {\bf v}_i + {\bf v}_{n+1} = \sum_{i=1}^{n+1} {\bf v}_i"),
        case(r"{\bf P}(A \cup B) \le {\bf P}(A) + {\bf P}(B)"),
        case(r"{d \over ds}(s^3 + {c \over s}) = 3s^2 - {c \over s^2}"),
        case(r"\mathbb{E}(Y - \mathbb{E}Y)(Z - \mathbb{E}Z) = \mathbb{E}YZ - \mathbb{E}Y \cdot \mathbb{E}Z"),
        case(r"r = (\eta E G)^2 = \eta^2 E^2 G^2"),
        case(r"\inf_{s > 0} e^{-st + s^2 v/2} = e^{-t^2/(2v)}", r"Let $v > 0$.", marks=slow),
        case(r"E Z^2 - (EZ)^2 = E(Z - EZ)^2"),
        case(r"\mathrm{Var}(aZ + b) = a^2 \mathrm{Var}(Z)"),
        case(r"\mathrm{Var}(Y - Z) = \mathrm{Var}(Y) + \mathrm{Var}(Z) - 2\mathrm{Cov}(Y, Z)"),
        case(r"w^T v \le \|w\|_1 \|v\|_\infty", marks=slow),
        case(r"\|v\|_2 \le \sqrt{d} \|v\|_\infty", marks=slow),
        case(r"\sum_{j=1}^K q_t(j) (1 - c_t(j)) = 1 - \langle q_t, c_t \rangle"),
        case(r"\sum_{j=1}^K c_t(j)^2 \le K", r"Let $c_t \in [0, 1]^K$."),
        case(
            r"\|\sum_{i=1}^n c_i \psi(x_i)\|^2"
            r" = \sum_{i=1}^n \sum_{j=1}^n c_i c_j \langle \psi(x_i), \psi(x_j) \rangle"
        ),
        case(r"(1 - a)^n (g(u) - g^*) \le e^{-an} (g(u) - g^*)", marks=slow),
        case(
            r"\mathbb{E}_S \sup_g \mathbb{E}_{S'} [g(S') - g(S)] \le \mathbb{E}_{S, S'} \sup_g (g(S') - g(S))"
        ),
        case(r"(c_2 - c_1) + \cdots + (c_{n+1} - c_n) = c_{n+1} - c_1"),
        case(r"\log(p_1 \cdots p_n) = \log p_1 + \cdots + \log p_n", marks=slow),
        case(r"1 + x + x^2 + \dots + x^n = \sum_{k=0}^n x^k", "Let $x > 0$."),
        case(r"1 + 2 + \dots + n = \frac{n(n+1)}{2}", marks=slow),
        case(r"\sum_{i \in [n]} c = nc"),
        case(r"\sum_{1 \le i \le n} a_i = \sum_{j \in \{1, \dots, n\}} a_j"),
        case(r"\|u\|_2^2 + \sum_{k=1}^d v_k^2 = \sum_{k=1}^d (u_k^2 + v_k^2)"),
        case(r"2\operatorname{tr}(B) = \sum_{i=1}^n 2 B_{ii}"),
        case(r"\mathbb{E}[\mathbb{E}[2U \mid V]] = 2\mathbb{E}[U]"),
        case(r"\mathbb{E}[YW \mid \mathcal F] = Y\,\mathbb{E}[W \mid \mathcal F]"),
        case(r"\mathbb{E}_{S'}[g(S') - g(S)] = \mathbb{E}_{S'}[g(S')] - g(S)"),
        case(r"\mathbb{E}[X - \mathbb{E}X] + X = X"),
        case(r"\mathbb{E}_{x \sim q}[r(x)/q(x)] = \sum_x q(x) \frac{r(x)}{q(x)}"),
        case(r"\sup_{g \in G} \mathbb{E}[g(Z)] \le \mathbb{E}[\sup_{g \in G} g(Z)]"),
        case(r"\sup_a \inf_b F(a, b) \le \inf_b \sup_a F(a, b)"),
        case(r"\Pr[X \ge t] \le \inf_{s > 0} e^{-st} \mathbb{E}[e^{sX}]", marks=slow),
        case(r"\sup_{\|w\| \le B} \langle w, v \rangle \le B \|v\|", marks=slow),
        case(r"\int_0^1 ds\, 3 g(s) = 3 \int_0^1 g(t)\,dt"),
        case(r"\int \sum_{k=1}^K w_k g_k(y)\,dy = \sum_{k=1}^K w_k \int g_k(y)\,dy"),
        case(r"\left.\frac{x^3}{3}\right|_1^b = \frac{b^3 - 1}{3}"),
        case(r"\frac{\partial \psi}{\partial h} = 2h + c", r"Let $\psi(c, h) = h^2 + ch$. Then"),
        case(r"\frac{\partial^2 \psi}{\partial h^2} = 6h", r"Let $\psi(h) = h^3$. Then"),
        case(r"2 g'(x) = 4x", r"Let $g(t) = t^2$. Then"),
        case(r"f_s(u) - f_s(v) = a_s (u - v)", r"Let $f_t(w) = a_t w$. Then"),
        case(r"n\,\mathbb{E}[\xi^2] = n\sigma^2", r"Here $\mathbb{E}[\xi^2] = \sigma^2$. So"),
        case(r"\sum_{i=1}^n |g(x_i)| \le nM", r"Each term has $|g(x_i)| \le M$. So"),
        case(r"\mathbb{1}[z \le 0] \le \phi(z)", rf"Let $$\phi(u) = {RAMP}$$ Then"),
        case(column("a^T", "b^T") + " x = " + column("x^T a", "x^T b")),
        case(
            r"\begin{bmatrix} 1 & 2 \\ 3 & 4 \end{bmatrix}"
            + column("s", "t")
            + "="
            + column("s + 2t", "3s + 4t")
        ),
        case(r"|a||b| = |ab|"),
        case(r"\sqrt{n} + 1 = O(\sqrt{n})"),
        case(r"|p(x) g(x)| \le p(x) |g(x)|"),
        case(r"3\sqrt{T \log N} + 2 = O(\sqrt{T \log N} + 1)"),
        case(r"\frac{2d}{n} + \frac1n \lesssim \frac{d}{n}"),
        case(r"\Pr[h \ne y] = \Pr[h = 1, y = -1] + \Pr[h = -1, y = 1]", marks=slow),
        case(r"\Pr[t \ge a] \le \mathbb{E}[t]/a", marks=slow),
        case(r"|\mathbb{E}[Y^k]| \le \mathbb{E}[|Y|^k]", marks=slow),
        case(r"\mathbb{E}\sqrt{\sum_{j=1}^d Y_j^2} \le \sqrt{\sum_{j=1}^d \mathbb{E}[Y_j^2]}", marks=slow),
        case(r"\int_s^\infty x q(x)\,dx \ge s \int_s^\infty q(x)\,dx"),
        case(r"ab \le \frac{a^p}{p} + \frac{b^q}{q}", r"Let $p > 1$ and $1/p + 1/q = 1$. Then", marks=slow),
        case(r"\sum_{i=1}^n \sigma_i (a_i - b_i) = \sum_{i=1}^n \sigma_i a_i - \sum_{i=1}^n \sigma_i b_i"),
        case(r"\sum_{j=1}^m \lambda_j f_j \le \max_{j \in [m]} \{f_j\} \sum_{j=1}^m \lambda_j", marks=slow),
        case(r"\sigma^2 \operatorname{tr}(I_{d \times d}) = d \sigma^2"),
        case(r"{}\mathbb{E}[2U] = {}2\mathbb{E}[U]"),
        case(r"2^{(n+1)} = 2 \cdot 2^n"),
    ],
)
def test_it_holds(judged, formula, prose):
    assert judged(formula, prose)[-1].status == "holds"


@pytest.mark.parametrize(
    ("formula", "prose"),
    [
        case(r"b_1 + b_3 + \dots + b_m = b_1 + \sum_{i=3}^m b_i"),
        case(r"b_1 - b_2 + b_3 + \dots + b_m = b_1 - b_2 + \sum_{i=3}^m b_i"),
        case(r"2 + 4 + \dots + n = 2 + \sum_{i=4}^n i"),
        case(r"1 + 2 + \dots + 2^n = \sum_{i=1}^{2^n} i"),
        case(r"a + b + \dots + z = a + \sum_{i=b}^z i"),
        case(r"\sum_{i \in K} c = Kc"),
        case(r"\sum_{i=1}^n \|x_i\|^2 + \|x\|^2 = 2\sum_{i=1}^n x_i^2"),
        case(r"\mathbb{E}[\mathbb{E}[U \mid V]^2] = \mathbb{E}[U^2]"),
        case(r"\mathbb{E}_x[\mathbb{E}[U \mid V]] = \mathbb{E}[U]"),
        case(r"2\mathbb{E}_x[g(x, y)] = 2\mathbb{E}_{x,y}[g(x, y)]"),
        case(r"\mathbb{E}_S[2 L(h)] = 2\mathbb{E}_{S'}[L(h)]"),
        case(r"\mathbb{E}_{x \sim q}[g(x)] = \sum_x p(x) g(x)"),
        case(r"\mathbb{E}[X] = \int_t^\infty x p(x)\,dx"),
        case(r"\mathbb{E}[\sup_{g \in G} g(Z)] \le \sup_{g \in G} \mathbb{E}[g(Z)]"),
        case(r"\inf_b \sup_a F(a, b) \le \sup_a \inf_b F(a, b)"),
        case(r"\sup_h f(h) + \sup_h g(h) \le \sup_h (f(h) + g(h))"),
        case(r"\sup_h A \le A"),
        case(r"\sup_h \sum_{i=1}^n f_i(h) = \sum_{i=1}^n \sup_h f_i(h)"),
        case(r"\int_0^1 x\,dx = \int_0^1 c\,dx", "Put $x = c$. Then"),
        case(r"2\mathbb{E}[U] = 2\int_0^1 g", r"We saw $$\mathbb{E}[U] = \int_0^1 g$$ So"),
        case(r"2 R(H) \le 4B", r"We saw $$R(H) \le B$$ So"),
        case(r"2\mathbb{E}[U] = 2", r"Here $\mathbb{E}[U] = 0$, and there $\mathbb{E}[U] = 1$. So"),
        case(r"N(x) + k \le k", r"One case is $N(x) = 0$. So"),
        case(r"g^{(2k)}(x) = (g(x)^k)^2"),
        case(r"g^{\mathcal D}(x) g^{\mathcal D}(x) = g(x)^{2 \mathcal D}"),
        case(r"2 E_{in}(u + v) = 2 E_{in} u + 2 E_{in} v", r"The error is $E_{in}(w)$."),
        case(column("a", "b") + " = " + column("b", "a")),
        case(r"\phi(z) \le 1 - z", rf"Let $$\phi(u) = {RAMP}$$ Then"),
        case(r"W S x = S W x"),
        case(r"\|G(y) - G(x^*)\| = \|y - x^*\|", "Since $G(x^*) = x^*$,"),
        case(r"2 L(w) = 2\|w\|^2", r"At the optimum $L(w^*) = \|w^*\|^2$. So"),
        case(r"2 f'(a) = 2", "Let $a$ be a fixed point, $f(a) = a$. Then"),
        case(
            r"\sum_{i=1}^n \sum_{j=1}^n a_i a_j \mathbb{E}[\sigma_i \sigma_j] = 0",
            r"Since $\mathbb{E}[\sigma_i \sigma_j] = 0$ for $i \ne j$,",
        ),
        case(r"f(x) + f(-x) = 0", r"For $x \ge 0$ we have $f(x) = 2x$. So"),
        case(r"\sum_{i=1}^n |g(x_i)| \le nM", r"For $i \in S$ we have $|g(x_i)| \le M$. So"),
        case(r"\|x\|^2 = \sum_{i=1}^{n-1} x_i^2"),
        case(r"\|x\|^2 = \sum_{i=2}^n x_i^2"),
        case(r"\|x\|_1 = \sum_{i : x_i > 0} |x_i|"),
        case(r"\mathbb{E}[X] = \int_1^0 x p(x)\,dx"),
        case(r"\mathbb{E}[\ell(h(x), y)] = \int \ell(h(x), y) p(x)\,dx"),
        case(r"\int x^2\,dx = \int u^2\,du", "Substituting $u = -x$,"),
        case(r"\int_0^1 p(x) \log p(x)\,dx = \int_0^1 p(y) \log p(y)\,dy"),
        case(r"n \log n = O(n)"),
        case(r"p \log n = O(\log n)"),
        case(r"\log(1/n) = O(1/n)"),
        case(r"\Pr(y = 1) + \Pr(y = -1) = 1"),
        case(r"|p(x) - q(x)| \le p(x) + q(x)"),
        case(r"\mathbb{E}[|X|^k] \le \mathbb{E}[X^k]"),
        case(r"\mathbb{E}_P[\log p - \log q] - \mathbb{E}_Q[\log p - \log q] \le 0"),
        case(r"2\delta(x - x_i) = 2\delta x - 2\delta x_i"),
        case(r"2 E_{out}[a(x) b(x)] = 2 a(x) E_{out} b(x)"),
        case(r"1 - n^2 = O(n)"),
        case(r"\frac{1}{\sqrt n} \lesssim \frac1n"),
        case(r"\max_{j \ne y} f(j) - f(y) \ge 0"),
        case(r"\mathbb{E}[XY \mid X] = Y \mathbb{E}[X \mid X]"),
        case(r"\mathbb{E}[X_{t+1} X_t \mid \mathcal F_t] = X_{t+1} \mathbb{E}[X_t \mid \mathcal F_t]"),
        case(r"\mathbb{E}[\mathbb{E}[X \mid Y > 0]] = \mathbb{E}[X]"),
        case(r"\mathbb{E}[\eta^2] - \mathbb{E}[\eta]^2 = 0"),
        case(r"\max_x (x_1 + x_2) = \max_x x_1 + \max_x x_2"),
        case(r"\sum_{i=1}^n \sum_{j=1}^i a_{ij} = \sum_{j=1}^i \sum_{i=1}^n a_{ij}"),
        case(r"\max_c \mathbb{E}_{x \sim p_c}[f(x, c)] \le \mathbb{E}_{x \sim p_c}[\max_c f(x, c)]"),
        case(r"\max_n \frac{a_n}{n} \le \frac{\max_n a_n}{n}"),
        case(r"\sup_x m f(x) = m \sup_x f(x)", "Let $m < 0$ be the slope."),
        case(r"x + x^3 + \dots + x^n = x + \sum_{k=3}^n x^k"),
        case(r"\begin{pmatrix} A & B \end{pmatrix}" + column("F", "G") + " = FA + GB"),
        case("2" + column("n", "k") + " = " + column("2n", "2k")),
        case(r"\lim_{n\to\infty} \sum_{k=1}^\infty a_{nk} = \sum_{k=1}^\infty \lim_{n\to\infty} a_{nk}"),
        case(r"\overline{\lim}_n (a_n + b_n) = \overline{\lim}_n a_n + \overline{\lim}_n b_n"),
    ],
)
def test_it_does_not_hold(judged, formula, prose):
    assert judged(formula, prose)[-1].status != "holds"


@slow
@pytest.mark.parametrize(
    ("formula", "prose"),
    [
        case(r"(c_2 - c_1) + \cdots + (c_{n+1} - c_n) = c_{n+1} + c_1"),
        case(r"\left.\frac{x^3}{3}\right|_1^b = \frac{b^3 + 1}{3}"),
        case(r"\mathbb{E}[\sum_{t=1}^T 2 M_t] = 2 \sum_{t=1}^T \mathbb{E}[M_{t+1}]"),
        case(r"\mathbb{E}[\sum^T_{t=1} 2 M_t] = 2 \sum^T_{t=1} \mathbb{E}[M_{t+1}]"),
        case(r"P(X \ge \epsilon) \ge \mathbb{E}[X]/\epsilon"),
        case(r"\|v\|_1 \le \|v\|_2"),
        case(r"E_\epsilon[u^T A^{-1} (A w + \epsilon)] = E_\epsilon[u^T w + u^T A^{-2} \epsilon]"),
        case(r"\sup_{z \in \mathbb{R}} (sz - e^z) = s \log s + s"),
        case(r"r = 3\sqrt{c/(9m)} = \sqrt{c/(3m)}", "We would get"),
        case(r"r \le s a^2 + \frac{b^2}{s m} = \frac{2ab}{m}", r"With $s = \frac{b}{a \sqrt{m}}$,"),
        case(r"r \le \frac{c}{s} + s m c = 2\sqrt{c m}", r"With $s = 1/\sqrt{m}$,"),
        case(r"r = \min(a, b) = \frac{a + b}{2} - |a - b|"),
        case(r"r = (1 - a)^2 + a(1 - a) = 1 + a", "For large samples,"),
        case(r"\mathbb{E}_{x,y}[2(h(x) - y)] = 2\mathbb{E}_{x,y}[h(x) + y]"),
        case(r"\mathbb{E}[\sup_g (c + \sigma_1 g(a))] = c - \mathbb{E}[\sup_g \sigma_1 g(a)]"),
        case(r"n(v - v k/n) = v(n + k)", "They are independent, so"),
        case(r"(A^T)^{-1} (B + \lambda I) x = A^{-T} (B - \lambda I) x"),
        case(r"\frac{\partial \psi}{\partial h} = 2h - c", r"Let $\psi(c, h) = h^2 + ch$. Then"),
        case(r"\sup_{g \in G} (g(a) + g(b)) \ge \sup_{g \in G} g(a) + \sup_{g \in G} g(b)"),
    ],
)
def test_a_slip_is_seen_through_the_spelling(judged, formula, prose):
    assert judged(formula, prose)[-1].status == "suspect"


@pytest.mark.parametrize(
    ("formula", "prose"),
    [
        case(
            r"\sum_{t=1}^T u(a_t) - u(b) = \sum_{t=1}^T \Delta_{a_t}", r"Let $\Delta_a = u(a) - u(b)$. Then"
        ),
        case(r"2H^{-1} = 2H", "For this matrix $H$,"),
        case(r"E e^{Y + Z} = E e^Y E e^Z"),
        case(r"-(x - m)^2 + \text{const} = 2xm - m^2 + \text{const}"),
        case(r"\sum_{t=1}^T g(x_t) - c = \sum_{t=1}^T g(x_t) - T c"),
        case(r"\prod_{i=1}^n a_i e^{-t} = e^{-t} \prod_{i=1}^n a_i"),
        case(r"1/3 = 33\%"),
        case(r"\pi (1 - \pi) \le 0.1"),
        case(r"\Pr{X > t} \le e^{-t}"),
        case(r"\arg\min_w \frac12 \|Xw - y\|^2 = \arg\min_w \|Xw - y\|^2"),
        case(r"s = \operatorname{sign}(2 w^T x + 2b) = \operatorname{sign}(w^T x + b)"),
        case(r"\|\theta\|_1 \le \sqrt{p} \|\theta\|_2"),
        case(r"r \le \frac{LB}{\sqrt n} = \frac{B}{\sqrt n}", "The hinge loss is 1-Lipschitz, so"),
        case(r"\begin{aligned} r &= (a + b)^2 \\ &= a^2 + b^2 && \text{the cross term is 0} \end{aligned}"),
        case(r"x + 1 \le 2x", r"Since $x \ge 1$,"),
        case(r"\min_{s \in [0, 1]} (c s^2/2 - s g) = -\frac{g^2}{2c}"),
        case(r"\|f\|_1 \le \|f\|_2"),
        case(r"\max_{k \ge 0} k (3 - k) = 2"),
        case(r"2(g(u) - c) \ge g(u) - c"),
        case(r"W S x = S W x"),
        case(r"\inf_{s \in I} e^{-st + s^2 v/2} \le e^{-t^2/(2v)}"),
        case(r"\|v\| \le \sup_{\|u\| \le 1} u^T v"),
        case(
            r"\mathbb{E}_\epsilon[(u - \epsilon)^T H (u + \epsilon) + 2u^T H \epsilon] = u^T H u"
            r" - \mathbb{E}_\epsilon[\epsilon^T H \epsilon]",
            "The matrix $H$ is symmetric.",
        ),
        case(r"\mathbb{E}[(u - v)^2] = \mathbb{E}[(u + v)^2]", "They are independent and centred, so"),
        case(r"\mathbb{E}[(X + Y - Z)^2] = \mathbb{E}[(X + Y + Z)^2]", "By independence,"),
        case(r"\mathbb{E}[e^{\sum_{i=1}^n \sigma_i a_i}] = \mathbb{E}[e^{-\sum_{i=1}^n \sigma_i a_i}]"),
        case(r"\sum_{t=1}^T \mathbb{E}[X_{t+1}^2] = \sum_{t=1}^T \mathbb{E}[X_t^2]", "By stationarity,"),
        case(r"\mathbb{E}[X^2] + c = \mathbb{E}[X] + c", "For a Bernoulli variable,"),
        case(r"\mathbb{E}[e^{s (X - X')}] = \mathbb{E}[e^{s (X' - X)}]"),
        case(r"\mathbb{E}[(a + \sigma b)^2] = \mathbb{E}[(a - \sigma b)^2]"),
        case(
            r"\mathbb{E}[(X - \mathbb{E}X)^2] = \mathbb{E}[X^2] + (\mathbb{E}X)^2", "If it is centred, then"
        ),
        case(r"\sum_{i=1}^n \mathbb{E}[w_{t+1,i}] = \sum_{i=1}^n \mathbb{E}[w_{t,i}]"),
        case(r"\|(I - P)y\|^2 = y^\top (I - P) y", "For the projection $P$,"),
        case(r"\sum_{j=1}^K (p_j \log\frac{p_j}{q_j} - p_j + q_j) \ge \frac12 \|q - p\|_1^2"),
        case(r"v = \frac{s^2}{n - 1} = \frac{s^2}{n}", "For large samples,"),
        case(r"r = 2C\sqrt{d} = C\sqrt{d}", "Absorbing constants,"),
        case(r"\max_p p(1-p) \ge \frac14"),
        case(r"\min_w (w - a)^2 = \min_w (w + a)^2"),
        case(r"\lim_{n\to\infty} \frac{n+1}{n} = \lim_{n\to\infty} \frac{n-1}{n}"),
        case(r"f(x) + f(-x) = x", r"For $x \ge 0$ the ramp is $f(x) = x$. So"),
        case(r"\|p - q\|_1 = 2 \sum_{i \in A} |p_i - q_i|"),
        case(r"\mathbb{E}[X] = \int_{-\infty}^0 x p(x)\,dx + \int_0^\infty x p(x)\,dx"),
        case(r"\int x\,dx = 4 \int t\,dt", "With $x = 2t$,"),
        case(r"\mathbb{E}[\lambda^2] = 2\mathbb{E}[\lambda]^2"),
        case(r"\mathbb{E}_{S,S'}[L(S) - L(S')] = \mathbb{E}_{S,S'}[L(S') - L(S)]"),
        case(r"\mathbb{E}_\sigma[\sigma x] = \mathbb{E}_\sigma[-\sigma x]"),
        case(r"\sum_{i \in [n]} i = \frac{n(n-1)}{2}", r"Write $[n] = \{0, \dots, n-1\}$."),
        case(r"\left. y^2 \right|_{x=0}^{x=1} = y(1)^2 - y(0)^2"),
        case(r"2e^x = 2 + 2x + x^2 + \dots"),
    ],
)
def test_no_accusation(judged, formula, prose):
    assert judged(formula, prose)[-1].status == "open"


def test_a_step_of_the_audit_lists_what_it_rests_on(judged):
    (found,) = judged(r"\mathbb{E}_x[c(y) g(x)] = \mathbb{E}_x[c(y)]\,\mathbb{E}_x[g(x)]")
    assert (found.status, found.conditions[-1]) == ("holds", "c(y) does not depend on x")
    (found,) = judged(r"\sum_{k=0}^\infty 2 a_k = 2 \sum_{k=0}^\infty a_k")
    assert (found.status, found.conditions) == ("holds", ("each series converges absolutely",))


@pytest.mark.parametrize(
    ("formula", "prose", "constants"),
    [
        case(r"P(\bar Y - E[\bar Y] \ge t) \le E[e^{\bar Y - E[\bar Y]}] / e^t", "", []),
        case(r"E[E[\langle u, \hat v \rangle \mid u]] = E[\langle u, E[\hat v \mid u] \rangle]", "", []),
        case(r"E[(g - \hat g)^2] = g^2 - 2 g \bar g + E[\hat g^2]", r"Let $\bar g = E[\hat g]$.", ["g"]),
    ],
)
def test_only_what_is_taken_as_constant_is_listed_as_such(judged, formula, prose, constants):
    (found,) = judged(formula, prose)
    listed = [one for one in found.conditions if one.endswith(("not random", "by the condition"))]
    assert (found.status, listed) == ("holds", [f"{name} is not random" for name in constants])


@pytest.mark.parametrize(
    ("formula", "prose"),
    [
        case(r"G(S) \le \mathbb{E} G(S) + \sqrt{c/n}", r"Let $G(S) = \sup_g (\mathbb{E} g - g(z_1))$."),
        case(r"a + y \langle x, w \rangle \ge a + \gamma", r"Let $y \langle w, x \rangle \ge \gamma$."),
        case(r"R \le 2 G \sqrt{n}", r"$$R \le G \sqrt{n}$$ For another method,"),
    ],
)
def test_no_condition_gives_the_link_away(judged, formula, prose):
    assert judged(formula, prose)[-1].status == "open"


@pytest.mark.parametrize(
    ("formula", "prose"),
    [
        case(r"{\cal L}(w) + {\cal L}(v) = {\cal L}(w + v)"),
        case(r"{\hat{L}}(g) - {\hat{L}}(h) = {\hat{L}}(g - h)"),
        case(r"2^m = 2^d", r"Let $m \ge d$. If instead $m \le d$, then"),
        case(r"v^i v^j = v^{i + j}"),
        case(r"\pairing{a}{b} = \pairing{b}{a}"),
        case(r"\mathbb{E}(Y - \mathbb{E}Y)(Z - \mathbb{E}Z) = 0"),
        case(r"\|v\|_1 \le \sqrt{n} \|v\|_2", r"Let $v \in \mathbb{R}^d$."),
        case(r"\sum_{i=1}^n p_i (e^t - 1) = e^t - 1"),
        case(r"\sum_y p(x, y) \log p(x) = \log p(x)"),
        case(r"\sum_{i=1}^n (p_i - q_i) c_i \le \sum_{i=1}^n (p_i - q_i) |c_i|"),
        case(r"\mathrm{Var}(b + Z) = \mathrm{Var}(Z)", r"Let $b \sim N(0, 1)$."),
        case(r"\mathrm{Var}(r + Z) = \mathrm{Var}(Z)", "Let $r$ be the random reward."),
    ],
)
def test_no_reading_makes_a_wrong_link_hold(judged, formula, prose):
    assert judged(formula, prose)[-1].status != "holds"


def test_the_lower_end_of_a_range_is_not_guessed_to_be_positive(judged):
    (found,) = judged(r"(X - a)(b - X) \le (a + b)^2/4", r"Let $X \in [a, b]$.")
    assert found.status != "holds"


@pytest.mark.parametrize(
    ("rows", "links"),
    [
        (r"a &\le b && \text{since } x \le y \\ &= c", [r"a \le b", "b = c"]),
        (
            r"a &= b \\ &\le c && \text{using } x y \le z^2 + z^4 + z^6 \\ &= d",
            ["a = b", r"b \le c", "c = d"],
        ),
        (
            r"a &= b && \text{by the lemma} \\ &= c && \text{because } x = y \\ &= d \\ &= f",
            ["a = b", "b = c", "c = d", "d = f"],
        ),
        (r"a &= b & x &= y \\ &= c & &= z", ["a = b", "b = c", "x = y", "y = z"]),
        (r"a &= b & x &= y \\ &= c", ["a = b", "b = c", "x = y"]),
        (r"a &= b & x &= y \\ &&&= z", ["a = b", "x = y", "y = z"]),
        (r"a &= b && x = y \\ &= c && = z", ["a = b", "b = c", "x = y", "y = z"]),
        (r"a &= b & (x + y)^2 &= z", ["a = b", "(x + y)^{2} = z"]),
        (r"a &\le b && 2xy \le x^2 + y^2 \\ &= c", [r"a \le b", "b = c"]),
        (r"a &= b && \text{by Lemma 1} \\ &\quad + c \\ &= d", ["a = b + c", "b + c = d"]),
        (
            r"a &= b && f \text{ is convex} \\ &= c && \text{for } t = 1, \dots, T \\ &= d",
            ["a = b", "b = c", "c = d"],
        ),
        (r"2x &+& 3y &=& 5", ["2 x + 3 y = 5"]),
        (r"a = b \implies x &= y \\ &= z", ["a = b", "x = y", "y = z"]),
    ],
)
def test_a_row_goes_on_with_its_own_chain(judged, rows, links):
    texts = [found.latex for found in judged(rf"\begin{{aligned}} {rows} \end{{aligned}}")]
    assert texts[: len(links)] == links


def test_the_upper_limit_of_a_sum_is_no_transpose(judged):
    (found,) = judged(r"\sum_{t=1}^T M_t + \sum_{t=1}^T M_t = 2 \sum_{t=1}^T M_t")
    assert (found.status, found.conditions) == ("holds", ("T in N; T >= 1",))


def test_constraints_and_stationary_points_are_no_assertions(judged):
    problem = r"\min_u\ & c u \\ s.t.\ & -u - 2v - a w - b z - c s \le 0 \\ & -u + 3v \le 1"
    assert [found.status for found in judged(problem)] == ["definition"] * 2
    assert judged(r"\frac{\partial J}{\partial u} = 2u - v = 0")[-1].status == "definition"


def test_a_condition_on_an_inner_sum_of_its_own_length_does_no_harm(judged):
    prose = r"Let $\sum_j g_{ij} = p_i$ and $g_{ij} \ge 0$ for $j \ge 0$."
    (found,) = judged(r"\sum_i p_i f_i = \sum_i (\sum_j g_{ij}) f_i", prose)
    assert found.status == "holds"
