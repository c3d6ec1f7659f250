import random
from fractions import Fraction

import pytest

from workbench.kernel import build
from workbench.kernel.build import COMPARISONS, TRUE, conj, exists, forall, gt, implies, lt
from workbench.kernel.sorts import REAL
from workbench.kernel.terms import Lam, Num, Var, lam, op, subterms
from workbench.language.elaboration.standalone import read_claim, read_number
from workbench.language.model import setting
from workbench.language.model.dimensions import compare
from workbench.language.model.setting import H, Setting
from workbench.language.printing.latex_printing import to_latex
from workbench.language.printing.plain_text import statement_text, to_text

NUMBERS = [
    Var(name) for name in ("x", "y", "eps", "R", "E", "N", "S", "m_0", "c1", "a_x", "rate", "x'", "lambda")
]
HYPOTHESES = [Var(name, setting.HYPOTHESIS) for name in ("h", "g")]
NUMERALS = [Num(value) for value in (0, 1, 2, 10, 10**30, Fraction(1, 20), Fraction(3, 10**15))]


def read(text):
    return read_claim(text, "h in H; g in H", "finite H, realizable").show.term


def random_number(chance, depth):
    def part():
        return random_number(chance, depth - 1)

    def hypothesis():
        return chance.choice([*HYPOTHESES, setting.ERM, setting.BEST, setting.TARGET])

    if depth <= 0:
        risks = [setting.risk(hypothesis()), setting.training_error(hypothesis())]
        return chance.choice([*NUMBERS, *NUMERALS, *risks, op("e"), op("pi"), op("card", H), setting.M])
    match chance.randrange(10):
        case 0 | 1:
            return op(
                chance.choice(["neg", "neg", "abs", "ceil", "floor", "sqrt", "exp", "log", "log2", "log10"]),
                part(),
            )
        case 2:
            over = chance.choice([build.integer_range(part(), part()), build.listed_set(REAL, NUMERALS[:2])])
            return op("sum", over, lam(chance.choice(NUMBERS), part()))
        case 3:
            return chance.choice(
                [
                    op("sum", H, lam(HYPOTHESES[0], part())),
                    setting.probability(random_formula(chance, depth - 1)),
                    setting.expectation(part()),
                    op("growth", H, part()),
                ]
            )
        case 4:
            return random_number(chance, 0)
    return op(
        chance.choice(["add", "sub", "mul", "mul", "mul", "div", "pow", "min", "max", "binom"]),
        part(),
        part(),
    )


def random_formula(chance, depth):
    def part():
        return random_formula(chance, depth - 1)

    def condition(x):
        a, b = (random_number(chance, depth - 1) for _ in range(2))
        options = [build.is_natural(x), build.is_integer(x), build.integer_range(a, b)(x), TRUE]
        options += [build.listed_set(REAL, [a, b])(x), conj(lt(a, x), lt(x, b)), gt(x, a)]
        return chance.choice([*options, compare(chance.choice(COMPARISONS), op("vc", H), x)])

    match chance.randrange(8) if depth > 0 else 7:
        case 0:
            return op(chance.choice(["and", "or"]), *(part() for _ in range(chance.randint(2, 3))))
        case 1:
            return op(chance.choice(["implies", "eq"]), part(), part())
        case 2:
            return op("not", part())
        case 3 | 4:
            x = chance.choice(NUMBERS + HYPOTHESES)
            guard = condition(x) if x.type == REAL else H(x)
            return chance.choice([forall(x, implies(guard, part())), exists(x, conj(guard, part()))])
        case 5:
            return condition(random_number(chance, depth - 1))
    return op(chance.choice(COMPARISONS), random_number(chance, depth), random_number(chance, depth))


@pytest.mark.parametrize("printed", [to_text, lambda term: f"${to_latex(term)}$"], ids=["text", "latex"])
@pytest.mark.usefixtures("any_free_names")
@pytest.mark.slow
def test_printed_terms_read_back(printed):
    chance = random.Random(2)
    for _ in range(400):
        term = gt(setting.probability(random_formula(chance, chance.randint(1, 3))), 0)
        assert read(printed(term)) == term, printed(term)


@pytest.mark.parametrize(
    "text",
    [
        "Pr[exists h in H: abs(R(h) - Rhat(h)) > eps] <= 2*|H|*exp(-2*m*eps^2)",
        "0 < eps < 1 and n in N and s in {-1, 1} implies not k in Z",
        "forall h in H: exists eps > 0: E[Rhat(erm)] <= R(best) + R(f) + eps",
        "sum(i in 0..d: binom(m, i)) <= (e*m/d)^d",
        "a - (b - c) = (-a)^2/(b*c) + 1e-30",
        "2 <= VCdim(linear(3)) <= VCdim(H)",
        "VCdim(sine) = inf or shatters(halfspaces(2), {(0, 0), (1, 1/2)})",
    ],
)
def test_terms_print_as_people_write_them(text):
    assert to_text(read(text)) == text


def test_latex_looks_like_a_textbook():
    term = read_number("ceil(log(2*K/delta)/(2*eps^2))")
    wanted = r"\left\lceil \frac{\log\left(\frac{2 K}{\delta}\right)}{2 \varepsilon^{2}}\right\rceil"
    assert to_latex(term) == wanted


def test_a_bound_name_that_would_clash_is_renamed():
    x, y = Var("x"), Var("y")
    assert to_text(op("forall", Lam(REAL, lam(y, lt(y, x)).body, "x"))) == "forall x': x' < x"
    assert to_text(forall(Var("e"), lt(Var("e"), op("e")))) == "forall e': e' < e"


def test_huge_numerals():
    number = Num(2**64000)
    assert read_number(to_text(number)) == number
    assert to_text(Num(Fraction(-1, 3)) ** 2) == "(-1/3)^2"


def test_every_term_prints():
    x = Var("x")
    odd = [op("choose", lam(x, gt(x, 0))), setting.RISK.body, setting.TRAINING_ERROR.body]
    odd += [op("prob", op("iid", setting.D, 2 * setting.M), lam(setting.S, TRUE))]
    for term in subterms(*odd, *Setting(True, True).assumptions):
        assert to_text(term) and to_latex(term)
    assert to_text(odd[-1]) == "Pr[S' ~ D^(2*m): true]"
    for _ in range(2000):
        x = x + 1
    assert "too deep" in to_text(x)


def test_statement_text():
    claim = read_claim("R(h) ≤ e", "h ∈ H; e in R", "finite H")
    assert statement_text(claim) == "given finite H; assume e in R; h in H; show R(h) <= e"


@pytest.mark.parametrize(
    "name",
    [
        "ubar",
        "thetahat",
        "utilde_1",
        "ustar",
        "ustar_1",
        "ustar'",
        "ubold",
        "etabold",
        "Gcal",
        "gcal",
        "Hcal",
        "hstar",
        "Ebold",
    ],
)
def test_a_decorated_name_reads_back_from_latex(name):
    assert read_number(f"${to_latex(Var(name) ** 2)}$") == Var(name) ** 2


def test_a_declaration_tells_a_function_from_a_sequence():
    claim = read_claim("sigma(x) <= g[1]", "sigma in R -> R; g in N -> R")
    assert statement_text(claim) == "assume sigma in R -> R; g in N -> R; show sigma(x) <= g[1]"
