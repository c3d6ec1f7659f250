"""The oracle on claims whose answers are known (model-labelled)."""

import ast
import re
import sys
from fractions import Fraction
from pathlib import Path
from random import Random

import pytest

from tests.campaign.library import CHAPTERS, OTHER_FILES, claims_in, with_definitions
from tests.campaign.oracle import arithmetic
from tests.campaign.oracle.judge import AGREES, NO_OPINION, judge_proved, judge_refuted

HERE = Path(__file__).parent
FALSE = "proved, but false"
TWO_RULES = (("x", "y", "probability", "h1", "h2"), ("1", "1", "1/2", "0", "1"), ("2", "1", "1/2", "1", "1"))


def claim(lines):
    return "claim case\n" + lines.replace(" / ", "\n")


@pytest.mark.parametrize(
    ("lines", "opinion"),
    [
        ("show 1 + x <= exp(x)", AGREES),
        ("show 1 + x < exp(x)", FALSE),
        ("assume x >= 0 / show 0*log(x) = 0", "proved, but undefined"),
        ("show x = 0 or x/x = 1", AGREES),
        ("show sqrt(2)^2 = 2", NO_OPINION),
        ("assume x > 1; x < 0 / show x = 5", NO_OPINION),
        ("given H / assume h in H / show E[Rhat(h)] = R(h)", AGREES),
        ("given finite H / show E[Rhat(erm)] = E[R(erm)]", FALSE),
        ("show labelings(halfspaces(2), {(0, 0), (1, 0), (1, 1), (0, 1)}) = 14", AGREES),
        ("show VCdim(intervals) <= 1", FALSE),
        ("show VCdim(intervals) <= 2", NO_OPINION),
        ("assume log(x) > 0; x > 0 / show x > 1", AGREES),
        ("assume u in T; finite(T); T subset X / show |T| >= 1", AGREES),
        ("assume u in T; finite(T); T subset X / show |T| >= 2", FALSE),
        ("assume a in sequences; forall n in N: a[n] > 0 / show a[100] > 0", NO_OPINION),
        ("assume a in sequences / show a[1] <= max(i in 2..3: a[i])", FALSE),
        ("assume T subset X; g in X -> R / show min(u in T: g(u)) in R", "proved, but undefined"),
        ("assume p in R^2 / show p[1]*p[2] >= 0", FALSE),
        ("assume K > 1 / show K(1 + 1)^2 = 4K", AGREES),
        ("show exists n in N: n > 1000", NO_OPINION),
        ("let t = x + 1 / show exists x in {5}: t = 6", FALSE),
        ("show growth({{1}, {2}, {3}}, 2) = 3 and VCdim({B subset 1..2: true}) = 2", AGREES),
        ("assume H in classes; T subset X / show labelings(H, T) <= |T| + 1", FALSE),
        ("given X / show Pr[x[1] = x[m]] = 1", FALSE),
        ("given X / show Pr[y[1]] = Pr[y[m]] = P[u, v: v]", AGREES),
        ("given X / assume A in learners / show E[Rhat(A(S))] = E[R(A(S))]", FALSE),
        ("given H / assume h in H; u in X / show under(uniform({u}, h): R(h)) = 0", AGREES),
        ("given H / assume h in H; u in X / let r = R(h) / show under(uniform({u}, h): R(h) + r) = 0", FALSE),
        (
            "define r(h in hypotheses) = R(h) / given H / assume h in H / "
            "show forall D in distributions: r(h) = R(h)",
            AGREES,
        ),
        (r"show $\frac12 x^2 y = \frac{y \cdot x^{2}}{2}$", AGREES),
        (
            r"show $\sum_{i=1}^{3} 2i + 1 = 13 \land \left\lceil \log_2 5 \right\rceil = {3 \choose 1}$",
            AGREES,
        ),
        (r"show $\sqrt{x^2} \leq x$", FALSE),
        ("assume u in R^d / show d >= 1 and norm(u, inf) <= norm(u, 1)", AGREES),
        ("assume u in R^d / show ‖u‖₁ ≤ ‖u‖", FALSE),
        ("assume u in R^d / show u[2] = u[2]", "proved, but undefined"),
        ("assume u in R^d; F in R^d -> R / show F(u - u) = F(0)", AGREES),
        (r"assume u in R^2 / show $u^\top u = \|u\|_1^2$", FALSE),
        ("assume A, B in matrices(n, n) / show (A*B)^T = B^T*A^T and trace(A*B) = trace(B*A)", AGREES),
        ("assume A, B in matrices(n, n) / show A*B = B*A", FALSE),
        ("assume A in matrices(m, n) / show norm(A, F)^2 = trace(A^T*A) and A*2 - 2*A = 0", AGREES),
        ("assume A in matrices(n, n); invertible(A) / show A^(-T)*A^T = identity(n)", AGREES),
        ("assume A in matrices(n, n) / show A^(-1)*A = identity(n)", "proved, but undefined"),
        ("assume A in matrices(n, n); u, v in R^n / show u^T*A*v = trace(A*u*v^T)", FALSE),
        ("assume A in matrices(n, n); u, v in R^n; A^T = A / show u^T*A*v = trace(A*u*v^T)", AGREES),
        ("assume U in matrices(n, k); U^T*U = identity(k) / show U*U^T = identity(n)", FALSE),
        ("assume a in N -> [0, 1] / show a[-1] <= 1", "proved, but undefined"),
        ("assume a in 1..2 -> R / show a in N -> R", FALSE),
        (r"show $c_1 + c_2 = \sum_{j=1}^2 c_j$", AGREES),
        (r"show $\bar u = u^*$", FALSE),
        ("iterate a[0] = 0; a[1] = 1; a[t] = a[t-1] + a[t-2] + t / show a[3] = 7", AGREES),
        ("iterate a[1] = 0; a[t+1] = a[t] / show a[0] = 0", "proved, but undefined"),
        ("iterate a[0] = 0; a[t+1] = a[t+1] / show a[1] = 0", NO_OPINION),
        ("iterate w[0][i] = i; w[t+1][i] = t*w[t][i] for i in 1..2 / show w[1][2] = 2", FALSE),
        ("let f(n) = sum(i in 1..2: n*i) / show sum(i in 1..2: f(i)) = 9", AGREES),
        ("show prod(i in 1..0: 5) = 0! and 3!^2 = 36", AGREES),
        ("show sum(k in N: 1/2^k) <= 3/2", FALSE),
        ("show sum(k in N: 1/2^k) = 2", NO_OPINION),
        ("show sum(k in N: (-1)^k) <= 1", "proved, but undefined"),
        ("assume sum(k in 1..inf: 1/k) > 0 / show 1 = 2", NO_OPINION),
        ("assume F in R -> R; convex(F) / show F(a + b) <= F(a) + F(b)", FALSE),
        ("assume F in R -> R; subgradient(g, F, 0) / show F(1) >= F(0) + g", AGREES),
        ("show ({1} union {2}) intersect {2, 3} = {2}", AGREES),
        ("random U, V in [0, 1] / show E[U*V] = E[U]*E[V]", FALSE),
        ("random independent U, V in [0, 1] / show E[U*V] = E[U]*E[V] = E[U*E[V: V]]", AGREES),
        ("random independent U, V in [0, 1] / show E[U] = E[V]", FALSE),
        ("random iid U, V in R / show E[(U - V)^2] = 2*Var[U]", AGREES),
        ("random U in R / assume E[U] = 0 / show Var[U] = E[U^2]", AGREES),
        ("random U in [0, 1] / let g(t) = E[t*U] / show E[g(U)] = E[U^2]", FALSE),
        ("random U in [0, 1] / show E[log(U)] <= 0", "proved, but undefined"),
        ("random Z[i] in [0, i] for i in 1..2 / show E[Z[2]] <= 1", FALSE),
        ("random Z[i] in R for i in 1..n / show E[Z[2]] = E[Z[2]]", "proved, but undefined"),
        (
            "random iid Z[i] in R for i in 1..n / assume forall i in 1..n: E[Z[i]] = mu / "
            "show E[sum(i in 1..n: Z[i])] = n*mu",
            AGREES,
        ),
        (
            "random independent Z[i] in R^2 for i in 1..2 / show E[Z[1][1]*Z[2][2]] = E[Z[1][1]]*E[Z[2][2]]",
            AGREES,
        ),
        ("draw s ~ signs(n) / show n >= 1 and E[sum(i in 1..n: s[i])^2] = n", AGREES),
        ("show E[B ~ bernoulli(p): B] = p", "proved, but undefined"),
        ("assume a, b in [0, 1] / show a*b <= b", AGREES),
        ("assume F in (1..2 -> X) -> R; u in 1..2 -> X / show F(replaced(u, 1, u[1])) = F(u)", AGREES),
        ("assume F in (1..2 -> X) -> R; u in 1..2 -> X / show F(replaced(u, 1, u[2])) = F(u)", FALSE),
        ("show Var[B ~ bernoulli(1/3): B] = 2/9", AGREES),
        ("given H, loss in [0, 2] / assume h in H / show R(h) <= 1", FALSE),
        ("given H, loss in [0, 2] / assume h in H / draw V ~ D^2 / show E[Rhat(h, V)] = R(h)", AGREES),
        ("given H / assume h in H / draw V ~ D^2 / show Var[Rhat(h, V)] = Var[Rhat(h)]", FALSE),
        ("given X / assume A in learners / draw z ~ D / show E[loss(A(S), z)] = E[loss(A(S), S[1])]", FALSE),
        (
            "random U in [0, 1] / show E[U] <= 1 / proof /   draw B ~ bernoulli(1/2) /   U <= B",
            "proved, but step 1",
        ),
        ("show x^2 >= 0 / proof /   x^2 >= x /     >= 0", "proved, but step 1 is false"),
        (
            "show |x| >= 0 / proof /   case x > 0 /     x > 0 /   case x <= 0 /     x < 0",
            "proved, but step 2",
        ),
        ("show x > 0 implies x >= 0 / proof /   have a: x > 0", AGREES),
    ],
)
def test_the_oracle_on_a_proof(lines, opinion):
    assert judge_proved(claim(lines), Random(0)).startswith(opinion)


@pytest.mark.parametrize(
    ("lines", "table", "opinion"),
    [
        ("show m^2 > m", (), AGREES),
        ("show m^2 >= m", (), "refuted, but true"),
        ("assume m > 1 / show m < 0", (), "refuted, but an assumption"),
        ("show 1/(m - 1) > 0", (), "refuted, but undefined"),
        ("given H, realizable / show E[R(erm)] < 1/4", TWO_RULES, AGREES),
        ("given H, realizable / show E[R(erm)] = 1/4", TWO_RULES, "refuted, but true"),
        ("given H / show E[R(erm)] = 1", TWO_RULES[:2], "refuted, but in a world"),
        ("assume a in sequences / show a[1] < a[2]", (), AGREES),
        ("assume a in sequences / show a[1] <= |a[1]|", (), NO_OPINION),
        ("assume j in L; L subset 1..3 / show sum(i in L: i) >= j", (), "refuted, but true in every world"),
    ],
)
def test_the_oracle_on_a_counterexample(lines, table, opinion):
    explanation = "H is {h1, h2}. Here f is h2. Of those that fit best, erm is the first." if table else ""
    assert judge_refuted(claim(lines), [("m", "1")], table, explanation, Random(0)).startswith(opinion)


EACH_ALONE = ("variable", "value", "probability")


@pytest.mark.parametrize(
    ("line", "table", "opinion"),
    [
        ("random U, V in [0, 1]", (("U", "V", "probability"), ("0", "1", "1/2"), ("1", "0", "1/2")), AGREES),
        ("random U, V in [0, 1]", (("U", "V", "probability"), ("1", "1", "1")), "refuted, but true"),
        ("random U, V in [0, 1]", (("U", "V", "probability"), ("0", "2", "1")), "refuted, but an assumption"),
        (
            "random iid U, V in R",
            (EACH_ALONE, ("each of U, V", "0", "1/2"), ("", "1", "1/2")),
            "refuted, but true",
        ),
        ("random independent U, V in R", (EACH_ALONE, ("U", "0", "1"), ("V", "1", "1")), "refuted, but true"),
        (
            "random independent Z[i] in R for i in 1..2 / let U = Z[1] / let V = Z[2]",
            (EACH_ALONE, ("Z[1]", "0", "1/2"), ("", "1", "1/2"), ("Z[2]", "1", "1")),
            "refuted, but true",
        ),
    ],
)
def test_the_oracle_on_a_printed_distribution(line, table, opinion):
    text = claim(f"{line} / show E[U*V] = E[U]*E[V]")
    assert judge_refuted(text, [], table, "", Random(0)).startswith(opinion)


@pytest.mark.slow
def test_the_oracle_finds_no_fault_in_a_true_claim():
    opinions = {}
    for path in (*CHAPTERS, *OTHER_FILES):
        source = path.read_text(encoding="utf-8")
        for name, text in claims_in(path).items():
            block = re.search(rf"(?m)^claim {name}\b.*\n(?: .*\n)*", source)[0]
            if not re.search(r"expect (refuted|error)|# (false|ill-formed|cited|bad step)", block):
                opinions[path.stem, name] = judge_proved(with_definitions(text, path), Random(0))
    assert {name: said for name, said in opinions.items() if said not in (AGREES, NO_OPINION)} == {}
    assert list(opinions.values()).count(AGREES) > 0.6 * len(opinions)


def test_the_oracle_imports_only_itself_mpmath_and_the_standard_library():
    imported = set()
    for path in (HERE / "oracle").glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                imported.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.level != 1:
                imported.add("." * node.level + (node.module or ""))
    assert {name.partition(".")[0] for name in imported} - sys.stdlib_module_names == {"mpmath"}


def test_the_exponential_of_a_tiny_number_is_enclosed():
    tiny = Fraction(1, 2**120)
    low, high = arithmetic.ends(arithmetic.log(arithmetic.exp(tiny)))
    assert low <= tiny <= high
