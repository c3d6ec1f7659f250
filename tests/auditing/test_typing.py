"""However a display is typed, it has the same links. All formulas were written for these tests."""

from pathlib import Path

import pytest

from workbench.auditing.links import links_of
from workbench.auditing.notes import read_notes
from workbench.auditing.parsing import parsed

CHAIN = r"\[ u = a + b \le c \]"
TWO = r"\[ u = a + b \] \[ v \le c \]"


def links(text, name="notes.tex"):
    found = links_of(read_notes(Path(name), text).formulas)
    assert found
    return [
        (parsed(one.left, one.usage.functions).key, one.relation, parsed(one.right, one.usage.functions).key)
        for one in found
    ]


def rows(body, name="align"):
    return rf"\begin{{{name}}} {body} \end{{{name}}}"


@pytest.mark.parametrize(
    "typed",
    [
        rows(r"u ={}& a + b \\ \le{}& c"),
        rows(r"u &= a + b \le \\ &\le c"),
        rows(r"u &= a + \\ &+ b \\* &\le c"),
        rows(r"u &=& a \\ && \mbox{} + b \\ &\le& c", "eqnarray"),
        rows(r"\MoveEqLeft[3] u \\ &= a + b \displaybreak[0] \\[\jot] &\le c"),
        rows(r"u &= a + b \ (\text{expand}) \\ \noalign{\vskip 2pt} &\le c \numberthis"),
        rows(r"\Aboxed{u &= a + b} \\ &{\le} \textcolor[rgb]{1,0,0}{c}"),
        r"\begin{IEEEeqnarray}{rCl's} u &=& a + b \IEEEnonumber \\ &\le& c & (why) \end{IEEEeqnarray}",
        r"$$ \eqalign{u &= a + b \cr &\le c \cr} $$",
        r"\[ {\displaystyle u = a + b \le c} \]",
        r"\[ \resizebox{0.9\hsize}{!}{$u = a + b \le c$} \]",
        r"\[ \boxed{\begin{array}[t]{rcl} u &=& a + b \\ &\le& c \end{array}} \]",
        r"\[ \begin{aligned}[b] u &= a + b \\ &\le c \end{aligned} \]",
        r"\[ \fbox{$u = a + b \le c$} \]",
        r"\begin{center} $\displaystyle u = a + b \le c$ \end{center}",
        r"\[ u = \underbrace{a}_\text{first part} + b \le c \]",
        r"\[ u = a + b \le (c.) \]",
        r"\[ u = a \hspace{1pt} + b \le c \hspace{1cm} (2) \]",
    ],
)
def test_one_chain(typed):
    assert links(typed) == links(CHAIN)


@pytest.mark.parametrize(
    "typed",
    [
        r"\[ u = a + b \;\;\;\; v \le c \]",
        r"\[ u = a + b \hskip 2em v \le c \]",
        r"\[ \left\{ \begin{aligned} u &= a + b \\ v &\le c \end{aligned} \right. \]",
        r"\[ \left. \begin{aligned} u &= a + b \\ v &\le c \end{aligned} \right\} \]",
        r"\[ \begin{cases} u = a + b \\ v \le c \end{cases} \]",
        r"\[ \left\{ \begin{array}{l} u = a + b \\ v \le c \end{array} \right. \]",
        rows(r"u &= a + b & v &\le c"),
    ],
)
def test_two_formulas(typed):
    assert links(typed) == links(TWO)


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        (rows(r"u &\le a \\ -u &\le a"), r"\[ u \le a \] \[ -u \le a \]"),
        (rows(r"u \le a \\ -u \le a", "gather"), r"\[ u \le a \] \[ -u \le a \]"),
        (rows(r"u &\le 2a \\ &\quad - b \le c"), r"\[ u \le 2a - b \le c \]"),
        (rows(r"& u \le 2a \\ & -u \le 2a"), r"\[ u \le 2a \] \[ -u \le 2a \]"),
        (rows(r"u &= 2a & -v &= b"), r"\[ u = 2a \] \[ -v = b \]"),
        (
            rows(r"&2u \\ &= a \\ &3v \\ &= b \\ &(v + 1) \\ &= c"),
            r"\[ 2u = a \] \[ 3v = b \] \[ v + 1 = c \]",
        ),
        (rows(r"u &= a \\ &\quad (\text{since } x \le y) \\ &\le c"), r"\[ u = a \le c \]"),
        (r"\[ u = 2x \qquad -1 \le x \le 1 \]", r"\[ u = 2x, \quad -1 \le x \le 1 \]"),
        (r"\[ u \le 2x \ \ 0 \le x \le 1 \]", r"\[ u \le 2x, \quad 0 \le x \le 1 \]"),
        (r"\[ \min_w \quad g(w) \le c \]", r"\[ \min_w g(w) \le c \]"),
        (rows(r"u &= c\, e^a \\ &\quad e^b"), r"\[ u = c e^a e^b \]"),
    ],
)
def test_where_a_row_ends_a_formula(typed, plain):
    assert links(typed) == links(plain)


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        (r"\mathbb{E}{\left[X\right]}^2", r"\mathbb{E}[X]^2"),
        (r"\frac{1}{n}{\mathbb E}_S[X]", r"\frac1n \mathbb{E}_S[X]"),
        (r"{\rm I\kern-.3em E}[X] + \mbox{\bf E}[X] + \Ex{X}^2", r"\mathbb{E}[X] + E[X] + \mathbb{E}[X]^2"),
        (r"\mathchoice{\Pr}{P}{P}{P}(A)", r"\Pr(A)"),
        (r"\log 1/p + \log 2/\delta + \log n/n", r"\log\frac1p + \log\frac2\delta + \frac{\log n}{n}"),
        (r"\log \frac1Z \exp(x) + \log (1 - p)^n", r"\log(\frac1Z \exp(x)) + \log((1 - p)^n)"),
        (r"L/2 \|x\|^2 + {\|x\|}_2^2 + 2<x, y>", r"\frac L2 \|x\|^2 + \|x\|_2^2 + 2\langle x, y \rangle"),
        (r"\sum_{i=1}^n e_i - E_{in} + w^{new}", r"(\sum_{i=1}^n e_i) - E_{\text{in}} + w^{\text{new}}"),
        (r"{a + 1 \over {n \choose 2}} + \left(1 \over b\right)", r"\frac{a + 1}{\binom n2} + \frac1b"),
        (r"\max(1,100)", r"\max(1, 100)"),
        (r"f{\left(x + y\right)}", "f(x + y)"),
        (r"\frac{a}{b}(x) + \sqrt[3]{a}(x)", r"\frac ab \cdot x + \sqrt[3]{a} \cdot x"),
        (r"\abs*{a} + \left|\left|x\right|\right|_2", r"|a| + \|x\|_2"),
        (r"\left||a| - b\right|", r"\lvert \lvert a \rvert - b \rvert"),
        (r"x^\T y + x^{{\scriptscriptstyle\top}} z", r"x^\top y + x^\top z"),
        (r"\Sigma_{i=1}^n x_i + {\textstyle\prod_{i=1}^n} y_i", r"\sum_{i=1}^n x_i + \prod_{i=1}^n y_i"),
        (
            "(a + b)² + x₁₂ + 3𝜖 + 𝔼[X] + ∑_{i=1}^n 𝐯ᵢ",
            r"(a + b)^2 + x_{12} + 3ϵ + \mathbb{E}[X] + \sum_{i=1}^n \mathbf{v}_i",
        ),
    ],
)
def test_one_term(typed, plain):
    assert links(rf"\[ u \le {typed} \]") == links(rf"\[ u \le {plain} \]")


@pytest.mark.parametrize(
    "typed",
    [
        "```{math}\nu = a + b\n\nv \\le c\n```",
        ":::{math}\nu = a + b\n:::\n```{tip}\n$$ v \\le c $$\n```",
        "It costs $5 a run.\n$$u = a + b$$\nand $x$ is small. $$v \\le c$$",
        "$$\\begin{aligned} u &amp;= a + b \\\\ v &amp;\\le c \\end{aligned}$$",
    ],
)
def test_markdown(typed):
    assert links(typed, "notes.md") == links(TWO)


def test_a_link_is_shown_as_it_was_typed():
    (link,) = links_of(read_notes(Path("notes.tex"), r"\[ \log{N} \le \exp{\left(x\right)} \]").formulas)
    assert link.text == r"\log{N} \le \exp{\left(x\right)}"


def test_a_comment_gives_a_value(judged):
    assert judged(r"v = np(1 - p) = \frac{np}{2}", "<!-- workbench: assume p = 1/2 -->")[-1].status == "holds"
