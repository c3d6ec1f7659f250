"""Text that could be misread is refused, and its plain neighbours are still read."""

import pytest

from workbench.faults import InputError
from workbench.kernel.evaluate import decide
from workbench.kernel.statement import obligations
from workbench.kernel.worlds import World
from workbench.language.documents.drafts import parse_document
from workbench.language.elaboration.standalone import read_claim, read_formula
from workbench.language.printing.plain_text import to_text


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("$3!=7$", "factorial"),
        (r"$\sum_{i=1}^{n} x_{2i}^2$ >= 0", "has an index"),
        (r"$\sum_{j=1}^{n} a_{ij}$ >= 0", "has an index"),
        ("forall x_i: sum(i in 1..2: x_i) = 2*x_i", "does not vary"),
        ("forall eps: m_epsilon > eps", "does not vary"),
        ("g(x+y) = g(x) + g(y)", "a function `g`"),
        ("g (x+y) = g (x) + g (y)", "a function `g`"),
        ("g[x+1] > g[x-1]", "a member of `g`"),
        ("$g^2(x) = g(x) g$", None),
        ("$g^2(x) = g(x)^2$", "a function `g`"),
        ("Gamma(3) = 3*Gamma(1)", "a function `Gamma`"),
        ("g(-x) = 0", "a function `g`"),
        ("VCdim((x) -> g(2*x) > 0) = 1", "a function `g`"),
        ("g(x) = x*g", None),
        ("K(1-eps) <= K'", None),
        ("forall x: x_max >= x_0", None),
        ("exists x > y > 0: x = 2*y", "`exists x, y: x > y > 0 and …`"),
        ("forall k >= n >= 1: k > 0", "`forall n: k >= n >= 1 implies …`"),
        ("forall 1 <= k <= n: k > 0", None),
        ("$x_10 = 0$", "two readings"),
        (r"$\ln{2x}^2$ > 0", "two readings"),
        (r"$\ln{x}^2$ > 0", "two readings"),
        (r"$\ln{(2x)}^2 + x_{10} + \log_2 8 \ne 0$", None),
        (r"$\max(1{,}000, 5)$ = 5", "two readings"),
        (r"$\max(1,\!500, 5)$ = 5", "two readings"),
        ("max(1,000, 5) = 5", "two readings"),
    ],
)
def test_what_is_refused(text, words):
    if words is None:
        assert read_formula(text).children
    else:
        with pytest.raises(InputError, match=words):
            read_formula(text)


def test_a_use_as_a_number_elsewhere_makes_a_factor():
    wanted = read_formula("K*(1-eps) <= K*2")
    assert read_claim("K(1-eps) <= K(2)", "K > 0").show.term == wanted
    assert read_claim("K(1-eps) <= K(2)", numbers=["K"]).show.term == wanted


@pytest.mark.parametrize("text", ["1 in {1, 1/0}", "-1 not in 0..log(-1)", "-1 not in (0, 1/0]"])
def test_every_part_must_be_defined(text):
    duties = [duty.statement for duty in obligations(read_claim(text).marked.statement)]
    assert any(not duty.assumptions and decide(duty.conclusion, World()) is False for duty in duties)


@pytest.mark.parametrize("other", ["assume a = 5", "let a = 5"])
@pytest.mark.parametrize("order", [1, -1])
def test_a_parameter_is_no_name_of_the_claim(other, order):
    lines = [*["let C = (x) -> x >= a", other][::order], "show shatters(C, {1})"]
    (claim,) = parse_document("\n  ".join(["claim c", *lines]), "c.wb").claims
    assert "both a parameter" in claim.fault.message


@pytest.mark.parametrize("text", ["x in {1, 1/y}", "x in 0..log(y)", "forall x in 0..1/y: x >= 0"])
def test_a_set_with_partial_functions_prints_as_written(text):
    assert to_text(read_formula(text)) == text


def test_an_undeclared_vector_gets_the_line_to_add():
    (claim,) = parse_document("claim c\n  show norm(u + v) >= 0\n", "c.wb").claims
    assert "add `assume u in R^d`" in claim.fault.message
