"""Formulas in the styles of lecture notes, with their readings or their faults (model-labelled)."""

import pytest

from workbench.faults import InputError
from workbench.language.elaboration.standalone import read_claim

READ = r"""
\mathcal{R}_p(h) \le 1 @ R(h) <= 1
L_{\mathcal D}(h) \leq \epsilon @ R(h) <= eps
L_\mathcal{D}(h^\star) \le L_D(h) @ R(best) <= R(h)
R_P(h^{*}) \le R(h^\ast) @ R(best) <= R(best)
E_{\rm out}(h) = E_{out}(h) @ R(h) = R(h)
\Pr[\hat{\mathcal{R}}_m(h) = 0] \le (1-\epsilon)^m @ Pr[Rhat(h) = 0] <= (1-eps)^m
\Pr\left(\widehat{R}_S(h) > t\right) \le \delta @ Pr[Rhat(h) > t] <= delta
\mathbb{P}\{L_S(h) = 0\} \le e^{-\epsilon m} @ Pr[Rhat(h) = 0] <= e^(-eps*m)
\mathbb P\big[|E_{\text{in}}(h) - E_{\text{out}}(h)| > t\big] < 1 @ Pr[|Rhat(h) - R(h)| > t] < 1
\mathbb{P}[E_{in}(h) > t] < 1 @ Pr[Rhat(h) > t] < 1
\Pr_{S \sim D^m}[R(h_{\mathrm{ERM}}) > \epsilon] \le \delta @ Pr[R(erm) > eps] <= delta
\mathbb{P}_{S\sim\mathcal{D}^{m}}\left\{L_D(h_{ERM}) > t\right\} < 1 @ Pr[R(erm) > t] < 1
\mathop{\mathbb{E}}\limits_{S \sim \mathcal D^m}[L_S(h)] = L_D(h) @ E[Rhat(h)] = R(h)
\mathbb{E}_S\left(\hat R_S(h)\right) = R(h) @ E[Rhat(h)] = R(h)
\mathbb{E}\{R_{\mathrm{emp}}(h)\} = R(h) @ E[Rhat(h)] = R(h)
E_{S \sim P^m}[\hat{L}(h)] = R(h) @ E[Rhat(h)] = R(h)
\mathbf{P}_{D^{\otimes m}}(L_S(h) > t) < 1 @ Pr[Rhat(h) > t] < 1
\Pr[\exists h \in \mathcal{H} : L_S(h) = 0] \le 1 @ Pr[exists h in H: Rhat(h) = 0] <= 1
\sum_{h \in \mathcal H} \Pr[L_S(h) = 0] \ge 0 @ sum(h in H: Pr[Rhat(h) = 0]) >= 0
m \geq \frac{\log(|\mathcal{H}|/\delta)}{\epsilon} @ m >= log(|H|/delta)/eps
m \ge \frac{1}{\epsilon}\left(\ln|H| + \ln\frac{1}{\delta}\right) @ m >= 1/eps*(log(|H|) + log(1/delta))
m \ge \lceil \frac{2\log(2|\mathcal H|/\delta)}{\epsilon^2} \rceil @ m >= ceil(2*log(2*|H|/delta)/eps^2)
t = \sqrt{\frac{1}{2N}\ln\frac{2M}{\delta}} @ t = sqrt(1/(2*N)*log(2*M/delta))
2\exp\left(-2m\varepsilon^2/(b-a)^2\right) < 1 @ 2*exp(-2*m*eps^2/(b-a)^2) < 1
\sum_{i=0}^{d}\binom{m}{i} \le \left(\frac{em}{d}\right)^d @ sum(i in 0..d: binom(m, i)) <= (e*m/d)^d
\alpha_t = \tfrac12 \ln\frac{1-\epsilon_t}{\epsilon_t} @ alpha_t = 1/2*log((1-eps_t)/eps_t)
Z_t = 2\sqrt{\epsilon_t(1-\epsilon_t)} @ Z_t = 2*sqrt(eps_t*(1-eps_t))
e^{-\mu\delta^2/3} < 1 @ e^(-mu*delta^2/3) < 1
\frac{\ln N}{\eta} + \frac{\eta T}{8} > 0 @ log(N)/eta + eta*T/8 > 0
p\log\frac pq \ge 2(p-q)^2 @ p*log(p/q) >= 2*(p-q)^2
d \le \log_2 |\mathcal{H}| @ d <= log2(|H|)
\operatorname{VCdim}(\mathcal H) \le d @ VCdim(H) <= d
\exp\Bigl(-\frac{t^2}{2\sigma^2 + 2bt/3}\Bigr) < 1 @ exp(-(t^2/(2*sigma^2 + 2*b*t/3))) < 1
\max\{a, b\} \ge \lvert a \rvert @ max(a, b) >= abs(a)
"""
REFUSED = r"""
\Pr_{S \sim D^n}[L_S(h) = 0] < 1 @ _{S \sim D^n}
\Pr_{S \sim \mathcal{D}^{2m}}[L_S(h) = 0] < 1 @ _{S \sim \mathcal{D}^{2m}}
\mathbb{E}_{S \sim D^{m+1}}[L_S(h)] < 1 @ _{S \sim D^{m+1}}
\Pr_{x \sim D}[R(h) > 0] < 1 @ _{x \sim D}
\mathbb{E}_\sigma[L_S(h)] < 1 @ _\sigma
\Pr_{S, S'}[L_S(h) = 0] < 1 @ _{S, S'}
\Pr[\hat{R}_n(h) = 0] < 1 @ \hat{R}_n
\Pr[\hat{\mathcal R}_{2m}(h) = 0] < 1 @ \hat{\mathcal R}_{2m}
\Pr[R_m(h) = 0] < 1 @ R_m
\Pr[L_{S'}(h) = 0] < 1 @ L_{S'}
L_{(\mathcal D, f)}(h) < 1 @ L_{(\mathcal D, f)}
L_S(h) < 1 @ L_S(h)
R(\hat h) < 1 @ \hat h
\Pr[\hat{\mathcal R}_S(\mathcal H) > 0] < 1 @ \mathcal H
\mathfrak{R}_m(H) < 1 @ \mathfrak
\Pr[L_S(h) = 0 \mid R(h) > t] < 1 @ \mid
\mathcal{D}^m(S) < 1 @ \mathcal{D}
m = \mathcal{O}(d) @ \mathcal{O}
m \approx d @ \approx
\|w\|^2 \le B @ w
m \ge \ln 1/\delta @ \ln 1/\delta
t < 1/2m @ 1/2m
\mathrm{KL}(p, q) \ge 0 @ \mathrm{KL}
"""


def rows(table):
    return [line.split(" @ ") for line in table.strip().splitlines()]


def term(text):
    return read_claim(text, "h in H", "finite H").show.term


@pytest.mark.parametrize(("latex", "plain"), rows(READ))
def test_it_is_read(latex, plain):
    assert term(f"${latex}$") == term(plain)


@pytest.mark.parametrize(("latex", "marked"), rows(REFUSED))
def test_it_is_refused_at_its_place(latex, marked):
    with pytest.raises(InputError) as caught:
        term(f"${latex}$")
    place = caught.value.place
    assert place.text[place.column - 1 :][: place.width] == marked


@pytest.mark.parametrize("chance", ["Pr_{S ~ D^m}[L_S(h_ERM)", "ℙ_S[R̂_m(erm)", "Pr[E_in(erm)"])
def test_the_names_are_read_in_plain_text(chance):
    assert term(f"{chance} > L_D(h^*)] < 1") == term("Pr[Rhat(erm) > R(best)] < 1")


def test_a_risk_never_becomes_a_product_with_the_number_r():
    with pytest.raises(InputError, match="given"):
        read_claim("L_D(x) = R*x", "R > 0; L_D > 0")
