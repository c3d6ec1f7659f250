import random
from fractions import Fraction

import pytest

from workbench.faults import InputError
from workbench.kernel import build
from workbench.kernel.build import FALSE, TRUE, conj, exists, forall, gt, implies, le, lt
from workbench.kernel.terms import Num, Var, lam, op
from workbench.language.elaboration.standalone import (
    read_assumptions,
    read_claim,
    read_class,
    read_formula,
    read_number,
    read_points,
    read_values,
)
from workbench.language.model import setting
from workbench.language.printing.latex_printing import to_latex
from workbench.language.printing.plain_text import statement_text, to_text

a, b, c, x, i = map(Var, "abcxi")
h = Var("h", setting.HYPOTHESIS)


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("a - b - c", (a - b) - c),
        ("a/b*c", (a / b) * c),
        ("a^b^c", a ** (b**c)),
        ("-x^2", -(x**2)),
        ("a^-b*c", a**-b * c),
        ("0.1", Num(Fraction(1, 10))),
        ("2e-1", Num(Fraction(1, 5))),
        ("2e - 1", 2 * op("e") - 1),
        ("1/3", op("div", 1, 3)),
        ("x2", Var("x2")),
        ("min(a, b, c)", op("min", op("min", a, b), c)),
        ("sum(i in 0..a + 1: i*x)", op("sum", build.integer_range(0, a + 1), lam(i, i * x))),
    ],
)
def test_numbers_are_these_terms(text, term):
    assert read_number(text) == term


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("a < b <= c", conj(lt(a, b), le(b, c))),
        ("a < b implies b < c implies a < c", implies(lt(a, b), implies(lt(b, c), lt(a, c)))),
        ("not a < b and b < c or a < c", op("or", conj(op("not", lt(a, b)), lt(b, c)), lt(a, c))),
        ("x in N", build.is_natural(x)),
        ("x in R", TRUE),
        ("1/x in R", op("eq", 1 / x, 1 / x)),
        ("forall x in Z: x < a or a < b", forall(x, implies(op("int", x), op("or", lt(x, a), lt(a, b))))),
        ("exists x > 0: x < a", exists(x, conj(gt(x, 0), lt(x, a)))),
    ],
)
def test_formulas_are_these_terms(text, term):
    assert read_formula(text) == term


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("K(1-eps)^m", "K*(1-eps)^m"),
        ("eps(1-x) + R(1-x)", "eps*(1-x) + R*(1-x)"),
        ("2 exp(−2 γ² m)", "2*exp(-2*gamma^2*m)"),
        (r"ε + epsilon + $\epsilon + \varepsilon$", "eps + eps + eps + eps"),
        ("⌈log₂ d⌉ · √m + x⁻¹ + ε₁", "ceil(log2(d))*sqrt(m) + x^(-1) + eps_1"),
        ("||a| - |b|| + 2|c|", "abs(abs(a) - abs(b)) + 2*abs(c)"),
        ("d ln m + x**2 y", "d*log(m) + x^2*y"),
        ("(d-1)2^-m", "(d-1)*2^(-m)"),
        (r"$2Me^{-2\epsilon^2N}$", "2*M*e^(-2*eps^2*N)"),
        (r"$\sigma^2_1 + \sigma_1^2$", "sigma_1^2 + sigma_1^2"),
        (r"$e^2x + 2e-1$", "e^2*x + 2*e - 1"),
        (r"$\sqrt{\frac 8 N \log\frac1\delta}$", "sqrt(8/N*log(1/delta))"),
        (r"$\left\lceil \log_2 \frac{d-1}{\delta} \right\rceil$", "ceil(log2((d-1)/delta))"),
        (r"$\ln{\frac{2M}{\delta}} + \ln{2M} + \exp{-x}$", "log(2*M/delta) + log(2*M) + exp(-x)"),
        (r"${N+1 \choose 2} + {a \over b}$", "binom(N+1, 2) + a/b"),
        (r"$mlog(xy) \log^2 x$", "m*log(x*y)*log(x)^2"),
        (r"$\sum_{i=0}^d \binom{m}{i} + 1$", "sum(i in 0..d: binom(m, i)) + 1"),
        (r"$\max\{a, m_0^2\} \cdot \exp\left\{-x\right\}$", "max(a, m_0^2)*exp(-x)"),
        (r"2*$\frac{a}{b}$ + $a + b$", "2*(a/b) + a + b"),
    ],
)
def test_notation_means_its_plain_reading(typed, plain):
    assert read_number(typed) == read_number(plain)


@pytest.mark.parametrize(
    ("text", "marked", "words"),
    [
        ("ln 1/δ", "ln 1/δ", "`ln(1/delta)` and `ln(1)/delta`"),
        ("1/2m", "1/2m", "`1/(2*m)` and `(1/2)*m`"),
        ("1/K(1-x)", "1/K(1-x)", "two readings"),
        ("e^2x", "e^2x", "`e^(2*x)` and `(e^2)*x`"),
        ("e^-a m", "e^-a m", "two readings"),
        ("ln 2m", "ln 2m", "`ln(2*m)` and `ln(2)*m`"),
        ("√m/2", "√m/2", "two readings"),
        ("|a|b|c|", "|a|b|c|", "two readings"),
        ("x²^3", "^", "two readings"),
        ("g(x)", "g", "two readings"),
        ("$2^10$", "10", "two readings"),
        (r"$2\frac12$", r"2\frac12", "`2 + 1/2` and `2*(1/2)`"),
        (r"$\log\frac1\delta m$", r"\log\frac1\delta m", "two readings"),
        (r"$\ln{a+b}$", "{a+b}", "two readings"),
        ("${a+b}^2$", "{a+b}", "two readings"),
        ("$c-{a+b}$", "{a+b}", "two readings"),
        ("2*$a+b$", "$a+b$", "`* (a+b)` and `* a+b`"),
        ("sum(i in 0...5: i)", ".", "no meaning"),
        (r"$\sum_{i=1}^n x_i$", "x_i", "add `assume x in N -> R`"),
        ("m_H(2N)", "m_H", "no function"),
        ("1 000", "000", "side by side"),
        ("1 + arctan(x)", "arctan", "no function"),
        ("$2arctan(x)$", "arctan", "no function"),
        ("2*foo(x + 1)", "foo", "no function"),
        ("1 whenever y", "whenever", "no word"),
        ("(log(K + 1)", "(", "never closed"),
        ("a + b)", ")", "closes nothing"),
        (r"$\foo x$", r"\foo", "not known"),
        (r"\frac12", "\\", "between $"),
        ("$x", "$", "not closed"),
        ("R(h)", "R", "`given`"),
        ("Pr[x > 0]", "Pr[x > 0]", "given H"),
        ("E[x]", "E[x]", "given H"),
        ("Rhat(h)", "Rhat(h)", "given H"),
        ("1 + erm", "erm", "given H"),
        ("1 + (a < b)", "a < b", "expected a number"),
        ("inf", "inf", "VCdim"),
        ("sum(i in R: i)", "i in R", "sum runs over"),
        ("sum(i in 0..i: i)", "i in 0..i", "mentions"),
        ("1e999999999", "1e999999999", "digits"),
        ("VCdim(circles)", "circles", "no class"),
        ("labelings(linear(2), {1, 2})", "{1, 2}", "dimension 2"),
    ],
)
def test_a_fault_names_its_cause_and_place(text, marked, words):
    with pytest.raises(InputError) as caught:
        read_number(text)
    place = caught.value.place
    assert words in caught.value.message
    assert text[place.column - 1 :][: place.width] == marked


@pytest.mark.parametrize(
    ("given", "assume", "show", "words"),
    [
        ("H", "", "|H| > 0", "finite"),
        ("H", "", "sum(h in H: R(h)) > 0", "finite"),
        ("H", "", "R(best) > 0", "finite"),
        ("finite H", "", "R(f) = 0", "realizable"),
        ("H", "f in H", "R(f) = 0", "realizable"),
        ("H", "", "R(erm) > 0", "depends on the sample"),
        ("H", "h in H", "Rhat(h) > 0", "depends on the sample"),
        ("H", "h in H; h = erm", "R(h) > 0", "depends on the sample"),
        ("H", "", "forall m in N: Pr[R(erm) > 0] < 1", "sample size"),
        ("H", "", "sum(m in 1..3: Pr[R(erm) > 0]) < 1", "sample size"),
        ("H", "", "R(h) > 0", "assume h in H"),
        ("H", "h in H", "h > 0", "hypothesis"),
        ("infinite H", "", "m > 0", "finite H"),
    ],
)
def test_the_setting_refuses(given, assume, show, words):
    with pytest.raises(InputError, match=words):
        read_claim(show, assume, given)


def test_the_setting_and_its_latex():
    wanted = le(
        setting.probability(gt(setting.risk(h), setting.training_error(setting.ERM))), op("card", setting.H)
    )
    for text in (
        "Pr[R(h) > Rhat(erm)] <= |H|",
        r"$\mathbb{P}\{R(h) > \hat{R}(\mathrm{erm})\} \le |\mathcal H|$",
    ):
        assert read_claim(text, "h in H", "finite H").show.term == wanted


def test_a_number_called_s_is_not_the_sample():
    claim = read_claim("Pr[R(erm) > S] <= D", given="H")
    assert {Var("S"), Var("D")} <= claim.show.term.free
    assert setting.S not in claim.show.term.free


def test_e_is_eulers_number_unless_declared():
    assert read_claim("e > 0").show.term == gt(op("e"), 0)
    assert read_assumptions("e > 0; e in R") == (gt(Var("e"), 0), TRUE)


def test_a_vc_dimension_may_be_infinite():
    family = read_class("sine")
    finite, dimension = op("vc_finite", family), op("vc", family)
    assert read_formula("VCdim(sine) <= 3") == op("ite", finite, le(dimension, 3), FALSE)
    assert read_formula("3 < VCdim(sine)") == op("ite", finite, lt(3, dimension), TRUE)
    assert read_formula("VCdim(sine) = inf") == op("not", finite)
    assert read_formula("VCdim(sine) < ∞") == read_formula("inf != VCdim(sine)") == finite
    assert read_formula("VCdim(sine) + 1 < 3") == lt(dimension + 1, 3)


def test_a_repeated_point_counts_once_with_a_warning():
    claim = read_claim("shatters(sine, {1/2, 2, 0.5})")
    assert claim.show.term == read_formula("shatters(sine, {1/2, 2})")
    assert "0.5" in claim.warnings[0]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("(x) -> ax + b >= 0", r"a\*x"),
        ("(x, y) -> x >= a", "never used"),
        ("(x, x) -> x >= a", "taken"),
        ("(x) -> x + a", "statement"),
    ],
)
def test_faulty_classes(text, words):
    with pytest.raises(InputError, match=words):
        read_class(text)


@pytest.mark.parametrize(
    "text",
    [
        "(x) -> x >= cx where cx in R",
        "(t) -> t >= theta + e + t0 where e in R",
        "x -> s*x > 0 where s in {-1, 1}",
    ],
)
def test_a_class_prints_as_text_that_reads_back(text):
    family = read_class(text)
    assert read_class(to_text(family)) == family
    assert read_number(f"${to_latex(op('vc', family))}$") == op("vc", family)


def test_values_and_points():
    assert read_values("ε=0.05, K=2^64") == {"eps": Num(Fraction(1, 20)), "K": op("pow", 2, 64)}
    assert read_points("3, 1/2, 3") == ((3,), (Fraction(1, 2),), (3,))
    assert read_points("{(0, 0), (1, -1)}") == ((0, 0), (1, -1))
    for text in ("1, (1, 2)", "sqrt(2)", "", "1/0"):
        with pytest.raises(InputError):
            read_points(text)


@pytest.mark.parametrize(
    "text",
    [
        "(" * 10_000 + "x" + ")" * 10_000,
        "+".join(["x"] * 20_000),
        "-" * 10_000 + "x",
        "x^" * 10_000 + "x",
        "log(" * 10_000,
        "$" + "{" * 10_000 + "$",
        "$" + r"\sqrt" * 10_000 + "$",
        "min(" + "1, " * 5_000 + "1)",
    ],
    ids=range(8),
)
def test_huge_input_is_refused(text):
    with pytest.raises(InputError, match=r"deep|takes from"):
        read_number(text)


def test_nested_chains_are_read_once():
    text = "R(erm)"
    for _ in range(28):
        text = f"Pr[0 < {text} < 1]"
    with pytest.raises(InputError, match="parts"):
        read_claim(f"{text} > 0", given="H")


PIECES = r"""
x y h m e H N R f E erm best inf 1 2 0.5 1e3 ( ( ) ) [ ] { } | | , ; : .. + - * / ^ = < <= != -> in and or
not implies forall exists sum log √ min binom Pr Rhat VCdim growth shatters sine linear where "a" ² ⌈ ⌉ $ $
_ ' \frac \sqrt \left \right \sum \choose \mathcal \hat \text \log \le \{ \} \ # iff by ℕ ε
if then else for subset X P D S u sequences classes learners samples some under function learner uniform sup
""".split()  # noqa: SIM905
SEEDS = [
    "Pr [ exists h in H : | R ( h ) - Rhat ( h ) | > ε ] <= 2 * | H | * exp ( - 2 m )",
    r"$ \sum _ { i = 0 } ^ m \binom m i \le \left ( \frac { e m } 2 \right ) ^ 2 \sqrt [ 3 ] x $",
    "shatters ( linear ( 2 ) , { ( 0 , 1 ) , ( 1 , 0 ) } ) and VCdim ( ( x ) -> x > y where y in R ) < inf",
    "forall x , y in ( 0 , 1 ] : sum ( i in { 1 , 2 } : min ( x , i ) ) != ⌈ log y ⌉",
    "forall g in X -> R : P [ u , v : f ( u ) != v and g ( u ) < min ( i in 1 .. m : 1 ) ] <= 1",
    "forall A in learners : forall D in distributions : Pr [ y [ 1 ] = A ( S ) ( x [ 1 ] ) ] < 1",
    "exists T subset X : under ( uniform ( T , T ) : R ( some ( h in H : h subset T ) ) ) = | T |",
    "{ if k > 0 then ( k , 1 ) else ( 1 , k ) for k in Z } = { u in R ^ 2 : u [ 1 ] > sup ( x > 0 : - x ) }",
    "learner ( { u in X : y [ m ] } ) = function ( n in R : function ( S in samples : { u in X : true } ) )",
]


def test_only_input_errors_escape():
    chance, accepted = random.Random(1), 0
    for _ in range(4000):
        words = chance.choice(SEEDS).split()
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(words) + 1)
            words[at : at + chance.choice((0, 1, 1, 4))] = chance.choices(PIECES, k=chance.randint(0, 2))
        try:
            given = chance.choice(("", "finite H, realizable", "finite H, realizable", "X = R"))
            assert statement_text(read_claim(" ".join(words), given=given))
            accepted += 1
        except InputError as fault:
            assert fault.place is not None
    assert accepted > 50
