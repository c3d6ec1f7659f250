"""Text that a mathematician may read otherwise than the grammar would."""

import pytest

from workbench.faults import InputError
from workbench.language.elaboration.standalone import read_claim
from workbench.language.printing.plain_text import to_text


@pytest.mark.parametrize(
    ("show", "assume", "given"),
    [
        ("VCdim((x) -> e^x >= a) = 1", "", ""),
        ("VCdim((x) -> x >= e) = 1", "", ""),
        ("VCdim((x) -> c*e^x >= 1) = 1", "", ""),
        ("e^2-2e+1 = (e-1)^2", "", ""),
        ("3e-1 > e", "", ""),
        ("1/e < 1", "e > 0", ""),
        ("1/e < 1", "0 < e < x", ""),
        ("e > 1", "e = a - b", ""),
        ("e != 0 implies 1/e < 1", "", ""),
        ("pi > 1", "pi > 0", ""),
        ("exists 0 < a < b: a*b = 1", "", ""),
        ("exists a < b: a*b = 1", "", ""),
        ("not forall 0 < a < b: a*b = 1", "", ""),
        ("1 < 2", "forall 0 < s < t: s*t > 0", ""),
        ("|{1..2, 4..5}| = 4", "", ""),
        ("E[U^2] = E[U]^2", "", "H"),
        ("E[U^2] = E[U]^2", "0 <= U <= 1", "H"),
        ("E[u*v] = E[u]*E[v]", "", "H"),
        ("U - E[U] <= 0", "", "H"),
        ("forall u: E[u^2] = E[u]^2", "", "H"),
        ("E[g(u)] = g(E[u])", "g in R -> R", "H"),
        ("Pr[Z >= Rhat(h)] in {0, 1}", "h in H", "H"),
        ("$(MK)^T = M^TK^T$", "T in N", ""),
        (r"$w^T \cdot x = x^T w$", "T in N", ""),
        ("w^T x >= 0", "", ""),
        ("$(A^T)^T = A$", "T in N", ""),
        (r"$\frac{d}{du} u^3 = u^2$", "d > 0; u > 0", ""),
        (r"$\frac{\mathrm{d}y}{\mathrm{d}x} = 2x$", "", ""),
        (r"$\frac{d^2 y}{dx^2} = 2$", "", ""),
        ("2*dy/dx = 4*x", "", ""),
        (r"$\Delta x = b - a$", "", ""),
        ("$u^{(1)} u^{(2)} = u^{(3)}$", "u > 0", ""),
        ("$w^{(t+1)} = w^t w$", "", ""),
        ("u^(1)*u^(2) = u^(3)", "", ""),
        ("x_i = x_j", "i = j", ""),
        ("x_p = x_1", "p = 1", ""),
        ("forall p in distributions: R_p(h) = 0", "h in H", "H"),
        ("under(p: L_D(h)) = 0", "h in H; p in distributions", "H"),
        (r"$\Pr_{S \sim p^m}[\hat{R}(h) = 0] = 1$", "h in H; p in distributions", "H"),
        (r"$\mathbb{E}(\hat{R}(h) - R(h))^2 = 0$", "h in H", "H"),
        ("E[Rhat(h) - R(h)]^2 = 0", "h in H", "H"),
        ("E[sigma*Rhat(h)] = 0", "h in H; sigma in {-1, 1}", "H"),
        (r"$\ln\left(\frac{em}{d}\right)^d > 0$", "", ""),
        (r"$\log^{(2)} x \ge \log x$", "", ""),
        ("||w*x|| = ||w||*||x||", "", ""),
        (r"$x^2 > 4 \implies x > 2 \implies x > 0$", "", ""),
        ("VCdim((x) -> exp(c*x) >= e) = 1", "", ""),
        ("sigma(w*x + b) > 0", "", ""),
        ("$w^{(t+1)} < w$", "0 < w < 1", ""),
        (r"$\frac{d x}{d \ln x} = x$", "", ""),
        ("Gamma(n + 1) >= 1", "n in N", ""),
    ],
)
def test_it_is_refused_with_both_readings(show, assume, given):
    with pytest.raises(InputError, match="two readings"):
        read_claim(show, assume, given)


@pytest.mark.parametrize(
    ("show", "assume", "given", "read"),
    [
        ("2e-1 = 1/5", "", "", "0.2 = 1/5"),
        ("e^x > 1e-3", "", "", "e^x > 0.001"),
        ("1/e < 1", "e in R; e > 0", "", "1/e < 1"),
        ("log(x) > 1", "x > e", "", "log(x) > 1"),
        ("VCdim((x) -> c*x + e >= 0) = 2", "", "", None),
        ("VCdim((x) -> x >= e where e in R) = 1", "", "", None),
        ("exists 0 < a < b: a < 1", "b > 0", "", None),
        ("exists n > x: n > 0", "", "", None),
        ("forall 0 < a < b: a*b > 0", "", "", None),
        ("|{1..5}| = 5", "", "", "|1..5| = 5"),
        ("|{(1..5)}| = 1", "", "", None),
        ("E[c] = c", "", "H", None),
        ("E[K*Rhat(h)] <= 1", "h in H; K < 1", "H", None),
        ("Pr[Rhat(h) >= V] <= R(h)/V", "h in H; V > 0", "H", None),
        ("$q^T < 1$", "", "", "q^T < 1"),
        ("$q^T x < 1$", "0 < q < 1", "", "q^T*x < 1"),
        (r"$(1 - \gamma)^T x < 2^T K^T$", "K >= 1", "", "(1 - gamma)^T*x < 2^T*K^T"),
        ("q^T*q = q^(T + 1)", "", "", None),
        (r"$\frac{d}{m} < \frac{d + 1}{dm} + \frac{d}{d \cdot m}$", "", "", "d/m < (d + 1)/(d*m) + d/(d*m)"),
        ("forall D in distributions: L_D(h) <= 1", "h in H", "H", "forall D in distributions: R(h) <= 1"),
        ("E[Rhat(h)]^2 <= 1", "h in H", "H", None),
        ("||x| - |y|| >= 0", "", "", "abs(abs(x) - abs(y)) >= 0"),
        ("x > 2 implies x > 1 implies x > 0", "", "", None),
        ("d/delta > 0", "", "", None),
        (r"$\Delta n > 0$", "Delta > 0", "", "Delta*n > 0"),
        ("$q^{n+1} < e^{(x+y)} + x^{(1/2)}$", "q > 0", "", "q^(n + 1) < e^(x + y) + x^(1/2)"),
        ("w_x*x + w_y*y > eps_m*m", "", "", "w_x*x + w_y*y > eps_m*m"),
    ],
)
def test_a_plain_use_is_read(show, assume, given, read):
    assert to_text(read_claim(show, assume, given).show.term).replace("(x)->", "(x) ->") == (read or show)


def test_a_class_is_measurable_by_its_definition():
    short, long = (
        read_claim("1 < 2", "", "finite measurable H"),
        read_claim("1 < 2", "measurable(H)", "finite H"),
    )
    assert short.statement == long.statement
    assert to_text(short.assumptions[0].term) == "measurable(H)"
